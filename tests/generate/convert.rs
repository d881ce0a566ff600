//! Round trips are exact, and what a format cannot hold is an error.

use std::fs;

use fastrand::Rng;

use crate::common::command::Folder;
use crate::common::mazes::{mixed, text_of};

const TABLES: [&str; 6] = ["jsonl", "csv", "npz", "parquet", "arrow", "csv.zst"];

/// Converts `text` to each of `formats` in turn, then back to the format that it began in.
#[track_caller]
fn assert_survives(text: &str, first: &str, formats: &[&str]) {
    let (folder, mut name) = (Folder::with(&[("start", &text)]), "start".to_owned());
    for format in formats {
        folder.run(&format!("convert {name} -o m.{format}")).ok();
        name = format!("m.{format}");
        assert_eq!(folder.run(&format!("convert {name} --format {first}")).ok(), text, "through {format}");
    }
}

#[test]
fn mazes_of_mixed_sizes_survive_every_format() {
    let text = text_of(&mixed(300, 70, &mut Rng::with_seed(1)));
    assert_survives(&text, "txt", &["jsonl", "npz", "csv", "npy", "parquet", "arrow", "txt.gz", "txt"]);
    assert_survives("S.#\n#.T\n\n", "txt", &["png"]);
}

#[test]
fn generated_files_pass_their_own_check_and_convert_to_the_same_bytes() {
    let folder = Folder::with(&[]);
    for (mazes, moves) in [("--kind noise --size 5-12x9-70", "octile"), ("--kind prim --size 15", "4")] {
        let generate = format!("generate {mazes} --moves {moves} --count 60 --seed 5 --unsolvable 0.1");
        let labels = "--labels directions,mask,field,policy,optimal,path_count";
        folder.run(&format!("{generate} -o m.txt")).ok();
        for format in TABLES {
            folder.run(&format!("{generate} {labels} -o made.{format}")).ok();
            folder.run(&format!("solve made.{format} --check --moves {moves}")).fails(0, "60 as stated");
            folder.run(&format!("convert made.{format} --moves {moves} {labels} -o again.{format}")).ok();
            assert_eq!(folder.run(&format!("convert again.{format}")).ok(), folder.read("m.txt"));
        }
        assert_eq!(folder.read("again.csv"), folder.read("made.csv"));
        assert_eq!(folder.read("again.jsonl"), folder.read("made.jsonl"));
    }
    assert_eq!(fs::read(folder.path("again.npz")).unwrap(), fs::read(folder.path("made.npz")).unwrap());
    folder.run("convert m.txt --layout hrm -o hrm.csv").ok();
    assert_eq!(folder.run("solve hrm.csv").ok(), folder.run("solve m.txt").ok());
}

#[test]
fn names_survive_the_formats_that_have_them() {
    assert_survives(
        "Maze #1\nS.T\n\nS#\n.T\n\nthe \"last\", café\nT.S\n\n",
        "txt",
        &["jsonl", "csv", "npz", "parquet"],
    );
    let line = |name: &str| {
        format!("{{\"grid\":[[1,1]],\"source\":[0,0],\"target\":[0,1],\"distance\":1,\"name\":\"{name}\"}}\n")
    };
    assert_survives(&[r"two\nlines", "=1+1", "S.T", " 12 "].map(line).concat(), "jsonl", &["csv", "npz", "parquet"]);
    assert_survives(&[r"a\u0000b", &"long".repeat(5000)].map(line).concat(), "jsonl", &["npz"]);
    let folder = Folder::with(&[("m.jsonl", &line("S.T"))]);
    folder.run("convert m.jsonl").fails(1, "\"S.T\": this name would not be read back");
    folder.run("convert m.jsonl -o m.npy").fails(1, "give --drop-names");
    assert_eq!(folder.run("convert m.jsonl --drop-names").ok(), "ST\n\n");
}

#[test]
fn ends_that_cannot_be_drawn_survive_arrays_and_tables_and_are_refused_elsewhere() {
    let line = |source, target, distance| {
        format!("{{\"grid\":[[1,0],[1,1]],\"source\":{source},\"target\":{target},\"distance\":{distance}}}\n")
    };
    let (on_wall, same) = (line("[0,1]", "[1,1]", -1), line("[1,1]", "[1,1]", 0));
    let missing = line("[-1,-1]", "[1,1]", -1) + &line("[-1,-1]", "[-1,-1]", -1);
    assert_survives(&[&*on_wall, &same, &missing].concat(), "jsonl", &["csv", "npz", "npy", "parquet"]);
    let folder = Folder::with(&[("wall", &on_wall), ("same", &same), ("missing", &missing), ("two", &"T.S..T\n\n")]);
    folder.run("convert wall -o m.txt").fails(1, "wall:1:1: text cannot hold a source or target that is on a wall");
    folder.run("convert same -o m.png").fails(1, "a PNG cannot hold a source that is also the target");
    folder.run("convert missing --labels mask -o m.npz").fails(1, "give --source");
    folder.run("convert two -o m.npz").fails(1, "cannot hold several targets");
    folder.run("convert two --source 5,5 -o m.txt").fails(1, "outside");
    assert_eq!(folder.run("convert two").ok(), folder.read("two"));
    assert_eq!(folder.names(), ["missing", "same", "two", "wall"]);
}

