//! The engine for mazes without loops: it runs along whole corridors, from both ends, nearest junction first.
//!
//! A front in such a maze is a few scattered cells, which vectors cannot share work among. What counts is the time of
//! one step, and here that is a load and two additions: a room with two ways holds the sum of their offsets, so adding
//! that to the step which entered gives the step which leaves.
//!
//! Without a loop there is one route and no tie to settle. On meeting a loop the search gives up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask16x32};

use super::ends::Ends;
use super::ways::Ways;
use crate::grid::{Direction, Point};
use crate::simd::{InstructionSet, with_simd};

/// Rooms where a run stops hold this, a bit for each unused way in the order `UDLR`, and whether they were visited.
const STOP: i16 = i16::MIN;
const VISITED: i16 = 1 << 4;
const WAYS: i16 = VISITED - 1;

/// The search met a loop, so another engine must answer.
pub struct HasLoop;

/// An arrival at a stop.
#[derive(Clone, Copy)]
struct Visit {
    room: usize,
    /// The offset of the step that entered, or 0 at an end that is a room.
    heading: isize,
    steps: u32,
    side: usize,
    parent: Option<u32>,
}

/// Someone on the way along a corridor.
#[derive(Clone, Copy)]
struct Runner {
    /// The room that is being entered, and the offset of that step.
    next: usize,
    heading: isize,
    /// The rooms and the turns so far.
    rooms: u32,
    turns: u32,
}

impl Runner {
    #[inline(always)]
    fn new(from: usize, heading: isize) -> Self {
        Self { next: from.wrapping_add_signed(heading), heading, rooms: 1, turns: 0 }
    }

    /// Goes through the next room, unless it is a stop.
    #[inline(always)]
    fn step(&mut self, rooms: &[i16]) -> bool {
        let bend = isize::from(rooms[self.next]);
        if bend <= isize::from(STOP | VISITED | WAYS) {
            return false;
        }
        self.heading += bend;
        self.next = self.next.wrapping_add_signed(self.heading);
        (self.rooms, self.turns) = (self.rooms + 1, self.turns + u32::from(bend != 0));
        true
    }
}

#[derive(Clone, Default)]
pub struct Corridors {
    rooms: Vec<i16>,
    width: isize,
    /// Whether a turn saves a step, by going diagonally from door to door.
    diagonals: bool,
    visits: Vec<Visit>,
    /// For each side, the visits that have ways left to try: their steps in the high half, their index in the low.
    pending: [BinaryHeap<Reverse<u64>>; 2],
    /// The source's visit and the target's to the stop where they met, and the length of that path.
    meeting: Option<([Visit; 2], u32)>,
}

impl Corridors {
    /// Offsets must fit in 16 bits, and rows are padded to 64 rooms.
    pub fn fits(ways: &Ways) -> bool {
        (8..=16_384).contains(&ways.planes[0].cols())
    }

    /// With `diagonals`, the path is right only if straight steps are preferred.
    pub fn search(
        &mut self,
        set: InstructionSet,
        ways: &Ways,
        ends: Ends,
        diagonals: bool,
        path: Option<&mut Vec<Direction>>,
    ) -> Result<Option<u32>, HasLoop> {
        (self.width, self.diagonals, self.meeting) = (64 * ways.planes[0].stride() as isize, diagonals, None);
        self.visits.clear();
        self.pending.iter_mut().for_each(BinaryHeap::clear);
        with_simd!(set, simd => self.lay_out(simd, ways));
        self.start(ways, ends)?;
        while let Some(side) = self.next_side() {
            let Reverse(entry) = self.pending[side].pop().expect("that side has a visit pending");
            self.leave(entry as u32)?;
        }
        if let (Some(path), Some((visits, _))) = (path, self.meeting) {
            self.trace(visits, path);
        }
        Ok(self.meeting.map(|(_, steps)| steps))
    }

