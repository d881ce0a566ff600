//! Mazes, queries, points and predictions as tables, in every format.

use std::fs;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_ipc::writer::{FileWriter, StreamWriter};
use fastrand::Rng;
use mazemill::read::{Input, Points, ReadOptions};
use mazemill::{Error, Point};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;
use zip::CompressionMethod;

use super::arrays::{npy, npz};
use super::common::command::{Folder, Run};
use super::{CORNERS, assert_rows, gzip, property, solve, table_property};

const MAP: &str = "S...\n.#.T\n";
const QUERY_HEADER: &str = "source_row,source_col,target_row,target_col";

enum Column<'a> {
    Numbers(&'a [i64]),
    Texts(&'a [&'a str]),
}
use Column::{Numbers, Texts};

fn batch(columns: &[(&str, Column)]) -> RecordBatch {
    let array = |column: &Column| match column {
        Numbers(numbers) => Arc::new(Int64Array::from(numbers.to_vec())) as ArrayRef,
        Texts(texts) => Arc::new(StringArray::from(texts.to_vec())),
    };
    RecordBatch::try_from_iter(columns.iter().map(|(name, column)| (name, array(column)))).unwrap()
}

fn parquet(batch: &RecordBatch, group_rows: usize) -> Vec<u8> {
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(group_rows)).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn arrow_stream(batch: &RecordBatch) -> Vec<u8> {
    let mut writer = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn arrow_file(batch: &RecordBatch) -> Vec<u8> {
    let mut writer = FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn integers(shape: &str, numbers: &[i64]) -> Vec<u8> {
    npy("'<i8'", false, shape, &numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())
}

fn archive(columns: &[(&str, Column)]) -> Vec<u8> {
    let array = |column: &Column| match column {
        Numbers(numbers) => integers(&numbers.len().to_string(), numbers),
        Texts(texts) => {
            let padded: String = texts.iter().map(|text| format!("{text:\0<16}")).collect();
            npy("'|S16'", false, &texts.len().to_string(), padded.as_bytes())
        }
    };
    npz(CompressionMethod::Stored, &Vec::from_iter(columns.iter().map(|(name, column)| (*name, array(column)))))
}

/// One table in every format but numpy's, in which a grid is never text.
fn spellings(columns: &[(&str, Column)]) -> Vec<Vec<u8>> {
    let batch = batch(columns);
    let rows = |field: &dyn Fn(&str, String) -> String| -> Vec<String> {
        let value = |column: &Column, row: usize| match column {
            Numbers(numbers) => numbers[row].to_string(),
            Texts(texts) => format!("{:?}", texts[row]),
        };
        let fields = |row| Vec::from_iter(columns.iter().map(|(name, column)| field(name, value(column, row))));
        (0..batch.num_rows()).map(|row| fields(row).join(",")).collect()
    };
    let header = Vec::from_iter(columns.iter().map(|(name, _)| *name)).join(",");
    let csv = format!("{header}\n{}\n", rows(&|_, value| value).join("\n"));
    let objects =
        Vec::from_iter(rows(&|name, value| format!("{name:?}:{value}")).iter().map(|row| format!("{{{row}}}")));
    vec![
        format!("A title, and a note\r\n\r\n{}", csv.replace(',', ";").replace('\n', "\r\n")).into(),
        csv.replace(',', "\t").replace('\n', "\r").into(),
        csv.replacen('\n', "\r", 2).into(),
        gzip(csv.as_bytes()),
        csv.into(),
        zstd::encode_all(objects.join("\n").as_bytes(), 1).unwrap(),
        format!("[\n{}\n]", objects.join(",\n")).into(),
        parquet(&batch, 2),
        arrow_stream(&batch),
        arrow_file(&batch),
    ]
}

fn ask(queries: impl AsRef<[u8]>, options: &str) -> Run {
    Folder::with(&[("map", &MAP), ("q", &queries)]).run(&format!("solve map --queries q {options}"))
}

fn distances(run: Run) -> String {
    run.ok().lines().skip(1).map(|row| row.split(',').nth(1).unwrap()).collect::<Vec<_>>().join(";")
}

fn points(table: impl AsRef<[u8]>) -> Result<Points, Error> {
    Points::read(&Folder::with(&[("p", &table)]).path("p"), &ReadOptions::default())
}

#[test]
fn mazes_in_every_format() {
    let columns = [
        ("Name", Texts(&["a", "", "c"])),
        ("maze", Texts(&["..#/#..", "S#T", "S..."])),
        ("start_x", Numbers(&[0, -1, -1])),
        ("start_y", Numbers(&[0, -1, -1])),
        ("goal", Texts(&["[1 2]", "", "(1 1)"])),
        ("rows", Numbers(&[2, 1, 2])),
        ("cols", Numbers(&[3, 3, 2])),
        ("distance", Numbers(&[3, -1, 2])),
    ];
    for table in spellings(&columns) {
        assert_rows(table, "--check --columns name,distance", "a,3;,-1;c,2");
    }
}

#[test]
fn queries_in_every_format() {
    let ends = || {
        [("goal_x", [3, 0, 1]), ("goal_y", [1, 1, 1]), ("start_x", [0, 2, 0]), ("start_y", [0, 1, 0])]
            .map(|(name, numbers)| (name, Numbers(numbers.to_vec().leak())))
    };
    for table in spellings(&ends()).into_iter().chain([archive(&ends())]) {
        assert_eq!(distances(ask(table, "")), "4;4;-1");
    }
    let named = Vec::from_iter(ends().into_iter().chain([("name", Texts(&["", "b", ""])), ("note", Texts(&["x"; 3]))]));
    for table in spellings(&named).into_iter().chain([archive(&named)]) {
        assert_eq!(ask(table, "--columns name,distance").ok(), "name,distance\n,4\nb,4\n,-1\n");
    }
    let pairs = [("sources", integers("2", &[0, 0])), ("targets", integers("2,2", &[1, 3, 0, 1]))];
    let numbered = [("0", Numbers(&[0, 0])), ("1", Numbers(&[0, 0])), ("2", Numbers(&[1, 0])), ("3", Numbers(&[3, 1]))];
    for table in [
        npz(CompressionMethod::Deflated, &pairs),
        parquet(&batch(&numbered), 9),
        b"[[0,0,1,3],[0,0,0,1]]".into(),
        b"[0,0,1,3]\n{\"source\":[0,0],\"target\":{\"x\":1,\"y\":0}}".into(),
    ] {
        assert_eq!(distances(ask(table, "")), "4;1");
    }
}

#[test]
fn a_wrong_number_in_a_binary_table_spoils_only_its_query() {
    for wrong in [-1, 1 << 32] {
        let run = ask(integers("2,4", &[0, 0, wrong, 0, 0, 0, 0, 1]), "").fails(3, "q[0]: the row is");
        assert_eq!(run.out, "id,distance,status\n0,,invalid\n1,1,found\n");
    }
}

#[test]
fn predictions_in_every_format() {
    let verify = |table: &[u8]| {
        let run = Folder::with(&[("m", &"S.T\n\nS#T\n\nST\n"), ("p", &table)]).run("verify m --predictions p");
        Vec::from_iter(run.ok().lines().skip(1).map(|row| &row[..5])).join(";")
    };
    let columns = [("ID", Numbers(&[2, 0, 1])), ("directions", Texts(&["L", "RR", ""]))];
    let paths = [0, 0, 0, 1, 0, 2, -1, -1, -1, -1, -1, -1, 0, 1, 0, 0, -1, -1];
    let masks = [("mask", npy("'|b1'", false, "3,1,3", &[255, 255, 255, 0, 0, 0, 1, 0, 0]))];
    for table in spellings(&columns).into_iter().chain([
        archive(&columns),
        npz(CompressionMethod::Stored, &[("path", integers("3,3,2", &paths))]),
        npz(CompressionMethod::Stored, &masks),
        b"{\"mask\":[[1,1,1]]}\n{\"path\":null}\n{\"mask\":[[1,1],[1]]}".into(),
    ]) {
        assert_eq!(verify(&table), "0,1,1;1,1,1;2,0,0", "{}", table.escape_ascii());
    }
}

#[test]
fn points_in_every_format() {
    let columns = [("X", Numbers(&[4, 2, 0])), ("Y", Numbers(&[0, 3, 0])), ("name", Texts(&["gate", "", "hall"]))];
    let expected = [Point::new(0, 4), Point::new(3, 2), Point::new(0, 0)];
    for table in spellings(&columns).into_iter().chain([archive(&columns)]) {
        let points = points(table).unwrap();
        assert_eq!((points.points(), points.names().join("|")), (&expected[..], "gate||hall".into()));
    }
    for (table, place) in [(integers("3,2", &[0, 4, 3, 2, 0, 0]), "p[1]"), (b"0 4\n\n3 2\n0 0".into(), "p:3:1")] {
        let points = points(table).unwrap();
        assert!(points.points() == expected && points.names().is_empty());
        assert!(points.place(1).to_string().ends_with(place));
    }
    assert!(points("row,col\n1,2\n3,x\n").is_err_and(|error| error.to_string().contains("p:3:3: col is \"x\"")));
}

#[test]
fn a_header_never_becomes_a_query_nor_a_query_a_header() {
    let numbered = "0,1,2,3\n0,0,1,3\n";
    ask(numbered, "").fails(1, "--header yes or --header no");
    assert_eq!(distances(ask(numbered, "--header yes")), "4");
    assert_eq!(ask(numbered, "--header no").fails(3, "q:1:1").out.lines().count(), 3);
    for with_header in [",0,1,2,3\n0,0,0,1,3\n", "\"V1\" \"V2\" \"V3\" \"V4\"\n0 0 1 3\n"] {
        ask(with_header, "").fails(1, "--header yes");
        assert_eq!(distances(ask(with_header, "--header yes")), "4");
    }
    for unknown in ["x1 y1 x2 y2", "# sx,sy,gx,gy", "from (x,y) to (x,y)", "a,b,c,d"] {
        for option in ["", "--header yes"] {
            ask(format!("{unknown}\n0,0,3,1\n"), option).fails(1, "which column is which");
        }
    }
    let unknown = parquet(&batch(&[("x1", Numbers(&[0])), ("y1", Numbers(&[0]))]), 1);
    ask(unknown, "").fails(1, "the file has [\"x1\", \"y1\"]");
    ask("2\n0,0,1,3\n", "").fails(1, "if it counts them");
    for title in ["Queries", "Trips 2024", "# 5", "Trips from start to end", "Trips for next week"] {
        assert_eq!(distances(ask(format!("{title}\n0,0,1,3\n"), "")), "4", "{title}");
    }
}

#[test]
fn options_say_how_a_table_is_written() {
    let colons = format!("{QUERY_HEADER}\n0,0,1,3\n").replace(',', ":");
    ask(&colons, "").fails(1, "which column is which");
    assert_eq!(distances(ask(&colons, "--delimiter :")), "4");
    assert_rows("grid\nS.T\nST\n", "--input-format csv", "2;1");
    assert_rows("Maze\nS.\n.T\n", "", "2");
    assert_rows("grid,level\nS.T,1\n", "", "2");
    assert_rows("grid,level\n111,1\n", &format!("{CORNERS} --header yes"), "2");
    assert_rows("grid,level\nS./.T,1\n", "", "2");
    assert_rows("Maze,Name\nS.T\n", "--input-format text --columns rows", "1");
    solve(integers("1,2", &[1, 1]), "--input-format parquet").fails(1, "this is npy, and not parquet");
    solve(integers("1,2", &[1, 1]), "--header yes").fails(1, "no delimiter or header");
    solve("S.T\n", "--input-format json").fails(1, "not JSON");
}

#[test]
fn packed_mazes_cannot_be_turned_round() {
    let folder = Folder::with(&[("map", &MAP)]);
    folder.run("convert map -o packed.npy").ok();
    folder.run("solve packed.npy --open 0").fails(1, "1 is always open");
    assert_eq!(distances(folder.run("solve packed.npy --open 1")), "4");
}

#[test]
fn two_columns_with_one_meaning_must_agree() {
    let run = solve("grid,goal,end\nS..,0 1,\nS..,,0 2\nS..,0 1,0 2\n", "--columns distance");
    assert_eq!(run.fails(3, "in:4:9: a second key for the target").out, "distance\n1\n2\n\"\"\n");
    solve(r#"{"grid":"S.T","start_y":0}"#, "").fails(3, "source_col is missing");
    let cities = format!("{QUERY_HEADER},destination,end\n0,0,1,3,Oslo,noon\n");
    assert_eq!(distances(ask(cities, "")), "4");
}

#[test]
fn spaces_around_a_name_are_padding_only_if_the_header_has_them_too() {
    assert_rows("grid,name\nST, a \n", "--columns id,name", "0, a ");
    assert_rows("grid, name\nST, a \n", "--columns id,name", "0,a");
}

#[test]
fn cells_in_one_run_take_their_shape_from_rows_and_cols() {
    assert_rows(r#"{"grid":"S..##.T..","rows":3,"cols":3}"#, "", "6");
    assert_rows(r#"{"rows":2,"cols":2,"grid":"S█.T"}"#, "", "2");
    assert_rows(r#"{"grid":[1,0,1,1],"rows":2,"cols":2}"#, CORNERS, "2");
    solve(r#"{"grid":"S...T","rows":2,"cols":2}"#, "").fails(3, "say 2x2, but the grid has 5 cells");
    solve(r#"{"grid":["S",".",".","T"],"rows":2,"cols":2}"#, "").fails(3, "but the grid is 4x1");
    solve(r#"{"grid":["S..","..T"],"rows":3,"cols":2}"#, "").fails(3, "say 3x2, but the grid is 2x3");
    assert_rows(r#"{"grid":["...","S.T","..."],"rows":1,"cols":1}"#, "", "2");
    solve("grid\n\"[S., #T]\"", "").fails(3, "have no quotes");
    solve(r#"{"grid":[1,0,1,1]}"#, CORNERS).fails(3, "add rows and cols");
}

#[test]
fn a_stated_float_is_as_precise_as_it_was_written() {
    let checked = |distance: ArrayRef| {
        let grid = Arc::new(StringArray::from(vec!["S../..T"])) as ArrayRef;
        let table = RecordBatch::try_from_iter([("grid", grid), ("distance", distance)]).unwrap();
        solve(parquet(&table, 1), "--moves octile --check").status
    };
    assert_rows("grid,distance\nS./.T,1.414214015\n", "--moves octile --check", "1.414214");
    solve("grid,distance\nS./.T,1.414214100\n", "--moves octile --check").fails(3, "the input states");
    for (stated, status) in [(2.0, 3), (2.41421, 0), (2.41422, 3)] {
        assert_eq!(checked(Arc::new(Float64Array::from(vec![stated]))), status, "{stated}");
        assert_eq!(checked(Arc::new(Float32Array::from(vec![stated as f32]))), status, "{stated}");
    }
}

#[test]
fn a_scenario_whose_lengths_are_all_zero_states_none() {
    let zeros = "0\tmap\t4\t2\t0\t0\t3\t0\t0.00000000\n".repeat(3000);
    let stated = |rows: &str| ask(format!("version 1\n{rows}"), "--columns id,expected").ok();
    assert!(stated(&zeros).starts_with("id,expected\n0,\n"));
    assert!(stated(&(zeros + "0\tmap\t4\t2\t0\t0\t3\t0\t3\n")).starts_with("id,expected\n0,-1\n"));
}

#[test]
fn each_row_of_an_array_of_tokens_is_a_maze() {
    let rows = [[3, 2, 1, 1, 2, 1, 1, 2, 4], [3, 1, 1, 1, 1, 1, 1, 5, 4]];
    let by_columns: Vec<u8> = (0..18).map(|item| rows[item % 2][item / 2]).collect();
    assert_rows(npy("'|u1'", false, "2,9", rows.as_flattened()), "", "4;-1");
    assert_rows(npy("'|u1'", true, "2,9", &by_columns), "", "4;-1");
    assert_rows(npy("'|u1'", false, "2,4", &[3, 1, 1, 1, 2, 2, 1, 4]), "--open 1 --wall 2 --source 3 --target 4", "4");
}

#[test]
fn a_folder_is_its_parts_in_natural_order() {
    let folder = Folder::with(&[("map", &MAP)]);
    let write = |name: &str, content: &[u8]| fs::write(folder.path("parts").join(name), content).unwrap();
    fs::create_dir(folder.path("parts")).unwrap();
    folder.run("solve parts").fails(1, "no files to read");
    for part in 1..=12 {
        let grid = format!("S{}T", ".".repeat(part - 1));
        write(&format!("part.{part}.parquet"), &parquet(&batch(&[("grid", Texts(&[&grid]))]), 1));
    }
    ["_SUCCESS", ".part.1.crc", "README.md"].into_iter().for_each(|name| write(name, b""));
    let shard = |part| distances(folder.run(&format!("solve parts --columns id,distance --shard {part}/2")));
    assert_eq!(shard(1) + ";" + &shard(2), "1;2;3;4;5;6;7;8;9;10;11;12");
    for command in ["solve parts", "convert parts"] {
        folder.run(&format!("{command} -o parts/part.3.parquet")).fails(1, "also an input");
    }

    fs::remove_dir_all(folder.path("parts")).and_then(|()| fs::create_dir(folder.path("parts"))).unwrap();
    write("xaa", b"start_x,start_y,goal_x,goal_y\n0,0,1,0\n");
    folder.run("solve map --queries parts -o parts/xaa").fails(1, "also an input");
    write("xab", b"0,0,1,0\n");
    folder.run("solve map --queries parts").fails(1, "xab: the first part has a header");
}

#[test]
fn binary_tables_give_the_same_rows_at_any_job_size_and_in_shards() {
    let grids = Vec::from_iter((0..500).map(|row| format!("S{}T", ".".repeat(row % 37))));
    let table = batch(&[("grid", Texts(&Vec::from_iter(grids.iter().map(String::as_str))))]);
    let expected = String::from_iter((0..500).map(|row| format!("{row},{}\n", row % 37 + 1)));
    let targets = Vec::from_iter((0..500).flat_map(|row| [0, row % 37 + 1]));
    let arrays = [
        ("grid", npy("'|u1'", false, "500,1,38", &[1; 500 * 38])),
        ("source", integers("2", &[0, 0])),
        ("target", integers("500,2", &targets)),
    ];
    let archives = [CompressionMethod::Stored, CompressionMethod::Deflated].map(|method| npz(method, &arrays));
    for file in [parquet(&table, 500), parquet(&table, 64), arrow_file(&table)].into_iter().chain(archives) {
        property::check(&file, u8::MAX << 3);
        let folder = Folder::with(&[("in", &file)]);
        let shard = |part| folder.run(&format!("solve in --columns id,distance --shard {part}/3")).ok();
        assert_eq!(String::from_iter((1..=3).map(|part| shard(part).split_off("id,distance\n".len()))), expected);
    }
}

#[test]
fn jobs_of_one_row_group_may_be_read_in_any_order_or_not_at_all() {
    let names = Vec::from_iter(0..200);
    let file = parquet(&batch(&[("grid", Texts(&["ST"; 200])), ("name", Numbers(&names))]), 200);
    let options = with!(ReadOptions::default(), job_bytes = Some(1));
    let mut input = Input::from_reader("in", std::io::Cursor::new(file), &options).unwrap();
    let mut jobs = Vec::from_iter(std::iter::from_fn(|| input.next_job().unwrap()).zip(names));
    Rng::with_seed(1).shuffle(&mut jobs);
    jobs.truncate(120);
    for (job, name) in jobs {
        assert_eq!(job.records().read().unwrap().unwrap().name, name.to_string());
    }
}

#[test]
fn a_shard_reads_nothing_of_the_rows_before_it() {
    let mut file = parquet(&batch(&[("grid", Texts(&["S...T", "S..T", "S.T"]))]), 1);
    let middle = file.windows(4).position(|bytes| bytes == b"S..T").unwrap();
    file[middle - 4..middle].fill(0xff);
    solve(&file, "").fails(1, "damaged");
    assert_rows(&file, "--shard 3/3 --columns id,distance", "2,2");
}

#[test]
fn jobs_are_sized_by_what_they_decode_to() {
    let large = "S".to_owned() + &".".repeat(100_000) + "T";
    let grids = [["ST"; 16].as_slice(), &[large.as_str(); 200]].concat();
    let file = parquet(&batch(&[("grid", Texts(&grids))]), 1000);
    let mut input = Input::from_reader("in", std::io::Cursor::new(file), &ReadOptions::default()).unwrap();
    assert!(std::iter::from_fn(|| input.next_job().unwrap()).count() >= 10);
}

#[test]
fn an_input_is_an_iterator_that_goes_past_invalid_records() {
    let input = Input::from_reader("in", &b"grid,name\nST,a\nS?,b\nST,c\n"[..], &ReadOptions::default()).unwrap();
    let names = input.into_iter().map(|record| record.map_or_else(|error| error.to_string(), |record| record.name));
    assert_eq!(Vec::from_iter(names.map(|name| name.chars().take(7).collect::<String>())), ["a", "in:3:1:", "c"]);
}

#[test]
fn a_file_that_changes_under_the_library_is_an_error() {
    let text = "S.T\n\n".repeat(100_000);
    for (new_text, cause) in [("", "cut short"), (&*text.replace('.', "#"), "changed")] {
        let folder = Folder::with(&[("in", &text)]);
        let old = std::time::SystemTime::UNIX_EPOCH;
        fs::File::options().write(true).open(folder.path("in")).unwrap().set_modified(old).unwrap();
        let job = Input::open(&folder.path("in"), &ReadOptions::default()).unwrap().next_job().unwrap().unwrap();
        fs::write(folder.path("in"), new_text).unwrap();
        let mut records = job.records();
        while records.read().is_some() {}
        assert!(job.check_intact().is_err_and(|error| error.to_string().contains(cause)), "{cause}");
    }
}

#[test]
fn spoilt_tables_of_every_kind_give_one_outcome_at_any_job_size() {
    let mut rng = Rng::with_seed(6);
    for start in table_property::TABLES.iter().cycle().take(600) {
        let mut bytes = start.as_bytes().to_vec();
        for _ in 0..rng.u8(0..4) {
            let at = rng.usize(..bytes.len());
            bytes.splice(at..at + rng.usize(..2), rng.choice(b"\n\r\"\",,; \t01x[{\xe2").copied());
        }
        table_property::check(&bytes, rng.u8(..));
    }
}
