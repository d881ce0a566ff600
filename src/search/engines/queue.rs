//! Fields of large grids, by a branch-free queue BFS. A field has a number for every cell, so bits gain nothing here.

use std::hint::select_unpredictable;

use super::frame::Frame;
use crate::grid::{Corners, Direction, Field, Grid, Point};
use crate::simd::InstructionSet;

const OPEN: u8 = 1;
const UNSEEN: u8 = 2;

#[derive(Clone, Default)]
pub struct Queue {
    frame: Frame,
    queue: Vec<u32>,
    steps: Vec<u32>,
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
        let frame = &mut self.frame;
        frame.load(set, grid, OPEN | UNSEEN);
        self.steps.clear();
        self.steps.resize(frame.cells.len(), Field::NONE);
        self.queue.resize(self.queue.len().max(frame.cells.len()), 0);
        let mut seeds = 0;
        for &target in targets.iter().filter(|&&target| grid.is_open(target)) {
            let cell = frame.cell(target);
            self.queue[seeds] = cell as u32;
            seeds += usize::from(std::mem::replace(&mut frame.cells[cell], OPEN) != OPEN);
        }
        match corners {
            None => self.search::<4>(seeds, Corners::Cut),
            Some(Corners::Cut) => self.search::<8>(seeds, Corners::Cut),
            Some(corners) => self.search::<8>(seeds, corners),
        }
        field.reshape(grid, 0);
        for (row, steps) in self.frame.rows(&self.steps).zip(field.steps.chunks_exact_mut(grid.cols().max(1) as usize))
        {
            steps.copy_from_slice(row);
        }
    }

    /// One loop runs over all levels: those of a corridor maze hold a few cells each, and their ends would mispredict.
    #[inline(always)]
    fn search<const MOVES: usize>(&mut self, seeds: usize, corners: Corners) {
        let offsets = self.frame.offsets();
        let (cells, queue, steps) = (&mut self.frame.cells[..], &mut self.queue[..], &mut self.steps[..]);
        let (mut head, mut tail, mut level, mut level_end) = (0, seeds, 0, seeds);
        while head < tail {
            level += u32::from(head == level_end);
            level_end = select_unpredictable(head == level_end, tail, level_end);
            let here = queue[head] as usize;
            (steps[here], head) = (level, head + 1);
            for (index, direction) in Direction::ALL[..MOVES].iter().enumerate() {
                let [vertical, horizontal] = offsets(index);
                let is_open = |offset: isize| cells[here.wrapping_add_signed(offset)] != 0;
                let is_legal = !direction.is_diagonal() || corners.allow(is_open(vertical), is_open(horizontal));
                let next = here.wrapping_add_signed(vertical + horizontal);
                let claimed = cells[next] & (u8::from(is_legal) * UNSEEN);
                cells[next] ^= claimed;
                queue[tail] = next as u32;
                tail += usize::from(claimed / UNSEEN);
            }
        }
    }
}
