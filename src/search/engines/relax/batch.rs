//! Small mazes side by side, one in each lane.

use std::hint::select_unpredictable;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::sum::{Sum, SumType, with_sum};
use super::table::{CELLS_AT_ONCE, MAX_LANES, MAX_ROWS, Plane, Table};
use super::weights::Weights;
use crate::grid::{Cost, CostCells, Direction, Maze, Moves, Point, Preference};
use crate::simd::{InstructionSet, Line, with_simd};

#[derive(Clone, Default)]
pub struct CostBatch {
    table: Table,
    /// The costs of each maze, one after another.
    records: Vec<Line>,
    lanes: Vec<Lane>,
    /// What all the mazes have in common, if there are any.
    weights: Option<Weights>,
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
    /// No step adds more than this to a sum.
    dearest_step: f64,
}

impl CostBatch {
    const MAX_SIDE: u32 = MAX_ROWS as u32;
    /// Each step of two rival paths may round an `f32` by one part in 2^24, and a cost must be right to one in 100,000.
    const MOST_SINGLE_STEPS: usize = 80;

    /// The weights with which `maze` can join a batch, if it can. They are this batch's own, where those will do. The
    /// type of a float follows from the maze alone, since it shows in the answer.
    #[inline]
    pub fn weights_for(&self, maze: &Maze, moves: Moves) -> Option<Weights> {
        let (grid, &[target]) = (&maze.grid, &maze.targets[..]) else { return None };
        if grid.rows().max(grid.cols()) > Self::MAX_SIDE || !(grid.is_open(maze.source) && grid.is_open(target)) {
            return None;
        }
        let mut choices = Weights::choices(grid, moves, false, 1);
        let fastest = choices.next()?;
        let single = Weights { sum_type: SumType::F32, ..fastest };
        let is_single = grid.costs().is_some_and(|costs| matches!(costs.cells(), CostCells::F32(_)));
        if is_single && grid.rows() + grid.cols() <= Self::MAX_SIDE && single.is_likely_to_hold(grid) {
            return Some(single);
        }
        self.weights.filter(|&own| own != fastest && choices.any(|wider| wider == own)).or(Some(fastest))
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
        self.weights.is_some_and(|own| own != weights || self.lanes.len() == with_sum!(own.sum_type, L => L::LANES))
    }

    #[inline]
    pub fn add(&mut self, id: usize, maze: &Maze, weights: Weights) {
        self.weights = Some(weights);
        with_sum!(weights.sum_type, L => self.add_in::<L>(id, maze, &weights));
    }

    /// Empties the batch, and tells `visit` what became of each maze, by its id and in order. Paths are found if there
    /// is a `preference`.
    pub fn answer(
        &mut self,
        set: InstructionSet,
        preference: Option<Preference>,
        visit: &mut dyn FnMut(usize, Outcome),
    ) {
        if let Some(weights) = self.weights {
            with_sum!(weights.sum_type, L => {
                self.settle::<L>(set, &weights);
                (0..self.lanes.len()).for_each(|index| visit(self.lanes[index].id, self.outcome::<L>(&weights, index, preference)));
            });
            self.clear();
        }
    }

    fn add_in<L: Sum>(&mut self, id: usize, Maze { grid, source, targets }: &Maze, weights: &Weights) {
        let start = self.lanes.last().map_or(0, |last| last.start + (last.size.row * last.size.col) as usize);
        weights.copy(grid, Point::default(), grid.cols() as usize, self.room::<L>(start, grid.area()));
        let (size, dearest_step) = (Point::new(grid.rows(), grid.cols()), weights.dearest_step::<L>(grid));
        self.lanes.push(Lane { id, start, size, source: *source, target: targets[0], dearest_step });
    }

    /// So many items of the records from `start` on, with a few more after them that may be read.
    fn room<L: Sum>(&mut self, start: usize, count: usize) -> &mut [L] {
        let lines = ((start + count + CELLS_AT_ONCE) * size_of::<L>()).div_ceil(size_of::<Line>());
        self.records.resize(self.records.len().max(lines), Line::zeroed());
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
        self.table.reset::<L>(rows, cols);
        for (index, lane) in self.lanes.iter().enumerate() {
            let target = self.table.place(lane.target);
            let seed = L::from_cell(weights.own_part(records[lane.start + target]));
            self.table.plane_mut::<L>(Plane::Sums)[target].as_mut()[index] = seed;
            (starts[index], goals[index]) = (lane.start, self.table.place(lane.source));
            seeded |= 1 << lane.target.row;
        }
        with_simd!(set, simd => self.table.gather(simd, Plane::Costs, records, &starts[..count]));
        self.table.settle::<L>(set, weights, seeded, &goals[..count]);
    }

