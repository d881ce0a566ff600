//! The points that a matrix or a field is for.

use std::path::Path;

use crate::error::{Cause, Error, Place, Problem, message};
use crate::grid::Point;
use crate::query::Map;
use crate::read::{Points, ReadOptions};
use crate::table::{NamedArray, numbers, shaped};

/// The points of a file, each on an open cell of a map.
pub struct OpenPoints {
    given: Points,
    cells: Vec<Point>,
}

impl OpenPoints {
    /// Reads the points, and moves those that are on a wall by up to `snap`. It fails at the first that is not then on
    /// an open cell, and if there are none.
    pub fn read(path: &Path, options: &ReadOptions, map: &Map, snap: Option<f64>) -> Result<Self, Error> {
        let given = Points::read(path, options)?;
        let place = |(index, &point): (usize, &Point)| {
            let cell = snap.and_then(|radius| map.snap(point, radius)).unwrap_or(point);
            let cause = match (map.check_point(cell), snap) {
                (Ok(()), _) => return Ok(cell),
                (Err(Cause::OnWall(_)), Some(radius)) => Cause::other(message! {
                    "no open cell is within {radius} of the point {point}; move it, or give a larger " [Snap]
                }),
                (Err(cause), _) => cause,
            };
            Err(Problem { place: given.place(index), cause })
        };
        let cells = given.points().iter().enumerate().map(place).collect::<Result<Vec<_>, _>>()?;
        match cells.is_empty() {
            true => Err(Error::unusable(path.display(), "there are no points; give one in each row")),
            false => Ok(Self { given, cells }),
        }
    }

    /// The cell of each point.
    pub fn cells(&self) -> &[Point] {
        &self.cells
    }

    /// The index of each point that was moved.
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&index| self.cells[index] != self.given.points()[index])
    }

    /// Where the point at `index` is written.
    pub fn place(&self, index: usize) -> Place {
        self.given.place(index)
    }

    pub(super) fn have_names(&self) -> bool {
        !self.given.names().is_empty()
    }

    /// The name of the point at `index`, or else that number.
    pub(super) fn label(&self, index: usize) -> String {
        self.given.names().get(index).filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| index.to_string())
    }
}

/// A column with the row and the column of each of `cells`.
pub(super) fn point_column(name: &str, cells: &[Point]) -> NamedArray {
    let pairs = cells.iter().flat_map(|cell| [cell.row, cell.col].map(u32::cast_signed));
    NamedArray::new(name, shaped(numbers(pairs.collect()), &[2]))
}
