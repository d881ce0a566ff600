use std::ops::Deref;

use super::Kind;
use crate::grid::{Cost, Maze, NO_SOURCE, Point};

/// One maze of a dataset. It may have [`NO_SOURCE`], and no targets.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub maze: Maze,
    pub name: String,
    pub distance: Option<Cost>,
    /// Its place among the splits.
    pub split: usize,
    /// Its place in that split.
    pub index: u64,
    /// Known only of a maze that was generated.
    pub kind: Option<Kind>,
}

impl Sample {
    pub fn size(&self) -> [u32; 2] {
        [self.maze.grid.rows(), self.maze.grid.cols()]
    }

    /// The source and the first target as files hold them: a missing one is -1,-1.
    pub fn ends(&self) -> [[i32; 2]; 2] {
        let target = self.maze.targets.first().copied().unwrap_or(NO_SOURCE);
        [self.maze.source, target].map(|end| [end.row.cast_signed(), end.col.cast_signed()])
    }

    pub fn source(&self) -> Option<Point> {
        Some(self.maze.source).filter(|&source| source != NO_SOURCE)
    }

    /// The source and each target, with their marks.
    pub fn marked_ends(&self, [source, target]: [u8; 2]) -> impl Iterator<Item = (Point, u8)> {
        let targets = self.maze.targets.iter().map(move |&end| (end, target));
        self.source().map(|end| (end, source)).into_iter().chain(targets)
    }

    /// Puts these marks on the source and on each target, in a plane of `pitch` bytes a row.
    pub fn mark_ends(&self, plane: &mut [u8], pitch: usize, marks: [u8; 2]) {
        self.marked_ends(marks).for_each(|(end, mark)| plane[end.row as usize * pitch + end.col as usize] = mark);
    }

    /// Takes a copy of `maze` into the memory that is already here.
    pub fn copy_maze(&mut self, maze: &Maze) {
        self.maze.grid.clone_from(&maze.grid);
        self.maze.source = maze.source;
        self.maze.targets.clone_from(&maze.targets);
    }
}

/// A list of samples that keeps the memory of those that it drops.
#[derive(Default)]
pub(crate) struct Samples {
    slots: Vec<Sample>,
    len: usize,
}

impl Samples {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// A stale sample to fill in. It joins the list with [`Self::keep`].
    pub fn draft(&mut self) -> &mut Sample {
        if self.len == self.slots.len() {
            self.slots.push(Sample::default());
        }
        &mut self.slots[self.len]
    }

    pub fn keep(&mut self) {
        self.len += 1;
    }

    /// Gives each its index, and adds it to the `counts` of the splits.
    pub fn number(&mut self, counts: &mut [u64]) {
        for sample in &mut self.slots[..self.len] {
            sample.index = counts[sample.split];
            counts[sample.split] += 1;
        }
    }

    /// Keeps those that `wanted` accepts, given each with its index.
    pub fn retain(&mut self, mut wanted: impl FnMut(usize, &Sample) -> bool) {
        for index in 0..std::mem::take(&mut self.len) {
            if wanted(index, &self.slots[index]) {
                self.slots.swap(self.len, index);
                self.len += 1;
            }
        }
    }
}

impl Deref for Samples {
    type Target = [Sample];

    fn deref(&self) -> &[Sample] {
        &self.slots[..self.len]
    }
}
