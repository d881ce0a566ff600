//! Output files take their names whole and together, however the run ends.

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs;

use common::command::Folder;

const RESULT: &str = "id,distance,status\n0,2,found\n";

#[test]
fn a_read_only_file_is_refused() {
    let folder = Folder::with(&[("in", &"S.T"), ("out.csv", &"old")]);
    let mut permissions = fs::metadata(folder.path("out.csv")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("out.csv"), permissions).unwrap();
    folder.run("solve in -o out.csv").fails(1, "out.csv: the file is read-only");
    assert_eq!(folder.read("out.csv"), "old");
}

#[test]
fn a_file_may_lie_deeper_than_260_characters() {
    let (folder, deep) = (Folder::with(&[("in", &"S.T")]), "deep/".repeat(60));
    fs::create_dir_all(folder.path(&deep)).unwrap();
    folder.run(&format!("solve in -o {deep}out.csv")).ok();
    assert_eq!(folder.read(&format!("{deep}out.csv")), RESULT);
}

#[test]
fn nothing_is_put_beside_the_null_device() {
    let (folder, null) = (Folder::with(&[("in", &"S.T")]), if cfg!(windows) { "NUL" } else { "/dev/null" });
    for command in ["solve in", "generate --count 3"] {
        assert_eq!(folder.run(&format!("{command} -o {null}")).ok(), "");
        assert_eq!(folder.names(), ["in"]);
    }
}
