//! From a bit a cell to a byte a cell.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::Grid;
use crate::simd::{InstructionSet, with_simd};

/// Appends `grid` in the top left of a frame of walls, with one of two bytes for each cell, and returns the frame.
pub(crate) fn push_cells<'a>(
    set: InstructionSet,
    grid: &Grid,
    [rows, cols]: [u32; 2],
    [wall, open]: [u8; 2],
    out: &'a mut Vec<u8>,
) -> &'a mut [u8] {
    let (start, pitch, stride) = (out.len(), cols as usize, grid.stride());
    let end = start + rows as usize * pitch;
    // Each word is stored whole. What hangs over a row's end is wall, and the next row covers it.
    out.resize(end + 64, wall);
    let frame = &mut out[start..];
    with_simd!(set, simd => {
        let (wall, open) = (u8x64::splat(simd, wall), u8x64::splat(simd, open));
        for (row, words) in grid.words().chunks_exact(stride.max(1)).enumerate() {
            for (index, &word) in words.iter().enumerate() {
                let bytes = &mut frame[row * pitch + 64 * index..][..64];
                mask8x64::from_bitmask(simd, word).select(open, wall).store_slice(bytes);
            }
        }
    });
    out.truncate(end);
    &mut out[start..]
}
