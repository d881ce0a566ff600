//! The connected parts of a graph, and the queries that each holds.

use std::hint::select_unpredictable;

use super::graph::{Links, NOWHERE, Numbers, Renumbering, UNSEEN};
use crate::grid::{Grid, Moves, Point};
use crate::memory::ready_vec;

/// A part is large if it has more than one cell in this many.
const MOST_LARGE: usize = 16;

/// A query on its way down: its ends as the current region numbers them, and its best cost so far.
#[derive(Clone, Copy)]
pub(super) struct Pair<L> {
    pub ends: [u32; 2],
    pub id: u32,
    pub best: L,
}

/// Lists of pairs, each with the part that holds them.
pub(super) type Sorted<'a, L> = Vec<(u32, &'a mut [Pair<L>])>;

/// A connected graph, numbered in the order of a BFS from a cell on its rim.
#[derive(Clone, Copy)]
pub(super) struct Region<'a, const K: usize> {
    pub links: &'a [Links<K>],
    pub points: &'a [Point],
    /// The number after the last of each level of that BFS.
    pub level_ends: &'a [u32],
}

/// A whole map, in its connected components.
pub(super) struct MapGraph<const K: usize> {
    pub numbers: Numbers,
    pub components: Parts<K>,
    /// The most levels of any component. No shortest path has twice as many steps.
    pub depth: usize,
}

impl<const K: usize> MapGraph<K> {
    pub fn new(grid: &Grid, moves: Moves) -> Self {
        let (numbers, links, points) = Numbers::new(grid, moves);
        let components = Parts::new(&links, &points, &[]);
        let depth = (1..components.len()).map(|part| components.region(part).level_ends.len()).max().unwrap_or(0);
        Self { numbers, components, depth }
    }
}

pub(super) struct Parts<const K: usize> {
    links: Vec<Links<K>>,
    points: Vec<Point>,
    level_ends: Vec<u32>,
    /// Where each part starts among the cells and among the levels. Part 0 is empty, and the last entry is the end.
    starts: Vec<(usize, usize)>,
    /// Each old cell's part and its number there. Part 0 is for cells that are gone or alone.
    pub places: Vec<[u32; 2]>,
    /// The few parts that are large enough for a pass of their own in every sort. There may be millions more.
    large: Vec<u32>,
}

impl<const K: usize> Parts<K> {
    /// What is left of a graph without the cells `removed`.
    pub fn new(links: &[Links<K>], points: &[Point], removed: &[u32]) -> Self {
        let (cells, mut numbers) = (links.len(), Renumbering::default());
        let room = cells + cells / 32;
        let mut parts = Self {
            links: ready_vec(room),
            points: ready_vec(room),
            level_ends: Vec::new(),
            starts: vec![(0, 0); 2],
            places: vec![[0, NOWHERE]; cells],
            large: Vec::new(),
        };
        numbers.start(cells);
        removed.iter().for_each(|&cell| numbers.new[cell as usize] = NOWHERE);
        // A part's last cell in the old order is far from the old root, so it is on the part's rim.
        for root in (1..cells).rev() {
            if numbers.new[root] != UNSEEN || links[root].iter().all(|&next| numbers.new[next as usize] == NOWHERE) {
                continue;
            }
            let (part, start) = (parts.len() as u32, parts.links.len());
            numbers.search(links, &[root as u32], &mut parts.links, |end| parts.level_ends.push(end));
            parts.points.push(Point::default());
            parts.points.extend((1..).zip(&numbers.old[1..parts.links.len() - start]).map(|(number, &old)| {
                parts.places[old as usize] = [part, number];
                points[old as usize]
            }));
            parts.starts.push((parts.links.len(), parts.level_ends.len()));
        }
        parts.large = (1..parts.len() as u32).filter(|&part| parts.is_large(part)).collect();
        parts
    }

    /// The number of parts, with part 0.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn region(&self, part: usize) -> Region<'_, K> {
        let ((first_cell, first_level), (cells_end, levels_end)) = (self.starts[part], self.starts[part + 1]);
        Region {
            links: &self.links[first_cell..cells_end],
            points: &self.points[first_cell..cells_end],
            level_ends: &self.level_ends[first_level..levels_end],
        }
    }

    /// Sorts `pairs` by the part that holds both their ends, and renumbers them for it. Returns the rest first.
    #[inline]
    pub fn sort<'a, L: Copy>(&self, mut pairs: &'a mut [Pair<L>]) -> (&'a [Pair<L>], Sorted<'a, L>) {
        let renumber = |pair: &mut Pair<L>| {
            let [[part, source], [other_part, target]] =
                [self.places[pair.ends[0] as usize], self.places[pair.ends[1] as usize]];
            pair.ends = [source, target];
            select_unpredictable(part == other_part, part, 0)
        };
        let (parts, copy) = (Vec::from_iter(pairs.iter_mut().map(renumber)), pairs.to_vec());
        // A pass with no branch for each large part took a third of the time of one pass that chose a list.
        let mut take = |wanted: u32| {
            let mut count = 0;
            for (&part, &pair) in parts.iter().zip(&copy) {
                let Some(place) = pairs.get_mut(count) else { break };
                (*place, count) = (pair, count + usize::from(part == wanted));
            }
            pairs.split_off_mut(..count).unwrap_or_default()
        };
        let (rest, mut sorted) = (take(0), Vec::from_iter(self.large.iter().map(|&part| (part, take(part)))));
        sorted.retain(|(_, list)| !list.is_empty());
        let is_small = |&(part, _): &(u32, _)| (part != 0) & !self.is_large(part);
        let mut small = Vec::from_iter(parts.into_iter().zip(copy).filter(is_small).take(pairs.len()));
        small.sort_by_key(|entry| entry.0);
        for entries in small.chunk_by(|a, b| a.0 == b.0) {
            let list = pairs.split_off_mut(..entries.len()).unwrap_or_default();
            list.iter_mut().zip(entries).for_each(|(pair, entry)| *pair = entry.1);
            sorted.push((entries[0].0, list));
        }
        (rest, sorted)
    }

    fn is_large(&self, part: u32) -> bool {
        MOST_LARGE * (self.starts[part as usize + 1].0 - self.starts[part as usize].0) > self.links.len()
    }
}
