//! Hub labels, by pruned landmark labelling. Each cell stores its distance to a few hubs, such that any two cells share a
//! hub on a shortest path between them. A query then merges two short lists.

use std::collections::VecDeque;

use super::dissection;
use crate::grid::{DIAGONAL, Grid, LETTERS, Moves};

/// More than any distance, and small enough to add to one.
const FAR: u32 = 1 << 30;

pub struct Labels {
    /// For each cell, its labels by rank.
    labels: Vec<Vec<Label>>,
    /// Beside each label, if paths are wanted. A hub is its own last label, and has no step onward.
    onward: Vec<Vec<Onward>>,
}

#[derive(Clone, Copy)]
struct Label {
    /// The hub's place in the order of hubs.
    rank: u32,
    distance: u32,
}

/// The first step towards a hub.
#[derive(Clone, Copy)]
struct Onward {
    way: u8,
    /// The hub's place among the labels of the next cell.
    place: u16,
}

/// A hub on a shortest path.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub distance: u32,
    /// The hub's place among the labels of the source, and of the target.
    places: [usize; 2],
}

impl Labels {
    pub fn for_distances(grid: &Grid, moves: Moves) -> Self {
        Self::new(grid, moves, false)
    }

    pub fn for_paths(grid: &Grid, moves: Moves) -> Self {
        Self::new(grid, moves, true)
    }

    /// Searches from each hub in turn, and stops wherever earlier hubs already give the distance.
    fn new(grid: &Grid, moves: Moves, keeps_paths: bool) -> Self {
        let cells = grid.open.len();
        let steps_from = |cell| if grid.open[cell] == 1 { grid.steps(cell, moves).collect() } else { Vec::new() };
        let steps: Vec<_> = (0..cells).map(steps_from).collect();
        let mut labels: Vec<Vec<Label>> = vec![Vec::new(); cells];
        let (mut to_hub, mut cost, mut reached) = (vec![FAR; cells], vec![FAR; cells], Vec::new());
        let (mut onward, mut parent) = (vec![Vec::new(); cells], vec![0; cells]);
        for (rank, hub) in dissection::order(grid, &steps).into_iter().enumerate() {
            labels[hub].iter().for_each(|label| to_hub[label.rank as usize] = label.distance);
            // With two step costs, two first-in first-out queues keep Dijkstra's order.
            let mut queues = [VecDeque::from([(0, hub)]), VecDeque::new()];
            cost[hub] = 0;
            reached.push(hub);
            while let Some(queue) = queues.iter_mut().filter(|queue| !queue.is_empty()).min_by_key(|queue| queue[0].0) {
                let (here, cell) = queue.pop_front().expect("a queue that is not empty");
                let covers = |label: &Label| to_hub[label.rank as usize] + label.distance <= here;
                if here > cost[cell] || labels[cell].iter().rev().any(covers) {
                    continue;
                }
                labels[cell].push(Label { rank: rank as u32, distance: here });
                if keeps_paths && cell != hub {
                    let (way, place) = (grid.way(cell, parent[cell]) as u8, labels[parent[cell]].len() as u16 - 1);
                    onward[cell].push(Onward { way, place });
                }
                for &(next, step) in &steps[cell] {
                    if here + (step as u32) < cost[next] {
                        (cost[next], parent[next]) = (here + step as u32, cell);
                        reached.push(next);
                        queues[usize::from(step == DIAGONAL)].push_back((cost[next], next));
                    }
                }
            }
            reached.drain(..).for_each(|cell| cost[cell] = FAR);
            labels[hub].iter().for_each(|label| to_hub[label.rank as usize] = FAR);
        }
        Self { labels, onward }
    }

    /// Less work than [`Self::meeting`], since it keeps no places.
    pub fn distance(&self, source: usize, target: usize) -> Option<usize> {
        let (mut from, mut to, mut best) = (&self.labels[source][..], &self.labels[target][..], FAR);
        while let (Some(a), Some(b)) = (from.first(), to.first()) {
            if a.rank == b.rank {
                best = best.min(a.distance + b.distance);
            }
            (from, to) = (&from[usize::from(a.rank <= b.rank)..], &to[usize::from(b.rank <= a.rank)..]);
        }
        (best < FAR).then_some(best as usize)
    }

    pub fn meeting(&self, source: usize, target: usize) -> Option<Meeting> {
        let (from, to, mut i, mut j) = (&self.labels[source], &self.labels[target], 0, 0);
        let mut best = Meeting { distance: FAR, places: [0; 2] };
        while let (Some(a), Some(b)) = (from.get(i), to.get(j)) {
            if a.rank == b.rank && a.distance + b.distance < best.distance {
                best = Meeting { distance: a.distance + b.distance, places: [i, j] };
            }
            (i, j) = (i + usize::from(a.rank <= b.rank), j + usize::from(b.rank <= a.rank));
        }
        (best.distance < FAR).then_some(best)
    }

    /// Appends the letters of the path through the hub of `meeting`.
    pub fn walk(&self, grid: &Grid, source: usize, meeting: Meeting, target: usize, out: &mut Vec<u8>) {
        const OPPOSITE_LETTERS: &[u8; 8] = b"LRUDQEZC";
        let climb = |mut cell: usize, mut place: usize, letters: &[u8; 8], out: &mut Vec<u8>| {
            while let Some(&step) = self.onward[cell].get(place) {
                out.push(letters[step.way as usize]);
                (cell, place) = (cell.wrapping_add_signed(grid.offsets()[step.way as usize]), step.place as usize);
            }
        };
        climb(source, meeting.places[0], LETTERS, out);
        let at_hub = out.len();
        climb(target, meeting.places[1], OPPOSITE_LETTERS, out);
        out[at_hub..].reverse();
    }
}
