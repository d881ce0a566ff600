//! The engine for grids up to 64×64: the whole grid is one bitboard, and a level of the BFS is one spread.

use std::marker::PhantomData;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

use super::bitboard::{Bitboard, Lanes, with_bitboard};
use super::levels::LevelStack;
use super::rule::{MoveRule, beside};
use super::task::{Route, Task};
use crate::grid::{Direction, Field, Grid, Point};
use crate::simd::{InstructionSet, Line};

const MAX_SIDE: u32 = 64;

/// A test for a wave that has stalled or arrived costs about as much as a spread, so most levels have none.
const LEVELS_PER_TEST: usize = 4;

pub fn fits(grid: &Grid) -> bool {
    grid.rows().max(grid.cols()) <= MAX_SIDE
}

#[inline(always)]
pub fn distance<R: MoveRule>(set: InstructionSet, task: &Task) -> Option<u32> {
    with_bitboard!(set, task.terrain[0], [u32x16 * 1, u32x16 * 2, u32x16 * 4, u64x8 * 4, u64x8 * 6], simd, V, N => {
        let flood = Flood::<R, _, V<_>, N>::new(simd, task.terrain);
        if R::CHECKERED { flood.meet_on_one_bitboard(task.sources[0], task.targets[0]) } else { flood.meet(task) }
    })
}

pub fn path<R: MoveRule>(
    set: InstructionSet,
    task: &Task,
    stack: &mut LevelStack,
    path: &mut Vec<Direction>,
) -> Option<Route> {
    with_bitboard!(set, task.terrain[0], [u32x16 * 1, u32x16 * 2, u32x16 * 4, u64x8 * 4], simd, V, N => {
        Flood::<R, _, V<_>, N>::new(simd, task.terrain).path(task, stack, path)
    })
}

pub fn field<R: MoveRule>(set: InstructionSet, grid: &Grid, targets: &[Point], field: &mut Field) {
    field.reshape(grid, MAX_SIDE as usize);
    let (open, steps) = (targets.iter().copied().filter(|&target| grid.is_open(target)), &mut field.steps[..]);
    count_levels::<R>(
        set,
        [grid; 2],
        open,
        #[inline(always)]
        |first, counts| {
            let out = &mut steps[(first.row * grid.cols() + first.col) as usize..][..counts.len()];
            out.iter_mut().zip(counts).for_each(|(steps, count)| *steps = i32::from(count).cast_unsigned());
        },
    );
}

/// The steps from each cell to the nearest of some open `targets`, or -1. `take` is given them 32 at a time, in reading
/// order, with the first one's place. It must be `#[inline(always)]`.
#[inline(always)]
pub fn count_levels<R: MoveRule>(
    set: InstructionSet,
    terrain: [&Grid; 2],
    targets: impl Iterator<Item = Point>,
    take: impl FnMut(Point, [i16; 32]),
) {
    with_bitboard!(set, terrain[0], [u32x16 * 1, u32x16 * 2], simd, V, N => {
        Flood::<R, _, V<_>, N>::new(simd, terrain).field(terrain[0], targets, take)
    })
}

struct Flood<R, S, V, const N: usize> {
    simd: S,
    terrain: [Bitboard<S, V, N>; 2],
    rule: PhantomData<R>,
}

impl<R: MoveRule, S: Simd, V: Lanes<S>, const N: usize> Flood<R, S, V, N> {
    #[inline(always)]
    fn new(simd: S, planes: [&Grid; 2]) -> Self {
        let first = Bitboard::from_grid(simd, planes[0]);
        let second = if R::TWO_PLANES { Bitboard::from_grid(simd, planes[1]) } else { first };
        Self { simd, terrain: [first, second], rule: PhantomData }
    }

    #[inline(always)]
    fn seeds(&self, points: [Point; 2]) -> Bitboard<S, V, N> {
        let first = Bitboard::from_point(self.simd, points[0]);
        if R::TWO_PLANES { first | Bitboard::from_point(self.simd, points[1]) } else { first }
    }

    /// Spreads a wave from each end until they touch.
    #[inline(always)]
    fn meet(&self, task: &Task) -> Option<u32> {
        let (mut near, mut far, mut levels) = (self.seeds(task.sources), self.seeds(task.targets), 0);
        if (near & far).any() {
            return Some(0);
        }
        loop {
            let (next_near, next_far) = (R::spread(near, self.terrain), R::spread(far, self.terrain));
            levels += 1;
            if (next_near & next_far).any() {
                return Some(2 * levels - u32::from((next_near & far).any()));
            }
            if levels % LEVELS_PER_TEST as u32 == 0 && !((next_near ^ near).any() && (next_far ^ far).any()) {
                return None;
            }
            (near, far) = (next_near, next_far);
        }
    }

