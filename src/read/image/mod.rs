//! Pictures of one maze, with one pixel a cell.

mod canvas;
mod decode;
mod ends;
mod shades;

use std::io;
use std::sync::Arc;

use self::canvas::Canvas;
pub(super) use self::decode::is_pnm;
use super::chunks::Chunk;
use super::format::{Format, Piece, Source, refusal};
use super::pack::Draft;
use super::{Fault, ReadOptions};
use crate::grid::{Maze, Point};

/// A picture is decoded as it is opened, so that a damaged one fails the run.
pub(super) struct Picture(Option<Piece>);

impl Picture {
    pub fn png(file: Chunk, options: &ReadOptions) -> io::Result<Self> {
        Self::of(decode::png(file.bytes(), options)?, &file, options)
    }

    pub fn pnm(file: Chunk, options: &ReadOptions) -> io::Result<Self> {
        Self::of(decode::pnm(file.bytes(), options)?, &file, options)
    }

    fn of(canvas: Canvas, file: &Chunk, options: &ReadOptions) -> io::Result<Self> {
        file.check_intact()?;
        let Draft { record, sources, .. } = canvas.finish(options).map_err(refusal)?;
        let (format, weight) = (Arc::new(Decoded { maze: record.maze, sources }), file.bytes().len() as u64);
        Ok(Self(Some(Piece { chunk: Chunk::of(vec![0]), format, weight, first_index: Some(0) })))
    }
}

impl Source for Picture {
    fn next(&mut self, _: usize) -> io::Result<Option<Piece>> {
        Ok(self.0.take())
    }

    fn extent(&self) -> Option<u64> {
        self.0.as_ref().map(|piece| piece.weight)
    }
}

struct Decoded {
    maze: Maze,
    sources: Vec<Point>,
}

impl Format for Decoded {
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        *at = bytes.len();
        draft.sources.clone_from(&self.sources);
        draft.record.maze.clone_from(&self.maze);
        Ok(())
    }
}
