//! The engine for mazes without loops: it closes the dead ends, then runs along what corridors are left.
//!
//! A front in such a maze is a few scattered cells, which vectors cannot share work among. Each step along a corridor
//! waits for the load of the step before, so several runners take a step in turn, each in a corridor of its own.
//!
//! Without a loop there is one route and no tie to settle. On meeting a loop the search gives up.

mod bends;
mod corners;
mod dead_ends;
mod shape;

pub use corners::{corners_to_cut, cut_corners};
pub use shape::{has_diagonal_gap, is_thin_tree};

use self::bends::{Bends, TARGET, VISITED, WAYS};
use self::dead_ends::DeadEnds;
use super::task::{Route, Task};
use crate::grid::{Direction, Point};
use crate::simd::{InstructionSet, with_simd};

/// As many as the registers hold.
const RUNNERS: usize = 3;
/// The most steps between two looks at how far the runners are.
const MAX_TICKS: u32 = 256;
/// The steps that take a runner round the end of a long straight corridor and into the next.
const TURN_TICKS: u32 = 8;

/// The search met a loop, so another engine must answer.
pub struct HasLoop;

/// The rooms from one stop to the next.
#[derive(Clone, Copy)]
struct Corridor {
    /// The stop that it leaves, and the offset of that step.
    from: u32,
    heading: i32,
    /// The steps from the source to that stop, and the corridor that ends there.
    steps: u32,
    parent: u32,
    /// Where its later steps are in the log.
    runner: u32,
    first_tick: u32,
}

/// A position and a heading in a corridor.
#[derive(Clone, Copy)]
struct Runner {
    /// The room that is being entered.
    next: usize,
    /// The room straight ahead of that. With this at hand, one addition lies between a load and the next.
    ahead: usize,
}

impl Runner {
    #[inline(always)]
    fn stepping(from: usize, to: usize) -> Self {
        Self { next: to, ahead: to.wrapping_add(to.wrapping_sub(from)) }
    }

    /// The offset of the step into the next room.
    #[inline(always)]
    fn heading(self) -> isize {
        self.ahead.wrapping_sub(self.next).cast_signed()
    }
}

/// The stop where a corridor ends, and the steps to it from the source.
#[derive(Clone, Copy)]
struct Arrival {
    room: usize,
    steps: u32,
    corridor: u32,
}

#[derive(Clone, Default)]
pub struct Corridors {
    dead_ends: DeadEnds,
    bends: Bends,
    /// Every corridor that leaves a visited stop, in the order in which they are run.
    corridors: Vec<Corridor>,
    /// At each tick, the low byte of the offset by which each runner left its room.
    log: Vec<[u8; RUNNERS]>,
    at_target: Option<Arrival>,
}

impl Corridors {
    pub const MAX_COLS: u32 = Bends::MAX_COLS;

    /// Finds the [route](Self::route), if there is one. With `diagonals`, another with more rooms could be shorter, so
    /// it looks further for a loop.
    pub fn search(&mut self, set: InstructionSet, task: &Task, diagonals: bool) -> Result<(), HasLoop> {
        let rooms = task.terrain[0];
        with_simd!(set, simd => {
            self.dead_ends.load(task);
            self.dead_ends.close(simd);
            self.bends.load(simd, &self.dead_ends, rooms);
        });
        task.sources.into_iter().for_each(|room| self.bends.make_stop(&self.dead_ends, room, 0));
        task.targets.into_iter().for_each(|room| self.bends.make_stop(&self.dead_ends, room, TARGET));
        self.corridors.clear();
        self.at_target = None;
        // The way between two sources is never taken.
        let [first, second] = task.sources.map(|room| self.bends.index(room));
        self.arrive(Arrival { room: first, steps: 0, corridor: 0 }, first.wrapping_sub(second).cast_signed())?;
        if first != second {
            self.arrive(Arrival { room: second, steps: 0, corridor: 0 }, second.wrapping_sub(first).cast_signed())?;
        }
        self.explore(diagonals)
    }

    /// Runs corridors until any second route that could be as short as the first would have closed a loop.
    fn explore(&mut self, diagonals: bool) -> Result<(), HasLoop> {
        const ALL: u32 = (1 << RUNNERS) - 1;
        let idle = Runner::stepping(self.bends.nowhere(), self.bends.nowhere());
        let (mut runners, mut running, mut free) = ([idle; RUNNERS], [0; RUNNERS], ALL);
        let (mut started, mut tick, mut stretch) = (0, 0, MAX_TICKS);
        loop {
            while let Some(corridor) = self.corridors.get_mut(started).filter(|_| free != 0) {
                let (runner, from) = (free.trailing_zeros() as usize, corridor.from as usize);
                (corridor.runner, corridor.first_tick) = (runner as u32, tick);
                runners[runner] = Runner::stepping(from, from.wrapping_add_signed(corridor.heading as isize));
                (running[runner], started, free) = (started, started + 1, free & (free - 1));
            }
            let steps_of = |runner: usize, tick: u32| {
                let corridor = &self.corridors[running[runner]];
                corridor.steps + 1 + (tick - corridor.first_tick)
            };
            let mut ticks = if free == ALL { 0 } else { stretch };
            if let Some(Arrival { steps, .. }) = self.at_target {
                // A diagonal stands for two steps, and the ends may each be a step outside their rooms.
                let limit = if diagonals { steps.saturating_mul(2).saturating_add(2) } else { steps };
                ticks = 0;
                for runner in (0..RUNNERS).filter(move |runner| free >> runner & 1 == 0) {
                    match limit.checked_sub(steps_of(runner, tick)) {
                        Some(left) => ticks = ticks.max(MAX_TICKS.min(left + 1)),
                        None => (runners[runner], free) = (idle, free | 1 << runner),
                    }
                }
            }
            if ticks == 0 && started == self.corridors.len() {
                return Ok(());
            }
            if self.log.len() < (tick + ticks) as usize {
                self.log.resize((tick + MAX_TICKS) as usize, [0; RUNNERS]);
            }
            let (taken, stopped) =
                run(&self.bends.rooms, &mut runners, &mut self.log[tick as usize..][..ticks as usize]);
            tick += taken;
            if let Some(runner) = stopped {
                let (last, steps) = (std::mem::replace(&mut runners[runner], idle), steps_of(runner, tick));
                free |= 1 << runner;
                self.arrive(Arrival { room: last.next, steps, corridor: running[runner] as u32 }, last.heading())?;
            } else if self.at_target.is_none() {
                let straight = self.run_straight(&mut runners, tick);
                tick += straight;
                stretch = if straight > TURN_TICKS { TURN_TICKS } else { MAX_TICKS };
            }
        }
    }

