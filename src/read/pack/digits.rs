//! Reading rows that have a digit for the cost of each cell, a vector at a time.
//!
//! ```text
//!   text     4 # S 9 .
//!   costs    4 0 1 9 1      one shuffle for the digits, and one compare each for the wall and the floor
//!   others   . . 1 . .      these are looked up afterwards
//! ```

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

use super::bytes::load;
use super::draft::Draft;
use super::lines::MAX_ROWS;
use crate::grid::Point;
use crate::read::legend::{Cell, Legend};
use crate::simd::{InstructionSet, with_simd};

/// Rows of one width that lie evenly apart.
pub(in crate::read) struct DigitRows<'a> {
    pub text: &'a [u8],
    pub cols: usize,
    pub first_row: usize,
    pub legend: &'a Legend,
}

impl DigitRows<'_> {
    /// Adds the costs and marks of up to `most` rows to `draft`. Returns how many it read, and the bytes that they take.
    /// Given the text after a row, `gap` tells how far on the next would start, or nothing if a row cannot end so.
    #[inline(always)]
    pub fn read(
        &self,
        set: InstructionSet,
        most: usize,
        gap: impl Fn(&[u8]) -> Option<usize>,
        draft: &mut Draft,
    ) -> (usize, usize) {
        let gap_after = |start: usize| self.text.get(start + self.cols..).and_then(&gap);
        let holds_bytes = draft.costs.is_whole && draft.costs.words.is_empty() && self.cols > 0;
        let (Some(first_gap), Some(digits), true) = (gap_after(0), &self.legend.digit_costs, holds_bytes) else {
            return (0, 0);
        };
        let pitch = self.cols + first_gap;
        let rows = (0..most.min(MAX_ROWS)).take_while(|row| gap_after(row * pitch) == Some(first_gap)).count();
        let rows = self.read_even(set, digits, rows, pitch, draft);
        (rows, rows * pitch)
    }

    fn read_even(&self, set: InstructionSet, digits: &[u8; 16], rows: usize, pitch: usize, draft: &mut Draft) -> usize {
        match self.cols {
            ..=16 => with_simd!(set, simd => self.read_with::<_, u8x16<_>>(simd, digits, [rows, pitch, 1], draft)),
            17..=32 => with_simd!(set, simd => self.read_with::<_, u8x32<_>>(simd, digits, [rows, pitch, 1], draft)),
            cols => with_simd!(set, simd => {
                self.read_with::<_, u8x64<_>>(simd, digits, [rows, pitch, cols.div_ceil(64)], draft)
            }),
        }
    }

    /// The first pass has no branch on what it finds. The second looks again at the few rows that hold other bytes.
    #[inline(always)]
    fn read_with<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V, Block = u8x16<S>>>(
        &self,
        simd: S,
        digits: &[u8; 16],
        [mut rows, pitch, vectors]: [usize; 3],
        draft: &mut Draft,
    ) -> usize {
        let (text, cols, start) = (self.text, self.cols, draft.costs.bytes.len());
        let prices = Prices {
            digits: V::block_splat(u8x16::load_array_ref(simd, digits)),
            wall: V::splat(simd, self.legend.wall),
            floor: V::splat(simd, self.legend.floor),
        };
        let last_cells = u64::MAX >> (64 - (cols - (vectors - 1) * V::LEN));
        let cells_in = |vector: usize| if vector + 1 == vectors { last_cells } else { !0 };
        // Each store runs on into the next row, which then writes over it.
        draft.costs.bytes.resize(start + rows * cols + V::LEN, 0);
        let (costs, mut rows_with_others) = (&mut draft.costs.bytes[start..], 0_u64);
        for row in 0..rows {
            let mut any_others = 0;
            for vector in 0..vectors {
                let (found, others) = prices.of(simd, load(simd, text, row * pitch + vector * V::LEN));
                found.store_slice(&mut costs[row * cols + vector * V::LEN..][..V::LEN]);
                any_others |= others & cells_in(vector);
            }
            rows_with_others |= u64::from(any_others != 0) << row;
        }
        let (sources, targets) = (&mut draft.sources, &mut draft.record.maze.targets);
        'rows: while rows_with_others != 0 {
            let row = rows_with_others.trailing_zeros() as usize;
            rows_with_others &= rows_with_others - 1;
            for vector in 0..vectors {
                let mut others = prices.of(simd, load(simd, text, row * pitch + vector * V::LEN)).1 & cells_in(vector);
                while others != 0 {
                    let col = vector * V::LEN + others.trailing_zeros() as usize;
                    let point = Point::new((self.first_row + row) as u32, col as u32);
                    let Some(cell) = self.legend.get(text[row * pitch + col]) else {
                        for marks in [&mut *sources, &mut *targets] {
                            while marks.pop_if(|mark| mark.row == point.row).is_some() {}
                        }
                        rows = row;
                        break 'rows;
                    };
                    // Which mark comes first cannot be predicted.
                    if cell.is_end() {
                        select_unpredictable(cell == Cell::Source, &mut *sources, &mut *targets).push(point);
                    }
                    costs[row * cols + col] = u8::from(cell != Cell::Wall);
                    others &= others - 1;
                }
            }
        }
        draft.costs.bytes.truncate(start + rows * cols);
        rows
    }
}

#[derive(Clone, Copy)]
struct Prices<V> {
    digits: V,
    wall: V,
    floor: V,
}

impl<V> Prices<V> {
    /// The cost of each of `bytes`, and which of them have yet to be looked up.
    #[inline(always)]
    fn of<S: Simd>(self, simd: S, bytes: V) -> (V, u64)
    where
        V: SimdInt<S, Element = u8, ByteVector = V>,
    {
        // All that is no digit gets the last entry.
        let by_digit = self.digits.swizzle_dyn_within_blocks((bytes - V::splat(simd, b'0')).min(V::splat(simd, 15)));
        let walled = bytes.simd_eq(self.wall).select(V::splat(simd, 0), by_digit);
        let costs = bytes.simd_eq(self.floor).select(V::splat(simd, 1), walled);
        (costs, costs.simd_eq(V::splat(simd, Legend::NO_COST)).to_bitmask())
    }
}
