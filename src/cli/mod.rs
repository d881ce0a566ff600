//! The `mazemill` command. Nothing else in the crate prints.

mod bench;
mod completions;
mod convert;
mod dataset_args;
mod dataset_summary;
mod field;
mod generate;
mod matrix;
mod one_map;
mod options;
mod report;
mod show;
mod signals;
mod solve;
mod verify;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::{Parser, Subcommand};

use crate::Error;

/// Shortest paths in grid mazes, by the million.
#[derive(Parser)]
#[command(name = "mazemill", version, max_term_width = 110)]
#[command(after_help = "Example:\n  mazemill generate --count 1000 | mazemill solve --columns id,distance,directions")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Matrix(matrix::Args),
    Field(field::Args),
    Generate(generate::Args),
    Verify(verify::Args),
    Convert(convert::Args),
    Show(show::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

/// How a command ended. Its number is the exit status.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    /// The run finished, but some records were invalid or failed their check.
    Flawed = 3,
}

/// Runs the command line `words`, whose first is the program's name, and returns the exit status.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let command = match Cli::try_parse_from(words) {
        Ok(cli) => cli.command,
        Err(help_or_error) => {
            let _ = help_or_error.print();
            return if help_or_error.use_stderr() { Status::WrongUsage } else { Status::Done } as u8;
        }
    };
    signals::install();
    let result = match command {
        Command::Solve(args) => solve::run(args),
        Command::Matrix(args) => matrix::run(args),
        Command::Field(args) => field::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Show(args) => show::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Completions(args) => completions::run(args),
    };
    report::clear_progress();
    result.unwrap_or_else(|error| {
        // The reader of the output went away, as `head` does.
        if matches!(&error, Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe) {
            return Status::Done;
        }
        report::error(&error);
        if matches!(error, Error::Usage(_)) { Status::WrongUsage } else { Status::Failed }
    }) as u8
}
