//! Options that several commands share, and their typed values.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::{BoolishValueParser, PossibleValue, TypedValueParser};

use super::report;
use crate::grid::MoveKind;
use crate::read::{CellSize, Delimiter, Endpoint, InputFormat, ReadOptions, SideBits, SideOrder, Symbols, Units};
use crate::stream;
use crate::write::{OutputFormat, TableWriter};
use crate::{Context, Corners, CostRule, Error, InstructionSet, Keyword, MemorySize, Moves, Preference, Rules};

/// Reads a [`Keyword`], and lists its choices in the help and for completion.
pub(super) fn keyword<K: Keyword + Send + Sync>() -> impl TypedValueParser<Value = K> {
    #[derive(Clone)]
    struct Parser<K>(PhantomData<K>);

    impl<K: Keyword + Send + Sync> TypedValueParser for Parser<K> {
        type Value = K;

        fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, word: &OsStr) -> Result<K, clap::Error> {
            K::from_str.parse_ref(command, arg, word)
        }

        fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
            Some(Box::new(K::CHOICES.iter().map(|&(_, word, help)| PossibleValue::new(word).help(help))))
        }
    }

    Parser(PhantomData)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Moves")]
pub(super) struct MoveArgs {
    /// Which steps are legal [default: 4, or those that a scenario or a prompt implies]
    #[arg(long, value_parser = keyword::<MoveKind>())]
    moves: Option<MoveKind>,
    /// Which of the two cells beside a diagonal step must be open [default: cut for 8, avoid for octile]
    #[arg(long, value_name = "RULE", value_parser = keyword::<Corners>())]
    corners: Option<Corners>,
    /// Of several shortest paths, choose the one whose directions sort first in this order
    #[arg(long, value_name = "LETTERS", default_value_t)]
    prefer: Preference,
    /// Use a narrower instruction set, such as avx2 or baseline [default: the widest]
    #[arg(long, value_name = "SET", env = "MAZEMILL_SIMD", hide_short_help = true)]
    simd: Option<InstructionSet>,
}

impl MoveArgs {
    /// The rules that these options give. `default` is the move rule to use if none was named.
    pub fn rules(&self, default: Moves) -> Result<Rules, Error> {
        let moves = self.moves.map_or(default, MoveKind::with_default_corners).with_corners(self.corners);
        let moves = moves.ok_or_else(|| Error::usage("--corners needs --moves 8 or --moves octile"))?;
        Ok(Rules::new(moves).prefer(self.prefer).using(self.instruction_set()))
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
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    source: Option<Endpoint>,
    /// Where paths end, in the same forms
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    target: Option<Endpoint>,
    /// The characters that are open cells, or a list of values, ranges and colours; --open 0 also makes 1 a wall
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    open: Option<Symbols>,
    /// The characters or values that are walls, in the same forms
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    wall: Option<Symbols>,
    /// Read each cell's value as its cost; 0 is a wall
    #[arg(long, value_name = "RULE", value_parser = keyword::<CostRule>())]
    costs: Option<CostRule>,
    /// How many pixels or characters make one cell: N, ROWSxCOLS or auto [default: 1]
    #[arg(long, value_name = "SIZE")]
    cell: Option<CellSize>,
    /// Each value has a bit for each wall of its cell; the letters give the sides from the lowest bit up
    #[arg(long, value_name = "NESW")]
    wall_bits: Option<SideOrder>,
    /// Like --wall-bits, but a set bit is an open side
    #[arg(long, value_name = "NESW", conflicts_with = "wall_bits")]
    door_bits: Option<SideOrder>,
    /// Count the cells within this distance of a wall as wall
    #[arg(long, value_name = "R", value_parser = length)]
    clearance: Option<f64>,
    /// Move an endpoint that is on a wall to the nearest open cell within this distance
    #[arg(long, value_name = "R", value_parser = length)]
    snap: Option<f64>,
    /// The format of the mazes, or of the queries, points or predictions if those are given [default: detected]
    #[arg(long, value_name = "NAME", value_parser = keyword::<InputFormat>(), hide_possible_values = true)]
    input_format: Option<InputFormat>,
    /// What separates that file's cells or fields: a character, tab, space or none [default: detected]
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,
    /// Whether that file has a header [default: detected]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
}

/// For a command that reads mazes in any units, and maybe a table beside them.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct InputArgs {
    #[command(flatten)]
    read: ReadArgs,
    /// The units of endpoints and distances
    #[arg(long, value_parser = keyword::<Units>(), default_value_t)]
    units: Units,
    #[command(flatten)]
    map: MapArgs,
}

