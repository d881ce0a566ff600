//! One source and one target under octile moves, on a grid without costs.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Solver;
use crate::grid::{Answer, Cost, Direction, Distance, Grid, Maze, Query};
use crate::search::choice::Engine;
use crate::search::engines::jump::{JumpMap, Wanted};
use crate::search::engines::task::Spread;

impl Solver {
    /// For open ends. Returns the rank of the distance, which comes back in a register.
    pub(super) fn octile(&mut self, grid: &Grid, query: Query, mut path: Option<&mut Vec<Direction>>) -> Option<u64> {
        match self.octile_by_tiles(grid, query, path.as_deref_mut()) {
            Break(distance) => distance,
            Continue(()) => self.jump(grid, query, path.into()),
        }
        .map(Distance::rank)
    }

    /// The same on a grid that is laid out already as `map`.
    pub(crate) fn octile_on(
        &mut self,
        grid: &Grid,
        map: &JumpMap,
        query: Query,
        mut path: Option<&mut Vec<Direction>>,
    ) -> Option<Distance> {
        match self.octile_by_tiles(grid, query, path.as_deref_mut()) {
            Break(distance) => distance,
            Continue(()) => self.jumps.search(map, self.preference, query, path.into()),
        }
    }

    /// As [`Self::path`], but with octile moves it gives whichever shortest path jump points find first. Stored datasets
    /// are made again with the same paths.
    pub(crate) fn any_path(&mut self, maze: &Maze, path: &mut Vec<Direction>) -> Answer {
        let Maze { grid, source, targets } = maze;
        match targets[..] {
            [target]
                if self.moves.is_octile()
                    && grid.is_plain()
                    && grid.is_open(*source)
                    && grid.is_open(target)
                    && !self.has_only_straight_steps(grid) =>
            {
                self.jump(grid, Query { source: *source, target }, Wanted::AnyPath(path)).into()
            }
            _ => self.path(maze, path),
        }
    }

    fn jump(&mut self, grid: &Grid, query: Query, wanted: Wanted) -> Option<Distance> {
        self.bits.last_engine = Some(Engine::JumpPoints);
        self.jump_map.load(grid);
        self.jumps.search(&self.jump_map, self.preference, query, wanted)
    }

    /// Breaks with the answer, unless jump points would be sooner.
    fn octile_by_tiles(
        &mut self,
        grid: &Grid,
        query @ Query { source, target }: Query,
        path: Option<&mut Vec<Direction>>,
    ) -> ControlFlow<Option<Distance>> {
        /// The work of lowering one row of a tile in every lane.
        const ROW_WORK: u64 = 90;
        if self.forced.is_none() && !Engine::prefers_tiles(grid, query) {
            return Continue(());
        }
        let spread = Spread { grid, moves: self.moves, seeds: &[target], is_outward: false, goal: Some(source) };
        let weights = self.search_tiles(&spread, false);
        self.work += ROW_WORK * self.tiles.take_work() as u64;
        let Some(weights) = weights else { return Continue(()) };
        Break(self.read_off(grid, source, |cell| self.tiles.cost(grid, &weights, cell), path).and_then(Cost::distance))
    }
}
