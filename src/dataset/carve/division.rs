//! Recursive division: a wall with one door cuts a region in two, and each half is cut in turn.

use super::lattice::Lattice;
use crate::dataset::Random;

/// A rectangle of nodes. Each pair is for rows, then columns.
#[derive(Clone, Copy)]
pub(super) struct Region {
    start: [usize; 2],
    size: [usize; 2],
}

/// Divides down to corridors, which makes a perfect maze.
pub(super) fn corridors(lattice: &mut Lattice, regions: &mut Vec<Region>, random: &mut Random) {
    divide(lattice, regions, random, 1, |[rows, cols], _| rows.min(cols) == 1);
}

/// Divides down to rooms of two to five nodes a side, which is three to nine cells.
pub(super) fn rooms(lattice: &mut Lattice, regions: &mut Vec<Region>, random: &mut Random) {
    let whole = [lattice.rows, lattice.cols];
    divide(lattice, regions, random, 2, |size, random| match size[0].max(size[1]) {
        ..4 => true,
        4..6 => size != whole && random.below(2) == 0,
        6.. => false,
    });
}

/// Cuts across the longer side, into parts of at least `least` nodes, and clears each region that `is_done`.
#[inline(always)]
fn divide(
    lattice: &mut Lattice,
    regions: &mut Vec<Region>,
    random: &mut Random,
    least: usize,
    is_done: impl Fn([usize; 2], &mut Random) -> bool,
) {
    regions.push(Region { start: [0, 0], size: [lattice.rows, lattice.cols] });
    while let Some(mut region) = regions.pop() {
        while !is_done(region.size, random) {
            let Region { start, size } = region;
            let axis = usize::from(size[1] + random.below(2) > size[0]);
            let cut = least + random.below(size[axis] + 1 - 2 * least);
            let mut beyond = region;
            (region.size[axis], beyond.start[axis], beyond.size[axis]) = (cut, start[axis] + cut, size[axis] - cut);
            let mut door = beyond.start;
            door[1 - axis] += random.below(size[1 - axis]);
            let node = lattice.node(door[0], door[1]);
            lattice.join(node, node - [lattice.pitch, 1][axis]);
            regions.push(beyond);
        }
        lattice.clear(region.start, region.size);
    }
}
