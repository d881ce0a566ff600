//! A large set of cells, laid out so that any window of it loads as a bitboard.
//!
//! The grid is cut into tiles of 16×16 cells. A tile's window is the tile and a margin of 8 cells all round. Storage
//! is in blocks of 16×16 that are offset from the tiles by that margin, so a window is exactly four blocks:
//!
//! ```text
//!   +-------+-------+
//!   |   . . | . .   |
//!   |   . . | . .   |     . the tile
//!   +-------+-------+
//!   |   . . | . .   |
//!   |   . . | . .   |
//!   +-------+-------+
//! ```

use std::ops::{Not, Range};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16, u64x8};

use crate::grid::{Grid, Point};
use crate::search::engines::bitboard::{Bitboard, set_operators};
use crate::simd::Line;

pub const TILE_SIDE: u32 = 16;
pub const MARGIN: u32 = 8;

pub type Window<S> = Bitboard<S, u32x16<S>, 2>;

/// A window as it is stored: its left side in one vector and its right side in the other. Sets in this form can be
/// combined, but not moved.
#[derive(Clone, Copy)]
pub struct Sides<S: Simd>(Window<S>);

/// The index of the top left block of a tile's window.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tile(pub u32);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Block([u16; TILE_SIDE as usize]);

/// Blocks in column order, so that each side of a window is one vector.
#[derive(Clone, Default)]
pub struct Blocks {
    blocks: Vec<Block>,
    height: u32,
}

impl Blocks {
    #[inline]
    pub fn clear(&mut self, blocks: Range<usize>) {
        self.blocks[blocks].fill(Block::zeroed());
    }

    /// Runs of blocks that cover every cell within `steps` of `from`, and the blocks beside those.
    pub fn blocks_near(&self, from: Point, steps: u32) -> impl Iterator<Item = Range<usize>> + use<> {
        let height = self.height as usize;
        let span = |middle: u32, blocks: usize| {
            let block = |cell: u32| (cell / TILE_SIDE) as usize;
            block(middle.saturating_sub(steps))..blocks.min(block(middle.saturating_add(steps)) + 2)
        };
        let (rows, cols) = (span(from.row, height), span(from.col, self.blocks.len() / height.max(1)));
        // Whole columns follow each other in memory, so they make one run.
        let per_run = if rows.len() == height { cols.len().max(1) } else { 1 };
        cols.step_by(per_run).map(move |col| col * height + rows.start..(col + per_run - 1) * height + rows.end)
    }

    /// Takes the size of `grid`. An empty set stays empty.
    pub fn reshape(&mut self, grid: &Grid) {
        let blocks_along = |cells: u32| cells.div_ceil(TILE_SIDE) as usize + 1;
        self.height = blocks_along(grid.rows()) as u32;
        self.blocks.resize(self.height as usize * blocks_along(grid.cols()), Block::zeroed());
    }

    /// Becomes the open cells of `grid`.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, grid: &Grid) {
        const ROWS: usize = TILE_SIDE as usize;
        self.reshape(grid);
        let (words, stride, height) = (grid.words(), grid.stride(), self.height as usize);
        for band in 0..height {
            let mut carried = [u64x8::splat(simd, 0); 2];
            for (word, columns) in self.blocks.chunks_mut(4 * height).enumerate() {
                let mut rows = [0; ROWS];
                if word < stride {
                    let first = (band * ROWS).wrapping_sub(MARGIN as usize).wrapping_mul(stride).wrapping_add(word);
                    for (i, row) in rows.iter_mut().enumerate() {
                        *row = words.get(first.wrapping_add(i * stride)).copied().unwrap_or(0);
                    }
                }
                let (upper, lower) = (u64x8::from_slice(simd, &rows[..8]), u64x8::from_slice(simd, &rows[8..]));
                let shifted = [upper << MARGIN | carried[0], lower << MARGIN | carried[1]];
                carried = [upper >> (u64::BITS - MARGIN), lower >> (u64::BITS - MARGIN)];
                // Each word holds one row of four blocks; unzipping twice sorts the rows by block.
                let (even, odd) = shifted[0].bitcast::<u16x32<S>>().deinterleave(shifted[1].bitcast::<u16x32<S>>());
                let (left, right) = even.deinterleave(odd);
                let four: [Block; 4] = bytemuck::cast([left.to_array(), right.to_array()]);
                for (i, block) in four.into_iter().enumerate() {
                    if let Some(place) = columns.get_mut(i * height + band) {
                        *place = block;
                    }
                }
            }
        }
    }

    /// The tile that holds `point`, and where the point is in that tile's window.
    #[inline(always)]
    pub fn locate(&self, point: Point) -> (Tile, Point) {
        let tile = Tile(point.col / TILE_SIDE * self.height + point.row / TILE_SIDE);
        (tile, Point::new(point.row % TILE_SIDE + MARGIN, point.col % TILE_SIDE + MARGIN))
    }

    /// The tile's top left cell.
    #[inline(always)]
    pub fn corner(&self, tile: Tile) -> Point {
        Point::new(tile.0 % self.height * TILE_SIDE, tile.0 / self.height * TILE_SIDE)
    }

    /// What to add to a tile to move it.
    #[inline(always)]
    pub fn offset(&self, down: i32, right: i32) -> i32 {
        right * self.height as i32 + down
    }

    /// A number above every tile's.
    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    pub fn window<S: Simd>(&self, simd: S, tile: Tile) -> Window<S> {
        trade_halves(self.sides(simd, tile).0)
    }

    #[inline(always)]
    pub fn sides<S: Simd>(&self, simd: S, tile: Tile) -> Sides<S> {
        let blocks = &self.blocks[tile.0 as usize..][..self.height as usize + 2];
        let left = u32x16::from_slice(simd, bytemuck::cast_slice(&blocks[..2]));
        let right = u32x16::from_slice(simd, bytemuck::cast_slice(&blocks[self.height as usize..]));
        Sides(Bitboard { simd, vectors: [left, right] })
    }

    #[inline(always)]
    pub fn set_sides<S: Simd>(&mut self, tile: Tile, sides: Sides<S>) {
        let blocks = &mut self.blocks[tile.0 as usize..][..self.height as usize + 2];
        sides.halves()[0].store_slice(bytemuck::cast_slice_mut(&mut blocks[..2]));
        sides.halves()[1].store_slice(bytemuck::cast_slice_mut(&mut blocks[self.height as usize..]));
    }
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    pub fn of(window: Window<S>) -> Self {
        Self(trade_halves(window))
    }

    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self(Bitboard::empty(simd))
    }

    /// The left side, then the right.
    #[inline(always)]
    pub fn halves(self) -> [u32x16<S>; 2] {
        self.0.vectors
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any()
    }

    #[inline(always)]
    pub fn store(self) -> [Line; 2] {
        self.0.store()
    }

    #[inline(always)]
    pub fn load(simd: S, lines: &[Line; 2]) -> Self {
        Self(Bitboard::load(simd, lines))
    }
}

set_operators!([S: Simd] Sides<S>);

impl<S: Simd> Not for Sides<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Turns a window's left and right sides into its even and odd rows, and back.
///
/// ```text
///   left 0 | left 1        left 0 | right 0
///  right 0 | right 1  <->  left 1 | right 1
/// ```
#[inline(always)]
fn trade_halves<S: Simd>(Bitboard { simd, vectors: [a, b] }: Window<S>) -> Window<S> {
    Bitboard { simd, vectors: [a & 0xffff | b << 16, a >> 16 | b & 0xffff_0000] }
}
