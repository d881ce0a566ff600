//! Small mazes side by side, one in each lane.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::sum::{Lanes, Sum, SumType, with_sum};
use super::table::{CELLS_AT_ONCE, MAX_LANES, MAX_ROWS, Plane, Table};
use super::walk::Walk;
use super::weights::Weights;
use crate::grid::{Cost, CostCells, Costs, Direction, Grid, Maze, Moves, Point, Preference};
use crate::simd::{InstructionSet, Line, with_simd};

#[derive(Clone, Default)]
pub struct CostBatch {
    table: Table,
    /// The costs of each maze, one after another.
    records: Vec<Line>,
    lanes: Vec<Lane>,
    /// What all the mazes have in common, if there are any.
    weights: Option<Weights>,
    /// As [`Weights::longest_span`], or 0 for floats.
    longest_span: f64,
    /// The steps of the latest path.
    path: Vec<Direction>,
}

#[derive(Clone, Copy)]
struct Lane {
    /// The place of its answer.
    id: usize,
    /// Where its costs are among the records.
    start: usize,
    size: Point,
    source: Point,
    target: Point,
    /// No cell costs more.
    greatest: f64,
}

impl CostBatch {
    const MAX_SIDE: u32 = MAX_ROWS as u32;
    /// Each step of two rival paths may round an `f32` by one part in 2^24, and a cost must be right to one in 100,000.
    const MOST_SINGLE_STEPS: usize = 80;

    /// The weights with which `maze` can join a batch, if it can. They are this batch's own, where those will do.
    #[inline(always)]
    pub fn weights_for(&self, maze: &Maze, moves: Moves) -> Option<Weights> {
        let (grid, &[target]) = (&maze.grid, &maze.targets[..]) else { return None };
        if grid.rows().max(grid.cols()) > Self::MAX_SIDE || !(grid.is_open(maze.source) && grid.is_open(target)) {
            return None;
        }
        let is_whole = grid.costs().is_none_or(|costs| costs.cells().is_whole());
        match self.weights {
            Some(own)
                if is_whole && own.rule == grid.costs().map(Costs::rule) && Weights::span(grid) < self.longest_span =>
            {
                Some(own)
            }
            _ => Self::fastest_weights(grid, moves),
        }
    }

