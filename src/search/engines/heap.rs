//! Dijkstra's algorithm with a binary heap. It takes any costs, and is the fastest engine for them in corridors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use super::task::Spread;
use crate::grid::{
    Cost, CostNumber, CostRule, Direction, Distance, DistanceType, Field, Grid, Moves, Point, with_cells,
};

/// The sum of a cell that has not been reached, so that fresh memory holds it. Others have their bits flipped.
const UNREACHED: u64 = 0;

#[derive(Clone, Default)]
pub struct Heap {
    /// Each cell's sum: a whole cost, the bits of a float, or the rank of an octile distance. All order as integers.
    sums: Vec<u64>,
    /// The number of each cell's nearest seed, if that is wanted.
    nearest: Vec<u32>,
    /// The first and the last cell that the latest search reached in each row, so that only those are cleared.
    reached: Vec<[u32; 2]>,
    cols: usize,
    waiting: BinaryHeap<Reverse<u128>>,
}

impl Heap {
    /// The grid must have costs, or the moves be octile. With `wants_nearest`, it also finds each cell's nearest seed, the first if several are as near.
    pub fn search(&mut self, spread: &Spread, wants_nearest: bool) {
        let Spread { grid, moves, is_outward, .. } = *spread;
        self.start(spread, wants_nearest);
        let Some(costs) = grid.costs() else {
            let ranks = Distance::RANK_COSTS;
            return self.settle(spread, |sum, _, is_diagonal| sum.saturating_add(ranks[usize::from(is_diagonal)]));
        };
        // The shares of a step's cost that come from the cell nearer the seeds, and from the farther one.
        let shares = match (costs.rule(), is_outward) {
            (CostRule::Enter, false) => [1.0, 0.0],
            (CostRule::Enter, true) => [0.0, 1.0],
            (CostRule::Mean, _) => [0.5, 0.5],
        };
        let lengths = [1.0, if moves.is_octile() { SQRT_2 } else { 1.0 }];
        let is_whole = grid.distance_type(moves) == DistanceType::Int64;
        with_cells!(costs.cells(), cells => self.settle(spread, |sum, ends, is_diagonal| {
            if is_whole {
                return sum + cells[ends[usize::from(is_outward)]].to_u64();
            }
            let step = shares[0] * cells[ends[0]].to_f64() + shares[1] * cells[ends[1]].to_f64();
            // A step too small to change the sum still raises it, so that a path can be walked back down.
            (f64::from_bits(sum) + step * lengths[usize::from(is_diagonal)]).to_bits().max(sum + 1)
        }));
    }

    /// The cost between `point` and the seeds, if the latest search reached it. It is exact unless the search stopped
    /// at a goal that is nearer.
    #[inline]
    pub fn cost(&self, grid: &Grid, moves: Moves, point: Point) -> Option<Cost> {
        reader(grid, moves)(self.sums[grid.contains(point).then(|| grid.index(point))?])
    }

    pub fn write_field(&self, grid: &Grid, moves: Moves, field: &mut Field) {
        field.start(grid, moves);
        field.set_run(0, self.sums[..grid.area()].iter().copied().map(reader(grid, moves)));
    }

    /// The number of the nearest seed for each cell that was reached, in reading order.
    pub fn nearest(&self) -> &[u32] {
        &self.nearest
    }

    fn start(&mut self, &Spread { grid, seeds, .. }: &Spread, wants_nearest: bool) {
        for (row, [first, last]) in self.reached.drain(..).enumerate().filter(|(_, [first, last])| first <= last) {
            self.sums[row * self.cols..][first as usize..=last as usize].fill(UNREACHED);
        }
        if self.sums.len() < grid.area() {
            self.sums = vec![UNREACHED; grid.area()];
        }
        self.cols = grid.cols() as usize;
        self.reached.resize(grid.rows() as usize, [u32::MAX, 0]);
        self.nearest.resize(if wants_nearest { grid.area() } else { 0 }, 0);
        self.waiting.clear();
        for (number, &seed) in (0..).zip(seeds).filter(|&(_, &seed)| grid.is_open(seed)) {
            if self.sums[grid.index(seed)] == UNREACHED {
                self.reach(seed, grid.index(seed), 0);
                self.push(seed, 0);
                self.nearest.get_mut(grid.index(seed)).into_iter().for_each(|nearest| *nearest = number);
            }
        }
    }

    #[inline(always)]
    fn reach(&mut self, point: Point, index: usize, sum: u64) {
        self.sums[index] = !sum;
        let [first, last] = &mut self.reached[point.row as usize];
        (*first, *last) = (point.col.min(*first), point.col.max(*last));
    }

    #[inline(always)]
    fn push(&mut self, point: Point, sum: u64) {
        self.waiting.push(Reverse(u128::from(sum) << 64 | u128::from(point.row) << 32 | u128::from(point.col)));
    }

