//! The distances for one block of queries, which may be on many maps.

use std::ops::Range;
use std::ptr;

use rayon::prelude::*;

use super::rows::Rows;
use crate::error::Error;
use crate::grid::Query;
use crate::query::{self, Answers, LIST_QUERIES, Map, Searcher};
use crate::search::Solver;

/// Consecutive queries on one map.
struct Run<'a> {
    map: &'a Map,
    queries: &'a [Query],
    /// Where their answers go among the block's.
    places: Range<usize>,
}

/// A block's answers, in the order of its runs.
pub(super) fn distances(solver: &Solver, block: &[Rows]) -> Result<Answers, Error> {
    let (mut runs, mut count) = (Vec::new(), 0);
    for (map, queries) in block.iter().flat_map(Rows::queries_by_map) {
        runs.push(Run { map, queries, places: count..count + queries.len() });
        count += queries.len();
    }
    runs.sort_by_key(|run| ptr::from_ref(run.map));
    let by_map: Vec<_> = runs.chunk_by(|a, b| ptr::eq(a.map, b.map)).collect();
    if let [only] = by_map[..] {
        return answer_on_one_map(&mut Searcher::new(solver), only);
    }
    let all = Answers::new(count);
    let answer_in_place = |searcher: &mut Searcher, runs: &[Run]| {
        let (map, places) = (runs[0].map, runs.iter().flat_map(|run| run.places.clone()));
        if map.is_brief(runs.iter().map(|run| run.queries.len()).sum()) {
            let queries = runs.iter().flat_map(|run| run.queries);
            places.zip(queries).for_each(|(place, &query)| all.set(place, searcher.search_unprepared(map, query)));
        } else {
            let answers = answer_on_one_map(searcher, runs)?;
            places.enumerate().for_each(|(i, place)| all.set(place, answers.get(i)));
        }
        Ok::<(), Error>(())
    };
    by_map.into_par_iter().try_for_each_init(|| Searcher::new(solver), answer_in_place)?;
    Ok(all)
}

fn answer_on_one_map(searcher: &mut Searcher, runs: &[Run]) -> Result<Answers, Error> {
    /// The engine works a list at a time, so lists whose mean length is less than this are joined first.
    const LEAST_LIST: usize = 1 << 10;
    let joined: Vec<Query>;
    let mut lists: Vec<&[Query]> = runs.iter().map(|run| run.queries).collect();
    if lists.len() > 1 && lists.iter().map(|list| list.len()).sum::<usize>() < LEAST_LIST * lists.len() {
        joined = lists.concat();
        lists = joined.chunks(LIST_QUERIES).collect();
    }
    query::answer_lists(None, searcher, runs[0].map, &lists, &|| true)
}
