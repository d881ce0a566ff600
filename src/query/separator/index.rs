//! The tables of the separators, kept so that a query is a few lookups.
//!
//! The regions make a tree. A query goes down it for as long as one region holds both its ends, and its distance is
//! the least through any hub on the way. Regions that are small, or that memory has no room for, are left out, and a
//! query that comes down to one must be searched.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Simd;
use rayon::prelude::*;

use super::cut;
use super::division::{Division, with_lanes};
use super::graph::{Links, Numbers};
use super::lane::{Lane, StepCosts};
use super::parts::{MapGraph, Parts, Region};
use super::table::{HubRows, TableFiller};
use super::walk::{Crossing, Walks};
use crate::error::Error;
use crate::grid::{Direction, Distance, Query};
use crate::query::run::Run;
use crate::search::Rules;
use crate::simd::with_simd;

/// An index of one map, whatever its lanes and its moves.
pub trait Index: Send + Sync {
    /// For open ends. If the index covers them, gives their distance or that there is none, and appends the preferred
    /// path. Adds to `work` in any case.
    fn answer(&self, query: Query, path: Option<&mut Vec<Direction>>, work: &mut u64) -> Option<Option<Distance>>;

    /// Asks for the rows that [`Self::answer`] will read. The ends may be anywhere.
    fn prefetch(&self, query: Query);

    /// The memory that it holds so far.
    fn bytes(&self) -> u64;
}

impl Division<'_> {
    /// An index of the regions that have more than `least_cells`.
    pub(in crate::query) fn index(self, least_cells: usize, run: &Run) -> Result<Box<dyn Index>, Error> {
        self.install(run, || {
            with_lanes!(self, graph, costs => {
                let MapGraph { numbers, components, .. } = graph;
                let used = AtomicU64::new(numbers.bytes());
                let builder = Builder { filler: TableFiller::new(self.rules, costs, run), least_cells, used };
                // Half of the memory is left for the tables that paths need.
                let root = builder.split(components, self.spare_bytes / 2)?;
                let (rules, used, most_bytes) = (self.rules, builder.used, self.spare_bytes);
                Ok(Box::new(HubIndex { numbers, root, rules, costs, used, most_bytes }) as Box<dyn Index>)
            })
        })
    }
}

struct HubIndex<L, const K: usize> {
    numbers: Numbers,
    root: Split<L, K>,
    rules: Rules,
    costs: StepCosts<L>,
    used: AtomicU64,
    most_bytes: u64,
}

/// The parts that a region falls into.
struct Split<L, const K: usize> {
    /// Each cell's part and its number there. Part 0 is for hubs, and for cells that are left alone.
    places: Vec<[u32; 2]>,
    nodes: Vec<Option<Box<Node<L, K>>>>,
}

struct Node<L, const K: usize> {
    links: Vec<Links<K>>,
    /// One for each vector's worth of hubs.
    groups: Vec<(HubRows<L>, Walks<K>)>,
    split: Split<L, K>,
}

impl<L: Lane, const K: usize> Index for HubIndex<L, K> {
    fn answer(&self, query: Query, path: Option<&mut Vec<Direction>>, work: &mut u64) -> Option<Option<Distance>> {
        if query.source == query.target {
            return Some(Some(Distance::default()));
        }
        let ends = self.numbers.ends(query);
        with_simd!(self.rules.instruction_set, simd => {
            let cost = self.least_cost(simd, ends, work)?;
            let distance = self.costs.distance(cost);
            if let (Some(distance), Some(path)) = (distance, path) {
                let start = path.len();
                if self.walk(simd, ends, cost, distance.steps() as usize, path).is_none() {
                    path.truncate(start);
                    return None;
                }
            }
            Some(distance)
        })
    }

    fn prefetch(&self, query: Query) {
        let (mut split, mut ends) = (&self.root, self.numbers.ends(query));
        while let Some(Some(node)) = split.descend(&mut ends) {
            node.groups.iter().for_each(|(rows, _)| rows.prefetch(ends));
            split = &node.split;
        }
    }

    fn bytes(&self) -> u64 {
        self.used.load(Relaxed)
    }
}

