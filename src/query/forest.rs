//! Maps without loops, where the one path between two cells climbs from each to their common ancestor.
//!
//! Cells are numbered in the order of a depth-first search that takes the largest branch first. That cuts each tree
//! into chains of consecutive numbers (a heavy-path decomposition). A climb changes chain at most log n times, so a
//! path is a few copies.
//!
//! ```text
//!   0 1 2 3 4      The chains are 0 to 4, 5, and 6 to 7. The path from 7 to 5 climbs the chain of 6 and 7 to cell 1,
//!     6   5        runs down to cell 3, and goes on down the chain of 5.
//!     7
//! ```
//!
//! A distance needs no climb: the shallowest cell between two numbers is a child of their common ancestor.

use crate::grid::{Direction, Distance, Grid, Point, Query};

const NONE: u32 = u32::MAX;

/// For four moves.
pub(super) struct Forest {
    /// Each cell's number, with a margin of walls all round.
    numbers: Vec<u32>,
    width: usize,
    /// Each number's chain. A chain is numbered after the one that it hangs from.
    chains: Vec<Chain>,
    depths: Depths,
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
        4 * area as u64 + 48 * open_cells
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
            depths: Depths::default(),
            up: Vec::new(),
        };
        let visits = forest.visit_all(grid, cells);
        let trees = visits.iter().filter(|visit| visit.parent == NONE).count();
        (steps + trees == cells).then(|| {
            forest.number(visits);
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

    fn number(&mut self, visits: Vec<Visit>) {
        // For each visit: how many cells its branch has, and its largest child.
        let (mut sizes, mut largest) = (vec![1_u32; visits.len()], vec![NONE; visits.len()]);
        for (child, visit) in visits.iter().enumerate().rev().filter(|(_, visit)| visit.parent != NONE) {
            let parent = visit.parent as usize;
            sizes[parent] += sizes[child];
            if sizes.get(largest[parent] as usize).is_none_or(|&most| most < sizes[child]) {
                largest[parent] = child as u32;
            }
        }
        // For each visit: its number, and the end of the numbers that its smaller branches have not yet taken.
        let (mut numbers, mut depths) = (Vec::<[u32; 2]>::with_capacity(visits.len()), vec![0; visits.len()]);
        for (index, visit) in (0..).zip(visits) {
            let size = sizes[index as usize];
            let (number, parent) = match numbers.get_mut(visit.parent as usize) {
                None => (index, NONE),
                Some([parent, _]) if largest[visit.parent as usize] == index => (*parent + 1, *parent),
                Some([parent, end]) => {
                    *end -= size;
                    (*end, *parent)
                }
            };
            let goes_on = parent != NONE && number == parent + 1;
            self.chains[number as usize] =
                if goes_on { self.chains[parent as usize] } else { Chain { top: number, parent } };
            depths[number as usize] = depths.get(parent as usize).map_or(0, |depth| depth + 1);
            (self.numbers[visit.place as usize], self.down[number as usize]) = (number, visit.step);
            numbers.push([number, number + size]);
        }
        drop((sizes, largest, numbers));
        self.up = self.down.iter().rev().map(|step| step.reverse()).collect();
        self.depths = Depths::new(&depths);
    }

    /// For open ends. Appends the path, if there is one.
    #[inline]
    pub fn answer(&self, query: Query, path: Option<&mut Vec<Direction>>) -> Option<Distance> {
        let [source, target] = [self.numbers[self.place(query.source)], self.numbers[self.place(query.target)]];
        let steps = self.depths.steps_between(source.min(target) as usize, source.max(target) as usize)?;
        if let Some(path) = path {
            let start = path.len();
            path.resize(start + steps as usize, Direction::Up);
            self.climb(source, target, &mut path[start..]);
        }
        Some(Distance::from_steps(steps))
    }

    /// Fills `steps` from both ends, until the two climbs meet.
    fn climb(&self, mut source: u32, mut target: u32, mut steps: &mut [Direction]) {
        while !steps.is_empty() {
            // The end with the higher number is on the later chain, or else lower down the same one.
            let chain = self.chains[source.max(target) as usize];
            let (first, end) = (chain.top.max(source.min(target) + 1) as usize, source.max(target) as usize + 1);
            let leg;
            if source > target {
                (leg, steps) = steps.split_at_mut(end - first);
                leg.copy_from_slice(&self.up[self.up.len() - end..self.up.len() - first]);
                source = chain.parent;
            } else {
                (steps, leg) = steps.split_at_mut(steps.len() - (end - first));
                leg.copy_from_slice(&self.down[first..end]);
                target = chain.parent;
            }
        }
    }
}

/// Each number's depth in its tree, laid out so that the least depth of any range is a few loads.
#[derive(Default)]
struct Depths {
    cells: Vec<Depth>,
    /// At level `k`, the least depth in the 2^k blocks that start with each block.
    levels: Vec<Vec<u32>>,
}

#[derive(Clone, Copy)]
struct Depth {
    own: u32,
    /// The least depth in the cell's block, up to and with the cell.
    least_before: u32,
    /// The least depth in the rest of the block.
    least_after: u32,
}

impl Depths {
    const BLOCK: usize = 32;

    fn new(depths: &[u32]) -> Self {
        let mut cells = Vec::from_iter(depths.iter().map(|&own| Depth { own, least_before: own, least_after: NONE }));
        for block in cells.chunks_mut(Self::BLOCK) {
            for (forward, back) in (1..block.len()).zip((1..block.len()).rev()) {
                block[forward].least_before = block[forward].own.min(block[forward - 1].least_before);
                block[back - 1].least_after = block[back].own.min(block[back].least_after);
            }
        }
        let mut levels =
            vec![Vec::from_iter(cells.chunks(Self::BLOCK).map(|block| block[block.len() - 1].least_before))];
        while let Some(later) = levels[levels.len() - 1].get(1 << (levels.len() - 1)..) {
            levels.push(levels[levels.len() - 1].iter().zip(later).map(|(one, other)| *one.min(other)).collect());
        }
        Self { cells, levels }
    }

    /// The distance between two numbers in order. There is none if a root lies between them.
    #[inline]
    fn steps_between(&self, first: usize, last: usize) -> Option<u32> {
        let (from, to, blocks) = (self.cells[first], self.cells[last], first / Self::BLOCK + 1..last / Self::BLOCK);
        let mut least = from.least_after.min(to.least_before);
        if blocks.start > blocks.end {
            least = self.cells[first + 1..last + 1].iter().map(|cell| cell.own).min().unwrap_or(from.own + 1);
        } else if let Some(level) = blocks.len().checked_ilog2() {
            let spans = &self.levels[level as usize];
            least = least.min(spans[blocks.start]).min(spans[blocks.end - (1 << level)]);
        }
        let ancestor = least.checked_sub(1)?;
        Some((from.own - ancestor) + (to.own - ancestor))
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
