//! A cut of a picture into cells.

use std::num::NonZero;
use std::ops::Range;

use super::block::Block;
use super::search::{inside_margin, search};
use super::size::CellSize;
use crate::error::{Message, message};
use crate::grid::{Grid, Point};

/// What a maze is drawn in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) enum Medium {
    /// These may be blurred, scaled or noisy, so most of a block's middle decides.
    Pixels,
    /// The same, and known to be noisy.
    LossyPixels,
    /// These are exact, so all of a block must agree.
    Characters,
}

pub(in crate::read) struct Tiling {
    /// The pixels of each row of cells, and of each column.
    bands: [Vec<Range<u32>>; 2],
    medium: Medium,
}

impl Tiling {
    pub(super) fn new(bands: [Vec<Range<u32>>; 2], medium: Medium) -> Self {
        Self { bands, medium }
    }

    pub fn find(grid: &Grid, size: CellSize, medium: Medium) -> Result<Self, Message> {
        match (size, search(grid, medium)) {
            (CellSize::Auto, Some(found)) => Ok(found.tiling),
            (CellSize::Auto, None) => Self::of_single_pixels(grid, medium),
            (CellSize::Fixed(size), found) => {
                // The middles of the cells would miss thin walls, and show an empty room.
                let has_thin_walls = found.is_some_and(|found| {
                    let is_missed = |side: usize| {
                        found.tiling.bands[side].iter().any(|band| 2 * band.len() < size[side].get() as usize)
                    };
                    found.has_thin_walls && (is_missed(0) || is_missed(1))
                });
                if has_thin_walls {
                    return Err(message! { "the walls are thinner than a cell of this size; give " [Cell = "auto"] });
                }
                let size = size.map(NonZero::get);
                Self::of_size(grid, &Block::whole(grid), size, medium)
                    .or_else(|cause| Self::of_size(grid, &inside_margin(grid).0, size, medium).map_err(|_| cause))
            }
        }
    }

    /// A cell for each pixel, if the walls are so fine that no blocks can have been missed.
    fn of_single_pixels(grid: &Grid, medium: Medium) -> Result<Self, Message> {
        let whole = Block::whole(grid);
        if 4 * whole.edges(grid).iter().flatten().sum::<u64>() < whole.area() {
            return Err(message! {
                "no even blocks were found; give their size, as in " [Cell = 8] ", or " [Cell = 1] " if each pixel is a cell"
            });
        }
        Self::of_size(grid, &whole, [1, 1], medium)
    }

    fn of_size(grid: &Grid, part: &Block, size @ [height, width]: [u32; 2], medium: Medium) -> Result<Self, Message> {
        let bands = |side: &Range<u32>, size: u32| {
            // A ruled picture has one more line than it has tiles, and the last character of a text may be trimmed.
            let (length, size) = (side.len() as u64, u64::from(size));
            let count = (length + size / 2) / size;
            let cut = |index: u64| side.start + (index * size).min(length) as u32;
            let fits = count > 0 && length.abs_diff(count * size) <= (size / 4).max(1);
            fits.then(|| (0..count).map(|index| cut(index)..cut(index + 1)).collect())
        };
        let advice = message! { "; give another size, or " [Cell = "auto"] };
        let (Some(rows), Some(cols)) = (bands(&part.rows, size[0]), bands(&part.cols, size[1])) else {
            let (rows, cols) = (part.rows.len(), part.cols.len());
            return Err(message! { "{rows}x{cols} does not divide into cells of {height}x{width}" (advice) });
        };
        let tiling = Self::new([rows, cols], medium);
        match tiling.mixed_cell(grid) {
            Some(cell) => {
                Err(message! { "in cells of {height}x{width}, the cell {cell} is part wall and part floor" (advice) })
            }
            None => Ok(tiling),
        }
    }

    pub(super) fn size(&self) -> [u32; 2] {
        self.bands.each_ref().map(|bands| bands.len() as u32)
    }

    pub fn block(&self, cell: Point) -> Block {
        Block { rows: self.bands[0][cell.row as usize].clone(), cols: self.bands[1][cell.col as usize].clone() }
    }

    /// The cell that holds a pixel.
    pub fn cell_at(&self, pixel: Point) -> Option<Point> {
        let find = |bands: &[Range<u32>], at: u32| {
            let index = bands.partition_point(|band| band.end <= at);
            bands.get(index)?.contains(&at).then_some(index as u32)
        };
        Some(Point::new(find(&self.bands[0], pixel.row)?, find(&self.bands[1], pixel.col)?))
    }

    /// Whether most of what decides a cell is open in `grid`.
    pub fn is_filled(&self, cell: Point, grid: &Grid) -> bool {
        let block = self.deciding(cell);
        2 * block.count(grid) > block.area()
    }

    /// The grid of cells. Each has the cost of its middle pixel.
    pub fn cells(&self, grid: &Grid) -> Grid {
        let [rows, cols] = self.size();
        let cells =
            Grid::from_fn(rows, cols, |cell| self.is_filled(cell, grid)).expect("there are no more cells than pixels");
        cells.with_costs_from(grid, |cell| self.deciding(cell).open_pixel(grid).expect("an open cell has open pixels"))
    }

    /// The first cell that is neither wall nor floor, if there are more of them than letters and marks explain.
    pub(super) fn mixed_cell(&self, grid: &Grid) -> Option<Point> {
        let ([rows, cols], is_exact) = (self.size(), self.medium == Medium::Characters);
        let (mut first, mut mixed, mut all) = (None, 0, 0);
        for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| Point::new(row, col))) {
            let block = self.deciding(cell);
            let (open, area) = (block.count(grid), block.area());
            if open.min(area - open) > if is_exact { 0 } else { area / 4 } {
                (first, mixed) = (first.or(Some(cell)), mixed + area);
            }
            all += area;
        }
        first.filter(|_| is_exact || 20 * mixed > all)
    }

    fn deciding(&self, cell: Point) -> Block {
        if self.medium != Medium::Characters { self.block(cell).core() } else { self.block(cell) }
    }
}
