//! `mazemill bench`, and the help. Times vary, so these tests look at everything else.

mod common;

use common::command::Folder;
use serde_json::Value;

#[test]
fn the_suite_reports_every_case_and_compares_with_old_results() {
    let folder = Folder::with(&[]);
    folder.run("bench --scale 0.001 --threads 3 -o old.json").ok();
    let mut old: Value = serde_json::from_str(&folder.read("old.json")).unwrap();
    assert_eq!(old["machine"]["version"], env!("CARGO_PKG_VERSION"));
    let cases = old["measurements"].as_array_mut().unwrap();
    assert_eq!(
        (cases.len(), &cases[1]["case"], &cases[1]["rows"], &cases[1]["checked"]),
        (12, &"noise 32x32".into(), &33.into(), &33.into())
    );
    let threads: Vec<_> =
        cases[1]["timings"].as_array().unwrap().iter().map(|timing| timing["threads"].clone()).collect();
    assert_eq!(threads, [1, 2, 3]);
    cases.truncate(1);
    cases[0]["timings"][0]["seconds"] = 1e6.into();
    std::fs::write(folder.path("old.json"), old.to_string()).unwrap();
    let table = folder.run("bench --scale 0.001 --threads 1 --compare old.json").ok();
    assert_eq!((table.matches("x faster\n").count(), table.matches(" new\n").count()), (1, 11), "{table}");
}

#[test]
fn files_are_timed_and_written_as_csv() {
    let folder = Folder::with(&[("=a.txt", &"S.#\n..T\n\nS#T\n"), ("bad.txt", &"S.T\n\nS?T\n")]);
    folder.run("bench =a.txt --moves 8 --scale 0.001 --threads 1 -o out.csv").ok();
    let mut reader = csv::Reader::from_path(folder.path("out.csv")).unwrap();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][0], &rows[0][1], &rows[0][2]), (1, "'=a.txt", "8 moves, cut corners", "mazes"));
    folder.run("bench --moves 8").fails(2, "INPUT");
    folder.run("bench -o out.parquet").fails(2, ".json, .csv or .txt");
    folder.run("bench bad.txt").fails(1, "bad.txt:3:2");
    folder.run("bench --compare bad.txt").fails(1, "bench -o");
}

#[test]
fn costs_and_drawings_are_checked_by_their_own_rules() {
    let folder = Folder::with(&[("hills", &"S92\n37T\n\nS#T\n"), ("drawing", &"+-+-+\n|S|T|\n+ + +\n|   |\n+-+-+\n")]);
    for case in ["hills --costs enter", "hills --costs mean --moves octile", "drawing"] {
        folder.run(&format!("bench {case} --scale 0.001 --threads 1")).ok();
    }
    folder.run("bench --costs enter").fails(2, "INPUT");
}

#[test]
fn every_command_has_an_example_and_completions() {
    let (folder, commands) =
        (Folder::with(&[]), ["solve", "generate", "verify", "convert", "show", "bench", "completions"]);
    let script = folder.run("completions fish").ok();
    for command in commands {
        assert!(
            folder.run(&format!("{command} --help")).ok().contains(&format!("\n  mazemill {command} ")),
            "{command}"
        );
        assert!(script.contains(&format!("-a \"{command}\"")), "{command}");
    }
}
