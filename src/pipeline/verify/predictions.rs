use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use super::VerifyOptions;
use crate::error::Error;
use crate::error::message;
use crate::pipeline::Summary;
use crate::pipeline::ordered::{self, Work};
use crate::pipeline::shard_jobs::count_records;
use crate::read::predictions::{self, Entry, Lookup, Store};
use crate::read::{Cause, Fault, Input, Job};
use crate::score::{Prediction, Reason, Scorer, Verdict};
use crate::search::Solver;
use crate::write::verdicts::{HEADER, push_rows};

/// What a run of [`verify`] has found so far.
#[derive(Clone, Debug, Default)]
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

/// Scores the file of `predictions`, and hands `emit` a CSV row for each of `mazes` in order, with the scores so far.
///
/// The first call has the header. A wrong or missing prediction is a result, and not an error.
///
/// ```
/// use mazemill::pipeline::{self, VerifyOptions};
///
/// let (mazes, predictions) = ("data/sample.txt".as_ref(), "data/predictions.csv".as_ref());
/// let mut csv = Vec::new();
/// let scores = pipeline::verify(mazes, predictions, &VerifyOptions::default(), |rows, _so_far| {
///     csv.extend_from_slice(rows);
///     Ok(())
/// })?;
/// assert!(csv.starts_with(b"id,valid,optimal,exact,"));
/// assert_eq!((scores.mazes.rows(), scores.optimal), (3, 2));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn verify(
    mazes: &Path,
    predictions: &Path,
    options: &VerifyOptions,
    mut emit: impl FnMut(&[u8], &Scores) -> Result<(), Error> + Send,
) -> Result<Scores, Error> {
    let mut input = Input::open(mazes, &options.read)?;
    let work = Scoring { options, store: predictions::read(predictions)? };
    let (mut scores, mut next_id) = (Scores::default(), 0);
    emit(HEADER, &scores)?;
    let number = |batch: &mut Batch| (batch.first_id, next_id) = (next_id, next_id + batch.rows);
    let gather = |batch: &mut Batch| {
        scores.add(batch);
        emit(&batch.csv, &scores).map(ControlFlow::Continue)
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
    store: Store,
}

#[derive(Default)]
struct Batch {
    job: Option<Job>,
    rows: u64,
    first_id: u64,
    verdicts: Vec<Result<Verdict, Fault>>,
    /// Mazes that state another distance, which means that they were labelled under other moves.
    mismatches: Vec<Fault>,
    csv: Vec<u8>,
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
        batch.rows = count_records(&job);
        batch.job = Some(job);
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        let Batch { job, first_id, verdicts, mismatches, csv, scorer, lookup, cells, .. } = batch;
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
                mismatches.push(Cause::Mismatch { expected, answer }.at(records.offset()));
            }
            verdicts.push(scored.map(|(verdict, _)| verdict));
        }
        csv.clear();
        push_rows(*first_id, verdicts, self.options.rules.moves.is_octile(), csv);
        job.check_intact()
    }

    fn bytes(batch: &Batch) -> usize {
        batch.job.as_ref().map_or(0, Job::input_bytes) as usize + size_of_val(&batch.verdicts[..]) + batch.csv.len()
    }
}

/// A path is parsed into `cells`.
#[inline]
fn prediction_in<'a>(entry: Option<Entry<'a>>, cells: &'a mut Vec<[i64; 2]>) -> Prediction<'a> {
    match entry {
        None => Prediction::Failed(Reason::Missing),
        Some(Entry::Directions(letters)) => Prediction::Directions(letters),
        Some(Entry::Mask(mask)) => Prediction::Mask(mask),
        Some(Entry::Path(text)) => match predictions::parse_path(text, cells) {
            Some(()) => Prediction::Path(cells),
            None => Prediction::Failed(Reason::Malformed("a path is a list of [row,col]")),
        },
    }
}
