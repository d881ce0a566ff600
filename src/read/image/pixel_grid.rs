//! Turning rows of pixels into a maze.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::ends::{self, Paint};
use super::shades::{Shades, is_strong, luma, on_white, rgba};
use crate::error::{Message, message};
use crate::grid::{CostCells, Grid, Point};
use crate::read::blocks::{self, CellSize, Medium, Tiling};
use crate::read::legend::Cell;
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::simd::{InstructionSet, with_simd};

pub(super) struct PixelGrid {
    grid: Grid,
    /// The next row to fill.
    row: u32,
    shades: Shades,
    grey_costs: [u8; 256],
    /// The first and last of each run of 8-bit greys that are open.
    open_greys: Vec<[u8; 2]>,
    costs: Option<CostCells>,
    /// The green pixels and the red ones.
    paints: [Option<Paint>; 2],
    /// The size of a cell, if it is more than a pixel.
    cell: Option<CellSize>,
    /// The pixels of other strong colours. Inside a larger cell, they may be only a fringe or a line.
    strays: Option<Paint>,
    is_all_black: bool,
    set: InstructionSet,
}

impl PixelGrid {
    pub fn new(grid: Grid, shades: Shades, options: &ReadOptions) -> Self {
        let grey_costs = shades.grey_costs();
        let greys = Vec::from_iter((0..=u8::MAX).filter(|&grey| grey_costs[usize::from(grey)] > 0));
        let no_costs = || if shades.depth.white > 255 { CostCells::U32(Vec::new()) } else { CostCells::default() };
        Self {
            grid,
            row: 0,
            grey_costs,
            open_greys: greys
                .chunk_by(|grey, next| grey + 1 == *next)
                .map(|run| [run[0], run[run.len() - 1]])
                .collect(),
            costs: options.costs.map(|_| no_costs()),
            shades,
            paints: [None, None],
            cell: options.cell.filter(|&cell| cell != CellSize::ONE),
            strays: None,
            is_all_black: true,
            set: options.instruction_set,
        }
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

    /// Takes 64 pixels at a time by their greys, and one at a time where more than the grey counts.
    #[inline(always)]
    fn push_pixels<S: Simd, const CHANNELS: usize>(&mut self, simd: S, samples: &[u8]) -> Result<(), Message> {
        let white = self.shades.depth.white;
        if white > 255 {
            let pixels = samples.as_chunks().0.as_chunks::<CHANNELS>().0.iter();
            let mut pixels = pixels.map(|pixel| rgba(pixel.map(|bytes| u16::from_be_bytes(bytes).into()), white));
            return self.push_each(0, &mut pixels);
        }
        let first_word = self.row as usize * self.grid.stride();
        let needs_each = CHANNELS >= 3 && self.shades.names_colours() || CHANNELS > 1 && !self.shades.is_on_paper();
        for (word, pixels) in samples.as_chunks::<CHANNELS>().0.chunks(64).enumerate() {
            let (mut greys, mut has_colour) = ([0; 64], false);
            for (grey, pixel) in greys.iter_mut().zip(pixels) {
                let colour = on_white(pixel.map(u32::from), 255);
                *grey = if CHANNELS < 3 { colour[0] } else { luma(colour) } as u8;
                has_colour |= is_strong(colour.map(|sample| sample as u8));
            }
            if has_colour || needs_each {
                self.push_each(64 * word as u32, &mut pixels.iter().map(|pixel| rgba(pixel.map(u32::from), 255)))?;
                continue;
            }
            if let Some(CostCells::U8(costs)) = &mut self.costs {
                costs.extend(greys[..pixels.len()].iter().map(|&grey| self.grey_costs[usize::from(grey)]));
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
    fn push_each(&mut self, first_col: u32, pixels: &mut dyn Iterator<Item = [u32; 4]>) -> Result<(), Message> {
        let depth = self.shades.depth;
        for (col, pixel) in (first_col..).zip(pixels) {
            let (point, found) = (Point::new(self.row, col), self.shades.cell(pixel));
            let colour = on_white(pixel, depth.white).map(|sample| depth.to_byte(sample));
            let (cell, cost) = found.unwrap_or((Cell::Wall, 0));
            let paint = match found {
                None if self.cell.is_none() => return Err(ends::unnamed_colour(point, colour)),
                None => Some(&mut self.strays),
                Some(_) => cell.is_end().then(|| &mut self.paints[usize::from(cell == Cell::Target)]),
            };
            if let Some(paint) = paint {
                paint.get_or_insert_with(|| Paint::new(&self.grid, point, colour)).add(point);
            }
            match &mut self.costs {
                Some(CostCells::U8(costs)) => costs.push(cost as u8),
                Some(CostCells::U32(costs)) => costs.push(cost),
                _ => {}
            }
            self.grid.set_open(point, cell != Cell::Wall);
            self.is_all_black &= on_white(pixel, depth.white) == [0; 3];
        }
        Ok(())
    }

    pub fn finish(mut self, options: &ReadOptions) -> Result<Draft, Message> {
        // Such as a mask of 0 and 1 in 8 bits.
        if !self.is_all_black && self.grid.words().iter().all(|&word| word == 0) {
            return Err(self.strays.as_ref().map(Paint::unnamed).unwrap_or_else(|| {
                message! { "no pixel is open; name the values of the floor with " [Open] " and others with " [Wall] ", or give " [Costs] " if they are costs" }
            }));
        }
        if let Some((rule, costs)) = options.costs.zip(self.costs.as_mut()) {
            let size = [self.grid.rows(), self.grid.cols()].map(u64::from);
            self.grid.load_costs(self.set, size, rule, costs).map_err(|bad| message!("{bad}"))?;
        }
        match self.cell {
            Some(size) => self.shrink(size)?,
            None if options.cell.is_none() && self.shades.is_on_paper() => blocks::refuse_ruled(&self.grid)?,
            None => {}
        }
        let mut draft = Draft::default();
        (draft.sources, draft.record.maze.targets) = ends::find(&self.paints, options)?;
        draft.record.maze.grid = self.grid;
        Ok(draft)
    }

    /// Makes a cell of each block of pixels.
    fn shrink(&mut self, size: CellSize) -> Result<(), Message> {
        let strays = self.strays.as_ref();
        let medium = if self.shades.depth.is_lossy { Medium::LossyPixels } else { Medium::Pixels };
        let tiling = Tiling::find(&self.grid, size, medium).map_err(|cause| match strays {
            Some(strays) if medium == Medium::Pixels => strays.unnamed(),
            _ => cause,
        })?;
        self.grid = tiling.cells(&self.grid);
        if let Some(strays) = strays
            && let Some(cell) = self.grid.points().find(|&cell| tiling.is_filled(cell, &strays.pixels))
        {
            return Err(message! { "the cell {cell} is of no known colour: " (strays.unnamed()) });
        }
        for paint in &mut self.paints {
            *paint = paint.as_ref().and_then(|paint| paint.on_cells(&tiling, &self.grid));
            paint.iter().for_each(|paint| paint.pixels.for_each_open(|cell| self.grid.set_open(cell, true)));
        }
        Ok(())
    }
}
