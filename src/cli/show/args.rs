use std::ops::Range;
use std::path::PathBuf;

use super::ids;
use crate::Error;
use crate::cli::options::{InputArgs, MoveArgs, RunArgs};
use crate::pipeline::Shard;
use crate::read::ReadOptions;

/// Draw a maze and its search: in the terminal, or as a .png, a .gif or an .html player
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill show mazes.txt --id 41\n  \
    mazemill show mazes.txt --id 0..36 -o sheet.png\n  mazemill show mazes.txt --moves 8 -o search.html")]
pub(in crate::cli) struct Args {
    /// Files of mazes, or Moving AI scenarios; - is standard input [default: ask for a maze to be typed]
    #[arg(value_name = "INPUT")]
    pub(super) inputs: Vec<PathBuf>,
    /// Many source and target pairs for the map in INPUT: a table in any format, or a Moving AI scenario
    #[arg(long, value_name = "FILE")]
    pub(super) queries: Option<PathBuf>,
    /// Which maze or query to draw, by its id in the results of solve; or a range such as 0..36
    #[arg(long, value_name = "N", default_value = "0", value_parser = ids::parse)]
    pub(super) id: Range<u64>,
    /// Colour each cell by its distance from the source
    #[arg(long)]
    pub(super) field: bool,
    /// Compare with the distances that the input states, and exit with 3 if any differs
    #[arg(long)]
    pub(super) check: bool,
    /// Taken so that a solve command can be reused; it changes nothing, since a part keeps the whole run's ids
    #[arg(long, value_name = "I/N", hide_short_help = true)]
    pub(super) shard: Option<Shard>,
    #[command(flatten)]
    pub(super) moves: MoveArgs,
    #[command(flatten)]
    pub(super) input: InputArgs,
    #[command(flatten)]
    pub(super) run: RunArgs,
}

impl Args {
    /// The options for the mazes, and those for the queries.
    pub(super) fn read_options(&self) -> Result<[ReadOptions; 2], Error> {
        self.input.options(&self.moves, Vec::new(), self.queries.is_some())
    }
}
