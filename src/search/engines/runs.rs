//! Many fields of one grid at once, a target in each lane of a vector.
//!
//! A run is a stretch of open cells in a row. Each of its cells is lowered from the rows above and below, and the
//! result is carried along the run and back. The rows are swept down and up until nothing changes.
//!
//! ```text
//!   # 3 2 3 # # #      # 3 2 3 # # #      # 3 2 3 # # #
//!   . . . . . . #  ->  . 4 3 4 5 6 #  ->  5 4 3 4 5 6 #
//! ```
//!
//! One sweep takes in every path that does not turn back up, so open maps need few, and corridor mazes too many.

use std::hint::select_unpredictable;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::frame::Frame;
use crate::grid::{Corners, Field, Grid, Length, Point};
use crate::simd::{InstructionSet, Line, prefetch, with_simd};

pub const LANES: usize = 32;
/// The most memory that a cell takes: its lanes, its byte, and half a run.
pub const CELL_BYTES: usize = size_of::<Line>() + 1 + size_of::<Run>() / 2;

/// No path. Adding to it changes nothing.
const FAR: u16 = u16::MAX;

#[derive(Clone, Default)]
pub struct RunSweep {
    frame: Frame,
    /// The distances of each cell of the frame.
    table: Vec<Line>,
    runs: Vec<Run>,
    /// The rows of the frame, so one of walls at each end.
    rows: Vec<Row>,
    /// Whether it has given up before. It then does not try again.
    pub has_lost: bool,
}

#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// The columns of the run and one to each side, where a bit stands for a 64th of the width.
    columns: u64,
}

#[derive(Clone, Copy, Default)]
struct Row {
    first_run: usize,
    /// The columns where a row beside this one has changed.
    stale: u64,
}

impl RunSweep {
    /// Finds a field for each of at most [`LANES`] open targets. It gives up, and returns false, once a queue for each
    /// would have been sooner, or if a distance does not fit a lane.
    pub fn search(&mut self, set: InstructionSet, grid: &Grid, corners: Option<Corners>, targets: &[Point]) -> bool {
        self.load(set, grid);
        targets.iter().enumerate().for_each(|(lane, &target)| self.seed(lane, target));
        // A visit to a cell took 5 to 8 ns for all the lanes, and a queue takes 4 for one.
        let (open, budget) = (grid.open_cells(), grid.open_cells() * targets.len() * 2 / 3);
        let has_settled = match corners {
            None => with_simd!(set, simd => self.settle::<_, false>(simd, Corners::Cut, budget)),
            Some(corners) => with_simd!(set, simd => self.settle::<_, true>(simd, corners, budget)),
        };
        // Any longer distance has this one on its way.
        let has_longest =
            |line: &Line| cast_slice(&line.0).iter().fold(false, |any, &steps: &u16| any | (steps == FAR - 1));
        self.has_lost = !has_settled || open >= FAR.into() && self.table.iter().any(has_longest);
        !self.has_lost
    }

    /// Writes the field of each lane, without the distances past `limit`.
    pub fn write<T: Length>(&self, grid: &Grid, limit: u32, fields: &mut [&mut [T]]) {
        /// So many cells stay in the first cache while each of their lanes is picked out.
        const PIECE: usize = 128;
        let (limit, mut pairs) = (limit.min(u32::from(FAR) - 1), [0_u32; PIECE]);
        let pieces = self.frame.rows(&self.table).flat_map(|row| row[..grid.cols() as usize].chunks(PIECE));
        let mut first = 0;
        for piece in pieces {
            // Lanes are picked out two at a time, which halves the slow part.
            for (pair, fields) in fields.chunks_mut(2).enumerate() {
                pairs.iter_mut().zip(piece).for_each(|(two, line)| *two = cast_slice(&line.0)[pair % (LANES / 2)]);
                for (half, field) in fields.iter_mut().enumerate() {
                    // So many streams of output are more than the processor follows by itself.
                    let next = first + piece.len();
                    (next..next + piece.len())
                        .step_by(size_of::<Line>() / size_of::<T>())
                        .for_each(|at| prefetch(field, at));
                    let shift = 16 * (half ^ usize::from(cfg!(target_endian = "big")));
                    for (cell, two) in field[first..][..piece.len()].iter_mut().zip(&pairs) {
                        let steps = two >> shift & u32::from(FAR);
                        *cell = T::from_steps(if steps > limit { Field::NONE } else { steps });
                    }
                }
            }
            first += piece.len();
        }
    }

