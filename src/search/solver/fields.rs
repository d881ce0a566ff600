//! Fields that go straight into the caller's arrays.

use super::Solver;
use crate::grid::{Grid, Length, Moves, Point};
use crate::search::engines::task::Spread;
use crate::search::engines::{flood, runs};

/// A distance is more steps than its type of number holds.
pub(crate) struct Overflow;

impl Solver {
    /// How many fields of `grid` are best found together, by a solver that may take `memory` bytes for it.
    pub(crate) fn fields_at_once(grid: &Grid, moves: Moves, memory: u64) -> usize {
        let bytes = (grid.rows() as u64 + 2) * (grid.cols() as u64 + 1) * runs::CELL_BYTES as u64;
        if moves.is_octile() || !grid.is_plain() || flood::fits(grid) || bytes > memory { 1 } else { runs::LANES }
    }

    /// Writes the field of each open target, as far as `limit`. It takes [`Self::fields_at_once`] targets or fewer, and
    /// learns how well that pays, so it must always be given the same grid.
    pub(crate) fn write_fields<T: Length>(
        &mut self,
        grid: &Grid,
        targets: &[Point],
        limit: f64,
        fields: &mut [&mut [T]],
    ) -> Result<(), Overflow> {
        /// Below this, a sweep of even an open map loses to a queue for each.
        const LEAST_LANES: usize = 8;
        if targets.len() >= LEAST_LANES
            && !self.runs.has_lost
            && self.runs.search(self.bits.set, grid, self.moves.corners(), targets)
        {
            self.runs.write(grid, limit as u32, fields);
            return Ok(());
        }
        targets.iter().zip(fields).try_for_each(|(&target, out)| check(self.field(grid, &[target]).write(limit, out)))
    }

    /// Writes each cell's distance to the nearest target, as far as `limit`, and the number of that target.
    pub(crate) fn write_nearest<T: Length>(
        &mut self,
        grid: &Grid,
        targets: &[Point],
        limit: f64,
        (field, nearest): (&mut [T], &mut [i32]),
    ) -> Result<(), Overflow> {
        if let Some(lattice) = grid.lattice() {
            return self.write_nearest_between([grid, lattice], targets, limit, (field, nearest));
        }
        if !self.moves.is_octile() && grid.costs().is_none() {
            let mut most = 0;
            nearest.fill(-1);
            field.fill(T::NONE);
            self.queue.search(
                self.bits.set,
                grid,
                self.moves.corners(),
                targets,
                limit as u32,
                |cell, steps, target| {
                    (field[cell], nearest[cell], most) = (T::from_steps(steps), target.cast_signed(), steps);
                },
            );
            return check(T::holds(most.into()));
        }
        self.spread(&Spread { grid, moves: self.moves, seeds: targets, is_outward: false, goal: None }, Some(nearest));
        let fits = self.field.write(limit, field);
        for (length, target) in field.iter().zip(nearest) {
            *target = if length.to_f64() == T::NONE.to_f64() { -1 } else { *target };
        }
        check(fits)
    }
}

fn check(fits: bool) -> Result<(), Overflow> {
    if fits { Ok(()) } else { Err(Overflow) }
}