impl<L: Lane, const K: usize> HubIndex<L, K> {
    #[inline(always)]
    fn least_cost<S: Simd>(&self, simd: S, mut ends: [u32; 2], work: &mut u64) -> Option<L> {
        const GROUP_WORK: u64 = 20;
        let (mut split, mut least) = (&self.root, L::FAR);
        while let Some(node) = split.descend(&mut ends) {
            let node = node?;
            for (rows, _) in &node.groups {
                least = least.min(rows.least_through(simd, ends));
            }
            *work += GROUP_WORK * node.groups.len() as u64;
            split = &node.split;
        }
        Some(least)
    }

    /// Each group with a hub on a shortest path offers the preferred path through its hubs, and the best is kept.
    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        mut ends: [u32; 2],
        cost: L,
        steps: usize,
        path: &mut Vec<Direction>,
    ) -> Option<()> {
        let (mut split, start) = (&self.root, path.len());
        let has_room = |bytes: usize| {
            let more = |used: u64| Some(used + bytes as u64).filter(|&used| used <= self.most_bytes);
            self.used.fetch_update(Relaxed, Relaxed, more).is_ok()
        };
        while let Some(node) = split.descend(&mut ends) {
            let node = node?;
            for (rows, walks) in &node.groups {
                let hubs = rows.hubs_giving(simd, ends, cost);
                if hubs != 0 {
                    let (links, rules, costs) = (&node.links[..], &self.rules, self.costs);
                    Crossing { links, rows, walks, rules, costs, has_room: &has_room }
                        .offer(ends, hubs, steps, start, path)?;
                }
            }
            split = &node.split;
        }
        Some(())
    }
}

impl<L, const K: usize> Split<L, K> {
    /// If one part holds both ends, numbers them for it and gives its node, if that was kept.
    #[inline(always)]
    fn descend(&self, ends: &mut [u32; 2]) -> Option<Option<&Node<L, K>>> {
        let [[part, source], [other_part, target]] = [self.places[ends[0] as usize], self.places[ends[1] as usize]];
        *ends = [source, target];
        (part == other_part && part != 0).then(|| self.nodes[part as usize].as_deref())
    }
}

struct Builder<'a, L, const K: usize> {
    filler: TableFiller<'a, L, K>,
    least_cells: usize,
    used: AtomicU64,
}

impl<L: Lane, const K: usize> Builder<'_, L, K> {
    /// The parts share the `bytes` by their sizes.
    fn split(&self, parts: Parts<K>, bytes: u64) -> Result<Split<L, K>, Error> {
        let node = |part: usize| {
            let region = parts.region(part);
            let share = region.links.len() as f64 / parts.places.len() as f64;
            self.node(region, (bytes as f64 * share) as u64)
        };
        let nodes: Vec<_> = (0..parts.len()).into_par_iter().map(node).collect::<Result<_, _>>()?;
        self.used.fetch_add((size_of_val(&parts.places[..]) + size_of_val(&nodes[..])) as u64, Relaxed);
        Ok(Split { places: parts.places, nodes })
    }

    fn node(&self, region: Region<K>, bytes: u64) -> Result<Option<Box<Node<L, K>>>, Error> {
        if region.links.len() <= self.least_cells + 1 {
            return Ok(None);
        }
        let hubs = cut::separator(region, L::PER_VECTOR);
        let rows: usize = L::groups(&hubs).map(|hubs| L::row_lanes(hubs.len()) * size_of::<L>()).sum();
        let own = (region.links.len() * (rows + size_of::<Links<K>>())) as u64;
        let Some(rest) = bytes.checked_sub(own + 8 * region.links.len() as u64) else { return Ok(None) };
        self.used.fetch_add(own, Relaxed);
        let groups = || {
            self.filler.map_groups(region, &hubs, |hubs, table| {
                (table.rows_of(0..region.links.len() as u32), Walks::new(hubs))
            })
        };
        let (groups, split) = rayon::join(groups, || self.split(Parts::new(region.links, region.points, &hubs), rest));
        Ok(Some(Box::new(Node { links: region.links.into(), groups: groups?, split: split? })))
    }
}
