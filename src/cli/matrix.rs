use std::path::PathBuf;
use std::time::Instant;

use super::one_map::{OneMapArgs, POINTS};
use super::{Status, report};
use crate::Error;
use crate::pipeline::{self, MatrixOptions, Shard};
use crate::query::NoPath;

/// Write the distances among some points of one map
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill matrix warehouse.png --points picks.csv --snap 2 -o distances.npy\n  \
    mazemill matrix city.map --points homes.csv --to depots.csv --moves octile --scale 100")]
pub(super) struct Args {
    /// Points for the columns [default: those of --points]
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    /// The entry for a pair with no path [default: such a pair fails the run]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    unreachable: Option<NoPath>,
    /// Multiply each distance by this, and round it to a whole number
    #[arg(long, value_name = "K")]
    scale: Option<f64>,
    /// Write only part I of N, counting from 1; together the parts have the rows of the whole matrix
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    on: OneMapArgs,
}

pub(super) fn run(Args { to, unreachable, scale, shard, on }: Args) -> Result<Status, Error> {
    let start = Instant::now();
    let (writer, map) = (on.table.writer(&on.run, &on.inputs(to.as_ref())?)?, on.map()?);
    let (sources, others) = (on.points(&on.points, &map)?, to.map(|path| on.points(&path, &map)).transpose()?);
    let (targets, context) = (others.as_ref().unwrap_or(&sources), on.context());
    pipeline::matrix(&map, &sources, targets, &MatrixOptions { unreachable, scale, shard, context }, writer)?;
    if !on.run.quiet {
        let [rows, cols] = [shard.unwrap_or(Shard::WHOLE).size(sources.cells().len()), targets.cells().len() as u64];
        let pace = report::pace(rows * cols, start.elapsed());
        let [from, to] = [rows, cols].map(|count| report::counted(count, POINTS));
        report::say(format_args!("distances from {from} to {to} with {}; {pace}", map.rules().moves));
    }
    Ok(Status::Done)
}
