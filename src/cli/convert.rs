use std::path::PathBuf;
use std::time::Instant;

use super::dataset_args::DatasetArgs;
use super::options::{self, MoveArgs, ReadArgs, RunArgs};
use super::{Status, dataset_summary, report};
use crate::Error;
use crate::pipeline::{ConvertOptions, convert};

/// Rewrite mazes in another format, with labels if asked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazemill convert mazes.txt --labels mask,policy -o mazes.npz")]
pub(super) struct Args {
    /// Files of mazes; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Replace a distance that the input states, where it differs under these moves
    #[arg(long)]
    relabel: bool,
    /// Leave out the names of the mazes
    #[arg(long)]
    drop_names: bool,
    #[command(flatten)]
    dataset: DatasetArgs,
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
    let destination = args.dataset.destination(args.run.output.clone())?;
    let options = ConvertOptions {
        read: args.read.options(args.moves.instruction_set()),
        rules: args.moves.rules(destination.default_moves())?,
        layout_options: args.dataset.layout_options()?,
        labels: args.dataset.labels,
        splits: args.dataset.split.unwrap_or_default(),
        relabel: args.relabel,
        drop_names: args.drop_names,
        context: args.run.context(),
    };
    let written = convert(&inputs, &options, &destination)?;
    report::clear_progress();
    if !args.run.quiet {
        if written.dropped_distances > 0 {
            let dropped = report::counted(written.dropped_distances, ["stated distance", "stated distances"]);
            report::say(format_args!("left out {dropped}; .npz, .parquet, .jsonl and .csv hold them"));
        }
        dataset_summary::print(&written, &options.splits, options.rules.moves, "", start.elapsed());
    }
    Ok(Status::Done)
}
