//! Scoring the mazes of one job.

use std::ops::Range;

use arrow_array::{ArrayRef, UInt64Array};
use arrow_schema::FieldRef;
use arrow_select::take::take;

use super::prompts::RulesReader;
use super::{Scores, VerifyOptions};
use crate::dataset::{AnswerForm, PromptRules};
use crate::error::{Error, message};
use crate::grid::{Answer, DistanceType, Moves};
use crate::pipeline::ordered::Work;
use crate::read::predictions::{Lookup, Store};
use crate::read::{Cause, Fault, Job};
use crate::score::{Conventions, Prediction, Reason, Scorer};
use crate::search::{Rules, Solver};
use crate::table::{NamedArray, RecordBatch, Scored, VerdictColumn, table_of, verdict_arrays};
use crate::write::{Encoded, OutputFormat};

/// A prediction is found by its maze's id, which is known only once every earlier job has been counted. So the first
/// parallel step only counts the mazes, and the second reads them again and scores them.
pub(super) struct Scoring<'a> {
    pub options: &'a VerifyOptions,
    /// Those of the options, or of the first prompt.
    pub moves: Moves,
    pub conventions: Conventions,
    pub columns: &'a [VerdictColumn],
    pub distances: DistanceType,
    /// The columns of the mazes that follow the scores.
    pub kept: Vec<FieldRef>,

    pub format: Option<OutputFormat>,
    pub store: Store,
}

#[derive(Default)]
pub(super) struct Batch {
    job: Option<Job>,
    pub ids: Range<u64>,
    rows: Vec<Scored>,
    /// The place of each row's prediction in its file.
    places: Vec<Option<u64>>,
    invalid: Vec<Fault>,
    /// Mazes that state another distance, which means that they were labelled under other moves.
    mismatches: Vec<Fault>,
    pub table: Option<RecordBatch>,
    pub encoded: Encoded,
    scorer: Option<Scorer>,
    lookup: Lookup,
}

impl Work for Scoring<'_> {
    type Job = Job;
    type Batch = Batch;
    type Worker = ();

    fn worker(&self) {}

    fn work(&self, (): &mut (), job: Job, batch: &mut Batch) -> Result<(), Error> {
        batch.ids = 0..job.count();
        batch.job = Some(job);
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        let job = batch.job.take().expect("a batch has its job until it is emitted");
        let kept = job.kept()?;
        self.score(&job, batch)?;
        job.check_intact()?;
        batch.job = Some(job);
        self.tabulate(batch, &kept)
    }

    fn bytes(batch: &Batch) -> usize {
        let input = batch.job.as_ref().map_or(0, |job| job.input_bytes() as usize);
        input + size_of_val(&batch.rows[..]) + batch.encoded.len()
    }
}

