use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;

use super::options::{self, InputArgs, MoveArgs, RunArgs, TableArgs, keyword};
use super::{Status, report};
use crate::dataset::AnswerForm;
use crate::pipeline::{self, Meaning, Scores, VerifyOptions};
use crate::score::{ActionOrder, Samples};
use crate::table::{self, VerdictColumn};
use crate::write::dataset::Layout;
use crate::write::{TableFormat, TableWriter};
use crate::{Error, Moves};

/// Score predicted paths, or count what two datasets have in common
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("against").required(true),
    after_help = "Examples:\n  mazemill verify test.npz --predictions model.csv -o scores.csv\n  \
                  mazemill verify train.csv --overlap test.csv"
)]
pub(super) struct Args {
    /// A file of mazes; - is standard input
    mazes: Option<PathBuf>,
    /// A table of ids with directions, a path, a mask, text, actions or policies; or masks or scores alone, as .npy
    #[arg(long, value_name = "FILE", group = "against")]
    predictions: Option<PathBuf>,
    /// Another file of mazes: count repeats in each, and the mazes and wall layouts that they share
    #[arg(long, value_name = "FILE", group = "against", conflicts_with_all = ["moves", "corners", "prefer"])]
    overlap: Option<PathBuf>,
    /// The columns to write [default: id,valid,optimal,exact,length,distance,reason]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = keyword::<VerdictColumn>(), conflicts_with = "overlap")]
    columns: Vec<VerdictColumn>,
    /// Columns of the predictions, or else of the mazes, to copy to the scores
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "overlap")]
    keep: Vec<String>,
    /// The number of the first row and column, in text and in paths [default: 0]
    #[arg(long, value_name = "0|1", conflicts_with = "overlap")]
    base: Option<u8>,
    /// The move that each action from 0 stands for [default: UDLR, and then QEZC for diagonals]
    #[arg(long, value_name = "LETTERS", conflicts_with = "overlap")]
    order: Option<ActionOrder>,
    /// The form of answer that the prompt asked for, if the mazes do not say; only distance changes a score
    #[arg(long, value_name = "FORM", value_parser = keyword::<AnswerForm>(), conflicts_with = "overlap")]
    answer: Option<AnswerForm>,
    /// Follow a layout's conventions: tokens lets a path count nodes, and neural-astar lets a mask omit the target
    #[arg(long, value_name = "NAME", value_parser = keyword::<Layout>(), hide_possible_values = true, conflicts_with = "overlap")]
    layout: Option<Layout>,
    #[command(flatten)]
    moves: MoveArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    let mazes = options::inputs_or_stdin(Vec::from_iter(args.mazes))?.remove(0);
    let inputs = [mazes, args.predictions.or(args.overlap.clone()).expect("clap requires one of them")];
    let [read, predictions] = args.input.options(&args.moves, args.keep, args.overlap.is_none())?;
    let options = VerifyOptions {
        rules: args.moves.rules(Moves::Four)?,
        overrides_moves: args.moves.are_named(),
        read,
        predictions,
        meaning: Meaning { base: args.base, order: args.order, answer: args.answer, layout: args.layout },
        columns: args.columns,
        context: args.run.context(),
    };
    let writer = args.table.writer(&args.run, &inputs)?;
    if args.overlap.is_some() && writer.format() == TableFormat::Npy.into() {
        Err(Error::usage("an .npy holds one column, and --overlap writes six; write another format"))
    } else if args.overlap.is_some() {
        compare(&inputs, &options, writer, args.run.quiet)
    } else {
        score(&inputs, &options, writer, args.run.quiet)
    }
}

fn score(
    inputs: &[PathBuf; 2],
    options: &VerifyOptions,
    mut writer: TableWriter,
    quiet: bool,
) -> Result<Status, Error> {
    let start = Instant::now();
    let scores = pipeline::verify_into(&inputs[0], &inputs[1], options, &mut writer)?;
    report::clear_progress();
    writer.finish()?;
    report::problems(&scores.mazes);
    if scores.has_unused_text {
        report::say(format_args!("the text was not scored, since directions, path or mask comes first; remove those"));
    }
    if !quiet {
        summarise(&scores, start);
    }
    Ok(if scores.mazes.is_clean() { Status::Done } else { Status::Flawed })
}

fn summarise(scores: &Scores, start: Instant) {
    let (rows, mazes, moves) = (scores.rows, scores.mazes.rows(), scores.moves);
    let [valid, optimal, exact] = [scores.valid, scores.optimal, scores.exact].map(|count| share(count, rows));
    let several = if rows > mazes { format!("{} predictions for ", HumanCount(rows)) } else { String::new() };
    let (mazes, pace) = (report::counted(mazes, report::MAZES), report::pace(rows, start.elapsed()));
    report::say(format_args!("{several}{mazes} with {moves}: {valid} valid, {optimal} optimal, {exact} exact; {pace}"));
    if !several.is_empty() {
        report::say(format_args!("{}", pass_rates(&scores.samples)));
    }
    let mut reasons = Vec::from_iter(&scores.reasons);
    reasons.sort_by_key(|&(_, count)| Reverse(count));
    let reasons = Vec::from_iter(reasons.iter().map(|&(kind, &count)| format!("{} {kind}", HumanCount(count))));
    if !reasons.is_empty() {
        report::say(format_args!("not optimal: {}", reasons.join(", ")));
    }
}

/// pass@k for the powers of two below the number of samples, and for that number.
fn pass_rates(samples: &Samples) -> String {
    let most = samples.fewest();
    let sizes = (0..u64::BITS).map(|power| 1 << power).take_while(|&k| k < most).chain([most]);
    let rates = sizes.filter_map(|k| Some(format!("pass@{k} {:.2}%", 100.0 * samples.pass_at(k)?)));
    Vec::from_iter(rates).join(", ")
}

fn compare(
    inputs: &[PathBuf; 2],
    options: &VerifyOptions,
    mut writer: TableWriter,
    quiet: bool,
) -> Result<Status, Error> {
    let overlaps = pipeline::overlap([&inputs[0], &inputs[1]], &options.read, &options.context)?;
    report::clear_progress();
    writer.write(&table::overlaps(inputs.each_ref().map(|input| input.display().to_string()), overlaps))?;
    writer.finish()?;
    if !quiet {
        let (leaked, [first, second]) =
            (share(overlaps[1].shared_layouts, overlaps[1].mazes), inputs.each_ref().map(|input| input.display()));
        report::say(format_args!("mazes of {second} whose wall layout is in {first}: {leaked}"));
    }
    Ok(Status::Done)
}

/// `1,999 (99.95%)`. It is rounded down, so that 100% means all.
fn share(count: u64, total: u64) -> String {
    let hundredths = (u128::from(count) * 10_000).checked_div(total.into()).unwrap_or(0);
    format!("{} ({}%)", HumanCount(count), hundredths as f64 / 100.0)
}
