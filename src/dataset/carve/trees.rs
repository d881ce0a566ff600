//! Random spanning trees of a lattice. Which way a walk turns is a coin toss, so the inner loops avoid branching on it.

use std::hint::select_unpredictable;

use super::lattice::NodeLattice;
use crate::dataset::Random;

/// The states of a node. They are four bits apart, so that [`neighbours`] finds both kinds with one sum.
const FREE: u8 = 1;
const IN_TREE: u8 = 1 << 4;
/// The margin, and nodes that are already on Prim's frontier.
const TAKEN: u8 = 0;

/// The bits of a set of directions.
const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// The buffers of the spanning-tree algorithms.
#[derive(Default)]
pub(super) struct TreeCarver {
    states: Vec<u8>,
    /// The stack of depth-first search, Prim's frontier, or Kruskal's doors.
    pending: Vec<u32>,
    /// For each node, its parent or the next node of a walk.
    links: Vec<u32>,
    steps: NeighbourSteps,
}

/// The steps from a node to its neighbours, as numbers to add.
#[derive(Default)]
struct NeighbourSteps {
    offsets: [usize; 4],
    /// For each random number below 12 and each set of directions, the offset of one of them. Twelve divides evenly
    /// among one, two, three or four directions.
    picks: [[usize; 16]; 12],
}

impl NeighbourSteps {
    fn fit(&mut self, lattice: &NodeLattice) -> &Self {
        let offsets = [lattice.pitch.wrapping_neg(), lattice.pitch, usize::MAX, 1];
        if std::mem::replace(&mut self.offsets, offsets) != offsets {
            for set in 1..16 {
                let directions = (0..4).filter(|direction| set >> direction & 1 == 1).cycle();
                self.picks.iter_mut().zip(directions).for_each(|(picks, direction)| picks[set] = offsets[direction]);
            }
        }
        self
    }

    /// The neighbour in any one of `directions`.
    #[inline(always)]
    fn pick(&self, node: usize, directions: usize, random: &mut Random) -> usize {
        node.wrapping_add(self.picks[random.below(12)][directions])
    }
}

/// The directions of the free neighbours, and of those in the tree.
#[inline(always)]
fn neighbours(states: &[u8], node: usize, pitch: usize) -> (usize, usize) {
    let state = |node: usize| usize::from(states[node]);
    let sum = (state(node - pitch) + 2 * state(node + pitch)) + 4 * (state(node - 1) + 2 * state(node + 1));
    (sum % 16, sum / 16 % 16)
}

fn any_node(lattice: &NodeLattice, random: &mut Random) -> usize {
    lattice.node(random.below(lattice.rows), random.below(lattice.cols))
}

fn at_least(buffer: &mut Vec<u32>, length: usize) -> &mut [u32] {
    buffer.resize(buffer.len().max(length), 0);
    buffer
}

fn all_free<'a>(states: &'a mut Vec<u8>, lattice: &NodeLattice) -> &'a mut [u8] {
    states.clear();
    states.resize(lattice.span(), TAKEN);
    (0..lattice.rows).for_each(|row| states[lattice.node(row, 0)..][..lattice.cols].fill(FREE));
    states
}

/// For each node, the directions in which it has a neighbour.
fn all_ways<'a>(ways: &'a mut Vec<u8>, lattice: &NodeLattice) -> &'a mut [u8] {
    ways.resize(lattice.span(), 0);
    for row in 0..lattice.rows {
        let nodes = &mut ways[lattice.node(row, 0)..][..lattice.cols];
        nodes.fill(LEFT | RIGHT | if row > 0 { UP } else { 0 } | if row + 1 < lattice.rows { DOWN } else { 0 });
        nodes[0] &= !LEFT;
        nodes[lattice.cols - 1] &= !RIGHT;
    }
    ways
}

impl TreeCarver {
    /// Walks on to a free neighbour while there is one, and otherwise backs up.
    pub fn depth_first(&mut self, lattice: &mut NodeLattice, random: &mut Random) {
        let (ways, steps) = (all_ways(&mut self.states, lattice), self.steps.fit(lattice));
        let (forks, mut depth) = (at_least(&mut self.pending, lattice.rows * lattice.cols), 0);
        let (mut node, pitch) = (any_node(lattice, random), lattice.pitch);
        for _ in 1..lattice.rows * lattice.cols {
            // Each node keeps the set of its free neighbours, so that one load stands between a step and the next.
            let (mut free, near) = (usize::from(ways[node] % 16), &mut ways[node - pitch..=node + pitch]);
            for (neighbour, way_back) in [(0, DOWN), (2 * pitch, UP), (pitch - 1, RIGHT), (pitch + 1, LEFT)] {
                near[neighbour] &= !way_back;
            }
            while free == 0 {
                depth -= 1;
                node = forks[depth] as usize;
                free = usize::from(ways[node] % 16);
            }
            // Only a node with another way out is worth coming back to.
            forks[depth] = node as u32;
            depth += usize::from(free & (free - 1) != 0);
            let next = steps.pick(node, free, random);
            lattice.join(node, next);
            node = next;
        }
    }

