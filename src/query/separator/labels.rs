//! A matrix of distances, from its points' distances to the hubs above them.
//!
//! Only the points' rows of each table are kept. The targets are put in an order where those of each region lie side
//! by side, so a row of the matrix is lowered through one hub for a vector's worth of targets at a time.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::cut;
use super::division::{Division, with_lanes};
use super::graph::NOWHERE;
use super::lane::{Lane, StepCosts};
use super::parts::{Parts, Region};
use super::table::{HubTable, TableFiller};
use crate::error::Error;
use crate::grid::{Distance, Point};
use crate::query::run::Run;
use crate::simd::{InstructionSet, Line, with_simd};

/// The labels of one matrix, whatever their lanes.
pub trait Labels: Send + Sync {
    /// Fills `row` with the distance from the source at this index to each target, or with [`Distance::NONE`].
    fn fill_row(&self, source: usize, row: &mut [Distance]);
}

impl Division<'_> {
    pub(in crate::query) fn labels(
        self,
        sources: &[Point],
        targets: &[Point],
        run: &Run,
    ) -> Result<Box<dyn Labels>, Error> {
        self.install(run, || {
            with_lanes!(self, graph, costs => {
                let cells = [sources, targets].map(|points| Vec::from_iter(points.iter().map(|&at| graph.numbers.get(at))));
                let (root, order) = split(&TableFiller::new(self.rules, costs, run), &graph.components, [&cells[0], &cells[1]])?;
                let mut places = vec![0; order.len()];
                (0..).zip(order).for_each(|(place, target)| places[target as usize] = place);
                let (set, [sources, targets]) = (self.rules.instruction_set, cells);
                let mut targets = Vec::from_iter(targets.into_iter().zip(places.clone()).filter(|at| at.0 != NOWHERE));
                targets.sort_unstable();
                Ok(Box::new(PointLabels { set, costs, sources, targets, places, root }) as Box<dyn Labels>)
            })
        })
    }
}

struct PointLabels<L> {
    set: InstructionSet,
    costs: StepCosts<L>,
    /// The cell of each source.
    sources: Vec<u32>,
    /// The cell and the place of each target that is open, sorted.
    targets: Vec<(u32, u32)>,
    /// Each target's place in the order of the regions.
    places: Vec<u32>,
    root: Split<L>,
}

/// The parts of a region that hold both sources and targets.
struct Split<L> {
    /// For each of the region's sources, its node and its index among the sources there.
    sources: Vec<Option<(u32, u32)>>,
    /// Each with the place of its first target among the region's.
    nodes: Vec<(usize, Node<L>)>,
}

struct Node<L> {
    hubs: usize,
    /// The cost from each hub to the next.
    gaps: Vec<L>,
    /// For each source, its cost to each hub.
    from_sources: Vec<L>,
    /// For each vector's worth of targets, their costs to each hub.
    to_targets: Vec<Line>,
    split: Option<Split<L>>,
}

impl<L: Lane> Labels for PointLabels<L> {
    fn fill_row(&self, source: usize, row: &mut [Distance]) {
        let (mut least, mut hubs) = (vec![L::FAR; row.len() + L::PER_VECTOR], Vec::new());
        let (mut split, mut index, mut start) = (Some(&self.root), source, 0);
        while let Some(parent) = split
            && let Some((node, inner)) = parent.sources[index]
        {
            let (offset, node) = &parent.nodes[node as usize];
            (split, index, start) = (node.split.as_ref(), inner as usize, start + offset);
            node.useful_hubs(index, &mut hubs);
            with_simd!(self.set, simd => node.lower(simd, &hubs, &mut least[start..]));
        }
        // No hub need lie between a cell and itself.
        let (cell, targets) = (self.sources[source], &self.targets);
        for &(_, place) in targets[targets.partition_point(|at| at.0 < cell)..].iter().take_while(|at| at.0 == cell) {
            least[place as usize] = L::zeroed();
        }
        let costs = self.costs;
        for (entry, &place) in row.iter_mut().zip(&self.places) {
            *entry = costs.distance(least[place as usize]).unwrap_or(Distance::NONE);
        }
    }
}

impl<L: Lane> Node<L> {
    /// Lists the hubs of a source with their costs, leaving out each that it can reach as soon by way of a neighbour.
    /// Along a straight separator that is most of them.
    fn useful_hubs(&self, source: usize, hubs: &mut Vec<(usize, L)>) {
        let costs = &self.from_sources[source * self.hubs..][..self.hubs];
        let is_beyond =
            |hub: usize, other: usize| costs[other].into() + self.gaps[hub.min(other)].into() == costs[hub].into();
        let is_useful =
            |hub: usize| !((hub > 0 && is_beyond(hub, hub - 1)) | (hub + 1 < self.hubs && is_beyond(hub, hub + 1)));
        hubs.resize(costs.len(), (0, L::FAR));
        let mut count = 0;
        for (hub, &cost) in costs.iter().enumerate() {
            hubs[count] = (hub, cost);
            count += usize::from(is_useful(hub));
        }
        hubs.truncate(count);
    }

