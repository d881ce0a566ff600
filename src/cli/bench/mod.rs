//! Measuring this machine's throughput, beside a plain queue BFS whose answers are checked.

mod machine;
mod measure;
mod plain;
mod results;
mod suite;
mod table;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ArgGroup;

use self::machine::Machine;
use self::measure::{Case, measure};
use self::results::Results;
use self::suite::Suite;
use self::table::table;
use super::options::{MapArgs, MoveArgs, ReadArgs, RunArgs};
use super::{Status, report};
use crate::pipeline::SolveOptions;
use crate::write::Sink;
use crate::{Context, Error, Moves};

/// The options that the suite sets for itself.
const QUESTION: &str = "queries moves corners source target open wall costs cell wall_bits door_bits snap clearance \
                        input_format delimiter header map_format map_delimiter map_header";

/// Measure this machine's throughput
///
/// Prints a table, or with -o writes .csv or .json. Each rate is the median of at least five runs from file to CSV.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill bench -o before.json\n  mazemill bench --compare before.json\n  \
    mazemill bench mazes.txt --moves 8")]
#[command(group = ArgGroup::new("question").args(QUESTION.split(' ')).multiple(true).requires("inputs"))]
pub(super) struct Args {
    /// Files to time, as for solve [default: a seeded suite]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Many source and target pairs for the map in INPUT
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Show what has changed, beyond the noise, since these results
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Make the suite, and the time spent on each case, this many times as large
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_scale)]
    scale: f64,
    #[command(flatten)]
    moves: MoveArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    run: RunArgs,
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (0.001..=100.0).contains(scale)).ok_or("give a number from 0.001 to 100")
}

impl Args {
    /// All but the rules, whose default depends on the input.
    fn options(&self) -> SolveOptions {
        let (read, context) =
            (self.read.options(self.moves.instruction_set()), Context::new().with_threads(self.run.threads));
        SolveOptions { read, context, ..SolveOptions::default() }
    }

    fn suite(&self) -> Result<Suite, Error> {
        Suite::new(&SolveOptions { rules: self.moves.rules(Moves::Four)?, ..self.options() }, self.scale)
    }

    /// The case that times the input at `index`.
    fn case(&self, index: usize) -> Result<Case, Error> {
        let (input, queries, options) = (self.inputs[index].clone(), self.queries.clone(), self.options());
        let [read, table] = self.map.divide(options.read, queries.is_some())?;
        let name = match &queries {
            Some(queries) => format!("{} on {}", queries.display(), input.display()),
            None => input.display().to_string(),
        };
        let mut case = Case { name, input, queries, table, options: SolveOptions { read, ..options } };
        case.options.rules = self.moves.rules(case.open()?.usual_moves())?;
        Ok(case)
    }
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    const TIME_PER_CASE: Duration = Duration::from_secs(1);
    let encode = encoder_for(args.run.output.as_deref())?;
    let old = args.compare.as_deref().map(Results::read).transpose()?;
    let sources: Vec<_> = args.inputs.iter().chain(&args.queries).collect();
    let mut sink = Sink::create(args.run.output.as_deref(), &sources)?;
    let suite = args.inputs.is_empty().then(|| args.suite()).transpose()?;
    let cases = if suite.is_some() { Suite::CASES } else { args.inputs.len() };
    let bar = report::progress(Some(cases as u64), "{wide_bar} {pos}/{len} {msg}", args.run.quiet);
    let mut results = Results { machine: Machine::this(args.moves.instruction_set()), measurements: Vec::new() };
    for index in 0..cases {
        let case = suite.as_ref().map_or_else(|| args.case(index), |suite| suite.case(index))?;
        bar.set_message(case.name.clone());
        results.measurements.push(measure(&case, TIME_PER_CASE.mul_f64(args.scale))?);
        bar.inc(1);
    }
    drop(bar);
    let table = table(&results, old.as_ref());
    let data = encode.map(|encode| encode(&results));
    sink.put(data.as_deref().unwrap_or(table.as_bytes()))?;
    sink.finish()?;
    if data.is_some() && (old.is_some() || !args.run.quiet) {
        report::say(table.trim_end());
    }
    Ok(Status::Done)
}

type Encoder = fn(&Results) -> Vec<u8>;

/// What writes the format that `output` names, unless that is the table.
fn encoder_for(output: Option<&Path>) -> Result<Option<Encoder>, Error> {
    match output.and_then(|path| path.extension()?.to_str()).map(str::to_ascii_lowercase).as_deref() {
        Some("json") => Ok(Some(Results::to_json)),
        Some("csv") => Ok(Some(Results::to_csv)),
        Some("txt") | None => Ok(None),
        Some(other) => Err(Error::usage(format!("bench writes .json, .csv or .txt, but not .{other}"))),
    }
}
