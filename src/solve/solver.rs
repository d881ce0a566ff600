use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::dijkstra::Dijkstra;
use super::engine::Engine;
use super::flood;
use super::jump::{JumpMap, JumpSearch};
use super::lattice::{Corridors, Ends, Lattice, Ways};
use super::queue::Queue;
use super::rule::{Doors, Rule, with_rule};
use super::sweep::Sweep;
use super::task::{Route, Task};
use super::trail::Trail;
use crate::grid::{Answer, Corners, Direction, Distance, Field, Grid, Maze, Moves, Point, Preference};
use crate::simd::InstructionSet;

/// Rooms that fit a 32×32 board are flooded sooner than they could be counted.
const MAX_UNSURVEYED_SIDE: u32 = 32;

/// How many rooms of each dead end to close before a search. Half or twice as many were slower on mazes of 255 and
/// 1023 a side.
const CORRIDOR_DEAD_ENDS: usize = 16;
const SWEEP_DEAD_ENDS: usize = 8;

/// A field of a large grid costs as much as some tens of searches, or as a few with octile moves.
const MAX_TARGETS_IN_TURN: usize = 8;

/// Finds shortest paths. It owns its buffers and reuses them, so keep one for each thread.
///
/// ```
/// use mazemill::{Maze, Moves, Solver};
///
/// let maze: Maze = "S.#\n..T".parse()?;
/// let mut solver = Solver::new(Moves::Four);
/// assert_eq!(solver.solve(&maze).steps(), Some(3));
///
/// let mut path = Vec::new();
/// solver.path(&maze, &mut path);
/// assert_eq!(path.iter().map(|step| step.letter()).collect::<Vec<_>>(), b"DRR");
/// # Ok::<(), mazemill::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver {
    moves: Moves,
    preference: Preference,
    forced: Option<Engine>,
    bits: BitEngines,
    ways: Ways,
    corridors: Corridors,
    jump_map: JumpMap,
    jumps: JumpSearch,
    queue: Queue,
    dijkstra: Dijkstra,
    field: Field,
}

impl Solver {
    /// A solver for this move rule, with the usual preference and the widest instruction set.
    pub fn new(moves: Moves) -> Self {
        let preference = Preference::default();
        Self {
            moves,
            preference,
            forced: None,
            bits: BitEngines { set: InstructionSet::default(), sweep: Sweep::default(), trail: Trail::new(preference) },
            ways: Ways::default(),
            corridors: Corridors::default(),
            jump_map: JumpMap::new(moves.corners().unwrap_or(Corners::Avoid)),
            jumps: JumpSearch::default(),
            queue: Queue::default(),
            dijkstra: Dijkstra::default(),
            field: Field::default(),
        }
    }

    /// Settles ties among shortest paths by this order. With octile moves the path may be any shortest one.
    #[must_use]
    pub fn prefer(mut self, preference: Preference) -> Self {
        (self.preference, self.bits.trail) = (preference, Trail::new(preference));
        self
    }

    /// Uses this instruction set.
    #[must_use]
    pub fn using(mut self, set: InstructionSet) -> Self {
        self.bits.set = set;
        self
    }

    /// Uses this engine wherever it applies.
    #[must_use]
    pub fn force(mut self, engine: Engine) -> Self {
        self.forced = Some(engine);
        self
    }

    /// Promises that every search from now on is of the grid that goes by this `id`, which lets its layout be kept.
    pub(crate) fn on_map(&mut self, id: u64) -> &mut Self {
        self.bits.sweep.map = Some(id);
        self
    }

    /// Whether small mazes may be searched side by side.
    pub(super) fn takes_convoys(&self) -> bool {
        self.forced.is_none() && !self.moves.is_octile()
    }

    /// The move rule.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// The order that settles ties.
    pub fn preference(&self) -> Preference {
        self.preference
    }

    /// The instruction set in use.
    pub fn instruction_set(&self) -> InstructionSet {
        self.bits.set
    }

    /// The distance from the source to the nearest target.
    #[inline(always)]
    pub fn solve(&mut self, maze: &Maze) -> Answer {
        self.search(&maze.grid, maze.source, &maze.targets, None)
    }

    /// As [`Self::solve`], and appends the preferred shortest path, if there is one, to `path`.
    #[inline(always)]
    pub fn path(&mut self, maze: &Maze, path: &mut Vec<Direction>) -> Answer {
        self.search(&maze.grid, maze.source, &maze.targets, Some(path))
    }

