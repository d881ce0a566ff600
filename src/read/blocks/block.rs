//! A rectangle of pixels, and what is counted in one.

use std::ops::Range;

use crate::grid::{Grid, Point, columns_before};

#[derive(Clone, PartialEq)]
pub(in crate::read) struct Block {
    pub rows: Range<u32>,
    pub cols: Range<u32>,
}

impl Block {
    pub fn whole(grid: &Grid) -> Self {
        Self { rows: 0..grid.rows(), cols: 0..grid.cols() }
    }

    pub fn area(&self) -> u64 {
        self.rows.len() as u64 * self.cols.len() as u64
    }

    /// The middle half each way, which blurred edges and lines between tiles do not reach.
    pub fn core(&self) -> Self {
        let [rows, cols] = [&self.rows, &self.cols].map(|side| {
            let rim = (side.len() as u32 + 1) / 4;
            side.start + rim..side.end - rim
        });
        Self { rows, cols }
    }

    /// Its middle pixel if that is open in `grid`, or else the first that is.
    pub fn open_pixel(&self, grid: &Grid) -> Option<Point> {
        let middle = Point::new(self.rows.start.midpoint(self.rows.end), self.cols.start.midpoint(self.cols.end));
        let pixels = self.rows.clone().flat_map(|row| self.cols.clone().map(move |col| Point::new(row, col)));
        [middle].into_iter().chain(pixels).find(|&pixel| grid.is_open(pixel))
    }

    /// How many of its pixels are open in `grid`.
    pub fn count(&self, grid: &Grid) -> u64 {
        let mut count = 0;
        for index in self.cols.start / 64..self.cols.end.div_ceil(64) {
            let before = |col: u32| columns_before(col as usize, index as usize);
            let mask = before(self.cols.end) & !before(self.cols.start);
            count += self
                .rows
                .clone()
                .map(|row| u64::from((grid.row(row)[index as usize] & mask).count_ones()))
                .sum::<u64>();
        }
        count
    }

    /// How many of its pixels are wall in `grid`.
    pub fn walls(&self, grid: &Grid) -> u64 {
        self.area() - self.count(grid)
    }

    /// For each boundary between two of its rows, and then of its columns, how many pixels differ across it. The two
    /// outer boundaries are included, with 0.
    pub fn edges(&self, grid: &Grid) -> [Vec<u64>; 2] {
        let part =
            grid.crop(Point::new(self.rows.start, self.cols.start), self.rows.len() as u32, self.cols.len() as u32);
        let (mut down, mut across) = (vec![0; self.rows.len() + 1], vec![0; self.cols.len() + 1]);
        if part.costs().is_some() {
            for at @ Point { row, col } in part.points() {
                let differs = |row: u32, col: u32| u64::from(part.cost(at) != part.cost(Point::new(row, col)));
                down[row as usize] += differs(row.saturating_sub(1), col);
                across[col as usize] += differs(row, col.saturating_sub(1));
            }
            return [down, across];
        }
        for row in 0..part.rows() {
            let (words, above) = (part.row(row), part.row(row.saturating_sub(1)));
            let mut left = words[0] & 1;
            for (index, (&word, &above)) in words.iter().zip(above).enumerate() {
                down[row as usize] += u64::from((word ^ above).count_ones());
                let mut changes = word ^ (word << 1 | left);
                left = word >> 63;
                while changes != 0 {
                    across[64 * index + changes.trailing_zeros() as usize] += 1;
                    changes &= changes - 1;
                }
            }
        }
        across[self.cols.len()] = 0;
        [down, across]
    }
}