    /// The side to go on with, until any second route as short as the first would have closed a loop.
    #[inline(always)]
    fn next_side(&self) -> Option<usize> {
        let reach = |side: usize| self.pending[side].peek().map_or(u64::from(u32::MAX), |entry| entry.0 >> 32);
        let narrower = usize::from((self.pending[1].len(), reach(1)) < (self.pending[0].len(), reach(0)));
        match self.meeting {
            None => (!self.pending[narrower].is_empty()).then_some(narrower),
            Some((_, steps)) if reach(0) + reach(1) <= steps.into() => Some(narrower),
            // A side may have come to the meeting the long way round.
            Some((visits, _)) => (0..2).find(|&side| reach(side) <= visits[side].steps.into()),
        }
    }

    #[inline(always)]
    fn offsets(&self) -> [isize; 4] {
        [-self.width, self.width, -1, 1]
    }

    #[inline(always)]
    fn lay_out<S: Simd>(&mut self, simd: S, ways: &Ways) {
        let offsets = self.offsets();
        self.rooms.resize(ways.vectors() * 512, 0);
        for (vector, rooms) in self.rooms.chunks_exact_mut(512).enumerate() {
            let exits = ways.exits(simd, vector);
            let planes =
                [exits.north, exits.south, exits.west, exits.east, exits.two_or_more() & !exits.three_or_more()];
            let mut bits = [[0_u32; 16]; 5];
            for (bits, plane) in bits.iter_mut().zip(planes) {
                *bits = bytemuck::cast(plane.to_array());
            }
            for (i, rooms) in rooms.chunks_exact_mut(32).enumerate() {
                let (mut sum, mut stop) = (i16x32::splat(simd, 0), i16x32::splat(simd, STOP));
                for way in 0..4 {
                    let has_way = mask16x32::from_bitmask(simd, bits[way][i].into());
                    (sum, stop) =
                        (has_way.select(sum + offsets[way] as i16, sum), has_way.select(stop + (1 << way), stop));
                }
                mask16x32::from_bitmask(simd, bits[4][i].into()).select(sum, stop).store_slice(rooms);
            }
        }
    }

    /// Makes a stop of each end's rooms. The way through a door that is an end is never taken.
    fn start(&mut self, ways: &Ways, ends: Ends) -> Result<(), HasLoop> {
        let width = self.width as usize;
        let index = |room: Point| room.row as usize * width + room.col as usize;
        for room in ends.rooms() {
            let has = ways.of_room(room);
            self.rooms[index(room)] = (0..4).fold(STOP, |stop, way| stop | i16::from(has[way]) << way);
        }
        for (side, end) in ends.0.into_iter().enumerate() {
            for i in 0..1 + usize::from(end.rooms[0] != end.rooms[1]) {
                let (down, right) = if end.is_door { end.steps[i].offset() } else { (0, 0) };
                let (heading, steps) = (down as isize * self.width + right as isize, end.is_door.into());
                self.arrive(Visit { room: index(end.rooms[i]), heading, steps, side, parent: None })?;
            }
        }
        Ok(())
    }

    /// Runs along each corridor that is left at a visited stop. A step waits for the one before it, so two corridors
    /// side by side take no longer than one.
    fn leave(&mut self, index: u32) -> Result<(), HasLoop> {
        let from = self.visits[index as usize];
        while let Some(mut first) = self.set_out(from) {
            let mut second = self.set_out(from);
            if let Some(second) = &mut second {
                let mut pair = [first, *second];
                while pair[0].step(&self.rooms) && pair[1].step(&self.rooms) {}
                [first, *second] = pair;
            }
            self.finish(first, index)?;
            second.map_or(Ok(()), |second| self.finish(second, index))?;
        }
        Ok(())
    }

