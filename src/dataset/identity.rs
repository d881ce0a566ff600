//! Hashes that tell whether two mazes, or two wall layouts, are the same. Their values never change.

use twox_hash::XxHash3_128;

use crate::grid::{CellCost, Grid, Maze, Point, with_cells};

/// The buffers of [`layout_hash`]. Keep one for each thread.
#[derive(Clone, Default)]
pub struct LayoutScratch {
    trimmed: Grid,
    transposed: Grid,
    canonical: Vec<u64>,
}

/// A hash of the walls and costs of `grid` that is the same for its eight turns and mirror images, and for any
/// thickness of solid border.
///
/// ```
/// use mazemill::Maze;
/// use mazemill::dataset::{LayoutScratch, layout_hash};
///
/// let hash = |text: &str| layout_hash(&text.parse::<Maze>().unwrap().grid, &mut LayoutScratch::default());
/// assert_eq!(hash("S.#\n..T"), hash("#.\nS.\nT."));
/// assert_ne!(hash("S.#\n..T"), hash("S#.\n..T"));
/// ```
pub fn layout_hash(grid: &Grid, scratch: &mut LayoutScratch) -> u128 {
    let LayoutScratch { trimmed, transposed, canonical } = scratch;
    let grid = grid.lattice().unwrap_or(grid);
    let corner = trim(grid, trimmed);
    if let Some(costs) = grid.costs() {
        let (size, pitch) = ([trimmed.rows(), trimmed.cols()], grid.cols() as usize);
        return with_cells!(costs.cells(), cells => cost_layout_hash(&cells[grid.index(corner)..], size, pitch, canonical));
    }
    let grid = &*trimmed;
    if grid.rows() >= grid.cols() {
        grid.transpose_into(transposed);
    }
    // The canonical image is no taller than it is wide, and of those its words sort first.
    let (first, second) = match grid.rows().cmp(&grid.cols()) {
        std::cmp::Ordering::Less => (grid, None),
        std::cmp::Ordering::Equal => (grid, Some(&*transposed)),
        std::cmp::Ordering::Greater => (&*transposed, None),
    };
    let mut least = Orientation { grid: first, flipped: false, mirrored: false };
    for grid in [first].into_iter().chain(second) {
        for (flipped, mirrored) in [(false, false), (false, true), (true, false), (true, true)] {
            let image = Orientation { grid, flipped, mirrored };
            if image != least && image.sorts_before(least) {
                least = image;
            }
        }
    }
    canonical.clear();
    for row in 0..first.rows() {
        canonical.extend((0..first.stride()).map(|index| least.word(row, index).to_le()));
    }
    XxHash3_128::oneshot_with_seed(pair(first.rows(), first.cols()), bytemuck::cast_slice(canonical))
}

/// [`layout_hash`] for the costs at the start of `cells`, whose rows are `pitch` apart. Walls are the cost 0.
fn cost_layout_hash(cells: &[impl CellCost], size: [u32; 2], pitch: usize, canonical: &mut Vec<u64>) -> u128 {
    // An axis is a count of cells, and the distance in memory from each to the next.
    let (down, across) = ((size[0] as usize, pitch), (size[1] as usize, 1));
    let image = |([outer, inner], [flipped, mirrored]): ([(usize, usize); 2], [bool; 2])| {
        let along = |(count, step): (usize, usize), is_reversed: bool| {
            (0..count).map(move |place| step * if is_reversed { count - 1 - place } else { place })
        };
        along(outer, flipped).flat_map(move |row| along(inner, mirrored).map(move |col| bits_of(cells[row + col])))
    };
    let axes = [[down, across], [across, down]].into_iter().filter(|[outer, inner]| outer.0 <= inner.0);
    let views =
        axes.flat_map(|axes| [[false, false], [false, true], [true, false], [true, true]].map(|turn| (axes, turn)));
    let least = views.min_by(|&one, &other| image(one).cmp(image(other))).expect("one side is no longer");
    canonical.clear();
    image(least).for_each(|bits| canonical.push(bits));
    XxHash3_128::oneshot_with_seed(!pair(size[0].min(size[1]), size[0].max(size[1])), bytemuck::cast_slice(canonical))
}

