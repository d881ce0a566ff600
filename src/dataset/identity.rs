//! Hashes that tell whether two mazes, or two wall layouts, are the same. Their values never change.

use twox_hash::XxHash3_128;

use crate::grid::{Grid, Maze, Point};

/// The buffers of [`layout_hash`]. Keep one for each thread.
#[derive(Clone, Default)]
pub struct LayoutScratch {
    transposed: Grid,
    canonical: Vec<u64>,
}

/// A hash of the walls of `grid` that is the same for its eight turns and mirror images.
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
    let LayoutScratch { transposed, canonical } = scratch;
    if grid.rows() >= grid.cols() {
        transpose(grid, transposed);
    }
    // The canonical image is no taller than it is wide, and of those its words sort first.
    let (first, second) = match grid.rows().cmp(&grid.cols()) {
        std::cmp::Ordering::Less => (grid, None),
        std::cmp::Ordering::Equal => (grid, Some(&*transposed)),
        std::cmp::Ordering::Greater => (&*transposed, None),
    };
    let mut least = Image { grid: first, flipped: false, mirrored: false };
    for grid in [first].into_iter().chain(second) {
        for (flipped, mirrored) in [(false, false), (false, true), (true, false), (true, true)] {
            let image = Image { grid, flipped, mirrored };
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

/// A hash of the walls and the endpoints of `maze`, as they stand.
pub fn maze_hash(maze: &Maze) -> u128 {
    let Maze { grid, source, targets } = maze;
    let walls = XxHash3_128::oneshot_with_seed(pair(grid.rows(), grid.cols()), bytemuck::cast_slice(grid.words()));
    let with_end =
        |hash: u128, end: &Point| XxHash3_128::oneshot_with_seed(pair(end.row, end.col), &hash.to_le_bytes());
    targets.iter().fold(with_end(walls, source), with_end)
}

fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// A grid seen upside down, right to left, or both. Images differ within a few words, so only the least is built.
#[derive(Clone, Copy)]
struct Image<'a> {
    grid: &'a Grid,
    flipped: bool,
    mirrored: bool,
}

impl PartialEq for Image<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.grid, other.grid) && (self.flipped, self.mirrored) == (other.flipped, other.mirrored)
    }
}

impl Image<'_> {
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

fn transpose(grid: &Grid, out: &mut Grid) {
    let (rows, cols, stride) = (grid.rows() as usize, grid.cols() as usize, grid.stride());
    let (words, out_stride) = (grid.words(), rows.div_ceil(64));
    let out = out.reshape(cols as u64, rows as u64).expect("the limits are symmetric");
    for top in (0..rows).step_by(64) {
        for left in (0..cols).step_by(64) {
            let (mut block, height, width) = ([0; 64], (rows - top).min(64), (cols - left).min(64));
            (0..height).for_each(|row| block[row] = words[(top + row) * stride + left / 64]);
            if height.max(width) <= 32 {
                transpose_block::<32>(block.first_chunk_mut().expect("half of the block"));
            } else {
                transpose_block(&mut block);
            }
            (0..width).for_each(|col| out[(left + col) * out_stride + top / 64] = block[col]);
        }
    }
}

/// Swaps the off-diagonal quarters of every square, from the whole block down to squares of 2×2.
///
/// ```text
///   a B      a C
///   C d  ->  B d
/// ```
#[inline(always)]
fn transpose_block<const SIDE: usize>(block: &mut [u64; SIDE]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = u64::MAX / ((1 << half) + 1);
        for square in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> half ^ *lower) & left_halves;
                *upper ^= difference << half;
                *lower ^= difference;
            }
        }
    }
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
}
