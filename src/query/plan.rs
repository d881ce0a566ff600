//! The choice of method for a block of queries.
//!
//! A few of the queries are searched, and their work is counted. That gives the work of searching them all, which is
//! weighed against an estimate for each other method that fits in memory. No clock is read, so a busy machine makes
//! the same choice as an idle one.

use std::sync::atomic::Ordering::Relaxed;

use super::block::Block;
use super::forest::Forest;
use super::prepared::{Kept, Method, Prepared};
use super::run::Run;
use super::searcher::{COST_WORK_PER_CELL, LEAST_WORK, Searcher};
use super::separator::{self, Division, Labels, Tiling};
use super::shared::{SharedEnds, Sharing, SourceUse};
use crate::error::Error;
use crate::grid::{Cost, Moves, Point, Query};

/// Work that is done on the calling thread, since starting others would take as long.
pub(super) const LOCAL_WORK: u64 = 200_000;

/// Some queries, and the work that they took.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub queries: usize,
    pub work: u64,
    /// The steps of their paths, if those were asked for.
    steps: u64,
}

impl Sample {
    /// Stands for searches so slow that any other method is sooner.
    const ENDLESS: Self = Self { queries: 1, work: 1 << 60, steps: 0 };

    /// Answers `query(0)`, `query(1)` and so on, until they tell the work of all `count`, or until `most` are done.
    pub fn take<T>(
        map: &Prepared,
        searcher: &mut Searcher,
        [count, most]: [usize; 2],
        mut answer: impl FnMut(&mut Searcher, usize) -> T,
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
            let steps = sample.steps + searcher.steps.len() as u64;
            sample = Self { queries: sample.queries + 1, work: searcher.work - start, steps };
        }
        sample
    }

    /// A sample of the paths of `block`, which are thrown away.
    pub fn of_paths(map: &Prepared, searcher: &mut Searcher, block: &Block) -> Self {
        Self::take(map, searcher, [block.len, block.len.div_ceil(16)], |searcher, turn| {
            searcher.answer(map, None, block.scattered(turn).1, true)
        })
    }

    /// The work of so many more queries like these.
    pub fn work_of(self, queries: usize) -> u64 {
        self.work.checked_div(self.queries as u64).unwrap_or(LEAST_WORK).saturating_mul(queries as u64)
    }

    /// The work of so many more, if each were looked up and not searched.
    fn lookup_work_of(self, queries: usize) -> u64 {
        const LOOKUP_WORK: u64 = 150;
        (LOOKUP_WORK + self.steps / self.queries.max(1) as u64) * queries as u64
    }
}

/// How to find the distances of a block.
pub(super) enum Plan<'a> {
    /// A query at a time, from the shared ends or by whatever else the map is prepared for. That takes about `work`.
    Each { shared: SharedEnds, work: u64 },
    /// All at once.
    Divide(Division<'a>),
    /// All at once, by way of a smaller graph.
    Tile(Box<Tiling<'a>>),
    /// The map has just made its index. Only a new sample can tell how much of the block that covers.
    Again,
}

/// How to find the rows of a matrix.
pub(super) enum MatrixPlan {
    /// An entry at a time.
    Each,
    /// A search of the whole map for each row.
    Fields,
    /// One for each column, where those are fewer and there can be no labels.
    FieldsOfTargets,
    Labels(Box<dyn Labels>),
}

/// What the choice rests on.
pub(super) struct Planner<'a> {
    map: &'a Prepared,
    kept: &'a Kept,
    run: &'a Run<'a>,
}

impl<'a> Planner<'a> {
    pub fn new(map: &'a Prepared, run: &'a Run<'a>) -> Self {
        Self { map, kept: map.kept(), run }
    }

