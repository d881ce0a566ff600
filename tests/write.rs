//! Tables in every format that can be written.

mod common;

use std::fs::{self, File};
use std::io::Read;
use std::sync::Arc;

use common::command::Folder;
use common::mazes;
use fastrand::Rng;
use mazemill::table::arrow_array::cast::AsArray;
use mazemill::table::arrow_array::{BinaryArray, Float32Array, RecordBatch, StructArray, TimestampSecondArray};
use mazemill::table::{NamedArray, Style, numbers, shaped, table_of, texts};
use mazemill::write::TableWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

/// Found, invalid, unreachable.
const MAZES: &str = "first\nS.T\n\nS.\n?T\n\nS#T\n";
const COLUMNS: &str = "--columns id,name,rows,distance,status,expected,path,directions";

fn batches_in(folder: &Folder, name: &str) -> Vec<RecordBatch> {
    let file = File::open(folder.path(name)).unwrap();
    match name.ends_with("parquet") {
        true => ParquetRecordBatchReaderBuilder::try_new(file).unwrap().build().unwrap().map(Result::unwrap).collect(),
        false => arrow_ipc::reader::FileReader::try_new(file, None).unwrap().map(Result::unwrap).collect(),
    }
}

fn written(folder: &Folder, name: &str, tables: &[RecordBatch]) -> Vec<u8> {
    let mut writer = TableWriter::create(folder.path(name)).unwrap();
    tables.iter().for_each(|table| writer.write(table).unwrap());
    writer.finish().unwrap();
    fs::read(folder.path(name)).unwrap()
}

/// The dtype, the shape and the data.
fn parsed(npy: &[u8]) -> (String, Vec<u64>, Vec<u8>) {
    let mut rest = npy;
    let header = npyz::NpyHeader::from_reader(&mut rest).unwrap();
    (header.dtype().descr(), header.shape().into(), rest.into())
}

fn member(folder: &Folder, archive: &str, name: &str) -> (String, Vec<u64>, Vec<u8>) {
    let (mut zip, mut bytes) = (zip::ZipArchive::new(File::open(folder.path(archive)).unwrap()).unwrap(), Vec::new());
    zip.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    parsed(&bytes)
}

fn int32(shape: &[u64], values: &[i32]) -> (String, Vec<u64>, Vec<u8>) {
    ("'<i4'".into(), shape.into(), bytemuck::cast_slice(values).into())
}

#[test]
fn json_lines_have_nulls_and_lists() {
    let run = Folder::with(&[("in", &MAZES)]).run("solve in --format jsonl --columns id,distance,status,path");
    let lines = r#"{"id":0,"distance":2,"status":"found","path":[[0,0],[0,1],[0,2]]}
{"id":1,"distance":null,"status":"invalid","path":null}
{"id":2,"distance":-1,"status":"unreachable","path":null}
"#;
    assert_eq!(run.fails(3, "unknown cell").out, lines);
}

#[test]
fn every_format_holds_the_same_rows_and_the_same_bytes_at_any_thread_count() {
    let text = mazes::text_of(&mazes::mixed(700, 60, &mut Rng::with_seed(1))) + &"S.T\n\n".repeat(300) + MAZES;
    let folder = Folder::with(&[("in", &text)]);
    for options in [COLUMNS, "--moves octile"] {
        let output = |name: &str| {
            let [one, three] = [1, 3].map(|threads| {
                folder.run(&format!("solve in {options} --threads {threads} -o {name}")).fails(3, "invalid");
                fs::read(folder.path(name)).unwrap()
            });
            assert!(one == three, "{name}");
            one
        };
        let (csv, mut unzipped) = (output("out.csv"), Vec::new());
        flate2::read::MultiGzDecoder::new(&output("out.csv.gz")[..]).read_to_end(&mut unzipped).unwrap();
        assert!(unzipped == csv && zstd::decode_all(&output("out.jsonl.zst")[..]).unwrap() == output("out.jsonl"));
        for name in ["out.parquet", "out.arrow"] {
            output(name);
            assert!(written(&folder, "back.csv", &batches_in(&folder, name)) == csv, "{name}");
        }
    }
}

#[test]
fn numpy_arrays_mark_invalid_rows_and_pad_what_varies() {
    let folder = Folder::with(&[("in", &MAZES)]);
    folder.run(&format!("solve in {COLUMNS} -o out.npz")).fails(3, "invalid");
    folder.run("solve in --columns distance -o out.npy").fails(3, "invalid");
    assert_eq!(member(&folder, "out.npz", "distance"), int32(&[3], &[2, -2, -1]));
    assert_eq!(parsed(&fs::read(folder.path("out.npy")).unwrap()), int32(&[3], &[2, -2, -1]));
    assert_eq!(member(&folder, "out.npz", "path"), int32(&[3, 3, 2], &[&[0, 0, 0, 1, 0, 2][..], &[-1; 12]].concat()));
    let words = b"found\0\0\0\0\0\0invalid\0\0\0\0unreachable";
    assert_eq!(member(&folder, "out.npz", "status"), ("'|S11'".into(), vec![3], words.into()));
    let letters = int32(&[], &[82, 82, 0, 0, 0, 0]).2;
    assert_eq!(member(&folder, "out.npz", "directions"), ("'<U2'".into(), vec![3], letters));
}

