//! Which cells are connected, found a run of open cells at a time.

use std::hint::select_unpredictable;

use crate::grid::{Corners, Direction, Grid, Moves, Point};

pub(crate) struct Components {
    /// For each word of the grid, the cells that start a run, and how many runs start before it.
    starts: Vec<(u64, u32)>,
    /// For each run, the first run of its component.
    roots: Vec<u32>,
    stride: usize,
}

impl Components {
    pub fn new(grid: &Grid, corners: Option<Corners>) -> Self {
        if grid.lattice().is_some() {
            return Self::between_walls(grid);
        }
        let (words, stride) = (grid.words(), grid.stride());
        let left_of =
            |words: &[u64], at: usize| words[at] << 1 | if at.is_multiple_of(stride) { 0 } else { words[at - 1] >> 63 };
        let mut all = Self::of_runs(grid, |at| words[at] & !left_of(words, at));
        for at in stride..words.len() {
            let (here, above) = (words[at], words[at - stride]);
            let (left, above_left) = (left_of(words, at), left_of(words, at - stride));
            // Runs are joined once, where they first overlap. Only a diagonal between two walls joins any others.
            let squeezes = if corners == Some(Corners::Cut) { u64::MAX } else { 0 };
            let joins = [
                (here & above & !(left & above_left), 0, 0),
                (here & above_left & !(left | above) & squeezes, 0, 1),
                (left & above & !(here | above_left) & squeezes, 1, 0),
            ];
            for (mut bits, back_here, back_above) in joins {
                while bits != 0 {
                    let bit = 64 * at + bits.trailing_zeros() as usize;
                    all.join(all.run_at(bit - back_here), all.run_at(bit - 64 * stride - back_above));
                    bits &= bits - 1;
                }
            }
        }
        all.rooted()
    }

    /// Where walls lie between cells, a run also ends at each of those.
    fn between_walls(grid: &Grid) -> Self {
        let joined = |step| {
            let is_joined = |cell| grid.is_open(cell) && Moves::Four.allow(grid, cell, step);
            Grid::from_fn(grid.rows(), grid.cols(), is_joined).expect("the grid has this size")
        };
        let (left, pitch) = (joined(Direction::Left), 64 * grid.stride());
        let mut all = Self::of_runs(grid, |at| grid.words()[at] & !left.words()[at]);
        joined(Direction::Up).for_each_open(|cell| {
            let bit = cell.row as usize * pitch + cell.col as usize;
            all.join(all.run_at(bit), all.run_at(bit - pitch));
        });
        all.rooted()
    }

    /// Runs that are not yet joined, given the cells that start one in each word.
    fn of_runs(grid: &Grid, starts_in: impl Fn(usize) -> u64) -> Self {
        let mut runs = 0;
        let starts = (0..grid.words().len()).map(starts_in).map(|starts| {
            runs += starts.count_ones();
            (starts, runs - starts.count_ones())
        });
        Self { starts: starts.collect(), roots: (0..runs).collect(), stride: grid.stride() }
    }

    fn rooted(mut self) -> Self {
        for run in 0..self.roots.len() {
            self.roots[run] = self.roots[self.roots[run] as usize];
        }
        self
    }

    /// For open cells.
    pub fn connects(&self, a: Point, b: Point) -> bool {
        self.root(a) == self.root(b)
    }

    /// Whether no component of `grid` has more cells than that of the open `cell`.
    pub fn is_in_largest(&self, grid: &Grid, cell: Point) -> bool {
        let mut sizes = vec![0_u32; self.roots.len()];
        grid.for_each_open(|open| sizes[self.root(open) as usize] += 1);
        sizes.iter().all(|&size| size <= sizes[self.root(cell) as usize])
    }

    /// Numbers the cells of `grid` in `out`: walls 0, and components from 1 in reading order. Returns the last number.
    pub fn label(mut self, grid: &Grid, out: &mut [i32]) -> u32 {
        let mut count = 0;
        for run in 0..self.roots.len() {
            let root = self.roots[run] as usize;
            count += u32::from(root == run);
            self.roots[run] = select_unpredictable(root == run, count, self.roots[root]);
        }
        // A wall before the first run looks up the run before that.
        self.roots.insert(0, 0);
        let pieces = out.chunks_mut(grid.cols().max(1) as usize).flat_map(|row| row.chunks_mut(64));
        for ((cells, &(mut open)), &(mut starts, before)) in pieces.zip(grid.words()).zip(&self.starts) {
            let mut run = before as usize;
            for cell in cells {
                run += (starts & 1) as usize;
                *cell = select_unpredictable(open & 1 == 1, self.roots[run].cast_signed(), 0);
                (open, starts) = (open >> 1, starts >> 1);
            }
        }
        count
    }

    fn root(&self, cell: Point) -> u32 {
        self.roots[self.run_at(64 * cell.row as usize * self.stride + cell.col as usize) as usize]
    }

    fn run_at(&self, bit: usize) -> u32 {
        let (starts, before) = self.starts[bit / 64];
        before + (starts << (63 - bit % 64)).count_ones() - 1
    }

    /// A run always points at an earlier one, so one pass in order then finds every root.
    fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|mut run| {
            while self.roots[run as usize] != run {
                self.roots[run as usize] = self.roots[self.roots[run as usize] as usize];
                run = self.roots[run as usize];
            }
            run
        });
        self.roots[a.max(b) as usize] = a.min(b);
    }
}
