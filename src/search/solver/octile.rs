//! One source and one target under octile moves, on a grid without costs.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Solver;
use crate::grid::{Answer, Cost, Direction, Distance, Grid, Maze, Query};
use crate::search::choice::Engine;
use crate::search::engines::jump::{JumpMap, Wanted};
use crate::search::engines::task::Spread;

impl Solver {
    /// For open ends. `map` is the grid's layout, if that is kept.
    ///
    /// Walls may be thick in one part of a grid and absent from another, so jump points always get the first turn.
    pub(crate) fn octile(
        &mut self,
        grid: &Grid,
        map: Option<&JumpMap>,
        query: Query,
        mut path: Option<&mut Vec<Direction>>,
    ) -> Option<Distance> {
        /// About a third of the least that tiles take.
        const WORK_PER_STEP: u64 = 200;
        if map.is_none() {
            self.jump_map.load(grid);
        }
        let steps = self.moves.distance_without_walls(query.source, query.target).steps();
        let most_work = match self.forced {
            Some(Engine::Tiles(_)) => 0,
            None if Engine::prefers_tiles(grid, steps) => WORK_PER_STEP * u64::from(steps),
            _ => u64::MAX,
        };
        let mut search = || {
            self.jump(map, query, path.as_deref_mut().into(), most_work)?;
            self.octile_by_tiles(grid, query, path.as_deref_mut())?;
            self.jump(map, query, path.as_deref_mut().into(), u64::MAX)
        };
        search().break_value().flatten()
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
                self.jump_map.load(grid);
                let query = Query { source: *source, target };
                self.jump(None, query, Wanted::AnyPath(path), u64::MAX).break_value().flatten().into()
            }
            _ => self.path(maze, path),
        }
    }

    fn jump(
        &mut self,
        map: Option<&JumpMap>,
        query: Query,
        wanted: Wanted,
        most_work: u64,
    ) -> ControlFlow<Option<Distance>> {
        self.bits.last_engine = Some(Engine::JumpPoints);
        self.jumps.search(map.unwrap_or(&self.jump_map), self.preference, query, wanted, most_work)
    }

    /// Breaks with the answer, unless the grid is mostly corridors.
    fn octile_by_tiles(
        &mut self,
        grid: &Grid,
        Query { source, target }: Query,
        path: Option<&mut Vec<Direction>>,
    ) -> ControlFlow<Option<Distance>> {
        /// The work of lowering one row of a tile in every lane.
        const ROW_WORK: u64 = 90;
        let spread = Spread { grid, moves: self.moves, seeds: &[target], is_outward: false, goal: Some(source) };
        let weights = self.search_tiles(&spread, false);
        self.work += ROW_WORK * self.tiles.take_work() as u64;
        let Some(weights) = weights else { return Continue(()) };
        Break(self.read_off(grid, source, |cell| self.tiles.cost(grid, &weights, cell), path).and_then(Cost::distance))
    }
}