#[test]
fn several_targets_survive_the_formats_that_can_list_or_draw_them() {
    assert_survives("T.S..T\n#T####\n\n", "txt", &["jsonl", "csv", "png"]);
    let line = "{\"grid\":[[1,0],[1,1]],\"source\":[0,0],\"target\":[[1,1],[0,1],[1,0]],\"distance\":1}\n";
    assert_survives(line, "jsonl", &["csv"]);
}

#[test]
fn a_lone_end_survives_or_is_refused() {
    assert_survives("S.#\n\n", "txt", &["jsonl", "npz", "npy", "png"]);
    assert_survives("T.#\n\n", "txt", &["jsonl", "npz", "npy"]);
    Folder::with(&[("m", &"T.#\n")]).run("convert m -o m.png").fails(1, "cannot hold a target without a source");
}

#[test]
fn gaps_in_the_border_are_the_ends_that_solve_takes() {
    let grids = ["#.###\n#...#\n###.#\n", "###\n...\n###\n", "#..#\n#..#\n####\n", "#.#\n..#\n#.#\n"];
    for (grid, options) in grids.into_iter().flat_map(|grid| ["", "--source 2,3", "--target 0,1"].map(|to| (grid, to)))
    {
        let folder = Folder::with(&[("m.txt", &grid)]);
        let columns = "--columns source_row,source_col,target_row,target_col,distance";
        let solved = folder.run(&format!("solve m.txt {columns} {options}"));
        let converted = folder.run(&format!("convert m.txt --labels mask -o m.npz {options}"));
        assert_eq!(solved.status == 0, converted.status == 0, "{grid} {options}");
        assert!(solved.status != 0 || folder.run(&format!("solve m.npz --check {columns}")).ok() == solved.out);
    }
}

#[test]
fn a_stated_distance_is_never_replaced_in_silence() {
    let folder = Folder::with(&[("m.txt", &"S.\n.T\n")]);
    folder.run("convert m.txt --moves 8 -o eight.jsonl").ok();
    folder.run("convert eight.jsonl -o m.csv").fails(1, "states 1, but the distance is 2 with 4 moves");
    for format in ["txt", "npy", "png"] {
        folder.run(&format!("convert eight.jsonl -o out.{format}")).fails(0, "left out 1 stated distance;");
    }
    assert!(folder.run("convert eight.jsonl --relabel --format csv").ok().ends_with(",2\n"));
}

#[test]
fn a_pipe_converts_as_a_file_does_and_an_input_is_never_overwritten() {
    let text = text_of(&mixed(50, 20, &mut Rng::with_seed(2)));
    let folder = Folder::with(&[("m.txt", &text), ("bad.txt", &"S.T\n\nS?T\n")]);
    folder.run("convert m.txt -o file.npz").ok();
    folder.run_with_input("convert - -o pipe.npz", text).ok();
    assert_eq!(fs::read(folder.path("pipe.npz")).unwrap(), fs::read(folder.path("file.npz")).unwrap());
    folder.run("convert m.txt -o m.txt").fails(1, "also an input");
    folder.run("convert bad.txt -o out.jsonl").fails(1, "bad.txt:3:2");
    assert_eq!(folder.names(), ["bad.txt", "file.npz", "m.txt", "pipe.npz"]);
}

#[test]
fn converted_mazes_go_to_the_split_that_generate_gives_them() {
    let folder = Folder::with(&[]);
    folder.run("generate --size 10 --count 200 --seed 1 --split a=0.5,b=0.5 -o made.txt").ok();
    folder.run("convert made-a.txt made-b.txt --split b=1,a=1 -o m.npy").ok();
    assert_eq!(folder.run("convert m-b.npy").ok(), folder.read("made-b.txt"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_one_clear_error_in_every_format() {
    for format in ["txt", "npy", "npz", "parquet"] {
        let run = Folder::with(&[]).run(&format!("generate --seed 1 --count 50 --format {format} -o /dev/full"));
        assert_eq!(run.fails(1, "/dev/full: No space left").err.lines().count(), 1, "{format}");
    }
}
