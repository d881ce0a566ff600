//! Recursive division: a wall with one door cuts a chamber in two, and each half is cut in turn.

use super::lattice::NodeLattice;
use crate::dataset::Random;

/// A rectangle of nodes. Each pair is for rows, then columns.
#[derive(Clone, Copy)]
pub(super) struct Chamber {
    start: [usize; 2],
    size: [usize; 2],
}

/// Divides down to corridors, which makes a perfect maze.
pub(super) fn corridors(lattice: &mut NodeLattice, chambers: &mut Vec<Chamber>, random: &mut Random) {
    divide(lattice, chambers, random, 1, |[rows, cols], _| rows.min(cols) == 1);
}

/// Divides down to rooms of two to five nodes a side, which is three to nine cells.
pub(super) fn rooms(lattice: &mut NodeLattice, chambers: &mut Vec<Chamber>, random: &mut Random) {
    let whole = [lattice.rows, lattice.cols];
    divide(lattice, chambers, random, 2, |size, random| match size[0].max(size[1]) {
        ..4 => true,
        4..6 => size != whole && random.below(2) == 0,
        6.. => false,
    });
}

/// Cuts across the longer side, into parts of at least `least` nodes, and clears each chamber that `is_done`.
#[inline(always)]
fn divide(
    lattice: &mut NodeLattice,
    chambers: &mut Vec<Chamber>,
    random: &mut Random,
    least: usize,
    is_done: impl Fn([usize; 2], &mut Random) -> bool,
) {
    chambers.push(Chamber { start: [0, 0], size: [lattice.rows, lattice.cols] });
    while let Some(mut chamber) = chambers.pop() {
        while !is_done(chamber.size, random) {
            let Chamber { start, size } = chamber;
            let axis = usize::from(size[1] + random.below(2) > size[0]);
            let cut = least + random.below(size[axis] + 1 - 2 * least);
            let mut beyond = chamber;
            (chamber.size[axis], beyond.start[axis], beyond.size[axis]) = (cut, start[axis] + cut, size[axis] - cut);
            let mut door = beyond.start;
            door[1 - axis] += random.below(size[1 - axis]);
            let node = lattice.node(door[0], door[1]);
            lattice.join(node, node - [lattice.pitch, 1][axis]);
            chambers.push(beyond);
        }
        lattice.clear(chamber.start, chamber.size);
    }
}
