//! Between the cells of a grid and the coordinates of the map that it was made from.

use std::fmt;

use super::{Cost, Length, Point};

/// Makes up for division that falls just short of a whole number of cells, as 0.15 / 0.05 does.
const NUDGE: f64 = 1e-9;

/// A place in a map's own coordinates, such as metres east and north.
#[derive(Clone, Copy, Debug, Default)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Position {
    pub x: f64,
    pub y: f64,
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.x.total_cmp(&other.x).is_eq() && self.y.total_cmp(&other.y).is_eq()
    }
}

impl Eq for Position {}

impl From<Position> for [f64; 2] {
    fn from(Position { x, y }: Position) -> Self {
        [x, y]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// Where a grid of square cells lies in a map. Searches count in cells, and this converts what goes in and comes out.
///
/// ```
/// use mazemill::{MapFrame, Point, Position};
///
/// let frame = MapFrame::new([2, 3], 0.5, Position { x: 10.0, y: 20.0 }, 0.0);
/// assert_eq!(frame.cell(Position { x: 11.2, y: 20.1 })?, Point::new(1, 2));
/// assert_eq!(frame.position(Point::new(0, 0)), Position { x: 10.25, y: 20.75 });
/// assert_eq!(frame.in_units(3.0), 1.5);
/// # Ok::<(), mazemill::OffMap>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapFrame {
    size: [u32; 2],
    side: f64,
    corner: Position,
    yaw: f64,
    /// The sine and the cosine of the yaw.
    turn: (f64, f64),
    /// The power of ten to whose inverse positions are rounded, so that they print as they would be typed.
    precision: f64,
}

/// A position that is in no cell.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the position {position} is outside the map, whose corners are at x,y {} and {}", corners[0], corners[1])]
pub struct OffMap {
    position: Position,
    corners: [Position; 2],
}

impl MapFrame {
    /// A grid of `size` rows and columns, whose cells are `side` long. Its lower left corner is at `corner`, about which
    /// it is turned anticlockwise by `yaw` radians.
    pub fn new(size: [u32; 2], side: f64, corner: Position, yaw: f64) -> Self {
        let precision = 10_f64.powi((7.0 - side.log10().floor()).clamp(0.0, 22.0) as i32);
        Self { size, side, corner, yaw, turn: yaw.sin_cos(), precision }
    }

    /// The side of a cell, the lower left corner and the yaw, as [`Self::new`] takes them.
    pub fn placement(&self) -> (f64, Position, f64) {
        (self.side, self.corner, self.yaw)
    }

    /// The cell that holds `position`. A cell has its left and its lower edge.
    pub fn cell(&self, position: Position) -> Result<Point, OffMap> {
        let ((sin, cos), [rows, cols]) = (self.turn, self.size.map(f64::from));
        let (x, y) = (position.x - self.corner.x, position.y - self.corner.y);
        let [right, up] = [x * cos + y * sin, y * cos - x * sin].map(|length| (length / self.side + NUDGE).floor());
        match (0.0..cols).contains(&right) && (0.0..rows).contains(&up) {
            true => Ok(Point::new((rows - 1.0 - up) as u32, right as u32)),
            false => Err(OffMap { position, corners: [self.at(0.0, 0.0), self.at(cols, rows)] }),
        }
    }

    /// The middle of a cell.
    pub fn position(&self, cell: Point) -> Position {
        self.at(f64::from(cell.col) + 0.5, f64::from(self.size[0]) - f64::from(cell.row) - 0.5)
    }

    /// A radius or a limit in the map's units, in cells.
    pub fn in_cells(&self, length: f64) -> f64 {
        length / self.side * (1.0 + NUDGE)
    }

    /// A length in cells, in the map's units.
    #[inline]
    pub fn in_units(&self, cells: f64) -> f64 {
        cells * self.side
    }

    /// The same for the cost of a path. Costs are then costs for each unit of length, as in GIS tools.
    #[inline]
    pub fn scale(&self, cost: Cost) -> Cost {
        Cost::Real(self.in_units(cost.to_f64()))
    }

    /// The same for an array of distances, which has -1 for no path.
    pub fn scale_all<T: Length>(&self, distances: &mut [T]) {
        for distance in distances.iter_mut().filter(|distance| distance.to_f64() >= 0.0) {
            *distance = T::from_f64(self.in_units(distance.to_f64()));
        }
    }

    /// The position that is so many cells from the lower left corner.
    fn at(&self, right: f64, up: f64) -> Position {
        let ((sin, cos), round) = (self.turn, |value: f64| (value * self.precision).round() / self.precision + 0.0);
        Position {
            x: round(self.corner.x + self.in_units(right * cos - up * sin)),
            y: round(self.corner.y + self.in_units(right * sin + up * cos)),
        }
    }
}
