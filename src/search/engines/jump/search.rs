//! A* over the jump points of a map.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::ops::ControlFlow::{self, Break, Continue};

use super::map::JumpMap;
use super::nodes::{Node, Nodes};
use crate::grid::{Corners, Direction, Distance, Moves, Point, Preference, Query};

/// A change of row and column, each -1, 0 or 1.
type Heading = (i32, i32);

/// What a search gives beside the distance. A path is appended to the list.
pub enum Wanted<'a> {
    Distance,
    AnyPath(&'a mut Vec<Direction>),
    PreferredPath(&'a mut Vec<Direction>),
}

impl<'a> From<Option<&'a mut Vec<Direction>>> for Wanted<'a> {
    #[inline]
    fn from(path: Option<&'a mut Vec<Direction>>) -> Self {
        path.map_or(Self::Distance, Self::PreferredPath)
    }
}

const STRAIGHT: u64 = Distance::from_steps(1).rank();
const DIAGONAL: u64 = Distance { unit: 0, diagonal: 1 }.rank();

/// The work of expanding a node, and of one step of a diagonal with its two straight runs.
const NODE_WORK: u64 = 120;
const DIAGONAL_STEP_WORK: u64 = 10;

impl Node {
    /// The two straight lines of the way here from the parent, the later one first.
    fn legs(self, parent: Point) -> [(Heading, u32); 2] {
        let steps = free_distance(parent, self.at);
        let toward = (self.at.row.cmp(&parent.row) as i32, self.at.col.cmp(&parent.col) as i32);
        [((self.heading.0.into(), self.heading.1.into()), steps.unit), (toward, steps.diagonal)]
    }
}

#[derive(Clone, Default)]
pub struct JumpSearch {
    nodes: Nodes,
    /// Estimates, each with what settles its ties and then its node in the low bits.
    open: BinaryHeap<Reverse<u128>>,
    target: Point,
    /// The order that settles ties, if the preferred path is wanted.
    preference: Option<Preference>,
    /// Whether a diagonal that leads away from the target is left unfinished until A* comes back to it.
    defers_diagonals: bool,
    work: u64,
}

