//! Queries with no wall between their ends, which need no search.

use crate::grid::{Direction, Distance, Grid, Moves, Point, Query};
use crate::search::Rules;

const TILE: u32 = u8::BITS;

/// Tells in four loads whether a rectangle is free of walls, to the nearest tile of 8×8 cells.
pub(super) struct Sight {
    /// For each corner between tiles, how many tiles above it and to its left hold a wall.
    sums: Vec<u32>,
    width: usize,
}

impl Sight {
    pub fn new(grid: &Grid) -> Self {
        let width = grid.cols().div_ceil(TILE) as usize + 1;
        let (mut sums, mut open) = (vec![0; width], Vec::new());
        for top in (0..grid.rows()).step_by(TILE as usize) {
            open.clear();
            open.extend(grid.row(top));
            for row in top + 1..grid.rows().min(top + TILE) {
                open.iter_mut().zip(grid.row(row)).for_each(|(open, word): (&mut u64, _)| *open &= word);
            }
            let mut in_row = 0;
            sums.push(0);
            for (left, tile) in (0..grid.cols()).step_by(TILE as usize).zip(open.iter().flat_map(|w| w.to_le_bytes())) {
                in_row += u32::from(tile.count_ones() < TILE.min(grid.cols() - left));
                sums.push(sums[sums.len() - width] + in_row);
            }
        }
        Self { sums, width }
    }

    /// The distance, if the straight line between the ends is seen to be free.
    #[inline]
    pub fn distance(&self, moves: Moves, Query { source, target }: Query) -> Option<Distance> {
        self.is_line_free(source, target).then(|| moves.distance_without_walls(source, target))
    }

    /// Appends the preferred path, if no wall is near enough to bend it. That path is two straight lines, except with
    /// 8 moves, where it may leave the rectangle between its ends.
    pub fn path(&self, rules: Rules, Query { source, target }: Query, path: &mut Vec<Direction>) -> Option<Distance> {
        if matches!(rules.moves, Moves::Eight(_)) || !self.is_free(source, target) {
            return None;
        }
        let (down, right) = (target.row.cmp(&source.row) as i32, target.col.cmp(&source.col) as i32);
        let (rows, cols) = (source.row.abs_diff(target.row), source.col.abs_diff(target.col));
        let both = if rules.moves.is_octile() { rows.min(cols) } else { 0 };
        let legs = [((down, right), both), ((down, 0), rows - both), ((0, right), cols - both)];
        for step in rules.preference.order() {
            let count: u32 = legs.iter().filter(|leg| leg.0 == step.offset()).map(|leg| leg.1).sum();
            path.extend(std::iter::repeat_n(step, count as usize));
        }
        Some(rules.moves.distance_without_walls(source, target))
    }

    /// Where the rectangle holds a wall, each half of the line is tried in a rectangle of its own.
    fn is_line_free(&self, from: Point, to: Point) -> bool {
        let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        let toward = |from: u32, to: u32, steps: u32| if to > from { from + steps } else { from - steps };
        let middle = Point::new(toward(from.row, to.row, rows / 2), toward(from.col, to.col, cols / 2));
        self.is_free(from, to)
            || (rows.max(cols) > 2 * TILE
                && self.is_free(middle, middle)
                && self.is_line_free(from, middle)
                && self.is_line_free(middle, to))
    }

    /// Whether the rectangle with these opposite corners touches no tile that holds a wall.
    #[inline]
    fn is_free(&self, a: Point, b: Point) -> bool {
        let span = |a: u32, b: u32| [(a.min(b) / TILE) as usize, (a.max(b) / TILE) as usize + 1];
        let ([top, bottom], [left, right]) = (span(a.row, b.row), span(a.col, b.col));
        let sum = |row: usize, col: usize| self.sums[row * self.width + col];
        sum(bottom, right) + sum(top, left) == sum(bottom, left) + sum(top, right)
    }
}
