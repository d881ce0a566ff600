use std::path::PathBuf;
use std::time::Duration;

use clap::ArgGroup;

use super::options::{MoveArgs, ReadArgs, RunArgs};
use super::{Status, report};
use crate::bench::{self, Case, Change, Machine, Measurement, Results, Suite};
use crate::pipeline::{Questions, SolveOptions};
use crate::write::Sink;
use crate::{Error, Moves};

/// The options that the suite sets for itself.
const QUESTION: [&str; 7] = ["queries", "moves", "corners", "source", "target", "open", "wall"];

/// Measure this machine's throughput
///
/// Prints a table, or with -o writes .csv or .json. Each time is the median of at least five runs from file to CSV.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mazemill bench -o before.json\n  mazemill bench --compare before.json\n  \
    mazemill bench mazes.txt --moves 8")]
#[command(group = ArgGroup::new("question").args(QUESTION).multiple(true).requires("inputs"))]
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
    run: RunArgs,
}

fn parse_scale(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|scale| (0.001..=100.0).contains(scale)).ok_or("give a number from 0.001 to 100")
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    const TIME_PER_CASE: Duration = Duration::from_millis(1000);
    let extension = args.run.output.as_ref().and_then(|path| path.extension()?.to_str()).map(str::to_ascii_lowercase);
    let encode: Option<fn(&Results) -> Vec<u8>> = match extension.as_deref() {
        Some("json") => Some(Results::to_json),
        Some("csv") => Some(Results::to_csv),
        Some("txt") | None => None,
        Some(other) => return Err(Error::Usage(format!("bench writes .json, .csv or .txt, but not .{other}"))),
    };
    let old = args.compare.as_deref().map(Results::read).transpose()?;
    let sources: Vec<_> = args.inputs.iter().chain(&args.queries).collect();
    let mut sink = Sink::create(args.run.output.as_deref(), &sources)?;
    let set = args.moves.instruction_set();
    let options = |usual: Moves| {
        let solver = args.moves.solver(usual)?;
        Ok::<_, Error>(SolveOptions {
            solver,
            read: args.read.options(set),
            threads: args.run.threads,
            ..SolveOptions::default()
        })
    };
    let suite = args.inputs.is_empty().then(|| Suite::new(&options(Moves::Four)?, args.scale)).transpose()?;
    let cases = if suite.is_some() { Suite::CASES } else { args.inputs.len() };
    let bar = report::progress(Some(cases as u64), "{wide_bar} {pos}/{len} {msg}", args.run.quiet);
    let mut results = Results { machine: Machine::this(set), measurements: Vec::new() };
    for index in 0..cases {
        let case = match &suite {
            Some(suite) => suite.case(index)?,
            None => {
                let (input, queries) = (args.inputs[index].clone(), args.queries.clone());
                let questions =
                    Questions::open(&args.inputs[index..=index], queries.as_deref(), &args.read.options(set))?;
                let options = options(questions.usual_moves())?;
                Case { name: input.display().to_string(), input, queries, options }
            }
        };
        bar.set_message(case.name.clone());
        results.measurements.push(bench::measure(&case, TIME_PER_CASE.mul_f64(args.scale))?);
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

fn table(results: &Results, old: Option<&Results>) -> String {
    let threads: Vec<_> =
        results.measurements[0].timings[1..].iter().map(|timing| format!("{} threads", timing.threads)).collect();
    let names = ["case", "moves", "rows/s", "cells/s", "bytes/s", "spread"].map(String::from);
    let header = names.into_iter().chain(threads).chain(["vs plain".into()]).chain(old.map(|_| "change".into()));
    let rows: Vec<Vec<String>> =
        std::iter::once(header.collect()).chain(results.measurements.iter().map(|case| row(case, old))).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let mut text = format!("{}\n", results.machine);
    if let Some(old) = old.filter(|old| old.machine != results.machine) {
        text += &format!("compared with {}\n", old.machine);
    }
    for row in &rows {
        let pad = |(column, cell): (usize, &String)| match column {
            0 | 1 => format!("{cell:<0$}", width(column)),
            _ => format!("{cell:>0$}", width(column)),
        };
        text += &format!("\n{}", row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  "));
    }
    text + "\n"
}

fn row(case: &Measurement, old: Option<&Results>) -> Vec<String> {
    let widest = case.widest();
    let rate = |count: u64| with_prefix(count as f64 / widest.seconds);
    let mut row = vec![case.case.clone(), case.moves.replace(" moves", "").replace(" corners", "")];
    row.extend([
        rate(case.rows),
        case.cells.map_or("-".into(), rate),
        rate(case.bytes),
        format!("{:.0}%", 100.0 * widest.spread),
    ]);
    row.extend(case.timings[1..].iter().map(|timing| format!("{:.2}x", case.timings[0].seconds / timing.seconds)));
    row.push(format!("{:.1}x", case.plain_seconds / widest.seconds));
    row.extend(old.map(|old| match case.change_from(old) {
        None => "new".into(),
        Some(Change { is_beyond_noise: false, .. }) => "same".into(),
        Some(Change { ratio, .. }) if ratio > 1.0 => format!("{ratio:.2}x faster"),
        Some(Change { ratio, .. }) => format!("{:.2}x slower", 1.0 / ratio),
    }));
    row
}

/// `12.3 M`.
fn with_prefix(rate: f64) -> String {
    let (size, prefix) =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(size, _)| rate >= size).unwrap_or((1.0, " "));
    format!("{:.1} {prefix}", rate / size)
}
