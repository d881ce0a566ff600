//! The distances from each of some points to each of some others.

use std::ops::Range;

use super::block::scatter;
use super::map::Map;
use super::plan::{MatrixPlan, Planner, Sample};
use super::prepared::Method;
use super::searcher::Searcher;
use crate::context::Context;
use crate::error::Error;
use crate::grid::{Distance, Point, Query};

/// A matrix of distances whose rows are worked out on demand, so that it need not fit in memory. Threads may share it.
/// [`Entries::fill`](super::Entries::fill) works out a whole one in parallel.
///
/// ```
/// use mazemill::{Context, Distance, Map, Maze, Moves, Point};
///
/// let map = Map::new("S.#\n..T".parse::<Maze>()?.grid, Moves::Four);
/// let (points, context) = ([Point::new(0, 0), Point::new(1, 2)], Context::new());
/// let matrix = map.matrix(&points, &points, &context)?;
/// let steps = matrix.rows(0..2, |distance| distance.map(Distance::steps));
/// assert_eq!(steps, [Some(0), Some(3), Some(3), Some(0)]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Matrix<'a> {
    map: &'a Map,
    sources: &'a [Point],
    targets: &'a [Point],
    plan: MatrixPlan,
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
        context.check()?;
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
        let (plan, row_work) = Planner::new(map, &self.run(context, None)).for_matrix(sources, targets, sample)?;
        Ok(Matrix { map: self, sources, targets, plan, row_work })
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
    pub fn rows<T>(&self, rows: Range<usize>, entry: impl Fn(Option<Distance>) -> T) -> Vec<T> {
        let mut entries = Vec::with_capacity(rows.len() * self.targets.len());
        let mut row = vec![Distance::NONE; self.targets.len()];
        self.map.with_searcher(|searcher| {
            for index in rows {
                self.fill_row(searcher, index, &mut row);
                entries.extend(
                    row.iter().map(|&distance| entry((distance.unit != Distance::NONE.unit).then_some(distance))),
                );
            }
        });
        entries
    }

    fn fill_row(&self, searcher: &mut Searcher, index: usize, row: &mut [Distance]) {
        let (source, entries) = (self.sources[index], row.iter_mut().zip(self.targets));
        let method = match &self.plan {
            MatrixPlan::Each => {
                let mut answer = |target| self.map.answer(searcher, Query { source, target });
                return entries
                    .for_each(|(entry, &target)| *entry = answer(target).distance().unwrap_or(Distance::NONE));
            }
            MatrixPlan::Fields => {
                let field = searcher.solver.field(self.map.grid(), &[source]);
                entries.for_each(|(entry, &target)| *entry = field.get(target).unwrap_or(Distance::NONE));
                Method::SharedEnds
            }
            MatrixPlan::Labels(labels) => {
                labels.fill_row(index, row);
                Method::Separators
            }
        };
        searcher.answered[method as usize] += row.len() as u64;
    }
}
