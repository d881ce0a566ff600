//! The sweep itself: a grid of vectors, with a different small grid in each lane.
//!
//! A row is lowered from the row before it and from the left, and then from the right.
//!
//! ```text
//!   costs      the row before   from it and the left   from the right
//!              9 9 1
//!   1 2 1  ->                   10 11 2             ->  5 4 2
//! ```
//!
//! One sweep down the rows takes in every path that never turns back up, so most grids settle in a few.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;

use super::sum::{Lanes, Sum};
use super::weights::Weights;
use crate::grid::{Corners, Point};
use crate::simd::{InstructionSet, Line, with_simd};

/// The most lanes of any type of sum.
pub(super) const MAX_LANES: usize = 32;
/// A bit stands for each row.
pub(super) const MAX_ROWS: usize = u64::BITS as usize;
/// Records are moved in and out of the lanes this many cells at a time.
pub(super) const CELLS_AT_ONCE: usize = 8;

/// The two numbers that each cell has.
#[derive(Clone, Copy)]
pub(super) enum Plane {
    Sums,
    Costs,
}

#[derive(Clone, Default)]
pub(super) struct Table {
    planes: [Vec<Line>; 2],
    pub rows: usize,
    pub cols: usize,
}

impl Table {
    /// Takes a new size, with no cell reached. Every lane must then be given costs, since stale bits may be NaN.
    pub fn reset<L: Sum, A: Lanes<L>>(&mut self, rows: usize, cols: usize) {
        (self.rows, self.cols) = (rows, cols);
        let lines = (self.cells() * size_of::<A>()).div_ceil(size_of::<Line>());
        for plane in &mut self.planes {
            plane.resize(plane.len().max(lines), Line::zeroed());
        }
        cast_slice_mut(&mut self.planes[Plane::Sums as usize][..lines]).fill(L::FAR);
    }

    /// The length of a record, which holds one plane of one lane in reading order.
    #[inline(always)]
    pub fn cells(&self) -> usize {
        (self.rows * self.cols).next_multiple_of(CELLS_AT_ONCE)
    }

    #[inline(always)]
    pub fn place(&self, cell: Point) -> usize {
        cell.row as usize * self.cols + cell.col as usize
    }

    #[inline(always)]
    pub fn plane<A: Pod>(&self, plane: Plane) -> &[A] {
        &cast_slice(&self.planes[plane as usize])[..self.cells()]
    }

    #[inline(always)]
    pub fn plane_mut<A: Pod>(&mut self, plane: Plane) -> &mut [A] {
        let cells = self.cells();
        &mut cast_slice_mut(&mut self.planes[plane as usize])[..cells]
    }

    /// Fills the first lanes with the records at `starts`. The lanes just after them may get copies of the last.
    #[inline(always)]
    pub fn gather<S: Simd, L: Sum, A: Lanes<L>>(&mut self, simd: S, plane: Plane, records: &[L], starts: &[usize]) {
        let (side, cells) = (L::Block::<S>::LEN, self.plane_mut::<A>(plane));
        for (group, starts) in starts.chunks(side).enumerate() {
            let records: [_; 8] =
                std::array::from_fn(|lane| &records[starts[lane.min(starts.len() - 1)]..][..cells.len()]);
            for (index, cells) in cells.chunks_exact_mut(side).enumerate() {
                let mut square = [L::Block::splat(simd, L::FAR); 8];
                for (block, record) in square.iter_mut().zip(records).take(side) {
                    *block = L::Block::from_slice(simd, &record[index * side..][..side]);
                }
                for (block, cell) in transpose(square).into_iter().zip(cells) {
                    block.store_slice(&mut cell.as_mut()[group * side % A::COUNT..][..side]);
                }
            }
        }
    }

    /// Writes the sums of the first lanes to the records at `starts`.
    #[inline(always)]
    pub fn scatter<S: Simd, L: Sum, A: Lanes<L>>(&self, simd: S, records: &mut [L], starts: &[usize]) {
        let (side, cells) = (L::Block::<S>::LEN, self.plane::<A>(Plane::Sums));
        for (group, starts) in starts.chunks(side).enumerate() {
            let starts: [_; 8] = std::array::from_fn(|lane| starts[lane.min(starts.len() - 1)]);
            for (index, cells) in cells.chunks_exact(side).enumerate() {
                let mut square = [L::Block::splat(simd, L::FAR); 8];
                for (block, cell) in square.iter_mut().zip(cells) {
                    *block = L::Block::from_slice(simd, &cell.as_ref()[group * side % A::COUNT..][..side]);
                }
                for (block, start) in transpose(square).into_iter().zip(starts).take(side) {
                    block.store_slice(&mut records[start + index * side..][..side]);
                }
            }
        }
    }

