//! The graph of the open cells on the seams, and tables of its distances.

use std::hint::select_unpredictable;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::seams::Seams;
use crate::grid::{Grid, Lists, Point};
use crate::memory::ready_vec;
use crate::query::separator::lane::Lane;
use crate::simd::{Line, prefetch};

/// A shortest way to a node within one tile.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge<L> {
    pub node: u32,
    pub cost: L,
}

/// The open cells on the seams, numbered so that near ones have near numbers.
pub(super) struct Nodes {
    pub cells: Vec<Point>,
    side: u32,
}

impl Nodes {
    pub fn new(grid: &Grid, seams: &Seams) -> Self {
        let all = (0..2).flat_map(|axis| (1..seams.bands(axis)).flat_map(move |seam| seams.cells(axis, seam)));
        let mut cells = Vec::from_iter(all.filter(|&cell| grid.is_open(cell)));
        cells.par_sort_unstable_by_key(|&cell| Self::key(seams.side, cell));
        cells.dedup();
        Self { cells, side: seams.side }
    }

    /// For a cell that is a node.
    pub fn number(&self, cell: Point) -> u32 {
        let key = Self::key(self.side, cell);
        self.cells.partition_point(|&other| Self::key(self.side, other) < key) as u32
    }

    /// Strips of rows follow each other, and each is read a column at a time.
    fn key(side: u32, Point { row, col }: Point) -> u64 {
        const BITS: u32 = Grid::MAX_SIDE.ilog2();
        (u64::from(row >> side.ilog2()) << BITS | u64::from(col)) << BITS | u64::from(row)
    }
}

/// The edges of each of so many `nodes`, from lists that each tile has given them.
pub(super) fn join_edges<L: Lane>(nodes: usize, mut lists: Vec<(u32, &[Edge<L>])>) -> Lists<Edge<L>> {
    lists.par_sort_unstable_by_key(|list| list.0);
    let (mut all, mut own) = (Lists::default(), Vec::<Edge<L>>::new());
    all.items = ready_vec(lists.iter().map(|list| list.1.len()).sum());
    let mut lists = lists.into_iter().peekable();
    for node in 0..nodes as u32 {
        while let Some((_, edges)) = lists.next_if(|list| list.0 == node) {
            own.extend(edges);
        }
        // Two nodes of one seam may be joined on both its sides.
        own.sort_unstable();
        own.dedup_by_key(|edge| edge.node);
        all.items.append(&mut own);
        all.close();
    }
    all
}

/// The distance from the nodes of a region to a few hubs, one hub in each lane. The nodes outside it hold zeros, so
/// nothing lowers them and no search enters them.
pub(super) struct NodeTable {
    rows: Vec<Line>,
    is_waiting: Vec<bool>,
    /// The nodes that have been lowered, and have yet to lower their neighbours.
    waiting: Vec<u32>,
    due: Vec<u32>,
}

impl NodeTable {
    pub const NODE_BYTES: usize = size_of::<Line>() + 1 + 2 * size_of::<u32>();

    pub fn new(nodes: usize) -> Self {
        let mut rows = ready_vec(nodes);
        rows.resize(nodes, Line::zeroed());
        Self { rows, is_waiting: vec![false; nodes], waiting: vec![0; nodes + 1], due: vec![0; nodes + 1] }
    }

    pub fn set(&mut self, nodes: &[u32], row: Line) {
        nodes.iter().for_each(|&node| self.rows[node as usize] = row);
    }

    /// Lowers the nodes in rounds. Each takes those that are up to `stride` further from their nearest hub than in the
    /// last, so the waves of all the lanes travel together, and few nodes are taken more than twice.
    #[inline(always)]
    pub fn settle<S: Simd, L: Lane>(&mut self, simd: S, edges: &Lists<Edge<L>>, hubs: &[u32], stride: u64) {
        let (rows, is_waiting) = (&mut self.rows[..], &mut self.is_waiting[..]);
        let (waiting, due) = (&mut self.waiting[..], &mut self.due[..]);
        for (lane, &hub) in hubs.iter().enumerate() {
            cast_slice_mut(&mut rows[hub as usize].0)[lane] = L::of(0);
            (waiting[lane], is_waiting[hub as usize]) = (hub, true);
        }
        let (mut count, mut front) = (hubs.len(), 0);
        while count > 0 {
            let (mut due_count, mut nearest) = (0, u64::MAX);
            for place in 0..std::mem::take(&mut count) {
                let node = waiting[place];
                let cost: u64 = load::<S, L>(simd, &rows[node as usize]).reduce_min().into();
                (due[due_count], waiting[count], nearest) = (node, node, nearest.min(cost));
                (due_count, count) = (due_count + usize::from(cost <= front), count + usize::from(cost > front));
            }
            for (place, &node) in due[..due_count].iter().enumerate() {
                const AHEAD: usize = 4;
                prefetch(edges.get(due[(place + AHEAD).min(due_count - 1)] as usize), 0);
                let here = load::<S, L>(simd, &rows[node as usize]);
                is_waiting[node as usize] = false;
                for &Edge { node: next, cost } in edges.get(node as usize) {
                    let (row, is_waiting) = (&mut rows[next as usize], &mut is_waiting[next as usize]);
                    let old = load::<S, L>(simd, row);
                    let new = old.min(here + L::Vector::<S>::splat(simd, cost));
                    new.store_slice(cast_slice_mut(&mut row.0));
                    let is_lower = new.simd_ne(old).any_true();
                    waiting[count] = next;
                    count += usize::from(is_lower & !*is_waiting);
                    *is_waiting = select_unpredictable(is_lower, true, *is_waiting);
                }
            }
            front = front.max(nearest) + stride;
        }
    }

    /// The costs to the hubs from a cell that has these `edges`.
    #[inline(always)]
    pub fn beyond<S: Simd, L: Lane>(&self, simd: S, edges: &[Edge<L>]) -> L::Vector<S> {
        let mut least = L::Vector::<S>::splat(simd, L::FAR);
        for &Edge { node, cost } in edges {
            least = least.min(load::<S, L>(simd, &self.rows[node as usize]) + L::Vector::<S>::splat(simd, cost));
        }
        least
    }
}

#[inline(always)]
fn load<S: Simd, L: Lane>(simd: S, row: &Line) -> L::Vector<S> {
    L::Vector::<S>::from_slice(simd, cast_slice(&row.0))
}
