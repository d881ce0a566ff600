//! A grid, with all that has been worked out about it so far.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::components::Components;
use super::forest::Forest;
use super::separator::{CellCosts, Index};
use super::shared::SharedEnds;
use super::sight::Sight;
use crate::grid::{Corners, Grid, Moves};
use crate::search::{JumpMap, Rules, is_lattice};

/// A way to answer a query. All give the same answers, and tests force each in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A search between its two ends.
    Single,
    /// Seeing that no wall is in the way.
    Sight,
    /// One search of the whole map, from an end that many queries share.
    SharedEnds,
    /// Dividing the map at separators, for the distances of a whole block at once.
    Separators,
    /// The same on a graph of the cells between tiles, where the map is large or memory is short.
    Tiles,
    /// The tables of the separators, kept from one call to the next.
    Index,
    /// Climbing from both ends, where the map has no loops.
    Forest,
}

impl Method {
    pub(super) const COUNT: usize = Self::Forest as usize + 1;
}

/// It allocates nothing until it has been used enough, since a run may hold millions of small maps.
pub(super) struct Prepared {
    pub grid: Grid,
    pub rules: Rules,
    pub forced: Option<Method>,
    /// No two maps have the same.
    pub id: u64,
    /// How many queries were searched before anything was kept.
    early_queries: AtomicU32,
    kept: OnceLock<Box<Kept>>,
}

/// What the searches of a map share.
pub(super) struct Kept {
    /// The map's rules, without diagonals if the grid has none that are legal.
    pub rules: Rules,
    pub is_lattice: bool,
    pub open_cells: u64,
    pub sight: Sight,
    /// The work that an index would have saved, had there been one from the start.
    pub spent: AtomicU64,
    /// The size of the first separator, from which the work of dividing the map is estimated.
    pub first_hubs: OnceLock<usize>,
    /// Once it has been tried, whether or not the map is one.
    pub forest: OnceLock<Option<Forest>>,
    pub index: OnceLock<Box<dyn Index>>,
    /// While one thread makes the index, the others go on searching.
    pub is_indexing: AtomicBool,
    /// The components spare A* from searching a whole one for a target that is in another.
    octile: OnceLock<(JumpMap, Components)>,
    /// The ends that many of the latest paths shared.
    shared: Mutex<Arc<SharedEnds>>,
}

impl Prepared {
    /// A small map repays preparing only after this many queries.
    const MOST_EARLY_QUERIES: usize = 16;
    const SMALL_AREA: usize = 1 << 14;

    pub fn new(grid: Grid, rules: Rules) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        Self { grid, rules, forced: None, id, early_queries: AtomicU32::new(0), kept: OnceLock::new() }
    }

    /// Whether so many queries are too little work to repay preparing the map.
    pub fn is_brief(&self, queries: usize) -> bool {
        queries <= Self::MOST_EARLY_QUERIES && self.grid.area() <= Self::SMALL_AREA && self.forced.is_none()
    }

    /// Whether `method` may be used at all.
    #[inline]
    pub fn allows(&self, method: Method) -> bool {
        let applies = self.grid.is_plain()
            || method == Method::SharedEnds
            || (method == Method::Separators && CellCosts::of(&self.grid, self.rules.moves).is_some());
        applies && self.forced.is_none_or(|forced| forced == method)
    }

    pub fn kept(&self) -> &Kept {
        self.kept.get_or_init(|| Box::new(Kept::new(&self.grid, self.rules)))
    }

    pub fn kept_so_far(&self) -> Option<&Kept> {
        self.kept.get().map(Box::as_ref)
    }

    /// The index, unless it is small enough to stay in the cache, where prefetching only costs time.
    pub fn index_to_prefetch(&self) -> Option<&dyn Index> {
        const CACHED_BYTES: u64 = 16 << 20;
        let index = self.kept_so_far()?.index.get()?.as_ref();
        (index.bytes() > CACHED_BYTES || self.forced.is_some()).then_some(index)
    }

    /// Counts one more query, and gives what is kept unless the queries so far are too few.
    #[inline]
    pub fn kept_for_query(&self) -> Option<&Kept> {
        let is_due = || !self.is_brief(self.early_queries.fetch_add(1, Relaxed) as usize + 1);
        self.kept_so_far().or_else(|| is_due().then(|| self.kept()))
    }
}

impl Kept {
    fn new(grid: &Grid, mut rules: Rules) -> Self {
        let is_lattice = grid.is_plain() && is_lattice(grid);
        if is_lattice && rules.moves.corners() == Some(Corners::Avoid) {
            rules.moves = Moves::Four;
        }
        Self {
            rules,
            is_lattice,
            open_cells: grid.open_cells() as u64,
            sight: Sight::new(grid),
            spent: AtomicU64::new(0),
            first_hubs: OnceLock::new(),
            forest: OnceLock::new(),
            index: OnceLock::new(),
            is_indexing: AtomicBool::new(false),
            octile: OnceLock::new(),
            shared: Mutex::default(),
        }
    }

    pub fn for_octile(&self, grid: &Grid, corners: Corners) -> &(JumpMap, Components) {
        self.octile.get_or_init(|| {
            let mut jumps = JumpMap::new(corners);
            jumps.load(grid);
            jumps.prepare_for_many();
            (jumps, Components::new(grid, Some(corners)))
        })
    }

    pub fn shared(&self) -> Arc<SharedEnds> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_shared(&self, shared: SharedEnds) {
        *self.shared.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(shared);
    }
}
