//! The choice of method for a block of queries.
//!
//! A few of the queries are searched, and their work is counted. That gives the work of searching them all, which is
//! weighed against an estimate for each other method that fits in memory. No clock is read, so a busy machine makes
//! the same choice as an idle one.

use std::sync::atomic::Ordering::Relaxed;

use super::block::Block;
use super::prepared::{Kept, Method, Prepared};
use super::run::Run;
use super::searcher::{LEAST_WORK, Searcher};
use super::separator::{self, Division};
use super::shared::{SharedEnds, Sharing};
use crate::error::Error;
use crate::grid::{Answer, Query};

/// Work that is done on the calling thread, since starting others would take as long.
pub(super) const LOCAL_WORK: u64 = 200_000;

/// Some queries, and the work that they took.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub queries: usize,
    pub work: u64,
}

impl Sample {
    /// Answers `query(0)`, `query(1)` and so on, until they tell the work of all `count`, or until `most` are done.
    pub fn take(
        map: &Prepared,
        searcher: &mut Searcher,
        [count, most]: [usize; 2],
        mut answer: impl FnMut(&mut Searcher, usize),
    ) -> Self {
        const ENOUGH_QUERIES: usize = 16;
        let (mut sample, start, area) = (Self::default(), searcher.work, map.grid.area() as u64);
        // Any preparation costs some tens for each cell. A poor sample will do if a better one would cost a good part
        // of that, or if all the queries together would cost less.
        let is_enough = |sample: Self| {
            sample.queries >= ENOUGH_QUERIES || sample.work >= 4 * area || sample.work_of(count) < 8 * area
        };
        while sample.queries < most && !(sample.work >= LOCAL_WORK && is_enough(sample)) {
            answer(searcher, sample.queries);
            sample = Self { queries: sample.queries + 1, work: searcher.work - start };
        }
        sample
    }

    /// A sample of the paths of `block`, which are thrown away.
    pub fn of_paths(map: &Prepared, searcher: &mut Searcher, block: &Block) -> Self {
        Self::take(map, searcher, [block.len, block.len.div_ceil(16)], |searcher, turn| {
            let _: Answer = searcher.answer(map, None, block.scattered(turn).1, true);
        })
    }

    /// The work of so many more queries like these.
    pub fn work_of(self, queries: usize) -> u64 {
        self.work.checked_div(self.queries as u64).unwrap_or(LEAST_WORK).saturating_mul(queries as u64)
    }

    /// How many queries like these take about `work`.
    pub fn queries_in(self, work: u64) -> usize {
        (work / self.work_of(1)).max(1) as usize
    }
}

/// How to find the distances of a block.
pub(super) enum Plan<'a> {
    /// A query at a time, from the shared ends or by whatever else the map is prepared for.
    Each(SharedEnds),
    /// All at once.
    Divide(Division<'a>),
}

/// What the choice rests on.
pub(super) struct Planner<'a> {
    pub map: &'a Prepared,
    pub kept: &'a Kept,
    pub run: &'a Run<'a>,
}

impl<'a> Planner<'a> {
    pub fn new(map: &'a Prepared, run: &'a Run<'a>) -> Self {
        Self { map, kept: map.kept(), run }
    }

