//! Telling a lattice maze, and finding the ways between its rooms.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u64x2, u64x4, u64x8};

use crate::grid::{Grid, ODD_COLUMNS, Point};
use crate::search::engines::ways::Ways;
use crate::simd::{InstructionSet, load_words, store_words, with_simd};

const EVEN_COLUMNS: u64 = !ODD_COLUMNS;

/// A grid that is known to be a lattice maze.
#[derive(Clone, Copy)]
pub struct Lattice<'a> {
    pub grid: &'a Grid,
    /// The top left room: in the second row and column if the maze has a border.
    pub first_room: Point,
}

impl<'a> Lattice<'a> {
    /// Other grids fail within a few words.
    #[inline]
    pub fn find(grid: &'a Grid) -> Option<Self> {
        let (words, stride) = (grid.words(), grid.stride());
        for post_row in [0, 1] {
            let (mut open, mut at) = (0, post_row * stride);
            // The first post column is 0 or 1; give up once an open cell has ruled out both.
            while at < words.len() && (open & EVEN_COLUMNS == 0 || open & !EVEN_COLUMNS == 0) {
                open |= if stride <= 4 {
                    let row = &words[at..][..stride];
                    row[0] | row[stride / 2] | row[(stride - 1) / 2] | row[stride - 1]
                } else {
                    words[at..at + stride].iter().fold(0, |a, b| a | b)
                };
                at += 2 * stride;
            }
            for post_col in [0, 1] {
                let first_room = Point::new(1 - post_row as u32, 1 - post_col);
                if open & EVEN_COLUMNS << post_col == 0 && grid.contains(first_room) {
                    return Some(Self { grid, first_room });
                }
            }
        }
        None
    }

    /// A quick guess that the maze has no loop: it has no more doors than would join all its rooms and open two in its
    /// border.
    #[inline]
    pub fn is_tree_like(self, set: InstructionSet) -> bool {
        let along = |cells: u32, border: u32| u64::from(cells + 1 - 2 * border) / 2;
        let rooms = along(self.grid.rows(), self.first_room.row) * along(self.grid.cols(), self.first_room.col);
        let open = with_simd!(set, _simd => {
            let mut open = 0;
            for word in self.grid.words() {
                open += u64::from(word.count_ones());
            }
            open
        });
        open <= 2 * rooms + 1
    }

    /// A guess, from a few rows, that dead ends are many and so paths are short. A tenth of the rooms of a depth-first
    /// maze are dead ends, and a quarter or more of those of most other kinds.
    #[inline]
    pub fn is_bushy(self) -> bool {
        const SAMPLE_ROWS: usize = 4;
        let (mut open, mut dead_ends) = (0, 0);
        for row in (self.first_room.row + 2..self.grid.rows() - 1).step_by(2).take(SAMPLE_ROWS) {
            let [above, cells, below] = [row - 1, row, row + 1].map(|row| self.grid.row(row)[0]);
            let (left, right) = (cells << 1, cells >> 1);
            let lead_on = above & below | left & right | (above | below) & (left | right);
            (open, dead_ends) = (open + cells.count_ones(), dead_ends + (cells & !lead_on).count_ones());
        }
        8 * dead_ends > open
    }

    /// Finds the ways between rooms. A way needs its door and both of its rooms open.
    pub fn shrink(self, set: InstructionSet, ways: &mut Ways) {
        let Self { grid, first_room } = self;
        let (rows, cols) = ((grid.rows() - first_room.row).div_ceil(2), (grid.cols() - first_room.col).div_ceil(2));
        let [east, south] = ways.reshape(rows, cols);
        let (words, stride) = (&grid.words()[first_room.row as usize * grid.stride()..], grid.stride());
        with_simd!(set, simd => {
            match stride {
                1 => shrink_narrow::<_, 1>(simd, words, first_room.col, east, south),
                2 => shrink_narrow::<_, 2>(simd, words, first_room.col, east, south),
                _ => shrink_wide(simd, words, stride, first_room.col, east, south),
            }
        });
    }
}

