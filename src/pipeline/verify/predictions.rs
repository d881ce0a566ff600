use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use arrow_array::{ArrayRef, new_empty_array};
use arrow_schema::FieldRef;

use crate::context::Context;
use crate::error::Error;
use crate::error::message;
use crate::pipeline::ordered::{self, Work};
use crate::pipeline::progress::InputProgress;
use crate::pipeline::{Shard, Summary};
use crate::read::predictions::{self, Entry, Lookup, Store};
use crate::read::{Cause, Fault, Input, Job, Portion, ReadOptions};
use crate::score::{Prediction, Reason, Scorer, Verdict};
use crate::search::{Rules, Solver};
use crate::stream::is_stream;
use crate::table::{NamedArray, RecordBatch, VerdictColumn, check_names, table_of, verdict_arrays};
use crate::write::{Encoded, OutputFormat, TableWriter};

/// How to [`verify`] predictions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// How to read the mazes.
    pub read: ReadOptions,
    /// How to read the predictions. A column to [keep](ReadOptions::keep) that they lack is taken from the mazes.
    pub predictions: ReadOptions,
    /// The columns of the results. An empty list means [`VerdictColumn::DEFAULT`].
    pub columns: Vec<VerdictColumn>,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

/// What a run of [`verify`] has found so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scores {
    /// What the mazes came to, as if they had been solved.
    pub mazes: Summary,
    /// The valid predictions, optimal ones included.
    pub valid: u64,
    /// The optimal predictions, exact ones included.
    pub optimal: u64,
    /// The exact predictions.
    pub exact: u64,
    /// The predictions that are not optimal, by [`Reason::kind`].
    pub reasons: BTreeMap<&'static str, u64>,
}

/// Scores the file of `predictions`, and hands `emit` a row for each of `mazes` in order, with the scores so far.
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
    let columns = if options.columns.is_empty() { &VerdictColumn::DEFAULT } else { &options.columns[..] };
    let read = ReadOptions { grids_only: false, ..options.read.clone() };
    let keeping = |options: &ReadOptions, keep: &[String]| ReadOptions { keep: keep.into(), ..options.clone() };
    let is_only_in_mazes = |name: &String| {
        let name = std::slice::from_ref(name);
        // A stream can be opened only once.
        !is_stream(mazes)
            && !is_stream(predictions)
            && !predictions::can_keep(predictions, &keeping(&options.predictions, name))
            && Input::of(&[mazes], &keeping(&read, name), Portion::ALL).is_ok()
    };
    let (of_mazes, of_predictions): (Vec<_>, Vec<_>) =
        options.predictions.keep.iter().cloned().partition(is_only_in_mazes);
    let mut input = Input::of(&[mazes], &keeping(&read, &[read.keep.clone(), of_mazes].concat()), Portion::ALL)?;
    let store = predictions::read(predictions, &keeping(&options.predictions, &of_predictions), &options.context)?;
    let kept = [input.kept_fields(), store.kept_fields()].concat();
    check_names(columns.iter().map(ToString::to_string).chain(kept.iter().map(|field| field.name().clone())))?;
    let none_kept = kept.iter().map(|field| new_empty_array(field.data_type())).collect();
    let work = Scoring { options, columns, kept, format, store };
    let (mut scores, mut next_id, mut empty) = (Scores::default(), 0, Batch::default());
    emit(&work.tabulate(&mut empty, none_kept)?, &empty.encoded, &scores)?;
    let progress = InputProgress::of(&[mazes], Shard::WHOLE);
    let number = |batch: &mut Batch| (batch.first_id, next_id) = (next_id, next_id + batch.rows);
    let gather = |batch: &mut Batch| {
        scores.add(batch);
        emit(&batch.table.take().expect("a batch is encoded before it is emitted"), &batch.encoded, &scores)?;
        options.context.report(progress.at(scores.mazes.input_bytes)).map(ControlFlow::Continue)
    };
    ordered::run(&options.context, &work, || input.next_job(), number, gather)?;
    work.store.check_fit(scores.mazes.rows())?;
    Ok(scores)
}

