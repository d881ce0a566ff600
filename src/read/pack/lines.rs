//! Packing rows of text into bits, a vector at a time.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

use super::bytes::PREFETCH_BYTES;
use crate::grid::Point;
use crate::read::legend::{Cell, Legend};
use crate::simd::{InstructionSet, prefetch, with_simd};

/// The most rows in one run: one word tells which of them need a second look.
pub(in crate::read) const MAX_ROWS: usize = 64;

/// How far past a row its last vector and its ending may reach.
pub(super) const OVERHANG: usize = 66;

/// The length of the line ending that opens `text`, if it is of this kind.
#[inline(always)]
pub(in crate::read) fn line_ending(text: &[u8], crlf: bool) -> Option<usize> {
    if crlf { text.starts_with(b"\r\n").then_some(2) } else { text.starts_with(b"\n").then_some(1) }
}

/// Rows of one width with one byte to a cell, and where to put them.
pub(in crate::read) struct LinePacker<'a> {
    pub text: &'a [u8],
    pub cols: usize,
    pub crlf: bool,
    pub legend: &'a Legend,
    /// The number of the first row.
    pub first_row: u32,
    pub sources: &'a mut Vec<Point>,
    pub targets: &'a mut Vec<Point>,
}

impl LinePacker<'_> {
    #[inline(always)]
    pub fn line_len(&self) -> usize {
        self.cols + 1 + usize::from(self.crlf)
    }

    /// Packs rows until `words` is full, the text is near its end, or a line is anything but such a row, and returns how many it packed.
    #[inline]
    pub fn pack(&mut self, set: InstructionSet, words: &mut [u64]) -> usize {
        match self.cols {
            ..=16 => with_simd!(set, simd => self.pack_with::<_, u8x16<_>>(simd, words, 1)),
            17..=32 => with_simd!(set, simd => self.pack_with::<_, u8x32<_>>(simd, words, 1)),
            33..=64 => with_simd!(set, simd => self.pack_with::<_, u8x64<_>>(simd, words, 1)),
            _ => with_simd!(set, simd => self.pack_with::<_, u8x64<_>>(simd, words, self.cols.div_ceil(64))),
        }
    }

    /// Packs one row that [`Self::pack`] left because it is too near the end of the text.
    #[cold]
    pub fn pack_last(&mut self, set: InstructionSet, words: &mut [u64]) -> usize {
        if self.text.len() >= self.cols + OVERHANG {
            return 0;
        }
        let text = &[self.text, &[0; OVERHANG]].concat();
        LinePacker { text, sources: self.sources, targets: self.targets, ..*self }.pack(set, words)
    }

    /// The first pass knows only the most common floor and wall, and has no branch on what it finds. The second looks again
    /// at the few rows that hold anything else.
    #[inline(always)]
    fn pack_with<S: Simd, V: SimdBase<S, Element = u8>>(&mut self, simd: S, words: &mut [u64], stride: usize) -> usize {
        let (cols, line_len) = (self.cols, self.line_len());
        let terrain = Terrain { floor: V::splat(simd, self.legend.floor), wall: V::splat(simd, self.legend.wall) };
        let (ending, ending_mask) = if self.crlf { (u16::from_le_bytes(*b"\r\n"), 0xffff) } else { (0x0a, 0xff) };
        // A vector may reach past its row, but not past the text.
        let (reach, last_cells) = (stride * V::LEN + 2, u64::MAX >> (cols.wrapping_neg() % 64));
        let (mut rows, mut rows_with_others, mut rest) = (0, 0_u64, self.text);
        let most = words.len().min(MAX_ROWS * stride);
        for row in words[..most].chunks_exact_mut(stride) {
            let Some(line) = rest.get(..reach) else { break };
            let end = &line[cols.min(reach - 2)..][..2];
            if u16::from_le_bytes([end[0], end[1]]) & ending_mask != ending {
                break;
            }
            let (last, whole) = row.split_last_mut().expect("a row has a word");
            let mut any_others = 0;
            for (word, bytes) in whole.iter_mut().zip(line.chunks_exact(V::LEN)) {
                let (open, others) = terrain.classify(simd, bytes);
                (*word, any_others) = (open, any_others | others);
            }
            let (open, others) = terrain.classify(simd, &line[(stride - 1) * V::LEN..][..V::LEN]);
            *last = open & last_cells;
            rows_with_others = rows_with_others << 1 | u64::from(any_others | others & last_cells != 0);
            (rows, rest) = (rows + 1, &rest[line_len.min(reach)..]);
        }
        let (mut source, mut target) = (NO_MARK, NO_MARK);
        'rows: while rows_with_others != 0 {
            let row = rows - 1 - rows_with_others.ilog2() as usize;
            rows_with_others ^= 1 << rows_with_others.ilog2();
            let (line, words) = (&self.text[row * line_len..][..reach], &mut words[row * stride..][..stride]);
            for (i, (word, bytes)) in words.iter_mut().zip(line.chunks_exact(V::LEN)).enumerate() {
                let mut others = terrain.classify(simd, bytes).1 & if i + 1 == stride { last_cells } else { !0 };
                while others != 0 {
                    let bit = others.trailing_zeros();
                    let Some(cell) = self.legend.get(bytes[bit as usize]) else {
                        self.keep_marks(source, target);
                        self.forget_marks(self.first_row + row as u32);
                        (source, target, rows) = (NO_MARK, NO_MARK, row);
                        break 'rows;
                    };
                    // Which mark comes first cannot be predicted, so they wait in registers, chosen with no branch.
                    let (is_source, is_target) = (cell == Cell::Source, cell == Cell::Target);
                    if select_unpredictable(is_source, source, select_unpredictable(is_target, target, NO_MARK))
                        != NO_MARK
                    {
                        self.keep_marks(source, target);
                        (source, target) = (NO_MARK, NO_MARK);
                    }
                    let mark = (row as u64) << 32 | (64 * i as u64 + u64::from(bit));
                    (source, target) =
                        (select_unpredictable(is_source, mark, source), select_unpredictable(is_target, mark, target));
                    *word |= u64::from(cell != Cell::Wall) << bit;
                    others &= others - 1;
                }
            }
        }
        self.keep_marks(source, target);
        rows
    }

    #[inline(always)]
    fn keep_marks(&mut self, source: u64, target: u64) {
        let point = |mark: u64| Point::new(self.first_row + (mark >> 32) as u32, mark as u32);
        if source != NO_MARK {
            self.sources.push(point(source));
        }
        if target != NO_MARK {
            self.targets.push(point(target));
        }
    }

    #[cold]
    fn forget_marks(&mut self, row: u32) {
        for marks in [&mut *self.sources, &mut *self.targets] {
            while marks.pop_if(|mark| mark.row == row).is_some() {}
        }
    }
}

/// A mark is its row in the high half of a word and its column in the low.
const NO_MARK: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Terrain<V> {
    floor: V,
    wall: V,
}

impl<V> Terrain<V> {
    /// Which of `bytes` are the floor, and which are neither floor nor wall.
    #[inline(always)]
    fn classify<S: Simd>(self, simd: S, bytes: &[u8]) -> (u64, u64)
    where
        V: SimdBase<S, Element = u8>,
    {
        prefetch(bytes, PREFETCH_BYTES);
        let bytes = V::from_slice(simd, bytes);
        let floor = bytes.simd_eq(self.floor).to_bitmask();
        (floor, !(floor | bytes.simd_eq(self.wall).to_bitmask()))
    }
}
