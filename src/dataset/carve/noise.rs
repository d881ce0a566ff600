//! Scattered walls, and the caves that they are smoothed into, 64 cells at a time.

use crate::dataset::{Random, Share};
use crate::grid::{Grid, columns_before};

const SMOOTHING_ROUNDS: usize = 4;

pub(super) fn scatter(grid: &mut Grid, walls: Share, random: &mut Random) {
    let (cols, stride) = (grid.cols() as usize, grid.stride());
    if cols <= 32 {
        for rows in grid.words_mut().chunks_mut(2) {
            let open = !random.coins(walls);
            rows.iter_mut().zip([open, open >> 32]).for_each(|(row, open)| *row = open & columns_before(cols, 0));
        }
        return;
    }
    for row in grid.words_mut().chunks_exact_mut(stride) {
        for (index, word) in row.iter_mut().enumerate() {
            *word = !random.coins(walls) & columns_before(cols, index);
        }
    }
}

/// Makes each cell like most of the nine around it, a few times over. Outside the grid is wall.
pub(super) fn smooth(grid: &mut Grid, sums: &mut Vec<[u64; 2]>) {
    let (stride, words) = (grid.stride(), grid.words_mut());
    sums.clear();
    sums.resize(words.len() + 2 * stride, [0; 2]);
    for _ in 0..SMOOTHING_ROUNDS {
        for (row, sums) in words.chunks_exact(stride).zip(sums[stride..].chunks_exact_mut(stride)) {
            for (index, (&word, sum)) in row.iter().zip(sums).enumerate() {
                let beside = |index: usize| row.get(index).copied().unwrap_or(0);
                *sum = add(word << 1 | beside(index.wrapping_sub(1)) >> 63, word, word >> 1 | beside(index + 1) << 63);
            }
        }
        for (index, word) in words.iter_mut().enumerate() {
            let (above, level, below) = (sums[index], sums[index + stride], sums[index + 2 * stride]);
            let ([one, two], [other_two, four]) =
                (add(above[0], level[0], below[0]), add(above[1], level[1], below[1]));
            *word = four & (one | two | other_two) | one & two & other_two;
        }
    }
}

/// The ones and the twos of a sum, in each of 64 columns.
#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> [u64; 2] {
    [a ^ b ^ c, a & b | c & (a ^ b)]
}
