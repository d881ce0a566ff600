//! Diagonal steps in corridors, which only cut the corners of the path.

use std::hint::select_unpredictable;

use crate::grid::{Direction, Grid};
use crate::simd::{InstructionSet, with_simd};

/// Whether any two by two cells are all open, which is the least loop there is.
#[inline]
pub fn has_open_square(set: InstructionSet, grid: &Grid) -> bool {
    any_square(set, grid, |[a, b], [c, d]| a & b & c & d)
}

/// Whether two open cells touch only at a corner. A diagonal step could pass there, and no corridor does.
#[inline]
pub fn has_diagonal_gap(set: InstructionSet, grid: &Grid) -> bool {
    any_square(set, grid, |[a, b], [c, d]| (a ^ b) & (a ^ c) & (b ^ d))
}

/// `test` takes the upper and the lower pair of 64 squares. The end of a row counts as touching the start of the next,
/// which at worst finds a square that is not there.
#[inline(always)]
fn any_square(set: InstructionSet, grid: &Grid, test: impl Fn([u64; 2], [u64; 2]) -> u64) -> bool {
    const WORDS_PER_TEST: usize = 16;
    let pair = |word: u64, next: u64| [word, word >> 1 | next << 63];
    let (words, stride) = (grid.words(), grid.stride());
    let Some(last) = words.len().checked_sub(stride + 1) else { return false };
    with_simd!(set, _simd => {
        for start in (0..last).step_by(WORDS_PER_TEST) {
            let (count, mut found) = (WORDS_PER_TEST.min(last - start), 0);
            let (upper, lower) = (&words[start..][..=count], &words[start + stride..][..=count]);
            for i in 0..count {
                found |= test(pair(upper[i], upper[i + 1]), pair(lower[i], lower[i + 1]));
            }
            if found != 0 {
                return true;
            }
        }
        test(pair(words[last], words[last + 1]), pair(words[last + stride], 0)) != 0
    })
}

/// Each pair of steps from the last to the first, and whether they are joined into a diagonal.
#[inline(always)]
fn joins(straight: &[Direction]) -> impl Iterator<Item = ([Direction; 2], bool)> {
    let mut is_joined = false;
    straight.array_windows().rev().map(move |&[step, later]| {
        is_joined = !is_joined & (step != later);
        ([step, later], is_joined)
    })
}

/// How many steps [`cut_corners`] saves.
pub fn corners_to_cut(straight: &[Direction]) -> u32 {
    joins(straight).map(|(_, is_joined)| u32::from(is_joined)).sum()
}

/// Appends the `straight` steps to `path`, with the two steps of each turn joined into a diagonal, and returns how many
/// that makes. In a staircase the later steps are joined first, which gives the path that prefers straight steps.
///
/// ```text
///   R D R D R  ->  R C C
/// ```
pub fn cut_corners(straight: &[Direction], path: &mut Vec<Direction>) -> u32 {
    /// The lowest bits of the sum of two letters tell the four turns apart.
    const DIAGONALS: [Direction; 8] = {
        use Direction::*;
        let (mut table, mut i) = ([Up; 8], 0);
        let turns = [[Up, Left, UpLeft], [Up, Right, UpRight], [Down, Left, DownLeft], [Down, Right, DownRight]];
        while i < turns.len() {
            table[(turns[i][0].letter() + turns[i][1].letter()) as usize % 8] = turns[i][2];
            i += 1;
        }
        table
    };
    let Some(&last) = straight.last() else { return 0 };
    let start = path.len();
    path.resize(start + straight.len(), last);
    let (steps, mut first) = (&mut path[start..], straight.len() - 1);
    for ([step, later], is_joined) in joins(straight) {
        first -= usize::from(!is_joined);
        steps[first] =
            select_unpredictable(is_joined, DIAGONALS[usize::from(step.letter() + later.letter()) % 8], step);
    }
    path.drain(start..start + first);
    (straight.len() - first) as u32
}
