//! Cutting a rectangle out of a grid.

use super::{Grid, Point, columns_before};

impl Grid {
    /// The cells from `corner` on, as a grid of at most this size.
    pub(crate) fn crop(&self, corner: Point, rows: u32, cols: u32) -> Self {
        let (rows, cols) = (rows.min(self.rows() - corner.row), cols.min(self.cols() - corner.col));
        let mut part = Self::default();
        self.crop_walls_into(corner, [rows, cols], &mut part);
        part.costs = self.costs_of_part(&part, corner);
        let post = Point::new(2 * corner.row, 2 * corner.col);
        part.lattice = self.lattice().map(|lattice| lattice.crop(post, 2 * rows + 1, 2 * cols + 1).into());
        part
    }

    /// Gives `part` just the bits of a rectangle that lies inside this grid.
    #[inline]
    pub(crate) fn crop_walls_into(&self, corner: Point, [rows, cols]: [u32; 2], part: &mut Self) {
        let words = part.reshape(rows.into(), cols.into()).expect("a part is no larger than the whole");
        let (first, shift) = (corner.col as usize / 64, corner.col % 64);
        for (words, row) in words.chunks_exact_mut(cols.div_ceil(64).max(1) as usize).zip(corner.row..) {
            let from = &self.row(row)[first..];
            for (index, word) in words.iter_mut().enumerate() {
                let next = from.get(index + 1).map_or(0, |next| next.unbounded_shl(64 - shift));
                *word = (from[index] >> shift | next) & columns_before(cols as usize, index);
            }
        }
    }
}