/// The same for equal costs, whatever their type.
#[inline(always)]
fn bits_of(cost: impl CellCost) -> u64 {
    cost.to_f64().to_bits().to_le()
}

/// A hash of the walls, the costs and the endpoints of `maze`, as they stand.
pub fn maze_hash(maze: &Maze) -> u128 {
    maze.targets.iter().fold(with_end(walls_hash(&maze.grid), &maze.source), with_end)
}

/// The first step of [`maze_hash`].
pub(super) fn walls_hash(grid: &Grid) -> u128 {
    let grid = grid.lattice().unwrap_or(grid);
    let walls = XxHash3_128::oneshot_with_seed(pair(grid.rows(), grid.cols()), bytemuck::cast_slice(grid.words()));
    grid.costs().map_or(walls, |costs| with_cells!(costs.cells(), cells => with_costs(walls, cells)))
}

fn with_costs(hash: u128, cells: &[impl CellCost]) -> u128 {
    const CELLS_PER_BLOCK: usize = 254;
    let mut block = [0; 2 + CELLS_PER_BLOCK];
    cells.chunks(CELLS_PER_BLOCK).fold(hash, |hash, cells| {
        (block[0], block[1]) = ((hash as u64).to_le(), ((hash >> 64) as u64).to_le());
        block[2..].iter_mut().zip(cells).for_each(|(bits, &cost)| *bits = bits_of(cost));
        XxHash3_128::oneshot(bytemuck::cast_slice(&block[..2 + cells.len()]))
    })
}

/// Each further step of [`maze_hash`].
pub(super) fn with_end(hash: u128, end: &Point) -> u128 {
    XxHash3_128::oneshot_with_seed(pair(end.row, end.col), &hash.to_le_bytes())
}

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// A grid seen upside down, right to left, or both. Images differ within a few words, so only the least is built.
#[derive(Clone, Copy)]
struct Orientation<'a> {
    grid: &'a Grid,
    flipped: bool,
    mirrored: bool,
}

impl PartialEq for Orientation<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.grid, other.grid) && (self.flipped, self.mirrored) == (other.flipped, other.mirrored)
    }
}

impl Orientation<'_> {
    #[inline(always)]
    fn word(self, row: u32, index: usize) -> u64 {
        let words = self.grid.row(if self.flipped { self.grid.rows() - 1 - row } else { row });
        if !self.mirrored {
            return words[index];
        }
        let (last, unused) = (words.len() - 1 - index, self.grid.cols().wrapping_neg() % u64::BITS);
        let before = last.checked_sub(1).map_or(0, |before| words[before]);
        (words[last] << unused | before.unbounded_shr(u64::BITS - unused)).reverse_bits()
    }

    fn sorts_before(self, other: Self) -> bool {
        for row in 0..self.grid.rows() {
            for index in 0..self.grid.stride() {
                let (own, others) = (self.word(row, index), other.word(row, index));
                if own != others {
                    return own < others;
                }
            }
        }
        false
    }
}

