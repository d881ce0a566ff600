//! The distances from each of some points to each of some others.

use std::ops::Range;

use rayon::prelude::*;

use super::map::Map;
use super::plan::Planner;
use crate::context::{Context, Progress, Unit};
use crate::error::Error;
use crate::grid::{Distance, Point};

/// A matrix of distances whose rows are worked out on demand, so that it need not fit in memory. Threads may share it.
///
/// ```
/// use mazemill::{Context, Distance, Map, Maze, Moves, Point};
///
/// let map = Map::new("S.#\n..T".parse::<Maze>()?.grid, Moves::Four);
/// let (points, context) = ([Point::new(0, 0), Point::new(1, 2)], Context::new());
/// let matrix = map.matrix(&points, &points, &context)?;
/// let steps = matrix.to_vec(&context, |distance| distance.map(Distance::steps))?;
/// assert_eq!(steps, [Some(0), Some(3), Some(3), Some(0)]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct Matrix<'a> {
    map: &'a Map,
    sources: &'a [Point],
    targets: &'a [Point],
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
        let row_work = Planner::new(&self.prepared, &self.run(context, None)).field_work();
        Ok(Matrix { map: self, sources, targets, row_work })
    }
}

impl Matrix<'_> {
    /// How many rows make a good call of [`Self::rows`]: well under a second of work, and a small part of a cache.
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
        self.map.with_searcher(|searcher| {
            for &source in &self.sources[rows] {
                let field = searcher.solver.field(self.map.grid(), &[source]);
                entries.extend(self.targets.iter().map(|&target| entry(field.get(target))));
            }
        });
        entries
    }

    /// As [`Self::rows`] for the whole matrix, on the threads of `context`.
    pub fn to_vec<T: Send>(
        &self,
        context: &Context,
        entry: impl Fn(Option<Distance>) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        /// Each thread works out this many blocks before they are gathered.
        const BLOCKS_PER_ROUND: usize = 16;
        let (rows, per_block) = (self.sources.len(), self.rows_per_block());
        if rows <= per_block {
            return context.check().map(|()| self.rows(0..rows, entry));
        }
        let mut all = Vec::with_capacity(rows * self.targets.len());
        let block = |first: usize| context.check().map(|()| self.rows(first..rows.min(first + per_block), &entry));
        context.install(|| {
            let per_round = per_block * BLOCKS_PER_ROUND * rayon::current_num_threads();
            for first in (0..rows).step_by(per_round) {
                let end = rows.min(first + per_round);
                let blocks: Result<Vec<_>, _> = (first..end).into_par_iter().step_by(per_block).map(block).collect();
                blocks?.iter_mut().for_each(|block| all.append(block));
                context.report(Progress { done: end as u64, total: Some(rows as u64), unit: Unit::Points })?;
            }
            Ok(())
        })?;
        Ok(all)
    }
}