#[test]
fn a_result_with_no_rows_still_has_its_columns() {
    let folder = Folder::with(&[("in", &"S.T")]);
    for name in ["out.parquet", "out.arrow", "out.npz"] {
        folder.run(&format!("solve in --shard 2/2 {COLUMNS} -o {name}")).ok();
    }
    let parquet = ParquetRecordBatchReaderBuilder::try_new(File::open(folder.path("out.parquet")).unwrap()).unwrap();
    assert_eq!((parquet.schema().fields().len(), parquet.metadata().file_metadata().num_rows()), (8, 0));
    assert!(batches_in(&folder, "out.arrow").is_empty());
    assert_eq!(member(&folder, "out.npz", "distance"), int32(&[0], &[]));
}

#[test]
fn scores_and_overlaps_are_tables_too() {
    let folder = Folder::with(&[("in", &"S.T\n\nS.T\n"), ("p", &"id,directions\n0,RR\n1,L\n")]);
    folder.run("verify in --predictions p -o out.parquet").ok();
    let table = &batches_in(&folder, "out.parquet")[0];
    assert_eq!(Vec::from_iter(table["optimal"].as_boolean().values()), [true, false]);
    folder.run("verify in --predictions p --columns optimal -o out.npy").ok();
    assert_eq!(parsed(&fs::read(folder.path("out.npy")).unwrap()), ("'|b1'".into(), vec![2], vec![1, 0]));
    assert!(folder.run("verify in --overlap in --format jsonl").ok().starts_with(r#"{"file":"in","mazes":2,"#));
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::with(&[("in", &"S.T")]);
    for command in
        ["solve in -o x.h5", "solve in -o x.parquet.gz", "solve in -o x.json", "verify in --overlap in -o x.tsv"]
    {
        folder.run(command).fails(2, "give --format or an extension");
    }
    folder.run("solve in -o x.npy").fails(2, "one column of numbers; give --columns distance");
    folder.run("verify in --overlap in -o x.npy").fails(2, "--overlap writes six");
    folder.run("verify in --overlap in --moves 8").fails(2, "cannot be used with");
    folder.run("solve in --columns status -o x.npy").fails(2, "one column of numbers");
    folder.run("solve in --columns id,id").fails(2, "two columns called \"id\"");
    assert_eq!(folder.names(), ["in"]);
    for (options, name) in [("", "x.txt"), ("", "x"), ("", "x.CSV"), ("--format csv", "x.h5")] {
        folder.run(&format!("solve in {options} -o {name}")).ok();
        assert_eq!(folder.read(name), "id,distance,status\n0,2,found\n");
    }
}

#[test]
fn an_array_of_many_sides_is_written_a_batch_at_a_time() {
    let folder = Folder::with(&[]);
    let plane = |first: i32| shaped(numbers(Vec::from_iter(first..first + 6)), &[2, 3]);
    let planes = [-1, 5].map(|first| table_of([NamedArray::new("field", plane(first))]));
    assert_eq!(parsed(&written(&folder, "x.npy", &planes)), int32(&[2, 2, 3], &Vec::from_iter(-1..11)));
    assert_eq!(written(&folder, "x.csv", &planes), b"field\n\"[[-1,0,1],[2,3,4]]\"\n\"[[5,6,7],[8,9,10]]\"\n");

    let row = NamedArray::new("to", shaped(numbers(vec![0.5, -1.0, 1e12]), &[3])).styled(Style::Distance);
    let from = NamedArray::new("from", texts("a".into(), [1]).unwrap());
    let matrix = table_of([from, row.spread(&["a", "b,c", "=d"].map(String::from))]);
    assert_eq!(written(&folder, "x.csv", &[matrix]), b"from,a,\"b,c\",'=d\na,0.500000,-1,1000000000000.000000\n");
}

#[test]
fn floats_times_and_structs_can_be_text() {
    let inner = table_of([NamedArray::new("say", texts("a\"b".into(), [3]).unwrap())]);
    let table = [table_of([
        NamedArray::new("weight", Arc::new(Float32Array::from(vec![0.1]))),
        NamedArray::new("when", Arc::new(TimestampSecondArray::from(vec![60]).with_timezone("Europe/Paris"))),
        NamedArray::new("more", Arc::new(StructArray::from(inner))),
    ])];
    let (folder, time) = (Folder::with(&[]), "1970-01-01T00:01:00Z");
    let json = format!(r#"{{"weight":0.1,"when":"{time}","more":{{"say":"a\"b"}}}}"#);
    assert_eq!(written(&folder, "x.jsonl", &table).trim_ascii_end(), json.as_bytes());
    assert!(written(&folder, "x.csv", &table).trim_ascii_end().ends_with(br#"Z,"{""say"":""a\""b""}""#));
}

#[test]
fn bytes_that_are_not_text_are_refused_and_not_dropped() {
    let folder = Folder::with(&[]);
    for (name, bytes) in [("x.csv", b"\xff."), ("x.jsonl", b"\xff."), ("x.csv", b"\0\x01"), ("x.npz", b"ok")] {
        let table = table_of([NamedArray::new("blob", Arc::new(BinaryArray::from_vec(vec![b"ok", bytes])))]);
        let error = TableWriter::create(folder.path(name)).unwrap().write(&table).unwrap_err().to_string();
        assert!(error.contains("\"blob\"") && error.ends_with("write Parquet"), "{error}");
    }
}
