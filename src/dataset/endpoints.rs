//! Choosing a source and a target.

use super::{Kind, Random};
use crate::grid::{Distance, Field, Grid, Point};
use crate::search::Solver;
use crate::simd::{InstructionSet, with_simd};

/// Any open cell, each equally likely. In a perfect maze it is a node, since some layouts cannot name a door.
pub(super) fn any_cell(kind: Kind, grid: &Grid, random: &mut Random) -> Option<Point> {
    const GUESSES: usize = 16;
    if kind.is_perfect() {
        return Some(any_node(grid, random));
    }
    let mut below = |bound: u32| random.below(bound as usize) as u32;
    let mut guesses = (0..GUESSES).map(|_| Point::new(below(grid.rows()), below(grid.cols())));
    guesses.find(|&cell| grid.is_open(cell)).or_else(|| nth_open_cell(grid, below(grid.open_cells() as u32)))
}

/// Any cell in an odd row and an odd column of a lattice.
pub(super) fn any_node(grid: &Grid, random: &mut Random) -> Point {
    let mut odd = |side: u32| 2 * random.below((side as usize - 1) / 2) as u32 + 1;
    Point::new(odd(grid.rows()), odd(grid.cols()))
}

fn nth_open_cell(grid: &Grid, mut skipped: u32) -> Option<Point> {
    for (index, &word) in grid.words().iter().enumerate().filter(|(_, word)| **word != 0) {
        if skipped < word.count_ones() {
            let bit = (0..skipped).fold(word, |rest, _| rest & (rest - 1)).trailing_zeros();
            return Some(Point::new((index / grid.stride()) as u32, 64 * (index % grid.stride()) as u32 + bit));
        }
        skipped -= word.count_ones();
    }
    None
}

/// A pair of opposite corners.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Diagonal {
    /// The top left and the bottom right.
    Falling,
    /// The bottom left and the top right.
    Rising,
}

/// The open cells nearest the two corners of `diagonal`. In noise and terrain, the corners themselves are opened.
pub(super) fn corners(kind: Kind, grid: &mut Grid, diagonal: Diagonal) -> Option<[Point; 2]> {
    let last_row = grid.rows() - 1;
    let flip = |row: u32| if diagonal == Diagonal::Rising { last_row - row } else { row };
    if matches!(kind, Kind::Noise | Kind::Terrain) {
        grid.set_open(Point::new(flip(0), 0), true);
        grid.set_open(Point::new(flip(last_row), grid.cols() - 1), true);
    }
    let first_in = |row: u32| {
        let index = grid.row(row).iter().position(|&word| word != 0)?;
        Some(Point::new(row, 64 * index as u32 + grid.row(row)[index].trailing_zeros()))
    };
    let last_in = |row: u32| {
        let index = grid.row(row).iter().rposition(|&word| word != 0)?;
        Some(Point::new(row, 64 * index as u32 + grid.row(row)[index].ilog2()))
    };
    let along = |cell: &Point| flip(cell.row) + cell.col;
    let rows = (0..=last_row).map(flip);
    Some([rows.clone().filter_map(first_in).min_by_key(along)?, rows.filter_map(last_in).max_by_key(along)?])
}

/// The cell farthest from a random one, the cell farthest from that, and the distance between them. In a perfect maze
/// no two cells are farther apart.
pub(super) fn farthest(
    kind: Kind,
    grid: &Grid,
    solver: &mut Solver,
    random: &mut Random,
) -> Option<([Point; 2], Distance)> {
    /// A start may be shut in a pocket, so others are tried until one reaches half of the open cells.
    const STARTS: usize = 4;
    let set = solver.instruction_set();
    let (open, mut source, mut most) = (with_simd!(set, _simd => grid.open_cells() as u32), Point::default(), 0);
    for _ in 0..STARTS {
        let (end, reached) = far_end(kind, set, grid, solver.field(grid, &[any_cell(kind, grid, random)?]));
        if reached > most {
            (source, most) = (end, reached);
        }
        if most >= open.div_ceil(2) {
            break;
        }
    }
    let field = solver.field(grid, &[source]);
    let target = far_end(kind, set, grid, field).0;
    Some(([source, target], field.get(target)?))
}

/// The first cell of those with the most steps, and how many cells have a path.
pub(super) fn far_end(kind: Kind, set: InstructionSet, grid: &Grid, field: &Field) -> (Point, u32) {
    const BLOCK: usize = 64;
    let steps: &[i32] = bytemuck::cast_slice(field.steps());
    let (index, reached) = with_simd!(set, _simd => {
        let (mut most, mut reached, mut start) = (0, 0, 0);
        for &steps in steps {
            (most, reached) = (most.max(steps), reached + u32::from(steps >= 0));
        }
        // A search that can stop at any cell is not vectorised, so whole blocks are skipped first.
        for block in steps.as_chunks::<BLOCK>().0 {
            if block.iter().fold(false, |found, &steps| found | (steps == most)) {
                break;
            }
            start += BLOCK;
        }
        (start + steps[start..].iter().take_while(|&&steps| steps != most).count(), reached)
    });
    // Only a loop can make a door the farthest cell, and then the nodes on its two sides are equally far.
    let to_node = u32::from(kind.is_perfect());
    (Point::new((index as u32 / grid.cols()) | to_node, (index as u32 % grid.cols()) | to_node), reached)
}
