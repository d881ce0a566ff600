//! Packing matrices of one byte a cell, a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::dense::{self, Bits};
use crate::grid::Grid;
use crate::simd::{InstructionSet, prefetch, with_simd};

/// How far ahead of the row being packed to ask for memory, so that it arrives while a maze is being solved.
pub(in crate::read) const PREFETCH_BYTES: usize = 4096;

/// Rows of one byte a cell, whose starts are `pitch` bytes apart.
#[derive(Clone, Copy)]
pub(in crate::read) struct Matrix<'a> {
    pub bytes: &'a [u8],
    pub pitch: usize,
    pub wall: u8,
    pub floor: u8,
}

impl Matrix<'_> {
    /// Fills `grid` at its present size, opening all but the wall. Returns whether all of those were the floor.
    #[inline]
    pub fn pack(self, set: InstructionSet, grid: &mut Grid) -> bool {
        let (cols, stride, is_small) = (grid.cols() as usize, grid.stride(), dense::fits(grid, self.pitch));
        match cols {
            0 => true,
            _ if self.pitch == cols && is_small => with_simd!(set, simd => self.pack_densely(simd, grid)),
            1..=64 => with_simd!(set, simd => self.pack_with(simd, grid.words_mut(), cols, 1)),
            _ => with_simd!(set, simd => self.pack_with(simd, grid.words_mut(), cols, stride)),
        }
    }

    #[inline(always)]
    fn pack_densely<S: Simd>(self, simd: S, grid: &mut Grid) -> bool {
        // To the packer of wide rows, the whole matrix is one row.
        let (mut bits, cells) = (Bits::default(), grid.area());
        let is_plain = self.pack_with(simd, &mut bits.0[..cells.div_ceil(64)], cells, cells.div_ceil(64));
        bits.cut_into_rows(simd, self.pitch, grid);
        is_plain
    }

    #[inline(always)]
    fn pack_with<S: Simd>(self, simd: S, words: &mut [u64], cols: usize, stride: usize) -> bool {
        let (wall, floor) = (u8x64::splat(simd, self.wall), u8x64::splat(simd, self.floor));
        let (last_cells, mut others) = (u64::MAX >> (cols.wrapping_neg() % 64), 0);
        for (row, words) in words.chunks_exact_mut(stride).enumerate() {
            for (i, word) in words.iter_mut().enumerate() {
                let bytes: u8x64<S> = load(simd, self.bytes, row * self.pitch + 64 * i);
                *word = !bytes.simd_eq(wall).to_bitmask() & if i + 1 == stride { last_cells } else { !0 };
                others |= *word & !bytes.simd_eq(floor).to_bitmask();
            }
        }
        others == 0
    }
}

/// The vector at `at`, with zeros past the end.
#[inline(always)]
pub(in crate::read) fn load<S: Simd, V: SimdBase<S, Element = u8>>(simd: S, bytes: &[u8], at: usize) -> V {
    prefetch(bytes, at + PREFETCH_BYTES);
    match bytes.get(at..at + V::LEN) {
        Some(whole) => V::from_slice(simd, whole),
        None => V::from_slice(simd, &padded(bytes, at)[..V::LEN]),
    }
}

#[cold]
fn padded(bytes: &[u8], at: usize) -> [u8; 64] {
    let (rest, mut padded) = (bytes.get(at..).unwrap_or_default(), [0; 64]);
    padded[..rest.len()].copy_from_slice(rest);
    padded
}
