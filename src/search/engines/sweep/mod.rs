//! The engine for large grids: a wave from each end, steered towards the other.
//!
//! A first search keeps to a narrow beam between the ends. If it finds a path as short as their distance apart, that
//! is the answer. Otherwise its length bounds a second, exact search. Among corridors the beam dies within a few
//! rounds, so trying it costs little.

mod blocks;
mod focus;
mod wave;

use fearless_simd::Simd;

use self::blocks::Window;
use self::focus::{Focus, least_steps};
use self::wave::{ROUND, Terrain, Wave};
use crate::grid::{Direction, Grid, Point};
use crate::search::engines::levels::LevelStack;
use crate::search::engines::rule::MoveRule;
use crate::search::engines::task::{Route, Task};
use crate::simd::{InstructionSet, with_simd};

/// Ends that are closer than this get no beam, since it would cover much of what the exact search does.
const MIN_BEAM_STEPS: u32 = 160;

#[derive(Clone, Default)]
pub struct Sweep {
    /// The id of the grid that is being searched, if it has one, and of the grid that `terrain` holds.
    pub map: Option<u64>,
    loaded: Option<u64>,
    terrain: Terrain,
    from_source: Wave,
    from_target: Wave,
    /// How many windows have been advanced by a round.
    windows: u64,
}

struct Outcome {
    steps: Option<u32>,
    /// Whether the focus left nothing out.
    complete: bool,
}

impl Sweep {
    pub fn distance<R: MoveRule>(&mut self, set: InstructionSet, task: &Task) -> Option<Route> {
        self.search::<R>(set, task, false, u64::MAX).map(Route::of_length)
    }

    pub fn path<R: MoveRule>(
        &mut self,
        set: InstructionSet,
        task: &Task,
        stack: &mut LevelStack,
        path: &mut Vec<Direction>,
    ) -> Option<Route> {
        let steps = self.search::<R>(set, task, true, u64::MAX)?;
        Some(self.trace::<R>(set, task, steps, stack, path))
    }

    /// The distance and the path, if they are found before so many `windows` have been advanced.
    pub fn within<R: MoveRule>(
        &mut self,
        set: InstructionSet,
        task: &Task,
        windows: u64,
        stack: &mut LevelStack,
        path: Option<&mut Vec<Direction>>,
    ) -> Option<u32> {
        let steps = self.search::<R>(set, task, path.is_some(), self.windows + windows)?;
        Some(path.map_or(steps, |path| self.trace::<R>(set, task, steps, stack, path).steps))
    }

    /// How many windows have been advanced by a round since the last call.
    pub fn take_windows(&mut self) -> u64 {
        std::mem::take(&mut self.windows)
    }

    fn trace<R: MoveRule>(
        &mut self,
        set: InstructionSet,
        task: &Task,
        steps: u32,
        stack: &mut LevelStack,
        path: &mut Vec<Direction>,
    ) -> Route {
        with_simd!(set, simd => {
            self.carry_on_to_source::<R, _>(simd, steps);
            self.walk::<R, _>(simd, task, steps, stack, path)
        })
    }

    /// If `for_path`, the waves are left covering every shortest path between them. The search gives up once
    /// the count of windows passes `limit`.
    fn search<R: MoveRule>(&mut self, set: InstructionSet, task: &Task, for_path: bool, limit: u64) -> Option<u32> {
        // The id stands for a grid's cells, so the rooms of a lattice are never kept under it.
        let map = self.map.filter(|_| !R::TWO_PLANES);
        if std::mem::replace(&mut self.loaded, map) != map || map.is_none() {
            self.load(set, &task.terrain[..if R::TWO_PLANES { 2 } else { 1 }]);
        }
        let apart = |a: Point, b: Point| least_steps::<R>(a.row.abs_diff(b.row), a.col.abs_diff(b.col));
        let least = task.sources.iter().flat_map(|&a| task.targets.map(|b| apart(a, b))).min()?;
        let mut focus = Focus::Everywhere;
        if least >= MIN_BEAM_STEPS {
            let beam = self.meet::<R>(set, task, Focus::Beam, for_path, limit);
            if beam.complete || (beam.steps == Some(least) && !for_path) {
                return beam.steps;
            }
            focus = beam.steps.map_or(focus, Focus::Within);
        }
        self.meet::<R>(set, task, focus, for_path, limit).steps
    }

