//! Answering one query, by the best method that its map is prepared for.

use std::sync::atomic::Ordering::Relaxed;

use super::prepared::{Kept, Method, Prepared};
use super::shared::SharedEnds;
use crate::grid::{Answer, Cost, Direction, Grid, Moves, Query};
use crate::search::{Rules, Solver};

/// The work of a query that needs no search.
pub(super) const LEAST_WORK: u64 = 40;
/// The work for each cell that a search reaches, where cells have costs.
pub(super) const COST_WORK_PER_CELL: u64 = 8;

/// The buffers of one thread, for any maps that have the same rules.
pub(crate) struct Searcher {
    pub(super) solver: Solver,
    /// The steps of the latest path.
    pub(super) steps: Vec<Direction>,
    /// All the work so far, as [`Solver::take_work`] counts it.
    pub(super) work: u64,
    /// The work of searches that is not yet added to [`Kept::spent`].
    unreported: u64,
    /// How many queries each [`Method`] has answered.
    pub(super) answered: [u64; Method::COUNT],
}

impl Searcher {
    pub fn new(rules: Rules) -> Self {
        Self { solver: Solver::new(rules), steps: Vec::new(), work: 0, unreported: 0, answered: [0; _] }
    }

    /// If `wants_path`, the preferred path is left in [`Self::steps`].
    pub(super) fn answer(
        &mut self,
        map: &Prepared,
        shared: Option<&SharedEnds>,
        query: Query,
        wants_path: bool,
    ) -> Answer<Cost> {
        self.steps.clear();
        self.work += LEAST_WORK;
        if !(map.grid.is_open(query.source) && map.grid.is_open(query.target)) {
            return Answer::Blocked;
        }
        let kept = map.kept_for_query();
        self.solver.use_map(map.id, kept.map_or(map.rules.moves, |kept| kept.rules.moves));
        let known = kept.and_then(|kept| self.look_up(map, kept, shared, query, wants_path));
        let (method, distance) = known.unwrap_or_else(|| (Method::Single, self.search(map, kept, query, wants_path)));
        self.answered[method as usize] += 1;
        self.work += self.steps.len() as u64;
        distance.into()
    }

    /// The answer, if it takes no search of its own.
    fn look_up(
        &mut self,
        map: &Prepared,
        kept: &Kept,
        shared: Option<&SharedEnds>,
        query: Query,
        wants_path: bool,
    ) -> Option<(Method, Option<Cost>)> {
        if let Some(Some(forest)) = kept.forest.get() {
            return Some((
                Method::Forest,
                forest.answer(query, wants_path.then_some(&mut self.steps)).map(Cost::Steps),
            ));
        }
        if let Some(index) = kept.index.get()
            && let Some(distance) = index.answer(query, wants_path.then_some(&mut self.steps), &mut self.work)
        {
            return Some((Method::Index, distance.map(Cost::Steps)));
        }
        if map.allows(Method::Sight) {
            let (sight, rules) = (&kept.sight, kept.rules);
            let seen =
                if wants_path { sight.path(rules, query, &mut self.steps) } else { sight.distance(rules.moves, query) };
            if seen.is_some() {
                return Some((Method::Sight, seen.map(Cost::Steps)));
            }
        }
        let distance = shared?.answer(&mut self.solver, &map.grid, query, wants_path.then_some(&mut self.steps))?;
        Some((Method::SharedEnds, distance))
    }

    fn search(&mut self, map: &Prepared, kept: Option<&Kept>, query: Query, wants_path: bool) -> Option<Cost> {
        /// Threads add to the map's count seldom enough not to wait for each other.
        const MOST_UNREPORTED: u64 = 50_000;
        let (Query { source, target }, grid, solver) = (query, &map.grid, &mut self.solver);
        let path = wants_path.then_some(&mut self.steps);
        if !grid.is_plain() {
            self.work += estimated_work(grid, query);
            return solver.cheapest(grid, source, &[target], path).distance();
        }
        let distance = match (kept, solver.moves()) {
            (Some(kept), Moves::Octile(corners)) => {
                let (jumps, components) = kept.for_octile(grid, corners);
                components.connects(source, target).then(|| solver.octile(grid, Some(jumps), query, path)).flatten()
            }
            (Some(kept), _) if kept.is_lattice => solver.search_nearby_first(grid, query, path),
            _ => solver.search(grid, source, &[target], path).distance(),
        };
        let work = solver.take_work(distance);
        (self.work, self.unreported) = (self.work + work, self.unreported + work);
        if let Some(kept) = kept.filter(|_| self.unreported > MOST_UNREPORTED) {
            kept.spent.fetch_add(std::mem::take(&mut self.unreported), Relaxed);
        }
        distance.map(Cost::Steps)
    }
}

/// The work of a search on a grid that is not plain: it reaches about a square around the target, as far as the source.
/// What a solver has counted also depends on what else its thread did, and the choice of method shows in a float.
fn estimated_work(grid: &Grid, Query { source, target }: Query) -> u64 {
    const LEAST_REACH: u32 = 8;
    let reach = LEAST_REACH + Moves::Four.distance_without_walls(source, target).steps();
    COST_WORK_PER_CELL * (2 * u64::from(reach).pow(2)).min(grid.area() as u64 * 2 / 3)
}
