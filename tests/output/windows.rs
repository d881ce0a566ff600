//! The console's signals, and files that another program holds.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use crate::common::command::Folder;

/// Ctrl-C has the same handler, but cannot be sent to one process alone.
#[test]
fn ctrl_break_leaves_nothing_behind() {
    for output in ["-o labyrinthé.txt", "--layout images -o pictures"] {
        let folder = Folder::with(&[]);
        let mut command = folder.command(&format!("generate --count 1000000 --seed 1 {output}"));
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn().unwrap();
        while folder.names().is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        // SAFETY: it takes no pointer, and the group holds only this test's own child.
        if unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, child.id()) } == 0 {
            eprintln!("this test needs a console: {}", std::io::Error::last_os_error());
            child.kill().unwrap();
        }
        assert_eq!((child.wait().unwrap().code(), folder.names()), (Some(STATUS_CONTROL_C_EXIT), vec![]));
    }
}

#[test]
fn a_file_that_a_spreadsheet_holds_is_not_called_read_only() {
    let folder = Folder::with(&[("in", &"S.T"), ("out.csv", &"old")]);
    let _held = File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.path("out.csv")).unwrap();
    // A sharing violation, whose words are in the system's language.
    folder.run("solve in -o out.csv").fails(1, "(os error 32)");
    assert_eq!((folder.names(), folder.read("out.csv")), (vec!["in".into(), "out.csv".into()], "old".into()));
}
