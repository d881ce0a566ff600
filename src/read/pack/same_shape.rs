//! Reading a small grid of the last one's size, by comparing its text with that of two blank grids.
//!
//! ```text
//!   text      . # S \n # . T \n
//!   walls     # # # \n # # # \n     differs where a cell is open
//!   floors    . . . \n . . . \n     differs from both at a mark, or at a fault
//! ```

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::bytes::PREFETCH_BYTES;
use super::dense::{self, Bits};
use crate::grid::{Grid, Maze, Point};
use crate::read::legend::{Cell, Legend};
use crate::simd::{InstructionSet, prefetch, with_simd};

/// A lane records a byte that is neither floor nor wall by adding this and the number of its vector. A second such
/// byte saturates the lane.
const NOTE: u8 = 128;
const NO_MARK: u32 = u32::MAX;

pub(in crate::read) struct SameShapeReader {
    cols: u32,
    /// The bytes of a line, with its ending.
    pitch: usize,
    /// Multiplying by this and dropping 32 bits divides by the pitch.
    reciprocal: u64,
    /// How much later in its line each vector starts than the one before.
    drift: usize,
    /// Line endings with 255 for each cell, enough for a vector from any place in the first line. The lesser of this
    /// and a cell's byte is a blank grid. Whole blanks would be simpler, but reading them upsets the text's prefetching.
    lines: [u8; 128],
    bits: Bits,
}

impl Default for SameShapeReader {
    fn default() -> Self {
        Self { cols: 0, pitch: 0, reciprocal: 0, drift: 0, lines: [0; _], bits: Bits::default() }
    }
}

impl SameShapeReader {
    /// Takes the width of `grid`, whose lines had this `ending`.
    #[inline]
    pub fn fit(&mut self, grid: &Grid, ending: &[u8], legend: &Legend) {
        let (cols, pitch) = (grid.cols(), grid.cols() as usize + ending.len());
        let are_apart = legend.wall != legend.floor && legend.wall.min(legend.floor) > b'\r';
        if (cols, pitch) == (self.cols, self.pitch) || !dense::fits(grid, pitch) || !are_apart {
            return;
        }
        (self.cols, self.pitch, self.reciprocal, self.drift) = (cols, pitch, (1 << 32) / pitch as u64 + 1, 64 % pitch);
        self.lines.fill(u8::MAX);
        for line in self.lines.chunks_mut(pitch) {
            line.iter_mut().skip(cols as usize).zip(ending).for_each(|(place, &byte)| *place = byte);
        }
    }

    /// The bytes of another grid like `last`, if that is as wide as the one that was fitted.
    #[inline(always)]
    pub fn text_len(&self, last: &Grid) -> Option<usize> {
        (last.cols() == self.cols && dense::fits(last, self.pitch)).then_some(last.rows() as usize * self.pitch)
    }

    /// Reads a grid that has a [length](Self::text_len) from the start of `text`, if it is the most common floor and wall
    /// with at most one source and one target. Otherwise the maze is left as it was.
    #[inline(always)]
    pub fn read(
        &mut self,
        set: InstructionSet,
        text: &[u8],
        legend: &Legend,
        maze: &mut Maze,
        sources: &mut Vec<Point>,
    ) -> bool {
        with_simd!(set, simd => {
            let length = maze.grid.rows() as usize * self.pitch;
            let Some(notes) = self.compare(simd, text, length, legend) else { return false };
            let Some(ends) = self.ends(notes, &text[..length], legend) else { return false };
            for (marks, end) in [sources, &mut maze.targets].into_iter().zip(ends) {
                if end != NO_MARK {
                    marks.push(self.point(end));
                }
            }
            self.bits.cut_into_rows(simd, self.pitch, &mut maze.grid);
            true
        })
    }

    #[inline(always)]
    fn point(&self, at: u32) -> Point {
        let row = ((u64::from(at) * self.reciprocal) >> 32) as u32;
        Point::new(row, at - row * self.pitch as u32)
    }

    /// Sets a bit for each byte that is not a wall, and [notes](NOTE) those that are in neither blank.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, text: &[u8], length: usize, legend: &Legend) -> Option<u8x64<S>> {
        let (wall, floor) = (u8x64::splat(simd, legend.wall), u8x64::splat(simd, legend.floor));
        let (mut notes, mut note) = (u8x64::splat(simd, 0), u8x64::splat(simd, NOTE));
        let (mut earlier_notes, mut place, drift, pitch) = (notes, 0, self.drift, self.pitch);
        for (bytes, word) in text.as_chunks().0.get(..length.div_ceil(64))?.iter().zip(&mut self.bits.0) {
            prefetch(bytes, PREFETCH_BYTES);
            let lines = u8x64::from_slice(simd, &self.lines[place.min(dense::MAX_PITCH - 1)..][..64]);
            let bytes = u8x64::load_array_ref(simd, bytes);
            let is_open = bytes.simd_ne(lines.min(wall));
            let is_odd = is_open & bytes.simd_ne(lines.min(floor));
            *word = is_open.to_bitmask();
            (earlier_notes, notes, note) = (notes, is_odd.select(notes.saturating_add(note), notes), note + 1);
            place = (place + drift).min((place + drift).wrapping_sub(pitch));
        }
        // The last vector runs on into whatever follows the grid.
        Some(mask8x64::from_bitmask(simd, u64::MAX >> (length.wrapping_neg() % 64)).select(notes, earlier_notes))
    }

    /// Where in `text` the source and the target are, unless something else was noted.
    #[inline(always)]
    fn ends<S: Simd>(&self, notes: u8x64<S>, text: &[u8], legend: &Legend) -> Option<[u32; 2]> {
        let (mut lanes, notes, mut ends) = (notes.simd_ne(0).to_bitmask(), notes.to_array(), [NO_MARK; 2]);
        while lanes != 0 {
            let at = 64 * u32::from(notes[lanes.trailing_zeros() as usize % 64] - NOTE) + lanes.trailing_zeros();
            let cell = legend.get(*text.get(at as usize)?);
            // Which mark comes first cannot be predicted, so they are sorted with no branch.
            let (is_source, is_target) = (cell == Some(Cell::Source), cell == Some(Cell::Target));
            let is_first = select_unpredictable(is_source, ends[0], ends[1]) == NO_MARK;
            if !((is_source | is_target) & is_first & (self.point(at).col < self.cols)) {
                return None;
            }
            ends = [select_unpredictable(is_source, at, ends[0]), select_unpredictable(is_target, at, ends[1])];
            lanes &= lanes - 1;
        }
        Some(ends)
    }
}
