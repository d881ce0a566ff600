//! Queries that share an end, answered from one search of the whole map.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::sync::OnceLock;

use super::block::Block;
use crate::grid::{Direction, Distance, Field, Grid, Moves, Point, Query};
use crate::search::{Rules, Solver};

/// The ends that many queries of a block share. Each is searched by the first query that needs it.
#[derive(Default)]
pub(super) struct SharedEnds {
    /// A field gives the distances from its end and to it, but only the paths to it.
    fields: HashMap<Point, OnceLock<Field>>,
    trees: HashMap<Point, OnceLock<PathTree>>,
}

/// What makes an end worth sharing.
pub(super) struct Sharing {
    pub wants_paths: bool,
    /// How many queries to look at.
    pub sample: usize,
    pub least_queries: usize,
    pub most_ends: usize,
}

impl SharedEnds {
    /// The busiest ends of `block`, and about how many of its queries they serve.
    pub fn among(block: &Block, Sharing { wants_paths, sample, least_queries, most_ends }: Sharing) -> (Self, usize) {
        let queries = || (0..sample).map(|turn| block.scattered(turn).1);
        let ends = |query: Query| [(query.source, wants_paths), (query.target, false)];
        let mut uses = HashMap::<_, usize>::new();
        queries().flat_map(ends).for_each(|end| *uses.entry(end).or_default() += 1);
        // In a sample, a few uses of an end are only chance.
        let least_uses = (least_queries * sample).div_ceil(block.len).max(if sample < block.len { 4 } else { 1 });
        let mut busiest = Vec::from_iter(uses.iter().filter(|&(_, &uses)| uses >= least_uses));
        busiest.sort_unstable_by_key(|&(&end, &uses)| (Reverse(uses), end));
        // A query is served by its busier end, which may leave the other with too few.
        let mut served = HashMap::<_, usize>::new();
        for query in queries().take_while(|_| !busiest.is_empty()) {
            let [source, target] = ends(query);
            *served.entry(if uses[&source] > uses[&target] { source } else { target }).or_default() += 1;
        }
        let (mut shared, mut all_served) = (Self::default(), 0);
        let busiest = busiest.into_iter().filter_map(|(end, _)| served.get_key_value(end));
        for (&(end, needs_tree), served) in busiest.filter(|&(_, &served)| served >= least_uses).take(most_ends) {
            all_served += served;
            if needs_tree {
                shared.trees.entry(end).or_default();
            } else {
                shared.fields.entry(end).or_default();
            }
        }
        (shared, all_served * block.len / sample)
    }

    pub fn len(&self) -> usize {
        self.fields.len() + self.trees.len()
    }

    /// For open ends. If one is shared, gives the distance or that there is none, and appends the preferred path.
    pub fn answer(
        &self,
        solver: &mut Solver,
        grid: &Grid,
        Query { source, target }: Query,
        path: Option<&mut Vec<Direction>>,
    ) -> Option<Option<Distance>> {
        let rules = solver.rules();
        let mut field = |end: Point| Some(self.fields.get(&end)?.get_or_init(|| solver.take_field(grid, end)));
        let Some(path) = path else {
            return field(target).map(|field| field.get(source)).or_else(|| Some(field(source)?.get(target)));
        };
        if let Some(field) = field(target) {
            path.extend(field.descend(grid, rules.moves, rules.preference, source));
            return Some(field.get(source));
        }
        Some(self.trees.get(&source)?.get_or_init(|| PathTree::new(solver, grid, source)).path(target, path))
    }
}

/// The preferred path from one source to every cell.
struct PathTree {
    source: Point,
    cols: usize,
    moves: Moves,
    last_steps: Vec<Option<Direction>>,
}

impl PathTree {
    /// All the shortest paths to a cell have as many steps. So a queue that takes only the steps of shortest paths, in
    /// the preferred order, comes to each cell first by the path that sorts first.
    fn new(solver: &mut Solver, grid: &Grid, source: Point) -> Self {
        let Rules { moves, preference, .. } = solver.rules();
        let (cols, is_octile) = (grid.cols() as usize, moves.is_octile());
        let mut tree = Self { source, cols, moves, last_steps: vec![None; grid.area()] };
        let field = is_octile.then(|| solver.field(grid, &[source]));
        let is_shortest = |from: Point, step: Direction| match field {
            Some(field) => field.leads_closer(grid, moves, from.step(step), step.reverse()),
            None => moves.allow(grid, from, step),
        };
        let order = Vec::from_iter(preference.order().into_iter().filter(|step| moves.directions().contains(step)));
        let mut queue = VecDeque::from([source]);
        while let Some(cell) = queue.pop_front() {
            for &step in &order {
                let next = cell.step(step);
                if grid.contains(next) && tree.last_step(next).is_none() && is_shortest(cell, step) {
                    tree.last_steps[next.row as usize * cols + next.col as usize] = Some(step);
                    queue.push_back(next);
                }
            }
        }
        tree
    }

    fn last_step(&self, to: Point) -> Option<Direction> {
        self.last_steps[to.row as usize * self.cols + to.col as usize]
    }

    fn path(&self, mut to: Point, path: &mut Vec<Direction>) -> Option<Distance> {
        let start = path.len();
        while to != self.source {
            let step = self.last_step(to)?;
            path.push(step);
            to = to.step(step.reverse());
        }
        let steps = &mut path[start..];
        steps.reverse();
        Some(Distance::of_path(self.moves, steps))
    }
}
