//! The connected parts of a graph, and the queries that each holds.

use std::hint::select_unpredictable;

use super::graph::{Links, NOWHERE, Renumbering, UNSEEN};
use crate::grid::Point;

/// A query on its way down: its ends as the current region numbers them, and its best cost so far.
#[derive(Clone, Copy)]
pub(super) struct Pair<L> {
    pub ends: [u32; 2],
    pub id: u32,
    pub best: L,
}

/// A connected graph, numbered in the order of a BFS from a cell on its rim.
#[derive(Clone, Copy)]
pub(super) struct Region<'a, const K: usize> {
    pub links: &'a [Links<K>],
    pub points: &'a [Point],
    /// The number after the last of each level of that BFS.
    pub level_ends: &'a [u32],
}

pub(super) struct Parts<const K: usize> {
    links: Vec<Links<K>>,
    points: Vec<Point>,
    level_ends: Vec<u32>,
    /// Where each part starts among the cells and among the levels. Part 0 is empty, and the last entry is the end.
    starts: Vec<(usize, usize)>,
    /// Each old cell's part and its number there. Part 0 is for cells that are gone or alone.
    places: Vec<[u32; 2]>,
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

    /// Sorts pairs by the part that holds both their ends, and renumbers them for it. The rest go to part 0.
    #[inline]
    pub fn sort<L: Copy>(&self, pairs: impl ExactSizeIterator<Item = Pair<L>>) -> Vec<Vec<Pair<L>>> {
        // Random pairs fall in a part by the square of its share of the cells.
        let share =
            |part: usize| ((self.starts[part + 1].0 - self.starts[part].0) as f64 / self.places.len() as f64).powi(2);
        let rest = 1.0 - (1..self.len()).map(share).sum::<f64>();
        let room = |part: usize| (1.1 * pairs.len() as f64 * if part == 0 { rest } else { share(part) }) as usize;
        let mut sorted: Vec<Vec<_>> = (0..self.len()).map(room).map(Vec::with_capacity).collect();
        for pair in pairs {
            let ([part, source], [other_part, target]) =
                (self.places[pair.ends[0] as usize], self.places[pair.ends[1] as usize]);
            sorted[select_unpredictable(part == other_part, part as usize, 0)]
                .push(Pair { ends: [source, target], ..pair });
        }
        sorted
    }
}
