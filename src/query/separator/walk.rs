//! Preferred paths from the index, a straight leg at a time.
//!
//! Of the paths through some hubs, the preferred one is found in two halves.
//!
//! 1. From the source, take the most preferred step that leads closer to any of the hubs, and drop the hubs that it
//!    does not lead closer to. This ends on a hub.
//! 2. The rest is the preferred path from that hub, which is read backwards from the target in that hub's tree.
//!
//! The tables for both halves are made by the first path that needs them.

use std::cmp::Ordering;
use std::sync::OnceLock;

use fearless_simd::Simd;

use super::graph::{Links, NOWHERE};
use super::lane::{Lane, StepCosts};
use super::table::HubRows;
use crate::grid::{Direction, Preference};
use crate::search::Rules;
use crate::simd::with_simd;

/// Some steps in one direction, and the cell at their other end.
#[derive(Clone, Copy, Default, PartialEq)]
struct Leg(u32);

impl Leg {
    /// A leg is written by filling this many steps, whatever its length.
    const MOST_STEPS: usize = 32;
    const MOST_CELLS: usize = 1 << 24;

    /// One step in the direction at `way` of [`Direction::ALL`].
    fn new(way: usize, cell: u32) -> Self {
        Self(cell << 8 | way as u32)
    }

    /// This leg with one more step, if it has room.
    fn longer(self) -> Option<Self> {
        (self.steps() < Self::MOST_STEPS).then_some(Self(self.0.wrapping_add(1 << 3)))
    }

    fn way(self) -> usize {
        self.0 as usize & 7
    }

    fn steps(self) -> usize {
        (self.0 as usize >> 3 & 31) + 1
    }

    fn cell(self) -> u32 {
        self.0 >> 8
    }
}

/// The ways on from one cell, the most preferred first.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Exits<const K: usize> {
    /// A bit for each hub whose preferred path starts this way.
    hubs: [u32; K],
    /// How far the paths to all those hubs go straight on.
    legs: [Leg; K],
}

/// The tables for paths through one group of hubs. One that memory had no room for is `None`.
pub(super) struct Walks<const K: usize> {
    exits: OnceLock<Option<Vec<Exits<K>>>>,
    /// Each hub's cell, and the last leg of the preferred path from there to every cell.
    trees: Vec<(u32, OnceLock<Option<Vec<Leg>>>)>,
}

impl<const K: usize> Walks<K> {
    pub fn new(hubs: &[u32]) -> Self {
        Self { exits: OnceLock::new(), trees: hubs.iter().map(|&hub| (hub, OnceLock::new())).collect() }
    }
}

/// One group of hubs in its region.
pub(super) struct Crossing<'a, L, const K: usize> {
    pub links: &'a [Links<K>],
    pub rows: &'a HubRows<L>,
    pub walks: &'a Walks<K>,
    pub rules: &'a Rules,
    pub costs: StepCosts<L>,
    /// Claims so many bytes of memory, if it can.
    pub has_room: &'a dyn Fn(usize) -> bool,
}

