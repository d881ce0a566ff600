//! Turning one job of mazes into its rows.

use super::batch::{Batch, Plan};
use super::ordered::Work;
use crate::error::{Cause, Error};
use crate::grid::{Answer, Direction, Maze, Moves, Point, Record};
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
        if job.is_drawing() && solver.moves() != Moves::Four {
            return Err(Error::unusable(job.input_name(), Cause::DiagonalInDrawing));
        }
        self.solve_grids(solver, path, &job, batch);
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

impl Solving<'_> {
    fn solve_grids(&self, solver: &mut Solver, path: &mut Vec<Direction>, job: &Job, batch: &mut Batch) {
        let (mut records, mut solving) = (job.records(), BatchSolver::new(solver));
        let wants_only_answers = self.0.needs.are_only_answers() && !self.0.options.check && !job.is_drawing();
        while let Some(record) = records.read() {
            let record = match record {
                Ok(record) => record,
                Err(fault) => {
                    batch.push_invalid(fault, b"");
                    continue;
                }
            };
            let stated = record.expected.filter(|_| self.0.options.check);
            if wants_only_answers {
                solving.push(&record.maze, &mut batch.rows.answers);
            } else {
                self.push_row(&mut solving, path, record, &mut batch.rows);
            }
            let answer = batch.rows.answers.last().copied().flatten();
            if answer == Some(Answer::Blocked) {
                batch.counts.both_ends_on_zero += u64::from(has_both_ends_on_zero(job, &record.maze));
            }
            if let Some((stated, answer)) = stated.zip(answer) {
                batch.check(stated, answer, records.offset());
            }
        }
        solving.finish(&mut batch.rows.answers);
    }

    #[inline(never)]
    fn push_row(
        &self,
        solving: &mut BatchSolver,
        path: &mut Vec<Direction>,
        record: &Record,
        results: &mut ResultRows,
    ) {
        let (maze, needs) = (&record.maze, self.0.needs);
        // Only the path tells which of several targets is the nearest.
        let finds_target = needs.questions && maze.targets.len() > 1;
        let mut target = maze.targets[0];
        if needs.paths || finds_target || record.is_drawing {
            path.clear();
            let answer = solving.solver().path(maze, path);
            if finds_target {
                target = reached_target(maze, answer, path);
            }
            record.keep_own_steps(path);
            results.push_with_path(Some(record.own_answer(answer)), path.iter().copied());
        } else if self.0.options.check {
            results.answers.push(Some(solving.solver().solve(maze)));
        } else {
            solving.push(maze, &mut results.answers);
        }
        let ([rows, cols], [source, target]) =
            (record.own_size(), [maze.source, target].map(|end| record.own_cell(end)));
        results.describe(Question { rows, cols, source, target, expected: record.expected }, record.name.as_bytes());
    }
}

/// Where `path` ends, or the first target if there is no path.
fn reached_target(maze: &Maze, answer: Answer, path: &[Direction]) -> Point {
    answer.distance().and(maze.source.follow(path).last()).unwrap_or(maze.targets[0])
}

#[cold]
fn has_both_ends_on_zero(job: &Job, maze: &Maze) -> bool {
    job.assumes_one_is_open() && !maze.targets.iter().chain([&maze.source]).any(|&end| maze.grid.is_open(end))
}
