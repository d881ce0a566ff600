use crate::grid::{Grid, Point};

/// A search, as the bit-parallel engines take it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The planes that the rule reads. A rule that needs one has it twice.
    pub terrain: [&'a Grid; 2],
    /// Open cells that are equal or adjacent, the preferred one first.
    pub sources: [Point; 2],
    /// Open cells that are equal or adjacent.
    pub targets: [Point; 2],
}

impl<'a> Task<'a> {
    #[inline]
    pub fn between(grid: &'a Grid, source: Point, target: Point) -> Self {
        Self { terrain: [grid; 2], sources: [source; 2], targets: [target; 2] }
    }
}

/// A shortest path of a [`Task`].
#[derive(Clone, Copy)]
pub struct Route {
    pub steps: u32,
    /// Which source the path leaves from. Known only if the path was asked for.
    pub source: usize,
    /// The target that it arrives at. Known only if the path was asked for.
    pub end: Point,
}

impl Route {
    #[inline]
    pub fn of_length(steps: u32) -> Self {
        Self { steps, source: 0, end: Point::default() }
    }
}
