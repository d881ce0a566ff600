//! What a solver does for a [`Map`](crate::Map), which asks many questions about one grid.

use super::Solver;
use super::steps::WINDOW_WORK;
use crate::grid::{Direction, Distance, Field, Grid, Moves, Point, Query};

impl Solver {
    /// Promises that searches from now on are of the grid that goes by this `id`, which lets its layout be kept. The
    /// `moves` are this solver's own, or four if that grid has no legal diagonal.
    #[inline]
    pub(crate) fn use_map(&mut self, id: u64, moves: Moves) {
        (self.bits.sweep.map, self.moves) = (Some(id), moves);
    }

    /// The work since the last call, which ended in a search that found `distance`. Work is a count of what the engines
    /// did, each thing weighted by the nanoseconds that it took on one core when it was measured.
    pub(crate) fn take_work(&mut self, distance: Option<Distance>) -> u64 {
        const PER_SEARCH: u64 = 100;
        const PER_STEP: u64 = 6;
        let steps = distance.map_or(0, |distance| distance.steps().into());
        let engines = WINDOW_WORK * self.bits.sweep.take_windows() + self.jumps.take_work();
        PER_SEARCH + PER_STEP * steps + engines + std::mem::take(&mut self.work)
    }

    /// A search between open cells of a lattice maze. It stays short if they are near each other.
    pub(crate) fn search_nearby_first(
        &mut self,
        grid: &Grid,
        Query { source, target }: Query,
        mut path: Option<&mut Vec<Direction>>,
    ) -> Option<Distance> {
        let near = self.sweep_if_near(grid, source, target, path.as_deref_mut()).map(Distance::from_steps);
        near.or_else(|| self.search(grid, source, &[target], path).distance())
    }

    /// As [`Self::field`] for one target, to keep.
    pub(crate) fn take_field(&mut self, grid: &Grid, target: Point) -> Field {
        self.field(grid, &[target]);
        std::mem::take(&mut self.field)
    }
}
