//! Handing the queries of a block to their maps, which may be many.

use std::ptr;

use rayon::prelude::*;

use super::placed::Placed;
use crate::context::Context;
use crate::error::Error;
use crate::grid::Query;
use crate::query::{Answers, LIST_QUERIES, Map, Searcher};
use crate::search::Rules;

/// Consecutive queries on one map.
#[derive(Clone, Copy)]
struct List<'a> {
    map: &'a Map,
    queries: &'a [Query],
    /// The place of the first among the rows of the block.
    first: usize,
}

fn lists_of(block: &[Placed]) -> Vec<List<'_>> {
    let (mut lists, mut first) = (Vec::new(), 0);
    for placed in block {
        for (on, rows) in placed.stretches_in(placed.rows.clone()) {
            lists.extend(on.map(|record| List { map: &record.map, queries: placed.queries(rows.clone()), first }));
            first += rows.len();
        }
    }
    lists
}

fn count(lists: &[List]) -> usize {
    lists.iter().map(|list| list.queries.len()).sum()
}

/// Does `work` for the lists of each map, in parallel. The memory of `context` is shared by as many maps as hold
/// some at a time, which is no more than `most_sharers`.
fn for_each_map(
    mut lists: Vec<List>,
    rules: Rules,
    (context, most_sharers): (&Context, usize),
    work: impl Fn(&mut Searcher, &[List], &Context) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    lists.sort_by_key(|list| ptr::from_ref(list.map));
    let by_map = Vec::from_iter(lists.chunk_by(|a, b| ptr::eq(a.map, b.map)));
    let sharers = by_map.iter().filter(|lists| !lists[0].map.is_brief(count(lists))).count();
    let context = &context.unobserved().with_memory(Some(context.memory() / sharers.clamp(1, most_sharers) as u64));
    by_map.into_par_iter().try_for_each_init(|| Searcher::new(rules), |searcher, lists| work(searcher, lists, context))
}

/// Does `work` on the queries of one map, in lists that are long enough to be the work of a thread.
fn in_long_lists<T>(lists: &[List], work: impl FnOnce(&[&[Query]]) -> T) -> T {
    const LEAST_MEAN: usize = 1 << 10;
    let queries = Vec::from_iter(lists.iter().map(|list| list.queries));
    match lists.len() > 1 && count(lists) < LEAST_MEAN * lists.len() {
        true => work(&Vec::from_iter(queries.concat().chunks(LIST_QUERIES))),
        false => work(&queries),
    }
}

/// An answer for each row of the block. That of an invalid row means nothing. A lone map reports its progress.
pub(super) fn distances(block: &[Placed], rules: Rules, context: &Context) -> Result<Answers, Error> {
    let (lists, rows) = (lists_of(block), block.iter().map(|placed| placed.rows.len()).sum());
    let answer = |searcher: &mut Searcher, lists: &[List], context: &Context| {
        in_long_lists(lists, |queries| lists[0].map.answer_lists(searcher, queries, context))
    };
    if rows > 0 && count(&lists) == rows && lists.iter().all(|list| ptr::eq(list.map, lists[0].map)) {
        return answer(&mut Searcher::new(rules), &lists, context);
    }
    let all = Answers::new(rows);
    // The bound on memory may move a sum of floats, so with costs it must not follow the threads.
    let most_sharers =
        if lists.iter().any(|list| list.map.grid().costs().is_some()) { usize::MAX } else { context.threads() };
    for_each_map(lists, rules, (context, most_sharers), |searcher, lists, context| {
        let (map, rows) = (lists[0].map, lists.iter().flat_map(|list| (list.first..).zip(list.queries)));
        if map.is_brief(count(lists)) {
            rows.for_each(|(row, &query)| all.set(row, map.answer(searcher, query)));
        } else {
            let answers = answer(searcher, lists, context)?;
            rows.enumerate().for_each(|(index, (row, _))| all.copy(row, &answers, index));
        }
        Ok(())
    })?;
    Ok(all)
}

/// Prepares each map of the block for its paths. Returns how many rows make a job, which follows from the paths alone,
/// since the bytes of some formats depend on where batches end.
pub(super) fn prepare_paths(block: &[Placed], rules: Rules, context: &Context) -> Result<usize, Error> {
    const LEAST_JOBS: usize = 64;
    const JOB_STEPS: usize = 1 << 18;
    const MOST_ROWS: usize = 1 << 12;
    const SAMPLES: usize = 4;
    let lists = lists_of(block);
    // Every map keeps what it has prepared until the paths have been found.
    for_each_map(lists.clone(), rules, (context, usize::MAX), |searcher, lists, context| {
        in_long_lists(lists, |queries| lists[0].map.prepare_paths(searcher, queries, context))
    })?;
    let most = (count(&lists) / LEAST_JOBS).clamp(1, MOST_ROWS);
    if most <= SAMPLES {
        return Ok(most);
    }
    let (mut searcher, mut steps) = (Searcher::new(rules), 1);
    for sample in 0..SAMPLES {
        let List { map, queries, .. } = lists[sample * lists.len() / SAMPLES];
        let query = queries[sample * queries.len() / SAMPLES];
        map.for_each_path(&mut searcher, &map.shared_paths(), &[query], |_, path| steps += path.len());
    }
    Ok((JOB_STEPS * SAMPLES / steps).clamp(1, most))
}
