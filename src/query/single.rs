//! Queries searched one at a time: the way for short lists, and for paths.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::components::Components;
use crate::grid::{Answer, Corners, Direction, Grid, Moves, Query};
use crate::search::{JumpMap, JumpSearch, Solver};

/// A grid, with what octile searches of it share. One map serves one move rule.
pub(crate) struct Map {
    pub grid: Grid,
    /// No two maps have the same.
    pub(super) id: u64,
    /// A* would search a whole component for a target that is in another.
    octile: OnceLock<Box<(JumpMap, Components)>>,
}

impl Map {
    pub fn new(grid: Grid) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { grid, id: NEXT_ID.fetch_add(1, Relaxed), octile: OnceLock::new() }
    }

    fn for_octile(&self, corners: Corners) -> &(JumpMap, Components) {
        self.octile.get_or_init(|| {
            let mut jumps = JumpMap::new(corners);
            jumps.load(&self.grid);
            Box::new((jumps, Components::new(&self.grid, Some(corners))))
        })
    }
}

/// The buffers of one thread.
#[derive(Clone)]
pub(crate) struct Searcher {
    pub(super) solver: Solver,
    jumps: JumpSearch,
}

impl Searcher {
    pub fn new(solver: &Solver) -> Self {
        Self { solver: solver.clone(), jumps: JumpSearch::default() }
    }

    /// A distance, found in this thread's buffers alone, so that nothing is allocated for the map.
    pub fn search_unprepared(&mut self, map: &Map, Query { source, target }: Query) -> Answer {
        self.solver.on_map(map.id).search(&map.grid, source, &[target], None)
    }

    pub fn search(&mut self, map: &Map, Query { source, target }: Query, path: Option<&mut Vec<Direction>>) -> Answer {
        match self.solver.moves() {
            Moves::Octile(corners) if map.grid.is_open(source) && map.grid.is_open(target) => {
                let (jumps, components) = map.for_octile(corners);
                components
                    .connects(source, target)
                    .then(|| self.jumps.search(jumps, source, target, path))
                    .flatten()
                    .into()
            }
            _ => self.solver.on_map(map.id).search(&map.grid, source, &[target], path),
        }
    }
}
