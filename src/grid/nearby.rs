//! What lies near a cell in a straight line, walls or no walls. Lengths are between the centres of cells.

use std::ops::Range;

use super::{Grid, Point, columns_before};

impl Grid {
    /// The open cell that is nearest to `point` and within `radius`, the first in reading order if several are. That is
    /// `point` itself if it is open, and nothing if it is outside the grid.
    ///
    /// ```
    /// use mazemill::{Maze, Point};
    ///
    /// let grid = "S##\n##T".parse::<Maze>()?.grid;
    /// assert_eq!(grid.snap(Point::new(0, 2), 1.0), Some(Point::new(1, 2)));
    /// assert_eq!(grid.snap(Point::new(0, 2), 0.5), None);
    /// # Ok::<(), mazemill::Error>(())
    /// ```
    pub fn snap(&self, point: Point, radius: f64) -> Option<Point> {
        if self.is_open(point) || !self.contains(point) {
            return self.contains(point).then_some(point);
        }
        let (mut best, mut bound) = (None::<(u64, Point)>, squared(radius));
        for down in 0..self.rows() {
            let Some(across) = half_width(bound, down) else { break };
            let rows = [point.row.wrapping_sub(down), point.row + down];
            for row in rows.into_iter().filter(|&row| row < self.rows()) {
                let left = self.open_among(row, point.col.saturating_sub(across)..point.col).next_back();
                let right = self.open_among(row, point.col..self.cols().min(point.col + across + 1)).next();
                let far = |col: u32| u64::from(down).pow(2) + u64::from(col.abs_diff(point.col)).pow(2);
                let found = [left.map(|[_, last]| last), right.map(|[first, _]| first)].into_iter().flatten();
                best = found.map(|col| (far(col), Point::new(row, col))).chain(best).min();
            }
            bound = best.map_or(bound, |(far, _)| far);
        }
        best.map(|(_, cell)| cell)
    }

    /// The first and the last open column of each word that has one among `cols`.
    fn open_among(&self, row: u32, cols: Range<u32>) -> impl DoubleEndedIterator<Item = [u32; 2]> {
        (cols.start / 64..cols.end.div_ceil(64)).filter_map(move |index| {
            let before = |col: u32| columns_before(col as usize, index as usize);
            let open = self.row(row)[index as usize] & before(cols.end) & !before(cols.start);
            (open != 0).then(|| [open.trailing_zeros(), open.ilog2()].map(|bit| 64 * index + bit))
        })
    }

    /// This grid with a wall in every cell that is within `radius` of one. The edge of the grid is no wall.
    ///
    /// ```
    /// use mazemill::Maze;
    ///
    /// let grid = "S..#\n...T".parse::<Maze>()?.grid;
    /// assert_eq!(grid.with_clearance(1.0), "S.##\n..T#".parse::<Maze>()?.grid);
    /// # Ok::<(), mazemill::Error>(())
    /// ```
    #[must_use]
    pub fn with_clearance(&self, radius: f64) -> Self {
        if let Some(lattice) = self.lattice() {
            return self.clear_of_walls_between(lattice, radius);
        }
        // A disc is a stack of rows that widen towards its middle. So the walls are widened step by step, and at each
        // width they close the rows that far above and below.
        //
        //     . . # . .      2 rows away: the wall as it is
        //     . # # # .      1 row away: widened once
        //     # # # # #      its own row: widened twice
        let (mut clear, mut narrowed, mut width) = (self.clone(), self.clone(), 0);
        let stride = self.stride();
        for down in (0..self.rows()).rev() {
            let Some(wanted) = half_width(squared(radius), down) else { continue };
            while width < wanted.min(self.cols()) {
                narrowed.widen_walls();
                width += 1;
            }
            let close = |open: &mut [u64], by: &[u64]| open.iter_mut().zip(by).for_each(|(open, by)| *open &= by);
            close(clear.words_mut(), &narrowed.words()[down as usize * stride..]);
            close(&mut clear.words_mut()[down as usize * stride..], narrowed.words());
        }
        clear.costs = self.costs_of_part(&clear, Point::default());
        clear
    }

    /// Closes the cells to the left and the right of each wall.
    fn widen_walls(&mut self) {
        let (stride, last) = (self.stride(), 1 << ((self.cols() - 1) % 64));
        for row in self.words_mut().chunks_exact_mut(stride) {
            let mut left = 1;
            for index in 0..stride {
                let (word, right) = (row[index], row.get(index + 1).map_or(last, |next| next << 63));
                (row[index], left) = (word & (word << 1 | left) & (word >> 1 | right), word >> 63);
            }
        }
    }
}

/// The greatest sum of two squares that is within `radius`. A negative radius reaches no other cell.
fn squared(radius: f64) -> u64 {
    // The square of a root, such as that of 13, may round to just under its whole number.
    (radius.clamp(0.0, f64::from(2 * Grid::MAX_SIDE)).powi(2) * (1.0 + 4.0 * f64::EPSILON)) as u64
}

/// How far to each side a disc reaches in the row that is `down` from its centre, if it reaches that row.
fn half_width(squared_radius: u64, down: u32) -> Option<u32> {
    squared_radius.checked_sub(u64::from(down).pow(2)).map(|rest| rest.isqrt() as u32)
}
