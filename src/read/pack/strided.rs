//! Packing cells that lie a fixed number of bytes apart, a vector at a time.
//!
//! ```text
//!   text       1 , 0 , 1 , 1
//!   pattern      ,   ,   ,       must be there
//!   is floor   1 . 0 . 1 . 1     one compare
//!   squeezed   1 0 1 1
//! ```
//!
//! The same serves `1, 0`, `1.0,0.0` and the twenty-five bytes a cell that `numpy.savetxt` writes.

use std::ops::{BitAnd, BitOr, Shr};

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::bytes::load;
use super::draft::Draft;
use crate::grid::Point;
use crate::read::legend::Legend;
use crate::simd::{InstructionSet, load_words, store_words, with_simd};

pub(in crate::read) struct StridedPacker {
    /// The bytes from one cell to the next.
    pitch: usize,
    /// The bytes of a cell without its separator. Only the first may vary.
    cell_len: usize,
    /// The cells in one vector: a power of two, so that vectors fill a word exactly.
    per_vector: usize,
    pattern: [u8; 64],
    /// The bytes of a vector that are cells.
    cells: u64,
    /// For each `i`, the bits that move down by `2^i` places to bring the cells together.
    moves: [u64; 6],
}

/// Rows for a [`StridedPacker`] to pack.
pub(in crate::read) struct StridedRows<'a, G> {
    pub text: &'a [u8],
    pub cols: usize,
    pub first_row: usize,
    pub legend: &'a Legend,
    /// Given the text after a row, tells how far on the next would start, or nothing if a row cannot end so.
    pub gap: G,
}

impl StridedPacker {
    /// For cells of one varying byte and a fixed `tail`, with `separator` between them.
    pub fn new(tail: &[u8], separator: &[u8]) -> Option<Self> {
        let unit = [&[0], tail, separator].concat();
        let (pitch, per_vector) = (unit.len(), 1 << (64 / unit.len()).checked_ilog2()?);
        let (mut cells, mut moves) = (0, [0; 6]);
        for cell in 0..per_vector {
            let mut place = cell * pitch;
            cells |= 1 << place;
            for step in (0..6).filter(|step| (cell * (pitch - 1)) >> step & 1 == 1) {
                moves[step] |= 1 << place;
                place -= 1 << step;
            }
        }
        let pattern = std::array::from_fn(|at| unit[at % pitch]);
        Some(Self { pitch, cell_len: 1 + tail.len(), per_vector, pattern, cells, moves })
    }

    /// For cells of one byte with nothing between them.
    pub fn unsplit() -> Self {
        Self::new(b"", b"").expect("one byte fits in a vector")
    }

    pub fn is_unsplit(&self) -> bool {
        self.pitch == 1
    }

    /// The cells in a row of `length` bytes, if it fits.
    pub fn cols(&self, length: usize) -> usize {
        length.div_ceil(self.pitch)
    }

    /// Packs rows into the draft's storage, from `first_row` up to `most_rows`, until one does not fit. Returns how
    /// many it packed, and the bytes that they take.
    pub fn pack<G>(
        &self,
        set: InstructionSet,
        run: &StridedRows<G>,
        most_rows: usize,
        draft: &mut Draft,
    ) -> (usize, usize)
    where
        G: Fn(&[u8]) -> Option<usize>,
    {
        match run.cols {
            _ if run.cols == 0 || !run.legend.has_vectors => (0, 0),
            cols if cols <= self.per_vector => {
                with_simd!(set, simd => self.pack_with(simd, run, 1, 1, most_rows, draft))
            }
            cols => {
                let (vectors, stride) = (cols.div_ceil(self.per_vector), cols.div_ceil(64));
                with_simd!(set, simd => self.pack_with(simd, run, vectors, stride, most_rows, draft))
            }
        }
    }

    #[inline(always)]
    fn pack_with<S: Simd>(
        &self,
        simd: S,
        run: &StridedRows<impl Fn(&[u8]) -> Option<usize>>,
        vectors: usize,
        stride: usize,
        most_rows: usize,
        draft: &mut Draft,
    ) -> (usize, usize) {
        let (floor, wall) = (u8x64::splat(simd, run.legend.floor), u8x64::splat(simd, run.legend.wall));
        let pattern = u8x64::load_array(simd, self.pattern);
        let (step, row_len) = (self.per_vector * self.pitch, (run.cols - 1) * self.pitch + self.cell_len);
        let [whole, last] = [step, row_len - (vectors - 1) * step].map(|length| u64::MAX >> (64 - length));
        let (sources, maze) = (&mut draft.sources, &mut draft.record.maze);
        let (mut row, mut at) = (run.first_row, 0);
        'rows: for words in maze.grid.words_mut()[row * stride..most_rows * stride].chunks_exact_mut(stride) {
            let Some(gap) = run.text.get(at + row_len..).and_then(&run.gap) else { break };
            let mut word = 0;
            for vector in 0..vectors {
                let (start, used) = (at + vector * step, if vector + 1 == vectors { last } else { whole });
                let (bytes, first_col): (u8x64<S>, _) = (load(simd, run.text, start), vector * self.per_vector);
                let mut open = bytes.simd_eq(floor).to_bitmask() & self.cells & used;
                let terrain = open | bytes.simd_eq(wall).to_bitmask() & self.cells;
                let mut others = !(terrain | bytes.simd_eq(pattern).to_bitmask() & !self.cells) & used;
                while others != 0 {
                    let bit = others.trailing_zeros();
                    let Some(cell) =
                        run.legend.get(run.text[start + bit as usize]).filter(|_| self.cells >> bit & 1 == 1)
                    else {
                        for marks in [&mut *sources, &mut maze.targets] {
                            while marks.pop_if(|mark| mark.row as usize == row).is_some() {}
                        }
                        break 'rows;
                    };
                    let point = Point::new(row as u32, first_col as u32 + (self.cells & !(!0 << bit)).count_ones());
                    open |= u64::from(cell.note(point, sources, &mut maze.targets)) << bit;
                    others &= others - 1;
                }
                let squeezed = if vectors == 1 { open } else { self.squeeze(open) };
                word = if first_col % 64 == 0 { 0 } else { word } | squeezed << (first_col % 64);
                words[first_col / 64] = word;
            }
            (row, at) = (row + 1, at + row_len + gap);
        }
        // Rows of one vector were left as they lay, to be squeezed eight at a time.
        if vectors == 1 && self.pitch > 1 {
            for words in maze.grid.words_mut()[run.first_row..row].chunks_mut(8) {
                store_words(self.squeeze(load_words(simd, words, 0)), words);
            }
        }
        (row - run.first_row, at)
    }

    #[inline(always)]
    fn squeeze<W>(&self, mut bits: W) -> W
    where
        W: Copy + BitAnd<u64, Output = W> + BitOr<Output = W> + Shr<u32, Output = W>,
    {
        if self.pitch > 1 {
            for (step, &moves) in self.moves.iter().enumerate() {
                bits = bits & !moves | (bits & moves) >> (1_u32 << step);
            }
        }
        bits
    }
}
