//! A small set of cells, held in vector registers.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16, u64x8};

use crate::grid::{Grid, Point};
use crate::simd::Line;

/// A set of cells that can be moved as a whole. Cells that leave by an edge are lost.
pub trait Cells: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    fn up(self) -> Self;
    fn down(self) -> Self;
    fn left(self) -> Self;
    fn right(self) -> Self;
}

/// Gives a wrapper around a set of cells the `&` and `|` of that set.
macro_rules! set_operators {
    ([$($generics:tt)*] $wrapper:ty) => {
        set_operators!([$($generics)*] $wrapper, BitAnd::bitand);
        set_operators!([$($generics)*] $wrapper, BitOr::bitor);
    };
    ([$($generics:tt)*] $wrapper:ty, $operator:ident :: $method:ident) => {
        impl<$($generics)*> std::ops::$operator for $wrapper {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::ops::$operator::$method(self.0, other.0))
            }
        }
    };
}
pub(crate) use set_operators;

/// A 512-bit vector with one row in each lane. Narrower CPUs hold it in several registers.
pub trait Lanes<S: Simd>: SimdInt<S, ByteVector = u8x64<S>> {
    /// `value` in every lane, cut to the lane's width.
    fn repeat(simd: S, value: u64) -> Self;
    /// The first words, one in each lane, cut to the lane's width.
    fn from_words(simd: S, words: &[u64]) -> Self;
    fn lane_up(self) -> Self;
    fn lane_down(self) -> Self;

    #[inline(always)]
    fn from_line(simd: S, line: &Line) -> Self {
        Self::from_bytes(u8x64::load_array_ref(simd, &line.0))
    }

    #[inline(always)]
    fn to_line(self) -> Line {
        Line(self.to_bytes().to_array())
    }
}

impl<S: Simd> Lanes<S> for u16x32<S> {
    #[inline(always)]
    fn repeat(simd: S, value: u64) -> Self {
        Self::splat(simd, value as u16)
    }

    #[inline(always)]
    fn from_words(simd: S, words: &[u64]) -> Self {
        let low: Self = u32x16::from_words(simd, words).bitcast();
        low.unzip_low(u32x16::from_words(simd, &words[16..]).bitcast::<Self>())
    }

    #[inline(always)]
    fn lane_up(self) -> Self {
        self.slide::<1>(0)
    }

    #[inline(always)]
    fn lane_down(self) -> Self {
        Self::splat(self.simd, 0).slide::<31>(self)
    }
}

impl<S: Simd> Lanes<S> for u32x16<S> {
    #[inline(always)]
    fn repeat(simd: S, value: u64) -> Self {
        Self::splat(simd, value as u32)
    }

    #[inline(always)]
    fn from_words(simd: S, words: &[u64]) -> Self {
        let low: Self = u64x8::from_words(simd, words).bitcast();
        low.unzip_low(u64x8::from_words(simd, &words[8..]).bitcast::<Self>())
    }

    #[inline(always)]
    fn lane_up(self) -> Self {
        self.slide::<1>(0)
    }

    #[inline(always)]
    fn lane_down(self) -> Self {
        Self::splat(self.simd, 0).slide::<15>(self)
    }
}

impl<S: Simd> Lanes<S> for u64x8<S> {
    #[inline(always)]
    fn repeat(simd: S, value: u64) -> Self {
        Self::splat(simd, value)
    }

    #[inline(always)]
    fn from_words(simd: S, words: &[u64]) -> Self {
        Self::from_slice(simd, &words[..8])
    }

    #[inline(always)]
    fn lane_up(self) -> Self {
        self.slide::<1>(0)
    }

    #[inline(always)]
    fn lane_down(self) -> Self {
        Self::splat(self.simd, 0).slide::<7>(self)
    }
}

/// A set of cells in `N` vectors, one row to a lane.
///
/// Rows are dealt to the vectors like cards. A row's neighbours are then in the same lane of the neighbouring
/// vectors, so moving the whole bitboard up or down renames the vectors and shuffles only one.
///
/// ```text
///   vector 0:  row 0   row 2   row 4 ...
///   vector 1:  row 1   row 3   row 5 ...
/// ```
#[derive(Clone, Copy)]
pub struct Bitboard<S, V, const N: usize> {
    pub simd: S,
    pub vectors: [V; N],
}

/// Evaluates `$kernel` with `$vector` and `$count` naming the first of the listed bitboards that holds `$grid`, or else
/// the largest. Each bitboard is compiled for every rule and instruction set, so the lists are short.
macro_rules! with_bitboard {
    ($set:expr, $grid:expr, [$($lanes:ident * $vectors:literal),*], $simd:ident, $vector:ident, $count:ident => $kernel:expr) => {
        match ($grid.rows(), $grid.cols()) {
            $((rows, cols) if rows <= $vectors * with_bitboard!(@lanes $lanes) && cols <= 512 / with_bitboard!(@lanes $lanes) => {
                with_bitboard!(@run $lanes * $vectors, $set, $simd, $vector, $count => $kernel)
            })*
            _ => with_bitboard!(@run u64x8 * 8, $set, $simd, $vector, $count => $kernel),
        }
    };
    (@lanes u32x16) => { 16 };
    (@lanes u64x8) => { 8 };
    (@run $lanes:ident * $vectors:literal, $set:expr, $simd:ident, $vector:ident, $count:ident => $kernel:expr) => {{
        use fearless_simd::$lanes as $vector;
        const $count: usize = $vectors;
        $crate::simd::with_simd!($set, $simd => $kernel)
    }};
}
pub(crate) use with_bitboard;

