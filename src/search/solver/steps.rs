//! One source and one target, where every step costs the same.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Solver;
use crate::grid::{Direction, Grid, Point};
use crate::search::choice::Engine;
use crate::search::engines::flood;
use crate::search::engines::lattice::{Corridors, Ends, Lattice};
use crate::search::engines::levels::LevelStack;
use crate::search::engines::rule::{Doors, MoveRule, with_rule};
use crate::search::engines::sweep::Sweep;
use crate::search::engines::task::{Route, Task};
use crate::simd::InstructionSet;

/// Rooms that fit a 32×32 bitboard are flooded sooner than they could be counted.
const MAX_UNSURVEYED_SIDE: u32 = 32;

/// How many rooms of each dead end to close before a search. Half or twice as many were slower on mazes of 255 and
/// 1023 a side.
const CORRIDOR_DEAD_ENDS: usize = 16;
const SWEEP_DEAD_ENDS: usize = 8;

/// The work of shrinking a lattice maze and closing its dead ends, however near the ends are.
pub(super) fn rooms_work(grid: &Grid) -> u64 {
    grid.area() as u64 / 6
}

impl Solver {
    /// Inlining this would compile every kernel again for each caller.
    #[inline(never)]
    pub(super) fn count_steps(
        &mut self,
        engine: Engine,
        grid: &Grid,
        source: Point,
        target: Point,
        mut path: Option<&mut Vec<Direction>>,
    ) -> Option<u32> {
        if engine.shrinks()
            && let Some(lattice) = Lattice::find(grid)
        {
            if engine == Engine::RoomFlood && path.is_none() && flood::fits(grid) && !self.cuts_corners() {
                self.bits.last_engine = Some(Engine::RoomFlood);
                return lattice.small_distance(self.bits.set, source, target);
            }
            if let Break(steps) = self.search_rooms(engine, lattice, [source, target], path.as_deref_mut()) {
                return steps;
            }
        }
        let task = Task::between(grid, source, target);
        with_rule!(self.moves.corners(), R => self.bits.search::<R>(engine, &task, path)).map(|route| route.steps)
    }

    /// Breaks with the answer, or continues if only a search of the cells can give it.
    #[inline(never)]
    fn search_rooms(
        &mut self,
        engine: Engine,
        lattice: Lattice,
        ends: [Point; 2],
        mut path: Option<&mut Vec<Direction>>,
    ) -> ControlFlow<Option<u32>> {
        let (set, diagonals) = (self.bits.set, self.cuts_corners());
        self.work += rooms_work(lattice.grid);
        if diagonals && ((path.is_some() && !self.preference.puts_straight_steps_first()) || lattice.has_loose_doors())
        {
            return Continue(());
        }
        let Some(ends) = Ends::find(lattice, ends, self.preference) else { return Break(None) };
        lattice.shrink(set, &mut self.ways);
        let rooms = &self.ways.planes[0];
        if engine != Engine::RoomFlood || rooms.rows().max(rooms.cols()) > MAX_UNSURVEYED_SIDE {
            let census = self.ways.survey(set);
            if self.forced.unwrap_or(Engine::for_rooms(census, diagonals)) == Engine::Corridors
                && Corridors::fits(&self.ways)
            {
                self.ways.close_dead_ends(set, CORRIDOR_DEAD_ENDS, ends.rooms());
                if let Ok(steps) = self.corridors.search(set, &self.ways, ends, diagonals, path.as_deref_mut()) {
                    self.bits.last_engine = Some(Engine::Corridors);
                    return Break(steps);
                }
            } else if census.is_tree_like() && !flood::fits(&self.ways.planes[0]) {
                self.ways.close_dead_ends(set, SWEEP_DEAD_ENDS, ends.rooms());
                self.ways.update_planes();
            }
        }
        if diagonals {
            return Continue(());
        }
        Break(ends.search(&self.ways, path, |task, path| self.bits.search::<Doors>(engine, task, path)))
    }
}

/// The two bit-parallel engines, with their buffers.
#[derive(Clone)]
pub(super) struct BitEngines {
    pub set: InstructionSet,
    pub sweep: Sweep,
    pub stack: LevelStack,
    pub last_engine: Option<Engine>,
}

impl BitEngines {
    #[inline(always)]
    fn search<R: MoveRule>(&mut self, engine: Engine, task: &Task, path: Option<&mut Vec<Direction>>) -> Option<Route> {
        let floods = engine.floods() && flood::fits(task.terrain[0]);
        self.last_engine = Some(match (floods, R::TWO_PLANES) {
            (true, false) => Engine::Flood,
            (true, true) => Engine::RoomFlood,
            (false, false) => Engine::Sweep,
            (false, true) => Engine::RoomSweep,
        });
        match (floods, path) {
            (true, None) => flood::distance::<R>(self.set, task).map(Route::of_length),
            (true, Some(path)) => flood::path::<R>(self.set, task, &mut self.stack, path),
            (false, None) => self.sweep.distance::<R>(self.set, task),
            (false, Some(path)) => self.sweep.path::<R>(self.set, task, &mut self.stack, path),
        }
    }
}
