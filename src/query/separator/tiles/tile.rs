//! The distances within one tile: from the cells of its rim and from the ends of queries, to the cells of its rim.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::seams::{Seams, Tile};
use super::skeleton::{Edge, Nodes};
use crate::error::Error;
use crate::grid::{Grid, Point};
use crate::query::run::Run;
use crate::query::separator::graph::Numbers;
use crate::query::separator::lane::Lane;
use crate::query::separator::parts::{Pair, Parts, Region};
use crate::query::separator::table::{HubTable, TableFiller};
use crate::search::Rules;
use crate::simd::with_simd;

/// Lists of edges, each with the number of the node or the end that they lead from.
#[derive(Default)]
pub(super) struct EdgeLists<L> {
    edges: Vec<Edge<L>>,
    owners: Vec<(u32, Range<u32>)>,
}

impl<L> EdgeLists<L> {
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[Edge<L>])> {
        self.owners.iter().map(|(owner, range)| (*owner, &self.edges[range.start as usize..range.end as usize]))
    }

    pub fn edges(&self) -> usize {
        self.edges.len()
    }

    fn close(&mut self, owner: u32) {
        let start = self.owners.last().map_or(0, |(_, range)| range.end);
        self.owners.push((owner, start..self.edges.len() as u32));
    }
}

/// What the rest of the map needs to know of one tile.
#[derive(Default)]
pub(super) struct Summary<L> {
    /// The nodes on the seams around it.
    pub rim: Vec<u32>,
    pub from_nodes: EdgeLists<L>,
    pub from_ends: EdgeLists<L>,
    /// The queries whose ends it connects, each with its cost within the tile.
    pub within: Vec<Pair<L>>,
}

/// The source of query `n` has the number `2n`, and its target `2n + 1`.
#[derive(Clone, Copy, Default)]
pub(super) struct End {
    pub cell: Point,
    pub number: u32,
}

/// Makes the summaries of one map's tiles.
pub(super) struct Summariser<'a, L, const K: usize> {
    pub grid: &'a Grid,
    pub rules: Rules,
    pub seams: &'a Seams,
    pub nodes: &'a Nodes,
    pub filler: TableFiller<'a, L, K>,
    pub run: &'a Run<'a>,
}

/// A cell of a tile: its connected part, its number there, and its number as a node or as an end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    part: u32,
    cell: u32,
    owner: u32,
}

