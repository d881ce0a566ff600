//! The distance in a lattice maze that fits a bitboard, and its path if there is only one, with no need to shrink it.
//!
//! The rooms stay where they are and move two cells at a time. The rows of doors drop out, and the columns of doors
//! carry the wave from the target beside the wave from the source:
//!
//! ```text
//!   s t s t s t
//!   . . . . . .
//!   s t s t s t
//! ```

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{i8x32, mask8x32};

use super::shrink::Lattice;
use crate::grid::{Direction, Point};
use crate::search::engines::bitboard::{Bitboard, Cells, Lanes, set_operators, with_bitboard};
use crate::search::engines::rule::{Doors, Four, MoveRule};
use crate::simd::InstructionSet;

/// There may be several shortest paths, so another engine must choose among them.
pub struct HasTie;

/// The two waves, once they have touched.
struct Meeting<B> {
    /// From room to room. The source's wave took the odd one.
    steps: u32,
    /// The rooms where they touched, in the source's columns.
    middle: B,
    ways: [Twice<B>; 2],
    reached: B,
    /// Each room's level modulo 4, in a Gray code: whether an odd count of even levels hold it, and of odd levels.
    levels: [B; 2],
}

impl Lattice<'_> {
    /// For distinct open cells of a grid up to 64×64, with four moves.
    #[inline]
    pub fn small_distance(self, set: InstructionSet, source: Point, target: Point) -> Option<u32> {
        let rooms = with_bitboard!(set, self.grid, [u32x16 * 2, u32x16 * 4, u64x8 * 4], simd, V, N => {
            self.meet::<_, V<_>, N>(simd, source, target).map(|meeting| meeting.steps)
        });
        Some(2 * rooms? + self.is_door(source) + self.is_door(target))
    }

    /// As [`Self::small_distance`], and appends the path.
    pub fn small_path(
        self,
        set: InstructionSet,
        [source, target]: [Point; 2],
        path: &mut Vec<Direction>,
    ) -> Result<Option<u32>, HasTie> {
        with_bitboard!(set, self.grid, [u32x16 * 2, u32x16 * 4, u64x8 * 4], simd, V, N => {
            let Some(meeting) = self.meet::<_, V<_>, N>(simd, source, target) else { return Ok(None) };
            let (mut offsets, pitch) = ([[0; 256]; N], meeting.pitch());
            let middle = meeting.lay_out(self.grid.rows().div_ceil(2), offsets.as_flattened_mut())?;
            Ok(Some(self.walk_out(offsets.as_flattened(), pitch, middle, meeting.steps, [source, target], path)))
        })
    }

    #[inline(always)]
    fn is_door(self, cell: Point) -> u32 {
        ((cell.row ^ self.first_room.row) | (cell.col ^ self.first_room.col)) & 1
    }

    #[inline(always)]
    fn meet<S: Simd, V: Lanes<S>, const N: usize>(
        self,
        simd: S,
        source: Point,
        target: Point,
    ) -> Option<Meeting<Bitboard<S, V, N>>> {
        let (cells, near) = (Bitboard::<S, V, N>::from_grid(simd, self.grid), Bitboard::even_columns(simd));
        let open = self.first_room_to_corner(cells);
        let east = (open & open.left() & open.left().left() & near).even_rows();
        let south = (open & open.up() & open.up().up() & near).even_rows();
        let ways = [Twice(east | east.right()), Twice(south | south.right())];
        let from_source =
            self.first_room_to_corner(Four::spread(Bitboard::from_point(simd, source), [cells; 2])) & near;
        let from_target =
            self.first_room_to_corner(Four::spread(Bitboard::from_point(simd, target), [cells; 2])) & near;
        let (mut waves, mut steps) = ((from_source | from_target.right()).even_rows(), 0);
        let (mut middle, mut levels) = (waves & waves.left() & near, [waves, Bitboard::empty(simd)]);
        if middle.any() {
            return Some(Meeting { steps, middle, ways, reached: waves, levels });
        }
        loop {
            let between = Doors::spread(Twice(waves), ways).0.even_rows();
            let next = Doors::spread(Twice(between), ways).0.even_rows();
            (middle, levels, steps) = (next & next.left() & near, [levels[0] ^ next, levels[1] ^ between], steps + 4);
            if middle.any() {
                for (from_source, from_target) in [(next, between), (between, between), (between, waves)] {
                    let sooner = from_source & from_target.left() & near;
                    let has_met = sooner.any();
                    (middle, steps) =
                        (sooner | (middle & Bitboard::all_if(simd, !has_met)), steps - u32::from(has_met));
                }
                return Some(Meeting { steps, middle, ways, reached: next, levels });
            }
            let grown = next ^ waves;
            if steps % 16 == 0 && !((grown & near).any() && (grown & !near).any()) {
                return None;
            }
            waves = next;
        }
    }

    /// Follows both waves back from the `middle` at once, since each step waits for a load. Returns the path's length.
    #[inline(never)]
    fn walk_out(
        self,
        offsets: &[i8],
        pitch: usize,
        middle: usize,
        steps: u32,
        [source, target]: [Point; 2],
        path: &mut Vec<Direction>,
    ) -> u32 {
        use Direction::*;
        // Only an offset within a row has its second bit set.
        let way = |offset: i8| usize::from(offset.cast_unsigned() & 2 | offset.cast_unsigned() >> 7);
        let (start, doors) = (path.len(), [source, target].map(|end| self.is_door(end) as usize));
        let length = 2 * steps as usize + doors[0] + doors[1];
        path.resize(start + length, Up);
        let rooms = path[start + doors[0]..][..2 * steps as usize].as_chunks_mut().0;
        let (before, after) = rooms.split_at_mut(steps.div_ceil(2) as usize);
        let (mut to_source, mut to_target) = (middle, middle + 1);
        if let Some(last) = before.last_mut() {
            *last = [[Up, Down, Left, Right][way(offsets[to_source])]; 2];
            to_source = to_source.wrapping_add_signed(isize::from(offsets[to_source]) * (steps as isize % 2));
        }
        for (back, forth) in before[..after.len()].iter_mut().rev().zip(after) {
            let [one, other] = [offsets[to_source], offsets[to_target]];
            (*back, *forth) = ([[Up, Down, Left, Right][way(one)]; 2], [[Down, Up, Right, Left][way(other)]; 2]);
            (to_source, to_target) =
                (to_source.wrapping_add_signed(one.into()), to_target.wrapping_add_signed(other.into()));
        }
        let cell = |room: usize| {
            let (row, col) = (room >> pitch.trailing_zeros(), room & (pitch - 2));
            Point::new(2 * row as u32 + self.first_room.row, col as u32 + self.first_room.col)
        };
        let step = |from: Point, to: Point| {
            Direction::ALL[2 * usize::from(from.row == to.row) + usize::from(to.row + to.col > from.row + from.col)]
        };
        for (place, is_door, step) in [
            (start, doors[0], step(source, cell(to_source))),
            (start + length - 1, doors[1], step(cell(to_target), target)),
        ] {
            path[place] = select_unpredictable(is_door == 1, step, path[place]);
        }
        length as u32
    }

    #[inline(always)]
    fn first_room_to_corner<C: Cells>(self, cells: C) -> C {
        let cells = if self.first_room.row == 1 { cells.up() } else { cells };
        if self.first_room.col == 1 { cells.left() } else { cells }
    }
}

