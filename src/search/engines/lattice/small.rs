//! The distance in a lattice maze that fits a bitboard, found with no need to shrink it.
//!
//! The rooms stay where they are and move two cells at a time. The rows of doors drop out, and the columns of doors
//! carry the wave from the target beside the wave from the source:
//!
//! ```text
//!   s t s t s t
//!   . . . . . .
//!   s t s t s t
//! ```

use fearless_simd::{Simd, u32x16, u64x8};

use super::shrink::Lattice;
use crate::grid::Point;
use crate::search::engines::bitboard::{Bitboard, Cells, Lanes, set_operators};
use crate::search::engines::rule::{Doors, Four, MoveRule};
use crate::simd::{InstructionSet, with_simd};

impl Lattice<'_> {
    /// For distinct open cells of a grid up to 64×64, with four moves.
    #[inline]
    pub fn small_distance(self, set: InstructionSet, source: Point, target: Point) -> Option<u32> {
        let Point { row, col } = self.first_room;
        let is_door = |cell: Point| ((cell.row ^ row) | (cell.col ^ col)) & 1;
        let rooms = if self.grid.rows().max(self.grid.cols()) <= 32 {
            with_simd!(set, simd => self.meet::<_, u32x16<_>, 2>(simd, source, target))
        } else {
            with_simd!(set, simd => self.meet::<_, u64x8<_>, 8>(simd, source, target))
        };
        Some(2 * rooms? + is_door(source) + is_door(target))
    }

    #[inline(always)]
    fn meet<S: Simd, V: Lanes<S>, const N: usize>(self, simd: S, source: Point, target: Point) -> Option<u32> {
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
        if (waves & waves.left() & near).any() {
            return Some(0);
        }
        loop {
            let between = Doors::spread(Twice(waves), ways).0.even_rows();
            let next = Doors::spread(Twice(between), ways).0.even_rows();
            if (next & next.left() & near).any() {
                for (from_source, from_target) in [(between, waves), (between, between), (next, between)] {
                    steps += u32::from(!(from_source & from_target.left() & near).any());
                }
                return Some(steps + 1);
            }
            steps += 4;
            let grown = next ^ waves;
            if steps % 16 == 0 && !((grown & near).any() && (grown & !near).any()) {
                return None;
            }
            waves = next;
        }
    }

    #[inline(always)]
    fn first_room_to_corner<C: Cells>(self, cells: C) -> C {
        let cells = if self.first_room.row == 1 { cells.up() } else { cells };
        if self.first_room.col == 1 { cells.left() } else { cells }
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
