//! Walking down the levels of a flood, to give the preferred shortest path.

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

    #[inline(always)]
    fn around<S: Simd, V: Lanes<S>, const N: usize>(lines: &[Line; N], row: u32, col: u32) -> Self {
        let mut bits = 0;
        for i in 0..3 {
            let row = (row + i).wrapping_sub(1);
            let keep = if row < Bitboard::<S, V, N>::ROWS { 0b111 } else { 0 };
            let word = u128::from(Bitboard::<S, V, N>::stored_row(lines, row));
            bits |= ((word << 1 >> col) as u32 & keep) << (3 * i);
        }
        Self(bits)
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
    levels: Vec<Line>,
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
        Self { levels: Vec::new(), choices }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.levels.clear();
    }

    /// Adds the cells that are at most one step further from the target than those of the last level.
    #[inline(always)]
    pub fn push<S: Simd, V: Lanes<S>, const N: usize>(&mut self, level: Bitboard<S, V, N>) {
        self.levels.extend_from_slice(&level.store());
    }

    /// Takes one step into each level, last level first, and returns where that ends.
    #[inline(always)]
    pub fn descend<R: MoveRule, S: Simd, V: Lanes<S>, const N: usize>(
        &self,
        terrain: [Bitboard<S, V, N>; 2],
        from: Point,
        path: &mut Vec<Direction>,
    ) -> Point {
        let (levels, start) = (self.levels.as_chunks::<N>().0, path.len());
        let planes = [terrain[0].store(), terrain[1].store()];
        path.resize(start + levels.len() * R::STRIDE, Direction::Up);
        let (mut at, choices) = (from.row * PITCH + from.col, &*self.choices);
        for (level, steps) in levels.iter().rev().zip(path[start..].chunks_exact_mut(R::STRIDE)) {
            let (row, col) = (at / PITCH, at % PITCH);
            // A level holds only open cells, so the terrain matters only where doors or corners do.
            let terrain = if R::READS_SURROUNDINGS {
                [Patch::around::<S, V, N>(&planes[0], row, col), Patch::around::<S, V, N>(&planes[1], row, col)]
            } else {
                [Patch::ALL; 2]
            };
            let closer = Patch::around::<S, V, N>(level, row, col) & R::spread(Patch::CENTRE, terrain);
            let step = &choices[closer.0 as usize];
            steps.fill(step.direction);
            at = at.wrapping_add_signed(step.offset.into());
        }
        Point::new(at / PITCH, at % PITCH)
    }
}