impl<L: Lane, const K: usize> Summariser<'_, L, K> {
    /// For the `ends` whose home is `tile`, in order.
    pub fn summary(&self, tile: Tile, ends: &[End]) -> Result<Summary<L>, Error> {
        let [first, last] = self.seams.bounds(tile);
        let around = self.grid.crop(first, last.row - first.row + 1, last.col - first.col + 1);
        let (numbers, links, points) = Numbers::new::<K>(&around, self.rules.moves);
        let (mut outside, mut rim) = (Vec::new(), Vec::new());
        for (cell, at) in (1..).zip(&points[1..]) {
            let at = Point::new(first.row + at.row, first.col + at.col);
            if !self.seams.holds(tile, at) {
                outside.push(cell);
            } else if self.seams.cover(at) {
                rim.push((self.nodes.number(at), at));
            }
        }
        let parts = Parts::new(&links, &points, &outside);
        let member = |(owner, at): (u32, Point)| {
            let [part, cell] = parts.places[numbers.get(Point::new(at.row - first.row, at.col - first.col)) as usize];
            Member { part, cell, owner }
        };
        let mut summary = Summary { rim: rim.iter().map(|node| node.0).collect(), ..Summary::default() };
        summary.from_ends.owners.reserve_exact(ends.len());
        let mut rim = Vec::from_iter(rim.into_iter().map(member));
        let mut members = Vec::with_capacity(ends.len());
        for end in ends {
            let member = member((end.number, end.cell));
            if member.part > 0 {
                members.push(member);
                continue;
            }
            // An end that has no step within the tile, and yet leads somewhere, is a node.
            summary.from_ends.edges.push(Edge { node: self.nodes.number(end.cell), cost: L::of(0) });
            summary.from_ends.close(end.number);
        }
        rim.sort_unstable();
        members.sort_by_key(|end| end.part);
        for part in 1..parts.len() as u32 {
            let [rim, ends] = [&rim, &members].map(|all| {
                &all[all.partition_point(|member| member.part < part)
                    ..all.partition_point(|member| member.part <= part)]
            });
            self.link(parts.region(part as usize), rim, ends, &mut summary)?;
            self.answer_within(parts.region(part as usize), ends, &mut summary.within)?;
        }
        summary.from_nodes.edges.shrink_to_fit();
        summary.from_ends.edges.shrink_to_fit();
        Ok(summary)
    }

    /// Gives each node and each end of a connected part its edges.
    fn link(&self, part: Region<K>, rim: &[Member], ends: &[Member], summary: &mut Summary<L>) -> Result<(), Error> {
        if rim.is_empty() {
            return Ok(());
        }
        let (hubs, width) =
            (Vec::from_iter(rim.iter().map(|node| node.cell)), rim.len().next_multiple_of(L::PER_VECTOR));
        let tables = hubs.chunks(L::PER_VECTOR).map(|hubs| self.filler.fill(part, hubs));
        let tables: Vec<HubTable<K>> = tables.collect::<Result<_, _>>()?;
        let read = |cell: u32, costs: &mut [L]| {
            for (costs, table) in costs.chunks_mut(L::PER_VECTOR).zip(&tables) {
                let row = table.row(cell);
                // A copy of a known length needs no call.
                match row.len() == L::PER_VECTOR {
                    true => costs[..L::PER_VECTOR].copy_from_slice(row),
                    false => costs[..L::PER_VECTOR / 4].copy_from_slice(row),
                }
            }
        };
        let (mut between, mut costs) = (vec![L::FAR; rim.len() * width], vec![L::FAR; width]);
        for (place, costs) in between.chunks_mut(width).enumerate() {
            read(hubs[place], costs);
            costs[place] = L::FAR;
        }
        with_simd!(self.rules.instruction_set, simd => {
            for (node, costs) in rim.iter().zip(between.chunks(width)) {
                push_direct_edges(simd, costs, rim, &between, &mut summary.from_nodes.edges);
                summary.from_nodes.close(node.owner);
            }
            for end in ends {
                self.run.context.check()?;
                read(end.cell, &mut costs);
                push_direct_edges(simd, &costs, rim, &between, &mut summary.from_ends.edges);
                summary.from_ends.close(end.owner);
            }
            Ok::<_, Error>(())
        })?;
        tables.into_iter().for_each(|table| self.filler.give_back(table));
        Ok(())
    }

    /// The queries that have both `ends` in a connected part take their sources as hubs.
    fn answer_within(&self, part: Region<K>, ends: &[Member], within: &mut Vec<Pair<L>>) -> Result<(), Error> {
        let start = within.len();
        let both = ends.array_windows().filter(|[source, target]| source.owner / 2 == target.owner / 2);
        within.extend(both.map(|[source, target]| Pair {
            ends: [source.cell, target.cell],
            id: source.owner / 2,
            best: L::FAR,
        }));
        let mut pairs = &mut within[start..];
        pairs.sort_unstable_by_key(|pair| pair.ends[0]);
        let mut sources = Vec::from_iter(pairs.iter().map(|pair| pair.ends[0]));
        sources.dedup();
        for hubs in sources.chunks(L::PER_VECTOR) {
            let served;
            (served, pairs) = pairs.split_at_mut(pairs.partition_point(|pair| pair.ends[0] <= hubs[hubs.len() - 1]));
            let table = self.filler.fill(part, hubs)?;
            table.lower(self.rules.instruction_set, served);
            self.filler.give_back(table);
        }
        Ok(())
    }
}

/// From a cell that has these `costs` to the `rim`, adds an edge to each node that it cannot reach as soon by way of
/// another. `between` has the costs of each node in the same form, with [`Lane::FAR`] for the node itself.
#[inline(always)]
fn push_direct_edges<S: Simd, L: Lane>(simd: S, costs: &[L], rim: &[Member], between: &[L], edges: &mut Vec<Edge<L>>) {
    for first in (0..costs.len()).step_by(L::PER_VECTOR) {
        let mut indirect = L::Vector::<S>::splat(simd, L::FAR);
        for (onward, &cost) in between.chunks_exact(costs.len()).zip(costs) {
            let onward = L::Vector::<S>::from_slice(simd, &onward[first..][..L::PER_VECTOR]);
            indirect = indirect.min(onward + L::Vector::<S>::splat(simd, cost));
        }
        let direct = L::Vector::<S>::from_slice(simd, &costs[first..][..L::PER_VECTOR]);
        let mut sooner = direct.min(indirect).simd_ne(indirect).to_bitmask();
        while sooner != 0 {
            let place = first + sooner.trailing_zeros() as usize;
            edges.push(Edge { node: rim[place].owner, cost: costs[place] });
            sooner &= sooner - 1;
        }
    }
}
