//! A long list on a map that is too large to divide within the bound on memory.
//!
//! One straight line cuts the map in two. A plain field from each open cell of the line gives every query its best way
//! across it, and each half is then a smaller map for the queries that lie within it. This is several times the work of
//! dividing the map at separators, in a tenth of the memory.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::answers::Answers;
use super::block::Block;
use super::run::Run;
use crate::error::Error;
use crate::grid::{Answer, Cost, Distance, Grid, Point, Query};
use crate::search::{Rules, Solver};

/// The rank of a query that has no path so far.
const NO_PATH: u64 = u64::MAX;

pub(super) struct Halving<'a> {
    grid: &'a Grid,
    rules: Rules,
    /// How many threads have room for a field.
    threads: usize,
    /// The open cells of the line.
    pub hubs: Vec<Point>,
    /// The top left cell and the size of each half.
    halves: [(Point, Point); 2],
}

impl<'a> Halving<'a> {
    /// The memory that a query takes: its best distance, and its copy and answer in a half.
    pub const QUERY_BYTES: u64 = 48;

    /// Cuts across the longer side, at the line of its middle third that has the fewest open cells.
    pub fn new(grid: &'a Grid, rules: Rules, threads: usize) -> Option<Self> {
        let (length, width) = (grid.rows().max(grid.cols()), grid.rows().min(grid.cols()));
        let point =
            |along, across| if grid.rows() == length { Point::new(along, across) } else { Point::new(across, along) };
        let hubs = |line: u32| (0..width).map(move |across| point(line, across)).filter(|&cell| grid.is_open(cell));
        let line = (length / 3..length - length / 3).min_by_key(|&line| hubs(line).count())?;
        let halves = [(point(0, 0), point(line, width)), (point(line + 1, 0), point(length - line - 1, width))];
        Some(Self { grid, rules, threads, hubs: hubs(line).collect(), halves })
    }

    /// Fills `answers`. `solve` answers the queries within one half.
    pub fn answer(
        &self,
        block: &Block,
        answers: &Answers,
        run: &Run,
        solve: impl Fn(Grid, &[Query]) -> Result<Vec<Answer<Cost>>, Error>,
    ) -> Result<(), Error> {
        let ranks = Vec::from_iter((0..block.len).map(|_| AtomicU64::new(NO_PATH)));
        self.cross_line(block, &ranks, run)?;
        let mut left = block.len;
        for (corner, size) in self.halves {
            let inner = |at: Point| Point::new(at.row.wrapping_sub(corner.row), at.col.wrapping_sub(corner.col));
            let outer = |at: Point| Point::new(at.row + corner.row, at.col + corner.col);
            let half = Grid::from_fn(size.row, size.col, |at| self.grid.is_open(outer(at))).expect("a half is smaller");
            let moved = block.queries().map(|query| Query { source: inner(query.source), target: inner(query.target) });
            let (ranks, queries): (Vec<_>, Vec<_>) = ranks
                .iter()
                .zip(moved)
                .filter(|(_, query)| half.is_open(query.source) && half.is_open(query.target))
                .unzip();
            for (rank, answer) in ranks.into_iter().zip(solve(half, &queries)?) {
                rank.fetch_min(answer.distance().and_then(Cost::distance).map_or(NO_PATH, Distance::rank), Relaxed);
            }
            left -= queries.len();
            run.advance(queries.len())?;
        }
        for (number, (query, rank)) in block.queries().zip(ranks.into_iter().map(AtomicU64::into_inner)).enumerate() {
            let is_open = self.grid.is_open(query.source) && self.grid.is_open(query.target);
            let distance = (rank != NO_PATH).then(|| Distance::from_rank(rank));
            answers.set(number, if is_open { Answer::from(distance) } else { Answer::Blocked });
        }
        run.advance(left)
    }

    /// Lowers each query's rank to that of its best way through a hub.
    fn cross_line(&self, block: &Block, ranks: &[AtomicU64], run: &Run) -> Result<(), Error> {
        let next = AtomicUsize::new(0);
        let take_turns = |_| {
            let mut solver = Solver::new(self.rules);
            while let Some(&hub) = self.hubs.get(next.fetch_add(1, Relaxed)) {
                run.advance(0)?;
                let field = solver.field(self.grid, &[hub]);
                let rank_of = |cell: Point| field.get(cell).map_or(NO_PATH, Distance::rank);
                for (query, rank) in block.queries().zip(ranks) {
                    let through = rank_of(query.source).saturating_add(rank_of(query.target));
                    if through < rank.load(Relaxed) {
                        rank.fetch_min(through, Relaxed);
                    }
                }
            }
            Ok(())
        };
        run.context.install(|| (0..self.threads).into_par_iter().try_for_each(take_turns))
    }
}