impl<L: Lane, const K: usize> Crossing<'_, L, K> {
    /// Makes `path[start..]` the preferred path of so many `steps` through `hubs`, unless it holds a better one
    /// already. Fails if a table does not fit in memory.
    pub fn offer(
        &self,
        ends: [u32; 2],
        hubs: u32,
        steps: usize,
        start: usize,
        path: &mut Vec<Direction>,
    ) -> Option<()> {
        let (known, room) = (path.len(), steps + Leg::MOST_STEPS);
        let exits =
            self.table(&self.walks.exits, || with_simd!(self.rules.instruction_set, simd => self.exits(simd)))?;
        path.resize(known + 2 * room, Direction::Up);
        let (best, halves) = path[start..].split_at_mut(known - start);
        let (front, back) = halves.split_at_mut(room);
        let (lane, taken) = walk_to_hub(exits, ends[0], hubs, front);
        if compare(self.rules.preference, &front[..taken], best).is_le() {
            let (hub, tree) = &self.walks.trees[lane];
            walk_back(self.table(tree, || self.tree(*hub, lane))?, ends[1], steps - taken, back);
            front[taken..steps].copy_from_slice(&back[room - (steps - taken)..]);
            if compare(self.rules.preference, front, best).is_lt() {
                best.copy_from_slice(&front[..steps]);
            }
        }
        path.truncate(start + steps);
        Some(())
    }

    fn table<'t, T>(&self, table: &'t OnceLock<Option<Vec<T>>>, make: impl FnOnce() -> Vec<T>) -> Option<&'t [T]> {
        let fits = || self.links.len() <= Leg::MOST_CELLS && (self.has_room)(self.links.len() * size_of::<T>());
        table.get_or_init(|| fits().then(make)).as_deref()
    }

    /// The places of the directions in [`Direction::ALL`], the most preferred first.
    fn ways(&self) -> [usize; K] {
        let mut ways = std::array::from_fn(|way| way);
        ways.sort_by_key(|&way| self.rules.preference.rank(Direction::ALL[way]));
        ways
    }

    #[inline(always)]
    fn exits<S: Simd>(&self, simd: S) -> Vec<Exits<K>> {
        let (ways, mut all) = (self.ways(), vec![Exits { hubs: [0; K], legs: [Leg::default(); K] }; self.links.len()]);
        for (cell, (exits, links)) in (0..).zip(all.iter_mut().zip(self.links)) {
            let mut taken = 0;
            for (hubs, way) in exits.hubs.iter_mut().zip(ways) {
                *hubs = self.rows.hubs_nearer_by(simd, cell, links[way], self.costs.of(way)) & !taken;
                taken |= *hubs;
            }
        }
        // Each straight line of cells is taken from its far end, so that a leg can extend the one ahead of it.
        for (rank, way) in ways.into_iter().enumerate() {
            let back = if way < 4 { way ^ 1 } else { way ^ 3 };
            for mut ahead in (1..self.links.len() as u32).filter(|&cell| self.links[cell as usize][way] == NOWHERE) {
                while let cell @ 1.. = self.links[ahead as usize][back] {
                    let (onward, hubs) = (all[ahead as usize].legs[rank], all[ahead as usize].hubs[rank]);
                    let exits = &mut all[cell as usize];
                    let goes_on = exits.hubs[rank] & !hubs == 0;
                    exits.legs[rank] = onward.longer().filter(|_| goes_on).unwrap_or(Leg::new(way, ahead));
                    ahead = cell;
                }
            }
        }
        all
    }

    /// All the shortest paths to a cell have as many steps. So a queue that takes only the steps of shortest paths, in
    /// the preferred order, comes to each cell first by the path that sorts first.
    fn tree(&self, hub: u32, lane: usize) -> Vec<Leg> {
        let (ways, mut legs) = (self.ways(), vec![Leg::default(); self.links.len()]);
        let cost = |cell: u32| -> u64 { self.rows.get(cell)[lane].into() };
        let (mut queue, mut head) = (Vec::with_capacity(self.links.len()), 0);
        // Neither is ever entered, and no leg extends theirs.
        (legs[hub as usize], legs[NOWHERE as usize]) = (Leg(u32::MAX), Leg(u32::MAX));
        queue.push(hub);
        while let Some(&cell) = queue.get(head) {
            let last = legs[cell as usize];
            for way in ways {
                let next = self.links[cell as usize][way];
                let is_shortest =
                    || !self.rules.moves.is_octile() || cost(cell) + self.costs.of(way).into() == cost(next);
                if legs[next as usize] == Leg::default() && is_shortest() {
                    legs[next as usize] = last.longer().filter(|_| last.way() == way).unwrap_or(Leg::new(way, cell));
                    queue.push(next);
                }
            }
            head += 1;
        }
        legs
    }
}

/// Fills the start of `steps`. Returns the lane of the hub that they reach, and how many they are.
#[inline]
fn walk_to_hub<const K: usize>(
    exits: &[Exits<K>],
    mut cell: u32,
    mut hubs: u32,
    steps: &mut [Direction],
) -> (usize, usize) {
    let mut taken = 0;
    loop {
        let exits = &exits[cell as usize];
        let here = exits.hubs.iter().fold(hubs, |here, elsewhere| here & !elsewhere);
        if here != 0 {
            return (here.trailing_zeros() as usize, taken);
        }
        let useful = (0..K).fold(0_u32, |useful, rank| useful | u32::from(exits.hubs[rank] & hubs != 0) << rank);
        let rank = useful.trailing_zeros() as usize % K;
        let leg = exits.legs[rank];
        steps[taken..][..Leg::MOST_STEPS].fill(Direction::ALL[leg.way()]);
        (cell, hubs, taken) = (leg.cell(), hubs & exits.hubs[rank], taken + leg.steps());
    }
}

/// Fills the end of `steps` with the `count` steps that lead to `cell`.
#[inline]
fn walk_back(tree: &[Leg], mut cell: u32, count: usize, steps: &mut [Direction]) {
    let mut end = steps.len();
    while end > steps.len() - count {
        let leg = tree[cell as usize];
        steps[end - Leg::MOST_STEPS..end].fill(Direction::ALL[leg.way()]);
        (cell, end) = (leg.cell(), end - leg.steps());
    }
}

/// Compares as many steps as both have.
fn compare(preference: Preference, one: &[Direction], other: &[Direction]) -> Ordering {
    let difference = one.iter().zip(other).find(|(one, other)| one != other);
    difference.map_or(Ordering::Equal, |(&one, &other)| preference.rank(one).cmp(&preference.rank(other)))
}
