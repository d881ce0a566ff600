//! After any fault, the old output is whole and nothing else is left.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};

use zip::CompressionMethod;

use super::arrays::{npy, npz};
use super::common::command::{Folder, Run};
use super::{CORNERS, gzip};

/// Runs `mazemill` under a limit of the shell's.
pub fn run_limited(folder: &Folder, limit: &str, words: &str) -> Run {
    folder.run_script(&format!("ulimit {limit}; exec \"$0\" {words}"))
}

pub fn with_old_output(input: impl AsRef<[u8]>) -> Folder {
    Folder::with(&[("in", &input), ("out", &"old")])
}

#[track_caller]
pub fn assert_untouched(folder: &Folder) {
    assert_eq!((folder.names(), folder.read("out")), (vec!["in".into(), "out".into()], "old".into()));
}

#[test]
fn a_full_disk() {
    let folder = with_old_output("S.T\n\n".repeat(10_000));
    run_limited(&folder, "-f 8", "solve in -o out").fails(1, "out: ");
    assert_untouched(&folder);
    if cfg!(target_os = "linux") {
        folder.run("solve in -o /dev/full").fails(1, "No space left");
    }
}

#[test]
fn an_input_that_cannot_be_read() {
    for (input, cause) in
        [("in", "empty"), ("absent", "No such file"), ("in/maze", "in/maze: "), ("out", "also an input")]
    {
        let folder = with_old_output(" \n");
        for command in ["solve", "convert --format jsonl"] {
            folder.run(&format!("{command} {input} -o out")).fails(1, cause);
            assert_untouched(&folder);
        }
    }
    let folder = with_old_output("");
    folder.run("solve in -o out").fails(1, "in: the input is empty");
    assert_untouched(&folder);
}

#[test]
fn an_input_that_may_not_be_read() {
    const NOBODY: libc::uid_t = 65534;
    let folder = with_old_output("S.T\n");
    for (name, mode) in [("", 0o777), ("out", 0o666), ("in", 0)] {
        fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
    }
    // Root reads anything, so it runs the command as nobody, from beside the program in case the way there is private.
    let leave_root = || {
        // SAFETY: neither call takes a pointer.
        let has_failed = unsafe { libc::geteuid() == 0 && libc::setuid(NOBODY) != 0 };
        if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    let mut command = Command::new("./mazemill");
    command.current_dir(Path::new(env!("CARGO_BIN_EXE_mazemill")).parent().unwrap());
    command.arg("solve").arg(folder.path("in")).arg("-o").arg(folder.path("out"));
    // SAFETY: `geteuid` and `setuid` may be called between a fork and an exec.
    Run::of(unsafe { command.pre_exec(leave_root) }.output().unwrap()).fails(1, "in: Permission denied");
    assert_untouched(&folder);
}

fn white_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 2, 2).write_header().unwrap().write_image_data(&[255; 4]).unwrap();
    bytes
}

#[test]
fn an_input_that_is_cut_off() {
    let (text, array) = ("S.T\n\n".repeat(100), npy("'|u1'", false, "9,2,2", &[1; 36]));
    for whole in [
        gzip(text.as_bytes()),
        zstd::encode_all(text.as_bytes(), 1).unwrap(),
        npz(CompressionMethod::Deflated, &[("grid", array.clone())]),
        array,
        white_png(),
        b"P5 4 4 255\n0123456789abcdef".into(),
        b"[[[1,1]],[[1,1]],[[1,1]]]".into(),
    ] {
        for length in [whole.len() - 1, whole.len() * 2 / 3] {
            let folder = with_old_output(&whole[..length]);
            folder.run(&format!("solve in -o out {CORNERS}")).fails(1, "cut off");
            assert_untouched(&folder);
        }
    }
}

#[test]
fn a_signal() {
    let kill = cfg!(target_os = "linux").then_some(libc::SIGKILL);
    for signal in [libc::SIGINT, libc::SIGTERM].into_iter().chain(kill) {
        let folder = with_old_output("");
        let mut command = folder.command("solve - -o out");
        // A job that a shell starts in the background ignores Ctrl-C, and so would its children.
        let heed_interrupts = || {
            // SAFETY: the default action is no code of ours.
            unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: `signal` may be called between a fork and an exec.
        let mut child = unsafe { command.pre_exec(heed_interrupts) }.stdin(Stdio::piped()).spawn().unwrap();
        // Far more than a pipe holds, so the run is under way.
        let mut input = child.stdin.take().unwrap();
        input.write_all("S.T\n\n".repeat(300_000).as_bytes()).unwrap();
        // SAFETY: the process is this test's own child, which has not been waited for.
        unsafe { libc::kill(child.id() as i32, signal) };
        drop(input);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_untouched(&folder);
    }
}

#[test]
fn an_input_that_shrinks_during_the_run() {
    for lost in [1_000_000, 5] {
        let folder = with_old_output("S.T\n\n".repeat(300_000));
        let mut child =
            folder.command("solve in --threads 1").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 10]).unwrap();
        let length = fs::metadata(folder.path("in")).unwrap().len();
        File::options().write(true).open(folder.path("in")).unwrap().set_len(length - lost).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cut short"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_input_that_shrinks_while_a_file_is_being_written() {
    // This unpacks to 200 million mazes, so the run is far from over when the file is cut.
    let folder = with_old_output(gzip("S.T\n\n".repeat(200_000).as_bytes()).repeat(1000));
    let mut child = folder.command("solve in --threads 1 -o out").stderr(Stdio::piped()).spawn().unwrap();
    let is_mapped = |id: u32| fs::read_to_string(format!("/proc/{id}/maps")).is_ok_and(|maps| maps.contains("/in\n"));
    while !is_mapped(child.id()) && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    File::create(folder.path("in")).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cut short"));
    assert_untouched(&folder);
}