    /// Joins a random node beside the tree to a random neighbour in it, again and again.
    pub fn prim(&mut self, lattice: &mut NodeLattice, random: &mut Random) {
        let (states, steps) = (all_free(&mut self.states, lattice), self.steps.fit(lattice));
        let (frontier, mut waiting) = (at_least(&mut self.pending, lattice.rows * lattice.cols), 0);
        let (mut node, pitch) = (any_node(lattice, random), lattice.pitch);
        for _ in 1..lattice.rows * lattice.cols {
            states[node] = IN_TREE;
            for step in steps.offsets {
                let next = node.wrapping_add(step);
                frontier[waiting] = next as u32;
                waiting += usize::from(states[next] & FREE);
                states[next] &= !FREE;
            }
            let chosen = random.below(waiting);
            waiting -= 1;
            node = frontier[chosen] as usize;
            frontier[chosen] = frontier[waiting];
            let (_, parents) = neighbours(states, node, pitch);
            lattice.join(node, steps.pick(node, parents, random));
        }
    }

    /// Tries every door in a random order, and opens those between nodes that are not yet connected.
    pub fn kruskal(&mut self, lattice: &mut NodeLattice, random: &mut Random) {
        let (parents, doors) = (at_least(&mut self.links, lattice.span()), &mut self.pending);
        doors.clear();
        for row in 0..lattice.rows {
            // A door is twice the node above or left of it, plus one if it leads down.
            let nodes = lattice.node(row, 0) as u32..lattice.node(row, lattice.cols) as u32;
            nodes.clone().for_each(|node| parents[node as usize] = node);
            doors.extend((nodes.start..nodes.end - 1).map(|node| 2 * node));
            if row + 1 < lattice.rows {
                doors.extend(nodes.map(|node| 2 * node + 1));
            }
        }
        random.shuffle(doors);
        for &door in doors.iter() {
            let node = door as usize / 2;
            let next = node + select_unpredictable(door & 1 == 1, lattice.pitch, 1);
            let (one, other) = (root(parents, node), root(parents, next));
            parents[one.max(other) as usize] = one.min(other);
            lattice.join_if(node, next, one != other);
        }
    }

    /// Walks at random from each free node until it meets the tree, and adds the walk without its loops. Every spanning
    /// tree is equally likely, whatever the root; one in the middle is met soonest.
    pub fn wilson(&mut self, lattice: &mut NodeLattice, random: &mut Random) {
        let (states, steps) = (all_free(&mut self.states, lattice), self.steps.fit(lattice).offsets);
        let exits = at_least(&mut self.links, lattice.span());
        states[lattice.node(lattice.rows / 2, lattice.cols / 2)] = IN_TREE;
        for row in 0..lattice.rows {
            for mut node in lattice.node(row, 0)..lattice.node(row, lattice.cols) {
                walk_to_tree(states, exits, steps, node, random);
                while states[node] == FREE {
                    let next = exits[node] as usize;
                    lattice.join(node, next);
                    (states[node], node) = (IN_TREE, next);
                }
            }
        }
    }
}

/// Notes in `exits` where the walk last went from each node. Following those skips its loops.
#[inline(always)]
fn walk_to_tree(states: &[u8], exits: &mut [u32], steps: [usize; 4], mut node: usize, random: &mut Random) {
    if states[node] == IN_TREE {
        return;
    }
    loop {
        let turns = random.word();
        for turn in 0..32 {
            let next = node.wrapping_add(steps[(turns >> (2 * turn)) as usize % 4]);
            exits[node] = next as u32;
            if states[next] == IN_TREE {
                return;
            }
            // A step into the margin stays in place, which is one more loop.
            node = select_unpredictable(states[next] == FREE, next, node);
        }
    }
}

/// The root of a node's set. Most are within three hops, and taking those blindly costs less than a branch.
#[inline(always)]
fn root(parents: &mut [u32], node: usize) -> u32 {
    let parent = parents[node] as usize;
    let mut root = parents[parents[parent] as usize];
    while parents[root as usize] != root {
        let above = parents[parents[root as usize] as usize];
        parents[root as usize] = above;
        root = above;
    }
    (parents[node], parents[parent]) = (root, root);
    root
}