    /// The plan for a block that needs no sample: one whose method is forced, or that is very long for its map.
    pub fn without_sample(&self, block: &Block) -> Result<Option<Plan<'a>>, Error> {
        let least = LEAST_WORK * block.len as u64;
        let is_long = least > self.division_work(self.most_first_hubs());
        Ok(match self.map.forced {
            Some(_) => Some(self.for_distances(block, Sample { queries: 1, work: u64::MAX })?),
            None if is_long => self.division(block.len).map(Plan::Divide),
            None => None,
        })
    }

    pub fn for_distances(&self, block: &Block, sample: Sample) -> Result<Plan<'a>, Error> {
        let (shared, searching) = self.share_ends(block, sample, false);
        let cells = self.kept.open_cells;
        let few_ends =
            |most| separator::few_ends(block.queries().map(|Query { source, target }| [source, target]), most);
        if let Some(division) = self.division(block.len)
            && self.is_division_sooner(searching, |hubs| few_ends(hubs).map_or(hubs, |ends| ends.len()))
        {
            // An index would not have helped a list that is long enough to outweigh its division.
            if (block.len as u64) < cells {
                self.kept.spent.fetch_add(self.division_work(self.first_hubs_or_most()), Relaxed);
            }
            return Ok(Plan::Divide(division));
        }
        Ok(Plan::Each(shared))
    }

    /// Prepares the map for the paths of `block`.
    pub fn for_paths(&self, block: &Block, sample: Sample) -> Result<(), Error> {
        let sample = if self.map.forced.is_some() { Sample { queries: 1, work: u64::MAX } } else { sample };
        let (shared, _) = self.share_ends(block, sample, true);
        self.kept.set_shared(shared);
        Ok(())
    }

    /// The work of one search of the whole map.
    pub fn field_work(&self) -> u64 {
        let per_open_cell = if self.kept.rules.moves.is_octile() { 30 } else { 8 };
        per_open_cell * self.kept.open_cells + 2 * self.map.grid.area() as u64
    }

    /// How many fields can be kept, beside the buffers that the threads find them in.
    pub fn fields_that_fit(&self) -> usize {
        let [field, buffers] = if self.kept.rules.moves.is_octile() { [8, 17] } else { [4, 13] };
        let (bytes, threads) =
            (self.run.memory() / self.map.grid.area().max(1) as u64, self.run.context.threads() as u64);
        (bytes.saturating_sub(threads * buffers) / field).max((bytes / (field + buffers)).min(threads)) as usize
    }

    /// The ends that are worth sharing, and the work of the block with their help.
    fn share_ends(&self, block: &Block, sample: Sample, wants_paths: bool) -> (SharedEnds, u64) {
        /// Counting the ends of a query takes about 100, and should be a small part of the whole.
        const WORK_PER_COUNTED_QUERY: u64 = 4000;
        let (searching, end_work) = (sample.work_of(block.len), self.field_work() * (1 + u64::from(wants_paths)));
        if searching < 2 * end_work || !self.map.allows(Method::SharedEnds) {
            return (SharedEnds::default(), searching);
        }
        let most_work = searching.min(self.division_work(self.first_hubs_or_most()));
        let counted = if self.map.forced.is_some() { block.len } else { (most_work / WORK_PER_COUNTED_QUERY) as usize };
        let sharing = Sharing {
            wants_paths,
            sample: counted.clamp(1, block.len),
            least_queries: sample.queries_in(end_work),
            most_ends: self.fields_that_fit(),
        };
        let (shared, served) = SharedEnds::among(block, sharing);
        let work = sample.work_of(block.len - served).saturating_add(end_work * shared.len() as u64);
        (shared, work)
    }

    /// A way to divide the map for so many queries, if one fits in memory.
    pub fn division(&self, queries: usize) -> Option<Division<'a>> {
        let (grid, threads) = (&self.map.grid, || self.run.context.threads());
        let fitting = || Division::fitting(grid, self.kept.rules, queries, threads(), self.run.memory());
        self.map.allows(Method::Separators).then(fitting).flatten()
    }

    /// Whether dividing the map takes less than `work`. `hubs_needed` may lower the count of hubs that it would take.
    pub fn is_division_sooner(&self, work: u64, hubs_needed: impl Fn(usize) -> usize) -> bool {
        let (moves, cells) = (self.kept.rules.moves, self.kept.open_cells);
        let is_sooner =
            |first_hubs| separator::work(moves, cells, hubs_needed(separator::hubs(moves, first_hubs))) < work;
        // Finding the first separator is itself some work, so it is done only where the choice turns on it.
        is_sooner(0) && (is_sooner(self.first_hubs_or_most()) || is_sooner(self.first_hubs()))
    }

    fn division_work(&self, first_hubs: usize) -> u64 {
        let moves = self.kept.rules.moves;
        separator::work(moves, self.kept.open_cells, separator::hubs(moves, first_hubs))
    }

    fn first_hubs(&self) -> usize {
        *self.kept.first_hubs.get_or_init(|| separator::first_hubs(&self.map.grid, self.kept.rules.moves))
    }

    fn first_hubs_or_most(&self) -> usize {
        self.kept.first_hubs.get().copied().unwrap_or_else(|| self.most_first_hubs())
    }

    /// The first separator of an empty square is as long as its side, and few maps need a longer one.
    fn most_first_hubs(&self) -> usize {
        self.kept.open_cells.isqrt() as usize
    }
}
