//! Turning one job of mazes into its rows.

use super::batch::{Batch, Plan};
use super::ordered::Work;
use crate::error::{Cause, Error};
use crate::grid::{Answer, Cost, Direction, Expected, Maze, Point, Record};
use crate::read::Job;
use crate::search::{BatchSolver, Solver};
use crate::table::results::{Question, ResultRows};

pub(super) struct Solving<'a>(pub Plan<'a>);

impl Work for Solving<'_> {
    type Job = Job;
    type Batch = Batch;
    /// With room for a path.
    type Worker = (Solver, Vec<Direction>);

    fn worker(&self) -> Self::Worker {
        (Solver::new(self.0.options.rules), Vec::new())
    }

    fn work(&self, (solver, path): &mut Self::Worker, job: Job, batch: &mut Batch) -> Result<(), Error> {
        batch.start(self.0, job.input_name(), job.input_bytes());
        batch.has_floats = job.cost_kind().is_some_and(|kind| !kind.is_whole);
        self.solve_grids(solver, path, &job, batch)?;
        batch.kept = job.kept()?;
        job.check_intact()?;
        batch.finish(job.input_bytes(), move |offset, cause| job.problem_at(offset, cause));
        Ok(())
    }

    fn encode(&self, batch: &mut Batch) -> Result<(), Error> {
        batch.encode(self.0)
    }

    fn bytes(batch: &Batch) -> usize {
        batch.bytes()
    }
}

/// A distance that a record states, with the record's row in its batch and its offset in its job.
type Stated = (Expected, usize, usize);

impl Solving<'_> {
    fn solve_grids(
        &self,
        solver: &mut Solver,
        path: &mut Vec<Direction>,
        job: &Job,
        batch: &mut Batch,
    ) -> Result<(), Error> {
        let (mut records, mut solving, mut stated) = (job.records(), BatchSolver::new(solver), Vec::new());
        let wants_only_answers = self.0.needs.are_only_answers();
        while let Some(record) = records.read() {
            let record = match record {
                Ok(record) => record,
                Err(fault) => {
                    catch_up(&mut solving, &mut stated, batch);
                    batch.push_invalid(fault, b"");
                    continue;
                }
            };
            if !record.maze.grid.suits(self.0.options.rules.moves) {
                return Err(Error::unusable(job.input_name(), Cause::DiagonalInDrawing));
            }
            if wants_only_answers {
                solving.push_cheapest(&record.maze, &mut batch.rows.answers, None);
            } else {
                self.push_row(&mut solving, path, record, &mut batch.rows);
            }
            if let Some(frame) = &record.frame {
                catch_up(&mut solving, &mut stated, batch);
                batch.rows.put_in_frame(batch.rows.answers.len() - 1, frame);
            }
            if matches!(batch.rows.answers.last(), Some(Some(Answer::Blocked))) {
                batch.counts.both_ends_on_zero += u64::from(has_both_ends_on_zero(job, &record.maze));
            }
            if let Some(expected) = record.expected.filter(|_| self.0.options.check) {
                stated.push((expected.for_grid(&record.maze.grid), batch.rows.answers.len() - 1, records.offset()));
            }
        }
        catch_up(&mut solving, &mut stated, batch);
        Ok(())
    }

    #[inline(never)]
    fn push_row(
        &self,
        solving: &mut BatchSolver,
        path: &mut Vec<Direction>,
        record: &Record,
        results: &mut ResultRows,
    ) {
        let (maze, (answers, paths)) = (&record.maze, results.answers_and_paths());
        let mut target = maze.targets[0];
        // Only the path tells which of several targets is the nearest.
        if self.0.needs.questions && maze.targets.len() > 1 {
            // Paths are added in order.
            paths.into_iter().for_each(|paths| solving.finish_cheapest(answers, Some(paths)));
            path.clear();
            let answer = solving.solver().cheapest(&maze.grid, maze.source, &maze.targets, Some(path));
            target = reached_target(maze, answer, path);
            results.push_with_path(Some(answer), path.iter().copied());
        } else {
            solving.push_cheapest(maze, answers, paths);
        }
        let (rows, cols, source) = (maze.grid.rows(), maze.grid.cols(), maze.source);
        results.describe(Question { rows, cols, source, target, expected: record.expected }, record.name.as_bytes());
    }
}

/// Fills in the answers and paths that were held back, and checks the distances that were `stated` for them.
fn catch_up(solving: &mut BatchSolver, stated: &mut Vec<Stated>, batch: &mut Batch) {
    let (answers, paths) = batch.rows.answers_and_paths();
    solving.finish_cheapest(answers, paths);
    for (expected, row, offset) in stated.drain(..) {
        batch.check(expected, batch.rows.answers[row].expect("a record that was read has an answer"), offset);
    }
}

/// Where `path` ends, or the first target if there is no path.
fn reached_target(maze: &Maze, answer: Answer<Cost>, path: &[Direction]) -> Point {
    answer.distance().and(maze.source.follow(path).last()).unwrap_or(maze.targets[0])
}

#[cold]
fn has_both_ends_on_zero(job: &Job, maze: &Maze) -> bool {
    job.assumes_one_is_open() && !maze.targets.iter().chain([&maze.source]).any(|&end| maze.grid.is_open(end))
}
