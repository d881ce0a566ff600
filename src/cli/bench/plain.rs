//! The search that anyone would write first: the yardstick for speed, and the check on answers.

use std::collections::VecDeque;

use crate::grid::{Answer, Distance, Maze, Moves, Point};

/// A queue BFS that reuses its buffers. With a second queue for steps of √2 it is Dijkstra's algorithm.
#[derive(Default)]
pub(super) struct PlainSearch {
    /// A byte a cell, with a wall all round.
    open: Vec<bool>,
    best: Vec<u64>,
    queues: [VecDeque<(Distance, usize)>; 2],
}

impl PlainSearch {
    pub fn solve(&mut self, maze: &Maze, moves: Moves) -> Answer {
        let Maze { grid, source, targets } = maze;
        if !grid.is_open(*source) || !targets.iter().any(|&target| grid.is_open(target)) {
            return Answer::Blocked;
        }
        let width = grid.cols() as usize + 2;
        let index = |at: Point| (at.row as usize + 1) * width + at.col as usize + 1;
        self.open.clear();
        self.open.resize((grid.rows() as usize + 2) * width, false);
        grid.for_each_open(|at| self.open[index(at)] = true);
        self.best.clear();
        self.best.resize(self.open.len(), u64::MAX);
        self.queues.iter_mut().for_each(VecDeque::clear);
        self.queues[0].push_back((Distance::default(), index(*source)));
        self.best[index(*source)] = 0;
        while let Some((distance, cell)) = self.pop_nearest() {
            if targets.iter().any(|&target| index(target) == cell) {
                return Answer::Found(distance);
            }
            for direction in moves.directions() {
                let (down, right) = direction.offset();
                let sides = [down as isize * width as isize, right as isize].map(|step| cell.wrapping_add_signed(step));
                let next = sides[0].wrapping_add_signed(right as isize);
                let passes =
                    || moves.corners().is_some_and(|rule| rule.allow(self.open[sides[0]], self.open[sides[1]]));
                if self.open[next] && (!direction.is_diagonal() || passes()) {
                    let diagonal = u32::from(moves.is_octile() && direction.is_diagonal());
                    let further = distance + Distance { unit: 1 - diagonal, diagonal };
                    if further.rank() < self.best[next] {
                        self.best[next] = further.rank();
                        self.queues[diagonal as usize].push_back((further, next));
                    }
                }
            }
        }
        Answer::Unreachable
    }

    fn pop_nearest(&mut self) -> Option<(Distance, usize)> {
        let [straight, diagonal] = &mut self.queues;
        let is_diagonal = diagonal.front().is_some_and(|first| straight.front().is_none_or(|other| first < other));
        if is_diagonal { diagonal.pop_front() } else { straight.pop_front() }
    }
}
