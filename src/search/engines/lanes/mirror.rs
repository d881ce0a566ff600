//! Mirroring each maze of a batch so that its target lies ahead of its source. Steps cost the same both ways, so the
//! two ends may change places too.

use fearless_simd::prelude::*;

use crate::search::engines::bitboard::Lanes;
use crate::simd::Line;

/// The ends of every maze, one in each lane. The source comes first.
#[derive(Clone, Copy)]
pub struct LaneEnds<V> {
    pub rows: [V; 2],
    pub cols: [V; 2],
}

/// Puts each target below and right of its source. Returns the distances with four moves and no walls.
#[inline(always)]
pub fn down_right<S: Simd, V: Lanes<S>>(simd: S, rows: &mut [Line], ends: &mut LaneEnds<V>) -> V {
    let goes_left = ends.cols[0].simd_gt(ends.cols[1]);
    (ends.rows, ends.cols) = (swapped::<S, V>(goes_left, ends.rows), swapped::<S, V>(goes_left, ends.cols));
    let (climbs, bottom) = (ends.rows[0].simd_gt(ends.rows[1]), V::repeat(simd, rows.len() as u64 - 1));
    for row in &mut ends.rows {
        *row = climbs.select(bottom - *row, *row);
    }
    let (upper, lower) = rows.split_at_mut(rows.len() / 2);
    for (upper, lower) in upper.iter_mut().zip(lower.iter_mut().rev()) {
        let [above, below] = swapped::<S, V>(climbs, [V::from_line(simd, upper), V::from_line(simd, lower)]);
        (*upper, *lower) = (above.to_line(), below.to_line());
    }
    (ends.rows[1] - ends.rows[0]) + (ends.cols[1] - ends.cols[0])
}

/// Puts each target more below its source than beside it. Returns the distances with eight moves and no walls.
///
/// `rows` must number a power of two, and no fewer than the columns.
#[inline(always)]
pub fn downward<S: Simd, V: Lanes<S>>(simd: S, rows: &mut [Line], ends: &mut LaneEnds<V>) -> V {
    let is_across = apart::<S, V>(ends.cols).simd_gt(apart::<S, V>(ends.rows));
    for (row, col) in ends.rows.iter_mut().zip(&mut ends.cols) {
        [*row, *col] = swapped::<S, V>(is_across, [*row, *col]);
    }
    transpose::<S, V>(simd, rows, is_across);
    let climbs = ends.rows[0].simd_gt(ends.rows[1]);
    (ends.rows, ends.cols) = (swapped::<S, V>(climbs, ends.rows), swapped::<S, V>(climbs, ends.cols));
    ends.rows[1] - ends.rows[0]
}

/// Swaps the off-diagonal quarters of every square in the `chosen` lanes, from the whole maze down to squares of 2×2.
///
/// ```text
///   a B      a C
///   C d  ->  B d
/// ```
#[inline(always)]
fn transpose<S: Simd, V: Lanes<S>>(simd: S, rows: &mut [Line], chosen: V::Mask) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = chosen.select(V::repeat(simd, u64::MAX / ((1 << half) + 1)), V::repeat(simd, 0));
        for square in rows.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let (above, below) = (V::from_line(simd, upper), V::from_line(simd, lower));
                let difference = ((above >> half as u32) ^ below) & left_halves;
                (*upper, *lower) = ((above ^ (difference << half as u32)).to_line(), (below ^ difference).to_line());
            }
        }
    }
}

#[inline(always)]
fn swapped<S: Simd, V: Lanes<S>>(chosen: V::Mask, [one, other]: [V; 2]) -> [V; 2] {
    [chosen.select(other, one), chosen.select(one, other)]
}

#[inline(always)]
fn apart<S: Simd, V: Lanes<S>>([one, other]: [V; 2]) -> V {
    one.max(other) - one.min(other)
}
