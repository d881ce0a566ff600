use super::{Grid, Point};

/// The source of a maze that has none, which only [`grids_only`](crate::read::ReadOptions::grids_only) allows.
pub const NO_SOURCE: Point = Point::new(u32::MAX, u32::MAX);

/// A grid, and the question asked of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Maze {
    /// The cells.
    pub grid: Grid,
    /// Where the path starts.
    pub source: Point,
    /// Where it may end. Several targets mean the nearest.
    pub targets: Vec<Point>,
}

impl Maze {
    /// A maze with one target.
    pub fn new(grid: Grid, source: Point, target: Point) -> Self {
        Self { grid, source, targets: vec![target] }
    }
}

/// A question about a grid that is given elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// Where the path starts.
    pub source: Point,
    /// Where it ends.
    pub target: Point,
}
