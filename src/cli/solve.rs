use std::path::PathBuf;
use std::time::Instant;

use super::options::{self, MoveArgs, ReadArgs, RunArgs};
use super::{Status, report};
use crate::pipeline::{self, Shard, SolveOptions};
use crate::write::{Column, Sink};
use crate::{Error, Moves};

/// Write one CSV row for each maze, in input order
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazemill solve mazes.txt --moves 8 --columns id,distance,path -o results.csv")]
pub(super) struct Args {
    /// Files of mazes; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The columns to write [default: id,distance,status, and file if there are several inputs]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    columns: Vec<Column>,
    /// Compare with the distances that the input states, and exit with 3 if any differs
    #[arg(long)]
    check: bool,
    /// Do part I, from 1, of N; the parts' rows, joined, are the whole run's
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    moves: MoveArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    let start = Instant::now();
    let inputs = options::inputs_or_stdin(args.inputs)?;
    let columns = match (args.columns.is_empty(), inputs.len()) {
        (false, _) => args.columns,
        (true, 1) => vec![Column::Id, Column::Distance, Column::Status],
        (true, _) => vec![Column::Id, Column::File, Column::Distance, Column::Status],
    };
    let options = SolveOptions {
        solver: args.moves.solver(Moves::Four)?,
        read: args.read.options(args.moves.instruction_set()),
        columns,
        check: args.check,
        shard: args.shard,
        threads: args.run.threads,
        ..SolveOptions::default()
    };
    let mut sink = Sink::create(args.run.output.as_deref(), &inputs)?;
    let bar = report::progress_in_bytes(&inputs, args.run.quiet);
    let summary = pipeline::solve(&inputs, &options, |batch, summary| {
        bar.set_position(summary.input_bytes);
        sink.put(&batch.csv)
    })?;
    drop(bar);
    if args.check && summary.checked == 0 && summary.is_clean() {
        return Err(Error::Usage("--check found no stated distance to compare with".into()));
    }
    sink.finish()?;
    report::problems(&summary);
    if !args.run.quiet {
        report::summary(&summary, ["maze", "mazes"], options.solver.moves(), start.elapsed());
    }
    Ok(if summary.is_clean() { Status::Done } else { Status::Flawed })
}