    fn load(&mut self, set: InstructionSet, planes: &[&Grid]) {
        for (blocks, plane) in self.terrain.0.iter_mut().zip(planes) {
            with_simd!(set, simd => blocks.fill(simd, plane));
        }
    }

    fn meet<R: MoveRule>(
        &mut self,
        set: InstructionSet,
        task: &Task,
        focus: Focus,
        undoable: bool,
        limit: u64,
    ) -> Outcome {
        with_simd!(set, simd => {
            let (mut wave, mut other) = (&mut self.from_source, &mut self.from_target);
            let (mut start, mut goal) = (task.sources[0], task.targets[0]);
            wave.start(simd, task.terrain[0], task.sources, undoable);
            other.start(simd, task.terrain[0], task.targets, undoable);
            let mut complete = true;
            loop {
                // The narrower wave goes next. That keeps the work least, and soon finds an end that is shut in. Waves
                // that are as wide take turns, so that one's round overlaps the other's in the CPU.
                if other.front.len() <= wave.front.len() {
                    (wave, other, start, goal) = (other, wave, goal, start);
                }
                self.windows += wave.front.len() as u64;
                if self.windows > limit {
                    break Outcome { steps: None, complete: false };
                }
                if let Some(level) = wave.advance::<R, _>(simd, &self.terrain, Some(&other.reached)) {
                    break Outcome { steps: Some(level + other.level), complete };
                }
                if !matches!(focus, Focus::Everywhere) {
                    let (tiles, level) = (wave.front.len(), wave.level);
                    wave.front.retain(|tile| focus.keeps::<R>(other.reached.corner(tile), level, start, goal));
                    complete &= wave.front.len() == tiles;
                }
                if wave.front.len() == 0 {
                    break Outcome { steps: None, complete };
                }
            }
        })
    }

    /// Takes the target's wave on to within a round of the source, but only along shortest paths: those are where it
    /// overlaps the source's wave, which is drawn back in step.
    #[inline(always)]
    fn carry_on_to_source<R: MoveRule, S: Simd>(&mut self, simd: S, steps: u32) {
        let Self { terrain, from_source, from_target, .. } = self;
        while from_target.level + ROUND < steps {
            from_source.rewind(simd, steps - from_target.level);
            let (near, far) = (&from_source.reached, &from_target.reached);
            from_target.front.retain(
                #[inline(always)]
                |tile| (near.sides(simd, tile) & far.sides(simd, tile)).any(),
            );
            from_target.advance::<R, S>(simd, terrain, None);
        }
    }

    /// Undoes the target's wave a round at a time, replays that round in the window of the path's end, and walks down
    /// its levels.
    #[inline(always)]
    fn walk<R: MoveRule, S: Simd>(
        &mut self,
        simd: S,
        task: &Task,
        steps: u32,
        stack: &mut LevelStack,
        path: &mut Vec<Direction>,
    ) -> Route {
        let (mut source, mut left) = (0, steps);
        let mut at = task.sources[source];
        loop {
            self.from_target.rewind(simd, left.saturating_sub(1) / ROUND * ROUND);
            let (tile, inner) = self.from_target.reached.locate(at);
            let ground = self.terrain.window::<R, S>(simd, tile);
            let mut reached = self.from_target.reached.window(simd, tile);
            stack.clear();
            for _ in self.from_target.level..left {
                stack.push(reached);
                reached = R::spread(reached, ground);
            }
            if left == steps && source == 0 && !(reached & Window::from_point(simd, inner)).any() {
                (source, at) = (1, task.sources[1]);
                continue;
            }
            let end = stack.descend::<R, S, _, 2>(ground, inner, path);
            at = Point::new(at.row + end.row - inner.row, at.col + end.col - inner.col);
            left = self.from_target.level;
            if left == 0 {
                return Route { steps, source, end: at };
            }
        }
    }
}
