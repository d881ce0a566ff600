//! What `mazemill.rewards` calls, the rules of prompts, and pass@k.

use std::io::Cursor;
use std::ops::Range;

use mazemill::dataset::{AnswerForm, PromptRules};
use mazemill::pipeline::{self, Meaning};
use mazemill::read::{Delimiter, Input, InputFormat, ReadOptions};
use mazemill::score::{Prediction, Samples, Scorer, without_echo};
use mazemill::{Error, Solver};
use pyo3::prelude::*;

use super::texts::Texts;
use crate::Object;
use crate::errors::Argument;
use crate::grids::{is_plain_maze, text_column};
use crate::options::wrong;
use crate::watch::{Limits, Watcher};

/// The completions of one job, which take a few milliseconds.
const JOB: usize = 4096;

/// The reward of each completion. Each of the other lists has an item for each.
#[pyfunction]
pub(crate) fn rewards(
    completions: &Object<'_>,
    maze: &Object<'_>,
    rules: &Object<'_>,
    prompts: Option<&Object<'_>>,
) -> PyResult<Vec<f64>> {
    let (py, completions) = (maze.py(), Texts::of_each(completions, "assistant", Argument("completions", None))?);
    let count = completions.len();
    let column = |name, items| match Texts::of_each(items, "user", Argument(name, None))? {
        texts if texts.len() == count => Ok(texts),
        texts => Err(wrong(format!("{name} has {} items for {count} completions; give one for each", texts.len()))),
    };
    let prompts = prompts.map(|prompts| column("prompts", prompts)).transpose()?;
    let batch = Batch { completions, mazes: column("maze", maze)?, rules: column("rules", rules)?, prompts };
    Watcher::new(Limits::new(None, None)?, None)?.run(py, count <= JOB, count, |context| {
        if count <= JOB {
            return batch.rewards(0..count);
        }
        let (mut all, mut jobs) = (Vec::new(), (0..count).step_by(JOB).map(|start| start..count.min(start + JOB)));
        let gather = |rewards| {
            all.extend::<Vec<f64>>(rewards);
            Ok(())
        };
        pipeline::in_order(context, || Ok(jobs.next()), || (), |(), rows| batch.rewards(rows), gather).map(|()| all)
    })
}

struct Batch {
    completions: Texts,
    mazes: Texts,
    rules: Texts,
    prompts: Option<Texts>,
}

impl Batch {
    fn rewards(&self, rows: Range<usize>) -> Result<Vec<f64>, Error> {
        let (rows, mut rewards) = (Vec::from_iter(rows), Vec::new());
        let has_same = |column: &Texts, &one: &usize, &next: &usize| column.get(one) == column.get(next);
        for rows in rows.chunk_by(|one, next| has_same(&self.rules, one, next)) {
            let mut scorer = self.scorer(rows[0])?;
            // A trainer asks for several completions of each prompt in a row, and that maze is solved once.
            let mut groups = rows.chunk_by(|one, next| has_same(&self.mazes, one, next));
            let mut input = self.read_mazes(groups.clone().map(|group| group[0]))?;
            while let Some(job) = input.next_job()? {
                let mut records = job.records();
                while let Some((record, group)) = records.read().and_then(|record| Some((record, groups.next()?))) {
                    let maze = &record.map_err(|fault| Argument("maze", Some(group[0])).error(fault.cause))?.maze;
                    rewards.push(scorer.score(maze, self.completion(group[0])).reward());
                    rewards.extend(
                        group[1..].iter().map(|&row| scorer.score_another(maze, self.completion(row)).reward()),
                    );
                }
            }
        }
        Ok(rewards)
    }

    fn completion(&self, row: usize) -> Prediction<'_> {
        let prompt = self.prompts.as_ref().map_or(&[][..], |prompts| prompts.get(row));
        Prediction::Text(without_echo(self.completions.get(row), prompt))
    }

    fn scorer(&self, row: usize) -> Result<Scorer, Error> {
        let rules = String::from_utf8_lossy(self.rules.get(row)).parse::<PromptRules>();
        let rules = rules.map_err(|cause| Argument("rules", Some(row)).error(cause))?;
        let (mut scorer, mut meaning) = (Scorer::new(Solver::new(rules.moves)), Meaning::default());
        meaning.answer = Some(rules.answer);
        scorer.set_conventions(meaning.conventions());
        Ok(scorer)
    }

    /// The mazes of `rows` as one text, since finding out how a text is written takes longer than reading a maze.
    fn read_mazes(&self, rows: impl Iterator<Item = usize>) -> Result<Input, Error> {
        let (mut text, mut options) = (Vec::new(), ReadOptions::default());
        for row in rows {
            let maze = self.mazes.get(row).trim_ascii();
            if !is_plain_maze(maze) {
                return Err(Argument("maze", Some(row)).error("give one maze, as lines of S, T, . and #"));
            }
            text.extend_from_slice(maze);
            text.extend_from_slice(b"\n\n");
        }
        (options.format, options.delimiter) = (Some(InputFormat::Text), Some(Delimiter::None));
        (options.header, options.open, options.wall) = (Some(false), ".".into(), "#".into());
        Input::from_reader("maze", Cursor::new(text), &options)
    }
}

/// The rules of `grids`, if it is a table of prompts. All its rows must be scored alike.
pub(super) fn prompt_rules(grids: &Object<'_>) -> PyResult<Option<PromptRules>> {
    let mut texts = text_column(grids, "rules")?.unwrap_or_default();
    texts.dedup();
    // Any other column of that name is the user's own.
    let all = Vec::from_iter(texts.iter().filter_map(|text| text.parse::<PromptRules>().ok()));
    let asks_distance = |rules: &PromptRules| rules.answer == AnswerForm::Distance;
    if all.iter().any(|rules| rules.moves != all[0].moves) {
        Err(wrong("the prompts differ in their moves; score each kind apart"))
    } else if all.iter().any(asks_distance) && !all.iter().all(asks_distance) {
        Err(wrong("some prompts ask for a distance and others for a path; score the two apart"))
    } else {
        Ok(all.first().copied())
    }
}

/// pass@k: the chance that `k` of a maze's predictions, drawn at random, hold an optimal one, as a mean over the mazes.
///
/// Args:
///     scores: What `verify` returns when it is given `ids`. A maze with no prediction is not among them.
///     k: No more than the predictions that each maze has.
#[pyfunction]
pub(crate) fn pass_at_k(scores: &Object<'_>, k: u64) -> PyResult<f64> {
    let ids = scores.get_item("id").map_err(|_| wrong("scores has no column \"id\"; give verify its ids"))?;
    let mut rows =
        Vec::from_iter(ids.extract::<Vec<u64>>()?.into_iter().zip(scores.get_item("optimal")?.extract::<Vec<bool>>()?));
    let mut samples = Samples::default();
    rows.sort_unstable();
    for rows in rows.chunk_by(|one, next| one.0 == next.0) {
        samples.add(rows.len() as u64, rows.iter().filter(|row| row.1).count() as u64);
    }
    let fewest = samples.fewest();
    samples.pass_at(k).ok_or_else(|| wrong(format!("k is {k}; give 1 to {fewest}, the fewest predictions of a maze")))
}