    fn load(&mut self, set: InstructionSet, grid: &Grid) {
        self.frame.load(set, grid, 1);
        self.table.clear();
        self.table.resize(self.frame.cells.len(), Line([u8::MAX; 64]));
        self.runs.clear();
        self.rows.clear();
        self.rows.push(Row::default());
        let per_bit = grid.cols() as usize / 64 + 1;
        for (row, cells) in (0..).zip(self.frame.rows(&self.frame.cells)) {
            self.rows.push(Row { first_run: self.runs.len(), stale: 0 });
            let (first, mut end) = (self.frame.cell(Point::new(row, 0)), 0);
            while let Some(walls) = memchr::memchr(1, &cells[end..]) {
                let start = end + walls;
                end = memchr::memchr(0, &cells[start..]).map_or(cells.len(), |length| start + length);
                let columns = u64::MAX << (start.saturating_sub(1) / per_bit) & u64::MAX >> (63 - end / per_bit);
                self.runs.push(Run { start: (first + start) as u32, end: (first + end) as u32, columns });
            }
        }
        self.rows.push(Row { first_run: self.runs.len(), stale: 0 });
    }

    /// Gives the run of `target` its distances.
    fn seed(&mut self, lane: usize, target: Point) {
        let cell = self.frame.cell(target);
        let run = self.runs[self.runs.partition_point(|run| run.end as usize <= cell)];
        for other in run.start as usize..run.end as usize {
            cast_slice_mut(&mut self.table[other].0)[lane] = other.abs_diff(cell).try_into().unwrap_or(FAR);
        }
        self.rows[target.row as usize].stale |= run.columns;
        self.rows[target.row as usize + 2].stale |= run.columns;
    }

    /// Returns whether all was settled within `budget` visits to a cell.
    #[inline(always)]
    fn settle<S: Simd, const DIAGONALS: bool>(&mut self, simd: S, corners: Corners, budget: usize) -> bool {
        /// Entering and leaving a run costs as much as this many cells.
        const RUN_VISITS: usize = 3;
        let (last, mut visits, mut is_upward) = (self.rows.len() - 2, 0, false);
        while visits <= budget {
            let mut has_changed = false;
            for turn in 0..last {
                let row = if is_upward { last - turn } else { turn + 1 };
                let (stale, mut changed) = (std::mem::take(&mut self.rows[row].stale), 0);
                if stale == 0 {
                    continue;
                }
                let runs = &self.runs[self.rows[row].first_run..self.rows[row + 1].first_run];
                visits += runs.len() / 4;
                for run in runs.iter().filter(|run| run.columns & stale != 0) {
                    let is_lower = lower::<S, DIAGONALS>(simd, &self.frame, &mut self.table, *run, corners);
                    changed |= select_unpredictable(is_lower, run.columns, 0);
                    visits += (run.end - run.start) as usize + RUN_VISITS;
                }
                self.rows[row - 1].stale |= changed;
                self.rows[row + 1].stale |= changed;
                has_changed |= changed != 0;
            }
            if !has_changed {
                return true;
            }
            (visits, is_upward) = (visits + last / 8, !is_upward);
        }
        false
    }
}

/// Lowers the cells of `run` from their neighbours. Returns whether any changed.
#[inline(always)]
fn lower<S: Simd, const DIAGONALS: bool>(
    simd: S,
    frame: &Frame,
    table: &mut [Line],
    run: Run,
    corners: Corners,
) -> bool {
    let (cells, offsets) = (run.start as usize..run.end as usize, frame.offsets());
    let (one, none) = (u16x32::splat(simd, 1), u16x32::splat(simd, 0));
    let (mut carried, mut changes) = (u16x32::splat(simd, FAR), none);
    for here in cells.clone() {
        let mut beside = u16x32::splat(simd, FAR);
        for direction in [0, 1, 4, 5, 6, 7].into_iter().take(if DIAGONALS { 6 } else { 2 }) {
            let [vertical, horizontal] = offsets(direction);
            let is_open = |offset: isize| frame.cells[here.wrapping_add_signed(offset)] != 0;
            let is_legal = direction < 4 || corners.allow(is_open(vertical), is_open(horizontal));
            let from = here.wrapping_add_signed(select_unpredictable(is_legal, vertical + horizontal, 0));
            beside = beside.min(u16x32::from_slice(simd, cast_slice(&table[from].0)));
        }
        let old = u16x32::from_slice(simd, cast_slice(&table[here].0));
        carried = beside.saturating_add(one).min(old).min(carried.saturating_add(one));
        changes |= carried ^ old;
        carried.store_slice(cast_slice_mut(&mut table[here].0));
    }
    if !changes.simd_ne(none).any_true() {
        return false;
    }
    for line in table[cells].iter_mut().rev() {
        carried = u16x32::from_slice(simd, cast_slice(&line.0)).min(carried.saturating_add(one));
        carried.store_slice(cast_slice_mut(&mut line.0));
    }
    true
}