    /// Moves the runners on from `tick` until one comes to a bend or a stop, and returns how many ticks that took. Here
    /// no load waits for the one before. At least one runner must have a heading.
    #[inline(never)]
    fn run_straight(&mut self, runners: &mut [Runner; RUNNERS], tick: u32) -> u32 {
        let mut end = tick as usize;
        let (mut next, headings) = (runners.map(|runner| runner.next), runners.map(Runner::heading));
        let step = |rooms: [usize; RUNNERS]| std::array::from_fn(|i| rooms[i].wrapping_add_signed(headings[i]));
        while next.iter().fold(0, |bends, &room| bends | self.bends.rooms[room]) == 0 {
            (next, end) = (step(next), end + 1);
        }
        *runners = std::array::from_fn(|i| Runner { next: next[i], ahead: step(next)[i] });
        self.log.resize(self.log.len().max(end), [0; RUNNERS]);
        self.log[tick as usize..end].fill(headings.map(|heading| heading as u8));
        end as u32 - tick
    }

    /// Notes the corridors that lead on from a stop, which was entered by a step of `heading`.
    #[inline(always)]
    fn arrive(&mut self, arrival: Arrival, heading: isize) -> Result<(), HasLoop> {
        let (Arrival { room, steps, corridor: parent }, offsets) = (arrival, self.bends.offsets());
        let stop = self.bends.rooms[room];
        self.bends.rooms[room] |= VISITED;
        if stop & (VISITED | TARGET) != 0 {
            let is_first = stop & VISITED == 0 && self.at_target.replace(arrival).is_none();
            return if is_first { Ok(()) } else { Err(HasLoop) };
        }
        let way_back = (0..4).fold(0, |bits, way| bits | i16::from(offsets[way] == -heading) << way);
        let mut ways = stop & WAYS & !way_back;
        while ways != 0 {
            let heading = offsets[ways.trailing_zeros() as usize % 4] as i32;
            self.corridors.push(Corridor { from: room as u32, heading, steps, parent, runner: 0, first_tick: 0 });
            ways &= ways - 1;
        }
        Ok(())
    }

    /// The route that the last search found for `task`. Each of its steps is appended to `path`, `STRIDE` times.
    #[inline]
    pub fn route<const STRIDE: usize>(&self, task: &Task, path: Option<&mut Vec<Direction>>) -> Option<Route> {
        let Arrival { mut room, steps, mut corridor } = self.at_target?;
        let Some(path) = path else { return Some(Route::of_length(steps)) };
        let which = |ends: [Point; 2], room: usize| usize::from(room != self.bends.index(ends[0]));
        let (end, start) = (task.targets[which(task.targets, room)], path.len());
        path.resize(start + STRIDE * steps as usize, Direction::Up);
        let mut rest = path[start..].as_chunks_mut::<STRIDE>().0;
        while !rest.is_empty() {
            let Corridor { from, heading, steps, parent, runner, first_tick } = self.corridors[corridor as usize];
            let (earlier, own) = rest.split_at_mut(steps as usize);
            own[0] = [Bends::direction(heading as u8); STRIDE];
            for (step, headings) in own[1..].iter_mut().zip(&self.log[first_tick as usize..]) {
                *step = [Bends::direction(headings[runner as usize]); STRIDE];
            }
            (rest, room, corridor) = (earlier, from as usize, parent);
        }
        Some(Route { steps, source: which(task.sources, room), end })
    }
}

/// Takes every runner through a room at each tick, until the log is full or one comes to a stop. Returns how many ticks
/// that took, and that runner.
#[inline(never)]
fn run(rooms: &[i16], runners: &mut [Runner; RUNNERS], log: &mut [[u8; RUNNERS]]) -> (u32, Option<usize>) {
    let (mut moving, mut outcome) = (*runners, (log.len() as u32, None));
    'ticks: for (tick, headings) in log.iter_mut().enumerate() {
        let mut bends = [0; RUNNERS];
        for (runner, bend) in bends.iter_mut().enumerate() {
            *bend = rooms[moving[runner].next];
            if Bends::is_stop(*bend) {
                outcome = (tick as u32, Some(runner));
                break 'ticks;
            }
        }
        for ((runner, bend), logged) in moving.iter_mut().zip(bends).zip(headings) {
            *runner = Runner::stepping(runner.next, runner.ahead.wrapping_add_signed(bend.into()));
            *logged = runner.heading() as u8;
        }
    }
    *runners = moving;
    outcome
}
