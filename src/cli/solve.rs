use std::path::PathBuf;
use std::time::Instant;

use super::options::{self, MoveArgs, ReadArgs, RunArgs};
use super::{Status, report};
use crate::Error;
use crate::pipeline::{self, Batch, Shard, SolveOptions, Summary, queries};
use crate::write::{Column, Sink};

/// Write one CSV row for each maze or query, in input order
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill solve mazes.txt --moves 8 --columns id,distance,path -o results.csv\n  \
    mazemill solve city.map --queries pairs.csv --moves octile")]
pub(super) struct Args {
    /// Files of mazes, or Moving AI scenarios; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Many source and target pairs for the map in INPUT: CSV, .npy or a Moving AI scenario
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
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
    // Queries may name their own maps, and then there is no input.
    let queries = args.queries.as_deref();
    let inputs = if queries.is_some() { args.inputs } else { options::inputs_or_stdin(args.inputs)? };
    let row_files = args.queries.as_ref().map_or(&inputs[..], std::slice::from_ref);
    let has_queries = queries.is_some() || queries::are_scenarios(&inputs);
    let columns = match (args.columns.is_empty(), row_files.len()) {
        (false, _) => args.columns,
        (true, 1) => vec![Column::Id, Column::Distance, Column::Status],
        (true, _) => vec![Column::Id, Column::File, Column::Distance, Column::Status],
    };
    let options = SolveOptions {
        solver: args.moves.solver(queries::usual_moves(row_files))?,
        read: args.read.options(args.moves.instruction_set()),
        columns,
        check: args.check,
        shard: args.shard,
        threads: args.run.threads,
        ..SolveOptions::default()
    };
    let mut sink = Sink::create(args.run.output.as_deref(), &[&inputs, row_files].concat())?;
    let bar = report::progress_in_bytes(row_files, args.run.quiet);
    let emit = |batch: &Batch, summary: &Summary| {
        bar.set_position(summary.input_bytes);
        sink.put(&batch.csv)
    };
    let summary = if has_queries {
        queries::solve(&inputs, queries, &options, emit)
    } else {
        pipeline::solve(&inputs, &options, emit)
    }?;
    drop(bar);
    if args.check && summary.checked == 0 && summary.is_clean() {
        return Err(Error::Usage("--check found no stated distance to compare with".into()));
    }
    sink.finish()?;
    report::problems(&summary);
    if !args.run.quiet {
        let noun = if has_queries { ["query", "queries"] } else { ["maze", "mazes"] };
        report::summary(&summary, noun, options.solver.moves(), start.elapsed());
    }
    Ok(if summary.is_clean() { Status::Done } else { Status::Flawed })
}
