//! Turning rows of pixels into a maze.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::ends::{self, Paint};
use super::shades::{Depth, Shades, is_strong, luma, on_white};
use crate::error::{Message, message};
use crate::grid::{Grid, Point};
use crate::read::legend::Cell;
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::simd::{InstructionSet, with_simd};

pub(super) struct PixelGrid {
    grid: Grid,
    /// The next row to fill.
    row: u32,
    shades: Shades,
    open_greys: Vec<[u8; 2]>,
    /// The green pixels and the red ones.
    paints: [Option<Paint>; 2],
    is_all_black: bool,
    set: InstructionSet,
}

impl PixelGrid {
    pub fn new(grid: Grid, depth: Depth, options: &ReadOptions) -> Self {
        let (shades, set) = (Shades::new(depth, options), options.instruction_set);
        Self { grid, row: 0, open_greys: shades.open_runs(), shades, paints: [None, None], is_all_black: true, set }
    }

    /// Adds a row of pixels. Samples of 16 bits are big-endian.
    pub fn push_row(&mut self, samples: &[u8], channels: usize) -> Result<(), Message> {
        with_simd!(self.set, simd => match channels {
            1 => self.push_pixels::<_, 1>(simd, samples),
            2 => self.push_pixels::<_, 2>(simd, samples),
            3 => self.push_pixels::<_, 3>(simd, samples),
            _ => self.push_pixels::<_, 4>(simd, samples),
        })?;
        self.row += 1;
        Ok(())
    }

    /// Takes 64 pixels at a time by their greys, and one at a time where they have colour or 16 bits.
    #[inline(always)]
    fn push_pixels<S: Simd, const CHANNELS: usize>(&mut self, simd: S, samples: &[u8]) -> Result<(), Message> {
        let white = self.shades.depth.white;
        if white > 255 {
            let pixels = samples.as_chunks().0.as_chunks::<CHANNELS>().0.iter();
            let mut colours = pixels.map(|pixel| on_white(pixel.map(|bytes| u16::from_be_bytes(bytes).into()), white));
            return self.push_colours(0, &mut colours);
        }
        let first_word = self.row as usize * self.grid.stride();
        for (word, pixels) in samples.as_chunks::<CHANNELS>().0.chunks(64).enumerate() {
            let mut colours = pixels.iter().map(|pixel| on_white(pixel.map(u32::from), 255));
            let (mut greys, mut has_colour) = ([0; 64], CHANNELS >= 3 && self.shades.names_colours());
            for (grey, colour) in greys.iter_mut().zip(colours.clone()) {
                *grey = if CHANNELS < 3 { colour[0] } else { luma(colour) } as u8;
                has_colour |= is_strong(colour.map(|sample| sample as u8));
            }
            if has_colour {
                self.push_colours(64 * word as u32, &mut colours)?;
                continue;
            }
            let greys = u8x64::load_array(simd, greys);
            let mut open = 0;
            for &[first, last] in &self.open_greys {
                open |= (greys.simd_ge(first) & greys.simd_le(last)).to_bitmask();
            }
            self.grid.words_mut()[first_word + word] = open & u64::MAX >> (64 - pixels.len());
            self.is_all_black &= greys.simd_ne(0).to_bitmask() == 0;
        }
        Ok(())
    }

    #[inline(never)]
    fn push_colours(&mut self, first_col: u32, colours: &mut dyn Iterator<Item = [u32; 3]>) -> Result<(), Message> {
        for (col, pixel) in (first_col..).zip(colours) {
            let (point, colour) = (Point::new(self.row, col), pixel.map(|sample| self.shades.depth.to_byte(sample)));
            let cell = self.shades.cell(pixel).ok_or_else(|| ends::unnamed_colour(point, colour))?;
            if cell.is_end() {
                let paint = &mut self.paints[usize::from(cell == Cell::Target)];
                paint.get_or_insert_with(|| Paint::new(&self.grid, point, colour)).add(point);
            }
            self.grid.set_open(point, cell != Cell::Wall);
            self.is_all_black &= pixel == [0; 3];
        }
        Ok(())
    }

    pub fn finish(self, options: &ReadOptions) -> Result<Draft, Message> {
        // Such as a mask of 0 and 1 in 8 bits.
        if !self.is_all_black && self.grid.words().iter().all(|&word| word == 0) {
            return Err(
                message! { "no pixel is open; name the values of the floor with " [Open] " and others with " [Wall] },
            );
        }
        let mut draft = Draft::default();
        (draft.sources, draft.record.maze.targets) = ends::find(&self.paints, options)?;
        draft.record.maze.grid = self.grid;
        Ok(draft)
    }
}
