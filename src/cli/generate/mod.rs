//! `mazemill generate`.

mod manifest;

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use indicatif::HumanCount;

use super::dataset_args::DatasetArgs;
use super::options::{MoveArgs, RunArgs, keyword};
use super::{Status, dataset_summary, report};
use crate::dataset::{Balance, Endpoints, Kind, Recipe, Share, ShareRange, Size};
use crate::pipeline::{GenerateOptions, Recorded, Shard, generate_files_by_command};
use crate::{CostRule, Error};

/// Make a seeded, labelled dataset with no repeats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazemill generate --kind dfs --size 31x31 --count 100000 --seed 1 \\\n    \
                        --split train=0.9,test=0.1 --labels mask -o mazes.npz")]
pub(super) struct Args {
    /// Make a dataset again, with the options in its manifest
    #[arg(long, value_name = "FILE", conflicts_with_all = ["MazeArgs", "DatasetArgs", "moves", "corners", "prefer"])]
    manifest: Option<PathBuf>,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    run: RunArgs,
}

/// Everything that a manifest records.
#[derive(Parser)]
#[command(no_binary_name = true, about = None, long_about = None)]
struct Request {
    #[command(flatten)]
    mazes: MazeArgs,
    #[command(flatten)]
    dataset: DatasetArgs,
    #[command(flatten)]
    moves: MoveArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Mazes")]
struct MazeArgs {
    /// How the walls are laid, or a list to draw from for each maze
    #[arg(long, default_values_t = [Kind::default()], value_delimiter = ',', value_parser = keyword::<Kind>())]
    kind: Vec<Kind>,
    /// The size of the grid, walls included, or a range: 11-31 for squares, or 11-21x31-41
    #[arg(long, value_name = "ROWSxCOLS", default_value_t)]
    size: Size,
    /// Exactly this many mazes, in all splits and shards together [default: 1, or the counts in --split]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The same seed and options give the same bytes [default: drawn, and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// For noise, cave and terrain: each cell's chance to start as a wall, or a range [default: 0.35, 0.45 and 0]
    #[arg(long, value_name = "P")]
    walls: Option<ShareRange>,
    /// For perfect mazes and rooms: each closed door's chance to be opened, or a range such as 0-0.1
    #[arg(long, value_name = "P", default_value_t)]
    loops: ShareRange,
    /// For terrain: what a step costs [default: enter]
    #[arg(long, value_name = "RULE", value_parser = keyword::<CostRule>())]
    costs: Option<CostRule>,
    /// Where the source and the target go
    #[arg(long, value_name = "RULE", default_value_t, value_parser = keyword::<Endpoints>())]
    endpoints: Endpoints,
    /// Exactly this share of the mazes has no path
    #[arg(long, value_name = "SHARE", default_value_t)]
    unsolvable: Share,
    /// Keep only mazes with at least this distance
    #[arg(long, value_name = "STEPS")]
    min_length: Option<u32>,
    /// Keep only mazes with at most this distance
    #[arg(long, value_name = "STEPS")]
    max_length: Option<u32>,
    /// Equal numbers of mazes in each of these ranges of distance, such as 2-20,22-40
    #[arg(long, value_name = "RANGES")]
    balance: Option<Balance>,
    /// Keep only mazes with one shortest path
    #[arg(long)]
    unique_path: bool,
    /// Keep only mazes whose target is in the largest component, as --layout neural-astar does
    #[arg(long)]
    largest_component: bool,
    /// Use the same random stream with filters as without, as 0.1.0 did; runs with one seed then share walls
    #[arg(long, hide_short_help = true)]
    shared_stream: bool,
    /// Allow two mazes to have the same walls and the same endpoints
    #[arg(long)]
    allow_repeats: bool,
    /// Make only part I of N, counting from 1; the parts share no maze
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl MazeArgs {
    fn recipe(&self) -> Recipe {
        let Self { size, costs, endpoints, unsolvable, min_length, max_length, unique_path, largest_component, .. } =
            *self;
        let mut recipe = Recipe {
            size,
            costs,
            endpoints,
            unsolvable,
            min_length,
            max_length,
            balance: self.balance.clone().unwrap_or_default(),
            unique_path,
            largest_component,
            ..Recipe::default()
        };
        recipe.set_kinds(self.kind.iter().copied());
        recipe.set_walls(self.walls);
        recipe.set_loops(self.loops);
        recipe
    }
}

pub(super) fn run(Args { manifest, request, run }: Args) -> Result<Status, Error> {
    let (start, instruction_set) = (Instant::now(), request.moves.instruction_set());
    let recorded = manifest.as_deref().map(Recorded::read).transpose()?;
    let Request { mazes, dataset, moves } = recorded.as_ref().map_or(Ok(request), manifest::parse)?;
    let destination = dataset.destination(run.output.clone())?;
    let options = GenerateOptions {
        recipe: mazes.recipe(),
        count: mazes.count.or_else(|| dataset.split.as_ref()?.count()).or(Some(1)),
        seed: mazes.seed.map_or_else(GenerateOptions::fresh_seed, Ok)?,
        layout_options: dataset.layout_options()?,
        splits: dataset.split.unwrap_or_default(),
        labels: dataset.labels,
        shard: mazes.shard.unwrap_or(Shard::WHOLE),
        allow_repeats: mazes.allow_repeats,
        shared_stream: mazes.shared_stream,
        rules: moves.rules(destination.default_moves())?.using(instruction_set),
        context: run.context(),
    };
    recorded.map_or(Ok(()), |recorded| recorded.check(&options, &destination))?;
    if mazes.seed.is_none() {
        // Even a quiet run says this, since nothing else may record it.
        report::say(format_args!("seed {}", options.seed));
    }
    let made = generate_files_by_command(&options, &destination, Some(&manifest::command(&options, &destination)))?;
    if !run.quiet {
        let origin = match (HumanCount(made.candidates), made.repeats) {
            _ if made.candidates == made.mazes() => String::new(),
            (candidates, 0) => format!(", from {candidates} candidates"),
            (candidates, repeats) => format!(", from {candidates} candidates, {} repeated", HumanCount(repeats)),
        };
        dataset_summary::print(&made, &options.splits, options.rules.moves, &origin, start.elapsed());
    }
    Ok(Status::Done)
}