    /// The type of a float shows in the answer, so it follows from the maze alone.
    #[inline(never)]
    fn fastest_weights(grid: &Grid, moves: Moves) -> Option<Weights> {
        let fastest = Weights::choices(grid, moves, false, 1).next()?;
        // A float's answer is added up along its path, so any spread of costs will do.
        let fastest = Weights { prices_steps: fastest.prices_steps && moves.is_octile(), ..fastest };
        let single = Weights { sum_type: SumType::F32, ..fastest };
        let is_single = grid.costs().is_some_and(|costs| matches!(costs.cells(), CostCells::F32(_)));
        // A long way over cells that are next to free would gain more from rounding than it costs.
        let is_precise = grid.rows() + grid.cols() <= Self::MAX_SIDE && !Weights::is_spread(grid);
        Some(if is_single && is_precise && single.is_likely_to_hold(grid) { single } else { fastest })
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    pub fn clear(&mut self) {
        self.weights = None;
        self.lanes.clear();
    }

    /// Whether the mazes so far must be answered before one with these weights is added.
    #[inline]
    pub fn must_be_emptied_for(&self, weights: Weights) -> bool {
        self.weights.is_some_and(|own| {
            own != weights || self.lanes.len() == with_sum!(own.sum_type, L => <L as Sum>::BatchLanes::COUNT)
        })
    }

    #[inline(always)]
    pub fn add(&mut self, set: InstructionSet, id: usize, maze: &Maze, weights: Weights) {
        if self.weights.replace(weights).is_none() {
            self.longest_span = if weights.sum_type < SumType::F32 { weights.longest_span() } else { 0.0 };
        }
        let (grid, start) =
            (&maze.grid, self.lanes.last().map_or(0, |last| last.start + (last.size.row * last.size.col) as usize));
        let size = Point::new(grid.rows(), grid.cols());
        self.lanes.push(Lane {
            id,
            start,
            size,
            source: maze.source,
            target: maze.targets[0],
            greatest: grid.greatest_cost(),
        });
        self.copy_costs(set, grid, &weights, start);
    }

    /// Empties the batch, and tells `visit` what became of each maze, by its id and in order.
    pub fn answer(
        &mut self,
        set: InstructionSet,
        preference: Preference,
        wants_paths: bool,
        visit: &mut dyn FnMut(usize, Outcome),
    ) {
        if let Some(weights) = self.weights {
            with_sum!(weights.sum_type, L => {
                self.settle::<L>(set, &weights);
                (0..self.lanes.len()).for_each(|index| visit(self.lanes[index].id, self.outcome::<L>(&weights, index, preference, wants_paths)));
            });
            self.clear();
        }
    }

    #[inline(never)]
    fn copy_costs(&mut self, set: InstructionSet, grid: &Grid, weights: &Weights, start: usize) {
        with_sum!(weights.sum_type, L => {
            let record = self.room::<L>(start, grid.area());
            with_simd!(set, _simd => weights.copy(grid, Point::default(), grid.cols() as usize, record));
        });
    }

    /// So many items of the records from `start` on, with a few more after them that may be read.
    #[inline(always)]
    fn room<L: Sum>(&mut self, start: usize, count: usize) -> &mut [L] {
        let lines = ((start + count + CELLS_AT_ONCE) * size_of::<L>()).div_ceil(size_of::<Line>());
        if self.records.len() < lines {
            self.records.resize(lines, Line::zeroed());
        }
        &mut cast_slice_mut(&mut self.records)[start..][..count]
    }

    /// Gives every record the size of the largest, by adding walls to its right and below it.
    fn pad<L: Sum>(&mut self) -> [usize; 2] {
        let most = |side: fn(&Lane) -> u32| self.lanes.iter().map(side).max().unwrap_or(0) as usize;
        let (rows, cols) = (most(|lane| lane.size.row), most(|lane| lane.size.col));
        // From the back, each row moves to a place that is no earlier than its own.
        for index in (0..self.lanes.len()).rev() {
            let Lane { start, size, .. } = self.lanes[index];
            let (own_rows, own_cols, new_start) = (size.row as usize, size.col as usize, index * rows * cols);
            if (start, own_rows, own_cols) != (new_start, rows, cols) {
                let records = self.room::<L>(0, new_start + rows * cols);
                records[new_start + own_rows * cols..].fill(L::FAR);
                for row in (0..own_rows).rev() {
                    let (from, to) = (start + row * own_cols, new_start + row * cols);
                    records.copy_within(from..from + own_cols, to);
                    records[to + own_cols..to + cols].fill(L::FAR);
                }
                self.lanes[index].start = new_start;
            }
        }
        [rows, cols]
    }

    fn settle<L: Sum>(&mut self, set: InstructionSet, weights: &Weights) {
        let [rows, cols] = self.pad::<L>();
        let (count, records): (_, &[L]) = (self.lanes.len(), cast_slice(&self.records));
        let (mut starts, mut goals, mut seeded) = ([0; MAX_LANES], [0; MAX_LANES], 0);
        self.table.reset::<L, L::BatchLanes>(rows, cols);
        for (index, lane) in self.lanes.iter().enumerate() {
            let target = self.table.place(lane.target);
            let seed = weights.own_part(records[lane.start + target]);
            self.table.plane_mut::<L::BatchLanes>(Plane::Sums)[target].as_mut()[index] = seed;
            (starts[index], goals[index]) = (lane.start, self.table.place(lane.source));
            seeded |= 1 << lane.target.row;
        }
        // Spare lanes get the costs of the first maze, and have no seed.
        with_simd!(set, simd => self.table.gather::<_, L, L::BatchLanes>(simd, Plane::Costs, records, &starts[..L::BatchLanes::COUNT]));
        self.table.settle::<L, L::BatchLanes>(set, weights, seeded, &goals[..count]);
    }

    #[inline(always)]
    fn outcome<L: Sum>(
        &mut self,
        weights: &Weights,
        index: usize,
        preference: Preference,
        wants_paths: bool,
    ) -> Outcome<'_> {
        let (lane, area) = (self.lanes[index], self.table.rows * self.table.cols);
        let (sums, costs) =
            (self.table.plane::<L::BatchLanes>(Plane::Sums), &cast_slice::<_, L>(&self.records)[lane.start..][..area]);
        let source = self.table.place(lane.source);
        let sum = sums[source].as_ref()[index];
        let mut cost = weights.distance(sum, costs[source]);
        let mut is_exact = match cost {
            Some(_) => sum.to_f64() < weights.limit::<L>(),
            None if area as f64 * weights.dearest_step::<L>(lane.greatest) < weights.limit::<L>() => true,
            None => weights.are_exact(
                weights.dearest_step::<L>(lane.greatest),
                sums[..area].iter().map(|lanes| lanes.as_ref()[index]),
            ),
        };
        self.path.clear();
        if is_exact && cost.is_some() && (L::IS_FLOAT || wants_paths) {
            let walk = Walk { weights, sums, lane: index, costs, cols: self.table.cols };
            walk.follow([lane.source, lane.target], preference, &mut self.path);
            if L::IS_FLOAT {
                cost = Some(Cost::Real(walk.price(lane.source, &self.path)));
                is_exact = weights.sum_type == SumType::F64 || self.path.len() <= Self::MOST_SINGLE_STEPS;
            }
        }
        if is_exact {
            return Outcome::Solved(cost, &self.path);
        }
        // Without its padding, the maze is solved in the same way whatever its neighbours in the batch were.
        let padded = weights.grid_of(Point::new(self.table.rows as u32, self.table.cols as u32), costs);
        let grid = padded.crop(Point::default(), lane.size.row, lane.size.col);
        Outcome::Unsolved(Box::new(Maze::new(grid, lane.source, lane.target)))
    }
}

/// What became of a maze.
pub enum Outcome<'a> {
    /// Its cost if it has a path, and that path if it was asked for.
    Solved(Option<Cost>, &'a [Direction]),
    /// Its sums did not fit the lanes, so here it is again.
    Unsolved(Box<Maze>),
}
