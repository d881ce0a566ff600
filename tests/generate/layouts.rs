//! Other projects' layouts, cell for cell.

use std::fs::{self, File};
use std::io::Read;

use crate::common::command::Folder;

const MAZE: &str = "#####\n#S#T#\n#.#.#\n#...#\n#####\n";

fn array<T: npyz::Deserialize>(file: impl Read) -> (Vec<u64>, Vec<T>) {
    let array = npyz::NpyFile::new(file).unwrap();
    (array.shape().to_vec(), array.into_vec().unwrap())
}

/// The digits of `picture`.
fn digits(picture: &str) -> Vec<u8> {
    picture.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
}

#[test]
fn hrm() {
    let folder = Folder::with(&[("m.txt", &MAZE)]);
    folder.run("convert m.txt m.txt --layout hrm -o out").ok();
    let open = |name: &str| File::open(folder.path(&format!("out/train/all__{name}.npy"))).unwrap();
    assert_eq!(array(open("inputs")), (vec![2, 25], digits("11111 13141 12121 12221 11111").repeat(2)));
    assert_eq!(array(open("labels")), (vec![2, 25], digits("11111 13141 15151 15551 11111").repeat(2)));
    assert_eq!(array(open("puzzle_identifiers")), (vec![2], vec![0, 0]));
    assert_eq!([array(open("puzzle_indices")).1, array::<i32>(open("group_indices")).1], [[0, 1, 2]; 2]);
    let metadata: serde_json::Value = serde_json::from_str(&folder.read("out/train/dataset.json")).unwrap();
    assert_eq!(["seq_len", "vocab_size", "total_groups"].map(|key| metadata[key].as_u64().unwrap()), [25, 6, 2]);
    assert_eq!(folder.read("out/identifiers.json"), r#"["<blank>"]"#);
    let row = "mazemill,######S#G## # ##   ######,######S#G##o#o##ooo######,6\n";
    assert_eq!(folder.read("out/train.csv"), format!("source,question,answer,rating\n{row}{row}"));
}

#[test]
fn easy_to_hard() {
    let folder = Folder::with(&[("m.txt", &MAZE)]);
    folder.run("convert m.txt --layout easy-to-hard --split test=1 -o out").ok();
    let open = |name: &str| File::open(folder.path(&format!("out/maze_data_test_3/{name}.npy"))).unwrap();
    let image = |top_row: &str| {
        let cells = digits(&format!("00000 {top_row} 01010 01110 00000"));
        let cell = |pixel: usize| pixel.checked_sub(1).map(|pixel| pixel / 2).filter(|&cell| cell < 5);
        let pixel = |at: usize| cell(at / 12).zip(cell(at % 12)).map_or(0, |(row, col)| cells[5 * row + col]);
        (0..144).map(pixel).collect::<Vec<_>>()
    };
    assert_eq!(array(open("inputs")), (vec![1, 3, 12, 12], ["00010", "01000", "00000"].map(image).concat()));
    assert_eq!(array(open("solutions")), (vec![1, 12, 12], image("01010")));
}

#[test]
fn neural_astar() {
    let folder = Folder::with(&[("m.txt", &"S..\n.#T\n")]);
    folder.run("convert m.txt --layout neural-astar --split valid=1 -o m.npz").ok();
    let mut zip = zip::ZipArchive::new(File::open(folder.path("m.npz")).unwrap()).unwrap();
    assert_eq!(zip.len(), 12);
    assert_eq!(array::<u8>(zip.by_name("arr_2.npy").unwrap()), (vec![0, 8, 1, 2, 3], vec![]));
    assert_eq!(array(zip.by_name("arr_4.npy").unwrap()), (vec![1, 2, 3], digits("111 101")));
    assert_eq!(array(zip.by_name("arr_5.npy").unwrap()), (vec![1, 1, 2, 3], digits("000 001")));
    // N, E, W, S, NE, NW, SE, SW.
    let policy = digits("000000 100000 000000 001000 000100 000000 010000 000000");
    assert_eq!(array(zip.by_name("arr_6.npy").unwrap()), (vec![1, 8, 1, 2, 3], policy));
    assert_eq!(array(zip.by_name("arr_7.npy").unwrap()), (vec![1, 1, 2, 3], vec![-2, -1, -1, -2, -6, 0]));
}

#[test]
fn tokens() {
    let folder = Folder::with(&[("m.txt", &MAZE), ("door.txt", &"#####\n#ST.#\n#####\n")]);
    let line = folder.run("convert m.txt --layout tokens").ok();
    let (doors, rest) = line.strip_prefix("<ADJLIST_START> ").unwrap().rsplit_once(" ; ").unwrap();
    let sorted = |mut parts: Vec<String>| {
        parts.sort();
        parts.join(" ")
    };
    let doors = doors.split(" ; ").map(|door| sorted(door.split(" <--> ").map(String::from).collect()));
    assert_eq!(sorted(doors.collect()), "(0,0) (1,0) (0,1) (1,1) (1,0) (1,1)");
    let ends = "<ORIGIN_START> (0,0) <ORIGIN_END> <TARGET_START> (0,1) <TARGET_END>";
    assert_eq!(rest, format!("<ADJLIST_END> {ends} <PATH_START> (0,0) (1,0) (1,1) (0,1) <PATH_END>\n"));
    folder.run("convert door.txt --layout tokens").fails(1, "door.txt:1:1: --layout tokens cannot hold this maze");
    folder.run("generate --kind wilson --size 61-131 --loops 0.2 --count 6 --seed 1 -o wide.txt").ok();
    let generated = folder.run("generate --kind wilson --size 61-131 --loops 0.2 --count 6 --seed 1 --layout tokens");
    assert_eq!(folder.run("convert wide.txt --layout tokens").ok(), generated.ok());
}

#[test]
fn generated_folders_have_a_manifest_for_each_split() {
    let folder = Folder::with(&[]);
    folder.run("generate --size 11 --count 10 --split train=0.8,test=0.2 --layout easy-to-hard -o out").ok();
    for (split, count) in [("train", 8), ("test", 2)] {
        let inputs = File::open(folder.path(&format!("out/maze_data_{split}_9/inputs.npy"))).unwrap();
        assert_eq!(array::<u8>(inputs).0, [count, 3, 24, 24]);
        assert!(fs::exists(folder.path(&format!("out/maze_data_{split}_9.manifest.json"))).unwrap());
    }
}

#[test]
fn tokens_refuse_a_maze_that_is_not_square() {
    let folder = Folder::with(&[("wide.txt", &"#####\n#S.T#\n#####\n")]);
    folder.run("convert wide.txt --layout tokens").fails(1, "cannot hold a maze that is not square");
    for size in ["5x9", "5-9x5-9"] {
        folder.run(&format!("generate --size {size} --layout tokens")).fails(2, "needs square mazes");
    }
    folder.run("generate --size 7x7 --layout tokens").ok();
}

#[test]
fn a_file_that_another_run_left_as_a_split_is_refused() {
    for (command, name) in
        [("generate --size 9 --count 20", "npz"), ("convert m-all.txt", "txt"), ("convert m-all.txt", "csv.gz")]
    {
        let folder = Folder::with(&[("m-all.txt", &MAZE), ("m-notes.txt", &"hi\n"), ("m-notes.npz", &"")]);
        folder.run("solve m-all.txt -o m-results.csv.gz").ok();
        let write = |splits: &str| folder.run(&format!("{command} --split {splits} -o m.{name}"));
        folder.run(&format!("generate --size 9 -o m-other.{name}")).ok();
        for _the_same_splits_again in 0..2 {
            write("train=0.6,valid=0.3,test=0.1").ok();
        }
        let train = fs::read(folder.path(&format!("m-train.{name}"))).unwrap();
        write("train=0.9,test=0.1").fails(1, &format!("m-valid.{name}: it seems that another run left this split"));
        assert_eq!(fs::read(folder.path(&format!("m-train.{name}"))).unwrap(), train);
        fs::remove_file(folder.path(&format!("m-valid.{name}"))).unwrap();
        write("train=0.9,test=0.1").ok();
    }
}

#[test]
fn neural_astar_refuses_a_goal_in_a_small_pocket() {
    let folder = Folder::with(&[("m.txt", &"S.T\n\nS..#.\n...#T\n...##\n.....\n")]);
    folder
        .run("convert m.txt --layout neural-astar -o m.npz")
        .fails(1, "m.txt:3:1: --layout neural-astar cannot hold a goal");
    folder.run("convert m.txt --layout neural-astar --target 0,2 -o m.npz").ok();
}
