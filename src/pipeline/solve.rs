//! Solving files of mazes.

use std::num::NonZero;
use std::path::Path;

use super::batch::{Batch, Tally};
use super::ordered::Work;
use super::shard_jobs::Jobs;
use super::{Shard, Summary};
use crate::error::Error;
use crate::grid::{Answer, Direction, Maze, Moves, Point, Question, Record, Table};
use crate::read::{Job, ReadOptions};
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
    /// The part of the run to do, if not all of it.
    pub shard: Option<Shard>,
    /// The id of the first row. If it is given, a shard is solved without reading the records before it.
    pub first_id: Option<u64>,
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
            shard: None,
            first_id: None,
            threads: None,
        }
    }
}

impl SolveOptions {
    pub(super) fn csv_writer(&self) -> Option<ResultsCsv> {
        self.csv.then(|| ResultsCsv::new(&self.columns, self.solver.moves()))
    }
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
    emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
) -> Result<Summary, Error> {
    let (threads, shard) = (threads_for(inputs, options.threads), options.shard.unwrap_or(Shard::WHOLE));
    let read = ReadOptions { drawings: true, ..options.read.clone() };
    let first_id = match options.first_id {
        Some(id) => id,
        None if shard.index() == 0 => 0,
        None => Jobs::before(inputs, &read, shard)?.count(threads)?,
    };
    let mut jobs = Jobs::of(inputs, &read, shard)?;
    let work = Solving { options, needs: Needs::of(&options.columns), csv: options.csv_writer() };
    let mut tally = Tally::starting_at(first_id);
    tally.run(threads, &work, || jobs.next(), emit)?;
    Ok(tally.summary)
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
    csv: Option<ResultsCsv>,
}

impl Work for Solving<'_> {
    type Job = Job;
    type Batch = Batch;
    type Worker = (Solver, Vec<Direction>);

    fn worker(&self) -> Self::Worker {
        (self.options.solver.clone(), Vec::new())
    }

    fn work(&self, (solver, spare_path): &mut Self::Worker, job: Job, batch: &mut Batch) -> Result<(), Error> {
        batch.start(job.input_name(), job.input_bytes());
        if job.is_drawing() {
            return self.work_on_drawings(solver, job, batch);
        }
        let mut records = job.records();
        while let Some(record) = records.read() {
            match record {
                Ok(record) => {
                    let (answer, expected) =
                        (self.answer(solver, spare_path, record, &mut batch.table), record.expected);
                    if answer == Answer::Blocked {
                        batch.counts.both_ends_on_zero += u64::from(has_both_ends_on_zero(&job, &record.maze));
                    }
                    if let Some(expected) = expected.filter(|_| self.options.check) {
                        batch.check(expected, answer, records.offset());
                    }
                }
                Err(fault) => batch.push_invalid(fault, self.needs),
            }
        }
        job.check_intact()?;
        batch.finish(job.input_bytes(), move |offset, cause| job.problem_at(offset, cause));
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        batch.encode(self.csv.as_ref());
        Ok(())
    }

    fn bytes(batch: &Batch) -> usize {
        batch.bytes()
    }
}

#[cold]
fn has_both_ends_on_zero(job: &Job, maze: &Maze) -> bool {
    job.assumes_one_is_open() && !maze.targets.iter().chain([&maze.source]).any(|&end| maze.grid.is_open(end))
}

impl Solving<'_> {
    /// Solves the grids that drawings are read as, and gives the answers in the drawings' own cells.
    #[inline(never)]
    fn work_on_drawings(&self, solver: &mut Solver, job: Job, batch: &mut Batch) -> Result<(), Error> {
        if solver.moves() != Moves::Four {
            return Err(Error::unusable(job.input_name(), "a drawing has no diagonal steps; use --moves 4"));
        }
        let (mut records, mut path) = (job.records(), Vec::new());
        let halve = |point: Point| Point::new(point.row / 2, point.col / 2);
        while let Some(record) = records.read() {
            let Some(Record { maze, name, .. }) = record.map_err(|fault| batch.push_invalid(fault, self.needs)).ok()
            else {
                continue;
            };
            path.clear();
            let (mut answer, table) = (solver.path(maze, &mut path), &mut batch.table);
            if let Answer::Found(distance) = &mut answer {
                distance.unit /= 2;
            }
            let target = halve(answer.distance().and(maze.source.follow(&path).last()).unwrap_or(maze.targets[0]));
            let (rows, cols, source) = (maze.grid.rows() / 2, maze.grid.cols() / 2, halve(maze.source));
            table.answers.push(Some(answer));
            table.questions.extend(self.needs.questions.then_some(Some(Question {
                rows,
                cols,
                source,
                target,
                expected: None,
            })));
            table.paths.items.extend(path.iter().step_by(2).filter(|_| self.needs.paths));
            table.paths.close();
            table.names.items.extend(name.bytes().filter(|_| self.needs.names));
            table.names.close();
        }
        job.check_intact()?;
        batch.finish(job.input_bytes(), move |offset, cause| job.problem_at(offset, cause));
        Ok(())
    }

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
