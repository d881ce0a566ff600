//! Octile fields, by Dijkstra's algorithm with buckets in place of a heap.
//!
//! A bucket holds the cells whose distances have one whole part. No step costs less than 1, so none of them can shorten
//! another's way and their order does not matter. No step costs 2, so three buckets are in use at a time.

use std::hint::select_unpredictable;

use super::frame::Frame;
use crate::grid::{Corners, Distance, Field, Grid, Point};
use crate::simd::InstructionSet;

const STRAIGHT: u64 = Distance::from_steps(1).rank();
const DIAGONAL: u64 = Distance { unit: 0, diagonal: 1 }.rank();
const UNREACHED: u64 = u64::MAX;

/// The cell that a step leads to, and whether the step is legal.
type Step = (usize, bool);

#[derive(Clone, Default)]
pub struct Dijkstra {
    frame: Frame,
    /// The rank of each cell's distance.
    ranks: Vec<u64>,
    /// The nearest first.
    buckets: [Bucket; 3],
}

/// A list of cells with room after it, so that a cell can be added or not with no branch.
#[derive(Clone, Default)]
struct Bucket {
    cells: Vec<u32>,
    count: usize,
}

impl Bucket {
    fn make_room(&mut self, more: usize) {
        self.cells.resize(self.cells.len().max(self.count + more), 0);
    }

    /// Lowers each of four cells to `rank` if its step is legal, and adds those that were past `limit`, the bucket's end.
    #[inline(always)]
    fn offer(&mut self, ranks: &mut [u64], steps: [Step; 4], rank: u64, limit: u64) {
        let (room, mut added) = (&mut self.cells[self.count..][..4], 0);
        for (cell, is_legal) in steps {
            let known = ranks[cell];
            ranks[cell] = known.min(select_unpredictable(is_legal, rank, UNREACHED));
            room[added % 4] = cell as u32;
            added += usize::from(is_legal & (known >= limit));
        }
        self.count += added;
    }
}

impl Dijkstra {
    pub fn field(&mut self, set: InstructionSet, grid: &Grid, corners: Corners, targets: &[Point], field: &mut Field) {
        self.search(set, grid, corners, targets, |_, _, _, _| {});
        self.write_field(grid, field);
    }

    /// As [`Self::field`], and tells `visit` of each cell that has a path, by its place in reading order, with the
    /// places of the neighbours that begin its shortest paths. Those have all been visited before it.
    pub fn field_with_ways(
        &mut self,
        set: InstructionSet,
        grid: &Grid,
        corners: Corners,
        targets: &[Point],
        field: &mut Field,
        mut visit: impl FnMut(usize, &[usize]),
    ) {
        self.search(set, grid, corners, targets, |frame, ranks, here, steps| {
            let (unframe, mut ways, mut count) = (frame.unframe(), [0; 8], 0);
            for (index, (cell, is_legal)) in steps.into_iter().enumerate() {
                ways[count] = cell;
                let cost = if index < 4 { STRAIGHT } else { DIAGONAL };
                count += usize::from(is_legal & (ranks[cell].saturating_add(cost) == ranks[here]));
            }
            ways[..count].iter_mut().for_each(|way| *way = unframe(*way));
            visit(unframe(here), &ways[..count]);
        });
        self.write_field(grid, field);
    }

    #[inline(always)]
    fn search(
        &mut self,
        set: InstructionSet,
        grid: &Grid,
        corners: Corners,
        targets: &[Point],
        mut settled: impl FnMut(&Frame, &[u64], usize, [Step; 8]),
    ) {
        self.frame.load(set, grid, 1);
        self.ranks.clear();
        self.ranks.resize(self.frame.cells.len(), UNREACHED);
        // Every search starts from the same order, so that each bucket grows to the same size again.
        let (mut buckets, mut limit) = (self.buckets.each_mut(), STRAIGHT);
        for &target in targets.iter().filter(|&&target| grid.is_open(target)) {
            let cell = self.frame.cell(target);
            buckets[0].make_room(4);
            buckets[0].offer(&mut self.ranks, [(cell, true); 4], 0, limit);
        }
        while buckets[0].count + buckets[1].count > 0 {
            settle_nearest(&self.frame, &mut self.ranks, &mut buckets, corners, limit, &mut settled);
            buckets.rotate_left(1);
            limit += STRAIGHT;
        }
    }

    fn write_field(&self, grid: &Grid, field: &mut Field) {
        field.reshape(grid, 0);
        field.diagonals.resize(grid.area(), 0);
        let mut cells = field.steps.iter_mut().zip(&mut field.diagonals);
        for row in self.frame.rows(&self.ranks) {
            for (&rank, (steps, diagonals)) in row.iter().zip(&mut cells) {
                let distance = Distance::from_rank(select_unpredictable(rank == UNREACHED, 0, rank));
                *steps = select_unpredictable(rank == UNREACHED, Field::NONE, distance.steps());
                *diagonals = distance.diagonal;
            }
        }
    }
}

/// Takes every step from the cells of the first bucket, which ends at `limit`, tells `settled` of each, and empties it.
fn settle_nearest(
    frame: &Frame,
    ranks: &mut [u64],
    buckets: &mut [&mut Bucket; 3],
    corners: Corners,
    limit: u64,
    settled: &mut impl FnMut(&Frame, &[u64], usize, [Step; 8]),
) {
    let ([nearest, later @ ..], offsets) = (buckets, frame.offsets());
    let count = std::mem::take(&mut nearest.count);
    later.iter_mut().for_each(|bucket| bucket.make_room(8 * count));
    for here in nearest.cells[..count].iter().map(|&cell| cell as usize) {
        let rank = ranks[here];
        // This cell has since been offered a shorter way, and was settled with the bucket before.
        if rank < limit - STRAIGHT {
            continue;
        }
        let is_open = |offset: isize| frame.cells[here.wrapping_add_signed(offset)] != 0;
        let step = |direction: usize| {
            let [vertical, horizontal] = offsets(direction);
            let passes = direction < 4 || corners.allow(is_open(vertical), is_open(horizontal));
            (here.wrapping_add_signed(vertical + horizontal), passes & is_open(vertical + horizontal))
        };
        settled(frame, ranks, here, std::array::from_fn(step));
        later[0].offer(ranks, [step(0), step(1), step(2), step(3)], rank + STRAIGHT, limit + STRAIGHT);
        let skips = rank + DIAGONAL >= limit + STRAIGHT;
        let (diagonals, limit) = ([step(4), step(5), step(6), step(7)], limit + (1 + u64::from(skips)) * STRAIGHT);
        later[usize::from(skips)].offer(ranks, diagonals, rank + DIAGONAL, limit);
    }
}
