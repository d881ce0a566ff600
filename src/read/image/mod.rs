//! Pictures of one maze, with one pixel a cell.

mod decode;
mod ends;
mod pixel_grid;
mod shades;

use std::io;

pub(super) use self::decode::is_pnm;
use self::pixel_grid::PixelGrid;
use super::fault::refusal;
use super::format::Format;
use super::pack::Draft;
use super::{Fault, ReadOptions};
use crate::grid::{Maze, Point};

/// A picture is decoded as it is opened, so that a damaged one fails the run.
pub(super) struct PictureMaze {
    maze: Maze,
    sources: Vec<Point>,
}

impl PictureMaze {
    pub fn png(file: &[u8], options: &ReadOptions) -> io::Result<Self> {
        Self::of(decode::png(file, options)?, options)
    }

    pub fn pnm(file: &[u8], options: &ReadOptions) -> io::Result<Self> {
        Self::of(decode::pnm(file, options)?, options)
    }

    fn of(cells: PixelGrid, options: &ReadOptions) -> io::Result<Self> {
        let Draft { record, sources, .. } = cells.finish(options).map_err(refusal)?;
        Ok(Self { maze: record.maze, sources })
    }
}

impl Format for PictureMaze {
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        *at = bytes.len();
        draft.sources.clone_from(&self.sources);
        draft.record.maze.clone_from(&self.maze);
        Ok(())
    }
}
