use crate::grid::{Grid, Moves, Point};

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

/// A search from some cells outwards, as the engines for costs take it.
#[derive(Clone, Copy)]
pub struct Spread<'a> {
    pub grid: &'a Grid,
    pub moves: Moves,
    /// Those that are not open are left out.
    pub seeds: &'a [Point],
    /// Whether paths lead away from the seeds, and not to them. Entering costs differ by direction.
    pub is_outward: bool,
    /// The search may stop once the paths of this open cell are known.
    pub goal: Option<Point>,
}
