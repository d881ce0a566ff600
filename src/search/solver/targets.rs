//! The nearest of several targets.

use std::ops::Range;

use super::Solver;
use crate::grid::{Answer, Direction, Distance, Grid, Point};
use crate::search::choice::Engine;
use crate::search::engines::flood;

/// A field of a large grid costs as much as some tens of searches, or as a few with octile moves.
const MAX_TARGETS_IN_TURN: usize = 8;

impl Solver {
    /// For an open source, and any number of targets.
    #[inline(never)]
    pub(super) fn search_for_any(
        &mut self,
        engine: Engine,
        grid: &Grid,
        source: Point,
        targets: &[Point],
        path: Option<&mut Vec<Direction>>,
    ) -> Answer {
        if !targets.iter().any(|&target| grid.is_open(target)) {
            return Answer::Blocked;
        }
        if targets.len() <= MAX_TARGETS_IN_TURN && engine != Engine::Queue && !flood::fits(grid) {
            return self.search_in_turn(grid, source, targets, path).into();
        }
        self.field(grid, targets);
        if let Some(path) = path {
            path.extend(self.field.descend(grid, self.moves, self.preference, source));
        }
        self.field.get(source).into()
    }

    /// Searches for each target alone, and keeps the nearest. Among equals, the preferred path decides.
    fn search_in_turn(
        &mut self,
        grid: &Grid,
        source: Point,
        targets: &[Point],
        mut path: Option<&mut Vec<Direction>>,
    ) -> Option<Distance> {
        let (mut nearest, start) = (None::<Distance>, path.as_ref().map_or(0, |path| path.len()));
        for &target in targets {
            let Some(distance) = self.search(grid, source, &[target], path.as_deref_mut()).distance() else { continue };
            if let (Some(path), Some(nearest)) = (path.as_deref_mut(), nearest) {
                let middle = start + nearest.steps() as usize;
                let ranks = |steps: Range<usize>| path[steps].iter().map(|&step| self.preference.rank(step));
                let order = distance.cmp(&nearest).then_with(|| ranks(middle..path.len()).cmp(ranks(start..middle)));
                path.drain(if order.is_lt() { start..middle } else { middle..path.len() });
            }
            nearest = Some(nearest.map_or(distance, |nearest| nearest.min(distance)));
        }
        nearest
    }
}