    /// The plan for a block that needs no sample: one whose method is forced, or that is very long for its map.
    pub fn without_sample(&self, block: &Block) -> Result<Option<Plan<'a>>, Error> {
        let is_long = LEAST_WORK * block.len as u64 > self.division_work(self.hubs_at_most());
        Ok(match self.map.forced {
            Some(_) => Some(self.for_distances(block, Sample::ENDLESS)?),
            None if is_long => self.division_for(block).map(Plan::Divide),
            None => None,
        })
    }

    pub fn for_distances(&self, block: &Block, sample: Sample) -> Result<Plan<'a>, Error> {
        let (shared, work) = self.share_ends(block, sample, false);
        if self.keep_forest(work) {
            return Ok(Plan::Each { shared: SharedEnds::default(), work: sample.lookup_work_of(block.len) });
        }
        // The searches ahead do not count towards an index, since dividing the map would answer them sooner.
        if self.keep_index(0, false)? {
            return Ok(Plan::Again);
        }
        let pairs = block.queries().map(|Query { source, target }| [source, target]);
        let needed = |hubs| separator::few_ends(pairs.clone(), hubs).map_or(hubs, |ends| ends.len());
        let division = (work > self.division_work(0)).then(|| self.division_for(block)).flatten();
        let dividing =
            |hubs| division.map_or(u64::MAX, |division| division.shares(block) * self.division_work(needed(hubs)));
        let plan = match self.tiling_for(block, |hubs| work.min(dividing(hubs)))? {
            Some(tiling) => Some(Plan::Tile(tiling.into())),
            None => division.filter(|_| self.is_sooner(work, dividing)).map(Plan::Divide),
        };
        plan.iter().for_each(|_| self.count_division(block.len, work));
        Ok(plan.unwrap_or(Plan::Each { shared, work }))
    }

    /// Prepares the map for the paths of `block`, and returns about how much work they will then be.
    pub fn for_paths(&self, block: &Block, sample: Sample) -> Result<u64, Error> {
        let sample = if self.map.forced.is_some() { Sample::ENDLESS } else { sample };
        self.kept.set_shared(SharedEnds::default());
        let (shared, work) = self.share_ends(block, sample, true);
        if self.keep_forest(work) || self.keep_index(work, true)? {
            return Ok(sample.lookup_work_of(block.len));
        }
        self.kept.set_shared(shared);
        Ok(work)
    }

    /// Also returns about the work of one row.
    pub fn for_matrix(&self, sources: &[Point], targets: &[Point], sample: Sample) -> Result<(MatrixPlan, u64), Error> {
        let sample = if self.map.forced.is_some() { Sample::ENDLESS } else { sample };
        let (mut plan, mut row_work) = (MatrixPlan::Each, sample.work_of(targets.len()));
        if self.keep_what_is_due(false)? {
            row_work = sample.lookup_work_of(targets.len());
        }
        if self.field_work() < row_work && self.map.allows(Method::SharedEnds) && self.has_room_for_field_each() {
            (plan, row_work) = (MatrixPlan::Fields, self.field_work());
        }
        let (work, fewest) = (row_work.saturating_mul(sources.len() as u64), sources.len().min(targets.len()));
        let are_columns_sooner = self.field_work().saturating_mul(targets.len() as u64) < work
            && (size_of::<Option<Cost>>() as u64).saturating_mul(sources.len() as u64 * targets.len() as u64)
                <= self.memory();
        if !self.map.grid.is_plain() && self.map.allows(Method::SharedEnds) && are_columns_sooner {
            return Ok((MatrixPlan::FieldsOfTargets, 4 * targets.len() as u64));
        }
        // A label is kept twice over while it is made, in lanes of up to 8 bytes. A few points are their own hubs.
        let label_bytes = 16 * (sources.len() + targets.len()) as u64 * self.hubs_at_most().min(2 * fewest) as u64;
        if work > self.division_work(0)
            && self.map.grid.is_plain()
            && self.map.allows(Method::Separators)
            && let Some(division) = self.division(label_bytes)
            && self.is_sooner(work, |hubs| self.division_work(hubs.min(fewest)))
        {
            self.count_division(sources.len().saturating_mul(targets.len()), work);
            return Ok((MatrixPlan::Labels(division.labels(sources, targets, self.run)?), 4 * targets.len() as u64));
        }
        Ok((plan, row_work))
    }

    /// Makes a forest or an index if the searches so far have cost as much. Returns whether it did.
    pub fn keep_what_is_due(&self, wants_paths: bool) -> Result<bool, Error> {
        let ahead = if self.map.forced.is_some() { u64::MAX } else { 0 };
        Ok(self.keep_forest(ahead) || self.keep_index(ahead, wants_paths)?)
    }

    /// The work of the searches so far, with that of those `ahead`.
    fn spent_with(&self, ahead: u64) -> u64 {
        self.kept.spent.load(Relaxed).saturating_add(ahead)
    }

    fn keep_forest(&self, ahead: u64) -> bool {
        let (kept, grid) = (self.kept, &self.map.grid);
        let is_due = kept.forest.get().is_none()
            && kept.rules.moves == Moves::Four
            && self.map.allows(Method::Forest)
            && self.spent_with(ahead) > Forest::WORK_PER_CELL * kept.open_cells
            && Forest::bytes(grid.area(), kept.open_cells) <= self.memory();
        is_due && kept.forest.get_or_init(|| Forest::new(grid)).is_some()
    }

    fn keep_index(&self, ahead: u64, wants_paths: bool) -> Result<bool, Error> {
        /// Beside the tables: cutting each region into parts, at each level of the tree.
        const WORK_PER_CELL: u64 = 500;
        /// The trees that paths need, of which about half are ever made.
        const PATH_WORK_PER_CELL_AND_HUB: u64 = 6;
        /// Few queries have both ends in a region that is less than this part of the map, and those are short.
        const SMALLEST_SHARE: u64 = 256;
        const SMALLEST_REGION: u64 = 32;
        let (kept, cells, is_forced) = (self.kept, self.kept.open_cells, self.map.forced == Some(Method::Index));
        let work = if is_forced { u64::MAX } else { self.spent_with(ahead) };
        let index_work = |hubs: usize| {
            let for_paths = if wants_paths { PATH_WORK_PER_CELL_AND_HUB * hubs as u64 } else { 0 };
            self.division_work(hubs) + cells * (WORK_PER_CELL + for_paths)
        };
        let has_lookups = kept.index.get().is_some() || matches!(kept.forest.get(), Some(Some(_)));
        // This is asked at every call, so it must stay cheap until the index is due.
        let hubs_at_least = separator::hubs(kept.rules.moves, kept.first_hubs.get().copied().unwrap_or(0));
        if has_lookups || !self.map.allows(Method::Index) || work <= index_work(hubs_at_least) {
            return Ok(false);
        }
        let Some(division) = self.division(0) else {
            // The count starts again, so that the question is not asked at every call.
            kept.spent.store(0, Relaxed);
            return Ok(false);
        };
        if !self.is_sooner(work, index_work) || kept.is_indexing.swap(true, Relaxed) {
            return Ok(false);
        }
        let least_cells = if is_forced { 0 } else { (cells / SMALLEST_SHARE).max(SMALLEST_REGION) };
        let index = division.index(least_cells as usize, self.run);
        kept.is_indexing.store(index.is_ok(), Relaxed);
        Ok(kept.index.set(index?).is_ok())
    }

    /// The ends that are worth sharing, and the work of the block with their help.
    fn share_ends(&self, block: &Block, sample: Sample, wants_paths: bool) -> (SharedEnds, u64) {
        /// An end that is worth sharing shows up about this often in the queries that are looked at.
        const SIGHTINGS: u64 = 16;
        let (searching, end_work) = (sample.work_of(block.len), self.field_work() * (1 + u64::from(wants_paths)));
        if searching < 2 * end_work || !self.map.allows(Method::SharedEnds) {
            return (SharedEnds::default(), searching);
        }
        let can_divide = self.map.forced.is_none() && self.division(0).is_some();
        let most_work = searching.min(if can_divide { 2 * self.division_work(self.hubs_at_most()) } else { u64::MAX });
        let sharing = Sharing {
            sources: SourceUse::of(&self.map.grid, wants_paths),
            sample: (most_work / end_work).saturating_mul(SIGHTINGS).clamp(1, block.len as u64) as usize,
            least_queries: (end_work / sample.work_of(1)).max(1) as usize,
            most_ends: self.fields_that_fit(),
        };
        let (shared, served) = SharedEnds::among(block, sharing);
        let sharing = sample.lookup_work_of(served) + end_work * shared.len() as u64;
        (shared, sample.work_of(block.len - served).saturating_add(sharing))
    }

    /// The work of one search of the whole map.
    fn field_work(&self) -> u64 {
        if !self.map.grid.is_plain() {
            return 1 + COST_WORK_PER_CELL * self.map.grid.area() as u64;
        }
        let per_open_cell = if self.kept.rules.moves.is_octile() { 30 } else { 8 };
        1 + per_open_cell * self.kept.open_cells + 2 * self.map.grid.area() as u64
    }

    /// The bytes of a field, and of the buffers that a thread finds it in.
    fn field_bytes(&self) -> [u64; 2] {
        let per_cell = if self.kept.rules.moves.is_octile() { [8, 17] } else { [4, 13] };
        per_cell.map(|bytes| bytes * self.map.grid.area().max(1) as u64)
    }

    /// How many fields can be kept. No more threads than that are ever finding one.
    fn fields_that_fit(&self) -> usize {
        // With costs, a single search takes those buffers too.
        if self.map.grid.costs().is_some() {
            return (self.memory() / (8 * self.map.grid.area().max(1) as u64)) as usize;
        }
        let ([field, buffers], memory, threads) = (self.field_bytes(), self.memory(), self.run.threads() as u64);
        (memory.saturating_sub(threads * buffers) / field).max((memory / (field + buffers)).min(threads)) as usize
    }

    fn has_room_for_field_each(&self) -> bool {
        self.map.grid.costs().is_some() || self.fields_that_fit() >= self.run.threads()
    }

    /// The memory that is not taken by what the map keeps.
    fn memory(&self) -> u64 {
        self.run.memory().saturating_sub(self.kept.index.get().map_or(0, |index| index.bytes()))
    }

    /// A way to divide the map that fits in memory with `spare_bytes` left over.
    fn division(&self, spare_bytes: u64) -> Option<Division<'a>> {
        let grid = Some(&self.map.grid).filter(|grid| grid.is_plain() || self.map.allows(Method::Separators))?;
        Division::fitting(grid, self.kept.rules, self.run.threads(), self.memory(), spare_bytes)
    }

    fn division_for(&self, block: &Block) -> Option<Division<'a>> {
        /// Where memory is short the map is divided again for each share of the block.
        const MOST_SHARES: usize = 16;
        let in_shares = |shares: usize| {
            self.division(Division::QUERY_BYTES * (block.len / shares).max(block.longest_list()) as u64)
        };
        // Memory may go to more threads or to longer shares.
        let time = |division: &Division| division.shares(block) * self.run.threads() as u64 / division.threads as u64;
        let ways = (0..=MOST_SHARES.ilog2()).filter_map(|halvings| in_shares(1 << halvings));
        ways.min_by_key(time).filter(|_| self.map.allows(Method::Separators))
    }

    /// A tiling that fits in memory, and is sooner than the `other_work` of a map with so many hubs.
    fn tiling_for(&self, block: &Block, other_work: impl Fn(usize) -> u64) -> Result<Option<Tiling<'a>>, Error> {
        let least_work = Tiling::least_work(self.kept.open_cells, block.len);
        // Looking for one is itself some work, and is not repaid by a near thing.
        if !self.map.allows(Method::Tiles) || other_work(self.hubs_at_most()) < 2 * least_work {
            return Ok(None);
        }
        let tiling = Tiling::fitting(&self.map.grid, self.kept.rules, block.len, self.memory(), self.run)?;
        Ok(tiling.filter(|tiling| {
            let hubs = separator::hubs(self.kept.rules.moves, tiling.first_hubs());
            // Where the two estimates were near, tiles were mostly the slower.
            tiling.work(block.len) < other_work(hubs) / 9 * 8
        }))
    }

    /// Counts a division towards an index, unless it answers so many queries that an index would be no sooner.
    fn count_division(&self, queries: usize, most_work: u64) {
        if (queries as u64) < self.kept.open_cells {
            self.kept.spent.fetch_add(self.division_work(self.hubs_at_most()).min(most_work), Relaxed);
        }
    }

    fn division_work(&self, hubs: usize) -> u64 {
        /// With costs, a table has half as many lanes, and its paths wind more.
        const COST_FACTOR: u64 = 4;
        let factor = if self.map.grid.costs().is_some() { COST_FACTOR } else { 1 };
        factor * separator::work(self.kept.rules.moves, self.kept.open_cells, hubs)
    }

    /// Whether a method that takes `work_with` so many hubs takes less than `work`. Finding the first separator is
    /// itself some work, so it is done only where the choice turns on it.
    fn is_sooner(&self, work: u64, work_with: impl Fn(usize) -> u64) -> bool {
        let (grid, moves) = (&self.map.grid, self.kept.rules.moves);
        let first_hubs = || *self.kept.first_hubs.get_or_init(|| separator::first_hubs(grid, moves));
        work_with(separator::hubs(moves, 0)) < work
            && (work_with(self.hubs_at_most()) < work || work_with(separator::hubs(moves, first_hubs())) < work)
    }

    /// Until the first separator is known, it is taken to be that of an empty square. Few maps need a longer one.
    fn hubs_at_most(&self) -> usize {
        let first_hubs = self.kept.first_hubs.get().copied().unwrap_or(self.kept.open_cells.isqrt() as usize);
        separator::hubs(self.kept.rules.moves, first_hubs)
    }
}
