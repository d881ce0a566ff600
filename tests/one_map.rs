//! `mazemill matrix` and `mazemill field`, and the options that move ends and widen walls.

mod common;

use std::fs::{self, File};

use common::command::Folder;
use common::mazes::{self, Kind};
use common::oracle::Field;
use fastrand::Rng;
use mazemill::{Length, Maze, Moves};

/// The right-hand column is cut off.
const MAP: &str = "...#.\n.#.#.\n";
const NAMED: &str = "name,x,y\ngate,0,1\n=hall,2,1\n";

fn folder(points: &str) -> Folder {
    Folder::with(&[("map", &MAP), ("p.csv", &points), ("island.csv", &"row,col\n0,0\n1,4\n")])
}

fn array<T: npyz::Deserialize>(file: impl std::io::Read) -> (Vec<u64>, Vec<T>) {
    let array = npyz::NpyFile::new(file).unwrap();
    (array.shape().to_vec(), array.into_vec().unwrap())
}

#[test]
fn a_matrix_in_csv_has_names_or_ids_along_both_edges() {
    let matrix = |options: &str| folder(NAMED).run(&format!("matrix map --points p.csv {options}")).ok();
    assert_eq!(matrix(""), "name,gate,'=hall\ngate,0,4\n'=hall,4,0\n");
    assert_eq!(matrix("--to island.csv --unreachable -1"), "name,0,1\ngate,1,-1\n'=hall,3,-1\n");
    assert_eq!(matrix("--to island.csv --unreachable inf --shard 1/2"), "name,0,1\ngate,1.000000,1e999\n");
    let octile = "--moves octile --corners cut --shard 2/2";
    assert_eq!(matrix(octile), "name,gate,'=hall\n'=hall,2.828427,0.000000\n");
    assert_eq!(matrix(&format!("{octile} --scale 100")), "name,gate,'=hall\n'=hall,283,0\n");
    assert_eq!(matrix("--shard 1/9"), "name,gate,'=hall\n");
}

#[test]
fn a_bad_point_is_named_and_nothing_is_written() {
    for (points, options, words) in [
        ("row,col\n0,0\n1,1\n", "", "p.csv:3:1: the point 1,1 is on a wall; move it, or use --snap"),
        ("row,col\n0,0\n1,1\n", "--snap 0.5", "p.csv:3:1: no open cell is within 0.5"),
        ("row,col\n4,0\n", "--snap 9", "p.csv:2:1: the point 4,0 is outside"),
        ("row,col\n0,0\n0,1\n", "--clearance 1", "p.csv:3:1: the point 0,1 is on a wall"),
        ("row,col\n0,x\n", "", "p.csv:2:3"),
        ("row,col\n", "", "no points"),
    ] {
        for command in ["matrix", "field"] {
            let folder = folder(points);
            let run = folder.run(&format!("{command} map --points p.csv {options} -o out.npy")).fails(1, words);
            assert!(run.out.is_empty() && !folder.path("out.npy").exists());
        }
    }
    let words =
        "point gate (p.csv:2:1) to point 1 (island.csv:3:1): there is no path; move one of them, or give --unreach";
    assert_eq!(folder(NAMED).run("matrix map --points p.csv --to island.csv").fails(1, words).out, "");
}

#[test]
fn a_snapped_point_shows_where_it_went() {
    let run = folder("row,col\n1,1\n").run("matrix map --points p.csv --snap 1 --format jsonl");
    assert!(run.err.contains("p.csv:2:1: moved to 0,1"), "{run:?}");
    assert_eq!(run.ok(), "{\"id\":0,\"point\":[0,1],\"distance\":[0]}\n");
}

#[test]
fn snap_and_clearance_apply_to_mazes_and_queries() {
    const HEADER: &str = "id,source_row,source_col,target_row,target_col,distance,status\n";
    let folder = Folder::with(&[("room", &"S....\n.....\n..#..\n.....\n....T\n"), ("q.csv", &"2,1,2,3\n")]);
    let solve = |options: &str| folder.run(&format!("solve room {options}")).ok();
    for ends in ["--queries q.csv", "--source 2,1 --target 2,3"] {
        assert_eq!(solve(ends), "id,distance,status\n0,4,found\n");
        assert_eq!(solve(&format!("{ends} --clearance 1")), "id,distance,status\n0,-1,blocked\n");
        assert_eq!(solve(&format!("{ends} --clearance 1 --snap 1 --memory 0")), format!("{HEADER}0,1,1,1,3,4,found\n"));
    }
    assert_eq!(solve("--clearance 2.9 --columns status"), "status\nblocked\n");
    folder.run("solve room --snap=-1").fails(2, "0 or more");
}

