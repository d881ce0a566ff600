//! Solving files of mazes.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;

use super::Summary;
use super::ordered::{self, Work};
use crate::error::Error;
use crate::grid::{Answer, Direction, Expected, Moves, Question, Record, Table};
use crate::read::{Cause, Fault, Input, Job, ReadOptions};
use crate::solve::Solver;
use crate::write::{Column, Needs, ResultsCsv};

/// How to solve whole inputs.
#[derive(Clone)]
pub struct SolveOptions {
    /// Each thread gets a copy.
    pub solver: Solver,
    /// How to read the inputs.
    pub read: ReadOptions,
    /// What to compute.
    pub columns: Vec<Column>,
    /// Whether to write each batch's [`Batch::csv`].
    pub csv: bool,
    /// Whether to compare answers with the distances that the inputs state.
    pub check: bool,
    /// The most threads to use. The default is one for each core.
    pub threads: Option<NonZero<usize>>,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            solver: Solver::new(Moves::Four),
            read: ReadOptions::default(),
            columns: vec![Column::Id, Column::Distance, Column::Status],
            csv: true,
            check: false,
            threads: None,
        }
    }
}

/// The results of one job.
#[derive(Default)]
pub struct Batch {
    /// The answers.
    pub table: Table,
    /// The same as CSV rows. The first batch of a run starts with the header.
    pub csv: Vec<u8>,
    counts: Summary,
    /// The first few faults, and the job that can locate them.
    faults: Vec<Fault>,
    job: Option<Job>,
    is_first: bool,
}

/// Solves every maze of `inputs`, and hands the results to `emit` in order, with the summary so far.
///
/// ```
/// use mazemill::pipeline::{self, SolveOptions};
///
/// let mut csv = Vec::new();
/// let summary = pipeline::solve(&["data/sample.txt"], &SolveOptions::default(), |batch, _| {
///     csv.extend(&batch.csv);
///     Ok(())
/// })?;
/// assert!(csv.starts_with(b"id,distance,status\n0,7,found\n") && summary.is_clean());
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn solve(
    inputs: &[impl AsRef<Path> + Sync],
    options: &SolveOptions,
    mut emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (mut paths, mut input) = (inputs.iter(), None::<Input>);
    let next_job = || loop {
        if let Some(job) = input.as_mut().map(Input::next_job).transpose()?.flatten() {
            return Ok(Some(job));
        }
        let Some(path) = paths.next() else { return Ok(None) };
        input = Some(Input::open(path.as_ref(), &options.read)?);
    };
    let (mut next_id, mut is_first, mut summary) = (0, true, Summary::default());
    let number = |batch: &mut Batch| {
        (batch.table.first_id, batch.is_first) = (next_id, std::mem::take(&mut is_first));
        next_id += batch.table.answers.len() as u64;
    };
    let emit = |batch: &mut Batch| {
        summary.add_counts(&batch.counts);
        if let Some(job) = batch.job.take() {
            for fault in &batch.faults {
                summary.report(fault.cause.to_string(), |cause| job.problem_at(fault.offset, cause));
            }
        }
        emit(batch, &summary).map(ControlFlow::Continue)
    };
    let csv = ResultsCsv::new(&options.columns, options.solver.moves());
    let work = Solving { options, needs: Needs::of(&options.columns), csv };
    ordered::run(threads_for(inputs, options.threads), &work, next_job, number, emit)?;
    Ok(summary)
}

/// Starting a thread takes longer than solving one small file.
fn threads_for(inputs: &[impl AsRef<Path>], most: Option<NonZero<usize>>) -> usize {
    const SMALL_FILE_BYTES: u64 = 4096;
    let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= SMALL_FILE_BYTES);
    match inputs {
        [only] if is_small(only.as_ref()) => 1,
        _ => super::thread_count(most),
    }
}

struct Solving<'a> {
    options: &'a SolveOptions,
    needs: Needs,
    csv: ResultsCsv,
}

impl Work for Solving<'_> {
    type Job = Job;
    type Batch = Batch;
    type Worker = (Solver, Vec<Direction>);

    fn worker(&self) -> Self::Worker {
        (self.options.solver.clone(), Vec::new())
    }

    fn work(&self, (solver, spare_path): &mut Self::Worker, job: Job, batch: &mut Batch) -> Result<(), Error> {
        batch.table.clear();
        batch.faults.clear();
        job.input_name().clone_into(&mut batch.table.file);
        batch.counts = Summary { input_bytes: job.input_bytes(), ..Summary::default() };
        let mut records = job.records();
        while let Some(record) = records.read() {
            match record {
                Ok(record) => {
                    let (answer, expected) =
                        (self.answer(solver, spare_path, record, &mut batch.table), record.expected);
                    if let Some(expected) = expected.filter(|_| self.options.check) {
                        batch.check(expected, answer, records.offset());
                    }
                }
                Err(fault) => batch.push_invalid(fault, self.needs),
            }
        }
        batch.counts.count(&batch.table.answers);
        batch.job = (!batch.faults.is_empty()).then_some(job);
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        batch.csv.clear();
        if self.options.csv {
            if batch.is_first {
                batch.csv.extend(self.csv.header());
            }
            self.csv.encode(&batch.table, &mut batch.csv);
        }
        Ok(())
    }

    fn bytes(batch: &Batch) -> usize {
        batch.table.bytes() + batch.csv.len() + batch.job.as_ref().map_or(0, |job| job.input_bytes() as usize)
    }
}

impl Solving<'_> {
    #[inline(always)]
    fn answer(
        &self,
        solver: &mut Solver,
        spare_path: &mut Vec<Direction>,
        record: &Record,
        table: &mut Table,
    ) -> Answer {
        let (maze, needs) = (&record.maze, self.needs);
        // Only the path tells which of several targets is the nearest.
        let find_target = needs.questions && maze.targets.len() > 1;
        spare_path.clear();
        let path = if needs.paths { &mut table.paths.items } else { spare_path };
        let start = path.len();
        let answer = if needs.paths || find_target { solver.path(maze, path) } else { solver.solve(maze) };
        table.answers.push(Some(answer));
        if needs.questions {
            let reached =
                (find_target && answer.distance().is_some()).then(|| maze.source.follow(&path[start..]).last());
            let (rows, cols, target) =
                (maze.grid.rows(), maze.grid.cols(), reached.flatten().unwrap_or(maze.targets[0]));
            table.questions.push(Some(Question { rows, cols, source: maze.source, target, expected: record.expected }));
        }
        if needs.paths {
            table.paths.close();
        }
        if needs.names {
            table.names.items.extend(record.name.bytes());
            table.names.close();
        }
        answer
    }
}

impl Batch {
    fn push_invalid(&mut self, fault: Fault, needs: Needs) {
        self.table.answers.push(None);
        self.table.questions.extend(needs.questions.then_some(None));
        self.table.names.close();
        self.table.paths.close();
        self.note(fault);
    }

    fn check(&mut self, expected: Expected, answer: Answer, offset: usize) {
        self.counts.checked += 1;
        if !expected.matches(answer) {
            self.counts.mismatched += 1;
            self.note(Cause::Mismatch { expected, answer }.at(offset));
        }
    }

    fn note(&mut self, fault: Fault) {
        if self.faults.len() < Summary::MAX_PROBLEMS && self.faults.iter().all(|known| known.cause != fault.cause) {
            self.faults.push(fault);
        }
    }
}