impl Scores {
    fn add(&mut self, batch: &mut Batch) {
        let job = batch.job.take().expect("a batch has its job until it is emitted");
        self.mazes.input_bytes += job.input_bytes();
        self.mazes.mismatched += batch.mismatches.len() as u64;
        if let Some(fault) = batch.mismatches.first().filter(|_| self.mazes.problems.is_empty()) {
            let cause = Cause::Other(
                message! { (&fault.cause) "; give the " [Moves] " and " [Corners] " that it was made with" },
            );
            self.mazes.report(&cause, || job.problem_at(fault.offset, cause.clone()));
        }
        for verdict in &batch.verdicts {
            self.mazes.count(&[verdict.as_ref().ok().map(|verdict| verdict.answer)]);
            match verdict {
                Ok(verdict) => {
                    self.valid += u64::from(verdict.is_valid());
                    self.optimal += u64::from(verdict.is_optimal());
                    self.exact += u64::from(verdict.is_exact());
                    if let Some(reason) = verdict.reason {
                        *self.reasons.entry(reason.kind()).or_default() += 1;
                    }
                }
                Err(fault) => self.mazes.report(&fault.cause, || job.explain(fault)),
            }
        }
    }
}

/// A prediction is found by its maze's id, which is known only once every earlier job has been counted. So the first
/// parallel step only counts the mazes, and the second reads them again and scores them.
struct Scoring<'a> {
    options: &'a VerifyOptions,
    columns: &'a [VerdictColumn],
    /// The kept columns of the mazes, and then those of the predictions.
    kept: Vec<FieldRef>,
    format: Option<OutputFormat>,
    store: Store,
}

impl Scoring<'_> {
    /// The table of a batch's verdicts. If it is going to be written, it is encoded too.
    fn tabulate(&self, batch: &mut Batch, kept: Vec<ArrayRef>) -> Result<RecordBatch, Error> {
        let verdicts = batch.verdicts.iter().map(|verdict| verdict.as_ref().ok());
        let scores = verdict_arrays(self.columns, batch.first_id, verdicts, self.options.rules.moves);
        let kept = self.kept.iter().zip(kept).map(|(field, array)| NamedArray::kept(field, array));
        let table = table_of(scores.into_iter().chain(kept));
        self.format.map_or(Ok(()), |format| format.encode(&table, &mut batch.encoded)).map(|()| table)
    }
}

#[derive(Default)]
struct Batch {
    job: Option<Job>,
    rows: u64,
    first_id: u64,
    verdicts: Vec<Result<Verdict, Fault>>,
    /// Mazes that state another distance, which means that they were labelled under other moves.
    mismatches: Vec<Fault>,
    table: Option<RecordBatch>,
    encoded: Encoded,
    scorer: Option<Scorer>,
    lookup: Lookup,
    cells: Vec<[i64; 2]>,
}

impl Work for Scoring<'_> {
    type Job = Job;
    type Batch = Batch;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), job: Job, batch: &mut Batch) -> Result<(), Error> {
        batch.rows = job.count();
        batch.job = Some(job);
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        let Batch { job, first_id, verdicts, mismatches, scorer, lookup, cells, .. } = batch;
        let scorer = scorer.get_or_insert_with(|| Scorer::new(Solver::new(self.options.rules)));
        let job = job.as_ref().expect("a batch has its job until it is emitted");
        let mut records = job.records();
        verdicts.clear();
        mismatches.clear();
        while let Some(record) = records.read() {
            let prediction = prediction_in(self.store.get(*first_id + verdicts.len() as u64, lookup)?, cells);
            let scored = record.map(|record| (scorer.score(&record.maze, prediction), record.expected));
            if let Ok((Verdict { answer, .. }, Some(expected))) = scored
                && !expected.matches(answer)
            {
                mismatches.push(Cause::Mismatch { expected, answer: answer.into() }.at(records.offset()));
            }
            verdicts.push(scored.map(|(verdict, _)| verdict));
        }
        job.check_intact()?;
        let kept = [job.kept()?, self.store.kept(*first_id..*first_id + verdicts.len() as u64)].concat();
        batch.table = Some(self.tabulate(batch, kept)?);
        Ok(())
    }

    fn bytes(batch: &Batch) -> usize {
        batch.job.as_ref().map_or(0, Job::input_bytes) as usize + size_of_val(&batch.verdicts[..]) + batch.encoded.len()
    }
}

/// A path is parsed into `cells`.
#[inline]
fn prediction_in<'a>(entry: Option<Entry<'a>>, cells: &'a mut Vec<[i64; 2]>) -> Prediction<'a> {
    match entry {
        None => Prediction::Failed(Reason::Missing),
        Some(Entry::Directions(letters)) => Prediction::Directions(letters),
        Some(Entry::Malformed(advice)) => Prediction::Failed(Reason::Malformed(advice)),
        Some(Entry::Mask(mask)) => Prediction::Mask(mask),
        Some(Entry::Path(text)) => match predictions::parse_path(text, cells) {
            Some(()) => Prediction::Path(cells),
            None => Prediction::Failed(Reason::Malformed("a path is a list of [row,col]")),
        },
    }
}
