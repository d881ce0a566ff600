//! A manifest makes its dataset again in any later version, or is refused with the reason.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::command::Folder;

/// A file that version 0.1.0 wrote.
fn released(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/generate/released").join(name)).unwrap()
}

#[test]
fn a_manifest_makes_its_dataset_again() {
    let (first, second) = (Folder::with(&[]), Folder::with(&[]));
    let words = "generate --kind cave --size 12-20x15 --count 50 --split x=0.9,y=0.1 --min-length 4 --unique-path \
                 --moves 8 --corners graze --prefer C --labels mask --shard 1/2 --unsolvable 20% -q -o m.jsonl";
    let run = first.run(words);
    let manifest: serde_json::Value = serde_json::from_str(&first.read("m-x.jsonl.manifest.json")).unwrap();
    assert_eq!(run.err, format!("seed {}\n", manifest["seed"]));
    let lengths: u64 = manifest["lengths"].as_object().unwrap().values().filter_map(|count| count.as_u64()).sum();
    assert_eq!((&manifest["count"], lengths + manifest["unsolvable"].as_u64().unwrap()), (&25.into(), 25));
    second.run(manifest["command"].as_str().unwrap().trim_start_matches("mazemill")).ok();
    assert!(first.names().iter().all(|name| first.read(name) == second.read(name)));
    first.run("generate --manifest m-y.jsonl.manifest.json -o again.jsonl").ok();
    assert_eq!(first.read("again-x.jsonl"), first.read("m-x.jsonl"));
    first.run("generate --manifest m-y.jsonl.manifest.json --seed 2").fails(2, "cannot be used with");
    first.run("generate --manifest m-x.jsonl").fails(1, "name the .manifest.json");
}

#[test]
fn manifests_of_the_first_release_make_their_own_mazes() {
    for name in ["filtered.txt", "mazes.txt", "mazes.jsonl", "hrm.csv", "tokens.txt"] {
        let folder = Folder::with(&[("old.json", &released(&format!("{name}.manifest.json")))]);
        folder.run(&format!("generate --manifest old.json -o {name}")).ok();
        assert_eq!(folder.read(name), released(name));
        // The new manifest, and the command in it, must make the old mazes too.
        folder.run(&format!("generate --manifest {name}.manifest.json -o again-{name}")).ok();
        assert_eq!(folder.read(&format!("again-{name}")), released(name));
        let manifest: Value = serde_json::from_str(&folder.read(&format!("{name}.manifest.json"))).unwrap();
        let elsewhere = Folder::with(&[]);
        elsewhere.run(manifest["command"].as_str().unwrap().trim_start_matches("mazemill")).ok();
        assert_eq!(elsewhere.read(name), released(name));
    }
}

#[test]
fn old_manifests_of_faulty_datasets_are_refused_with_the_fault() {
    let run = |options: Value| {
        let manifest = json!({ "version": "0.1.0", "options": options }).to_string();
        Folder::with(&[("old.json", &manifest)]).run("generate --manifest old.json -o m.npz")
    };
    run(json!({ "seed": "1", "unsolvable": "0.5" })).fails(1, "gave their label away");
    run(json!({ "seed": "1", "size": "9x9", "count": "1000", "shard": "1/4" })).fails(1, "shards could repeat");
    run(json!({ "seed": "1", "kind": "noise", "layout": "neural-astar" })).fails(1, "small pockets");
    run(json!({ "seed": "1", "size": "31x31", "count": "1000", "shard": "1/4" })).ok();
    run(json!({ "seed": "1", "kind": "dfs", "layout": "neural-astar" })).ok();
}

#[test]
fn algorithms_decide_whether_a_manifest_is_accepted_and_versions_do_not() {
    let folder = Folder::with(&[]);
    folder.run("generate --seed 1 --min-length 20 -o m.txt").ok();
    let later = folder.read("m.txt.manifest.json").replace(env!("CARGO_PKG_VERSION"), "9.0.0");
    fs::write(folder.path("later.json"), &later).unwrap();
    assert_eq!(folder.run("generate --manifest later.json").ok(), folder.read("m.txt"));
    fs::write(folder.path("later.json"), later.replace("carving-1", "carving-2")).unwrap();
    folder.run("generate --manifest later.json").fails(1, "version 9.0.0 made this").fails(1, "carving-2");
}
