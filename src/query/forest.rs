//! Maps without loops, where the one path between two cells climbs from each to their common ancestor.
//!
//! Each tree is cut into chains that follow its largest branches (a heavy-path decomposition). A climb changes chain
//! at most log n times, and the steps along a chain lie side by side in memory, so a path is a few copies.
//!
//! ```text
//!   0 1 2 3 4      Cells are numbered along their chains: 0 to 4, 5 to 6, and 7.
//!     5   7        The path from 6 to 7 climbs 6 5 to cell 1, runs down to cell 3, and then down the chain of 7.
//!     6
//! ```

use std::hint::select_unpredictable;

use crate::grid::{Direction, Distance, Grid, Point, Query};

const NONE: u32 = u32::MAX;

/// For four moves.
pub(super) struct Forest {
    /// Each cell's number, with a margin of walls all round.
    numbers: Vec<u32>,
    width: usize,
    /// Each number's chain. A chain is numbered after the one that it hangs from.
    chains: Vec<Chain>,
    /// The step into each number from its parent.
    down: Vec<Direction>,
    /// The step from each number to its parent, last number first.
    up: Vec<Direction>,
}

#[derive(Clone, Copy, Default)]
struct Chain {
    top: u32,
    /// The parent of the top, or [`NONE`] at a root.
    parent: u32,
}

/// A cell, in the order of a depth-first search.
#[derive(Clone, Copy)]
struct Visit {
    place: u32,
    parent: u32,
    step: Direction,
}

impl Forest {
    pub const WORK_PER_CELL: u64 = 30;

    /// The most memory that making one takes.
    pub fn bytes(area: usize, open_cells: u64) -> u64 {
        4 * area as u64 + 38 * open_cells
    }

    /// Nothing, if the grid has a loop.
    pub fn new(grid: &Grid) -> Option<Self> {
        let (cells, steps) = (grid.open_cells(), count_steps(grid));
        if steps >= cells {
            return None;
        }
        let width = grid.cols() as usize + 1;
        let mut forest = Self {
            numbers: vec![0; (grid.rows() as usize + 2) * width + 1],
            width,
            chains: vec![Chain::default(); cells],
            down: vec![Direction::Up; cells],
            up: Vec::new(),
        };
        let visits = forest.visit_all(grid, cells);
        let trees = visits.iter().filter(|visit| visit.parent == NONE).count();
        (steps + trees == cells).then(|| {
            forest.number(&visits);
            forest
        })
    }

    fn place(&self, cell: Point) -> usize {
        (cell.row as usize + 1) * self.width + cell.col as usize + 1
    }

    /// Every open cell, each after its parent. Until a cell is found, its number is [`NONE`].
    fn visit_all(&mut self, grid: &Grid, cells: usize) -> Vec<Visit> {
        grid.for_each_open(|cell| {
            let place = self.place(cell);
            self.numbers[place] = NONE;
        });
        let (mut visits, mut stack) = (Vec::with_capacity(cells), Vec::new());
        let offsets = [-(self.width as isize), self.width as isize, -1, 1];
        for root in 0..self.numbers.len() {
            if std::mem::take(&mut self.numbers[root]) == NONE {
                stack.push(Visit { place: root as u32, parent: NONE, step: Direction::Up });
            }
            while let Some(visit) = stack.pop() {
                for (offset, step) in offsets.into_iter().zip(Direction::ALL) {
                    let next = (visit.place as usize).wrapping_add_signed(offset);
                    if std::mem::take(&mut self.numbers[next]) == NONE {
                        stack.push(Visit { place: next as u32, parent: visits.len() as u32, step });
                    }
                }
                visits.push(visit);
            }
        }
        visits
    }

    fn number(&mut self, visits: &[Visit]) {
        // For each visit: the cells of its branch, the cells of its chain from there down, and its largest child.
        let (mut sizes, mut lengths) = (vec![1_u32; visits.len()], vec![1_u32; visits.len()]);
        let mut largest = vec![NONE; visits.len()];
        for (child, visit) in visits.iter().enumerate().rev().filter(|(_, visit)| visit.parent != NONE) {
            let parent = visit.parent as usize;
            sizes[parent] += sizes[child];
            if sizes.get(largest[parent] as usize).is_none_or(|&most| most < sizes[child]) {
                (largest[parent], lengths[parent]) = (child as u32, lengths[child] + 1);
            }
        }
        let (mut numbers, mut unused) = (sizes, 0);
        for (index, visit) in visits.iter().enumerate() {
            let parent = numbers.get(visit.parent as usize).copied().unwrap_or(NONE);
            let (number, chain) = if largest.get(visit.parent as usize) == Some(&(index as u32)) {
                (parent + 1, self.chains[parent as usize])
            } else {
                unused += lengths[index];
                let top = unused - lengths[index];
                (top, Chain { top, parent })
            };
            (numbers[index], self.numbers[visit.place as usize]) = (number, number);
            (self.chains[number as usize], self.down[number as usize]) = (chain, visit.step);
        }
        self.up = self.down.iter().rev().map(|step| step.reverse()).collect();
    }

    /// For open ends. Appends the path, if there is one.
    pub fn answer(&self, query: Query, path: Option<&mut Vec<Direction>>) -> Option<Distance> {
        let mut steps = 0;
        self.climb(query, |_, first, end| steps += end - first)?;
        if let Some(path) = path {
            let (mut front, mut back) = (path.len(), path.len() + steps);
            path.resize(back, Direction::Up);
            self.climb(query, |is_from_source, first, end| {
                if is_from_source {
                    path[front..][..end - first].copy_from_slice(&self.up[self.up.len() - end..][..end - first]);
                    front += end - first;
                } else {
                    back -= end - first;
                    path[back..][..end - first].copy_from_slice(&self.down[first..end]);
                }
            });
        }
        Some(Distance::from_steps(steps as u32))
    }

    /// Climbs from both ends until they meet, if they do. Tells `pass` which end leaves each run of numbers behind.
    #[inline(always)]
    fn climb(&self, query: Query, mut pass: impl FnMut(bool, usize, usize)) -> Option<()> {
        let [mut source, mut target] = [query.source, query.target].map(|end| self.numbers[self.place(end)]);
        loop {
            // The end with the higher number is on the later chain, or else lower down the same one.
            let (lower, upper, is_source) = (source.max(target), source.min(target), source > target);
            let chain = self.chains[lower as usize];
            if chain.top <= upper {
                pass(is_source, upper as usize + 1, lower as usize + 1);
                return Some(());
            }
            if chain.parent == NONE {
                return None;
            }
            pass(is_source, chain.top as usize, lower as usize + 1);
            (source, target) = select_unpredictable(is_source, (chain.parent, target), (source, chain.parent));
        }
    }
}

/// How many pairs of open cells share a side.
fn count_steps(grid: &Grid) -> usize {
    let (words, stride) = (grid.words(), grid.stride());
    let from_word = |at: usize| {
        let after = if (at + 1).is_multiple_of(stride) { 0 } else { words[at + 1] };
        let (right, below) = (words[at] >> 1 | after << 63, words.get(at + stride).copied().unwrap_or(0));
        ((words[at] & right).count_ones() + (words[at] & below).count_ones()) as usize
    };
    (0..words.len()).map(from_word).sum()
}
