use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status};
use crate::Error;
use crate::write::Sink;

/// Print a script that completes mazemill's options in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazemill completions bash > mazemill.bash && source mazemill.bash")]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    // clap_complete panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "mazemill", &mut script);
    let mut sink = Sink::create(None, &[] as &[&Path])?;
    sink.put(&script)?;
    sink.finish().map(|()| Status::Done)
}
