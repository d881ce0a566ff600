//! Searches in which steps differ in cost.

use super::Solver;
use crate::grid::{Answer, Cost, Direction, Distance, Field, Grid, Point, closer_steps};
use crate::search::choice::Engine;
use crate::search::engines::heap::Spread;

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
        self.bits.last_engine = Some(Engine::Heap);
        self.heap.search(&Spread { grid, moves, seeds: targets, is_outward: false, goal: Some(source) }, false);
        self.work += 50 * self.heap.take_settled();
        let (cost, mut at) = (|point| self.heap.cost(grid, moves, point), source);
        if let Some(path) = path {
            while let Some(step) = self.preference.first_of(closer_steps(grid, moves, at, cost)) {
                path.push(step);
                at = at.step(step);
            }
        }
        cost(source).into()
    }

    /// The cost of going from `source` to every cell. That differs from its [field](Self::field) only where steps cost
    /// the cell that they enter. No path can be walked down it.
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

    /// Finds a whole field. If `nearest` is given, it gets the number of each cell's nearest seed where there is one.
    pub(super) fn spread(&mut self, spread: &Spread, nearest: Option<&mut [i32]>) {
        self.bits.last_engine = Some(Engine::Heap);
        self.heap.search(spread, nearest.is_some());
        self.heap.write_field(spread.grid, spread.moves, &mut self.field);
        if let Some(nearest) = nearest {
            nearest.copy_from_slice(bytemuck::cast_slice(self.heap.nearest()));
        }
    }
}
