//! The field of a small lattice maze, found on its rooms. A door is one step further than the nearer of its two rooms.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32};

use super::ends::End;
use super::shrink::Lattice;
use crate::grid::{Field, Grid, Point};
use crate::search::engines::flood;
use crate::search::engines::rule::Doors;
use crate::search::engines::ways::Ways;
use crate::simd::{InstructionSet, with_simd};

/// Sums that saturate keep this as it is.
const NONE: u16 = u16::MAX;

impl Lattice<'_> {
    /// For an open `target` in a grid that [fits](flood::fits) a bitboard, with four moves. Returns whether it could.
    pub fn field(self, set: InstructionSet, target: Point, ways: &mut Ways, field: &mut Field) -> bool {
        let Some(end) = End::find(self, target, [false; 2]) else { return false };
        self.shrink(set, ways);
        // The rows of rooms lie between two rows of none.
        let mut rooms = [[NONE; 32]; 34];
        flood::count_levels::<Doors>(
            set,
            ways.planes.each_ref(),
            end.rooms.into_iter(),
            #[inline(always)]
            |first, levels| rooms[first.row as usize + 1] = bytemuck::cast(levels),
        );
        field.reshape(self.grid, 64);
        with_simd!(set, simd => self.fill_in_doors(simd, &rooms, end.is_door, &mut field.steps));
        field.steps[(target.row * self.grid.cols() + target.col) as usize] = 0;
        true
    }

    #[inline(always)]
    fn fill_in_doors<S: Simd>(self, simd: S, levels: &[[u16; 32]; 34], from_door: bool, steps: &mut [u32]) {
        let (Self { grid, first_room }, none) = (self, u16x32::splat(simd, NONE));
        for row in 0..grid.rows() {
            // These are the same row of rooms, unless this is a row of doors.
            let [above, below] = [2, 3].map(|more| &levels[((row + more - first_room.row) / 2) as usize]);
            let is_of_doors = (row ^ first_room.row) & 1;
            let level = u16x32::load_array_ref(simd, above).min(u16x32::load_array_ref(simd, below));
            let extra = u16x32::splat(simd, u16::from(from_door) + is_of_doors as u16);
            let rooms = level.saturating_add(level).saturating_add(extra);
            // Posts get a number too, which goes with those of all other walls.
            let (left, right) = if first_room.col == 0 {
                rooms.interleave(rooms.min(rooms.slide::<1>(none)).saturating_add(u16x32::splat(simd, 1)))
            } else {
                rooms.min(none.slide::<31>(rooms)).saturating_add(u16x32::splat(simd, 1)).interleave(rooms)
            };
            write_open(simd, grid, Point::new(row, 0), left, steps);
            if grid.cols() > 32 {
                write_open(simd, grid, Point::new(row, 32), right, steps);
            }
        }
    }
}

/// Writes 32 cells from `first` on. Those past the end of the row are written again with the next.
#[inline(always)]
fn write_open<S: Simd>(simd: S, grid: &Grid, first: Point, cells: u16x32<S>, steps: &mut [u32]) {
    let is_open = mask16x32::from_bitmask(simd, grid.first_words()[first.row as usize % 64] >> first.col);
    let (low, high) = is_open.select(cells, u16x32::splat(simd, NONE)).cast_signed().widen();
    let out = &mut steps[(first.row * grid.cols() + first.col) as usize..][..32];
    low.cast_unsigned().store_slice(&mut out[..16]);
    high.cast_unsigned().store_slice(&mut out[16..]);
}
