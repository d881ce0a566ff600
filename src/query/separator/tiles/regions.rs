//! The recursion from all the tiles down to one, which halves each rectangle of tiles at a seam.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::seams::{Axis, Seams, places};
use super::skeleton::{Edge, NodeTable, Nodes};
use crate::error::Error;
use crate::grid::{Distance, Lists, Point, Query};
use crate::query::separator::lane::{Lane, StepCosts};
use crate::search::Rules;
use crate::simd::{Line, prefetch, with_simd};

/// A query, with the edges of both its ends and its best cost so far.
pub(super) struct Route<'a, L> {
    pub id: u32,
    pub query: Query,
    pub edges: [&'a [Edge<L>]; 2],
    pub best: AtomicU64,
}

/// The bands of a rectangle of tiles, on each axis.
type Region = [Range<u32>; 2];

pub(super) struct Regions<'a, L> {
    pub rules: Rules,
    pub costs: StepCosts<L>,
    pub seams: &'a Seams,
    pub nodes: &'a Nodes,
    /// The nodes around each tile.
    pub rims: &'a [Vec<u32>],
    pub edges: &'a Lists<Edge<L>>,
    pub spare_tables: Mutex<Vec<NodeTable>>,
    /// Reports that so many more routes are done.
    pub advance: &'a (dyn Fn(usize) -> Result<(), Error> + Sync),
}

impl<L: Lane> Regions<'_, L> {
    /// Lowers `routes`, whose ends are all in `region`, to their best ways over its seams.
    pub fn lower(&self, region: Region, routes: &mut [Route<L>]) -> Result<(), Error> {
        let axis = Axis::from(region[1].len() > region[0].len());
        if routes.is_empty() || region[axis].len() == 1 {
            return (self.advance)(routes.len());
        }
        let seam = region[axis].start.midpoint(region[axis].end);
        let (mut before, mut after) = (region.clone(), region.clone());
        (before[axis].end, after[axis].start) = (seam, seam);
        let sides =
            |route: &Route<L>| [route.query.source, route.query.target].map(|end| self.seams.is_past(axis, seam, end));
        let (in_before, rest) = partition(routes, |route| sides(route) == [false; 2]);
        let (in_after, across) = partition(rest, |route| sides(route) == [true; 2]);
        // The halves go first, since most of their routes are then too short for any way by this seam.
        let (one, other) = rayon::join(|| self.lower(before, in_before), || self.lower(after.clone(), in_after));
        one.and(other)?;
        after[axis].end = seam + 1;
        let cell = |node: u32| self.nodes.cells[node as usize];
        let mut hubs = Vec::from_iter(self.rims_of(&after).flatten().copied());
        hubs.retain(|&node| !self.seams.is_past(axis, seam, cell(node)));
        hubs.sort_unstable_by_key(|&node| places(1 - axis, cell(node)));
        hubs.dedup();
        let across = across.len();
        if hubs.is_empty() {
            return (self.advance)(across);
        }
        let (groups, routes) = (Vec::from_iter(L::groups(&hubs)), &*routes);
        groups.par_iter().with_max_len(1).enumerate().try_for_each(|(group, hubs)| {
            self.lower_through(&region, hubs, routes);
            (self.advance)(across * (group + 1) / groups.len() - across * group / groups.len())
        })
    }

    fn rims_of(&self, [down, across]: &Region) -> impl Iterator<Item = &Vec<u32>> {
        down.clone()
            .flat_map(move |down| across.clone().map(move |across| &self.rims[self.seams.index([down, across])]))
    }

    /// Lowers `routes` to their best ways through a vector's worth of `hubs`.
    fn lower_through(&self, region: &Region, hubs: &[u32], routes: &[Route<L>]) {
        /// Routes are picked out so many at a time, and their edges are fetched before any is used.
        const BATCH: usize = 128;
        /// In steps. From 2 to 4 was quickest, and 32 took half as long again.
        const STRIDE: u64 = 3;
        let cells = || hubs.iter().map(|&hub| self.nodes.cells[hub as usize]);
        let bounds = [u32::min, u32::max].map(|pick| {
            cells().reduce(|a, b| Point::new(pick(a.row, b.row), pick(a.col, b.col))).expect("a group has a hub")
        });
        let may_gain = |route: &&Route<L>| self.least_cost_by(bounds, route.query) < route.best.load(Relaxed);
        if !routes.iter().any(|route| may_gain(&route)) {
            return;
        }
        let spare = || self.spare_tables.lock().unwrap_or_else(PoisonError::into_inner);
        let table = spare().pop();
        let (mut table, mut picked) = (table.unwrap_or_else(|| NodeTable::new(self.nodes.cells.len())), Vec::new());
        self.rims_of(region).for_each(|rim| table.set(rim, L::far_line()));
        with_simd!(self.rules.instruction_set, simd => {
            table.settle(simd, self.edges, hubs, STRIDE * self.costs.straight.into());
            for batch in routes.chunks(BATCH) {
                picked.extend(batch.iter().filter(may_gain));
                picked.iter().flat_map(|route| route.edges).for_each(|edges| prefetch(edges, 0));
                for route in picked.drain(..) {
                    let through = table.beyond(simd, route.edges[0]) + table.beyond(simd, route.edges[1]);
                    let through: u64 = through.reduce_min().into();
                    if through < route.best.load(Relaxed) {
                        route.best.fetch_min(through, Relaxed);
                    }
                }
            }
        });
        self.rims_of(region).for_each(|rim| table.set(rim, Line::zeroed()));
        spare().push(table);
    }

    /// What a way through the rectangle with these corners would cost if there were no walls.
    #[inline(always)]
    fn least_cost_by(&self, [first, last]: [Point; 2], Query { source, target }: Query) -> u64 {
        let steps = |from: u32, to: u32, first: u32, last: u32| {
            let by = from.max(first).min(last);
            from.abs_diff(by) + by.abs_diff(to)
        };
        let far = Point::new(
            steps(source.row, target.row, first.row, last.row),
            steps(source.col, target.col, first.col, last.col),
        );
        let Distance { unit, diagonal } = self.rules.moves.distance_without_walls(Point::default(), far);
        u64::from(unit) * self.costs.straight.into() + u64::from(diagonal) * self.costs.diagonal.into()
    }
}

/// Moves the items that `is_first` accepts to the front, in their order. Returns those and the rest.
fn partition<T>(items: &mut [T], is_first: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut count = 0;
    for place in 0..items.len() {
        let is_first = is_first(&items[place]);
        items.swap(count, place);
        count += usize::from(is_first);
    }
    items.split_at_mut(count)
}
