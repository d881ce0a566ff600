//! What dividing a map costs in work and in memory, and the choice of lanes for it.

use super::cut;
use super::lane::Lane;
use super::parts::MapGraph;
use crate::error::Error;
use crate::grid::{Grid, Moves};
use crate::query::run::Run;
use crate::search::Rules;

/// The size of the separator that first splits the largest component.
pub fn first_hubs(grid: &Grid, moves: Moves) -> usize {
    fn count<const K: usize>(grid: &Grid, moves: Moves) -> usize {
        let components = MapGraph::<K>::new(grid, moves).components;
        let largest = (1..components.len()).map(|part| components.region(part)).max_by_key(|region| region.links.len());
        largest.map_or(0, |region| cut::separator(region, lanes(moves)).len())
    }
    if moves == Moves::Four { count::<4>(grid, moves) } else { count::<8>(grid, moves) }
}

/// About how many hubs a cell lies below, counting the unused lanes of tables. In an empty square, the separators on
/// the way down to a cell add up to three times the first.
pub fn hubs(moves: Moves, first_hubs: usize) -> usize {
    6 * lanes(moves) + 3 * first_hubs
}

/// The work of finding each cell's distance to so many hubs, from runs on game, street and room maps.
pub fn work(moves: Moves, cells: u64, hubs: usize) -> u64 {
    let per_cell_and_table = if moves == Moves::Four { 80 } else { 110 };
    cells * per_cell_and_table * (1 + hubs.div_ceil(lanes(moves))) as u64
}

pub(super) fn lanes(moves: Moves) -> usize {
    if moves.is_octile() { u32::PER_VECTOR } else { u16::PER_VECTOR }
}

/// A way to divide a map that fits in memory.
#[derive(Clone, Copy)]
pub struct Division<'a> {
    pub(super) grid: &'a Grid,
    pub(super) rules: Rules,
    pub threads: usize,
    /// The memory that is left for the queries, or for what is kept.
    pub(super) spare_bytes: u64,
}

impl<'a> Division<'a> {
    /// With as many of `threads` as `memory` has room for beside `least_spare` bytes, if that is any.
    pub fn fitting(grid: &'a Grid, rules: Rules, threads: usize, memory: u64, least_spare: u64) -> Option<Self> {
        let (cells, links) = (grid.open_cells() as u64, 4 * rules.moves.directions().len() as u64);
        let with = |threads: usize| {
            // A region is held until all those below it are done, and each thread goes down a way of its own.
            let (regions, tables) = ((5 + u64::from(threads.ilog2())) * (links + 20), threads as u64 * (links + 73));
            let spare_bytes = memory.checked_sub(4 * grid.area() as u64 + cells * (regions + tables))?;
            (spare_bytes >= least_spare).then_some(Self { grid, rules, threads, spare_bytes })
        };
        (1..=threads).rev().find_map(with)
    }

    pub(super) fn install<T: Send>(
        self,
        run: &Run,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        run.context.for_jobs(self.threads).install(work)
    }
}

/// Evaluates `$body` with the division's [`MapGraph`], and with step costs in lanes that hold every distance in it.
macro_rules! with_lanes {
    ($division:expr, $graph:ident, $costs:ident => $body:expr) => {
        match $division.rules.moves {
            $crate::grid::Moves::Four => with_lanes!(@ u16, 4, $division, $graph, $costs, $body),
            $crate::grid::Moves::Eight(_) => with_lanes!(@ u16, 8, $division, $graph, $costs, $body),
            $crate::grid::Moves::Octile(_) => with_lanes!(@ u32, 8, $division, $graph, $costs, $body),
        }
    };
    (@ $narrow:ty, $ways:literal, $division:expr, $graph:ident, $costs:ident, $body:expr) => {{
        let $graph = $crate::query::separator::parts::MapGraph::<$ways>::new($division.grid, $division.rules.moves);
        let $costs = $crate::query::separator::lane::StepCosts::<$narrow>::new($division.rules.moves.is_octile());
        if $costs.hold(2 * $graph.depth) {
            $body
        } else {
            let $costs = $crate::query::separator::lane::StepCosts::<u64>::new($division.rules.moves.is_octile());
            $body
        }
    }};
}
pub(super) use with_lanes;
