use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::plain::PlainSearch;
use super::results::{Measurement, Timing};
use crate::context::Context;
use crate::error::Error;
use crate::grid::{Answer, Cost};
use crate::pipeline::{Batch, Questions, SolveOptions, Summary, in_order};
use crate::read::{Input, Job, ReadOptions};
use crate::stream::is_stream;
use crate::table::results::ResultRows;
use crate::write::TableFormat;

const LEAST_RUNS: usize = 5;
/// A plain search of every query could take hours, so it gets this many and its time is scaled up.
const PLAIN_QUERIES: u64 = 64;

/// A run of `solve` to be timed, from its files to CSV in memory.
#[derive(Clone)]
pub struct Case {
    /// What to call it.
    pub name: String,
    /// The file of mazes, the map, or the scenario.
    pub input: PathBuf,
    /// The queries for that map.
    pub queries: Option<PathBuf>,
    /// How to read those.
    pub table: ReadOptions,
    /// How to solve it. Its threads are the most to try.
    pub options: SolveOptions,
}

/// What the plain search made of a case.
struct Plain {
    /// The first answers, or all of them.
    answers: Vec<Option<Answer<Cost>>>,
    cells: Option<u64>,
    seconds_per_row: f64,
}

/// Times `case` on 1, 2, 4 and more threads, for about `time` in all, and checks it against the plain search.
pub fn measure(case: &Case, time: Duration) -> Result<Measurement, Error> {
    if let Some(stream) = std::iter::once(&case.input).chain(&case.queries).find(|path| is_stream(path)) {
        return Err(Error::unusable(stream.display(), "a benchmark reads its input many times; give a file"));
    }
    let (most, has_queries) = (case.options.context.threads(), case.open()?.are_queries());
    let plain = median_of(time, || if has_queries { case.plain_queries(most) } else { case.plain_mazes(most) })?;
    let summary = case.run(most, |batch| case.compare(&batch.rows, &plain.answers))?;
    if let Some(problem) = summary.problems.first() {
        return Err(problem.clone().into());
    }
    Ok(Measurement {
        case: case.name.clone(),
        moves: case.options.rules.moves.to_string(),
        unit: if has_queries { "queries" } else { "mazes" }.into(),
        rows: summary.rows(),
        cells: plain.cells,
        bytes: summary.input_bytes,
        plain_seconds: plain.seconds_per_row * summary.rows() as f64,
        checked: plain.answers.len() as u64,
        timings: case.timings(most, time)?,
    })
}

/// The middle one of a few runs. A slow search gets fewer, since it is too long for a cold start to matter.
fn median_of(time: Duration, run: impl Fn() -> Result<Plain, Error>) -> Result<Plain, Error> {
    const LONG_RUN: Duration = Duration::from_millis(50);
    let (start, mut runs) = (Instant::now(), Vec::new());
    while runs.is_empty() || runs.len() < LEAST_RUNS && start.elapsed() < LONG_RUN.max(time / 4) {
        runs.push(run()?);
    }
    runs.sort_by(|a, b| a.seconds_per_row.total_cmp(&b.seconds_per_row));
    Ok(runs.swap_remove((runs.len() - 1) / 2))
}

/// Floats may differ by as much as single precision allows.
fn agree(ours: Option<Answer<Cost>>, plain: Option<Answer<Cost>>) -> bool {
    match ours.zip(plain) {
        Some((Answer::Found(Cost::Real(ours)), Answer::Found(plain))) => (ours - plain.to_f64()).abs() <= 1e-5 * ours,
        _ => ours == plain,
    }
}

impl Case {
    pub fn open(&self) -> Result<Questions, Error> {
        Questions::open_with(
            std::slice::from_ref(&self.input),
            self.queries.as_deref(),
            &self.options.read,
            &self.table,
        )
    }

    fn run(&self, threads: usize, mut emit: impl FnMut(&Batch) -> Result<(), Error> + Send) -> Result<Summary, Error> {
        let options = SolveOptions { context: self.on(threads), ..self.options.clone() };
        self.open()?.run(&options, Some(TableFormat::Csv.into()), |batch, _| emit(batch))
    }

    /// Fails if a row of `table` differs from the answer that the plain search has for its id.
    fn compare(&self, table: &ResultRows, plain: &[Option<Answer<Cost>>]) -> Result<(), Error> {
        let plain = plain.iter().skip(table.first_id as usize);
        let mut rows = (table.first_id..).zip(table.answers.iter().zip(plain));
        let Some((id, (ours, plain))) = rows.find(|(_, (ours, plain))| !agree(**ours, **plain)) else {
            return Ok(());
        };
        let cause = format!("row {id} is {ours:?}, but a plain search gives {plain:?}; please report this");
        Err(Error::unusable(&self.name, cause))
    }

    /// Thread counts up to `most` take turns, so that a noisy moment falls on all of them alike.
    fn timings(&self, most: usize, time: Duration) -> Result<Vec<Timing>, Error> {
        let thread_counts = (0..).map(|power| 1 << power).take_while(|&threads| threads < most).chain([most]);
        let mut runs: Vec<(usize, Vec<f64>)> = thread_counts.map(|threads| (threads, Vec::new())).collect();
        let (start, mut rounds) = (Instant::now(), 0);
        while rounds < LEAST_RUNS || start.elapsed() < time {
            for (threads, seconds) in &mut runs {
                let start = Instant::now();
                self.run(*threads, |_| Ok(()))?;
                seconds.push(start.elapsed().as_secs_f64());
            }
            rounds += 1;
        }
        Ok(runs.into_iter().map(|(threads, seconds)| Timing::of(threads, seconds)).collect())
    }

    fn on(&self, threads: usize) -> Context {
        self.options.context.clone().with_threads(NonZero::new(threads))
    }

    /// The plain search gets our own reader, and as many threads.
    fn plain_mazes(&self, threads: usize) -> Result<Plain, Error> {
        let (start, mut answers, mut cells) = (Instant::now(), Vec::new(), 0);
        let mut input = Input::open(&self.input, &self.options.read)?;
        let solve = |search: &mut PlainSearch, job: Job| {
            let (mut records, mut answers, mut cells) = (job.records(), Vec::new(), 0);
            while let Some(record) = records.read() {
                let maze = &record.map_err(|fault| job.explain(&fault))?.maze;
                answers.push(Some(search.solve(maze, self.options.rules.moves)));
                cells += maze.grid.area() as u64;
            }
            Ok((answers, cells))
        };
        in_order(
            &self.on(threads),
            || input.next_job(),
            PlainSearch::default,
            solve,
            |(more_answers, more_cells)| {
                answers.extend(more_answers);
                cells += more_cells;
                Ok(())
            },
        )?;
        let rows = answers.len() as f64;
        Ok(Plain { answers, cells: Some(cells), seconds_per_row: start.elapsed().as_secs_f64() / rows })
    }

    /// The plain search runs on one thread, and is credited with perfect scaling.
    fn plain_queries(&self, threads: usize) -> Result<Plain, Error> {
        let records = self.open()?.pick_queries(0..PLAIN_QUERIES, &self.options.context)?;
        if records.is_empty() {
            return Err(Error::unusable(&self.name, "there is no query to time"));
        }
        let (start, mut search) = (Instant::now(), PlainSearch::default());
        let answers: Vec<_> =
            records.iter().map(|record| Some(search.solve(&record.maze, self.options.rules.moves))).collect();
        Ok(Plain {
            answers,
            cells: None,
            seconds_per_row: start.elapsed().as_secs_f64() / (records.len() * threads) as f64,
        })
    }
}
