//! The reusable searcher, and its choice among the engines.

mod between;
mod costs;
pub(super) mod fields;
mod held;
mod octile;
mod on_map;
mod steps;
mod targets;

use self::steps::BitEngines;
use super::choice::Engine;
use super::engines::corridors::Corridors;
use super::engines::flood;
use super::engines::heap::Heap;
use super::engines::jump::{JumpMap, JumpSearch};
use super::engines::lattice::Lattice;
use super::engines::levels::LevelStack;
use super::engines::queue::Queue;
use super::engines::relax::{CostBatch, Tiles};
use super::engines::rule::with_rule;
use super::engines::runs::RunSweep;
use super::engines::sweep::Sweep;
use super::engines::task::Spread;
use super::engines::ways::Ways;
use super::rules::Rules;
use crate::grid::{Answer, Corners, Direction, Distance, Field, Grid, Maze, Moves, Point, Preference, Query};
use crate::simd::InstructionSet;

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
    /// The work of the searches that no engine counts for itself.
    work: u64,
    bits: BitEngines,
    ways: Ways,
    corridors: Corridors,
    /// A path through corridors, before its corners are cut.
    straight_path: Vec<Direction>,
    jump_map: JumpMap,
    jumps: JumpSearch,
    queue: Queue,
    heap: Heap,
    tiles: Tiles,
    pub(super) cost_batch: CostBatch,
    runs: RunSweep,
    field: Field,
}

impl Solver {
    /// A solver for these [`Rules`], or for plain [`Moves`].
    pub fn new(rules: impl Into<Rules>) -> Self {
        let Rules { moves, preference, instruction_set: set } = rules.into();
        Self {
            moves,
            preference,
            forced: None,
            work: 0,
            bits: BitEngines { set, sweep: Sweep::default(), stack: LevelStack::new(preference), last_engine: None },
            ways: Ways::default(),
            corridors: Corridors::default(),
            straight_path: Vec::new(),
            jump_map: JumpMap::new(moves.corners().unwrap_or(Corners::Avoid)),
            jumps: JumpSearch::default(),
            queue: Queue::default(),
            heap: Heap::default(),
            tiles: Tiles::default(),
            cost_batch: CostBatch::default(),
            runs: RunSweep::default(),
            field: Field::default(),
        }
    }

    /// Settles ties among shortest paths by this order.
    #[must_use]
    pub fn prefer(mut self, preference: Preference) -> Self {
        (self.preference, self.bits.stack) = (preference, LevelStack::new(preference));
        self
    }

    /// Uses this instruction set.
    #[must_use]
    pub fn using(mut self, set: InstructionSet) -> Self {
        self.bits.set = set;
        self
    }

    /// Uses this engine wherever it applies. [`Self::last_engine`] tells whether it did.
    #[doc(hidden)]
    #[must_use]
    pub fn force(mut self, engine: Engine) -> Self {
        self.forced = Some(engine);
        self
    }

    /// The engine that gave the latest answer, if that took a search.
    #[doc(hidden)]
    pub fn last_engine(&self) -> Option<Engine> {
        self.bits.last_engine
    }

    /// Whether small mazes may be searched side by side.
    pub(super) fn can_batch(&self) -> bool {
        self.forced.is_none()
    }

    /// The settings that this solver has.
    pub fn rules(&self) -> Rules {
        Rules { moves: self.moves, preference: self.preference, instruction_set: self.bits.set }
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
    ///
    /// Where cells have costs, this counts the steps of a cheapest path, and [`Self::cheapest`] gives its cost.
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
        if grid.costs().is_some() {
            return self.steps_of_cheapest(grid, source, targets, path);
        } else if let Some(lattice) = grid.lattice() {
            return self.search_between(lattice, source, targets, path);
        }
        let engine = self.forced.unwrap_or_else(|| Engine::for_grid(grid));
        self.bits.last_engine = None;
        if !grid.is_open(source) {
            return Answer::Blocked;
        }
        let (&[target], false) = (targets, engine == Engine::Queue) else {
            return self.search_for_any(engine, grid, source, targets, path);
        };
        if !grid.is_open(target) {
            return Answer::Blocked;
        }
        if self.moves.is_octile() && !self.has_only_straight_steps(grid) {
            return self.octile(grid, None, Query { source, target }, path).into();
        }
        let steps = if source == target { Some(0) } else { self.count_steps(engine, grid, source, target, path) };
        steps.map(Distance::from_steps).into()
    }

    /// Every cell's distance to the nearest of `targets`. Targets that are not open are left out.
    pub fn field(&mut self, grid: &Grid, targets: &[Point]) -> &Field {
        if let Some(lattice) = grid.lattice() {
            return self.field_between(grid, lattice, targets);
        }
        let is_straight = grid.costs().is_none() && self.moves != Moves::Four && self.has_only_straight_steps(grid);
        let moves = if is_straight { Moves::Four } else { self.moves };
        if grid.costs().is_some() || moves.is_octile() {
            self.spread(&Spread { grid, moves, seeds: targets, is_outward: false, goal: None }, None);
        } else if moves == Moves::Four && self.field_on_rooms(grid, targets) {
            self.bits.last_engine = Some(Engine::RoomFlood);
        } else if flood::fits(grid) && self.forced.unwrap_or_else(|| Engine::for_field(grid)) != Engine::Queue {
            self.bits.last_engine = Some(Engine::Flood);
            with_rule!(moves.corners(), R => flood::field::<R>(self.bits.set, grid, targets, &mut self.field));
        } else {
            self.bits.last_engine = Some(Engine::Queue);
            self.queue.field(self.bits.set, grid, moves.corners(), targets, &mut self.field);
        }
        if is_straight && self.moves.is_octile() {
            self.field.diagonals.resize(grid.area(), 0);
        }
        &self.field
    }

    /// Finds the field of one target in a small lattice maze. Returns whether `grid` is one.
    fn field_on_rooms(&mut self, grid: &Grid, targets: &[Point]) -> bool {
        let engine = self.forced.unwrap_or_else(|| Engine::for_grid(grid));
        let (&[target], Engine::RoomFlood, true) = (targets, engine, flood::fits(grid)) else { return false };
        let lattice = Lattice::find(grid).filter(|_| grid.is_open(target));
        lattice.is_some_and(|lattice| lattice.field(self.bits.set, target, &mut self.ways, &mut self.field))
    }

    /// Whether there are diagonals in a lattice maze. Each of its 2×2 squares has a post, so none avoids corners.
    #[inline]
    fn cuts_corners(&self) -> bool {
        matches!(self.moves.corners(), Some(Corners::Cut | Corners::Graze))
    }

    /// Whether `grid` is a lattice maze, and has no diagonals under this rule.
    fn has_only_straight_steps(&self, grid: &Grid) -> bool {
        !self.cuts_corners() && Lattice::find(grid).is_some()
    }
}
