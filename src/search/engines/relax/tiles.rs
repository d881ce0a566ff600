//! One grid of any size, as tiles that take turns in the lanes.
//!
//! Tiles of 16×16 share their edge cells with their neighbours, so every step lies inside some tile. The tiles with the
//! lowest new sums are settled together, and each then wakes the neighbours whose edges it has lowered. A tile is made
//! when it is first reached, so time and memory follow the search and not the grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::sum::{Lanes, Sum, with_sum};
use super::table::{MAX_LANES, Plane, Table};
use super::weights::Weights;
use crate::grid::{Cost, CostNumber, Field, Grid, Point};
use crate::memory::ready_vec;
use crate::search::engines::task::Spread;
use crate::simd::{InstructionSet, Line, with_simd};

const SIDE: usize = 16;
const CELLS: usize = SIDE * SIDE;
/// From the corner of one tile to that of the next.
const PITCH: u32 = SIDE as u32 - 1;
/// A tile that has not been made.
const NO_SLOT: u32 = u32::MAX;
/// The key of a tile that is not waiting.
const ASLEEP: f64 = f64::INFINITY;

#[derive(Clone, Default)]
pub struct Tiles {
    set: InstructionSet,
    table: Table,
    /// The sums and then the costs of each tile that was made, in the order of their slots.
    records: Vec<Line>,
    made: Vec<Tile>,
    /// The slot of every tile of the grid, in reading order.
    slots: Vec<u32>,
    /// The tiles down and across.
    size: Point,
    /// The bits of a key, and its slot.
    waiting: BinaryHeap<Reverse<(u64, u32)>>,
    work: usize,
}

#[derive(Clone, Copy)]
struct Tile {
    /// Counted in tiles.
    at: Point,
    /// No path from this tile to the goal costs less.
    rest: f64,
    /// The least that a path through its new sums may cost.
    key: f64,
}

/// Why a search gave up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// Its sums grew too large for their type.
    Overflow,
    /// It took more than its budget, as it does in a single long corridor.
    Slow,
}

impl Tiles {
    /// Finds the sums of the cells, and gives up once it has lowered more than `budget` rows for each tile reached.
    pub fn search(
        &mut self,
        set: InstructionSet,
        spread: &Spread,
        weights: &Weights,
        budget: usize,
    ) -> Result<(), Loss> {
        self.set = set;
        with_sum!(weights.sum_type, L => self.search_in::<L>(spread, weights, budget))
    }

    /// How many rows the latest search lowered, or took as long as. Each search is counted once.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// The cost between `point` and the seeds, if the latest search reached it. It is exact unless the search stopped
    /// at a goal, and no cheapest path to that passes this cell.
    #[inline]
    pub fn cost(&self, grid: &Grid, weights: &Weights, point: Point) -> Option<Cost> {
        let place = self.place(grid.contains(point).then_some(point)?)?;
        with_sum!(weights.sum_type, L => {
            let records: &[L] = cast_slice(&self.records);
            weights.distance(records[place], records[place + CELLS])
        })
    }