    /// Lowers every cell as far as it will go, given that only the rows in `seeded` have anything new. Returns how many
    /// rows that took.
    ///
    /// A lane that has a cell among `goals` gets the right sum there and in the cells with lower sums. Its other cells
    /// may be given the sum of the goal, so that they stop changing.
    #[inline(never)]
    pub fn settle<L: Sum, A: Lanes<L>>(
        &mut self,
        set: InstructionSet,
        weights: &Weights,
        seeded: u64,
        goals: &[usize],
    ) -> usize {
        macro_rules! settle {
            ($sides:literal) => {
                if const { L::IS_FLOAT } && weights.prices_steps {
                    with_simd!(set, simd => self.settle_with::<_, L, A, $sides, true>(simd, weights, seeded, goals))
                } else {
                    with_simd!(set, simd => self.settle_with::<_, L, A, $sides, false>(simd, weights, seeded, goals))
                }
            };
        }
        match weights.corners() {
            Some(Corners::Cut) => settle!(0),
            Some(Corners::Graze) => settle!(1),
            Some(Corners::Avoid) => settle!(2),
            None => settle!(3),
        }
    }

    /// A diagonal step needs `SIDES` of the cells beside it to be open. More than 2 means that there are no diagonals.
    #[inline(always)]
    fn settle_with<S: Simd, L: Sum, A: Lanes<L>, const SIDES: u8, const PRICES_STEPS: bool>(
        &mut self,
        simd: S,
        weights: &Weights,
        mut seeded: u64,
        goals: &[usize],
    ) -> usize {
        let (rows, cols, [sums, costs]) = (self.rows, self.cols, &mut self.planes);
        let (sums, costs): (&mut [A], &[A]) = (cast_slice_mut(sums), cast_slice(costs));
        let (splat, caps) = (|number: L| A::Vector::splat(simd, number), weights.caps::<L>());
        let mut step = Step::<S, L, A, PRICES_STEPS> {
            simd,
            far: splat(L::FAR),
            diagonal: splat(weights.diagonal()),
            caps: [splat(caps[0]), splat(caps[1])],
            bound: splat(L::FAR),
        };
        // The rows that are to be lowered from above, and from below.
        let (mut stale, all_rows, mut lowered) = ([seeded, 0], u64::MAX >> (MAX_ROWS - rows), 0);
        while stale != [0, 0] {
            for upward in [0, 1] {
                for turn in 0..rows {
                    let row = if upward == 1 { rows - 1 - turn } else { turn };
                    if stale[upward] >> row & 1 == 0 {
                        continue;
                    }
                    // The first row has none before it, and gains nothing from a row of its own sums.
                    let other = if turn == 0 { row } else { row + 2 * upward - 1 };
                    let is_new = seeded >> row & 1 == 1;
                    if step.lower_row::<SIDES>(sums, costs, [row * cols, other * cols], cols, is_new) {
                        stale = [stale[0] | 2 << row & all_rows, stale[1] | 1 << row >> 1];
                    }
                    lowered += 1;
                }
                (stale[upward], seeded) = (0, 0);
                for (lane, &goal) in goals.iter().enumerate().take(A::COUNT) {
                    step.bound[lane] = sums[goal].as_ref()[lane];
                }
            }
        }
        lowered
    }
}

/// What a step costs, in every lane.
struct Step<S: Simd, L: Sum, A: Lanes<L>, const PRICES_STEPS: bool> {
    simd: S,
    far: A::Vector<S>,
    /// As [`Weights::diagonal`] and [`Weights::caps`].
    diagonal: A::Vector<S>,
    caps: [A::Vector<S>; 2],
    /// Sums past this do not matter.
    bound: A::Vector<S>,
}

/// The sum and the cost of a cell.
type Cell<S, L, A> = [<A as Lanes<L>>::Vector<S>; 2];