    /// Takes one of the ways that are left.
    #[inline(always)]
    fn set_out(&mut self, from: Visit) -> Option<Runner> {
        let heading = *self.offsets().get(self.rooms[from.room].trailing_zeros() as usize)?;
        self.rooms[from.room] &= self.rooms[from.room] - 1;
        Some(Runner {
            turns: u32::from(from.heading != 0 && from.heading != heading),
            ..Runner::new(from.room, heading)
        })
    }

    #[inline(always)]
    fn finish(&mut self, mut runner: Runner, parent: u32) -> Result<(), HasLoop> {
        while runner.step(&self.rooms) {}
        let (from, Runner { next, heading, rooms, turns }) = (self.visits[parent as usize], runner);
        let steps = from.steps + 2 * rooms - if self.diagonals { turns } else { 0 };
        self.arrive(Visit { room: next, heading, steps, side: from.side, parent: Some(parent) })
    }

    #[inline(always)]
    fn arrive(&mut self, visit: Visit) -> Result<(), HasLoop> {
        let offsets = self.offsets();
        let way_back = (0..4).fold(0, |bits, way| bits | i16::from(offsets[way] == -visit.heading) << way);
        let stop = self.rooms[visit.room] & !way_back;
        self.rooms[visit.room] = stop | VISITED;
        if stop & VISITED != 0 {
            return self.meet(visit);
        }
        if stop & WAYS != 0 || visit.parent.is_none() {
            self.pending[visit.side].push(Reverse(u64::from(visit.steps) << 32 | self.visits.len() as u64));
            self.visits.push(visit);
        }
        Ok(())
    }

    #[cold]
    fn meet(&mut self, visit: Visit) -> Result<(), HasLoop> {
        let other = self.visits.iter().rfind(|other| other.room == visit.room);
        let &other = other.filter(|other| other.side != visit.side && self.meeting.is_none()).ok_or(HasLoop)?;
        let turns = self.diagonals && visit.heading != 0 && other.heading != 0 && visit.heading != -other.heading;
        let visits = if visit.side == 0 { [visit, other] } else { [other, visit] };
        self.meeting = Some((visits, visit.steps + other.steps - u32::from(turns)));
        Ok(())
    }

    fn trace(&self, [near, far]: [Visit; 2], path: &mut Vec<Direction>) {
        let start = path.len();
        self.trace_back(near, -1, path);
        path[start..].reverse();
        self.trace_back(far, 1, path);
        if self.diagonals {
            let length = cut_corners(&mut path[start..]);
            path.truncate(start + length);
        }
    }

    /// Appends the steps from `visit` back to its end, each reversed if `sign` is -1.
    fn trace_back(&self, mut visit: Visit, sign: isize, path: &mut Vec<Direction>) {
        let direction =
            |heading: isize| Direction::ALL[2 * usize::from(heading.abs() == 1) + usize::from(heading * sign > 0)];
        while let Some(parent) = visit.parent {
            let mut runner = Runner::new(visit.room, -visit.heading);
            path.extend([direction(runner.heading); 2]);
            while runner.step(&self.rooms) {
                path.extend([direction(runner.heading); 2]);
            }
            visit = self.visits[parent as usize];
        }
        path.extend((visit.heading != 0).then(|| direction(-visit.heading)));
    }
}

/// Joins the two steps of each turn into a diagonal, and returns how many steps are left.
fn cut_corners(path: &mut [Direction]) -> usize {
    const DIAGONALS: [Direction; 4] =
        [Direction::UpLeft, Direction::UpRight, Direction::DownLeft, Direction::DownRight];
    let (mut read, mut written) = (0, 0);
    while let Some(&step) = path.get(read) {
        let next = path.get(read + 1).copied().unwrap_or(step);
        let either = |direction: Direction| usize::from((step == direction) | (next == direction));
        let diagonal = DIAGONALS[2 * either(Direction::Down) + either(Direction::Right)];
        path[written] = std::hint::select_unpredictable(step == next, step, diagonal);
        (read, written) = (read + 1 + usize::from(step != next), written + 1);
    }
    written
}
