//! Queries searched one at a time: the way for short lists, and for paths.

use std::ops::Range;
use std::sync::OnceLock;

use super::components::Components;
use crate::grid::{Answer, Corners, Direction, Grid, Lists, Moves, Query};
use crate::solve::{JumpMap, JumpSearch, Solver};

/// A field costs about as much as this many searches on the same map.
const SEARCHES_PER_FIELD: usize = 64;

/// A grid, with what octile searches of it share. One map serves one move rule.
pub(crate) struct Map {
    pub grid: Grid,
    /// A* would search a whole component for a target that is in another.
    octile: OnceLock<Box<(JumpMap, Components)>>,
}

impl Map {
    pub fn new(grid: Grid) -> Self {
        Self { grid, octile: OnceLock::new() }
    }

    /// Does now what the first search would.
    pub(super) fn prepare(&self, moves: Moves) {
        if let Moves::Octile(corners) = moves {
            self.for_octile(corners);
        }
    }

    fn for_octile(&self, corners: Corners) -> &(JumpMap, Components) {
        self.octile.get_or_init(|| {
            let mut jumps = JumpMap::new(corners);
            jumps.load(&self.grid);
            Box::new((jumps, Components::new(&self.grid, Some(corners))))
        })
    }
}

/// The buffers of one thread.
#[derive(Clone)]
pub(crate) struct Searcher {
    pub(super) solver: Solver,
    jumps: JumpSearch,
    by_target: Vec<usize>,
    found: Vec<(Answer, Range<usize>)>,
    steps: Vec<Direction>,
}

impl Searcher {
    pub fn new(solver: &Solver) -> Self {
        Self {
            solver: solver.clone(),
            jumps: JumpSearch::default(),
            by_target: Vec::new(),
            found: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn search(&mut self, map: &Map, Query { source, target }: Query, path: Option<&mut Vec<Direction>>) -> Answer {
        match self.solver.moves() {
            Moves::Octile(corners) if map.grid.is_open(source) && map.grid.is_open(target) => {
                let (jumps, components) = map.for_octile(corners);
                components
                    .connects(source, target)
                    .then(|| self.jumps.search(jumps, source, target, path))
                    .flatten()
                    .into()
            }
            _ => self.solver.search(&map.grid, source, &[target], path),
        }
    }

    /// Appends an answer and a path for each query. Those that share a target share a search, except with octile moves,
    /// where a field would settle ties another way and a row's path would depend on the rows around it.
    pub fn paths(
        &mut self,
        map: &Map,
        queries: &[Query],
        answers: &mut Vec<Option<Answer>>,
        paths: &mut Lists<Direction>,
    ) {
        let (mut by_target, mut steps) = (std::mem::take(&mut self.by_target), std::mem::take(&mut self.steps));
        let (grid, moves, preference) = (&map.grid, self.solver.moves(), self.solver.preference());
        by_target.clear();
        by_target.extend(0..queries.len());
        by_target.sort_unstable_by_key(|&i| queries[i].target);
        steps.clear();
        self.found.resize(queries.len(), (Answer::Blocked, 0..0));
        for group in by_target.chunk_by(|&a, &b| queries[a].target == queries[b].target) {
            let target = queries[group[0]].target;
            if group.len() >= SEARCHES_PER_FIELD && !moves.is_octile() && grid.is_open(target) {
                let field = self.solver.field(grid, &[target]);
                for &i in group {
                    let (start, source) = (steps.len(), queries[i].source);
                    steps.extend(field.descend(grid, moves, preference, source));
                    let answer = if grid.is_open(source) { field.get(source).into() } else { Answer::Blocked };
                    self.found[i] = (answer, start..steps.len());
                }
            } else {
                for &i in group {
                    let start = steps.len();
                    self.found[i] = (self.search(map, queries[i], Some(&mut steps)), start..steps.len());
                }
            }
        }
        for (answer, range) in &self.found {
            answers.push(Some(*answer));
            paths.items.extend_from_slice(&steps[range.clone()]);
            paths.close();
        }
        (self.by_target, self.steps) = (by_target, steps);
    }
}