impl<S: Simd, V: Lanes<S>, const N: usize> Meeting<Bitboard<S, V, N>> {
    #[inline(always)]
    fn pitch(&self) -> usize {
        Bitboard::<S, V, N>::COLS as usize
    }

    /// Gives each room of each wave the offset of the room that it was reached from, and returns the middle room. The
    /// table has the columns of the bitboard, and so many rows of rooms.
    #[inline(always)]
    fn lay_out(&self, rows: u32, offsets: &mut [i8]) -> Result<usize, HasTie> {
        let ([east, south], reached) = (self.ways, Twice(self.reached));
        let [even, odd] = [Twice(self.levels[0]), Twice(self.levels[1])];
        let (to_east, from_east) = self.downhill(east & reached.left(), [even.left(), odd.left()]);
        let (to_south, from_south) = self.downhill(south & reached.up(), [even.up(), odd.up()]);
        let (to_west, to_north) = (Twice(from_east).right().0, Twice(from_south).down().0.even_rows());
        let (across, upright) = (to_east | to_west, to_south | to_north);
        if ((to_east & to_west) | (to_south & to_north) | (across & upright)).even_rows().any() {
            return Err(HasTie);
        }
        let (upright, onward, middle) = (upright.store(), (to_east | to_south).store(), self.middle.store());
        let (simd, pitch) = (self.middle.simd, self.pitch());
        let (mut place, mut count) = (0, 0);
        for (row, offsets) in (0..rows).zip(offsets.chunks_exact_mut(pitch)) {
            let word = |plane| Bitboard::<S, V, N>::stored_row(plane, 2 * row);
            for (half, offsets) in offsets.chunks_exact_mut(32).enumerate() {
                let is_upright = mask8x32::from_bitmask(simd, word(&upright) >> (32 * half));
                let length = is_upright.select(i8x32::splat(simd, pitch as i8), i8x32::splat(simd, 2));
                mask8x32::from_bitmask(simd, word(&onward) >> (32 * half)).select(length, -length).store_slice(offsets);
            }
            let here = row as usize * pitch + word(&middle).trailing_zeros() as usize;
            (place, count) =
                (select_unpredictable(word(&middle) == 0, place, here), count + word(&middle).count_ones());
        }
        if count == 1 { Ok(place) } else { Err(HasTie) }
    }

    /// Of some `ways` to rooms with these levels, those that lead to a lower level and those that lead to a higher.
    ///
    /// ```text
    ///   level                    0  1  2  3  4
    ///   even levels that hold it 3  2  2  1  1
    ///   odd levels that hold it  2  2  1  1  0
    /// ```
    #[inline(always)]
    fn downhill(
        &self,
        ways: Twice<Bitboard<S, V, N>>,
        [even, odd]: [Twice<Bitboard<S, V, N>>; 2],
    ) -> (Bitboard<S, V, N>, Bitboard<S, V, N>) {
        // From an even level, a step down changes the count of odd levels, and a step up that of even ones.
        let is_even = self.levels[0] ^ self.levels[1];
        let odd_differs = self.levels[1] ^ odd.0;
        let slopes = (ways.0 & self.reached & ((self.levels[0] ^ even.0) | odd_differs)).even_rows();
        (slopes & !(is_even ^ odd_differs), slopes & (is_even ^ odd_differs))
    }
}

/// Cells that move two places at a time.
#[derive(Clone, Copy)]
struct Twice<C>(C);

impl<C: Cells> Cells for Twice<C> {
    #[inline(always)]
    fn up(self) -> Self {
        Self(self.0.up().up())
    }

    #[inline(always)]
    fn down(self) -> Self {
        Self(self.0.down().down())
    }

    #[inline(always)]
    fn left(self) -> Self {
        Self(self.0.left().left())
    }

    #[inline(always)]
    fn right(self) -> Self {
        Self(self.0.right().right())
    }
}

set_operators!([C: Cells] Twice<C>);
