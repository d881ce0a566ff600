//! Random spanning trees of a lattice. Which way a walk turns is a coin toss, so the inner loops avoid branching on it.

use std::hint::select_unpredictable;

use super::lattice::Lattice;
use crate::dataset::Random;

/// The states of a node, one bit each. The margin has none of them.
const FREE: u8 = 1;
const IN_TREE: u8 = 2;
const FRONTIER: u8 = 4;

/// For each set of four directions, twelve picks among them: twelve divides evenly among one, two, three or four.
const PICKS: [[u8; 12]; 16] = {
    let (mut picks, mut set) = ([[0; 12]; 16], 1);
    while set < 16 {
        let (mut filled, mut direction) = (0, 0);
        while filled < 12 {
            if set >> direction & 1 == 1 {
                picks[set][filled] = direction;
                filled += 1;
            }
            direction = (direction + 1) % 4;
        }
        set += 1;
    }
    picks
};

#[derive(Default)]
pub(super) struct Forester {
    states: Vec<u8>,
    /// Nodes or doors that wait their turn.
    pending: Vec<u32>,
    /// For each node, its parent or the next node of a walk.
    links: Vec<u32>,
}

/// What to add to a node's number for each of its neighbours.
fn steps(lattice: &Lattice) -> [usize; 4] {
    [lattice.pitch.wrapping_neg(), lattice.pitch, usize::MAX, 1]
}

/// The set of directions in which the neighbour has `state`.
#[inline(always)]
fn neighbours(states: &[u8], node: usize, pitch: usize, state: u8) -> usize {
    let around = &states[node - pitch..=node + pitch];
    let has = |index: usize| usize::from(around[index] & state != 0);
    has(0) | has(2 * pitch) << 1 | has(pitch - 1) << 2 | has(pitch + 1) << 3
}

#[inline(always)]
fn pick(directions: usize, random: &mut Random) -> usize {
    usize::from(PICKS[directions][random.below(12)]) % 4
}

fn any_node(lattice: &Lattice, random: &mut Random) -> usize {
    lattice.node(random.below(lattice.rows), random.below(lattice.cols))
}

fn at_least(buffer: &mut Vec<u32>, length: usize) -> &mut [u32] {
    buffer.resize(buffer.len().max(length), 0);
    buffer
}

fn all_free<'a>(states: &'a mut Vec<u8>, lattice: &Lattice) -> &'a mut [u8] {
    states.clear();
    states.resize(lattice.span(), 0);
    (0..lattice.rows).for_each(|row| states[lattice.node(row, 0)..][..lattice.cols].fill(FREE));
    states
}

impl Forester {
    /// Walks on to a free neighbour while there is one, and otherwise backs up.
    pub fn depth_first(&mut self, lattice: &mut Lattice, random: &mut Random) {
        let (states, steps) = (all_free(&mut self.states, lattice), steps(lattice));
        let (forks, mut depth) = (at_least(&mut self.pending, lattice.rows * lattice.cols), 0);
        let mut node = any_node(lattice, random);
        states[node] = IN_TREE;
        for _ in 1..lattice.rows * lattice.cols {
            let mut free = neighbours(states, node, lattice.pitch, FREE);
            while free == 0 {
                depth -= 1;
                node = forks[depth] as usize;
                free = neighbours(states, node, lattice.pitch, FREE);
            }
            // Only a node with another way out is worth coming back to.
            forks[depth] = node as u32;
            depth += usize::from(free & (free - 1) != 0);
            let next = node.wrapping_add(steps[pick(free, random)]);
            lattice.join(node, next);
            (states[next], node) = (IN_TREE, next);
        }
    }

    /// Joins a random node beside the tree to a random neighbour in it, again and again.
    pub fn prim(&mut self, lattice: &mut Lattice, random: &mut Random) {
        let (states, steps) = (all_free(&mut self.states, lattice), steps(lattice));
        let (frontier, mut waiting) = (at_least(&mut self.pending, lattice.rows * lattice.cols), 0);
        let mut node = any_node(lattice, random);
        for _ in 1..lattice.rows * lattice.cols {
            states[node] = IN_TREE;
            for next in steps.map(|step| node.wrapping_add(step)) {
                let is_new = states[next] & FREE;
                states[next] ^= is_new * (FREE | FRONTIER);
                frontier[waiting] = next as u32;
                waiting += usize::from(is_new);
            }
            let chosen = random.below(waiting);
            waiting -= 1;
            node = frontier[chosen] as usize;
            frontier[chosen] = frontier[waiting];
            let parents = neighbours(states, node, lattice.pitch, IN_TREE);
            lattice.join(node, node.wrapping_add(steps[pick(parents, random)]));
        }
    }

    /// Tries every door in a random order, and opens those between nodes that are not yet connected.
    pub fn kruskal(&mut self, lattice: &mut Lattice, random: &mut Random) {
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
    /// tree is equally likely, whatever the root and the order.
    pub fn wilson(&mut self, lattice: &mut Lattice, random: &mut Random) {
        let (states, steps) = (all_free(&mut self.states, lattice), steps(lattice));
        let exits = at_least(&mut self.links, lattice.span());
        let (rows, cols) = (lattice.rows, lattice.cols);
        states[lattice.node(rows / 2, cols / 2)] = IN_TREE;
        // Starting beside the tree keeps walks short; from the far end of a thin maze, one takes its length squared.
        for row in outwards(rows) {
            for col in outwards(cols) {
                let mut node = lattice.node(row, col);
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

/// From the middle to the end, then from the middle back to the start.
fn outwards(length: usize) -> impl Iterator<Item = usize> {
    (0..length).map(move |index| if index < length.div_ceil(2) { length / 2 + index } else { length - 1 - index })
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

/// The root of a node's set. Most are within three hops, which cost less than finding out.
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
