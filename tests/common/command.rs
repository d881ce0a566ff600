//! Running the command in a folder of its own, as a user would.

use std::fs;
use std::path::PathBuf;
use std::process::Output;

use assert_cmd::Command;
use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &dyn AsRef<[u8]>)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, bytes)| fs::write(folder.path(name), bytes).unwrap());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of the files, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `mazemill` with `words`, split at spaces, ready to start in this folder.
    pub fn command(&self, words: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_mazemill"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Run {
        self.run_with_input(words, "")
    }

    pub fn run_with_input(&self, words: &str, input: impl Into<Vec<u8>>) -> Run {
        Run::of(Command::from_std(self.command(words)).write_stdin(input).output().unwrap())
    }

    /// Runs a line of the shell's in which `$0` is `mazemill`.
    #[cfg(unix)]
    pub fn run_script(&self, script: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_mazemill")]);
        Run::of(shell.current_dir(self.0.path()).output().unwrap())
    }
}

impl Run {
    pub fn of(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (out, err) = (text(&output.stdout), text(&output.stderr));
        Self { status: output.status.code().unwrap_or_else(|| panic!("{}: {err}", output.status)), out, err }
    }

    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Asserts the exit status and some words of the message.
    #[track_caller]
    pub fn fails(self, status: i32, words: &str) -> Self {
        assert!(self.status == status && self.err.contains(words), "expected {status} and {words:?}, got {self:?}");
        self
    }
}
