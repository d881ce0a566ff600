//! Arrays, archives and pictures.

use std::io::{Cursor, Write};

use fastrand::Rng;
use mazemill::read::ReadOptions;
use mazemill::{InstructionSet, Point};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::common::command::Folder;
use super::common::mazes::{self, Kind};
use super::{CORNERS, assert_rows, gzip, property, solve};

pub fn npy(dtype: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {dtype}, 'fortran_order': {order}, 'shape': ({shape},), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

pub fn npz(method: CompressionMethod, arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in arrays {
        zip.start_file(format!("{name}.npy"), SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_type_in_either_order() {
    let ones: [(&str, &[u8]); 6] = [
        ("'|b1'", &[1]),
        ("'>i2'", &[0, 1]),
        ("'<f2'", &[0, 0x3c]),
        ("'>f4'", &1_f32.to_be_bytes()),
        ("'<u8'", &1_u64.to_le_bytes()),
        ("'<f8'", &1_f64.to_le_bytes()),
    ];
    for (dtype, one) in ones {
        for (fortran, cells) in [(false, b"110011101101"), (true, b"110110100111")] {
            let data: Vec<u8> =
                cells.iter().flat_map(|cell| one.iter().map(move |byte| byte * (cell - b'0'))).collect();
            assert_rows(npy(dtype, fortran, "2,2,3", &data), CORNERS, "3;-1");
        }
    }
}

#[test]
fn other_values_must_be_named() {
    let array = npy("'|u1'", false, "2,1,3", &[1, 1, 1, 1, 255, 1]);
    solve(&array, CORNERS).fails(3, "in[1]: unknown cell value 255");
    assert_rows(&array, &format!("{CORNERS} --wall 255"), "2;-1");
    assert_rows(gzip(&npy("'|u1'", false, "1,3", &[2, 0, 3])), "--source 2 --target 3 --open 0", "2");
    solve(npy("'|u1'", false, "3", &[1; 3]), CORNERS).fails(1, "(N,H,W)");
}

#[test]
fn archives() {
    let arrays = [
        ("grid", npy("'|u1'", false, "2,2,3", &[1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1])),
        ("source", npy("'|i1'", true, "2,2", &[0, 0, 0, 1])),
        ("Goal", npy("'|i1'", false, "2,2", &[1, 2, 1, 1])),
        ("name", npy("'<U1'", false, "2", &[0xe9, 0, 0, 0, 0, 0, 0, 0])),
    ];
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        assert_rows(npz(method, &arrays), "--columns name,distance", "é,3;,1");
    }
    let mut damaged = npz(CompressionMethod::Stored, &arrays);
    let cells = damaged.windows(6).position(|bytes| bytes == [1, 1, 0, 0, 1, 1]).unwrap();
    damaged[cells + 2] = 1;
    solve(damaged, "").fails(1, "damaged");
}

#[test]
fn archives_as_people_save_them() {
    let grids = |shape| npy("'|u1'", false, shape, &[1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 0, 1]);
    let source = npy("'<i8'", false, "2", &[0; 16]);
    let target = |shape| npy("'<f8'", false, shape, [1_f64, 2.0].map(f64::to_le_bytes).as_flattened());
    let archive = |[grid, start, end]: [&str; 3], shape, target| {
        npz(CompressionMethod::Stored, &[(grid, grids(shape)), (start, source.clone()), (end, target)])
    };
    for names in [["grid", "source", "target"], ["mazes", "starts", "goals"], ["arr_0", "source", "target"]] {
        for (shape, target) in [("2,2,3", target("2")), ("2,2,3,1", target("1,2")), ("2,1,2,3", target("1,1,2"))] {
            assert_rows(archive(names, shape, target), "", "3;-1");
        }
    }
    assert_rows(npz(CompressionMethod::Stored, &[("arr_0", grids("2,2,3"))]), CORNERS, "3;-1");
    solve(archive(["arr_0", "arr_1", "arr_2"], "2,2,3", target("2")), "").fails(1, "no column or array is named grid");
    let three = npy("'|u1'", false, "3,2", &[0; 6]);
    solve(archive(["grid", "source", "target"], "2,2,3", three), "").fails(1, "target has the shape [3, 2]");
}

#[test]
fn a_last_axis_of_one_is_a_channel_unless_the_endpoints_count_the_grids() {
    let (grids, columns) = (npy("'|u1'", false, "2,3,1", &[1; 6]), format!("{CORNERS} --columns rows,cols"));
    assert_rows(&grids, &columns, "2,3");
    let arrays = [("grid", grids), ("source", npy("'|u1'", false, "2,2", &[0; 4]))];
    assert_rows(npz(CompressionMethod::Stored, &arrays), &columns, "3,1;3,1");
}

#[test]
fn every_format_that_is_generated_reads_back_the_same() {
    let folder = Folder::with(&[]);
    for size in ["32x32", "5-70"] {
        let answers = ["txt", "jsonl", "csv", "npy", "npz", "parquet"].map(|end| {
            folder.run(&format!("generate --kind noise --size {size} --count 150 --seed 1 -o m.{end}")).ok();
            let columns = "--columns id,rows,cols,source_row,source_col,directions";
            let part = |part: u32| folder.run(&format!("solve m.{end} {columns} --shard {part}/2")).ok();
            part(1) + part(2).split_once('\n').unwrap().1
        });
        assert!(answers[0].lines().count() == 151 && answers.iter().all(|rows| *rows == answers[0]), "{size}");
    }
}

/// Sizes on both sides of a word, a vector and a strip, with a byte a cell in either order.
#[test]
fn matrices_of_many_sizes() {
    let rng = &mut Rng::with_seed(1);
    for (cols, instruction_set) in (2..=70).chain([130]).zip(InstructionSet::available().collect::<Vec<_>>().repeat(70))
    {
        let rows = rng.u32(2..=66);
        let grid = mazes::grid(Kind::Noise(30), rows, cols, rng);
        let cells = |open: &[u8], wall: &[u8]| -> Vec<u8> {
            grid.points().flat_map(|at| if grid.is_open(at) { open } else { wall }).copied().collect()
        };
        let by_columns = (0..cols).flat_map(|col| (0..rows).map(move |row| Point { row, col }));
        let by_columns: Vec<u8> = by_columns.map(|at| u8::from(grid.is_open(at))).collect();
        let shape = format!("{rows},{cols}");
        for (input, open, wall) in [
            (npy("'|u1'", false, &shape, &cells(&[1], &[0])), "", ""),
            (npy("'|u1'", true, &shape, &by_columns), "", ""),
        ] {
            let (open, wall) = (open.into(), wall.into());
            let options = with!(ReadOptions::default(), open, wall, grids_only = true, instruction_set);
            let read = property::outcomes(&input, &options).unwrap().remove(0).unwrap();
            assert_eq!(read.maze.grid, grid, "{shape} with {instruction_set}");
        }
    }
}
