//! Fields of large grids, by a branch-free queue BFS. A field has a number for every cell, so bits gain nothing here.

use crate::grid::{Corners, Direction, Field, Grid, Point};

const OPEN: u8 = 1;
const UNSEEN: u8 = 2;

#[derive(Clone, Default)]
pub(super) struct Queue {
    /// A byte a cell, with a wall all round so that no step needs a test of the edges.
    cells: Vec<u8>,
    queue: Vec<u32>,
    steps: Vec<u32>,
}

impl Queue {
    /// Without `corners`, there are no diagonals.
    pub fn field(&mut self, grid: &Grid, corners: Option<Corners>, targets: &[Point], field: &mut Field) {
        let (cols, width) = (grid.cols() as usize, grid.cols() as usize + 1);
        let cell = |point: Point| (point.row as usize + 1) * width + point.col as usize + 1;
        self.cells.clear();
        self.cells.resize((grid.rows() as usize + 2) * width + 1, 0);
        for row in 0..grid.rows() {
            let bytes = &mut self.cells[cell(Point::new(row, 0))..][..cols];
            for (bytes, word) in bytes.chunks_mut(64).zip(grid.row(row)) {
                bytes.iter_mut().enumerate().for_each(|(i, byte)| *byte = (word >> i & 1) as u8 * (OPEN | UNSEEN));
            }
        }
        self.steps.clear();
        self.steps.resize(self.cells.len(), Field::NONE);
        self.queue.resize(self.queue.len().max(self.cells.len()), 0);
        let mut seeds = 0;
        for &target in targets.iter().filter(|&&target| grid.is_open(target)) {
            self.queue[seeds] = cell(target) as u32;
            seeds += usize::from(std::mem::replace(&mut self.cells[cell(target)], OPEN) != OPEN);
        }
        match corners {
            None => self.search::<4>(width, seeds, Corners::Cut),
            Some(corners) => self.search::<8>(width, seeds, corners),
        }
        field.reshape(grid, 0);
        for row in (0..grid.rows()).map(|row| Point::new(row, 0)) {
            let index = field.index(row);
            field.steps[index..][..cols].copy_from_slice(&self.steps[cell(row)..][..cols]);
        }
    }

    fn search<const MOVES: usize>(&mut self, width: usize, seeds: usize, corners: Corners) {
        let (cells, queue, steps) = (&mut self.cells[..], &mut self.queue[..], &mut self.steps[..]);
        let (mut head, mut tail, mut level) = (0, seeds, 0);
        while head < tail {
            let this_level = head..tail;
            head = tail;
            for i in this_level {
                let here = queue[i] as usize;
                steps[here] = level;
                for direction in &Direction::ALL[..MOVES] {
                    let (down, right) = direction.offset();
                    let along_col = here.wrapping_add_signed(down as isize * width as isize);
                    let (along_row, next) =
                        (here.wrapping_add_signed(right as isize), along_col.wrapping_add_signed(right as isize));
                    let legal = !direction.is_diagonal() || corners.allow(cells[along_row] != 0, cells[along_col] != 0);
                    let claimed = cells[next] & (u8::from(legal) * UNSEEN);
                    cells[next] ^= claimed;
                    queue[tail] = next as u32;
                    tail += usize::from(claimed / UNSEEN);
                }
            }
            level += 1;
        }
    }
}
