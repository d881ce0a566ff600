//! A maze as a table in which following a corridor takes one load a room.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64};

use super::dead_ends::DeadEnds;
use crate::grid::{Direction, Grid, Point};

/// The entry of a room where a run stops is the sum of `STOP`, its flags, and a bit for each of its ways in the order `UDLR`.
pub const STOP: i16 = i16::MIN;
pub const VISITED: i16 = 1 << 4;
pub const TARGET: i16 = 1 << 5;
pub const WAYS: i16 = VISITED - 1;

/// A room with two ways holds the sum of their offsets, so adding that to the step which entered gives the step which
/// leaves. Any other room is a [`STOP`].
#[derive(Clone, Default)]
pub struct Bends {
    pub rooms: Vec<i16>,
    /// It is 2 more than a multiple of 8, so that the lowest bits of an offset tell its direction.
    width: usize,
    /// The low byte and the high byte of a room's entry, for each set of ways.
    bytes: [[u8; 16]; 2],
}

impl Bends {
    /// Sums of offsets must fit in 16 bits, and differ from every stop.
    pub const MAX_COLS: u32 = 32_000;

    #[inline(always)]
    pub fn is_stop(entry: i16) -> bool {
        entry <= STOP | VISITED | TARGET | WAYS
    }

    /// The direction of the step whose offset has this low byte.
    ///
    /// ```text
    ///   offset      1    width   -width   -1
    ///   modulo 8    1      2       6       7
    /// ```
    #[inline(always)]
    pub fn direction(offset: u8) -> Direction {
        use Direction::*;
        [Up, Right, Down, Up, Up, Up, Up, Left][usize::from(offset % 8)]
    }

    /// In the order `UDLR`.
    #[inline(always)]
    pub fn offsets(&self) -> [isize; 4] {
        [-self.width.cast_signed(), self.width.cast_signed(), -1, 1]
    }

    #[inline(always)]
    pub fn index(&self, room: Point) -> usize {
        room.row as usize * self.width + room.col as usize
    }

    /// A room outside the maze, in which a runner with no heading stays.
    #[inline(always)]
    pub fn nowhere(&self) -> usize {
        self.rooms.len() - 1
    }

    /// Lays out `ways`, which have the size of `shape`.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, ways: &DeadEnds, shape: &Grid) {
        let (rows, width) = (shape.rows() as usize, (shape.cols() as usize + 6).next_multiple_of(8) - 6);
        if width != self.width {
            self.set_width(width);
        }
        // A row's last store runs on into the next row, which is written after it.
        self.rooms.resize(rows * width + 64 + 1, 0);
        *self.rooms.last_mut().expect("the table is not empty") = 0;
        let low = u8x64::block_splat(u8x16::load_array(simd, self.bytes[0]));
        let high = u8x64::block_splat(u8x16::load_array(simd, self.bytes[1]));
        let (none, mut above) = (u8x64::splat(simd, 0), None);
        for (number, row) in (0..rows).zip(ways.rows()) {
            let (rooms, mut before) = (self.rooms[number * width..][..shape.stride() * 64].as_chunks_mut::<64>().0, 0);
            for (word, rooms) in rooms.iter_mut().enumerate() {
                let ([east, south], mut set) = (ways.ways(row, word), none);
                let north = above.map_or(0, |above| ways.ways(above, word)[1]);
                for (way, bits) in [north, south, east << 1 | before >> 63, east].into_iter().enumerate() {
                    set |= mask8x64::from_bitmask(simd, bits).select(u8x64::splat(simd, 1 << way), none);
                }
                let (left, right) = low.swizzle_dyn_within_blocks(set).interleave(high.swizzle_dyn_within_blocks(set));
                (*rooms, before) = (bytemuck::cast([left.to_array(), right.to_array()]), east);
            }
            above = Some(row);
        }
    }

    /// Makes a stop of any room, with these `flags`.
    #[inline(always)]
    pub fn make_stop(&mut self, ways: &DeadEnds, room: Point, flags: i16) {
        let (index, has) = (self.index(room), ways.of_room(room));
        self.rooms[index] = (0..4).fold(STOP | flags, |stop, way| stop | i16::from(has[way]) << way);
    }

    #[cold]
    fn set_width(&mut self, width: usize) {
        self.width = width;
        for ways in 0..16_usize {
            let offsets = self.offsets().into_iter().enumerate().filter(|(way, _)| ways >> way & 1 == 1);
            let bend = offsets.map(|(_, offset)| offset).sum::<isize>() as i16;
            let entry = if ways.count_ones() == 2 { bend } else { STOP | ways as i16 };
            [self.bytes[0][ways], self.bytes[1][ways]] = entry.to_ne_bytes();
        }
    }
}
