//! Cells that are drawn as blocks of several pixels or characters.
//!
//! A picture or a text is first read with a cell for each pixel or character. A [`Tiling`] then cuts that grid into
//! bands of rows and of columns, and each block where two bands cross becomes one cell.

mod axis;
mod block;
mod lattice;
mod search;
mod size;
mod tiling;

use std::collections::HashSet;

pub use self::size::CellSize;
pub(super) use self::tiling::{Medium, Tiling};
use super::format::Format;
use super::pack::Draft;
use crate::error::{Cause, Message, message};
use crate::grid::{Grid, Point};

/// Makes a cell of each block of characters or values. A cell has a mark if any part of it does.
#[cold]
pub(super) fn shrink(draft: &mut Draft, size: CellSize) -> Result<(), Cause> {
    let Draft { record, sources, .. } = draft;
    if record.maze.grid.lattice().is_some() || record.water.is_some() {
        return Err(Cause::other(message! { "this format has its own cells; leave out " [Cell] }));
    }
    let tiling = Tiling::find(&record.maze.grid, size, Medium::Characters).map_err(Cause::other)?;
    for marks in [sources, &mut record.maze.targets] {
        for mark in marks.iter_mut() {
            let outside = || Cause::other(message!("the mark at {mark} is in the margin, outside every cell"));
            *mark = tiling.cell_at(*mark).ok_or_else(outside)?;
        }
        marks.sort_unstable();
        marks.dedup();
    }
    record.maze.grid = tiling.cells(&record.maze.grid);
    Ok(())
}

/// Refuses a picture of tiles with lines between them. Taken for cells, the lines would close every way or open one.
pub(super) fn refuse_ruled(pixels: &Grid) -> Result<(), Message> {
    // In a tile, a row of pixels is much like the one above. A picture with a pixel to a cell seldom has such rows.
    let changes =
        |row: u32| pixels.row(row).iter().zip(pixels.row(row - 1)).map(|(a, b)| (a ^ b).count_ones()).sum::<u32>();
    let repeats = (1..pixels.rows()).filter(|&row| changes(row) <= pixels.cols() / 16).count();
    if 4 * repeats < pixels.rows() as usize
        || !search::search(pixels, Medium::Pixels).is_some_and(|found| found.is_ruled)
    {
        return Ok(());
    }
    Err(message! {
        "the picture is ruled into tiles; give " [Cell = "auto"] " to make each a cell, or " [Cell = 1] " for each pixel"
    })
}

/// Refuses a text whose first mazes, in `head`, all have each cell twice or more in its row.
pub(super) fn refuse_doubled(format: &dyn Format, head: &[u8]) -> Result<(), Message> {
    const MAZES: usize = 4;
    let (mut draft, mut at, mut width) = (Draft::default(), format.prologue(), None);
    for _ in 0..MAZES {
        at = format.skip_gap(head, at);
        draft.clear();
        if at == head.len() || format.read(head, &mut at, &mut draft).is_err() {
            break;
        }
        width = repeated_width(&draft);
        if width.is_none() {
            break;
        }
    }
    width.map_or(Ok(()), |width| {
        Err(message! {
            "every cell seems to be {width} characters wide; give " [Cell = "auto"] " or " [Cell = format!("1x{width}")]
            " if so, or " [Cell = 1] " if not"
        })
    })
}

/// How many times every cell is repeated in its row, unless that may be chance or a pattern. It is neither if the
/// walls are varied, or if the source is repeated too.
fn repeated_width(draft: &Draft) -> Option<usize> {
    const LEAST_EDGES: usize = 6;
    const LEAST_ROWS: usize = 3;
    let grid = &draft.record.maze.grid;
    let is_edge = |at: &Point| at.col > 0 && grid.is_open(*at) != grid.is_open(Point::new(at.row, at.col - 1));
    let (mut width, mut edges, mut cols) = (grid.cols() as usize, 0, HashSet::new());
    for edge in grid.points().filter(is_edge) {
        (width, edges) = (greatest_common_divisor(width, edge.col as usize), edges + 1);
        if width == 1 {
            return None;
        }
        cols.insert(edge.col);
    }
    let rows = HashSet::<_>::from_iter((0..grid.rows()).map(|row| grid.row(row)));
    let is_varied = edges >= LEAST_EDGES && rows.len().min(cols.len()) >= LEAST_ROWS;
    (edges > 0 && (is_varied || draft.sources.len() == width)).then_some(width)
}

pub(super) fn greatest_common_divisor(one: usize, other: usize) -> usize {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
