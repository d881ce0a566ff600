//! Fields of large grids, by a branch-free queue BFS. A field has a number for every cell, so bits gain nothing here.

use std::hint::select_unpredictable;

use super::frame::Frame;
use crate::grid::{Corners, Direction, Field, Grid, Point};
use crate::simd::InstructionSet;

const UNSEEN: u8 = 1;
/// Kept only where a diagonal step must look at the cells beside it. Elsewhere a seen cell is as good as a wall.
const OPEN: u8 = 2;

#[derive(Clone, Default)]
pub struct Queue {
    frame: Frame,
    /// Each entry is a cell in the low half, and the number of its nearest target in the high half.
    queue: Vec<u64>,
}

impl Queue {
    /// Without `corners`, there are no diagonals.
    pub fn field(
        &mut self,
        set: InstructionSet,
        grid: &Grid,
        corners: Option<Corners>,
        targets: &[Point],
        field: &mut Field,
    ) {
        field.reshape(grid, 0);
        let steps = &mut field.steps[..grid.area()];
        steps.fill(Field::NONE);
        self.search(set, grid, corners, targets, u32::MAX, |cell, level, _| steps[cell] = level);
    }

    /// Tells `visit` of each cell within `limit` steps: its place in reading order, its steps, and its nearest target.
    /// The targets enter in order, so each level is sorted by target and the first one wins a tie.
    #[inline(always)]
    pub fn search(
        &mut self,
        set: InstructionSet,
        grid: &Grid,
        corners: Option<Corners>,
        targets: &[Point],
        limit: u32,
        visit: impl FnMut(usize, u32, u32),
    ) {
        let minds_corners = corners.is_some_and(|corners| corners != Corners::Cut);
        self.frame.load(set, grid, if minds_corners { OPEN | UNSEEN } else { UNSEEN });
        let seeds = self.start(grid, targets);
        match corners {
            None => self.spread::<4>(seeds, Corners::Cut, limit, visit),
            Some(Corners::Cut) => self.spread::<8>(seeds, Corners::Cut, limit, visit),
            Some(corners) => self.spread::<8>(seeds, corners, limit, visit),
        }
    }

    /// Returns the length of the queue.
    fn start(&mut self, grid: &Grid, targets: &[Point]) -> usize {
        /// The queue moves back to its start whenever it reaches its end, so it stays in the cache.
        const LEAST_ROOM: usize = 1 << 11;
        self.queue.resize(self.queue.len().max(LEAST_ROOM + targets.len()), 0);
        let mut seeds = 0;
        for (number, &target) in (0_u64..).zip(targets).filter(|&(_, &target)| grid.is_open(target)) {
            let cell = self.frame.cell(target);
            self.queue[seeds] = number << 32 | cell as u64;
            seeds += usize::from(claim(&mut self.frame.cells[cell], true));
        }
        seeds
    }

    /// One loop runs over all levels: those of a corridor maze hold a few cells each, and their ends would mispredict.
    #[inline(always)]
    fn spread<const MOVES: usize>(
        &mut self,
        seeds: usize,
        corners: Corners,
        limit: u32,
        mut visit: impl FnMut(usize, u32, u32),
    ) {
        let (offsets, unframe) = (self.frame.offsets(), self.frame.unframe());
        let (cells, mut queue) = (&mut self.frame.cells[..], &mut self.queue[..]);
        let (mut head, mut tail, mut level, mut level_end) = (0, seeds, 0, seeds);
        while head < tail {
            level += u32::from(head == level_end);
            level_end = select_unpredictable(head == level_end, tail, level_end);
            if level > limit {
                break;
            }
            let Some((waiting, room)) = queue.split_at_mut_checked(tail).filter(|(_, room)| room.len() >= MOVES) else {
                queue = move_back(&mut self.queue, head, tail);
                (head, tail, level_end) = (0, tail - head, level_end - head);
                continue;
            };
            let (entry, mut added) = (waiting[head], 0);
            let here = entry as u32 as usize;
            visit(unframe(here), level, (entry >> 32) as u32);
            for (index, direction) in Direction::ALL[..MOVES].iter().enumerate() {
                let [vertical, horizontal] = offsets(index);
                let is_open = |offset: isize| cells[here.wrapping_add_signed(offset)] != 0;
                let is_legal = !direction.is_diagonal() || corners.allow(is_open(vertical), is_open(horizontal));
                let next = &mut cells[here.wrapping_add_signed(vertical + horizontal)];
                let claimed = if corners == Corners::Cut { std::mem::take(next) } else { claim(next, is_legal) };
                room[added % MOVES] = entry.wrapping_add_signed((vertical + horizontal) as i64);
                added += usize::from(claimed);
            }
            (head, tail) = (head + 1, tail + added);
        }
    }
}

/// Marks an unseen cell as seen if the step to it `is_legal`. Returns 1 if it did, and otherwise 0.
#[inline(always)]
fn claim(cell: &mut u8, is_legal: bool) -> u8 {
    let claimed = *cell & (u8::from(is_legal) * UNSEEN);
    *cell ^= claimed;
    claimed
}

/// Moves the entries from `head` to `tail` to the start, with room for several times as many after them.
#[cold]
fn move_back(queue: &mut Vec<u64>, head: usize, tail: usize) -> &mut [u64] {
    queue.copy_within(head..tail, 0);
    queue.resize(queue.len().max(8 * (tail - head)), 0);
    queue
}