    /// `add` is given a sum, the places of the cell that has it and of a neighbour, and whether they are diagonal.
    #[inline(always)]
    fn settle(&mut self, spread: &Spread, add: impl Fn(u64, [usize; 2], bool) -> u64) {
        let (grid, goal) = (spread.grid, spread.goal.map(|goal| spread.grid.index(goal)));
        while let Some(Reverse(entry)) = self.waiting.pop() {
            let (sum, point) = ((entry >> 64) as u64, Point::new((entry >> 32) as u32, entry as u32));
            if goal.is_some_and(|goal| sum >= !self.sums[goal]) {
                break;
            }
            // The entry is stale if its cell has been lowered since.
            let mut ways = if !self.sums[grid.index(point)] < sum { 0 } else { exits(spread, point) };
            while ways != 0 {
                self.follow(spread, (point, sum), ways.trailing_zeros() as usize, &add);
                ways &= ways - 1;
            }
        }
    }

    /// Takes one step from a settled cell, and goes on while there is only one way on. A corridor is entered only from
    /// its two ends, so its cells need not wait in the heap.
    #[inline(always)]
    fn follow(
        &mut self,
        spread: &Spread,
        (mut point, mut sum): (Point, u64),
        mut way: usize,
        add: &impl Fn(u64, [usize; 2], bool) -> u64,
    ) {
        /// A search for a goal that is near must not run far the wrong way.
        const MOST_STEPS: usize = 64;
        let mut here = spread.grid.index(point);
        let (mut down, mut right, mut back) = STEPS[way % 8];
        for _ in 0..MOST_STEPS {
            point = Point::new(point.row.wrapping_add_signed(down), point.col.wrapping_add_signed(right));
            let there = spread.grid.index(point);
            let (offered, known) = (add(sum, [here, there], way >= 4), !self.sums[there]);
            if !self.nearest.is_empty() && offered <= known {
                let tied = if offered == known { self.nearest[there] } else { u32::MAX };
                self.nearest[there] = self.nearest[here].min(tied);
            }
            if offered >= known {
                return;
            }
            self.reach(point, there, offered);
            let onward = exits(spread, point) & !back;
            (here, sum) = (there, offered);
            // Going straight on is a branch of its own, so that the next step need not wait for this one's exits.
            if onward == 1 << way {
                continue;
            }
            way = onward.trailing_zeros() as usize;
            match onward.count_ones() {
                0 => return,
                1 => (down, right, back) = STEPS[way % 8],
                _ => break,
            }
        }
        self.push(point, sum);
    }
}

/// For each of [`Direction::ALL`], the change in row, the change in column, and the bit of the way back.
const STEPS: [(i32, i32, u8); 8] = {
    let (mut steps, mut way) = ([(0, 0, 0); 8], 0);
    while way < 8 {
        let (down, right) = Direction::ALL[way].offset();
        steps[way] = (down, right, 1 << Direction::ALL[way].reverse().index());
        way += 1;
    }
    steps
};

/// What the entries of [`Heap::sums`] stand for.
#[inline(always)]
fn reader(grid: &Grid, moves: Moves) -> impl Fn(u64) -> Option<Cost> {
    let (has_costs, is_whole) = (grid.costs().is_some(), grid.distance_type(moves) == DistanceType::Int64);
    move |entry| {
        (entry != UNREACHED).then(|| match (has_costs, is_whole) {
            (false, _) => Distance::from_rank(!entry).into(),
            (true, true) => Cost::Whole(!entry),
            (true, false) => Cost::Real(f64::from_bits(!entry)),
        })
    }
}

/// A bit for each of [`Direction::ALL`] that is a legal step from `point`.
#[inline(always)]
fn exits(&Spread { grid, moves, .. }: &Spread, point: Point) -> u8 {
    let (words, stride) = (grid.words(), grid.stride());
    // Bits past the last column are clear, and a row above or below the grid is past the last word.
    let is_open = |direction: usize| {
        let Point { row, col } = point.step(Direction::ALL[direction]);
        let word = words.get(row as usize * stride + col as usize / 64).filter(|_| col < grid.cols());
        word.is_some_and(|word| word >> (col % 64) & 1 == 1)
    };
    let [up, down, left, right] = [is_open(0), is_open(1), is_open(2), is_open(3)];
    let straight = u8::from(up) | u8::from(down) << 1 | u8::from(left) << 2 | u8::from(right) << 3;
    let Some(corners) = moves.corners() else { return straight };
    let diagonal = |direction: usize, one: bool, other: bool| {
        u8::from(is_open(direction) & corners.allow(one, other)) << direction
    };
    straight | diagonal(4, up, left) | diagonal(5, up, right) | diagonal(6, down, left) | diagonal(7, down, right)
}
