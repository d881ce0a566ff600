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
    const SAMPLES: usize = 8;
    let count = lists.iter().map(|list| list.len()).sum();
    let (answers, all) = (Answers::new(count), || lists.iter().copied().flatten().copied());
    if count <= SAMPLES && method.is_none() {
        all().enumerate().for_each(|(i, query)| answers.set(i, searcher.search(map, query, None)));
        return Ok(answers);
    }
    let method = method.unwrap_or_else(|| {
        // No search takes less than this, so a long list needs no trial.
        const LEAST_SEARCH: Duration = Duration::from_nanos(100);
        let dividing = separator::expected_time(&map.grid, searcher.solver.moves(), lists);
        let mut each = LEAST_SEARCH.max(Duration::from_nanos(map.grid.area() as u64 / 100));
        if each.mul_f64(count as f64) < dividing {
            map.prepare(searcher.solver.moves());
            // The first search also pays for its buffers, so the middle time is taken.
            let mut times: Vec<_> = all()
                .step_by(count / SAMPLES)
                .take(SAMPLES)
                .map(|query| time(|| searcher.search(map, query, None)))
                .collect();
            each = *times.select_nth_unstable(SAMPLES / 2).1;
        }
        if each.mul_f64(count as f64) < dividing { Method::Single } else { Method::Separators }
    });
    match method {
        Method::Separators => separator::answer(&searcher.solver, &map.grid, lists, &answers, keep_going)?,
        Method::Single => search_each(searcher, map, &all().collect::<Vec<_>>(), &answers, keep_going)?,
    }
    Ok(answers)
}

fn time<T>(run: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(run());
    start.elapsed()
}

/// Each thread takes the next query in turn, so that each grows only one set of buffers.
fn search_each(
    searcher: &mut Searcher,
    map: &Map,
    queries: &[Query],
    answers: &Answers,
    keep_going: KeepGoing,
) -> Result<(), Error> {
    let (next, solver) = (AtomicUsize::new(0), searcher.solver.clone());
    let take_turns = |searcher: &mut Searcher| {
        loop {
            let i = next.fetch_add(1, Relaxed);
            let Some(&query) = queries.get(i) else { return Ok(()) };
            if !keep_going() {
                return Err(Error::Stopped);
            }
            answers.set(i, searcher.search(map, query, None));
        }
    };
    let others =
        || (1..rayon::current_num_threads()).into_par_iter().try_for_each(|_| take_turns(&mut Searcher::new(&solver)));
    let (mine, theirs) = rayon::join(|| take_turns(searcher), others);
    mine.and(theirs)
}