/// Cuts off the solid wall around the open cells. A maze of even size has a thicker border on two sides, which would
/// otherwise hide that it mirrors another. Returns the top left cell of what is left.
fn trim(grid: &Grid, out: &mut Grid) -> Point {
    let (mut top, mut bottom, mut left, mut right) = (u32::MAX, 0, u32::MAX, 0);
    for row in 0..grid.rows() {
        for (index, &word) in (0..).zip(grid.row(row)).filter(|(_, word)| **word != 0) {
            (top, bottom) = (top.min(row), row + 1);
            (left, right) = (left.min(64 * index + word.trailing_zeros()), right.max(64 * index + word.ilog2() + 1));
        }
    }
    grid.crop_walls_into(Point::new(top, left), [bottom.saturating_sub(top), right.saturating_sub(left)], out);
    Point::new(top, left)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layout_hash_follows_turns_and_mirrors_and_nothing_else() {
        let (mut rng, mut scratch) = (fastrand::Rng::with_seed(1), LayoutScratch::default());
        for (rows, cols) in [(1, 1), (1, 9), (5, 5), (31, 31), (32, 33), (64, 64), (65, 65), (3, 128), (130, 70)] {
            let mut grid = Grid::from_fn(rows, cols, |_| rng.bool()).unwrap();
            let hash = layout_hash(&grid, &mut scratch);
            for _ in 0..4 {
                let (rows, cols) = (grid.rows(), grid.cols());
                let mirrored = Grid::from_fn(rows, cols, |at| grid.is_open(Point::new(at.row, cols - 1 - at.col)));
                assert_eq!(layout_hash(&mirrored.unwrap(), &mut scratch), hash);
                grid = Grid::from_fn(cols, rows, |at| grid.is_open(Point::new(rows - 1 - at.col, at.row))).unwrap();
                assert_eq!(layout_hash(&grid, &mut scratch), hash);
            }
            let cell = Point::new(rng.u32(..rows), rng.u32(..cols));
            grid.set_open(cell, !grid.is_open(cell));
            assert_ne!(layout_hash(&grid, &mut scratch), hash);
        }
    }

    #[test]
    fn costs_are_part_of_a_layout_and_of_a_maze() {
        let (mut rng, rule) = (fastrand::Rng::with_seed(1), crate::CostRule::Enter);
        let with_costs = |rows, cols, cost: &dyn Fn(u32, u32) -> u8| {
            let cells = Vec::from_iter((0..rows * cols).map(|index| cost(index / cols, index % cols)));
            Grid::with_costs(rows, cols, rule, cells).unwrap()
        };
        let hash = |grid: &Grid| layout_hash(grid, &mut LayoutScratch::default());
        for (rows, cols) in [(1, 5), (6, 6), (30, 17)] {
            let cells = Vec::from_iter((0..rows * cols).map(|_| rng.u8(1..=9)));
            let cost = |row, col| if row < rows && col < cols { cells[(row * cols + col) as usize] } else { 0 };
            let grid = with_costs(rows, cols, &cost);
            let same = [
                with_costs(cols, rows, &|row, col| cost(col, row)),
                with_costs(cols, rows, &|row, col| cost(rows - 1 - col, row)),
                with_costs(rows, cols, &|row, col| cost(row, cols - 1 - col)),
                with_costs(rows + 3, cols + 2, &|row, col| cost(row.wrapping_sub(1), col.wrapping_sub(2))),
                Grid::with_costs(rows, cols, rule, Vec::from_iter(cells.iter().map(|&cost| f32::from(cost)))).unwrap(),
            ];
            assert!(same.iter().all(|other| hash(other) == hash(&grid)));
            let dearer = with_costs(rows, cols, &|row, col| cost(row, col) + u8::from((row, col) == (rows - 1, 2)));
            assert!(hash(&dearer) != hash(&grid) && walls_hash(&dearer) != walls_hash(&grid));
            assert_eq!(walls_hash(&same[4]), walls_hash(&grid));
        }
    }

    #[test]
    fn trimming_undoes_any_border() {
        let (mut rng, mut trimmed) = (fastrand::Rng::with_seed(1), Grid::default());
        for (cols, left) in [(1, 0), (30, 1), (64, 63), (70, 64), (130, 5)] {
            let grid = Grid::from_fn(4, cols, |at| at.row == 0 || at.col == 0 || rng.bool()).unwrap();
            let inner = |at: Point| Point::new(at.row.wrapping_sub(2), at.col.wrapping_sub(left));
            trim(&Grid::from_fn(9, cols + 100, |at| grid.is_open(inner(at))).unwrap(), &mut trimmed);
            assert_eq!(trimmed, grid);
        }
        trim(&Grid::new(3, 3).unwrap(), &mut trimmed);
        assert_eq!(trimmed.area(), 0);
    }
}
