//! The distances from each of some points to each of some others.

use std::ops::Range;

use rayon::prelude::*;

use super::block::scatter;
use super::map::Map;
use super::plan::{MatrixPlan, Planner, Sample};
use super::prepared::Method;
use crate::context::{Context, Unit};
use crate::error::Error;
use crate::grid::{Cost, Distance, Point, Query};

/// A matrix of distances whose rows are worked out on demand, so that it need not fit in memory. Threads may share it.
/// [`Entries::fill`](super::Entries::fill) works out a whole one in parallel.
///
/// ```
/// use mazemill::{Context, Cost, Map, Maze, Moves, Point};
///
/// let map = Map::new("S.#\n..T".parse::<Maze>()?.grid, Moves::Four);
/// let (points, context) = ([Point::new(0, 0), Point::new(1, 2)], Context::new());
/// let matrix = map.matrix(&points, &points, &context)?;
/// let steps = matrix.rows(0..2, |distance| distance.and_then(Cost::whole));
/// assert_eq!(steps, [Some(0), Some(3), Some(3), Some(0)]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Matrix<'a> {
    map: &'a Map,
    sources: &'a [Point],
    targets: &'a [Point],
    plan: MatrixPlan,
    /// For [`MatrixPlan::FieldsOfTargets`], the entries of each column.
    columns: Vec<Vec<Option<Cost>>>,
    /// About the work of one row.
    row_work: u64,
}

impl Map {
    /// Prepares the matrix with a row for each source and a column for each target. It fails only if it is stopped, or
    /// if threads cannot be started.
    pub fn matrix<'a>(
        &'a self,
        sources: &'a [Point],
        targets: &'a [Point],
        context: &Context,
    ) -> Result<Matrix<'a>, Error> {
        let run = self.run(context, sources.len(), Unit::Points);
        run.advance(0)?;
        let (map, entries) = (&self.prepared, sources.len().saturating_mul(targets.len()));
        let query = |turn: usize| {
            let entry = scatter(turn, entries);
            Query { source: sources[entry / targets.len()], target: targets[entry % targets.len()] }
        };
        let sample = self.with_searcher(|searcher| {
            Sample::take(map, searcher, [entries, entries.div_ceil(16)], |searcher, turn| {
                self.answer(searcher, query(turn))
            })
        });
        let (plan, row_work) = Planner::new(map, &run).for_matrix(sources, targets, sample)?;
        let column = |&target: &Point| {
            run.advance(0).map(|()| {
                self.with_searcher(|searcher| {
                    let field = searcher.solver.field(self.grid(), &[target]);
                    sources.iter().map(|&source| field.cost(source)).collect()
                })
            })
        };
        let columns = match plan {
            MatrixPlan::FieldsOfTargets => context.install(|| targets.par_iter().map(column).collect())?,
            _ => Vec::new(),
        };
        Ok(Matrix { map: self, sources, targets, plan, columns, row_work })
    }
}

impl Matrix<'_> {
    /// How many rows make a good call of [`Self::rows`]: about a millisecond of work, and no more than a cache holds.
    pub fn rows_per_block(&self) -> usize {
        const BLOCK_WORK: u64 = 1_000_000;
        const BLOCK_ENTRIES: usize = 1 << 16;
        ((BLOCK_WORK / self.row_work.max(1)) as usize).min(BLOCK_ENTRIES / self.targets.len().max(1)).max(1)
    }

    /// Some rows, one after another, worked out on this thread. `entry` makes each item from its distance, which is
    /// `None` where there is no path or a point is not open.
    ///
    /// # Panics
    /// If `rows` goes past the last source.
    pub fn rows<T>(&self, rows: Range<usize>, entry: impl Fn(Option<Cost>) -> T) -> Vec<T> {
        let (mut entries, mut labelled) = (Vec::with_capacity(rows.len() * self.targets.len()), Vec::new());
        self.map.with_searcher(|searcher| {
            for index in rows {
                let (source, targets) = (self.sources[index], self.targets.iter().copied());
                let method = match &self.plan {
                    MatrixPlan::Each => {
                        let answers = targets.map(|target| self.map.answer(searcher, Query { source, target }));
                        entries.extend(answers.map(|answer| entry(answer.distance())));
                        continue;
                    }
                    MatrixPlan::Fields => {
                        let field = searcher.solver.field_from(self.map.grid(), source);
                        entries.extend(targets.map(|target| entry(field.cost(target))));
                        Method::SharedEnds
                    }
                    MatrixPlan::FieldsOfTargets => {
                        entries.extend(self.columns.iter().map(|column| entry(column[index])));
                        Method::SharedEnds
                    }
                    MatrixPlan::Labels(labels) => {
                        labelled.resize(self.targets.len(), Distance::NONE);
                        labels.fill_row(index, &mut labelled);
                        let known = |&found: &Distance| (found.unit != Distance::NONE.unit).then_some(found.into());
                        entries.extend(labelled.iter().map(known).map(&entry));
                        Method::Separators
                    }
                };
                searcher.answered[method as usize] += self.targets.len() as u64;
            }
        });
        entries
    }
}