    /// After a search with no goal. If `nearest` is given, it gets the number of each reached cell's nearest seed.
    pub fn write_field(
        &self,
        set: InstructionSet,
        grid: &Grid,
        weights: &Weights,
        field: &mut Field,
        nearest: Option<&mut [i32]>,
    ) {
        field.start(grid, weights.moves);
        with_sum!(weights.sum_type, L => {
            let weights = *weights;
            with_simd!(set, _simd => self.for_each_row::<L>(grid, #[inline(always)] |first, sums, costs| {
                field.set_run(first, sums.iter().zip(costs).map(|(&sum, &cost)| weights.distance(sum, cost)));
            }));
            if let Some(nearest) = nearest {
                self.for_each_row::<L>(grid, |first, sums, _| {
                    let seeds = sums.iter().map(|sum| (sum.to_u64() & !(u64::MAX << weights.seed_bits)) as i32);
                    nearest[first..].iter_mut().zip(seeds).for_each(|(nearest, seed)| *nearest = seed);
                });
            }
        });
    }

    /// Gives `visit` every cell of the grid once, in runs: the place of the first in reading order, sums, and costs.
    #[inline(always)]
    fn for_each_row<L: Sum>(&self, grid: &Grid, mut visit: impl FnMut(usize, &[L], &[L])) {
        let (records, walls): (&[L], _) = (cast_slice(&self.records), [L::FAR; SIDE]);
        for row in 0..grid.rows() {
            for across in 0..self.size.col {
                let first = Point::new(row, across * PITCH);
                let [sums, costs] = match self.place(first) {
                    Some(place) => [place, place + CELLS].map(|place| &records[place..][..SIDE]),
                    None => [&walls[..]; 2],
                };
                // A whole row of the tile is a whole vector. Its last cell is written again by the next tile.
                match (grid.cols() - first.col) as usize {
                    SIDE.. => visit(grid.index(first), &sums[..SIDE], &costs[..SIDE]),
                    rest => visit(grid.index(first), &sums[..rest], &costs[..rest]),
                }
            }
        }
    }

    fn search_in<L: Sum>(&mut self, spread: &Spread, weights: &Weights, budget: usize) -> Result<(), Loss> {
        /// Moving the tiles of a round into the lanes and out again takes as long as lowering this many rows.
        const ROUND_WORK: usize = 48;
        /// The first rounds leave most lanes empty, whatever the grid.
        const FREE_TILES: usize = 32;
        self.start::<L>(spread, weights);
        let (set, mut starts, mut best) = (self.set, [0; MAX_LANES], f64::INFINITY);
        while let starts @ [_, ..] = self.take_round(&mut starts[..L::TileLanes::COUNT], best) {
            let records: &mut [L] = cast_slice_mut(&mut self.records);
            with_simd!(set, simd => {
                self.table.gather::<_, L, L::TileLanes>(simd, Plane::Sums, records, starts);
                self.table.gather::<_, L, L::TileLanes>(simd, Plane::Costs, &records[CELLS..], starts);
            });
            self.work += ROUND_WORK + self.table.settle::<L, L::TileLanes>(set, weights, !(u64::MAX << SIDE), &[]);
            with_simd!(set, simd => {
                self.table.scatter::<_, L, L::TileLanes>(simd, cast_slice_mut(&mut self.records), starts);
                for start in starts {
                    self.pass_on::<L>(spread, weights, start / (2 * CELLS));
                }
            });
            if self.work > budget.saturating_mul(self.made.len() + FREE_TILES) {
                return Err(Loss::Slow);
            }
            let goal = spread.goal.and_then(|goal| self.place(goal));
            let sum = goal.map(|place| cast_slice::<_, L>(&self.records)[place]).filter(|&sum| sum < L::FAR);
            // The margin covers the rounding of the keys, so that every cheapest path is finished.
            best = sum.map_or(best, |sum| sum.to_f64() * (1.0 + 1e-9));
        }
        let (step, records) =
            (weights.dearest_step::<L>(spread.grid.greatest_cost()), cast_slice::<_, L>(&self.records));
        let mut made = records.chunks_exact(2 * CELLS).take(self.made.len());
        let is_exact = best < weights.limit::<L>()
            || best.is_infinite() && made.all(|record| weights.are_exact(step, record[..CELLS].iter().copied()));
        if is_exact { Ok(()) } else { Err(Loss::Overflow) }
    }

    fn start<L: Sum>(&mut self, spread: &Spread, weights: &Weights) {
        for tile in self.made.drain(..) {
            self.slots[(tile.at.row * self.size.col + tile.at.col) as usize] = NO_SLOT;
        }
        let tiles = |cells: u32| cells.saturating_sub(1).div_ceil(PITCH).max(1);
        self.size = Point::new(tiles(spread.grid.rows()), tiles(spread.grid.cols()));
        self.slots.resize(self.slots.len().max((self.size.row * self.size.col) as usize), NO_SLOT);
        self.waiting.clear();
        self.work = 0;
        self.table.reset::<L, L::TileLanes>(SIDE, SIDE);
        cast_slice_mut::<_, L>(self.table.plane_mut::<L::TileLanes>(Plane::Costs)).fill(L::FAR);
        for (number, &seed) in (0_u64..).zip(spread.seeds).filter(|&(_, &seed)| spread.grid.is_open(seed)) {
            let slot = self.slot::<L>(spread, weights, self.owner(seed));
            let (place, records) =
                (self.place(seed).expect("its tile was made"), cast_slice_mut::<_, L>(&mut self.records));
            let sum =
                weights.own_part(records[place + CELLS]) + L::from_cell(if weights.seed_bits > 0 { number } else { 0 });
            records[place] = records[place].least(sum);
            self.wake(slot, sum.to_f64());
        }
    }

    /// Puts the records of the tiles with the lowest keys, up to `best`, into `starts`.
    fn take_round<'a>(&mut self, starts: &'a mut [usize], best: f64) -> &'a [usize] {
        let mut count = 0;
        while count < starts.len()
            && let Some(Reverse((key, slot))) = self.waiting.pop()
            && f64::from_bits(key) <= best
        {
            let tile = &mut self.made[slot as usize];
            if tile.key.to_bits() == key {
                (tile.key, starts[count]) = (ASLEEP, slot as usize * 2 * CELLS);
                count += 1;
            }
        }
        &starts[..count]
    }

    /// Copies the edges of a tile to its neighbours, and wakes those that it lowers.
    #[inline(always)]
    fn pass_on<L: Sum>(&mut self, spread: &Spread, weights: &Weights, slot: usize) {
        const LAST: usize = SIDE - 1;
        let Point { row, col } = self.made[slot].at;
        let (above, left) = (Point::new(row.wrapping_sub(1), col), Point::new(row, col.wrapping_sub(1)));
        self.pass_edge::<L, 1>(spread, weights, slot, above, [0, LAST * SIDE, (LAST - 1) * SIDE]);
        self.pass_edge::<L, 1>(spread, weights, slot, Point::new(row + 1, col), [LAST * SIDE, 0, SIDE]);
        self.pass_edge::<L, SIDE>(spread, weights, slot, left, [0, LAST, LAST - 1]);
        self.pass_edge::<L, SIDE>(spread, weights, slot, Point::new(row, col + 1), [LAST, 0, 1]);
    }

    /// The cells of the edge are `STEP` apart. It starts at `mine` in the tile and at `theirs` in its `neighbour`, where
    /// the line of cells beside it starts at `inner`.
    #[inline(always)]
    fn pass_edge<L: Sum, const STEP: usize>(
        &mut self,
        spread: &Spread,
        weights: &Weights,
        slot: usize,
        neighbour: Point,
        [mine, theirs, inner]: [usize; 3],
    ) {
        if neighbour.row >= self.size.row || neighbour.col >= self.size.col {
            return;
        }
        let edge = line::<L, STEP>(&cast_slice(&self.records)[slot * 2 * CELLS..][..CELLS], mine);
        if edge.iter().fold(true, |all, &sum| all & (sum == L::FAR)) {
            return;
        }
        let other = self.slot::<L>(spread, weights, neighbour);
        let (sums, costs) =
            cast_slice_mut::<_, L>(&mut self.records)[other * 2 * CELLS..][..2 * CELLS].split_at_mut(CELLS);
        // The new sums, with a wall at each end.
        let (known, mut lowered, mut lowest) = (line::<L, STEP>(sums, theirs), [L::FAR; SIDE + 2], L::FAR);
        for index in 0..SIDE {
            lowered[index + 1] = if edge[index] < known[index] { edge[index] } else { L::FAR };
            lowest = lowest.least(lowered[index + 1]);
        }
        if lowest == L::FAR {
            return;
        }
        // The neighbour has work only if a step inwards may gain, or if it must pass a corner on to a third tile.
        let (inner_sums, inner_costs) = (line::<L, STEP>(sums, inner), line::<L, STEP>(costs, inner));
        let mut has_work = lowered[1].least(lowered[SIDE]) < L::FAR;
        let (has_diagonals, prices_steps) = (weights.corners().is_some(), L::IS_FLOAT && weights.prices_steps);
        for index in 0..SIDE {
            sums[theirs + index * STEP] = known[index].least(edge[index]);
            let beside = if has_diagonals { lowered[index].least(lowered[index + 2]) } else { L::FAR };
            let step = if prices_steps && inner_costs[index] < L::FAR { L::default() } else { inner_costs[index] };
            has_work |= lowered[index + 1].least(beside) + step < inner_sums[index];
        }
        if has_work {
            self.wake(other, lowest.to_f64());
        }
    }

    #[inline]
    fn wake(&mut self, slot: usize, sum: f64) {
        let tile = &mut self.made[slot];
        if sum + tile.rest < tile.key {
            tile.key = sum + tile.rest;
            self.waiting.push(Reverse((tile.key.to_bits(), slot as u32)));
        }
    }

    /// The slot of a tile, which is made if this is the first time that it is reached.
    #[inline(always)]
    fn slot<L: Sum>(&mut self, spread: &Spread, weights: &Weights, at: Point) -> usize {
        let index = (at.row * self.size.col + at.col) as usize;
        if self.slots[index] == NO_SLOT {
            self.slots[index] = self.made.len() as u32;
            self.make::<L>(spread, weights, at);
        }
        self.slots[index] as usize
    }

    #[inline(never)]
    fn make<L: Sum>(&mut self, &Spread { grid, moves, goal, .. }: &Spread, weights: &Weights, at: Point) {
        let (corner, start) = (Point::new(at.row * PITCH, at.col * PITCH), self.made.len() * 2 * CELLS);
        let lines = (start + 2 * CELLS) * size_of::<L>() / size_of::<Line>();
        if self.records.capacity() < lines {
            // Records that are aligned cannot grow in place, so they are moved seldom.
            let all = (self.size.row * self.size.col) as usize * lines / (self.made.len() + 1);
            let old = std::mem::replace(&mut self.records, ready_vec(all.min(4 * lines)));
            self.records.extend_from_slice(&old);
        }
        if self.records.len() < lines {
            self.records.resize(lines, Line::zeroed());
        }
        let (sums, costs) = cast_slice_mut::<_, L>(&mut self.records)[start..][..2 * CELLS].split_at_mut(CELLS);
        with_simd!(self.set, _simd => {
            sums[..CELLS].fill(L::FAR);
            weights.copy(grid, corner, SIDE, costs);
        });
        let steps = goal.map_or(0.0, |goal| {
            let nearest = |goal: u32, first: u32| goal.clamp(first, first + PITCH);
            let nearest = Point::new(nearest(goal.row, corner.row), nearest(goal.col, corner.col));
            moves.distance_without_walls(nearest, goal).to_f64()
        });
        self.made.push(Tile { at, rest: steps * weights.cheapest_step::<L>(grid), key: ASLEEP });
    }

    /// The tile that a cell is read from. One on an edge is in others too.
    #[inline(always)]
    fn owner(&self, cell: Point) -> Point {
        Point::new((cell.row / PITCH).min(self.size.row - 1), (cell.col / PITCH).min(self.size.col - 1))
    }

    /// Where the sum of a cell is among the records, if its tile was made.
    #[inline(always)]
    fn place(&self, cell: Point) -> Option<usize> {
        let at = self.owner(cell);
        let (slot, row, col) = (
            self.slots[(at.row * self.size.col + at.col) as usize],
            cell.row - at.row * PITCH,
            cell.col - at.col * PITCH,
        );
        (slot != NO_SLOT).then_some(slot as usize * 2 * CELLS + row as usize * SIDE + col as usize)
    }
}

/// A row or a column of one plane of a tile.
#[inline(always)]
fn line<L: Sum, const STEP: usize>(plane: &[L], first: usize) -> [L; SIDE] {
    let mut line = [L::FAR; SIDE];
    for (index, item) in line.iter_mut().enumerate() {
        *item = plane[first + index * STEP];
    }
    line
}
