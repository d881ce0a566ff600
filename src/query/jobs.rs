//! Carrying out the plan for a block of queries, and spreading its work over threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::answers::Answers;
use super::block::{Block, scatter};
use super::map::Map;
use super::plan::{LOCAL_WORK, Plan, Planner, Sample};
use super::prepared::Method;
use super::run::Run;
use super::searcher::Searcher;
use crate::error::Error;

/// Most of a lookup in a large index is a wait for memory, so its rows are asked for this many queries ahead.
const AHEAD: usize = 3;

impl Map {
    pub(super) fn answer_block(&self, searcher: &mut Searcher, block: &Block, run: &Run) -> Result<Answers, Error> {
        let (map, answers) = (&self.prepared, Answers::new(block.len));
        let early = if map.is_brief(block.len) { None } else { Planner::new(map, run).without_sample(block)? };
        let most = if early.is_some() { 0 } else { block.len };
        let index = map.index_to_prefetch();
        let sample = Sample::take(map, searcher, [block.len, most], |searcher, turn| {
            if let Some(index) = index.filter(|_| turn + AHEAD < block.len) {
                index.prefetch(block.scattered(turn + AHEAD).1);
            }
            let (number, query) = block.scattered(turn);
            answers.set(number, self.answer(searcher, query));
        });
        if sample.queries == block.len {
            if !map.is_brief(block.len) {
                Planner::new(map, run).keep_what_is_due(false)?;
            }
            return run.advance(block.len).map(|()| answers);
        }
        let (shared, work) = match early.map_or_else(|| Planner::new(map, run).for_distances(block, sample), Ok)? {
            Plan::Each { shared, work } => (Some(shared).filter(|shared| shared.len() > 0), work),
            Plan::Again => return self.answer_block(searcher, block, run),
            Plan::Divide(division) => {
                searcher.answered[Method::Separators as usize] += block.len as u64;
                return division.answer(block, &answers, run).map(|()| answers);
            }
            Plan::Tile(tiling) => {
                searcher.answered[Method::Tiles as usize] += block.len as u64;
                return tiling.answer(block, &answers, run).map(|()| answers);
            }
        };
        let per_job = block.queries_per_job(work, LOCAL_WORK);
        // Jobs are scattered so that threads do not wait for the same shared end.
        self.share_jobs(searcher, block.len.div_ceil(per_job), run, |searcher, turn| {
            let first = per_job * scatter(turn, block.len.div_ceil(per_job));
            let numbers = first..block.len.min(first + per_job);
            for (number, query) in numbers.clone().zip(block.queries_from(first)) {
                if let Some(index) = index.filter(|_| number + AHEAD < numbers.end) {
                    index.prefetch(block.get(number + AHEAD));
                }
                if !answers.is_set(number) {
                    answers.set(number, searcher.answer(map, shared.as_ref(), query, false));
                }
            }
            run.advance(numbers.len())
        })?;
        Ok(answers)
    }

    /// Does each of so many `jobs`. Each thread takes the next in turn, so that it grows only one set of buffers.
    fn share_jobs(
        &self,
        searcher: &mut Searcher,
        jobs: usize,
        run: &Run,
        job: impl Fn(&mut Searcher, usize) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        const MOST_LOCAL_JOBS: usize = 2;
        let next = AtomicUsize::new(0);
        let take_turns = |searcher: &mut Searcher| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            turns.take_while(|&turn| turn < jobs).try_for_each(|turn| job(searcher, turn))
        };
        if jobs <= MOST_LOCAL_JOBS {
            return take_turns(searcher);
        }
        run.context.install(|| {
            let helpers = 1..rayon::current_num_threads().min(jobs);
            let help = || helpers.into_par_iter().try_for_each(|_| self.with_searcher(take_turns));
            let (mine, theirs) = rayon::join(|| take_turns(searcher), help);
            mine.and(theirs)
        })
    }

    /// Returns how many paths make a good job for one thread.
    pub(super) fn plan_paths(&self, searcher: &mut Searcher, block: &Block, run: &Run) -> Result<usize, Error> {
        /// Each step of a path counts as work, so this also bounds the memory of a job.
        const JOB_WORK: u64 = 500_000;
        let map = &self.prepared;
        if block.len == 0 || map.is_brief(block.len) {
            return Ok(block.len.max(1));
        }
        let sample = Sample::of_paths(map, searcher, block);
        Ok(block.queries_per_job(Planner::new(map, run).for_paths(block, sample)?, JOB_WORK))
    }
}
