//! The distances for one block of queries, which may be on many maps.

use std::ops::Range;
use std::ptr;

use rayon::prelude::*;

use super::rows::Rows;
use crate::context::Context;
use crate::error::Error;
use crate::grid::Query;
use crate::query::{Answers, LIST_QUERIES, Map, Searcher};
use crate::search::Rules;

/// Consecutive queries on one map.
struct Run<'a> {
    map: &'a Map,
    queries: &'a [Query],
    /// Where their answers go among the block's.
    places: Range<usize>,
}

/// A block's answers, in the order of its runs.
pub(super) fn distances(rules: Rules, block: &[Rows], context: &Context) -> Result<Answers, Error> {
    let (mut runs, mut count) = (Vec::new(), 0);
    for (map, queries) in block.iter().flat_map(Rows::queries_by_map) {
        runs.push(Run { map, queries, places: count..count + queries.len() });
        count += queries.len();
    }
    runs.sort_by_key(|run| ptr::from_ref(run.map));
    let by_map: Vec<_> = runs.chunk_by(|a, b| ptr::eq(a.map, b.map)).collect();
    if let [only] = by_map[..] {
        return answer_on_one_map(&mut Searcher::new(rules), only, context);
    }
    let all = Answers::new(count);
    let answer_in_place = |searcher: &mut Searcher, runs: &[Run]| {
        let (map, places) = (runs[0].map, runs.iter().flat_map(|run| run.places.clone()));
        if map.is_brief(runs.iter().map(|run| run.queries.len()).sum()) {
            let queries = runs.iter().flat_map(|run| run.queries);
            places.zip(queries).for_each(|(place, &query)| all.set(place, map.answer(searcher, query)));
        } else {
            let answers = answer_on_one_map(searcher, runs, context)?;
            places.enumerate().for_each(|(i, place)| all.set(place, answers.get(i)));
        }
        Ok::<(), Error>(())
    };
    by_map.into_par_iter().try_for_each_init(|| Searcher::new(rules), answer_in_place)?;
    Ok(all)
}

/// Prepares each map of a block for its paths.
pub(super) fn prepare_paths(rules: Rules, block: &[Rows], context: &Context) -> Result<(), Error> {
    let mut runs = Vec::from_iter(block.iter().flat_map(Rows::queries_by_map));
    runs.sort_by_key(|run| ptr::from_ref(run.0));
    let prepare = |searcher: &mut Searcher, runs: &[(&Map, &[Query])]| {
        runs[0].0.prepare_paths(searcher, &Vec::from_iter(runs.iter().map(|run| run.1)), context).map(drop)
    };
    runs.par_chunk_by(|a, b| ptr::eq(a.0, b.0)).try_for_each_init(|| Searcher::new(rules), prepare)
}

fn answer_on_one_map(searcher: &mut Searcher, runs: &[Run], context: &Context) -> Result<Answers, Error> {
    /// The engine works a list at a time, so lists whose mean length is less than this are joined first.
    const LEAST_LIST: usize = 1 << 10;
    let joined: Vec<Query>;
    let mut lists: Vec<&[Query]> = runs.iter().map(|run| run.queries).collect();
    if lists.len() > 1 && lists.iter().map(|list| list.len()).sum::<usize>() < LEAST_LIST * lists.len() {
        joined = lists.concat();
        lists = joined.chunks(LIST_QUERIES).collect();
    }
    runs[0].map.answer_lists(searcher, &lists, context)
}
