//! The distances for one block of queries, which may be on many maps.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::rows::Rows;
use crate::error::Error;
use crate::grid::Query;
use crate::query::{self, Answers, Map, Searcher};
use crate::solve::Solver;

/// A block's answers, in the order of its runs.
pub(super) fn distances(solver: &Solver, block: &[Rows]) -> Result<Answers, Error> {
    let mut count = 0;
    let mut runs: Vec<(&Arc<Map>, &[Query], Range<usize>)> = Vec::new();
    for rows in block {
        for (map, run) in &rows.runs {
            runs.push((map, rows.queries(run), count..count + run.len()));
            count += run.len();
        }
    }
    runs.sort_by_key(|run| Arc::as_ptr(run.0));
    let by_map: Vec<_> = runs.chunk_by(|a, b| Arc::ptr_eq(a.0, b.0)).collect();
    let answer = |searcher: &mut Searcher, runs: &[(&Arc<Map>, &[Query], Range<usize>)]| {
        // The engine works a list at a time, so many short ones are joined first.
        const LEAST_LIST: usize = 1 << 10;
        const JOINED_LIST: usize = 1 << 15;
        let (mut lists, joined): (Vec<&[Query]>, Vec<Query>);
        lists = runs.iter().map(|run| run.1).collect();
        if lists.len() > 1 && lists.iter().map(|list| list.len()).sum::<usize>() < LEAST_LIST * lists.len() {
            joined = lists.concat();
            lists = joined.chunks(JOINED_LIST).collect();
        }
        query::answer_lists(None, searcher, runs[0].0, &lists, &|| true)
    };
    if let [only] = by_map[..] {
        return answer(&mut Searcher::new(solver), only);
    }
    let all = Answers::new(count);
    by_map.into_par_iter().try_for_each_init(
        || Searcher::new(solver),
        |searcher, runs| {
            let answers = answer(searcher, runs)?;
            runs.iter().flat_map(|run| run.2.clone()).enumerate().for_each(|(i, place)| all.set(place, answers.get(i)));
            Ok::<(), Error>(())
        },
    )?;
    Ok(all)
}
