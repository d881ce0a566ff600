//! Mazes whose walls are thicker than their corridors. A small one has too few edges to be told by their spacing, but
//! its border shows how thick a wall is, and so only the number of rooms is unknown.
//!
//! ```text
//!   pixels   ###..###.......###
//!   bands    WWWccWWWccWWWccWWW      three rooms, with a way between the last two
//! ```

use std::ops::Range;

use super::axis;
use super::block::Block;
use super::tiling::{Medium, Tiling};
use crate::grid::{Grid, Point};

/// The cells of the maze that fills `part`, if it has a room between every four posts and its walls are the thicker.
pub(super) fn with_thick_walls(grid: &Grid, part: &Block, medium: Medium) -> Option<Tiling> {
    let fits = |cells: &Grid, cell: Point| cell.row % 2 != cell.col % 2 || cells.is_open(cell) == (cell.row % 2 == 1);
    axis::places(&part.edges(grid), medium).find_map(|[down, across]| {
        let tiling = Tiling::new([bands(&down, part.rows.start)?, bands(&across, part.cols.start)?], medium);
        let cells = tiling.cells(grid);
        (cells.points().all(|cell| fits(&cells, cell)) && tiling.mixed_cell(grid).is_none()).then_some(tiling)
    })
}

/// The fewest walls and corridors in turn that have an edge at each of `places`, moved on by `offset`.
fn bands(places: &[u32], offset: u32) -> Option<Vec<Range<u32>>> {
    let [_, first, .., last, length] = *places else { return None };
    let wall = f64::from(first + length - last) / 2.0;
    let span = f64::from(length) - wall;
    let pitches = ((span / (2.0 * wall - 1.0)).ceil().max(2.0) as u32..).map(|rooms| (rooms, span / f64::from(rooms)));
    let (rooms, pitch) = pitches.take_while(|&(_, pitch)| pitch >= wall + 1.0).find(|&(_, pitch)| {
        // Scaling and JPEG move an edge by up to a pixel.
        let slack = ((pitch - wall) / 4.0).min(1.25);
        let is_cut = |place: f64| (place - (place / pitch).round() * pitch).abs() <= slack;
        places.iter().all(|&place| is_cut(place.into()) || is_cut(f64::from(place) - wall))
    })?;
    let cut = |index: u32| offset + (f64::from(index / 2) * pitch + f64::from(index % 2) * wall).round() as u32;
    Some((0..=2 * rooms).map(|index| cut(index)..cut(index + 1)).collect())
}
