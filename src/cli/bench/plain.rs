//! The search that anyone would write first: the yardstick for speed, and the check on answers.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::grid::{Answer, Cost, Distance, Maze, Moves, Point};

/// A queue BFS that reuses its buffers. With a second queue for steps of √2 it is Dijkstra's algorithm.
#[derive(Default)]
pub(super) struct PlainSearch {
    /// A byte a cell, with a wall all round.
    open: Vec<bool>,
    best: Vec<u64>,
    queues: [VecDeque<(Distance, usize)>; 2],
    costs: Vec<Cost>,
    heap: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

impl PlainSearch {
    pub fn solve(&mut self, maze: &Maze, moves: Moves) -> Answer<Cost> {
        let Maze { grid, source, targets } = maze;
        if !grid.is_open(*source) || !targets.iter().any(|&target| grid.is_open(target)) {
            return Answer::Blocked;
        }
        if grid.is_plain() { self.by_queue(maze, moves).into() } else { self.by_heap(maze, moves) }
    }

    /// Dijkstra's algorithm, for costs and for walls between cells.
    fn by_heap(&mut self, Maze { grid, source, targets }: &Maze, moves: Moves) -> Answer<Cost> {
        self.best.clear();
        self.best.resize(grid.area(), u64::MAX);
        self.costs.resize(grid.area(), Cost::default());
        self.heap.clear();
        self.heap.push(Reverse((0, source.row, source.col)));
        (self.best[grid.index(*source)], self.costs[grid.index(*source)]) = (0, Cost::default());
        while let Some(Reverse((rank, row, col))) = self.heap.pop() {
            let at = Point::new(row, col);
            if rank > self.best[grid.index(at)] {
                continue;
            }
            let cost = self.costs[grid.index(at)];
            if targets.contains(&at) {
                return Answer::Found(cost);
            }
            for &direction in moves.directions() {
                let Some(step) = grid.step_cost(moves, at, direction) else { continue };
                let (next, further) = (at.step(direction), cost + step);
                // Floats that are not negative order as their bits do.
                let rank = further.whole().unwrap_or(further.to_f64().to_bits());
                if rank < self.best[grid.index(next)] {
                    (self.best[grid.index(next)], self.costs[grid.index(next)]) = (rank, further);
                    self.heap.push(Reverse((rank, next.row, next.col)));
                }
            }
        }
        Answer::Unreachable
    }

    fn by_queue(&mut self, Maze { grid, source, targets }: &Maze, moves: Moves) -> Answer {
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
