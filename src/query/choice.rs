//! The choice between searching each query and dividing the map.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::single::{Map, Searcher};
use super::{Answers, KeepGoing, separator};
use crate::error::Error;
use crate::grid::{Answer, Grid, Query};
use crate::solve::Solver;

/// A way to answer a list of queries. Both give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A search for each query.
    Single,
    /// All the queries at once, dividing the map at separators.
    Separators,
}

/// Answers every query on one map, on at most `threads` threads. Ends outside the grid count as walls.
///
/// ```
/// use mazemill::{Maze, Moves, Point, Query, Solver, query};
///
/// let grid = "S.#\n..T".parse::<Maze>()?.grid;
/// let queries = [(0, 1), (1, 2)].map(|(row, col)| Query { source: Point::new(0, 0), target: Point::new(row, col) });
/// let answers = query::answer(&Solver::new(Moves::Four), &grid, &queries, 2, &|| true)?;
/// assert_eq!([answers[0].steps(), answers[1].steps()], [Some(1), Some(3)]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn answer(
    solver: &Solver,
    grid: &Grid,
    queries: &[Query],
    threads: usize,
    keep_going: KeepGoing,
) -> Result<Vec<Answer>, Error> {
    answer_by(None, solver, grid, queries, threads, keep_going)
}

/// As [`answer`], by a given method: for tests and benchmarks.
pub fn answer_by(
    method: Option<Method>,
    solver: &Solver,
    grid: &Grid,
    queries: &[Query],
    threads: usize,
    keep_going: KeepGoing,
) -> Result<Vec<Answer>, Error> {
    const LIST_QUERIES: usize = 1 << 15;
    let (map, mut all) = (Map::new(grid.clone()), Vec::with_capacity(queries.len()));
    rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build()?.install(|| {
        for block in queries.chunks(map.block_queries()) {
            let lists: Vec<&[Query]> = block.chunks(LIST_QUERIES).collect();
            let answers = answer_lists(method, &mut Searcher::new(solver), &map, &lists, keep_going)?;
            all.par_extend((0..block.len()).into_par_iter().with_min_len(LIST_QUERIES).map(|i| answers.get(i)));
        }
        Ok(all)
    })
}

impl Map {
    /// How many queries to take at a time. The map is divided anew for each block, so a block should outweigh that;
    /// a query takes about 50 bytes while it is in one.
    pub fn block_queries(&self) -> usize {
        (256 * self.grid.open_cells()).clamp(1 << 19, 10 << 20)
    }
}

/// Answers one block, given as consecutive lists, on the current rayon pool.
pub(crate) fn answer_lists(
    method: Option<Method>,
    searcher: &mut Searcher,
    map: &Map,
    lists: &[&[Query]],
    keep_going: KeepGoing,
) -> Result<Answers, Error> {
    /// So few queries are searched on this thread, with no more ado.
    const FEW: usize = 4;
    let count = lists.iter().map(|list| list.len()).sum();
    let (answers, all) = (Answers::new(count), || lists.iter().copied().flatten().copied());
    let budget = match method {
        None if count <= FEW => {
            all().enumerate().for_each(|(i, query)| answers.set(i, searcher.search(map, query, None)));
            return Ok(answers);
        }
        None => separator::expected_time(&map.grid, searcher.solver.moves(), lists),
        Some(Method::Single) => Duration::MAX,
        Some(Method::Separators) => Duration::ZERO,
    };
    // Few searches take less than this, so a long list needs no trial.
    let least = Duration::from_nanos(100 + map.grid.area() as u64 / 1000);
    let is_worth_trying = least * (count as u32) < budget;
    if !(is_worth_trying && search_each(searcher, map, &all().collect::<Vec<_>>(), budget, &answers, keep_going)?) {
        separator::answer(&searcher.solver, &map.grid, lists, &answers, keep_going)?;
    }
    Ok(answers)
}

/// Searches each query, unless the pace shows that the rest would take one core more than `budget`. Returns whether
/// it finished. The queries are taken in a scattered order, so that the first few stand for them all.
fn search_each(
    searcher: &mut Searcher,
    map: &Map,
    queries: &[Query],
    budget: Duration,
    answers: &Answers,
    keep_going: KeepGoing,
) -> Result<bool, Error> {
    /// A prime above any count, so that its multiples visit every query once.
    const SCATTER: u64 = 2_654_435_761;
    /// The share of the budget that is spent before the pace is trusted.
    const TRIAL: f64 = 1.0 / 32.0;
    let (next, start, threads) = (AtomicUsize::new(0), Instant::now(), rayon::current_num_threads());
    let take_turns = |searcher: &mut Searcher| loop {
        let turn = next.fetch_add(1, Relaxed);
        if turn >= queries.len() {
            return Ok(true);
        }
        let spent = start.elapsed().as_secs_f64() * threads as f64 / budget.as_secs_f64();
        if turn > 2 * threads && spent > TRIAL && spent * (queries.len() - turn) as f64 > turn as f64 {
            next.store(queries.len(), Relaxed);
            return Ok(false);
        }
        if !keep_going() {
            return Err(Error::Stopped);
        }
        let i = (turn as u64 * SCATTER % queries.len() as u64) as usize;
        answers.set(i, searcher.search(map, queries[i], None));
    };
    // Each thread takes the next query in turn, so that each grows only one set of buffers.
    let solver = searcher.solver.clone();
    let others = || {
        (1..threads)
            .into_par_iter()
            .map(|_| take_turns(&mut Searcher::new(&solver)))
            .try_reduce(|| true, |a, b| Ok(a && b))
    };
    let (mine, theirs) = rayon::join(|| take_turns(searcher), others);
    Ok(mine? && theirs?)
}
