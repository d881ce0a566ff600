//! A grid laid out for searches that take one cell at a time.

use crate::grid::push_cells;
use crate::grid::{Direction, Grid, Point};
use crate::simd::InstructionSet;

/// A byte a cell, with walls all round so that no step needs a test of the edges. One column of them serves both sides.
#[derive(Clone, Default)]
pub struct Frame {
    pub cells: Vec<u8>,
    width: usize,
}

impl Frame {
    /// Makes each open cell `open`, and each wall 0.
    pub fn load(&mut self, set: InstructionSet, grid: &Grid, open: u8) {
        self.width = grid.cols() as usize + 1;
        self.cells.clear();
        self.cells.resize(self.width + 1, 0);
        push_cells(set, grid, [grid.rows() + 1, grid.cols() + 1], [0, open], &mut self.cells);
    }

    #[inline]
    pub fn cell(&self, point: Point) -> usize {
        (point.row as usize + 1) * self.width + point.col as usize + 1
    }

    /// Turns the place of a cell here into its place in the grid's reading order.
    #[inline(always)]
    pub fn unframe(&self) -> impl Fn(usize) -> usize + use<> {
        // Multiplying by this divides any 32-bit number by the width, exactly and far sooner.
        let (width, inverse) = (self.width, (u64::MAX / self.width as u64).wrapping_add(1));
        move |cell| cell - width - ((cell as u128 * u128::from(inverse)) >> 64) as usize
    }

    /// How far the vertical and the horizontal part of each of [`Direction::ALL`] move a cell.
    #[inline(always)]
    pub fn offsets(&self) -> impl Fn(usize) -> [isize; 2] + use<> {
        let width = self.width as isize;
        move |direction| {
            let (down, right) = Direction::ALL[direction].offset();
            [down as isize * width, right as isize]
        }
    }

    /// The grid's own rows, of a list with an item for each of [`Self::cells`].
    #[inline]
    pub fn rows<'a, T>(&self, items: &'a [T]) -> impl Iterator<Item = &'a [T]> {
        items[self.width..items.len() - self.width].chunks_exact(self.width).map(|row| &row[1..])
    }
}
