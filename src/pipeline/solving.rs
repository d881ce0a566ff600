//! Turning one job of mazes into its rows.

use super::SolveOptions;
use super::batch::Batch;
use super::ordered::Work;
use crate::error::Error;
use crate::error::message;
use crate::grid::{Answer, Direction, Maze, Moves, Point, Question, Record, Table};
use crate::read::Job;
use crate::search::{BatchSolver, Solver};
use crate::write::{Needs, ResultsCsv};

pub(super) struct Solving<'a> {
    options: &'a SolveOptions,
    needs: Needs,
    csv: Option<ResultsCsv>,
}

impl Work for Solving<'_> {
    type Job = Job;
    type Batch = Batch;
    /// With room for a path that is not to be written.
    type Worker = (Solver, Vec<Direction>);

    fn worker(&self) -> Self::Worker {
        (Solver::new(self.options.rules), Vec::new())
    }

    fn work(&self, (solver, spare_path): &mut Self::Worker, job: Job, batch: &mut Batch) -> Result<(), Error> {
        batch.start(job.input_name(), job.input_bytes());
        if job.is_drawing() {
            self.solve_drawings(solver, spare_path, &job, batch)?;
        } else {
            self.solve_grids(solver, spare_path, &job, batch);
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

impl<'a> Solving<'a> {
    pub fn new(options: &'a SolveOptions) -> Self {
        Self { options, needs: Needs::of(&options.columns), csv: options.csv_writer() }
    }

    fn solve_grids(&self, solver: &mut Solver, spare_path: &mut Vec<Direction>, job: &Job, batch: &mut Batch) {
        let (mut records, mut solving) = (job.records(), BatchSolver::new(solver));
        let wants_only_answers = self.needs == Needs::default() && !self.options.check;
        while let Some(record) = records.read() {
            let record = match record {
                Ok(record) => record,
                Err(fault) => {
                    batch.push_invalid(fault, self.needs);
                    continue;
                }
            };
            let stated = record.expected.filter(|_| self.options.check);
            if wants_only_answers {
                solving.push(&record.maze, &mut batch.table.answers);
            } else {
                self.push_row(&mut solving, spare_path, record, &mut batch.table);
            }
            let answer = batch.table.answers.last().copied().flatten();
            if answer == Some(Answer::Blocked) {
                batch.counts.both_ends_on_zero += u64::from(has_both_ends_on_zero(job, &record.maze));
            }
            if let Some((stated, answer)) = stated.zip(answer) {
                batch.check(stated, answer, records.offset());
            }
        }
        solving.finish(&mut batch.table.answers);
    }

    #[inline(never)]
    fn push_row(&self, solving: &mut BatchSolver, spare_path: &mut Vec<Direction>, record: &Record, table: &mut Table) {
        let (maze, needs) = (&record.maze, self.needs);
        // Only the path tells which of several targets is the nearest.
        let finds_target = needs.questions && maze.targets.len() > 1;
        let mut target = maze.targets[0];
        if needs.paths || finds_target {
            spare_path.clear();
            let path = if needs.paths { &mut table.paths.items } else { spare_path };
            let (start, answer) = (path.len(), solving.solver().path(maze, path));
            if finds_target {
                target = reached_target(maze, answer, &path[start..]);
            }
            table.answers.push(Some(answer));
        } else if self.options.check {
            table.answers.push(Some(solving.solver().solve(maze)));
        } else {
            solving.push(maze, &mut table.answers);
        }
        let (rows, cols) = (maze.grid.rows(), maze.grid.cols());
        self.close_row(table, Question { rows, cols, source: maze.source, target, expected: record.expected }, record);
    }

    /// Solves the grids that drawings are read as, and gives the answers in the drawings' own cells.
    fn solve_drawings(
        &self,
        solver: &mut Solver,
        path: &mut Vec<Direction>,
        job: &Job,
        batch: &mut Batch,
    ) -> Result<(), Error> {
        if solver.moves() != Moves::Four {
            return Err(Error::unusable(
                job.input_name(),
                message! { "a drawing has no diagonal steps; use " [Moves = 4] },
            ));
        }
        let (mut records, halve) = (job.records(), |point: Point| Point::new(point.row / 2, point.col / 2));
        while let Some(record) = records.read() {
            let Ok(record) = record.map_err(|fault| batch.push_invalid(fault, self.needs)) else { continue };
            let (maze, table) = (&record.maze, &mut batch.table);
            path.clear();
            let mut answer = solver.path(maze, path);
            if let Answer::Found(distance) = &mut answer {
                distance.unit /= 2;
            }
            table.answers.push(Some(answer));
            table.paths.items.extend(path.iter().step_by(2).filter(|_| self.needs.paths));
            let (rows, cols) = (maze.grid.rows() / 2, maze.grid.cols() / 2);
            let [source, target] = [maze.source, reached_target(maze, answer, path)].map(halve);
            self.close_row(table, Question { rows, cols, source, target, expected: None }, record);
        }
        Ok(())
    }

    /// Completes a row whose answer and steps are in.
    #[inline(always)]
    fn close_row(&self, table: &mut Table, question: Question, record: &Record) {
        if self.needs.questions {
            table.questions.push(Some(question));
        }
        if self.needs.paths {
            table.paths.close();
        }
        if self.needs.names {
            table.names.items.extend(record.name.bytes());
            table.names.close();
        }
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