impl<S: Simd, L: Sum, A: Lanes<L>, const PRICES_STEPS: bool> Step<S, L, A, PRICES_STEPS> {
    /// Lowers the row of `cols` cells at `start` from the one at `other` and along itself. Returns whether it changed.
    #[inline(always)]
    fn lower_row<const SIDES: u8>(
        &self,
        sums: &mut [A],
        costs: &[A],
        [start, other]: [usize; 2],
        cols: usize,
        is_new: bool,
    ) -> bool {
        let sums = std::cell::Cell::from_mut(sums).as_slice_of_cells();
        let (row, other) =
            ((&sums[start..][..cols], &costs[start..][..cols]), (&sums[other..][..cols], &costs[other..][..cols]));
        let wall = [self.far; 2];
        let (mut left, mut before, mut facing) = (wall, wall, self.load(other, 0));
        let mut is_same = self.far.simd_eq(self.far);
        for col in 0..cols {
            let ([sum, cost], after) = (self.load(row, col), self.load(other, col + 1));
            let old = sum.min(self.bound);
            let mut nearest = self.through(facing, cost, false);
            if SIDES <= 2 {
                let from_before = self.corner::<SIDES>(self.through(before, cost, true), [facing[1], left[1]]);
                let from_after =
                    self.corner::<SIDES>(self.through(after, cost, true), [facing[1], self.load(row, col + 1)[1]]);
                nearest = nearest.min(self.diagonally(from_before.min(from_after)));
            }
            // The step from the left comes last, since each cell waits for it.
            let new = old.min(self.arrive(nearest, cost)).min(self.arrive(self.through(left, cost, false), cost));
            is_same &= new.simd_eq(old);
            Self::store(new, &row.0[col]);
            (left, before, facing) = ([new, cost], facing, after);
        }
        if is_same.all_true() && !is_new {
            return false;
        }
        let mut right = left;
        for col in (0..cols).rev().skip(1) {
            let [sum, cost] = self.load(row, col);
            right = [sum.min(self.arrive(self.through(right, cost, false), cost)), cost];
            Self::store(right[0], &row.0[col]);
        }
        true
    }

    /// What a neighbour offers to a cell of this `cost`. Unless steps are priced, that cost is added on arrival.
    #[inline(always)]
    fn through(&self, [sum, near_cost]: Cell<S, L, A>, cost: A::Vector<S>, is_diagonal: bool) -> A::Vector<S> {
        if !PRICES_STEPS {
            return sum;
        }
        let step = near_cost.min(self.caps[0]) + cost.simd_eq(self.far).select(self.far, cost.min(self.caps[1]));
        (sum + if is_diagonal { step * self.diagonal } else { step }).max(sum * L::RAISE)
    }

    #[inline(always)]
    fn diagonally(&self, offer: A::Vector<S>) -> A::Vector<S> {
        if L::IS_FLOAT { offer } else { offer + self.diagonal }
    }

    #[inline(always)]
    fn arrive(&self, offer: A::Vector<S>, cost: A::Vector<S>) -> A::Vector<S> {
        match (PRICES_STEPS, L::IS_FLOAT) {
            (true, _) => offer,
            (false, true) => (offer + cost).max(offer * L::RAISE),
            (false, false) => offer + cost,
        }
    }

    /// Withdraws a diagonal offer where too few of the cells beside it, which have these costs, are open.
    #[inline(always)]
    fn corner<const SIDES: u8>(&self, offer: A::Vector<S>, [one, other]: [A::Vector<S>; 2]) -> A::Vector<S> {
        match SIDES {
            0 => offer,
            1 => one.min(other).simd_eq(self.far).select(self.far, offer),
            _ => one.max(other).simd_eq(self.far).select(self.far, offer),
        }
    }

    /// A cell of a row, or a wall past its end.
    #[inline(always)]
    fn load(&self, (sums, costs): (&[std::cell::Cell<A>], &[A]), col: usize) -> Cell<S, L, A> {
        match sums.get(col).zip(costs.get(col)) {
            Some((sum, cost)) => {
                [A::Vector::from_slice(self.simd, sum.get().as_ref()), A::Vector::from_slice(self.simd, cost.as_ref())]
            }
            None => [self.far; 2],
        }
    }

    #[inline(always)]
    fn store(sum: A::Vector<S>, place: &std::cell::Cell<A>) {
        let mut lanes = A::zeroed();
        sum.store_slice(lanes.as_mut());
        place.set(lanes);
    }
}

/// Turns the rows of a square, as many as a row has items, into its columns.
///
/// ```text
///   a b c d      a i b j      a e i m
///   e f g h  ->  c k d l  ->  b f j n      Each round zips the upper half with the lower.
///   i j k l      e m f n      c g k o
///   m n o p      g o h p      d h l p
/// ```
#[inline(always)]
fn transpose<S: Simd, V: SimdBase<S>>(mut square: [V; 8]) -> [V; 8] {
    for _ in 0..V::LEN.ilog2() {
        let rows = square;
        for pair in 0..V::LEN / 2 {
            (square[2 * pair], square[2 * pair + 1]) = rows[pair].interleave(rows[pair + V::LEN / 2]);
        }
    }
    square
}
