//! Which columns a dataset has, and their form.

use super::{CostType, Sample, StoredCosts};
use crate::grid::{DistanceType, Moves};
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
        /// The preferred shortest path, as numbers in the order UDLRQEZC; arrays pad it with -1
        Actions = "actions",
        /// How often that path changes direction
        Turns = "turns",
        /// The cells of that path that have three or four open sides
        Branches = "branches",
        /// The length of that path over the length with no walls
        Detour = "detour",
    }
}

impl Label {
    /// Whether the label says anything about a maze that has a target and no source.
    pub(crate) fn needs_source(self) -> bool {
        !matches!(self, Self::Field | Self::Policy)
    }

    /// Whether the label is about all shortest paths, and not about the preferred one.
    pub(super) fn needs_field(self) -> bool {
        matches!(self, Self::Field | Self::Policy | Self::Optimal | Self::PathCount)
    }
}

/// What holds for every row of a dataset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub moves: Moves,
    pub costs: Option<StoredCosts>,
    pub labels: Vec<Label>,
    /// The most rows and columns of any grid.
    pub frame: [u32; 2],
    pub planes: Planes,
    /// Whether there are `rows` and `cols` columns.
    pub has_sizes: bool,
    pub has_names: bool,
    /// Whether the grids are known to have walls between their cells, and so are stored as drawings.
    pub has_drawings: bool,
    /// About how many bytes a layout takes for each cell, where that is far more than an array does.
    pub layout_bytes: usize,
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
    /// As `Nested`, but a grid without costs is text: rows of `.` and `#`, joined by `/`.
    Drawn,
}

impl Schema {
    pub fn has(&self, label: Label) -> bool {
        self.labels.contains(&label)
    }

    pub fn distance_type(&self) -> DistanceType {
        DistanceType::of(self.moves, self.costs.map(StoredCosts::kind))
    }

    /// Floats in text are read as `f64`, so `f32` must be widened to come back the same.
    pub fn write_costs_as_text(&mut self) {
        if let Some(costs) = self.costs.as_mut().filter(|costs| costs.number == CostType::Float32) {
            costs.number = CostType::Float64;
        }
    }

    pub fn frame_area(&self) -> usize {
        self.frame[0] as usize * self.frame[1] as usize
    }

    /// The rows and columns of the planes of `sample`.
    pub fn frame_of(&self, sample: &Sample) -> [u32; 2] {
        if self.planes == Planes::Padded { self.frame } else { sample.size() }
    }
}
