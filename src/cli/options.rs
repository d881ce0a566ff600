//! Options that several commands share, and their typed values.

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use crate::grid::MoveKind;
use crate::read::{Endpoint, ReadOptions, Symbols};
use crate::{Corners, Error, InstructionSet, Moves, Preference, Solver};

#[derive(clap::Args)]
#[command(next_help_heading = "Moves")]
pub(super) struct MoveArgs {
    /// Which steps are legal [default: 4]
    #[arg(long, ignore_case = true)]
    moves: Option<MoveKind>,
    /// What a diagonal needs of the two cells beside it [default: cut for 8, avoid for octile]
    #[arg(long, value_name = "RULE", ignore_case = true)]
    corners: Option<Corners>,
    /// The order of directions that settles ties among shortest paths
    #[arg(long, value_name = "LETTERS", default_value_t)]
    prefer: Preference,
    /// Use a narrower instruction set, such as avx2 or baseline [default: the widest]
    #[arg(long, value_name = "SET", env = "MAZEMILL_SIMD", hide_short_help = true)]
    simd: Option<InstructionSet>,
}

impl MoveArgs {
    /// The solver for these options. `usual` is the move rule to use if none was named.
    pub fn solver(&self, usual: Moves) -> Result<Solver, Error> {
        let moves = self.moves.map_or(usual, MoveKind::with_usual_corners).with_corners(self.corners);
        let moves = moves.ok_or_else(|| Error::Usage("--corners needs --moves 8 or --moves octile".into()))?;
        Ok(Solver::new(moves).prefer(self.prefer).using(self.instruction_set()))
    }

    /// Whether `--moves` was given.
    pub fn are_named(&self) -> bool {
        self.moves.is_some()
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.simd.unwrap_or_default()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadArgs {
    /// Where paths start: ROW,COL, a corner such as top-left, or the character that marks it
    #[arg(long, value_name = "X")]
    source: Option<Endpoint>,
    /// Where paths end, in the same forms
    #[arg(long, value_name = "X")]
    target: Option<Endpoint>,
    /// Characters that are floor, or values with commas between them; --open 0 also makes 1 a wall
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    open: Option<Symbols>,
    /// Characters or values that are wall
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    wall: Option<Symbols>,
}

impl ReadArgs {
    pub fn options(&self, instruction_set: InstructionSet) -> ReadOptions {
        ReadOptions {
            source: self.source,
            target: self.target,
            open: self.open.clone().unwrap_or_default(),
            wall: self.wall.clone().unwrap_or_default(),
            instruction_set,
            ..ReadOptions::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct RunArgs {
    /// Write here, replacing the file only once it is complete [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl RunArgs {
    /// The output of a command that writes only CSV. A name that promises another format is refused.
    pub fn csv_output(&self) -> Result<Option<&Path>, Error> {
        const OTHER_FORMATS: [&str; 12] =
            ["json", "jsonl", "parquet", "npy", "npz", "tsv", "xlsx", "png", "html", "gz", "zst", "zip"];
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        match OTHER_FORMATS.iter().find(|other| extension.eq_ignore_ascii_case(other)) {
            Some(other) => Err(Error::Usage(format!("-o: the results are plain CSV, not .{other}; name a .csv file"))),
            None => Ok(self.output.as_deref()),
        }
    }
}

/// The inputs that were named, or else standard input unless that would sit waiting at a terminal.
pub(super) fn inputs_or_stdin(named: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    match named.is_empty() {
        false => Ok(named),
        true if io::stdin().is_terminal() => Err(Error::Usage("no input; name a file of mazes, or pipe one in".into())),
        true => Ok(vec!["-".into()]),
    }
}

/// A `--check` that compared nothing must not pass for one that found no difference.
pub(super) fn nothing_to_check() -> Error {
    Error::Usage("--check found no stated distance to compare with".into())
}