/// For rows of one or two words. A vector holds one word of each of eight rows.
#[inline(always)]
fn shrink_narrow<S: Simd, const STRIDE: usize>(
    simd: S,
    words: &[u64],
    shift: u32,
    east: &mut [u64],
    south: &mut [u64],
) {
    let zero = u64x8::splat(simd, 0);
    for (i, (east, south)) in east.chunks_mut(8).zip(south.chunks_mut(8)).enumerate() {
        let at = 16 * STRIDE * i;
        let (mut rooms, mut doors) = ([zero; 2], [zero; 2]);
        (rooms[0], doors[0]) =
            load_words::<S, u64x8<S>>(simd, words, at).deinterleave(load_words::<S, u64x8<S>>(simd, words, at + 8));
        if STRIDE == 2 {
            let (first_words, second_words) = (rooms[0], doors[0]);
            let later = load_words::<S, u64x8<S>>(simd, words, at + 16).deinterleave(load_words::<S, u64x8<S>>(
                simd,
                words,
                at + 24,
            ));
            (rooms[0], doors[0]) = first_words.deinterleave(later.0);
            (rooms[1], doors[1]) = second_words.deinterleave(later.1);
        }
        let mut halves = [zero; 2];
        for word in 0..STRIDE {
            let below = rooms[word].slide::<1>(words.get(at + 16 * STRIDE + word).copied().unwrap_or(0));
            halves[word] =
                zip_ways(simd, rooms[word], if word == 0 { rooms[1] } else { zero }, doors[word], below, shift);
        }
        store_words(halves[0] & u64::from(u32::MAX) | halves[1] << 32, east);
        store_words(halves[0] >> 32 | halves[1] & !u64::from(u32::MAX), south);
    }
}

/// A vector holds four words of one row. Eight would be mostly empty for rows of up to 256 cells.
#[inline(always)]
fn shrink_wide<S: Simd>(simd: S, words: &[u64], stride: usize, shift: u32, east: &mut [u64], south: &mut [u64]) {
    let (lanes, zero) = (u64x4::from_slice(simd, &[0, 1, 2, 3]), u64x4::splat(simd, 0));
    let width = east.len() / words.len().div_ceil(2 * stride);
    for (row, (east, south)) in east.chunks_exact_mut(width).zip(south.chunks_exact_mut(width)).enumerate() {
        for first in (0..width).step_by(2) {
            let (at, left) = (2 * (row * stride + first), (stride - 2 * first) as u64);
            let rooms = lanes.simd_lt(left).select(load_words::<S, u64x4<S>>(simd, words, at), zero);
            let after = lanes.simd_lt(left - 1).select(load_words::<S, u64x4<S>>(simd, words, at + 1), zero);
            let (doors, below) = (load_words(simd, words, at + stride), load_words(simd, words, at + 2 * stride));
            let halves: u32x8<S> = zip_ways(simd, rooms, after, doors, below, shift).bitcast();
            let (low, high) = halves.split();
            let (low, high) = low.deinterleave(high);
            for (plane, ways) in [(&mut *east, low), (&mut *south, high)] {
                let ways = ways.bitcast::<u64x2<S>>().to_array();
                match &mut plane[first..] {
                    [one, other, ..] => [*one, *other] = ways,
                    rest => rest[0] = ways[0],
                }
            }
        }
    }
}

/// For each word of rooms, its ways east in the low half and its ways south in the high half. `after` is the next word
/// of the row. The two planes are zipped into one word, and then unzipped by swaps of doubling stride:
///
/// ```text
///   D d C c B b A a  ->  D C d c B A b a  ->  D C B A d c b a
/// ```
#[inline(always)]
fn zip_ways<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, rooms: V, after: V, doors: V, below: V, shift: u32) -> V {
    const SWAPS: [u64; 5] = [
        0x2222_2222_2222_2222,
        0x0c0c_0c0c_0c0c_0c0c,
        0x00f0_00f0_00f0_00f0,
        0x0000_ff00_0000_ff00,
        0x0000_0000_ffff_0000,
    ];
    let east = rooms & (rooms >> 1 | after << 63) & (rooms >> 2 | after << 62);
    let even = V::splat(simd, EVEN_COLUMNS);
    let mut bits = (east >> shift & even) | ((rooms & doors & below) >> shift & even) << 1;
    for (i, mask) in SWAPS.into_iter().enumerate() {
        let differ = (bits ^ bits >> (1 << i)) & V::splat(simd, mask);
        bits ^= differ ^ differ << (1 << i);
    }
    bits
}
