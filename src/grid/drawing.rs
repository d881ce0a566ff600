//! Between the cells of a drawing and those of the grid that holds it, in which walls and posts are cells too.
//!
//! ```text
//!   +--+--+      #####
//!   |S  T |  ->  #S.T#      T is cell 0,1 of the drawing and 1,3 of the grid, one step or two from S
//!   +--+--+      #####
//! ```

use super::{Answer, Cost, Direction, Distance, Point, Record};

/// For any record but a drawing, each of these changes nothing.
impl Record {
    /// The rows and columns of the maze, as its file counts them.
    #[inline]
    pub fn own_size(&self) -> [u32; 2] {
        [self.maze.grid.rows(), self.maze.grid.cols()].map(|side| self.own(side))
    }

    /// A cell of the grid, as its file counts it.
    #[inline]
    pub fn own_cell(&self, point: Point) -> Point {
        Point::new(self.own(point.row), self.own(point.col))
    }

    /// A distance in the grid, in the steps that its file counts.
    #[inline]
    pub fn own_distance(&self, cost: Cost) -> Cost {
        cost.distance().map_or(cost, |distance| Distance { unit: self.own(distance.unit), ..distance }.into())
    }

    /// The same for an answer.
    #[inline]
    pub fn own_answer(&self, answer: Answer<Cost>) -> Answer<Cost> {
        answer.map(|cost| self.own_distance(cost))
    }

    /// Makes a path through the grid one of the steps that its file counts.
    #[inline]
    pub fn keep_own_steps(&self, path: &mut Vec<Direction>) {
        if self.is_drawing {
            let mut is_kept = false;
            path.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
        }
    }

    #[inline]
    fn own(&self, length: u32) -> u32 {
        length >> u32::from(self.is_drawing)
    }
}