#[test]
fn a_field_has_the_nearest_point_of_each_cell() {
    let folder = folder(NAMED);
    let rows = folder.run("field map --points p.csv --within 1").ok();
    assert!(rows.starts_with("row,col,field,nearest\n0,0,1,0\n0,1,-1,-1\n0,2,1,1\n") && rows.lines().count() == 11);
    assert!(folder.run("field map --points p.csv --each").ok().ends_with("1,1,2,0\n1,1,3,-1\n1,1,4,-1\n"));
    folder.run("field map --points p.csv -o f.npz").ok();
    let mut archive = zip::ZipArchive::new(File::open(folder.path("f.npz")).unwrap()).unwrap();
    let mut member = |name: &str| array::<i32>(archive.by_name(name).unwrap());
    assert_eq!(member("field.npy"), (vec![2, 5], vec![1, 2, 1, -1, -1, 0, -1, 0, -1, -1]));
    assert_eq!(member("nearest.npy"), (vec![2, 5], vec![0, 0, 1, -1, -1, 0, -1, 1, -1, -1]));
    assert_eq!(member("point.npy"), (vec![2, 2], vec![1, 0, 1, 2]));
    let pictures = ["", "--within 1"].map(|options| {
        folder.run(&format!("field map --points p.csv {options} -o f.png")).ok();
        fs::read(folder.path("f.png")).unwrap()
    });
    assert!(pictures[0].starts_with(b"\x89PNG") && pictures[0] != pictures[1]);
    folder.run("field map --points p.csv --each -o f.png").fails(2, "one field");
}

#[test]
fn shards_of_matrices_and_fields_join_into_the_oracle_s() {
    let rng = &mut Rng::with_seed(1);
    let maze: Maze = mazes::marked(Kind::Noise(20), 9, 70, rng);
    let (grid, open) = (&maze.grid, maze.grid.points().filter(|&point| maze.grid.is_open(point)));
    let points = rng.choose_multiple(open, 70);
    let table = String::from_iter(points.iter().map(|point| format!("{point}\n")));
    let folder = Folder::with(&[("map", &mazes::rows_of(&maze).join("\n")), ("p.csv", &table)]);
    let joined = |command: &str| {
        let part = |shard| {
            folder.run(&format!("{command} map --points p.csv --moves 4 --shard {shard}/2 -o out.npy")).ok();
            array::<i32>(File::open(folder.path("out.npy")).unwrap())
        };
        let [(shape, first), (_, second)] = [1, 2].map(part);
        (shape, [first, second].concat())
    };
    let fields = Vec::from_iter(points.iter().map(|&point| Field::new(grid, Moves::Four, &[point])));
    let matrix = fields.iter().flat_map(|field| points.iter().map(|&point| i32::of(field.get(point).map(Into::into))));
    assert_eq!(joined("matrix --unreachable=-1"), (vec![35, 70], matrix.collect()));
    let cells = fields.iter().flat_map(|field| grid.points().map(|point| i32::of(field.get(point).map(Into::into))));
    assert_eq!(joined("field --each"), (vec![35, 9, 70], cells.collect()));
}

#[test]
fn costs_go_from_the_row_to_the_column_and_from_the_cell_to_the_point() {
    let folder = Folder::with(&[("map", &"1,9,4000000000\n2,0,3\n"), ("p.csv", &"row,col\n0,0\n1,2\n")]);
    let run = |words: &str| folder.run(&format!("{words} map --points p.csv")).ok();
    assert_eq!(run("matrix --costs enter"), "id,0,1\n0,0,4000000012\n1,4000000010,0\n");
    assert_eq!(run("matrix --costs mean"), "id,0,1\n0,0.000000,4000000011.000000\n1,4000000011.000000,0.000000\n");
    assert_eq!(
        run("matrix --costs enter --scale 1000000001"),
        "id,0,1\n0,0,4000000016000000012\n1,4000000014000000010,0\n"
    );
    folder.run("matrix map --points p.csv --costs enter --scale 1e10").fails(2, "smaller --scale");
    let nearest = "row,col,field,nearest\n0,0,0,0\n0,1,1,0\n0,2,3,1\n1,0,1,0\n1,1,-1,-1\n1,2,0,1\n";
    assert_eq!(run("field --costs enter"), nearest);
    assert_eq!(run("field --costs enter --within 2"), nearest.replace("0,2,3,1", "0,2,-1,-1"));
    assert!(run("field --costs enter --each").contains("\n1,1,0,4000000013\n"));
    run("field --costs mean --within 6 -o field.png");
}
