//! A* over the jump points of a map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::map::JumpMap;
use crate::grid::{Corners, Direction, Distance, Point};

/// A change of row and column, each -1, 0 or 1.
type Heading = (i32, i32);

const STRAIGHT: u64 = Distance::from_steps(1).rank();
const DIAGONAL: u64 = Distance { unit: 0, diagonal: 1 }.rank();

#[derive(Clone, Copy)]
struct Node {
    at: Point,
    /// The rank of the distance from the source.
    cost: u64,
    /// The way here from the parent takes its diagonals first.
    parent: u32,
    heading: (i8, i8),
    is_closed: bool,
}

#[derive(Clone, Default)]
pub(crate) struct JumpSearch {
    nodes: Vec<Node>,
    /// Each cell's node. An entry counts only if that node is at that cell, so this is never cleared.
    node_of_cell: Vec<u32>,
    /// Estimates, each with its node in the low bits.
    open: BinaryHeap<Reverse<u128>>,
    target: Point,
}

impl JumpSearch {
    /// For open cells of `map`. Appends a shortest path, if there is one, to `path`.
    pub fn search(
        &mut self,
        map: &JumpMap,
        source: Point,
        target: Point,
        path: Option<&mut Vec<Direction>>,
    ) -> Option<Distance> {
        if self.node_of_cell.len() < map.area {
            self.node_of_cell = vec![0; map.area];
        }
        self.nodes.clear();
        self.open.clear();
        self.target = target;
        self.reach(map, source, 0, 0, (0, 0));
        loop {
            let index = !(self.open.pop()?.0 as u32);
            let node = self.nodes[index as usize];
            if node.at == target {
                path.into_iter().for_each(|path| self.trace(node, path));
                return Some(Distance::from_rank(node.cost));
            }
            if !std::mem::replace(&mut self.nodes[index as usize].is_closed, true) {
                self.expand(map, node, index);
            }
        }
    }

    /// Goes on in the same direction, and in those that a wall has just stopped blocking.
    #[inline(always)]
    fn expand(&mut self, map: &JumpMap, node: Node, index: u32) {
        let (down, right) = (i32::from(node.heading.0), i32::from(node.heading.1));
        let is_open = |heading: Heading| map.is_open(moved(node.at, heading, 1));
        let (mut headings, mut count) = ([(0, 0); 8], 0);
        let mut add = |heading: Heading, wanted: bool| {
            headings[count % 8] = heading;
            count += usize::from(wanted);
        };
        if (down, right) == (0, 0) {
            Direction::ALL.iter().for_each(|direction| add(direction.offset(), true));
        } else if down != 0 && right != 0 {
            [(down, 0), (0, right), (down, right)].into_iter().for_each(|heading| add(heading, true));
            add((down, -right), !is_open((0, -right)));
            add((-down, right), !is_open((-down, 0)));
        } else {
            add((down, right), true);
            for side in [(right, down), (-right, -down)] {
                let avoids = map.corners == Corners::Avoid;
                let is_new =
                    if avoids { is_open(side) & !is_open((side.0 - down, side.1 - right)) } else { !is_open(side) };
                add(side, is_new & avoids);
                add((side.0 + down, side.1 + right), is_new);
            }
        }
        for &heading in &headings[..count] {
            match heading {
                (0, _) => self.run_across(map, node.at, node.cost, index, heading.1),
                (_, 0) => self.run_along(map, node.at, node.cost, index, heading.0),
                _ => self.run_diagonally(map, node, index, heading),
            }
        }
    }