/// The bitboard that `vector` gives for each index `i`. A closure might not be inlined, so this is a macro.
macro_rules! board {
    ($simd:expr, |$i:ident| $vector:expr) => {{
        let mut vectors = [V::repeat($simd, 0); N];
        for ($i, vector) in vectors.iter_mut().enumerate() {
            *vector = $vector;
        }
        Self { simd: $simd, vectors }
    }};
}

impl<S: Simd, V: Lanes<S>, const N: usize> Bitboard<S, V, N> {
    pub const ROWS: u32 = (V::LEN * N) as u32;
    pub const COLS: u32 = (512 / V::LEN) as u32;

    /// The open cells of a grid that fits.
    #[inline(always)]
    pub fn from_grid(simd: S, grid: &Grid) -> Self {
        let words = grid.first_words();
        let mut board = board!(simd, |i| V::from_words(simd, &words[i * V::LEN..]));
        if N.is_power_of_two() {
            for _ in 0..N.ilog2() {
                let pairs = board.vectors;
                for i in 0..N / 2 {
                    (board.vectors[i], board.vectors[N / 2 + i]) = pairs[2 * i].deinterleave(pairs[2 * i + 1]);
                }
            }
        } else {
            let mut dealt = [0; 64];
            for row in 0..N * V::LEN {
                dealt[row % N * V::LEN + row / N] = words[row];
            }
            board = board!(simd, |i| V::from_words(simd, &dealt[i * V::LEN..]));
        }
        let (numbers, rows) = (Self::row_numbers(simd).vectors, V::repeat(simd, grid.rows().into()));
        board!(simd, |i| numbers[i].simd_lt(rows).select(board.vectors[i], V::repeat(simd, 0)))
    }

    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self::all_if(simd, false)
    }

    /// Every cell or none, with no branch.
    #[inline(always)]
    pub fn all_if(simd: S, condition: bool) -> Self {
        Self { simd, vectors: [V::repeat(simd, u64::from(condition).wrapping_neg()); N] }
    }

    #[inline(always)]
    pub fn from_point(simd: S, point: Point) -> Self {
        let (row, bit) = (V::repeat(simd, point.row.into()), V::repeat(simd, 1 << point.col));
        let numbers = Self::row_numbers(simd).vectors;
        board!(simd, |i| numbers[i].simd_eq(row).select(bit, V::repeat(simd, 0)))
    }

    /// The cells of one colour of a chessboard.
    #[inline(always)]
    pub fn checkered(simd: S) -> Self {
        let numbers = Self::row_numbers(simd).vectors;
        board!(simd, |i| Self::even_columns(simd).vectors[i] << (numbers[i] & V::repeat(simd, 1)))
    }

    /// The cells of the even columns.
    #[inline(always)]
    pub fn even_columns(simd: S) -> Self {
        Self { simd, vectors: [V::repeat(simd, 0x5555_5555_5555_5555); N] }
    }

    /// Clears the odd rows of a bitboard of several vectors. They are whole vectors, so the compiler drops all work on them.
    #[inline(always)]
    pub fn even_rows(self) -> Self {
        board!(self.simd, |i| if i % 2 == 0 { self.vectors[i] } else { V::repeat(self.simd, 0) })
    }

    #[inline(always)]
    fn row_numbers(simd: S) -> Self {
        let lanes = V::from_words(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        board!(simd, |i| lanes * V::repeat(simd, N as u64) + V::repeat(simd, i as u64))
    }

    /// The vectors, joined by OR.
    #[inline(always)]
    pub fn folded(self) -> V {
        let mut all = self.vectors[0];
        for &vector in &self.vectors[1..] {
            all |= vector;
        }
        all
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.folded().simd_ne(V::repeat(self.simd, 0)).any_true()
    }

    #[inline(always)]
    pub fn store(self) -> [Line; N] {
        let mut lines = [Line::zeroed(); N];
        for (line, vector) in lines.iter_mut().zip(&self.vectors) {
            *line = vector.to_line();
        }
        lines
    }

    #[inline(always)]
    pub fn load(simd: S, lines: &[Line; N]) -> Self {
        board!(simd, |i| V::from_line(simd, &lines[i]))
    }

    /// One row of a stored bitboard. Row numbers wrap around.
    #[inline(always)]
    pub fn stored_row(lines: &[Line; N], row: u32) -> u64 {
        let slot = row as usize % N * V::LEN + row as usize / N % V::LEN;
        if Self::COLS == u32::BITS {
            bytemuck::cast_slice::<_, u32>(lines)[slot].into()
        } else {
            bytemuck::cast_slice::<_, u64>(lines)[slot]
        }
    }
}

impl<S: Simd, V: Lanes<S>, const N: usize> Cells for Bitboard<S, V, N> {
    #[inline(always)]
    fn up(self) -> Self {
        board!(self.simd, |i| if i + 1 < N { self.vectors[i + 1] } else { self.vectors[0].lane_up() })
    }

    #[inline(always)]
    fn down(self) -> Self {
        board!(self.simd, |i| if i > 0 { self.vectors[i - 1] } else { self.vectors[N - 1].lane_down() })
    }

    #[inline(always)]
    fn left(self) -> Self {
        board!(self.simd, |i| self.vectors[i] >> 1)
    }

    #[inline(always)]
    fn right(self) -> Self {
        board!(self.simd, |i| self.vectors[i] << 1)
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident :: $method:ident),*) => {$(
        impl<S: Simd, V: Lanes<S>, const N: usize> $operator for Bitboard<S, V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                board!(self.simd, |i| self.vectors[i].$method(other.vectors[i]))
            }
        }
    )*};
}
lane_by_lane!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<S: Simd, V: Lanes<S>, const N: usize> Not for Bitboard<S, V, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        board!(self.simd, |i| !self.vectors[i])
    }
}
