//! A grid seen as nodes with doors between them.

use crate::grid::{Grid, ODD_COLUMNS, columns_before};

/// Nodes stand at the odd rows and columns of the grid.
///
/// They are numbered in rows as long as the grid's rows of bits, with a margin all round. A step then needs no test of
/// the edges, and the bit of the door between two nodes follows from the sum of their numbers.
///
/// ```text
///   # # # # #
///   # a + b #     bit of + = a + b - pitch - 1
///   # # # # #
/// ```
pub(super) struct NodeLattice<'a> {
    words: &'a mut [u64],
    pub rows: usize,
    pub cols: usize,
    pub pitch: usize,
}

impl<'a> NodeLattice<'a> {
    /// Fills `grid` with nodes whose doors are all closed.
    pub fn closed(grid: &'a mut Grid) -> Self {
        let (rows, cols, stride) = ((grid.rows() as usize - 1) / 2, (grid.cols() as usize - 1) / 2, grid.stride());
        let words = grid.words_mut();
        words.fill(0);
        for row in 0..rows {
            for index in 0..stride {
                words[(2 * row + 1) * stride + index] = ODD_COLUMNS & columns_before(2 * cols, index);
            }
        }
        Self { words, rows, cols, pitch: 64 * stride }
    }

    #[inline(always)]
    pub fn node(&self, row: usize, col: usize) -> usize {
        (row + 1) * self.pitch + col + 1
    }

    /// One more than the highest number, margin included.
    pub fn span(&self) -> usize {
        (self.rows + 2) * self.pitch
    }

    /// Opens the door between two neighbours.
    #[inline(always)]
    pub fn join(&mut self, one: usize, other: usize) {
        self.join_if(one, other, true);
    }

    #[inline(always)]
    pub fn join_if(&mut self, one: usize, other: usize, wanted: bool) {
        let bit = one + other - self.pitch - 1;
        self.words[bit / 64] |= u64::from(wanted) << (bit % 64);
    }

    /// Opens every cell between the first and the last of these rows and columns of nodes.
    #[inline]
    pub fn clear(&mut self, [top, left]: [usize; 2], [rows, cols]: [usize; 2]) {
        let (start, end) = (2 * left + 1, 2 * (left + cols));
        for index in start / 64..end.div_ceil(64) {
            let cells = columns_before(end, index) & !columns_before(start, index);
            for row in 2 * top + 1..2 * (top + rows) {
                self.words[row * (self.pitch / 64) + index] |= cells;
            }
        }
    }

    /// Opens the inner doors whose bits are set in the words that `choose` gives.
    pub fn open_doors(&mut self, mut choose: impl FnMut() -> u64) {
        let stride = self.pitch / 64;
        for row in 0..self.rows {
            for index in 0..stride {
                // Doors to the right are in even columns and doors below in odd ones, so one word serves both.
                let chosen = choose() & columns_before(2 * self.cols, index) & !columns_before(1, index);
                self.words[(2 * row + 1) * stride + index] |= chosen;
                if row + 1 < self.rows {
                    self.words[(2 * row + 2) * stride + index] |= chosen & ODD_COLUMNS;
                }
            }
        }
    }
}