impl InputArgs {
    /// The options for the mazes and those for the table, which `has_table` says is there.
    pub fn options(&self, moves: &MoveArgs, keep: Vec<String>, has_table: bool) -> Result<[ReadOptions; 2], Error> {
        let read = ReadOptions { keep, units: self.units, ..self.read.options(moves.instruction_set()) };
        self.map.divide(read, has_table)
    }
}

/// For a command that can read a table beside the mazes. The plain options then describe that table.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct MapArgs {
    /// With queries, points or predictions: the format of the mazes
    #[arg(long, value_name = "NAME", value_parser = keyword::<InputFormat>(), hide_possible_values = true)]
    map_format: Option<InputFormat>,
    /// With queries, points or predictions: what separates the cells of the mazes
    #[arg(long, value_name = "CHAR")]
    map_delimiter: Option<Delimiter>,
    /// With queries, points or predictions: whether the mazes have headers
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    map_header: Option<bool>,
}

impl MapArgs {
    /// Divides `read` into the options for the mazes and those for the table, which `has_table` says is there.
    pub fn divide(&self, read: ReadOptions, has_table: bool) -> Result<[ReadOptions; 2], Error> {
        let Self { map_format: format, map_delimiter: delimiter, map_header: header } = *self;
        read.divide(&ReadOptions { format, delimiter, header, ..ReadOptions::default() }, has_table)
    }
}

impl ReadArgs {
    pub fn options(&self, instruction_set: InstructionSet) -> ReadOptions {
        ReadOptions {
            format: self.input_format,
            delimiter: self.delimiter,
            header: self.header,
            costs: self.costs,
            side_bits: self.wall_bits.map(SideBits::Walls).or(self.door_bits.map(SideBits::Doors)),
            cell: self.cell,
            clearance: self.clearance,
            snap: self.snap,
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
    /// The context of a run. Unless the run is quiet, it draws a progress bar.
    pub fn context(&self) -> Context {
        let context = Context::new().with_threads(self.threads);
        if self.quiet { context } else { report::with_progress_bar(context) }
    }
}

/// For a command whose result is a table.
#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct TableArgs {
    /// csv, jsonl, parquet, arrow, npz or npy; add .gz or .zst to compress text [default: the extension of -o, or csv]
    #[arg(long, value_name = "NAME")]
    pub format: Option<OutputFormat>,
}

impl TableArgs {
    /// A writer to the output of `run`, which may not be any of `inputs`.
    pub fn writer(&self, run: &RunArgs, inputs: &[PathBuf]) -> Result<TableWriter, Error> {
        let output = run.output.as_deref();
        check_one_stdin(inputs)?;
        check_terminal(output, self.format.is_none_or(OutputFormat::is_plain_text))?;
        TableWriter::create_as(output, self.format, inputs)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct MemoryArgs {
    /// The memory limit for preprocessing a map, such as 2G [default: a quarter of what this process may use]
    #[arg(long, value_name = "SIZE")]
    memory: Option<MemorySize>,
}

impl MemoryArgs {
    pub fn bound(&self, context: Context) -> Context {
        context.with_memory(self.memory.map(|MemorySize(bytes)| bytes))
    }
}

/// Reads a length.
pub(super) fn length(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&length| length >= 0.0).ok_or("give a length, 0 or more")
}

/// Refuses to write anything but text to a terminal.
pub(super) fn check_terminal(output: Option<&Path>, is_text: bool) -> Result<(), Error> {
    match is_text || !output.is_none_or(stream::is_standard) || !io::stdout().is_terminal() {
        true => Ok(()),
        false => Err(Error::usage("this format is not for a terminal; name a file with -o")),
    }
}

/// Standard input can be read only once.
pub(super) fn check_one_stdin(inputs: &[PathBuf]) -> Result<(), Error> {
    match inputs.iter().filter(|input| stream::is_standard(input)).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::usage("only one of the inputs can be standard input; name a file")),
    }
}

/// The inputs that were named, or else standard input unless that would sit waiting at a terminal.
pub(super) fn inputs_or_stdin(named: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
    match named.is_empty() {
        false => Ok(named),
        true if io::stdin().is_terminal() => Err(Error::usage("no input; name a file of mazes, or pipe one in")),
        true => Ok(vec!["-".into()]),
    }
}

/// A `--check` that compared nothing must not pass for one that found no difference.
pub(super) fn nothing_to_check() -> Error {
    Error::usage("--check found no stated distance to compare with")
}
