//! A whole run: opening the mazes and the predictions, and handing on the scores.

use std::ops::ControlFlow;
use std::path::Path;

use arrow_array::new_empty_array;

use super::prompts::first_rules;
use super::scoring::{Batch, Scoring};
use super::{Meaning, Scores, VerifyOptions};
use crate::error::{Error, message};
use crate::grid::DistanceType;
use crate::pipeline::progress::InputProgress;
use crate::pipeline::run_type::run_type;
use crate::pipeline::{Shard, ordered};
use crate::read::predictions::{self, Contents};
use crate::read::{Input, InputFormat, ReadOptions, Units};
use crate::stream::is_stream;
use crate::table::{RecordBatch, VerdictColumn, check_names};
use crate::write::dataset::Layout;
use crate::write::{Encoded, OutputFormat, TableWriter};

/// The input that a job has if each maze has one prediction. It has less where each has several.
const JOB_BYTES: u64 = 2 << 20;

/// Scores the file of `predictions`, and hands `emit` a row for each in the order of `mazes`, with the scores so far.
///
/// `emit` is called at least once. A wrong or missing prediction is a result, and not an error.
///
/// ```
/// use mazemill::pipeline::{self, VerifyOptions};
///
/// let (mazes, predictions) = ("data/sample.txt".as_ref(), "data/predictions.csv".as_ref());
/// let scores = pipeline::verify(mazes, predictions, &VerifyOptions::default(), |table, _so_far| {
///     assert!(table.column_by_name("reason").is_some());
///     Ok(())
/// })?;
/// assert_eq!((scores.mazes.rows(), scores.optimal), (3, 2));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn verify(
    mazes: &Path,
    predictions: &Path,
    options: &VerifyOptions,
    mut emit: impl FnMut(&RecordBatch, &Scores) -> Result<(), Error> + Send,
) -> Result<Scores, Error> {
    run(mazes, predictions, options, None, |table, _, scores| emit(table, scores))
}

/// As [`verify`], but the rows go to `writer`, and are encoded on every thread.
pub fn verify_into(
    mazes: &Path,
    predictions: &Path,
    options: &VerifyOptions,
    writer: &mut TableWriter,
) -> Result<Scores, Error> {
    run(mazes, predictions, options, Some(writer.format()), |_, encoded, _| writer.append(encoded))
}

fn run(
    mazes: &Path,
    predictions: &Path,
    options: &VerifyOptions,
    format: Option<OutputFormat>,
    mut emit: impl FnMut(&RecordBatch, &Encoded, &Scores) -> Result<(), Error> + Send,
) -> Result<Scores, Error> {
    let read = ReadOptions { grids_only: false, ..options.read.clone() };
    let keeping = |options: &ReadOptions, keep: &[String]| ReadOptions { keep: keep.into(), ..options.clone() };
    let open = |keep: &[String]| Input::of_prompts(mazes, &keeping(&read, keep));
    let is_only_in_mazes = |name: &String| {
        let name = std::slice::from_ref(name);
        // A stream can be opened only once.
        !is_stream(mazes)
            && !is_stream(predictions)
            && !predictions::can_keep(predictions, &keeping(&options.predictions, name))
            && open(name).is_ok()
    };
    let (of_mazes, of_predictions): (Vec<_>, Vec<_>) =
        options.predictions.keep.iter().cloned().partition(is_only_in_mazes);
    let mut input = open(&[read.keep.clone(), of_mazes].concat())?;
    let store = predictions::read(predictions, &keeping(&options.predictions, &of_predictions), &options.context)?;
    let Contents { has_cells, has_text, has_actions, has_repeats, has_unused_text, .. } = store.contents;
    options.meaning.check(has_cells, has_text, has_actions)?;
    if read.units == Units::Map && (has_text || options.meaning.base == Some(1)) {
        return Err(Error::Usage(message! { "text and " [Base] " count in cells; leave out " [Units = "map"] }));
    }

    let kept = input.kept_fields().to_vec();
    let kept_names = kept.iter().chain(&store.kept_fields).map(|field| field.name().clone());
    let defaults = VerdictColumn::defaults(has_repeats && kept_names.clone().all(|name| name != "sample"));
    let columns = if options.columns.is_empty() { &defaults } else { &options.columns };
    check_names(columns.iter().map(ToString::to_string).chain(kept_names))?;

    if has_repeats {
        input.limit_jobs(JOB_BYTES / store.samples_per_maze());
    }

    let mut first_job = input.next_job()?;
    let prompted = first_job.as_ref().filter(|_| !options.overrides_moves).and_then(first_rules);
    let moves = prompted.map_or(options.rules.moves, |rules| rules.moves);
    let distances = match run_type(&[mazes], &read, moves, true) {
        DistanceType::Int64 if let Some(job) = &first_job => DistanceType::of(moves, job.cost_kind()),
        known => known,
    };
    let none_kept = Vec::from_iter(kept.iter().map(|field| new_empty_array(field.data_type())));
    let layout = options.meaning.layout.or_else(|| are_tokens(mazes, &read).then_some(Layout::Tokens));
    let conventions = Meaning { layout, ..options.meaning }.conventions();
    let work = Scoring { options, moves, conventions, columns, distances, kept, format, store };
    let (mut scores, mut empty) = (Scores { moves, has_unused_text, ..Scores::default() }, Batch::default());
    work.tabulate(&mut empty, &none_kept)?;
    let mut emit = |batch: &mut Batch, scores: &Scores| {
        emit(&batch.table.take().expect("a batch is encoded before it is emitted"), &batch.encoded, scores)
    };
    emit(&mut empty, &scores)?;

    let (progress, mut next_id) = (InputProgress::of(&[mazes], Shard::WHOLE), 0);
    let next_job = || first_job.take().map_or_else(|| input.next_job(), |job| Ok(Some(job)));
    let number = |batch: &mut Batch| {
        batch.ids = next_id..next_id + batch.ids.end;
        next_id = batch.ids.end;
    };
    let gather = |batch: &mut Batch| {
        batch.add_to(&mut scores);
        emit(batch, &scores)?;
        options.context.report(progress.at(scores.mazes.input_bytes)).map(ControlFlow::Continue)
    };
    ordered::run(&options.context, &work, next_job, number, gather)?;
    work.store.check_fit(scores.mazes.rows())?;
    Ok(scores)
}

/// Whether the mazes are maze-dataset's tokens, as far as that can be told without using up a stream.
fn are_tokens(mazes: &Path, read: &ReadOptions) -> bool {
    let as_tokens = ReadOptions { format: Some(InputFormat::Tokens), keep: Vec::new(), ..read.clone() };
    let first = || Some(Input::open(mazes, &as_tokens).ok()?.next_job().ok()??.records().read()?.is_ok());
    read.format.map_or_else(|| !is_stream(mazes) && first() == Some(true), |format| format == InputFormat::Tokens)
}