impl Scoring<'_> {
    fn score(&self, job: &Job, batch: &mut Batch) -> Result<(), Error> {
        let Batch { ids, rows, places, invalid, mismatches, scorer, lookup, .. } = batch;
        let (mut records, mut prompts) = (job.records(), RulesReader::default());
        let scorer =
            scorer.get_or_insert_with(|| Scorer::new(Solver::new(Rules { moves: self.moves, ..self.options.rules })));
        scorer.find_remaining(self.columns.contains(&VerdictColumn::Remaining));
        rows.clear();
        places.clear();
        for id in ids.clone() {
            let Some(read) = records.read().map(|record| record.map(drop)) else { break };
            let record = read.map(|()| records.last());
            if record.as_ref().is_ok_and(|record| !record.maze.grid.suits(self.moves)) {
                return Err(Error::unusable(job.input_name(), Cause::DiagonalInDrawing));
            }
            let conventions = self.conventions_under(prompts.of(&records).filter(|_| record.is_ok()));
            scorer.set_conventions(conventions.map_err(|cause| job.problem_at(records.offset(), cause))?);
            let (found, maze) = (lookup.find(&self.store, id)?, record.as_ref().ok().map(|record| &record.maze));
            let frame = record.as_ref().ok().and_then(|record| record.frame.as_ref());
            for index in found.clone() {
                let (item, prediction) = lookup.get(index, frame);
                let score = if index == found.start { Scorer::score } else { Scorer::score_another };
                let verdict = maze.map(|maze| score(scorer, maze, prediction).in_frame(frame));
                rows.push(Scored { id, sample: item.sample, verdict });
                places.push(Some(item.row));
            }
            if found.is_empty() {
                let verdict = maze.map(|maze| scorer.score(maze, Prediction::Failed(Reason::Missing)).in_frame(frame));
                rows.push(Scored { id, sample: 0, verdict });
                places.push(None);
            }
            let stated = record.map(|record| record.expected.map(|expected| expected.for_grid(&record.maze.grid)));
            match (stated, rows[rows.len() - 1].verdict) {
                (Err(fault), _) => invalid.push(fault),
                (Ok(Some(expected)), Some(verdict)) if !expected.matches(Answer::from(verdict.least_cost)) => {
                    let answer = verdict.answer.map(|_| verdict.least_cost.unwrap_or_default());
                    mismatches.push(Cause::Mismatch { expected, answer }.at(records.offset()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The conventions for a maze whose prompt, if it has one, states these rules.
    #[inline]
    fn conventions_under(&self, prompt: Option<PromptRules>) -> Result<Conventions, Cause> {
        let Some(PromptRules { moves, answer }) = prompt else { return Ok(self.conventions) };
        if moves != self.moves && !self.options.overrides_moves {
            let first = self.moves;
            return Err(Cause::other(message!(
                "this prompt has {moves}, but the first maze has {first}; score the two kinds apart"
            )));
        }
        let asks_distance = self.options.meaning.answer.unwrap_or(answer) == AnswerForm::Distance;
        Ok(Conventions { asks_distance, ..self.conventions })
    }

    /// Makes the table of a batch, beside the `kept` columns of its mazes. If it is going to be written, it is encoded.
    pub fn tabulate(&self, batch: &mut Batch, kept: &[ArrayRef]) -> Result<(), Error> {
        let mut arrays = verdict_arrays(self.columns, &batch.rows, self.distances);
        let mazes = || UInt64Array::from_iter_values(batch.rows.iter().map(|row| row.id - batch.ids.start));
        let places = || UInt64Array::from_iter(&batch.places);
        let of_mazes = self.kept.iter().zip(kept).map(|(field, column)| (field, column, mazes()));
        let of_predictions = self.store.kept_fields.iter().zip(&self.store.kept);
        for (field, column, rows) in of_mazes.chain(of_predictions.map(|(field, column)| (field, column, places()))) {
            let too_large = |error| Error::usage(format!("the kept column {:?} is too large: {error}", field.name()));
            arrays.push(NamedArray::kept(field, take(column, &rows, None).map_err(too_large)?));
        }
        let table = batch.table.insert(table_of(arrays));
        self.format.map_or(Ok(()), |format| format.encode(table, &mut batch.encoded))
    }
}

impl Batch {
    /// Adds the batch to the summary, and lets go of its job.
    pub fn add_to(&mut self, scores: &mut Scores) {
        let job = self.job.take().expect("a batch has its job until it is emitted");
        let mazes = &mut scores.mazes;
        mazes.input_bytes += job.input_bytes();
        mazes.mismatched += self.mismatches.len() as u64;
        if let Some(fault) = self.mismatches.drain(..).next().filter(|_| mazes.problems.is_empty()) {
            let advice = message! { "; give the " [Moves] " and " [Corners] " that it was made with" };
            let cause = Cause::Other(message! { (&fault.cause) (advice) });
            mazes.report(&cause, || job.problem_at(fault.offset, cause.clone()));
        }
        self.invalid.drain(..).for_each(|fault| mazes.report(&fault.cause, || job.explain(&fault)));
        scores.rows += self.rows.len() as u64;
        for rows in self.rows.chunk_by(|one, next| one.id == next.id) {
            let (before, first) = (scores.optimal, rows[0].verdict);
            scores.mazes.count(&[first.map(|verdict| verdict.answer)]);
            rows.iter().flat_map(|row| &row.verdict).for_each(|verdict| scores.count(verdict));
            let is_missing = first.is_none_or(|verdict| verdict.reason == Some(Reason::Missing));
            scores.samples.add(if is_missing { 0 } else { rows.len() as u64 }, scores.optimal - before);
        }
    }
}