    /// Each cell of a diagonal starts two straight runs, and only where those end does A* need a node.
    #[inline(always)]
    fn run_diagonally(&mut self, map: &JumpMap, from: Node, parent: u32, (down, right): Heading) {
        let (mut at, mut cost) = (from.at, from.cost);
        loop {
            let sides = [map.is_open(moved(at, (down, 0), 1)), map.is_open(moved(at, (0, right), 1))];
            (at, cost) = (moved(at, (down, right), 1), cost + DIAGONAL);
            if !(map.is_open(at) & map.corners.allow(sides[0], sides[1])) {
                return;
            }
            let turns_past = |side: bool, heading: Heading| !side && map.is_open(moved(at, heading, 1));
            if at == self.target || turns_past(sides[0], (down, -right)) || turns_past(sides[1], (-down, right)) {
                return self.reach(map, at, cost, parent, (down, right));
            }
            self.run_across(map, at, cost, parent, right);
            self.run_along(map, at, cost, parent, down);
        }
    }

    #[inline(always)]
    fn run_across(&mut self, map: &JumpMap, from: Point, cost: u64, parent: u32, right: i32) {
        let stop = map.rows.run(from.row, from.col, right > 0);
        let target =
            (from.row == self.target.row).then(|| self.target.col.wrapping_sub(from.col).wrapping_mul(right as u32));
        self.end_run(map, from, cost, parent, (0, right), stop, target);
    }

    #[inline(always)]
    fn run_along(&mut self, map: &JumpMap, from: Point, cost: u64, parent: u32, down: i32) {
        let stop = map.columns.run(from.col, from.row, down > 0);
        let target =
            (from.col == self.target.col).then(|| self.target.row.wrapping_sub(from.row).wrapping_mul(down as u32));
        self.end_run(map, from, cost, parent, (down, 0), stop, target);
    }

    /// `target` is the steps to it, if it is in line; one that is behind is further than any stop.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "they stay in registers")]
    fn end_run(
        &mut self,
        map: &JumpMap,
        from: Point,
        cost: u64,
        parent: u32,
        heading: Heading,
        (steps, is_open): (u32, bool),
        target: Option<u32>,
    ) {
        if let Some(steps) = target.filter(|&target| target < steps).or(is_open.then_some(steps)) {
            self.reach(map, moved(from, heading, steps), cost + u64::from(steps) * STRAIGHT, parent, heading);
        }
    }

    #[inline(never)]
    fn reach(&mut self, map: &JumpMap, at: Point, cost: u64, parent: u32, heading: Heading) {
        let node = Node { at, cost, parent, heading: (heading.0 as i8, heading.1 as i8), is_closed: false };
        let index = &mut self.node_of_cell[at.row as usize * map.cols + at.col as usize];
        match self.nodes.get_mut(*index as usize).filter(|known| known.at == at) {
            Some(known) if known.cost <= cost => return,
            Some(known) => *known = node,
            None => {
                *index = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        // Of equal estimates the newest goes first, which is usually the one nearest the target.
        let estimate = cost + free_distance(at, self.target).rank();
        self.open.push(Reverse(u128::from(estimate) << 32 | u128::from(!*index)));
    }

    fn trace(&self, mut node: Node, path: &mut Vec<Direction>) {
        let start = path.len();
        while node.cost > 0 {
            let parent = self.nodes[node.parent as usize];
            let steps = free_distance(parent.at, node.at);
            let toward = (node.at.row.cmp(&parent.at.row) as i32, node.at.col.cmp(&parent.at.col) as i32);
            for (heading, count) in
                [((node.heading.0.into(), node.heading.1.into()), steps.unit), (toward, steps.diagonal)]
            {
                let direction = Direction::ALL.into_iter().find(|direction| direction.offset() == heading);
                path.extend(std::iter::repeat_n(direction.expect("a node is not at its parent"), count as usize));
            }
            node = parent;
        }
        path[start..].reverse();
    }
}

#[inline(always)]
fn moved(from: Point, (down, right): Heading, steps: u32) -> Point {
    Point::new(from.row.wrapping_add_signed(down * steps as i32), from.col.wrapping_add_signed(right * steps as i32))
}

/// The distance where there are no walls.
#[inline(always)]
fn free_distance(from: Point, to: Point) -> Distance {
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    Distance { unit: rows.abs_diff(cols), diagonal: rows.min(cols) }
}
