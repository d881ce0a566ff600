//! Every shortest path at once: each cell's optimal moves, the cells on any such path, and how many there are.

use std::collections::BinaryHeap;

use crate::grid::{Corners, Cost, Direction, Field, Grid, Moves, Point};
use crate::simd::{InstructionSet, with_simd};

/// The planes here have a margin all round, so that a move is an offset and needs no test of the edges.
#[derive(Default)]
pub(super) struct Ties {
    pitch: usize,
    steps: Vec<u32>,
    diagonals: Vec<u32>,
    /// Where cells have costs, a number for each that sorts as its distance does. Otherwise empty.
    ranks: Vec<u64>,
    policy: Vec<u8>,
    on_path: Vec<u8>,
    /// The number of shortest paths from the source to each cell that is on one.
    counts: Vec<f64>,
    queue: Vec<u32>,
    heap: BinaryHeap<(u64, usize)>,
}

impl Ties {
    /// Finds the optimal moves of every cell, from the field that `grid` has under `moves`.
    pub fn find_policy(&mut self, set: InstructionSet, grid: &Grid, moves: Moves, field: &Field) {
        self.pitch = grid.cols() as usize + 1;
        self.ranks.clear();
        if !grid.is_plain() {
            return self.find_cheapest_moves(grid, moves, field);
        }
        add_margin(field.steps(), self.pitch, &mut self.steps);
        if moves.is_octile() {
            add_margin(&field.diagonals, self.pitch, &mut self.diagonals);
        }
        self.policy.clear();
        self.policy.resize(self.steps.len(), 0);
        with_simd!(set, _simd => {
            for (bit, &direction) in moves.directions().iter().enumerate() {
                self.mark_move(moves, direction, 1 << bit);
            }
        });
    }

    /// The same where cells have costs, or walls between them. Of `steps`, this leaves only which cells have a path.
    fn find_cheapest_moves(&mut self, grid: &Grid, moves: Moves, field: &Field) {
        let length = (grid.rows() as usize + 2) * self.pitch + 2;
        self.steps.clear();
        self.steps.resize(length, Field::NONE);
        self.policy.clear();
        self.policy.resize(length, 0);
        self.ranks.resize(length, 0);
        grid.for_each_open(|at| {
            let (cell, Some(cost)) = (self.cell(at), field.cost(at)) else { return };
            let steps = field.closer_steps(grid, moves, at);
            self.policy[cell] = steps.fold(0, |policy, step| policy | 1 << step.index());
            // Floats that are not negative sort as their bits do.
            self.ranks[cell] = if let Cost::Whole(sum) = cost { sum } else { cost.to_f64().to_bits() };
            self.steps[cell] = 0;
        });
    }

    fn cell(&self, point: Point) -> usize {
        (point.row as usize + 1) * self.pitch + point.col as usize + 1
    }

    /// Sets `bit` in the policy of the cells where `direction` is optimal, in loops that are vectorised.
    #[inline(always)]
    fn mark_move(&mut self, moves: Moves, direction: Direction, bit: u8) {
        let (first, (down, right)) = (self.pitch + 1, direction.offset());
        let length = self.steps.len() - 2 * first;
        let [next, side, other_side] = [(down, right), (down, 0), (0, right)]
            .map(|step| first.wrapping_add_signed(offset(self.pitch, step)))
            .map(|start| start..start + length);
        let (policy, here) = (&mut self.policy[first..][..length], first..first + length);
        for ((policy, &here), &next) in policy.iter_mut().zip(&self.steps[here.clone()]).zip(&self.steps[next.clone()])
        {
            *policy |= if (next != Field::NONE) & (next.wrapping_add(1) == here) { bit } else { 0 };
        }
        if moves.is_octile() {
            let cost = u32::from(direction.is_diagonal());
            for ((policy, &here), &next) in policy.iter_mut().zip(&self.diagonals[here]).zip(&self.diagonals[next]) {
                *policy &= if next.wrapping_add(cost) == here { u8::MAX } else { !bit };
            }
        }
        if let Some(corners) = moves.corners().filter(|&corners| corners != Corners::Cut && direction.is_diagonal()) {
            // Beside a cell that has a path, the open cells are those that have one too.
            for ((policy, &one), &other) in policy.iter_mut().zip(&self.steps[side]).zip(&self.steps[other_side]) {
                *policy &= if corners.allow(one != Field::NONE, other != Field::NONE) { u8::MAX } else { !bit };
            }
        }
    }

    /// Follows every optimal move from `source`, and returns the number of shortest paths.
    ///
    /// Each such move leaves one step fewer to go, so a queue finishes a cell's count before it passes it on. Where
    /// cells have costs, it takes a heap to find the farthest cell.
    pub fn follow_policy(&mut self, source: Option<Point>) -> f64 {
        self.on_path.clear();
        self.on_path.resize(self.steps.len(), 0);
        let start = source.map(|source| self.cell(source));
        let Some(start) = start.filter(|&start| self.steps[start] != Field::NONE) else { return 0.0 };
        self.counts.resize(self.counts.len().max(self.steps.len()), 0.0);
        self.queue.resize(self.queue.len().max(self.steps.len()), 0);
        let (on_path, counts, queue) = (&mut self.on_path[..], &mut self.counts[..], &mut self.queue[..]);
        let offsets = Direction::ALL.map(|direction| offset(self.pitch, direction.offset()));
        let (mut head, mut tail, mut total) = (0, 1, 0.0);
        (queue[0], on_path[start], counts[start]) = (start as u32, 1, 1.0);
        let mut in_heap = 0;
        while head < tail {
            let mut cell = queue[head] as usize;
            if !self.ranks.is_empty() {
                let new = &queue[std::mem::replace(&mut in_heap, tail)..tail];
                self.heap.extend(new.iter().map(|&cell| (self.ranks[cell as usize], cell as usize)));
                cell = self.heap.pop().expect("the heap has each cell that waits").1;
            }
            // Taking the count leaves the plane at zero for the next maze.
            let (count, mut moves) = (std::mem::take(&mut counts[cell]), self.policy[cell]);
            head += 1;
            if moves == 0 {
                total += count;
            }
            while moves != 0 {
                let next = cell.wrapping_add_signed(offsets[moves.trailing_zeros() as usize]);
                counts[next] += count;
                queue[tail] = next as u32;
                tail += usize::from(std::mem::replace(&mut on_path[next], 1) == 0);
                moves &= moves - 1;
            }
        }
        total
    }

    /// The rows that [`Self::find_policy`] found.
    pub fn policy(&self) -> impl Iterator<Item = &[u8]> {
        without_margin(&self.policy, self.pitch)
    }

    /// The rows of the cells that [`Self::follow_policy`] passed.
    pub fn optimal(&self) -> impl Iterator<Item = &[u8]> {
        without_margin(&self.on_path, self.pitch)
    }
}

#[inline(always)]
fn offset(pitch: usize, (down, right): (i32, i32)) -> isize {
    down as isize * pitch as isize + right as isize
}

fn add_margin(plane: &[u32], pitch: usize, out: &mut Vec<u32>) {
    let rows = plane.chunks_exact(pitch - 1);
    out.clear();
    out.resize((rows.len() + 2) * pitch + 2, Field::NONE);
    out[pitch + 1..].chunks_exact_mut(pitch).zip(rows).for_each(|(out, row)| out[..pitch - 1].copy_from_slice(row));
}

fn without_margin(plane: &[u8], pitch: usize) -> impl Iterator<Item = &[u8]> {
    plane[pitch + 1..plane.len() - pitch - 1].chunks_exact(pitch).map(move |row| &row[..pitch - 1])
}
