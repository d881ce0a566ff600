use super::{Expected, Grid, MapFrame, Maze, Point};

/// A maze, with what its file says about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The maze.
    pub maze: Maze,
    /// Its title, or nothing.
    pub name: String,
    /// The distance that the file states.
    pub expected: Option<Expected>,
    /// The water of a Moving AI map, as the open cells of a second grid. In the maze it is wall.
    pub water: Option<Box<Grid>>,
    /// Where the grid lies in its map, if it was read in [the map's units](crate::read::Units::Map).
    pub frame: Option<MapFrame>,
}

impl Record {
    /// Whether `point` is water. A path from land never enters water, so an end there has no answer.
    #[inline]
    pub fn is_water(&self, point: Point) -> bool {
        self.water.as_ref().is_some_and(|water| water.is_open(point))
    }
}
