//! One source and one target, where every step costs the same.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Solver;
use crate::grid::{Direction, Grid, Point};
use crate::search::choice::Engine;
use crate::search::engines::corridors::{Corridors, corners_to_cut, cut_corners, has_diagonal_gap, is_thin_tree};
use crate::search::engines::flood;
use crate::search::engines::lattice::{Ends, Lattice};
use crate::search::engines::levels::LevelStack;
use crate::search::engines::rule::{Doors, MoveRule, with_rule};
use crate::search::engines::sweep::Sweep;
use crate::search::engines::task::{Route, Task};
use crate::search::engines::ways::Ways;
use crate::simd::InstructionSet;

/// The work of one round of a sweep in one window.
pub(super) const WINDOW_WORK: u64 = 50;

/// The work of shrinking a lattice maze and closing its dead ends, however near the ends are.
fn rooms_work(grid: &Grid) -> u64 {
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
        if engine.takes_rooms() {
            let ends = [source, target];
            let outcome = match Lattice::find(grid) {
                Some(lattice) => self.search_rooms(engine, lattice, ends, path.as_deref_mut()),
                None => self.search_thin_corridors(grid, ends, path.as_deref_mut()),
            };
            if let Break(steps) = outcome {
                return steps;
            }
        }
        let task = Task::between(grid, source, target);
        with_rule!(self.moves.corners(), R => self.bits.search::<R>(engine, &task, path)).map(|route| route.steps)
    }

    /// Breaks with the answer, or continues if only a search of the cells can give it.
    #[inline(always)]
    fn search_rooms(
        &mut self,
        engine: Engine,
        lattice: Lattice,
        ends: [Point; 2],
        mut path: Option<&mut Vec<Direction>>,
    ) -> ControlFlow<Option<u32>> {
        let (set, diagonals) = (self.bits.set, self.cuts_corners());
        if engine == Engine::RoomFlood && !diagonals && flood::fits(lattice.grid) {
            self.bits.last_engine = Some(Engine::RoomFlood);
            let Some(path) = path.as_deref_mut() else { return Break(lattice.small_distance(set, ends[0], ends[1])) };
            if lattice.is_tree_like(set)
                && let Ok(steps) = lattice.small_path(set, ends, path)
            {
                return Break(steps);
            }
        }
        let pays = || Engine::prefers_corridors(set, lattice, diagonals) && lattice.is_tree_like(set);
        let tries_corridors = self.tries_corridors(lattice.grid.cols() / 2 + 1, path.is_some(), pays);
        if diagonals && !tries_corridors {
            return Continue(());
        }
        self.work += rooms_work(lattice.grid);
        let Some(ends) = Ends::find(lattice, ends, self.preference) else {
            return if diagonals { Continue(()) } else { Break(None) };
        };
        lattice.shrink(set, &mut self.ways);
        if tries_corridors {
            self.run_corridors(
                lattice.grid,
                |ways| ends.task(ways),
                path.as_deref_mut(),
                |corridors, task, path| ends.search(path, |path| corridors.route::<{ Doors::STRIDE }>(task, path)),
            )?;
        }
        if diagonals {
            return Continue(());
        }
        Break(ends.search(path, |path| self.bits.search::<Doors>(engine, &ends.task(&self.ways), path)))
    }

    /// As [`Self::search_rooms`] for a grid that is no lattice, in which every cell is a room.
    #[inline(always)]
    fn search_thin_corridors(
        &mut self,
        grid: &Grid,
        [source, target]: [Point; 2],
        mut path: Option<&mut Vec<Direction>>,
    ) -> ControlFlow<Option<u32>> {
        // A map keeps its layout for the sweep, so that a short search stays short. This reads the whole grid.
        let pays = || !flood::fits(grid) && self.bits.sweep.map.is_none() && is_thin_tree(self.bits.set, grid);
        if !self.tries_corridors(grid.cols(), path.is_some(), pays) {
            return Continue(());
        }
        if self.forced.is_none()
            && let Some(steps) = self.sweep_if_near(grid, source, target, path.as_deref_mut())
        {
            return Break(Some(steps));
        }
        self.ways.load_cells(grid);
        self.run_corridors(
            grid,
            |ways| ways.task([source; 2], [target; 2]),
            path,
            |corridors, task, path| corridors.route::<1>(task, path).map(|route| route.steps),
        )
    }

    /// Finding the ways between rooms takes a pass over the whole grid. So distinct ends that may be near each other first
    /// get a sweep of the cells, which gives up after as much work.
    pub(super) fn sweep_if_near(
        &mut self,
        grid: &Grid,
        source: Point,
        target: Point,
        path: Option<&mut Vec<Direction>>,
    ) -> Option<u32> {
        let (windows, task, bits) =
            (rooms_work(grid) / WINDOW_WORK, Task::between(grid, source, target), &mut self.bits);
        let apart = u64::from(self.moves.distance_without_walls(source, target).steps());
        (apart > 0 && apart * apart < windows).then_some(())?;
        bits.last_engine = Some(Engine::Sweep);
        with_rule!(self.moves.corners(), R => bits.sweep.within::<R>(bits.set, &task, windows, &mut bits.stack, path))
    }

    #[inline(always)]
    fn tries_corridors(&self, cols: u32, wants_path: bool, pays: impl FnOnce() -> bool) -> bool {
        self.forced.map_or_else(pays, |engine| engine == Engine::Corridors)
            && cols <= Corridors::MAX_COLS
            && !(wants_path && self.cuts_corners() && !self.preference.puts_straight_steps_first())
    }

    /// Breaks with the answer unless the ways of `grid` have a loop. `read_off` gives the route in straight steps.
    #[inline(never)]
    fn run_corridors(
        &mut self,
        grid: &Grid,
        task: impl FnOnce(&Ways) -> Task,
        path: Option<&mut Vec<Direction>>,
        read_off: impl FnOnce(&Corridors, &Task, Option<&mut Vec<Direction>>) -> Option<u32>,
    ) -> ControlFlow<Option<u32>> {
        let (set, diagonals, task) = (self.bits.set, self.cuts_corners(), task(&self.ways));
        if diagonals && has_diagonal_gap(set, grid) || self.corridors.search(set, &task, diagonals).is_err() {
            return Continue(());
        }
        self.bits.last_engine = Some(Engine::Corridors);
        if !diagonals {
            return Break(read_off(&self.corridors, &task, path));
        }
        self.straight_path.clear();
        Break(read_off(&self.corridors, &task, Some(&mut self.straight_path)).map(|steps| match path {
            Some(path) => cut_corners(&self.straight_path, path),
            None => steps - corners_to_cut(&self.straight_path),
        }))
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
