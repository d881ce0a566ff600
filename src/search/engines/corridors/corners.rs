//! Diagonal steps in corridors, which only cut the corners of the path.

use std::hint::select_unpredictable;

use crate::grid::Direction;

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
