//! Which columns a dataset has, and their form.

use super::Sample;
use crate::grid::Moves;
use crate::keyword::keywords;

keywords! {
    /// An array that a dataset can have beside its grids, endpoints and distances.
    #[derive(PartialOrd, Ord)]
    pub enum Label {
        /// The preferred shortest path, a letter a step
        Directions = "directions",
        /// The cells of that path
        Mask = "mask",
        /// Every cell's distance to the target
        Field = "field",
        /// Every cell's optimal moves, a bit each in the order UDLRQEZC
        Policy = "policy",
        /// The cells on any shortest path
        Optimal = "optimal",
        /// The number of shortest paths
        PathCount = "path_count",
    }
}

impl Label {
    /// Whether the label says anything about a maze that has a target and no source.
    pub(crate) fn needs_source(self) -> bool {
        !matches!(self, Self::Field | Self::Policy)
    }
}

/// What holds for every row of a dataset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub moves: Moves,
    pub labels: Vec<Label>,
    /// The most rows and columns of any grid.
    pub frame: [u32; 2],
    pub planes: Planes,
    /// Whether there are `rows` and `cols` columns.
    pub has_sizes: bool,
    pub has_names: bool,
}

/// How a column holds a number for each cell of a maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Planes {
    /// Each fills the frame. A smaller grid is padded below and right, as if by walls.
    #[default]
    Padded,
    /// Each is one binary value, or one list if its numbers are not bytes.
    Flat,
    /// Each is a list of rows.
    Nested,
    /// As `Nested`, but the grid is text: rows of `.` and `#`, joined by `/`.
    Drawn,
}

impl Schema {
    pub fn has(&self, label: Label) -> bool {
        self.labels.contains(&label)
    }

    pub fn frame_area(&self) -> usize {
        self.frame[0] as usize * self.frame[1] as usize
    }

    /// The rows and columns of the planes of `sample`.
    pub fn frame_of(&self, sample: &Sample) -> [u32; 2] {
        if self.planes == Planes::Padded { self.frame } else { sample.size() }
    }
}
