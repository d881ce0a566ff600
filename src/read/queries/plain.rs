//! Rows that are four whole numbers and nothing else, read with no loop over their digits.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use crate::grid::{Point, Query};
use crate::simd::{InstructionSet, prefetch, with_simd};

/// A row's window: one vector, and room to load a word from any place in it.
const WINDOW: usize = 48;
/// How far ahead of the current row the text is fetched.
const PREFETCH_BYTES: usize = 1024;

/// How plain rows are written.
pub(super) struct PlainLayout {
    pub delimiter: u8,
    /// The columns of the source's row and column, and of the target's.
    pub columns: [usize; 4],
}

impl PlainLayout {
    /// Appends the rows at the start of `text` for as long as they are plain, and returns the bytes that they take.
    pub fn read(&self, set: InstructionSet, text: &[u8], queries: &mut Vec<Query>) -> usize {
        with_simd!(set, simd => {
            let mut at = 0;
            while let Some(window) = text[at..].first_chunk()
                && let Some((numbers, length)) = row(simd, window, self.delimiter)
            {
                prefetch(text, at + PREFETCH_BYTES);
                let number = |i: usize| numbers[self.columns[i] % 4];
                queries.push(Query { source: Point::new(number(0), number(1)), target: Point::new(number(2), number(3)) });
                at += length;
            }
            at
        })
    }
}

/// The numbers and the length of the row that starts `window`, if it is plain. Each number ends at the next set bit.
///
/// ```text
///   bytes    1 2 , 7 , 3 0 5 , 4 \n
///   others   . . 1 . 1 . . . 1 . 1
/// ```
#[inline(always)]
fn row<S: Simd>(simd: S, window: &[u8; WINDOW], delimiter: u8) -> Option<([u32; 4], usize)> {
    let bytes = u8x32::from_slice(simd, &window[..32]);
    let mut others = (bytes - b'0').simd_gt(9).to_bitmask() as u32;
    let (mut numbers, mut start, mut is_plain) = ([0; 4], 0, true);
    for (i, number) in numbers.iter_mut().enumerate() {
        let end = others.trailing_zeros() as usize;
        let digits = end.wrapping_sub(start);
        is_plain &= (digits.wrapping_sub(1) < 8) & (end < 32) & (i == 3 || window[end] == delimiter);
        let word = u64::from_le_bytes(*window[start..].first_chunk()?);
        *number = value_of(word.wrapping_shl((digits as u32).wrapping_mul(8).wrapping_neg()));
        (start, others) = (end + 1, others & others.wrapping_sub(1));
    }
    match window[start - 1..] {
        [b'\n', ..] if is_plain => Some((numbers, start)),
        [b'\r', b'\n', ..] if is_plain => Some((numbers, start + 1)),
        _ => None,
    }
}

/// The value of eight digits, the first in the lowest byte. Each multiplication joins neighbours into pairs.
///
/// ```text
///   1 2 3 4 5 6 7 8  ->  12 34 56 78  ->  1234 5678  ->  12345678
/// ```
#[inline(always)]
fn value_of(digits: u64) -> u32 {
    let twos = (digits & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (twos & 0x00ff_00ff_00ff_00ff).wrapping_mul(100 << 16 | 1) >> 16;
    ((fours & 0x0000_ffff_0000_ffff).wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}
