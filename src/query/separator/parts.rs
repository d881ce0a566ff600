//! The connected parts of a graph, and the queries that each holds.

use std::hint::select_unpredictable;

use super::graph::{Links, NOWHERE, Numbers, Renumbering, UNSEEN};
use crate::grid::{Grid, Moves, Point};

/// A part is large if it has more than one cell in this many. So there are few enough to number in a byte.
const MOST_LARGE: usize = 64;

/// A query on its way down: its ends as the current region numbers them, and its best cost so far.
#[derive(Clone, Copy)]
pub(super) struct Pair<L> {
    pub ends: [u32; 2],
    pub id: u32,
    pub best: L,
}

/// Lists of pairs, each with the part that holds them.
pub(super) type Sorted<L> = Vec<(u32, Vec<Pair<L>>)>;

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
    /// Part 0, and the few that are large enough to get a list of their own in every sort. There may be millions more.
    large: Vec<u32>,
    /// Each part's place among those, or a place past their end.
    list_of_part: Vec<u8>,
}

impl<const K: usize> Parts<K> {
    /// What is left of a graph without the cells `removed`.
    pub fn new(links: &[Links<K>], points: &[Point], removed: &[u32]) -> Self {
        let (cells, mut numbers) = (links.len(), Renumbering::default());
        let room = cells + cells / 8;
        let mut parts = Self {
            links: Vec::with_capacity(room),
            points: Vec::with_capacity(room),
            level_ends: Vec::new(),
            starts: vec![(0, 0); 2],
            places: vec![[0, NOWHERE]; cells],
            large: Vec::new(),
            list_of_part: Vec::new(),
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
        parts.large = (0..parts.len() as u32)
            .filter(|&part| part == 0 || MOST_LARGE * parts.cells_of(part as usize) > parts.links.len())
            .collect();
        parts.list_of_part = vec![u8::MAX; parts.len()];
        (0..).zip(&parts.large).for_each(|(list, &part)| parts.list_of_part[part as usize] = list);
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

    /// Sorts pairs by the part that holds both their ends, and renumbers them for it. Returns the rest first.
    #[inline]
    pub fn sort<L: Copy>(&self, pairs: impl ExactSizeIterator<Item = Pair<L>>) -> (Vec<Pair<L>>, Sorted<L>) {
        const SPARE_ROOM: f64 = 1.1;
        // Random pairs fall in a part by the square of its share of the cells.
        let share = |part: u32| (self.cells_of(part as usize) as f64 / self.places.len() as f64).powi(2);
        let rest = 1.0 - self.large.iter().map(|&part| share(part)).sum::<f64>();
        let room = |part: u32| (SPARE_ROOM * pairs.len() as f64 * if part == 0 { rest } else { share(part) }) as usize;
        let mut lists: Sorted<L> = self.large.iter().map(|&part| (part, Vec::with_capacity(room(part)))).collect();
        let mut in_small_parts = Vec::new();
        for pair in pairs {
            let [[part, source], [other_part, target]] =
                [self.places[pair.ends[0] as usize], self.places[pair.ends[1] as usize]];
            let (part, pair) =
                (select_unpredictable(part == other_part, part, 0), Pair { ends: [source, target], ..pair });
            match lists.get_mut(usize::from(self.list_of_part[part as usize])) {
                Some((_, list)) => list.push(pair),
                None => in_small_parts.push((part, pair)),
            }
        }
        in_small_parts.sort_by_key(|entry| entry.0);
        let small = in_small_parts.chunk_by(|a, b| a.0 == b.0);
        lists.extend(small.map(|entries| (entries[0].0, entries.iter().map(|entry| entry.1).collect())));
        let (_, rest) = lists.swap_remove(0);
        lists.retain(|(_, list)| !list.is_empty());
        (rest, lists)
    }

    fn cells_of(&self, part: usize) -> usize {
        self.starts[part + 1].0 - self.starts[part].0
    }
}
