//! Cells that are each a number, with a bit for each of their four sides.

use std::str::FromStr;

use crate::error::{Cause, Setting, message};
use crate::grid::{Direction, Grid, Point};

/// The sides that the four bits of a cell stand for, from the lowest up. It is written with the letters `NESW`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SideOrder([Direction; 4]);

impl FromStr for SideOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str = "give each of N, E, S and W once, from the lowest bit up";
        let letters: [u8; 4] = text.to_ascii_uppercase().as_bytes().try_into().map_err(|_| ADVICE)?;
        let side = |letter| match letter {
            b'N' => Direction::Up,
            b'E' => Direction::Right,
            b'S' => Direction::Down,
            _ => Direction::Left,
        };
        b"NESW".iter().all(|letter| letters.contains(letter)).then(|| Self(letters.map(side))).ok_or(ADVICE)
    }
}

/// What the bits of a cell mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideBits {
    /// A bit is set for each side that has a wall.
    Walls(SideOrder),
    /// A bit is set for each side that is open.
    Doors(SideOrder),
}

impl SideBits {
    pub(super) fn setting(self) -> Setting {
        if matches!(self, Self::Walls(_)) { Setting::WallBits } else { Setting::DoorBits }
    }

    /// The grid of this size whose cells have these values. It fails with the first cell that is wrong, and why.
    pub(super) fn decode(self, [rows, cols]: [u32; 2], value: impl Fn(Point) -> f64) -> Result<Grid, (Point, Cause)> {
        let (Self::Walls(SideOrder(sides)) | Self::Doors(SideOrder(sides))) = self;
        let mut lattice = Grid::new(2 * rows + 1, 2 * cols + 1).map_err(|size| (Point::default(), size.into()))?;
        for cell in (0..rows).flat_map(|row| (0..cols).map(move |col| Point { row, col })) {
            let (value, room) = (value(cell), cell.in_lattice());
            if f64::from(value as u8 % 16) != value {
                let cause = message!("the cell {cell} is {value}, but four bits make a whole number from 0 to 15");
                return Err((cell, Cause::other(cause)));
            }
            lattice.set_open(room, true);
            for (bit, side) in sides.into_iter().enumerate() {
                let (is_open, other) =
                    ((value as u8 >> bit & 1 == 1) == matches!(self, Self::Doors(_)), cell.step(side));
                if other.col < cols && other < cell && lattice.is_open(room.step(side)) != is_open {
                    let cause = message! {
                        "the cells {other} and {cell} disagree about the wall between them; check the letters of "
                        (self.setting()) ", which go from the lowest bit up"
                    };
                    return Err((cell, Cause::other(cause)));
                }
                lattice.set_open(room.step(side), is_open);
            }
        }
        Ok(Grid::with_walls_between(lattice))
    }

    /// Decodes a `grid` whose values were read as if they were costs.
    pub(super) fn decode_costs(self, grid: &mut Grid) -> Result<(), (Point, Cause)> {
        *grid = self.decode([grid.rows(), grid.cols()], |cell| grid.cost(cell).map_or(0.0, |cost| cost.to_f64()))?;
        Ok(())
    }
}
