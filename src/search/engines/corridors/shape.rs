//! Telling from its cells whether a grid is made of corridors.

use crate::grid::Grid;
use crate::simd::{InstructionSet, with_simd};

/// A quick guess that the cells have no loop: no two by two are all open, and there are fewer pairs of open neighbours
/// than open cells. An open grid fails within a few words.
#[inline]
pub fn is_thin_tree(set: InstructionSet, grid: &Grid) -> bool {
    let (words, stride) = (grid.words(), grid.stride());
    !any_square(set, grid, |[a, b], [c, d]| a & b & c & d)
        && with_simd!(set, _simd => {
            let mut surplus = 0;
            for (&word, &below) in words.iter().zip(&words[stride..]) {
                // A run of cells in a row has one cell more than it has pairs.
                surplus += i64::from((word & !(word >> 1)).count_ones()) - i64::from((word & below).count_ones());
            }
            surplus + i64::from(grid.cols()) > 0
        })
}

/// Whether two open cells touch only at a corner. A diagonal step could pass there, and no corridor does.
#[inline]
pub fn has_diagonal_gap(set: InstructionSet, grid: &Grid) -> bool {
    any_square(set, grid, |[a, b], [c, d]| (a ^ b) & (a ^ c) & (b ^ d))
}

/// `test` takes the upper and the lower pair of cells of 64 squares.
#[inline(always)]
fn any_square(set: InstructionSet, grid: &Grid, test: impl Fn([u64; 2], [u64; 2]) -> u64) -> bool {
    const WORDS_PER_TEST: usize = 16;
    let pair = |word: u64, next: u64| [word, word >> 1 | next << 63];
    let (words, stride) = (grid.words(), grid.stride());
    let Some(last) = words.len().checked_sub(stride + 1) else { return false };
    let is_in_word = |at: usize| {
        let pair_at =
            |word: usize| pair(words[word], if (at + 1).is_multiple_of(stride) { 0 } else { words[word + 1] });
        test(pair_at(at), pair_at(at + stride)) != 0
    };
    with_simd!(set, _simd => {
        for start in (0..last).step_by(WORDS_PER_TEST) {
            let (count, mut found) = (WORDS_PER_TEST.min(last - start), 0);
            let (upper, lower) = (&words[start..][..=count], &words[start + stride..][..=count]);
            for i in 0..count {
                found |= test(pair(upper[i], upper[i + 1]), pair(lower[i], lower[i + 1]));
            }
            // That loop joins the end of each row to the start of the next, so what it finds needs a second look.
            if found != 0 && (start..start + count).any(is_in_word) {
                return true;
            }
        }
        is_in_word(last)
    })
}