    /// Lanes past the last target are [`Lane::FAR`], so they lower nothing.
    #[inline(always)]
    fn lower<S: Simd>(&self, simd: S, hubs: &[(usize, L)], least: &mut [L]) {
        for (to_targets, least) in self.to_targets.chunks_exact(self.hubs).zip(least.chunks_exact_mut(L::PER_VECTOR)) {
            let mut costs = L::Vector::<S>::from_slice(simd, least);
            for &(hub, from_source) in hubs {
                let to_targets = L::Vector::<S>::from_slice(simd, cast_slice(&to_targets[hub].0));
                costs = costs.min(to_targets + L::Vector::<S>::splat(simd, from_source));
            }
            costs.store_slice(least);
        }
    }
}

/// Labels the sources and targets at these `cells`, part by part. Also returns the order of the targets.
fn split<L: Lane, const K: usize>(
    filler: &TableFiller<L, K>,
    parts: &Parts<K>,
    cells: [&[u32]; 2],
) -> Result<(Split<L>, Vec<u32>), Error> {
    // Each point as its part, its number there, and its index here.
    let [sources, targets] = cells.map(|cells| {
        let mut points = Vec::from_iter((0..).zip(cells).map(|(index, &cell)| (parts.places[cell as usize], index)));
        points.sort_unstable();
        points
    });
    let label_part = |sources: &[([u32; 2], u32)]| {
        let part = sources[0].0[0];
        let (first, end) =
            (targets.partition_point(|at| at.0[0] < part), targets.partition_point(|at| at.0[0] <= part));
        (part != 0 && first < end).then(|| {
            let cells = [sources, &targets[first..end]].map(|points| Vec::from_iter(points.iter().map(|at| at.0[1])));
            let labelled = node(filler, parts.region(part as usize), [&cells[0], &cells[1]])?;
            Ok((Vec::from_iter(sources.iter().map(|at| at.1)), first, labelled))
        })
    };
    let labelled: Result<Vec<_>, Error> =
        sources.par_chunk_by(|a, b| a.0[0] == b.0[0]).filter_map(label_part).collect();
    let mut split = Split { sources: vec![None; sources.len()], nodes: Vec::new() };
    let mut order = Vec::from_iter(targets.iter().map(|at| at.1));
    for (sources, first, (node, inner_order)) in labelled? {
        (0..)
            .zip(sources)
            .for_each(|(inner, index)| split.sources[index as usize] = Some((split.nodes.len() as u32, inner)));
        (first..).zip(inner_order).for_each(|(place, inner)| order[place] = targets[first + inner as usize].1);
        split.nodes.push((first, node));
    }
    Ok((split, order))
}

/// For sorted `cells`. Also returns the order of the targets.
fn node<L: Lane, const K: usize>(
    filler: &TableFiller<L, K>,
    region: Region<K>,
    cells: [&[u32]; 2],
) -> Result<(Node<L>, Vec<u32>), Error> {
    // Where there are few sources or few targets, those serve as hubs and nothing is left to divide.
    let mut ends = Vec::from(if cells[0].len() < cells[1].len() { cells[0] } else { cells[1] });
    ends.dedup();
    let separator = (ends.len() > L::PER_VECTOR).then(|| cut::separator(region, L::PER_VECTOR));
    let separator = separator.filter(|separator| ends.len() > separator.len() + 2 * L::PER_VECTOR);
    let hubs = separator.as_ref().unwrap_or(&ends);
    let keep = |group: &[u32], table: &HubTable<K>| {
        (group.len(), [cells[0], cells[1], hubs].map(|cells| table.rows_of::<L>(cells.iter().copied())))
    };
    let go_down = |hubs: &Vec<u32>| split(filler, &Parts::new(region.links, region.points, hubs), cells);
    let (groups, inner) =
        rayon::join(|| filler.map_groups(region, hubs, keep), || separator.as_ref().map(go_down).transpose());
    let (groups, (split, order)) = (groups?, inner?.unzip());
    let order = order.unwrap_or_else(|| (0..cells[1].len() as u32).collect());
    // A side is the sources, the targets or the hubs.
    let label = |side: usize, point: u32, costs: &mut Vec<L>| {
        groups.iter().for_each(|(hubs, rows)| costs.extend_from_slice(&rows[side].get(point)[..*hubs]));
    };
    let (mut from_sources, mut own) = (Vec::with_capacity(cells[0].len() * hubs.len()), Vec::new());
    (0..cells[0].len() as u32).for_each(|source| label(0, source, &mut from_sources));
    let gap_before = |hub: usize| {
        own.clear();
        label(2, hub as u32, &mut own);
        own[hub - 1]
    };
    let gaps = (1..hubs.len()).map(gap_before).collect();
    let mut to_targets = vec![L::far_line(); order.len().div_ceil(L::PER_VECTOR) * hubs.len()];
    for (lines, targets) in to_targets.chunks_exact_mut(hubs.len()).zip(order.chunks(L::PER_VECTOR)) {
        for (lane, &target) in targets.iter().enumerate() {
            own.clear();
            label(1, target, &mut own);
            lines.iter_mut().zip(&own).for_each(|(line, &cost)| cast_slice_mut(&mut line.0)[lane] = cost);
        }
    }
    Ok((Node { hubs: hubs.len(), gaps, from_sources, to_targets, split }, order))
}
