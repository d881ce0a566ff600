//! Searches in which steps differ in cost.

use super::Solver;
use crate::grid::{Answer, Cost, Direction, Distance, Field, Grid, Point, closer_steps};
use crate::search::choice::Engine;
use crate::search::engines::relax::{Loss, Weights};
use crate::search::engines::task::Spread;

impl Solver {
    /// The cost of a cheapest path from `source` to any of `targets`, on a grid with or without
    /// [costs](Grid::with_costs). If `path` is given, that path is appended to it.
    ///
    /// Where the cost is not [`Cost::Real`], it is the preferred path.
    pub fn cheapest(
        &mut self,
        grid: &Grid,
        source: Point,
        targets: &[Point],
        path: Option<&mut Vec<Direction>>,
    ) -> Answer<Cost> {
        if grid.costs().is_none() {
            return self.search(grid, source, targets, path).into();
        }
        if !(grid.is_open(source) && targets.iter().any(|&target| grid.is_open(target))) {
            return Answer::Blocked;
        }
        let moves = self.moves;
        let spread = Spread { grid, moves, seeds: targets, is_outward: false, goal: Some(source) };
        let weights = self.search_tiles(&spread, false);
        if weights.is_none() {
            self.search_heap(&spread, false);
        }
        let cost = |cell| match &weights {
            Some(weights) => self.tiles.cost(grid, weights, cell),
            None => self.heap.cost(grid, moves, cell),
        };
        self.read_off(grid, source, cost, path).into()
    }

    /// The cost of `source` and its path, given the `cost` that a search has found for each cell.
    pub(super) fn read_off(
        &self,
        grid: &Grid,
        source: Point,
        cost: impl Fn(Point) -> Option<Cost> + Copy,
        path: Option<&mut Vec<Direction>>,
    ) -> Option<Cost> {
        if let Some(path) = path {
            let closer = |at| closer_steps(self.moves, at, move |step| grid.step_cost(self.moves, at, step), cost);
            path.extend(source.walk(|at| self.preference.first_of(closer(at))));
        }
        cost(source)
    }

    /// The cost of going from `source` to every cell. That differs from its [field](Self::field) only where steps cost
    /// the cell that they enter. A walk down it is a cheapest path from `source`, taken backwards.
    pub fn field_from(&mut self, grid: &Grid, source: Point) -> &Field {
        if grid.costs().is_none() {
            return self.field(grid, &[source]);
        }
        self.spread(&Spread { grid, moves: self.moves, seeds: &[source], is_outward: true, goal: None }, None);
        &self.field
    }

    /// [`Self::search`] on a grid with costs.
    #[cold]
    pub(super) fn steps_of_cheapest(
        &mut self,
        grid: &Grid,
        source: Point,
        targets: &[Point],
        path: Option<&mut Vec<Direction>>,
    ) -> Answer {
        let mut spare = Vec::new();
        let path = path.unwrap_or(&mut spare);
        let start = path.len();
        let answer = self.cheapest(grid, source, targets, Some(path));
        answer.map(|_| Distance::of_path(self.moves, &path[start..]))
    }

    /// Finds a whole field of a grid that has costs, or under octile moves. If `nearest` is given, it gets the number of
    /// each cell's nearest seed where there is one.
    pub(super) fn spread(&mut self, spread: &Spread, nearest: Option<&mut [i32]>) {
        self.field.is_outward = spread.is_outward;
        if let Some(weights) = self.search_tiles(spread, nearest.is_some()) {
            return self.tiles.write_field(self.bits.set, spread.grid, &weights, &mut self.field, nearest);
        }
        self.search_heap(spread, nearest.is_some());
        self.heap.write_field(spread.grid, spread.moves, &mut self.field);
        if let Some(nearest) = nearest {
            nearest.copy_from_slice(bytemuck::cast_slice(self.heap.nearest()));
        }
    }

    /// Tries ever wider sums, and returns the weights that held them. It gives up where the heap would be sooner.
    pub(super) fn search_tiles(&mut self, spread: &Spread, wants_nearest: bool) -> Option<Weights> {
        /// The heap takes as long for the corridors of one tile as the tiles do for this many rows.
        const HEAP_ROWS_PER_TILE: usize = 160;
        let (narrowest, budget) = match self.forced {
            None if Engine::prefers_heap(spread.grid) => return None,
            None => (None, HEAP_ROWS_PER_TILE),
            Some(Engine::Tiles(narrowest)) => (Some(narrowest), usize::MAX),
            Some(_) => return None,
        };
        let seeds = if wants_nearest { spread.seeds.len() } else { 1 };
        let choices = Weights::choices(spread.grid, spread.moves, spread.is_outward, seeds);
        for weights in choices.filter(|weights| Some(weights.sum_type()) >= narrowest) {
            let outcome = self.tiles.search(self.bits.set, spread, &weights, budget);
            self.bits.last_engine = Some(Engine::Tiles(weights.sum_type()));
            if outcome != Err(Loss::Overflow) {
                return outcome.ok().map(|()| weights);
            }
        }
        None
    }

    fn search_heap(&mut self, spread: &Spread, wants_nearest: bool) {
        self.bits.last_engine = Some(Engine::Heap);
        self.heap.search(spread, wants_nearest);
    }
}
