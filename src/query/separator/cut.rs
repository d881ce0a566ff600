//! Finding a small set of cells that splits a region evenly.
//!
//! Along each axis a step changes a cell's place by at most one. So the cells at one place that have a step to the
//! next are a separator.

use super::graph::NOWHERE;
use super::parts::Region;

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

/// The separator with the least cost for how evenly it splits. `overhead` is the cost of one more split, in hubs.
pub(super) fn separator<const K: usize>(region: Region<K>, overhead: usize) -> Vec<u32> {
    let axes = [Axis::Level, Axis::Row, Axis::Column, Axis::Falling, Axis::Rising];
    let axes = &axes[..if K == 4 { 5 } else { 3 }];
    let reach = span(region);
    let mut counts = vec![[[0_u32; 2]; 5]; (2 * reach + 1).max(region.level_ends.len())];
    each_cell(region, reach, |_, places| {
        for (axis, &(place, leads_on)) in places[..axes.len()].iter().enumerate() {
            let [cells, hubs] = &mut counts[place][axis];
            (*cells, *hubs) = (*cells + 1, *hubs + u32::from(leads_on));
        }
    });
    let (total, mut best) = ((region.links.len() - 1) as f64, (f64::INFINITY, 0, 0));
    for axis in 0..axes.len() {
        let mut up_to = 0.0;
        for (place, [cells, hubs]) in
            counts.iter().map(|counts| counts[axis]).enumerate().filter(|(_, counts)| counts[0] > 0)
        {
            up_to += f64::from(cells);
            let before = up_to - f64::from(hubs) / 2.0;
            let cost = (f64::from(hubs) + overhead as f64) / (before * (total - before));
            if hubs > 0 && cost < best.0 {
                best = (cost, axis, place);
            }
        }
    }
    let mut hubs = Vec::new();
    each_cell(region, reach, |cell, places| hubs.extend((places[best.1] == (best.2, true)).then_some(cell)));
    // Hubs that share a vector should be near each other, since their waves then travel together.
    if matches!(axes[best.1], Axis::Level) {
        return hubs;
    }
    hubs.sort_unstable_by_key(|&hub| region.points[hub as usize]);
    hubs
}

/// The furthest that a cell is from the first, in rows plus columns.
fn span<const K: usize>(region: Region<K>) -> usize {
    let first = region.points[1];
    region.points[1..].iter().map(|at| at.row.abs_diff(first.row) + at.col.abs_diff(first.col)).max().unwrap_or(0)
        as usize
}

/// Gives each cell's place on each [`Axis`], and whether it has a step to the next place.
#[inline(always)]
fn each_cell<const K: usize>(region: Region<K>, reach: usize, mut visit: impl FnMut(u32, [(usize, bool); 5])) {
    let (first, mut start) = (region.points[1], 1);
    for (level, &end) in region.level_ends.iter().enumerate() {
        for cell in start..end {
            let (links, at) = (&region.links[cell as usize], region.points[cell as usize]);
            let (row, col) = (at.row as isize - first.row as isize, at.col as isize - first.col as isize);
            // Directions are indices into `UDLRQEZC`.
            let has = |directions: &[usize]| {
                directions.iter().filter_map(|&i| links.get(i)).fold(0, |any, next| any | next) != NOWHERE
            };
            let place = |offset: isize| reach.wrapping_add_signed(offset);
            let places = [
                (level, links.iter().fold(0, |last, &next| last.max(next)) >= end),
                (place(row), has(&[1, 6, 7])),
                (place(col), has(&[3, 5, 7])),
                (place(row + col), has(&[1, 3])),
                (place(row - col), has(&[1, 2])),
            ];
            visit(cell, places);
        }
        start = end;
    }
}