    /// As [`Self::solve`] or [`Self::path`], for any ends in a borrowed grid. Ends outside it count as walls.
    #[inline(always)]
    pub fn search(
        &mut self,
        grid: &Grid,
        source: Point,
        targets: &[Point],
        path: Option<&mut Vec<Direction>>,
    ) -> Answer {
        let engine = self.forced.unwrap_or_else(|| Engine::for_grid(grid, self.cuts_corners()));
        if !grid.is_open(source) {
            return Answer::Blocked;
        }
        let (&[target], false) = (targets, engine == Engine::Queue) else {
            if !targets.iter().any(|&target| grid.is_open(target)) {
                return Answer::Blocked;
            }
            if targets.len() <= MAX_TARGETS_IN_TURN && engine != Engine::Queue && !flood::fits(grid) {
                return self.search_in_turn(grid, source, targets, path).into();
            }
            self.search_by_field(grid, source, targets, path);
            return self.field.get(source).into();
        };
        if !grid.is_open(target) {
            return Answer::Blocked;
        }
        if self.moves.is_octile() && (self.cuts_corners() || Lattice::find(grid).is_none()) {
            return self.jump(grid, source, target, path).map(Distance::from_rank).into();
        }
        let steps = if source == target { Some(0) } else { self.count_steps(engine, grid, source, target, path) };
        steps.map(Distance::from_steps).into()
    }

    /// Returns the rank of the distance, which comes back in a register.
    fn jump(&mut self, grid: &Grid, source: Point, target: Point, path: Option<&mut Vec<Direction>>) -> Option<u64> {
        self.jump_map.load(grid);
        self.jumps.search(&self.jump_map, source, target, path).map(Distance::rank)
    }

    /// Searches for each target alone, and keeps the nearest. Among equals, the preferred path decides.
    #[inline(never)]
    fn search_in_turn(
        &mut self,
        grid: &Grid,
        source: Point,
        targets: &[Point],
        mut path: Option<&mut Vec<Direction>>,
    ) -> Option<Distance> {
        let (mut nearest, start) = (None::<Distance>, path.as_ref().map_or(0, |path| path.len()));
        for &target in targets {
            let Some(distance) = self.search(grid, source, &[target], path.as_deref_mut()).distance() else { continue };
            if let (Some(path), Some(nearest)) = (path.as_deref_mut(), nearest) {
                let middle = start + nearest.steps() as usize;
                let ranks = |steps: Range<usize>| path[steps].iter().map(|&step| self.preference.rank(step));
                let order = distance.cmp(&nearest).then_with(|| ranks(middle..path.len()).cmp(ranks(start..middle)));
                path.drain(if order.is_lt() { start..middle } else { middle..path.len() });
            }
            nearest = Some(nearest.map_or(distance, |nearest| nearest.min(distance)));
        }
        nearest
    }

    fn search_by_field(&mut self, grid: &Grid, source: Point, targets: &[Point], path: Option<&mut Vec<Direction>>) {
        self.field(grid, targets);
        if let Some(path) = path {
            path.extend(self.field.descend(grid, self.moves, self.preference, source));
        }
    }

    /// Every cell's distance to the nearest of `targets`. Targets that are not open are left out.
    pub fn field(&mut self, grid: &Grid, targets: &[Point]) -> &Field {
        match self.moves {
            Moves::Octile(corners) => self.dijkstra.field(self.bits.set, grid, corners, targets, &mut self.field),
            moves if flood::fits(grid) && self.forced.unwrap_or_else(|| Engine::for_field(grid)) != Engine::Queue => {
                with_rule!(moves.corners(), R => flood::field::<R>(self.bits.set, grid, targets, &mut self.field));
            }
            moves => self.queue.field(self.bits.set, grid, moves.corners(), targets, &mut self.field),
        }
        &self.field
    }

    /// Inlining this would compile every kernel again for each caller.
    #[inline(never)]
    fn count_steps(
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
                return lattice.small_distance(self.bits.set, source, target);
            }
            if let Break(steps) = self.search_rooms(engine, lattice, [source, target], path.as_deref_mut()) {
                return steps;
            }
        }
        let task = Task::between(grid, source, target);
        with_rule!(self.moves.corners(), R => self.bits.search::<R>(engine, &task, path)).map(|route| route.steps)
    }

    /// Whether there are diagonals in a lattice maze. Each of its 2×2 squares has a post, so none avoids corners.
    #[inline]
    fn cuts_corners(&self) -> bool {
        matches!(self.moves.corners(), Some(Corners::Cut | Corners::Graze))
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
        let straight_first = || !self.preference.order()[..4].iter().any(|step| step.is_diagonal());
        if diagonals && ((path.is_some() && !straight_first()) || lattice.has_loose_doors()) {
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
struct BitEngines {
    set: InstructionSet,
    sweep: Sweep,
    trail: Trail,
}

impl BitEngines {
    #[inline(always)]
    fn search<R: Rule>(&mut self, engine: Engine, task: &Task, path: Option<&mut Vec<Direction>>) -> Option<Route> {
        match (engine.floods() && flood::fits(task.terrain[0]), path) {
            (true, None) => flood::distance::<R>(self.set, task).map(Route::of_length),
            (true, Some(path)) => flood::path::<R>(self.set, task, &mut self.trail, path),
            (false, None) => self.sweep.distance::<R>(self.set, task),
            (false, Some(path)) => self.sweep.path::<R>(self.set, task, &mut self.trail, path),
        }
    }
}