impl JumpSearch {
    /// For open cells of `map`. Breaks with the answer, unless that takes `most_work` or more.
    ///
    /// The preferred path is searched for from its target. If straight steps are preferred to diagonal ones, it then
    /// takes its diagonals first, as the ways between jump points do. With any other preference each cell is a node.
    pub fn search(
        &mut self,
        map: &JumpMap,
        preference: Preference,
        query: Query,
        wanted: Wanted,
        most_work: u64,
    ) -> ControlFlow<Option<Distance>> {
        self.nodes.clear();
        self.open.clear();
        self.preference = matches!(wanted, Wanted::PreferredPath(_)).then_some(preference);
        self.defers_diagonals = !matches!(wanted, Wanted::AnyPath(_));
        let jumps = self.preference.is_none_or(Preference::puts_straight_steps_first);
        let start;
        (start, self.target) =
            if self.preference.is_some() { (query.target, query.source) } else { (query.source, query.target) };
        self.reach(start, 0, 0, (0, 0));
        let limit = self.work.saturating_add(most_work);
        while self.work < limit {
            let Some(Reverse(entry)) = self.open.pop() else { return Break(None) };
            let index = !(entry as u32);
            let node = self.nodes.all[index as usize];
            if node.at == self.target {
                self.trace(node, wanted);
                return Break(Some(Distance::from_rank(node.cost)));
            }
            if !std::mem::replace(&mut self.nodes.all[index as usize].is_closed, true) {
                self.work += NODE_WORK;
                if jumps { self.expand(map, node, index) } else { self.step_every_way(map, node, index) }
            }
        }
        Continue(())
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    fn step_every_way(&mut self, map: &JumpMap, node: Node, index: u32) {
        let is_open = |heading: Heading| map.is_open(moved(node.at, heading, 1));
        for step in Direction::ALL {
            let (down, right) = step.offset();
            let passes = !step.is_diagonal() || map.corners.allow(is_open((down, 0)), is_open((0, right)));
            if passes && is_open((down, right)) {
                let cost = node.cost + if step.is_diagonal() { DIAGONAL } else { STRAIGHT };
                self.reach(moved(node.at, (down, right), 1), cost, index, (down, right));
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
        /// The least steps of a diagonal. Fewer would make more nodes than they save.
        const LEAST_STEPS: u64 = 8;
        let (mut at, mut cost) = (from.at, from.cost);
        // Going no further than the whole path may be long keeps a short search from crossing a large open map.
        let reach = from.cost + free_distance(at, self.target).rank() + LEAST_STEPS * DIAGONAL;
        let most = if self.defers_diagonals { from.cost + reach } else { u64::MAX };
        loop {
            self.work += DIAGONAL_STEP_WORK;
            let sides = [map.is_open(moved(at, (down, 0), 1)), map.is_open(moved(at, (0, right), 1))];
            (at, cost) = (moved(at, (down, right), 1), cost + DIAGONAL);
            if !(map.is_open(at) & map.corners.allow(sides[0], sides[1])) {
                return;
            }
            let turns_past = |side: bool, heading: Heading| !side && map.is_open(moved(at, heading, 1));
            if at == self.target
                || cost > most
                || turns_past(sides[0], (down, -right))
                || turns_past(sides[1], (-down, right))
            {
                return self.reach(at, cost, parent, (down, right));
            }
            if map.rows.may_lead_on(at.row, at.col, right > 0) | (at.row == self.target.row) {
                self.run_across(map, at, cost, parent, right);
            }
            if map.columns.may_lead_on(at.col, at.row, down > 0) | (at.col == self.target.col) {
                self.run_along(map, at, cost, parent, down);
            }
        }
    }

    #[inline(always)]
    fn run_across(&mut self, map: &JumpMap, from: Point, cost: u64, parent: u32, right: i32) {
        let stop = map.rows.run(from.row, from.col, right > 0);
        let target =
            (from.row == self.target.row).then(|| self.target.col.wrapping_sub(from.col).wrapping_mul(right as u32));
        self.end_run(from, cost, parent, (0, right), stop, target);
    }

    #[inline(always)]
    fn run_along(&mut self, map: &JumpMap, from: Point, cost: u64, parent: u32, down: i32) {
        let stop = map.columns.run(from.col, from.row, down > 0);
        let target =
            (from.col == self.target.col).then(|| self.target.row.wrapping_sub(from.row).wrapping_mul(down as u32));
        self.end_run(from, cost, parent, (down, 0), stop, target);
    }

    /// `target` is the steps to it, if it is in line; one that is behind is further than any stop.
    #[inline(always)]
    fn end_run(
        &mut self,
        from: Point,
        cost: u64,
        parent: u32,
        heading: Heading,
        (steps, is_open): (u32, bool),
        target: Option<u32>,
    ) {
        if let Some(steps) = target.filter(|&target| target < steps).or(is_open.then_some(steps)) {
            self.reach(moved(from, heading, steps), cost + u64::from(steps) * STRAIGHT, parent, heading);
        }
    }

    #[inline(never)]
    fn reach(&mut self, at: Point, cost: u64, parent: u32, heading: Heading) {
        let node = Node { at, cost, parent, heading: (heading.0 as i8, heading.1 as i8), is_closed: false };
        let index = match self.nodes.add(node) {
            Ok(index) => index,
            Err(index) => {
                let known = &mut self.nodes.all[index];
                match known.cost.cmp(&cost) {
                    Ordering::Less => return,
                    Ordering::Equal => return self.settle_tie(index, node),
                    Ordering::Greater => *known = node,
                }
                index
            }
        };
        // Of equal estimates the newest goes first, which is usually the one nearest the target. For the preferred path
        // the one nearest the start does, so that all of a node's ties are settled before it is expanded.
        let (estimate, tie) = (cost + free_distance(at, self.target).rank(), self.preference.map_or(0, |_| cost >> 31));
        self.open.push(Reverse(u128::from(estimate) << 64 | u128::from(tie) << 32 | u128::from(!(index as u32))));
    }

    /// Of two ways to a node that are as long, keeps the one whose steps back sort first, if that matters.
    fn settle_tie(&mut self, index: usize, other: Node) {
        let Some(preference) = self.preference else { return };
        let ranks = |node: Node| self.steps_back(node).map(|step| preference.rank(step));
        if other.parent != self.nodes.all[index].parent && ranks(other).lt(ranks(self.nodes.all[index])) {
            self.nodes.all[index] = other;
        }
    }

    /// The steps from `node` back to the start.
    fn steps_back(&self, node: Node) -> impl Iterator<Item = Direction> {
        let parent = |node: &Node| self.nodes.all[node.parent as usize];
        let nodes = std::iter::successors(Some(node), move |node| Some(parent(node))).take_while(|node| node.cost > 0);
        nodes.flat_map(move |node| node.legs(parent(&node).at)).flat_map(|((down, right), count)| {
            let step = Direction::ALL.into_iter().find(|step| step.offset() == (-down, -right));
            std::iter::repeat_n(step.expect("a node is not at its parent"), count as usize)
        })
    }

    fn trace(&self, node: Node, wanted: Wanted) {
        match wanted {
            Wanted::Distance => {}
            Wanted::PreferredPath(path) => self.steps_back(node).for_each(|step| path.push(step)),
            Wanted::AnyPath(path) => {
                let start = path.len();
                self.steps_back(node).for_each(|step| path.push(step.reverse()));
                path[start..].reverse();
            }
        }
    }
}

#[inline(always)]
fn moved(from: Point, (down, right): Heading, steps: u32) -> Point {
    Point::new(from.row.wrapping_add_signed(down * steps as i32), from.col.wrapping_add_signed(right * steps as i32))
}

/// The distance where there are no walls.
#[inline(always)]
fn free_distance(from: Point, to: Point) -> Distance {
    Moves::Octile(Corners::Avoid).distance_without_walls(from, to)
}