    #[inline(always)]
    fn outcome<L: Sum>(&mut self, weights: &Weights, index: usize, preference: Option<Preference>) -> Outcome<'_> {
        let (lane, area) = (self.lanes[index], self.table.rows * self.table.cols);
        let (sums, costs) =
            (self.table.plane::<L>(Plane::Sums), &cast_slice::<_, L>(&self.records)[lane.start..][..area]);
        let source = self.table.place(lane.source);
        let sum = sums[source].as_ref()[index];
        let mut cost = weights.distance(sum, costs[source]);
        let mut is_exact = match cost {
            Some(_) => sum.to_f64() < weights.limit::<L>(),
            None if area as f64 * lane.dearest_step < weights.limit::<L>() => true,
            None => weights.are_exact(lane.dearest_step, sums[..area].iter().map(|lanes| lanes.as_ref()[index])),
        };
        self.path.clear();
        let is_single = weights.sum_type == SumType::F32;
        if is_exact && cost.is_some() && (is_single || preference.is_some()) {
            let sum = |place: usize| sums[place].as_ref()[index % L::LANES];
            let walk = Walk { weights, costs, cols: self.table.cols, sum };
            let total = walk.follow(lane.source, lane.target, preference.unwrap_or_default(), &mut self.path);
            if is_single {
                (cost, is_exact) = (Some(Cost::Real(total)), self.path.len() <= Self::MOST_SINGLE_STEPS);
            }
        }
        if is_exact {
            return Outcome::Solved(cost, &self.path);
        }
        let size = Point::new(self.table.rows as u32, self.table.cols as u32);
        Outcome::Unsolved(Box::new(Maze::new(weights.grid_of(size, costs), lane.source, lane.target)))
    }
}

/// What became of a maze.
pub enum Outcome<'a> {
    /// Its cost if it has a path, and that path if it was asked for.
    Solved(Option<Cost>, &'a [Direction]),
    /// Its sums did not fit the lanes, so here it is again.
    Unsolved(Box<Maze>),
}

/// One lane of a settled table.
struct Walk<'a, L, F> {
    weights: &'a Weights,
    costs: &'a [L],
    cols: usize,
    /// The sum of a cell, by its place in reading order.
    sum: F,
}

impl<L: Sum, F: Fn(usize) -> L> Walk<'_, L, F> {
    /// Appends the preferred path. If the sums are floats, it returns its cost in full precision.
    #[inline(always)]
    fn follow(&self, mut at: Point, target: Point, preference: Preference, path: &mut Vec<Direction>) -> f64 {
        let (corners, diagonal, caps) =
            (self.weights.corners(), self.weights.diagonal::<L>(), self.weights.caps::<L>());
        let (rows, cols) = ((self.costs.len() / self.cols) as u32, self.cols as u32);
        // A cell outside the grid reads as a wall, with no branch.
        let cell = |cell: Point| {
            let is_inside = (cell.row < rows) & (cell.col < cols);
            let place = select_unpredictable(is_inside, cell.row.wrapping_mul(cols).wrapping_add(cell.col), 0) as usize;
            (place, select_unpredictable(is_inside, self.costs[place], L::FAR))
        };
        let (ranks, mut total) = (Direction::ALL.map(|step| preference.rank(step)), 0.0);
        while at != target {
            let ((here, own), mut ways, mut steps) = (cell(at), 0_u32, [L::default(); 8]);
            let mut try_step = |way: usize| {
                let next = at.step(Direction::ALL[way]);
                let ((there, cost), is_open) = (cell(next), |row, col| cell(Point::new(row, col)).1 < L::FAR);
                let passes = way < 4
                    || corners.is_some_and(|rule| rule.allow(is_open(at.row, next.col), is_open(next.row, at.col)));
                let step = match (L::IS_FLOAT, way < 4) {
                    (true, true) => cost.least(caps[0]) + own.least(caps[1]),
                    (true, false) => (cost.least(caps[0]) + own.least(caps[1])) * diagonal,
                    (false, true) => own,
                    (false, false) => own + diagonal,
                };
                let offer = ((self.sum)(there) + step).greatest((self.sum)(there) * L::RAISE);
                ways |= u32::from(passes & (cost < L::FAR) & (offer == (self.sum)(here))) << ranks[way];
                steps[ranks[way] % 8] = step;
            };
            (0..4).for_each(&mut try_step);
            if corners.is_some() {
                (4..8).for_each(try_step);
            }
            let rank = ways.trailing_zeros() as usize;
            path.push(preference.order()[rank]);
            (at, total) = (at.step(preference.order()[rank]), total + steps[rank].to_f64());
        }
        total
    }
}
