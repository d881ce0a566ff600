//! Finding a small set of cells that splits a region evenly.
//!
//! Along each axis a step changes a cell's place by at most one. So the cells at one place that have a step to the
//! next are a separator.

use super::graph::NOWHERE;
use super::parts::Region;

// A cell's links are in the order `UDLRQEZC`.
const DOWN: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;
const UP_RIGHT: usize = 5;
const DOWN_LEFT: usize = 6;
const DOWN_RIGHT: usize = 7;

#[derive(Clone, Copy)]
enum Axis {
    /// Levels of a BFS, which follow the shape of the region.
    Level,
    Row,
    Column,
    /// With four moves only: a diagonal step would skip a place.
    Falling,
    Rising,
}

const AXES: [Axis; 5] = [Axis::Level, Axis::Row, Axis::Column, Axis::Falling, Axis::Rising];

/// For one place on each axis, the cells that are there, and how many of them have a step to the next place.
type Counts = [[u32; 2]; AXES.len()];

/// The separator with the least cost for how evenly it splits. `overhead` is the cost of one more split, in hubs.
pub(super) fn separator<const K: usize>(region: Region<K>, overhead: usize) -> Vec<u32> {
    let axes = if K == 4 { &AXES[..] } else { &AXES[..Axis::Falling as usize] };
    let reach = span(region);
    let mut counts = vec![Counts::default(); (2 * reach + 1).max(region.level_ends.len())];
    each_cell(region, reach, |_, places| {
        for (axis, &(place, leads_on)) in places[..axes.len()].iter().enumerate() {
            let [cells, hubs] = &mut counts[place][axis];
            (*cells, *hubs) = (*cells + 1, *hubs + u32::from(leads_on));
        }
    });
    let (axis, place) = cheapest_cut(&counts, axes.len(), region.links.len() - 1, overhead);
    let mut hubs = Vec::new();
    each_cell(region, reach, |cell, places| hubs.extend((places[axis] == (place, true)).then_some(cell)));
    // Hubs that share a vector should be near each other, since their waves then travel together.
    if !matches!(axes[axis], Axis::Level) {
        hubs.sort_unstable_by_key(|&hub| region.points[hub as usize]);
    }
    hubs
}

/// The axis and the place with the fewest hubs for each pair of cells that they divide.
fn cheapest_cut(counts: &[Counts], axes: usize, all_cells: usize, overhead: usize) -> (usize, usize) {
    let (mut cheapest, mut least_cost) = ((0, 0), f64::INFINITY);
    for axis in 0..axes {
        let mut up_to = 0.0;
        let places = counts.iter().map(|counts| counts[axis]).enumerate();
        for (place, [cells, hubs]) in places.filter(|&(_, [cells, _])| cells > 0) {
            up_to += f64::from(cells);
            let before = up_to - f64::from(hubs) / 2.0;
            let cost = (f64::from(hubs) + overhead as f64) / (before * (all_cells as f64 - before));
            if hubs > 0 && cost < least_cost {
                (cheapest, least_cost) = ((axis, place), cost);
            }
        }
    }
    cheapest
}

/// The furthest that a cell is from the first, in rows plus columns.
fn span<const K: usize>(region: Region<K>) -> usize {
    let first = region.points[1];
    region.points[1..].iter().map(|at| at.row.abs_diff(first.row) + at.col.abs_diff(first.col)).max().unwrap_or(0)
        as usize
}

/// Gives each cell's place on each [`Axis`], and whether it has a step to the next place.
#[inline(always)]
fn each_cell<const K: usize>(region: Region<K>, reach: usize, mut visit: impl FnMut(u32, [(usize, bool); AXES.len()])) {
    let (first, mut start) = (region.points[1], 1);
    for (level, &end) in region.level_ends.iter().enumerate() {
        for cell in start..end {
            let (links, at) = (&region.links[cell as usize], region.points[cell as usize]);
            let (row, col) = (at.row as isize - first.row as isize, at.col as isize - first.col as isize);
            let has = |directions: &[usize]| {
                directions.iter().filter_map(|&i| links.get(i)).fold(0, |any, next| any | next) != NOWHERE
            };
            let place = |offset: isize| reach.wrapping_add_signed(offset);
            let places = [
                (level, links.iter().fold(0, |last, &next| last.max(next)) >= end),
                (place(row), has(&[DOWN, DOWN_LEFT, DOWN_RIGHT])),
                (place(col), has(&[RIGHT, UP_RIGHT, DOWN_RIGHT])),
                (place(row + col), has(&[DOWN, RIGHT])),
                (place(row - col), has(&[DOWN, LEFT])),
            ];
            visit(cell, places);
        }
        start = end;
    }
}
