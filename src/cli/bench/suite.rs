//! The standard cases, made from a fixed seed.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::measure::Case;
use crate::dataset::{Kind, Random, Recipe, Share, Size};
use crate::error::Error;
use crate::grid::{Corners, Moves};
use crate::pipeline::{self, Destination, GenerateOptions, SolveOptions};
use crate::read::Input;
use crate::search::Rules;

const SEED: u64 = 1;
const EIGHT: Moves = Moves::Eight(Corners::Cut);
const OCTILE: Moves = Moves::Octile(Corners::Avoid);

/// The kind and side of the mazes, the move rule, and how many queries to ask of one map, if any.
const CASES: [(Kind, u32, Moves, Option<u64>); 12] = [
    (Kind::Noise, 9, Moves::Four, None),
    (Kind::Noise, 32, Moves::Four, None),
    (Kind::Noise, 32, EIGHT, None),
    (Kind::Dfs, 31, Moves::Four, None),
    (Kind::Cave, 64, OCTILE, None),
    (Kind::Cave, 256, Moves::Four, None),
    (Kind::Dfs, 255, Moves::Four, None),
    (Kind::Noise, 1024, EIGHT, None),
    (Kind::Kruskal, 1023, Moves::Four, None),
    (Kind::Cave, 512, Moves::Four, Some(1_000)),
    (Kind::Cave, 256, Moves::Four, Some(1_000_000)),
    (Kind::Rooms, 255, OCTILE, Some(1_000_000)),
];

/// Makes the standard cases one at a time, in a folder that it removes.
pub struct Suite {
    folder: TempDir,
    options: SolveOptions,
    /// How large each case is, where 1 is usual.
    scale: f64,
}

impl Suite {
    /// The number of cases.
    pub const CASES: usize = CASES.len();

    /// The cases use the threads and instruction set of `options`. At `scale` 1, a file of mazes is 32 MB.
    pub fn new(options: &SolveOptions, scale: f64) -> Result<Self, Error> {
        let folder = TempDir::with_prefix("mazemill-").map_err(Error::io(std::env::temp_dir().display()))?;
        Ok(Self { folder, options: options.clone(), scale })
    }

    /// Writes the files of a case, over those of the one before.
    pub fn case(&self, index: usize) -> Result<Case, Error> {
        const FILE_BYTES: u64 = 32 << 20;
        let (kind, side, moves, queries) = CASES[index];
        let scaled = |count: u64| (count as f64 * self.scale).ceil() as u64;
        let recipe = Recipe {
            kind,
            size: Size::square(side..=side).map_err(Error::usage)?,
            walls: Share::new(0.25).filter(|_| kind == Kind::Noise),
            ..Recipe::default()
        };
        let count = if queries.is_some() { 1 } else { scaled(FILE_BYTES / u64::from(side * side)) };
        let (input, context) = (self.folder.path().join("mazes.txt"), self.options.context.clone());
        let generate =
            GenerateOptions { recipe, count: Some(count), seed: SEED, context, ..GenerateOptions::default() };
        let destination = Destination { path: Some(input.clone()), ..Destination::default() };
        pipeline::generate_files(&generate, &destination)?;
        let mut name = format!("{kind:?} {side}x{side}").to_lowercase();
        let queries = queries.map(scaled).map(|count| {
            name += &format!(", {count} {}", if count == 1 { "query" } else { "queries" });
            self.write_queries(&input, count)
        });
        let (queries, rules) = (queries.transpose()?, Rules::new(moves).using(self.options.rules.instruction_set));
        Ok(Case {
            name,
            input,
            queries,
            table: self.options.read.clone(),
            options: SolveOptions { rules, ..self.options.clone() },
        })
    }

    fn write_queries(&self, map: &Path, count: u64) -> Result<PathBuf, Error> {
        let (mut open, mut random, mut text) = (Vec::new(), Random::new([SEED, 0, 0]), String::new());
        Input::open(map, &self.options.read)?.read_all()?[0].maze.grid.for_each_open(|cell| open.push(cell));
        for _ in 0..count {
            let [source, target] = [(); 2].map(|()| open[random.below(open.len())]);
            writeln!(text, "{source},{target}").expect("a string takes any text");
        }
        let path = self.folder.path().join("queries.csv");
        std::fs::write(&path, text).map_err(Error::io(path.display()))?;
        Ok(path)
    }
}
