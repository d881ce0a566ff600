//! Links and signals.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;

use crate::RESULT;
use crate::common::command::Folder;

#[test]
fn a_link_is_written_through_even_if_its_file_is_missing() {
    let folder = Folder::with(&[("in", &"S.T")]);
    fs::create_dir(folder.path("real")).unwrap();
    symlink("../middle", folder.path("real/out.csv")).unwrap();
    symlink("real/new.csv", folder.path("middle")).unwrap();
    for _first_dangling_then_not in 0..2 {
        folder.run("solve in -o real/out.csv").ok();
        assert!(folder.path("real/out.csv").is_symlink() && folder.path("middle").is_symlink());
        assert_eq!(folder.read("real/new.csv"), RESULT);
    }
    symlink("circle", folder.path("circle")).unwrap();
    folder.run("solve in -o circle").fails(1, "symbolic links");
}

fn contents(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    folder.names().into_iter().map(|name| (name.clone(), fs::read(folder.path(&name)).unwrap())).collect()
}

#[test]
fn a_signal_never_leaves_old_and_new_files_together() {
    // So many files that the signal comes while they are taking their names.
    let splits = Vec::from_iter((0..100).map(|split| format!("s{split}=2"))).join(",");
    let generate = |seed: u64| format!("generate --size 15 --split {splits} --seed {seed} --quiet -o m.csv");
    let fresh = Folder::with(&[]);
    fresh.run(&generate(2)).ok();
    let new = contents(&fresh);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let folder = Folder::with(&[]);
        folder.run(&generate(1)).ok();
        let first_file = || fs::metadata(folder.path("m-s0.csv")).unwrap().ino();
        let (old_file, mut command) = (first_file(), folder.command(&generate(2)));
        // SAFETY: `signal` may be called between fork and exec. A test that runs in the background inherits SIG_IGN.
        unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
        let mut child = command.spawn().unwrap();
        while first_file() == old_file {
            assert!(child.try_wait().unwrap().is_none_or(|status| status.success()));
        }
        if child.try_wait().unwrap().is_none() {
            // SAFETY: the child has not been waited for, so the id is still its own.
            unsafe { libc::kill(child.id() as i32, signal) };
        }
        child.wait().unwrap();
        let left = contents(&folder);
        assert!(signal == libc::SIGKILL || left == new, "signal {signal} left {:?}", left.keys());
        for (name, bytes) in &new {
            let beside = left.iter().find(|(other, _)| is_part(other, name));
            assert_eq!(left.get(name).or(beside.map(|(_, bytes)| bytes)), Some(bytes), "{name}");
        }
    }
}

/// Whether `hidden` is like `.NAME.x7Qa2c.part`.
fn is_part(hidden: &str, name: &str) -> bool {
    let random = hidden.strip_prefix(&format!(".{name}.")).and_then(|rest| rest.strip_suffix(".part"));
    random.is_some_and(|random| !random.contains('.'))
}
