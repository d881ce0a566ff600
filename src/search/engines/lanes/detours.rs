//! Searching mazes by their detours, each maze in one lane.
//!
//! A maze's target lies ahead of its source: down and to the right with four moves, or more down than across with
//! eight. Steps ahead are then free, and any other costs what it adds to the straight distance.
//!
//! ```text
//!   four moves     eight moves
//!     . 2 .          2 2 2
//!     2 s 0          1 s 1
//!     . 0 .          0 0 0
//! ```
//!
//! One pass from the top row to the bottom takes every free step there is. So the passes number the detours, which in
//! an open maze are few, where a flood's levels number the steps.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::mirror::LaneEnds;
use crate::search::engines::bitboard::{Bitboard, Lanes};
use crate::search::engines::rule::MoveRule;
use crate::simd::Line;

/// After this many passes of full height, a flood of each maze that is left costs less than going on.
const MAX_PASSES: u32 = 24;
/// A flood of one maze costs about three passes, and the last maze left needs more than that on average.
pub const MAX_UNFINISHED: u32 = 1;

/// Line `r` holds row `r` of every maze. There is room for a row of walls after the last.
pub type Plane = [Line; 65];

/// The buffers of a search.
pub struct Detours {
    /// The cells that the last two passes reached.
    reached: [Plane; 2],
    targets: Plane,
}

/// How far a search got. A set of lanes is a bit each, and a lane that is in neither set has no path.
pub struct Outcome {
    /// The work done, in passes of full height: 32 rows, or 64 in lanes of that width.
    pub passes: u32,
    pub arrived: u32,
    pub unfinished: u32,
    /// The distance in each lane that has arrived.
    pub steps: Line,
}

impl Default for Detours {
    fn default() -> Self {
        Self { reached: [[Line::zeroed(); _]; 2], targets: [Line::zeroed(); _] }
    }
}

impl Detours {
    /// Searches the `unfinished` lanes of `open`, whose last row is walls. `steps` are the straight distances.
    #[inline(always)]
    pub fn search<R: MoveRule, S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        open: &[Line],
        ends: LaneEnds<V>,
        mut steps: V,
        mut unfinished: u32,
    ) -> Outcome {
        let ([last, before], targets) = (&mut self.reached, &mut self.targets[..open.len()]);
        let (mut last, mut before) = (&mut last[..open.len()], &mut before[..open.len()]);
        // Without diagonals no pass reads the one before last, so only the row of walls must be cleared.
        before[if R::DIAGONALS { 0 } else { open.len() - 1 }..].fill(Line::zeroed());
        let (detour, nothing) = (V::repeat(simd, if R::DIAGONALS { 1 } else { 2 }), V::repeat(simd, 0));
        let (mut found, mut rows) = (first_pass::<R, S, V>(simd, open, ends, last, targets), open.len() as u32);
        loop {
            let passes = rows / Bitboard::<S, V, 1>::COLS.max(32);
            let is_missed = found.simd_eq(nothing);
            let arrived = !is_missed.to_bitmask() as u32;
            unfinished &= !arrived;
            if unfinished.count_ones() <= MAX_UNFINISHED || passes >= MAX_PASSES {
                return Outcome { passes, arrived, unfinished, steps: steps.to_line() };
            }
            let grown;
            (found, grown) = next_pass::<R, S, V>(simd, open, targets, last, before);
            unfinished &= grown.simd_ne(nothing).to_bitmask() as u32;
            (steps, rows) = (is_missed.select(steps + detour, steps), rows + open.len() as u32);
            std::mem::swap(&mut last, &mut before);
        }
    }
}

/// Fills in `targets`, and as `reached` the cells that free steps lead to. Returns the targets among those.
#[inline(always)]
fn first_pass<R: MoveRule, S: Simd, V: Lanes<S>>(
    simd: S,
    open: &[Line],
    ends: LaneEnds<V>,
    reached: &mut [Line],
    targets: &mut [Line],
) -> V {
    let (nothing, one) = (V::repeat(simd, 0), V::repeat(simd, 1));
    let (mut above, mut open_above, mut found, mut row) = (nothing, nothing, nothing, nothing);
    for ((open, reached), targets) in open.iter().zip(reached).zip(targets) {
        let source = row.simd_eq(ends.rows[0]).select(one << ends.cols[0], nothing);
        let target = row.simd_eq(ends.rows[1]).select(one << ends.cols[1], nothing);
        let open = V::from_line(simd, open);
        let stepped = step::<R, S, V>(simd, [above, nothing, nothing], [open_above, open, nothing]);
        (above, open_above) = (run_ahead::<R, S, V>(stepped | source, open), open);
        (*reached, *targets) = (above.to_line(), target.to_line());
        (found, row) = (found | (above & target), row + one);
    }
    found
}

/// Replaces `before` with the cells of one detour more than `last`. Returns the targets among those, and some cells
/// in each lane that may yet grow.
///
/// A row is stepped into from three passes: this one above it, the last one beside it, and below it whichever pass a
/// step up is paid from.
#[inline(always)]
fn next_pass<R: MoveRule, S: Simd, V: Lanes<S>>(
    simd: S,
    open: &[Line],
    targets: &[Line],
    last: &[Line],
    before: &mut [Line],
) -> (V, V) {
    let nothing = V::repeat(simd, 0);
    let (mut above, mut open_above, mut found, mut grown) = (nothing, nothing, nothing, nothing);
    let (targets, last, before) = (&targets[..open.len()], &last[..open.len()], &mut before[..open.len()]);
    for row in 0..open.len() - 1 {
        let paid_from: &[Line] = if R::DIAGONALS { before } else { last };
        let (old, below) = (V::from_line(simd, &paid_from[row]), V::from_line(simd, &paid_from[row + 1]));
        let terrain = [open_above, V::from_line(simd, &open[row]), V::from_line(simd, &open[row + 1])];
        let stepped = step::<R, S, V>(simd, [above, V::from_line(simd, &last[row]), below], terrain);
        (above, open_above) = (run_ahead::<R, S, V>(stepped, terrain[1]), terrain[1]);
        (found, grown) = (found | (above & V::from_line(simd, &targets[row])), grown | (above ^ old));
        before[row] = above.to_line();
    }
    (found, grown)
}

/// The middle one of three rows, after a step. A bitboard of three vectors moves its outer ones into the middle one
/// lane for lane, and the compiler drops the work on the other two.
#[inline(always)]
fn step<R: MoveRule, S: Simd, V: Lanes<S>>(simd: S, reached: [V; 3], open: [V; 3]) -> V {
    R::spread(Bitboard { simd, vectors: reached }, [Bitboard { simd, vectors: open }; 2]).vectors[1]
}

/// Takes the free steps within a row: with four moves, all those to the right. The carry of a sum runs along a row to
/// its next wall. Column 0 is drawn on the left.
///
/// ```text
///   open            1 1 1 1 . 1
///   reached         . 1 . . . .
///   open + reached  1 . . . 1 1
///   result          . 1 1 1 . .
/// ```
#[inline(always)]
fn run_ahead<R: MoveRule, S: Simd, V: Lanes<S>>(reached: V, open: V) -> V {
    if R::DIAGONALS { reached } else { reached | (open & !(open + reached)) }
}
