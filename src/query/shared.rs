//! Queries that share an end, answered from one search of the whole map.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::sync::OnceLock;

use super::block::Block;
use crate::grid::{Cost, CostRule, Costs, Direction, Distance, DistanceType, Field, Grid, Moves, Point, Query};
use crate::search::{Rules, Solver};

/// The ends that many queries of a block share. Each is searched by the first query that needs it.
#[derive(Default)]
pub(super) struct SharedEnds {
    /// A field gives the distances and the paths to its end.
    fields: HashMap<Point, OnceLock<Field>>,
    outward_fields: HashMap<Point, OnceLock<Field>>,
    trees: HashMap<Point, OnceLock<PathTree>>,
    /// Whether a field gives the distances from its end too.
    are_fields_two_way: bool,
}

/// What serves the queries from one source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum SourceUse {
    /// The field that serves those to it.
    Field,
    /// The costs of going out from it, which differ where a step costs the cell that it enters.
    OutwardField,
    Tree,
}

impl SourceUse {
    pub fn of(grid: &Grid, wants_paths: bool) -> Self {
        match (wants_paths, grid.costs().map(Costs::rule) == Some(CostRule::Enter)) {
            (false, false) => Self::Field,
            (false, true) => Self::OutwardField,
            (true, _) => Self::Tree,
        }
    }
}

/// What makes an end worth sharing.
pub(super) struct Sharing {
    pub sources: SourceUse,
    /// How many queries to look at.
    pub sample: usize,
    pub least_queries: usize,
    pub most_ends: usize,
}

impl SharedEnds {
    /// The busiest ends of `block`, and about how many of its queries they serve.
    pub fn among(block: &Block, Sharing { sources, sample, least_queries, most_ends }: Sharing) -> (Self, usize) {
        let queries = || (0..sample).map(|turn| block.scattered(turn).1);
        let ends = |query: Query| [(query.source, sources), (query.target, SourceUse::Field)];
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
        let (are_fields_two_way, mut all_served) = (sources == SourceUse::Field, 0);
        let mut shared = Self { are_fields_two_way, ..Self::default() };
        let busiest = busiest.into_iter().filter_map(|(end, _)| served.get_key_value(end));
        for (&(end, kind), served) in busiest.filter(|&(_, &served)| served >= least_uses).take(most_ends) {
            all_served += served;
            match kind {
                SourceUse::Field => _ = shared.fields.entry(end).or_default(),
                SourceUse::OutwardField => _ = shared.outward_fields.entry(end).or_default(),
                SourceUse::Tree => _ = shared.trees.entry(end).or_default(),
            }
        }
        (shared, all_served * block.len / sample)
    }

    pub fn len(&self) -> usize {
        self.fields.len() + self.outward_fields.len() + self.trees.len()
    }

    /// For open ends. If one is shared, gives the distance or that there is none, and appends the preferred path.
    pub fn answer(
        &self,
        solver: &mut Solver,
        grid: &Grid,
        Query { source, target }: Query,
        path: Option<&mut Vec<Direction>>,
    ) -> Option<Option<Cost>> {
        let rules = solver.rules();
        let mut field = |end: Point| Some(self.fields.get(&end)?.get_or_init(|| solver.take_field(grid, end)));
        if let Some(field) = field(target) {
            path.into_iter().for_each(|path| path.extend(field.descend(grid, rules.moves, rules.preference, source)));
            return Some(field.cost(source));
        }
        let Some(path) = path else {
            let field = match self.are_fields_two_way {
                true => field(source)?,
                false => self.outward_fields.get(&source)?.get_or_init(|| solver.field_from(grid, source).clone()),
            };
            return Some(field.cost(target));
        };
        Some(self.trees.get(&source)?.get_or_init(|| PathTree::new(solver, grid, source)).path(grid, target, path))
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
    /// A search that takes only the steps of shortest paths, in the preferred order, comes to each cell first by the
    /// path that sorts first. That holds depth first, and without costs it holds breadth first too, since all the
    /// shortest paths to a cell then have as many steps.
    fn new(solver: &mut Solver, grid: &Grid, source: Point) -> Self {
        let Rules { moves, preference, .. } = solver.rules();
        let (cols, has_costs) = (grid.cols() as usize, grid.costs().is_some());
        let mut tree = Self { source, cols, moves, last_steps: vec![None; grid.area()] };
        let field = (moves.is_octile() || has_costs).then(|| solver.field_from(grid, source));
        let is_shortest = |from: Point, step: Direction| match field {
            Some(field) => field.leads_closer(grid, moves, from.step(step), step.reverse()),
            None => moves.allow(grid, from, step),
        };
        let order = Vec::from_iter(preference.order().into_iter().filter(|step| moves.directions().contains(step)));
        let mut waiting = VecDeque::from([source]);
        while let Some(cell) = waiting.pop_front() {
            for &step in &order {
                let next = cell.step(step);
                if grid.contains(next) && tree.last_step(next).is_none() && is_shortest(cell, step) {
                    tree.last_steps[grid.index(next)] = Some(step);
                    if has_costs {
                        waiting.push_front(cell);
                        waiting.push_front(next);
                        break;
                    }
                    waiting.push_back(next);
                }
            }
        }
        tree
    }

    fn last_step(&self, to: Point) -> Option<Direction> {
        self.last_steps[to.row as usize * self.cols + to.col as usize]
    }

    fn path(&self, grid: &Grid, mut to: Point, path: &mut Vec<Direction>) -> Option<Cost> {
        let start = path.len();
        while to != self.source {
            let step = self.last_step(to)?;
            path.push(step);
            to = to.step(step.reverse());
        }
        let steps = &mut path[start..];
        steps.reverse();
        if grid.costs().is_none() {
            return Some(Distance::of_path(self.moves, steps).into());
        }
        let start =
            if grid.distance_type(self.moves) == DistanceType::Int64 { Cost::Whole(0) } else { Cost::Real(0.0) };
        let mut walk = self.source.follow(steps).zip(&*steps);
        walk.try_fold(start, |sum, (from, &step)| Some(sum + grid.step_cost(self.moves, from, step)?))
    }
}
