//! Grids, sources and targets, broadcast against each other.

use std::ops::Range;

use pyo3::prelude::*;

use super::cells::Packer;
use super::ends::{Cause, Ends};
use super::grids::{Grids, Item, Place};
use crate::error::Error;
use crate::grid::Maze;
use crate::read::ReadOptions;

/// The cells of one job: enough to outweigh handing it out, and few enough for Ctrl-C to be prompt.
const JOB_CELLS: usize = 1 << 18;
/// A grid costs about as much as this many cells, however small it is.
const LEAST_CELLS: usize = 256;

/// The questions of one call. An argument that has one item serves them all.
pub(super) struct Broadcast {
    grids: Grids,
    sources: Ends,
    targets: Ends,
    /// How many there are, unless this is a single question.
    pub count: Option<usize>,
}

/// One thread's current question.
#[derive(Default)]
pub(super) struct Loaded {
    pub maze: Maze,
    /// Which grid `maze` holds, so that one map is packed once for all its queries.
    pub grid_index: Option<usize>,
    pub packer: Packer,
}

impl Broadcast {
    pub fn new(grids: &Bound<'_, PyAny>, sources: Ends, targets: Ends) -> PyResult<Self> {
        let read = || ReadOptions { source: sources.for_text(), target: targets.for_text(), ..ReadOptions::default() };
        let grids = Grids::new(grids, &read)?;
        let counts = [("grids", grids.count()), ("sources", sources.count()), ("targets", targets.count())];
        let mut counts = counts.into_iter().filter_map(|(name, count)| Some((name, count?)));
        let count = counts.clone().find(|&(_, count)| count != 1).or(counts.clone().next());
        if let Some((first, count)) = count
            && let Some((second, other)) = counts.find(|&(_, other)| other != 1 && other != count)
        {
            let cause = format!("there are {count} {first} but {other} {second}; give as many of each, or one for all");
            return Err(Error::Usage(cause).into());
        }
        Ok(Self { grids, sources, targets, count: count.map(|(_, count)| count) })
    }

    pub fn len(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// Whether every question is about the same grid.
    #[inline]
    pub fn share_a_grid(&self) -> bool {
        self.grids.count().is_none_or(|count| count == 1)
    }

    #[inline]
    fn grid_index(&self, index: usize) -> usize {
        if self.share_a_grid() { 0 } else { index }
    }

    /// The rows and columns of the grid of question `index`.
    #[inline]
    pub fn size(&self, index: usize) -> [usize; 2] {
        self.grids.item(self.grid_index(index)).size()
    }

    /// The size of every grid, if they have the same.
    pub fn common_size(&self) -> Option<[usize; 2]> {
        match &self.grids {
            Grids::One(item) => Some(item.size()),
            Grids::Each(items) => {
                let first = items.first().map_or([0; 2], Item::size);
                items.iter().all(|item| item.size() == first).then_some(first)
            }
        }
    }

    /// The cells of the grids of some questions.
    pub fn cells(&self, questions: Range<usize>) -> usize {
        questions.map(|index| self.size(index).iter().product::<usize>()).sum()
    }

    /// Whether it all takes less time than starting threads would.
    pub fn is_small(&self) -> bool {
        const MOST_JOBS: usize = 4;
        let mut cells = 0;
        (0..self.len()).all(|index| {
            cells += self.cost(index);
            cells <= MOST_JOBS * JOB_CELLS
        })
    }

    /// Runs of questions that take about equally long.
    pub fn jobs(&self) -> impl Iterator<Item = Range<usize>> + Send {
        let mut end = 0;
        std::iter::from_fn(move || {
            let (start, mut cells) = (end, 0);
            while end < self.len() && cells < JOB_CELLS {
                (cells, end) = (cells + self.cost(end), end + 1);
            }
            (start < end).then_some(start..end)
        })
    }

    fn cost(&self, index: usize) -> usize {
        self.cells(index..index + 1).max(LEAST_CELLS)
    }

    /// Puts question `index` in `loaded`.
    #[inline]
    pub fn load(&self, index: usize, loaded: &mut Loaded) -> Result<(), Error> {
        let (Loaded { maze, grid_index, packer }, wanted) = (loaded, self.grid_index(index));
        let (item, place) = (self.grids.item(wanted), Place("grids", self.grids.count().map(|_| wanted)));
        if grid_index.replace(wanted) != Some(wanted) {
            match item {
                Item::Text(text) => maze.clone_from(text),
                Item::Numbers(array) => packer.pack(array, wanted, &mut maze.grid).map_err(|cell| {
                    *grid_index = None;
                    let advice = "say which values are open, as in `grids != 0` or `grids == 0`";
                    place.error(format_args!("cell ({}, {}) is not 0 (wall) or 1 (open); {advice}", cell.row, cell.col))
                })?,
            }
        }
        let end_of = |ends: &Ends| {
            let end = match ends.get(index, &maze.grid) {
                Ok(None) if matches!(item, Item::Numbers(_)) => Err(Cause::Missing),
                end => end,
            };
            end.map_err(|cause| ends.error(index, cause, &maze.grid, place))
        };
        let (source, target) = (end_of(&self.sources)?, end_of(&self.targets)?);
        maze.source = source.unwrap_or(maze.source);
        if let Some(target) = target {
            maze.targets.clear();
            maze.targets.push(target);
        }
        Ok(())
    }
}
