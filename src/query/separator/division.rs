//! What dividing a map costs in work and in memory.

use super::cut;
use super::graph::Whole;
use super::lane::Lane;
use super::parts::Parts;
use crate::grid::{Grid, Moves};
use crate::search::Rules;

/// The size of the separator that first splits the largest component.
pub fn first_hubs(grid: &Grid, moves: Moves) -> usize {
    fn count<const K: usize>(grid: &Grid, moves: Moves) -> usize {
        let whole = Whole::<K>::new(grid, moves);
        let components = Parts::new(&whole.links, &whole.points, &[]);
        let largest = (1..components.len()).map(|part| components.region(part)).max_by_key(|region| region.links.len());
        largest.map_or(0, |region| cut::separator(region, lanes(moves)).len())
    }
    if moves == Moves::Four { count::<4>(grid, moves) } else { count::<8>(grid, moves) }
}

/// About how many hubs a cell lies below, counting the unused lanes of tables. In an empty square, the separators on
/// the way down to a cell add up to three times the first.
pub fn hubs(moves: Moves, first_hubs: usize) -> usize {
    4 * lanes(moves) + 3 * first_hubs
}

/// The work of finding each cell's distance to so many hubs, from runs on game, street and room maps.
pub fn work(moves: Moves, cells: u64, hubs: usize) -> u64 {
    const PER_CELL_AND_TABLE: u64 = 60;
    cells * PER_CELL_AND_TABLE * (1 + hubs.div_ceil(lanes(moves))) as u64
}

fn lanes(moves: Moves) -> usize {
    if moves.is_octile() { u32::PER_VECTOR } else { u16::PER_VECTOR }
}

/// A way to divide a map that fits in memory.
#[derive(Clone, Copy)]
pub struct Division<'a> {
    pub(super) grid: &'a Grid,
    pub(super) rules: Rules,
    pub(super) threads: usize,
}

impl<'a> Division<'a> {
    /// With as many of `threads` as `memory` has room for, if that is any.
    pub fn fitting(grid: &'a Grid, rules: Rules, queries: usize, threads: usize, memory: u64) -> Option<Self> {
        let (cells, links) = (grid.open_cells() as u64, 4 * rules.moves.directions().len() as u64);
        let bytes = |threads: usize| {
            let regions = (5 + u64::from(threads.ilog2())) * (links + 20);
            4 * grid.area() as u64 + cells * (regions + threads as u64 * (links + 73)) + 32 * queries as u64
        };
        (1..=threads).rfind(|&threads| bytes(threads) <= memory).map(|threads| Self { grid, rules, threads })
    }
}
