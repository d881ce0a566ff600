use super::costs::CostBuilder;
use super::same_shape::SameShapeReader;
use crate::grid::{Point, Record};

/// A record as its file gives it, before its endpoints are settled, and the buffers for reading it.
#[derive(Default)]
pub(in crate::read) struct Draft {
    pub record: Record,
    pub sources: Vec<Point>,
    /// Whoever reads with costs starts these before each record, and finishes them after.
    pub costs: CostBuilder,
    /// Whether the reader has already made cells of the blocks of pixels.
    pub is_in_cells: bool,
    pub scratch: Vec<u8>,
    pub same_shape: SameShapeReader,
    /// The doors that a line of tokens lists, and whether each is open.
    pub doors: Vec<(Point, bool)>,
}

impl Draft {
    #[inline]
    pub fn clear(&mut self) {
        self.sources.clear();
        self.record.maze.targets.clear();
        self.record.name.clear();
        self.record.expected = None;
    }
}
