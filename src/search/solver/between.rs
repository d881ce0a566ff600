//! Grids with walls between their cells. Each search is one of the lattice, where every step is two.

use super::Solver;
use super::fields::Overflow;
use crate::grid::{Answer, Direction, Distance, Field, Grid, Length, Moves, Point};

impl Solver {
    /// [`Self::search`] on the grid that has this `lattice`.
    #[inline(never)]
    pub(super) fn search_between(
        &mut self,
        lattice: &Grid,
        source: Point,
        targets: &[Point],
        mut path: Option<&mut Vec<Direction>>,
    ) -> Answer {
        let start = path.as_ref().map_or(0, |path| path.len());
        let answer = self.in_lattice(targets, |solver, targets| {
            solver.search(lattice, source.in_lattice(), targets, path.as_deref_mut())
        });
        if let Some(path) = path {
            let steps = (path.len() - start) / 2;
            (0..steps).for_each(|step| path[start + step] = path[start + 2 * step]);
            path.truncate(start + steps);
        }
        answer.map(|distance| Distance::from_steps(distance.unit / 2))
    }

    /// [`Self::field`] on a `grid` that has this `lattice`.
    #[inline(never)]
    pub(super) fn field_between(&mut self, grid: &Grid, lattice: &Grid, targets: &[Point]) -> &Field {
        self.in_lattice(targets, |solver, targets| _ = solver.field(lattice, targets));
        // Each cell moves to an earlier place, so none is overwritten before its turn.
        let steps = &mut self.field.steps;
        for (index, cell) in grid.points().enumerate() {
            steps[index] = halved(steps[lattice.index(cell.in_lattice())]);
        }
        self.field.reshape(grid, 0);
        self.field.diagonals.resize(if self.moves.is_octile() { grid.area() } else { 0 }, 0);
        &self.field
    }

    /// [`Self::write_nearest`] on a `grid` that has this `lattice`.
    pub(super) fn write_nearest_between<T: Length>(
        &mut self,
        [grid, lattice]: [&Grid; 2],
        targets: &[Point],
        limit: f64,
        (field, nearest): (&mut [T], &mut [i32]),
    ) -> Result<(), Overflow> {
        let (mut steps, mut numbers) = (vec![0_i32; lattice.area()], vec![0; lattice.area()]);
        self.in_lattice(targets, |solver, targets| {
            solver.write_nearest(lattice, targets, 2.0 * limit, (&mut steps, &mut numbers))
        })?;
        for (index, place) in grid.points().map(|cell| lattice.index(cell.in_lattice())).enumerate() {
            if !T::holds(steps[place].max(0) as u64 / 2) {
                return Err(Overflow);
            }
            (field[index], nearest[index]) = (T::from_steps(halved(steps[place].cast_unsigned())), numbers[place]);
        }
        Ok(())
    }

    /// Does `work` with straight steps only, and gives it the places of `targets` in a lattice.
    fn in_lattice<T>(&mut self, targets: &[Point], work: impl FnOnce(&mut Self, &[Point]) -> T) -> T {
        let moves = std::mem::replace(&mut self.moves, Moves::Four);
        let result = match targets {
            [target] => work(self, &[target.in_lattice()]),
            _ => work(self, &Vec::from_iter(targets.iter().map(|target| target.in_lattice()))),
        };
        self.moves = moves;
        result
    }
}

fn halved(steps: u32) -> u32 {
    if steps == Field::NONE { steps } else { steps / 2 }
}
