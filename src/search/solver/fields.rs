//! Fields that go straight into the caller's arrays.

use super::Solver;
use crate::grid::{Field, Grid, Length, Moves, Point};
use crate::search::engines::{flood, runs};

/// A distance is more steps than its type of number holds.
pub(crate) struct Overflow;

impl Solver {
    /// How many fields of `grid` are best found together, by a solver that may take `memory` bytes for it.
    pub(crate) fn fields_at_once(grid: &Grid, moves: Moves, memory: u64) -> usize {
        let bytes = (grid.rows() as u64 + 2) * (grid.cols() as u64 + 1) * runs::CELL_BYTES as u64;
        if moves.is_octile() || flood::fits(grid) || bytes > memory { 1 } else { runs::LANES }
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
        let is_octile = self.moves.is_octile();
        targets
            .iter()
            .zip(fields)
            .try_for_each(|(&target, out)| write(self.field(grid, &[target]), is_octile, limit, out))
    }

    /// Writes each cell's distance to the nearest target, as far as `limit`, and the number of that target.
    pub(crate) fn write_nearest<T: Length>(
        &mut self,
        grid: &Grid,
        targets: &[Point],
        limit: f64,
        (field, nearest): (&mut [T], &mut [i32]),
    ) -> Result<(), Overflow> {
        nearest.fill(-1);
        let Moves::Octile(corners) = self.moves else {
            let mut most = 0;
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
            return check::<T>(most);
        };
        for (number, target) in targets.iter().enumerate().rev() {
            nearest[target.row as usize * grid.cols() as usize + target.col as usize] = number as i32;
        }
        self.dijkstra.field_with_ways(self.bits.set, grid, corners, targets, &mut self.field, |cell, ways| {
            nearest[cell] = ways.iter().map(|&way| nearest[way]).min().unwrap_or(nearest[cell]);
        });
        for (length, target) in self.field.octile_lengths().zip(nearest) {
            *target = if length > limit { -1 } else { *target };
        }
        write(&self.field, true, limit, field)
    }
}

fn write<T: Length>(field: &Field, is_octile: bool, limit: f64, out: &mut [T]) -> Result<(), Overflow> {
    if is_octile {
        let entry = |length: f64| if length > limit { T::NONE } else { T::from_f64(length) };
        out.iter_mut().zip(field.octile_lengths()).for_each(|(cell, length)| *cell = entry(length));
        return Ok(());
    }
    let (limit, mut most) = (limit as u32, -1);
    for (cell, &steps) in out.iter_mut().zip(field.steps()) {
        let steps = if steps > limit { Field::NONE } else { steps };
        (*cell, most) = (T::from_steps(steps), steps.cast_signed().max(most));
    }
    check::<T>(most.max(0).cast_unsigned())
}

fn check<T: Length>(steps: u32) -> Result<(), Overflow> {
    if T::MOST_STEPS.is_some_and(|most| steps > most) { Err(Overflow) } else { Ok(()) }
}
