//! Walking down the levels of a flood, to give the preferred shortest path.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::bitboard::{Bitboard, Cells, Lanes, set_operators};
use super::rule::MoveRule;
use crate::grid::{Direction, Point, Preference};
use crate::simd::Line;

/// The 3×3 cells around a point, in reading order from the lowest bit.
#[derive(Clone, Copy)]
struct Patch(u32);

impl Patch {
    const CENTRE: Self = Self(0o020);
    const ALL: Self = Self(0o777);

    /// Each of three rows is rotated until its three cells lie in their own three bits.
    #[inline(always)]
    fn around<S: Simd, V: Lanes<S>, const N: usize>(lines: &[Line; N], row: u32, col: u32) -> Self {
        let mut bits = 0;
        for i in 0..3 {
            let word = Bitboard::<S, V, N>::stored_row(lines, (row + i).wrapping_sub(1));
            bits |= word.rotate_right(col.wrapping_sub(1 + 3 * i)) as u32 & 0b111 << (3 * i);
        }
        Self(bits)
    }

    /// The cells that do not come from the far side of a bitboard, as those of [`Self::around`] do at its edges.
    #[inline(always)]
    fn inside<S: Simd, V: Lanes<S>, const N: usize>(row: u32, col: u32) -> Self {
        let last_row = Bitboard::<S, V, N>::ROWS - 1;
        let rows = select_unpredictable(row == 0, 0o770, select_unpredictable(row == last_row, 0o077, 0o777));
        let cols = select_unpredictable(col == 0, 0o666, select_unpredictable(col == 63, 0o333, 0o777));
        Self(if Bitboard::<S, V, N>::COLS == 64 { rows & cols } else { rows })
    }
}

impl Cells for Patch {
    #[inline(always)]
    fn up(self) -> Self {
        Self(self.0 >> 3)
    }

    #[inline(always)]
    fn down(self) -> Self {
        Self(self.0 << 3 & 0o770)
    }

    #[inline(always)]
    fn left(self) -> Self {
        Self(self.0 >> 1 & 0o333)
    }

    #[inline(always)]
    fn right(self) -> Self {
        Self(self.0 << 1 & 0o666)
    }
}

set_operators!([] Patch);

/// A place on a bitboard is `row * PITCH + col`, so that a step is one addition.
const PITCH: u32 = 64;

#[derive(Clone, Copy)]
struct Step {
    direction: Direction,
    offset: i8,
}

/// A stack of flood levels, and the means to walk down it.
#[derive(Clone)]
pub struct LevelStack {
    /// The first `height` lines are in use.
    levels: Vec<Line>,
    height: usize,
    /// The preferred step for each patch of cells that may be stepped to. A table has no branch to mispredict.
    choices: Box<[Step; 512]>,
}

impl LevelStack {
    pub fn new(preference: Preference) -> Self {
        let mut choices = Box::new([Step { direction: Direction::Up, offset: 0 }; 512]);
        for direction in preference.order().into_iter().rev() {
            let (down, right) = direction.offset();
            for (patch, choice) in choices.iter_mut().enumerate() {
                if patch >> (4 + 3 * down + right) & 1 == 1 {
                    *choice = Step { direction, offset: (down * PITCH as i32 + right) as i8 };
                }
            }
        }
        Self { levels: Vec::new(), height: 0, choices }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.height = 0;
    }

    /// Adds the cells that are at most one step further from the target than those of the last level.
    #[inline(always)]
    pub fn push<S: Simd, V: Lanes<S>, const N: usize>(&mut self, level: Bitboard<S, V, N>) -> &[Line; N] {
        if self.levels.len() < self.height + N {
            self.grow(N);
        }
        self.height += N;
        let lines = self.levels[..self.height].last_chunk_mut().expect("the stack has grown");
        *lines = level.store();
        lines
    }

    #[inline(always)]
    pub fn pop<const N: usize>(&mut self) {
        self.height -= N;
    }

    #[cold]
    fn grow(&mut self, lines: usize) {
        self.levels.resize(self.height + lines, bytemuck::Zeroable::zeroed());
    }

    /// Takes one step into each level, last level first, and returns where that ends.
    #[inline(always)]
    pub fn descend<R: MoveRule, S: Simd, V: Lanes<S>, const N: usize>(
        &self,
        terrain: [Bitboard<S, V, N>; 2],
        from: Point,
        path: &mut Vec<Direction>,
    ) -> Point {
        let (levels, planes) =
            (self.levels[..self.height].as_chunks::<N>().0, [terrain[0].store(), terrain[1].store()]);
        let (mut at, choices) = (from.row * PITCH + from.col, &*self.choices);
        for level in levels.iter().rev() {
            let (row, col) = (at / PITCH, at % PITCH);
            // A level holds only open cells, so the terrain matters only where doors or corners do.
            let terrain = if R::READS_SURROUNDINGS {
                [Patch::around::<S, V, N>(&planes[0], row, col), Patch::around::<S, V, N>(&planes[1], row, col)]
            } else {
                [Patch::ALL; 2]
            };
            let allowed = R::spread(Patch::CENTRE, terrain) & Patch::inside::<S, V, N>(row, col);
            let closer = Patch::around::<S, V, N>(level, row, col) & allowed;
            let step = &choices[closer.0 as usize];
            path.extend(std::iter::repeat_n(step.direction, R::STRIDE));
            at = at.wrapping_add_signed(step.offset.into());
        }
        Point::new(at / PITCH, at % PITCH)
    }
}
