//! Which tiles a sweep may leave out. This is what makes it an informed search.

use super::blocks::TILE_SIDE;
use crate::grid::Point;
use crate::search::engines::rule::MoveRule;

/// The fewest steps that cross so many rows and columns.
#[inline(always)]
pub fn least_steps<R: MoveRule>(rows: u32, cols: u32) -> u32 {
    if R::DIAGONALS { rows.max(cols) } else { rows + cols }
}

#[derive(Clone, Copy)]
pub enum Focus {
    /// Only tiles near the straight line between the ends. A path found there need not be a shortest one.
    Beam,
    /// Only tiles that a path of at most this many steps could cross, as A* would bound it.
    Within(u32),
    Everywhere,
}

impl Focus {
    /// Whether the wave from `start` to `goal` goes on in the tile at `corner`, where its front is at `level`.
    #[inline(always)]
    pub fn keeps<R: MoveRule>(self, corner: Point, level: u32, start: Point, goal: Point) -> bool {
        match self {
            Self::Beam => near_line(Point::new(corner.row + TILE_SIDE / 2, corner.col + TILE_SIDE / 2), start, goal),
            Self::Within(steps) => {
                let gap = |first: u32, to: u32| to.abs_diff(to.clamp(first, first + TILE_SIDE - 1));
                // One more step is allowed because the other cell of the goal may be that much nearer.
                level + least_steps::<R>(gap(corner.row, goal.row), gap(corner.col, goal.col)) <= steps + 1
            }
            Self::Everywhere => true,
        }
    }
}

#[inline(always)]
fn near_line(point: Point, start: Point, goal: Point) -> bool {
    /// Cells to either side of the line.
    const HALF_WIDTH: i64 = 20;
    let from_start = |to: Point| (i64::from(to.row) - i64::from(start.row), i64::from(to.col) - i64::from(start.col));
    let ((down, right), (line_down, line_right)) = (from_start(point), from_start(goal));
    // Both products are distances times the length of the line, which its longer side stands in for.
    let reach = HALF_WIDTH * line_down.abs().max(line_right.abs());
    (down * line_right - right * line_down).abs() <= reach && down * line_down + right * line_right >= -reach
}
