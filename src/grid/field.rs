use std::hint::select_unpredictable;

use super::{Direction, Distance, Grid, Moves, Point, Preference};

/// Every cell's distance to the nearest target.
#[derive(Clone, Debug, Default)]
pub struct Field {
    rows: u32,
    cols: u32,
    /// May be longer than the grid, so that it is not cleared between uses.
    pub(crate) steps: Vec<u32>,
    /// How many of each cell's steps cost √2. Empty unless moves are octile.
    pub(crate) diagonals: Vec<u32>,
}

impl Field {
    /// The entry of [`Self::steps`] for a wall, or a cell with no path. As an `i32` it is -1.
    pub const NONE: u32 = u32::MAX;

    /// The distance from `point`, if it has a path.
    #[inline(always)]
    pub fn get(&self, point: Point) -> Option<Distance> {
        let index = (point.row < self.rows && point.col < self.cols).then(|| self.index(point))?;
        let (steps, diagonal) = (self.steps[index], self.diagonals.get(index).copied().unwrap_or(0));
        (steps != Self::NONE).then(|| Distance { unit: steps - diagonal, diagonal })
    }

    /// The number of steps on each cell's shortest path, in reading order.
    #[inline]
    pub fn steps(&self) -> &[u32] {
        &self.steps[..self.rows as usize * self.cols as usize]
    }

    /// The length of each cell's shortest path under octile moves, or -1, in reading order.
    pub fn octile_lengths(&self) -> impl Iterator<Item = f64> {
        self.steps().iter().zip(&self.diagonals).map(|(&steps, &diagonal)| {
            let length = Distance { unit: steps.wrapping_sub(diagonal), diagonal }.to_f64();
            select_unpredictable(steps == Self::NONE, -1.0, length)
        })
    }

    /// Whether `direction` from `from` begins a shortest path. `grid` and `moves` are those that gave this field.
    #[inline]
    pub fn leads_closer(&self, grid: &Grid, moves: Moves, from: Point, direction: Direction) -> bool {
        let diagonal = u32::from(moves.is_octile() && direction.is_diagonal());
        let cost = Distance { unit: 1 - diagonal, diagonal };
        self.get(from.step(direction)).is_some_and(|rest| Some(rest + cost) == self.get(from))
            && moves.allow(grid, from, direction)
    }

    /// The preferred shortest path from `from`. `grid` and `moves` are those that gave this field.
    pub fn descend(
        &self,
        grid: &Grid,
        moves: Moves,
        preference: Preference,
        mut from: Point,
    ) -> impl Iterator<Item = Direction> {
        std::iter::from_fn(move || {
            let direction = preference.order().into_iter().find(|&to| self.leads_closer(grid, moves, from, to))?;
            from = from.step(direction);
            Some(direction)
        })
    }

    /// Forgets the distances that are greater than `limit`.
    pub(crate) fn stop_at(&mut self, limit: f64) {
        for (index, steps) in self.steps.iter_mut().enumerate() {
            let diagonal = self.diagonals.get(index).copied().unwrap_or(0);
            let length = Distance { unit: steps.wrapping_sub(diagonal), diagonal }.to_f64();
            *steps = if length > limit { Self::NONE } else { *steps };
        }
    }

    /// Takes the size of `grid`, with `slack` more entries after it. The steps are stale.
    pub(crate) fn reshape(&mut self, grid: &Grid, slack: usize) {
        (self.rows, self.cols) = (grid.rows(), grid.cols());
        self.steps.resize(self.steps.len().max(grid.area() + slack), Self::NONE);
        self.diagonals.clear();
    }

    #[inline]
    pub(crate) fn index(&self, point: Point) -> usize {
        point.row as usize * self.cols as usize + point.col as usize
    }
}
