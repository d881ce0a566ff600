//! Packing a small grid as one run of bytes, 64 at a time, wherever its rows begin and end.
//!
//! ```text
//!   bytes    . # . \n . . # \n
//!   bits     1 0 1 ?  1 1 0 ?      one compare
//!   rows     1 0 1                 one shuffle and one shift for eight rows
//!            1 1 0
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u32x16, u64x8};

use crate::grid::Grid;

const MAX_ROWS: u32 = 64;
/// At this many bytes from one row to the next, the last of eight rows still starts within a vector of bits.
pub(super) const MAX_PITCH: usize = 65;

/// A row up to this long lies within eight bytes of bits, wherever in the first it starts.
const MAX_PITCH_IN_WORD: usize = 57;

/// A bit for each byte, with room for loads that reach past the last.
pub(super) struct Bits(pub [u64; MAX_PITCH + 16]);

impl Default for Bits {
    #[inline(always)]
    fn default() -> Self {
        Self([0; _])
    }
}

/// Whether a grid whose rows start `pitch` bytes apart can be packed this way.
pub(super) fn fits(grid: &Grid, pitch: usize) -> bool {
    (1..=MAX_ROWS).contains(&grid.rows()) && grid.stride() == 1 && pitch <= MAX_PITCH
}

impl Bits {
    /// Fills a grid that [`fits`] at its present size.
    #[inline(always)]
    pub fn cut_into_rows<S: Simd>(&self, simd: S, pitch: usize, grid: &mut Grid) {
        // A pair of rows is loaded from the byte in which the first one starts, into a block of 16 bytes.
        let (pairs, seconds) =
            (u32x16::from_fn(simd, |half| half as u32 / 4 * 2), u32x16::from_fn(simd, |half| half as u32 / 2 % 2));
        let starts = ((pairs * pitch as u32) & 7) + seconds * pitch as u32;
        let bytes_of_word: u32x16<S> = u64x8::splat(simd, 0x0706_0504_0302_0100).bitcast();
        let places: u8x64<S> = ((starts >> 3) * 0x0101_0101 + bytes_of_word).bitcast();
        let shifts = starts.bitcast::<u64x8<S>>() & 7;
        let (cells, groups) = (u64::MAX >> (grid.cols().wrapping_neg() % 64), grid.rows().div_ceil(8) as usize);
        let bytes: &[u8] = bytemuck::cast_slice(&self.0);
        for (group, words) in grid.first_words_mut().as_chunks_mut::<8>().0.iter_mut().take(groups).enumerate() {
            // Eight rows take `pitch` bytes of bits, so every group lies alike.
            let bytes = &bytes[group * pitch..][..72];
            let mut rows =
                load_pairs(simd, &bytes[..64], pitch).swizzle_dyn_within_blocks(places).bitcast::<u64x8<S>>() >> shifts;
            if pitch > MAX_PITCH_IN_WORD {
                let high: u64x8<S> = load_pairs(simd, &bytes[8..], pitch).swizzle_dyn_within_blocks(places).bitcast();
                rows |= high << 1 << (shifts ^ 63);
            }
            (rows & cells).store_array(words);
        }
    }
}

#[inline(always)]
fn load_pairs<S: Simd>(simd: S, bytes: &[u8], pitch: usize) -> u8x64<S> {
    let mut blocks = [u8x16::splat(simd, 0); 4];
    for (pair, block) in blocks.iter_mut().enumerate() {
        *block = u8x16::from_slice(simd, &bytes[2 * pair * pitch.min(MAX_PITCH) / 8..][..16]);
    }
    blocks[0].combine(blocks[1]).combine(blocks[2].combine(blocks[3]))
}
