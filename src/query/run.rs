//! Answering a list of queries that is in memory.

use rayon::prelude::*;

use super::{KeepGoing, LIST_QUERIES, Map, Method, Searcher, answer_lists};
use crate::context::Context;
use crate::error::Error;
use crate::grid::{Answer, Grid, Query};
use crate::search::{Rules, Solver};

/// How to [`answer`] queries.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QueryOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// The threads, the progress and the way to stop.
    pub context: Context,
    /// The method to use. The default is whichever will be sooner.
    pub method: Option<Method>,
}

/// Answers every query on one map, in order. Ends outside the grid count as walls.
///
/// It fails only if it is stopped, or if the threads cannot be started.
///
/// ```
/// use mazemill::query::{self, QueryOptions};
/// use mazemill::{Maze, Point, Query};
///
/// let grid = "S.#\n..T".parse::<Maze>()?.grid;
/// let queries = [(0, 1), (1, 2)].map(|(row, col)| Query { source: Point::new(0, 0), target: Point::new(row, col) });
/// let answers = query::answer(&grid, &queries, &QueryOptions::default())?;
/// assert_eq!([answers[0].steps(), answers[1].steps()], [Some(1), Some(3)]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn answer(grid: &Grid, queries: &[Query], options: &QueryOptions) -> Result<Vec<Answer>, Error> {
    let QueryOptions { rules, context, method } = options;
    let (solver, keep_going): (_, KeepGoing) = (&Solver::new(*rules), &|| context.check().is_ok());
    let (map, mut all) = (Map::new(grid.clone()), Vec::with_capacity(queries.len()));
    context.install(|| {
        for block in queries.chunks(map.block_queries()) {
            let lists: Vec<&[Query]> = block.chunks(LIST_QUERIES).collect();
            let answers = answer_lists(*method, &mut Searcher::new(solver), &map, &lists, keep_going)?;
            all.par_extend((0..block.len()).into_par_iter().with_min_len(LIST_QUERIES).map(|i| answers.get(i)));
        }
        Ok(all)
    })
}
