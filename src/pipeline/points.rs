//! The points that a matrix or a field is for.

use std::ops::Range;
use std::path::Path;

use crate::error::{Cause, Error, Place, Problem, message};
use crate::grid::{MapFrame, Point};
use crate::query::Map;
use crate::read::{Points, ReadOptions};
use crate::table::{NamedArray, numbers, shaped};

/// The points of a file, each on an open cell of a map.
pub struct OpenPoints {
    given: Points,
    cells: Vec<Point>,
    frame: Option<MapFrame>,
}

impl OpenPoints {
    /// Reads the points, and moves those that are on a wall by up to `snap`. It fails at the first that is not then on
    /// an open cell, and if there are none. If the map has a frame, the points and `snap` are in its units.
    pub fn read(path: &Path, options: &ReadOptions, map: &Map, snap: Option<f64>) -> Result<Self, Error> {
        let (given, frame) = (Points::read_in(path, options, map.frame())?, map.frame().copied());
        let place = |(index, &point): (usize, &Point)| {
            let cell = snap.and_then(|radius| map.snap(point, map.in_cells(radius))).unwrap_or(point);
            let cause = match (map.check_point(cell), snap) {
                (Ok(()), _) => return Ok(cell),
                (Err(Cause::OnWall(_)), Some(radius)) => Cause::other(message! {
                    "no open cell is within {radius} of the point " (worded(frame, point)) "; move it, or give a larger " [Snap]
                }),
                (Err(Cause::OnWall(_)), None) if frame.is_some() => Cause::other(message! {
                    "the cell at " (worded(frame, point)) " is a wall; move the point, or use " [Snap]
                }),
                (Err(cause), _) => cause,
            };
            Err(Problem { place: given.place(index), cause })
        };
        let cells = given.points().iter().enumerate().map(place).collect::<Result<Vec<_>, _>>()?;
        match cells.is_empty() {
            true => Err(Error::unusable(path.display(), "there are no points; give one in each row")),
            false => Ok(Self { given, cells, frame }),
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

    /// Where the point at `index` is, in the units that it was given in.
    pub fn coordinates(&self, index: usize) -> String {
        worded(self.frame, self.cells[index])
    }

    /// A column with the two coordinates of some of the points.
    pub(super) fn column(&self, some: Range<usize>) -> NamedArray {
        let cells = self.cells[some].iter();
        let pairs = match self.frame {
            Some(frame) => numbers(cells.flat_map(|&cell| <[f64; 2]>::from(frame.position(cell))).collect()),
            None => numbers(cells.flat_map(|cell| [cell.row, cell.col].map(u32::cast_signed)).collect()),
        };
        NamedArray::new("point", shaped(pairs, &[2]))
    }

    pub(super) fn have_names(&self) -> bool {
        !self.given.names().is_empty()
    }

    /// The name of the point at `index`, or else that number.
    pub(super) fn label(&self, index: usize) -> String {
        self.given.names().get(index).filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| index.to_string())
    }
}

fn worded(frame: Option<MapFrame>, cell: Point) -> String {
    frame.map_or_else(|| cell.to_string(), |frame| frame.position(cell).to_string())
}