    /// As [`Self::meet`] at half the cost, for distinct ends and four moves.
    ///
    /// A wave that must step at every level stays on one colour of a chessboard. Two waves on opposite colours
    /// therefore share a bitboard without mixing, and they have met when a cell is set at two levels running.
    ///
    /// ```text
    ///   s . . . . t      . s . . t .      s . s t . t      . s t s t .
    /// ```
    #[inline(always)]
    fn meet_on_one_bitboard(&self, source: Point, target: Point) -> Option<u32> {
        let (open, black) = (self.terrain[0], Bitboard::checkered(self.simd));
        // Where both ends have one colour, the target's wave starts a step ahead.
        let same_colour = (source.row ^ source.col ^ target.row ^ target.col) & 1 == 0;
        let at_target = Bitboard::from_point(self.simd, target);
        let far = (beside(at_target) & open & Bitboard::all_if(self.simd, same_colour))
            | (at_target & Bitboard::all_if(self.simd, !same_colour));
        let (mut waves, mut steps) = (Bitboard::from_point(self.simd, source) | far, 1 + u32::from(same_colour));
        loop {
            let mut levels = [waves; LEVELS_PER_TEST + 1];
            for i in 0..LEVELS_PER_TEST {
                levels[i + 1] = beside(levels[i]) & open;
            }
            if (levels[LEVELS_PER_TEST - 1] & levels[LEVELS_PER_TEST]).any() {
                for i in 1..LEVELS_PER_TEST {
                    steps += 2 * u32::from(!(levels[i - 1] & levels[i]).any());
                }
                return Some(steps);
            }
            let grown = levels[LEVELS_PER_TEST] & !waves;
            (waves, steps) = (levels[LEVELS_PER_TEST], steps + 2 * LEVELS_PER_TEST as u32);
            if !((grown & black).any() && (grown & !black).any()) {
                return None;
            }
        }
    }

    /// Floods from the target, keeping each level, then walks down from the source.
    #[inline(always)]
    fn path(&self, task: &Task, stack: &mut LevelStack, path: &mut Vec<Direction>) -> Option<Route> {
        let (mut reached, mut steps) = (self.seeds(task.targets), 0);
        stack.clear();
        let source = loop {
            let level = stack.push(reached);
            let has = |source: Point| Bitboard::<S, V, N>::stored_row(level, source.row) >> source.col & 1 == 1;
            if has(task.sources[0]) | (R::TWO_PLANES && has(task.sources[1])) {
                break usize::from(!has(task.sources[0]));
            }
            let next = R::spread(reached, self.terrain);
            steps += 1;
            if steps % LEVELS_PER_TEST as u32 == 0 && !(next ^ reached).any() {
                return None;
            }
            reached = next;
        };
        stack.pop::<N>();
        Some(Route { steps, source, end: stack.descend::<R, S, V, N>(self.terrain, task.sources[source], path) })
    }

    /// Every cell counts the levels that do not reach it. The counters are sliced into one bitboard for each bit, and
    /// count in Gray code, where adding one flips a single bit that is the same for all of them.
    #[inline(always)]
    fn field(&self, grid: &Grid, targets: impl Iterator<Item = Point>, mut take: impl FnMut(Point, [i16; 32])) {
        const MAX_BITS: usize = (MAX_SIDE * MAX_SIDE).ilog2() as usize + 1;
        let mut reached = Bitboard::empty(self.simd);
        for target in targets {
            reached = reached | Bitboard::from_point(self.simd, target);
        }
        let (mut bits, mut lowest, mut level) = ([[Line::zeroed(); N]; MAX_BITS], Bitboard::empty(self.simd), 0_u32);
        loop {
            // Every other level flips the lowest bit, which stays in registers.
            (lowest, level) = (lowest ^ !reached, level + 2);
            let between = R::spread(reached, self.terrain);
            let flipped = &mut bits[level.trailing_zeros() as usize];
            *flipped = (Bitboard::load(self.simd, flipped) ^ !between).store();
            reached = R::spread(between, self.terrain);
            if level % LEVELS_PER_TEST as u32 == 0 && !(reached ^ between).any() {
                break;
            }
        }
        bits[0] = lowest.store();
        let (bits, missed) = (&mut bits[..=level.ilog2() as usize], (!reached).store());
        let mut binary = Bitboard::<S, V, N>::empty(self.simd);
        for bit in bits.iter_mut().rev() {
            binary = binary ^ Bitboard::load(self.simd, bit);
            *bit = binary.store();
        }
        let (low_bits, high_bits) = bits.split_at(bits.len().min(8));
        for row in 0..grid.rows() {
            for col in (0..grid.cols()).step_by(32) {
                let (first, none) = (Point { row, col }, u8x32::splat(self.simd, u8::MAX));
                let (low, high) = (self.byte_of(low_bits, first), self.byte_of(high_bits, first));
                let is_missed = self.lanes_of(&missed, first);
                let (low, high) = (is_missed.select(none, low), is_missed.select(none, high));
                let (left, right) =
                    if cfg!(target_endian = "little") { low.interleave(high) } else { high.interleave(low) };
                take(first, bytemuck::cast([left.to_array(), right.to_array()]));
            }
        }
    }

    /// The numbers that up to eight `bits` make, lowest bit first, in the 32 cells that start at `first`.
    #[inline(always)]
    fn byte_of(&self, bits: &[[Line; N]], first: Point) -> u8x32<S> {
        let mut counts = u8x32::splat(self.simd, 0);
        for bit in bits.iter().rev() {
            counts += counts;
            counts = self.lanes_of(bit, first).select(counts + 1, counts);
        }
        counts
    }

    /// The 32 cells of a stored bitboard that start at `first`, one in each lane.
    #[inline(always)]
    fn lanes_of(&self, lines: &[Line; N], first: Point) -> mask8x32<S> {
        mask8x32::from_bitmask(self.simd, Bitboard::<S, V, N>::stored_row(lines, first.row) >> first.col)
    }
}
