//! The choice between searching each query and dividing the map.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::single::{Map, Searcher};
use super::{Answers, KeepGoing, separator};
use crate::error::Error;
use crate::grid::Query;

/// A way to answer a list of queries. Both give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A search for each query.
    Single,
    /// All the queries at once, dividing the map at separators.
    Separators,
}

/// Queries are read, answered and written in lists of about this many, each the work of one thread.
pub(crate) const LIST_QUERIES: usize = 1 << 15;

impl Map {
    /// How many queries to take at a time. The map is divided anew for each block, so a block should outweigh that;
    /// a query takes about 50 bytes while it is in one.
    pub fn block_queries(&self) -> usize {
        const QUERIES_PER_CELL: usize = 256;
        const LEAST: usize = 1 << 19;
        const MOST: usize = 10 << 20;
        (QUERIES_PER_CELL * self.grid.open_cells()).clamp(LEAST, MOST)
    }

    /// Whether so many queries are too little work to repay preparing the map, or even choosing a method.
    pub fn is_brief(&self, queries: usize) -> bool {
        const MOST_QUERIES: usize = 16;
        const MOST_CELLS: usize = 1 << 14;
        queries <= MOST_QUERIES && self.grid.area() <= MOST_CELLS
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
