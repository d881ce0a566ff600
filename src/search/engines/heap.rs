//! Dijkstra's algorithm with a binary heap. It takes any costs, and is the fastest engine for them in corridors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use super::task::Spread;
use crate::grid::{
    CellCost, Corners, Cost, CostRule, Direction, Distance, DistanceType, Field, Grid, Moves, Point, with_cells,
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
    settled: u64,
}

impl Heap {
    /// With `wants_nearest`, it also finds each cell's nearest seed, the first if several are as near.
    pub fn search(&mut self, spread: &Spread, wants_nearest: bool) {
        let Spread { grid, moves, is_outward, .. } = *spread;
        self.start(spread, wants_nearest);
        let Some(costs) = grid.costs() else {
            let ranks = if moves.is_octile() { Distance::RANK_COSTS } else { [Distance::RANK_COSTS[0]; 2] };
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
        let sum = !*self.sums.get(grid.contains(point).then(|| grid.index(point))?)?;
        (sum != !UNREACHED).then(|| match (grid.costs(), grid.distance_type(moves)) {
            (None, _) => Distance::from_rank(sum).into(),
            (_, DistanceType::Int64) => Cost::Whole(sum),
            _ => Cost::Real(f64::from_bits(sum)),
        })
    }

    pub fn write_field(&self, grid: &Grid, moves: Moves, field: &mut Field) {
        field.start(grid, moves);
        field.set_run(0, grid.points().map(|point| self.cost(grid, moves, point)));
    }

    /// The number of the nearest seed for each cell that was reached, in reading order.
    pub fn nearest(&self) -> &[u32] {
        &self.nearest
    }

    /// How many cells have been settled since the last call.
    pub fn take_settled(&mut self) -> u64 {
        std::mem::take(&mut self.settled)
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
                self.nearest.get_mut(grid.index(seed)).into_iter().for_each(|nearest| *nearest = number);
            }
        }
    }

    #[inline(always)]
    fn reach(&mut self, point: Point, index: usize, sum: u64) {
        self.sums[index] = !sum;
        let [first, last] = &mut self.reached[point.row as usize];
        (*first, *last) = (point.col.min(*first), point.col.max(*last));
        self.waiting.push(Reverse(u128::from(sum) << 64 | u128::from(point.row) << 32 | u128::from(point.col)));
    }

    /// `add` is given a sum, the places of the cell that has it and of a neighbour, and whether they are diagonal.
    #[inline(always)]
    fn settle(&mut self, &Spread { grid, moves, goal, .. }: &Spread, add: impl Fn(u64, [usize; 2], bool) -> u64) {
        while let Some(Reverse(entry)) = self.waiting.pop() {
            let (sum, point) = ((entry >> 64) as u64, Point::new((entry >> 32) as u32, entry as u32));
            let here = grid.index(point);
            if Some(point) == goal {
                break;
            } else if !self.sums[here] < sum {
                continue;
            }
            self.settled += 1;
            let mut exits = exits(grid, moves.corners(), point);
            while exits != 0 {
                let direction = exits.trailing_zeros() as usize;
                exits &= exits - 1;
                let next = point.step(Direction::ALL[direction]);
                let there = grid.index(next);
                let (offered, known) = (add(sum, [here, there], direction >= 4), !self.sums[there]);
                if offered <= known && !self.nearest.is_empty() {
                    let tied = if offered == known { self.nearest[there] } else { u32::MAX };
                    self.nearest[there] = self.nearest[here].min(tied);
                }
                if offered < known {
                    self.reach(next, there, offered);
                }
            }
        }
    }
}

/// A bit for each of [`Direction::ALL`] that is a legal step from `point`.
#[inline(always)]
fn exits(grid: &Grid, corners: Option<Corners>, point: Point) -> u8 {
    let is_open = |direction: usize| grid.is_open(point.step(Direction::ALL[direction]));
    let [up, down, left, right] = [0, 1, 2, 3].map(is_open);
    let straight = u8::from(up) | u8::from(down) << 1 | u8::from(left) << 2 | u8::from(right) << 3;
    let Some(corners) = corners else { return straight };
    let sides = [(up, left), (up, right), (down, left), (down, right)];
    (4..8).zip(sides).fold(straight, |exits, (direction, (vertical, horizontal))| {
        exits | u8::from(is_open(direction) & corners.allow(vertical, horizontal)) << direction
    })
}
