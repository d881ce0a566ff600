//! Drawings in which every post is shown.
//!
//! ```text
//!   +--+--+
//!   |S |T |
//!   +  +  +
//!   |     |
//!   +--+--+
//! ```

use super::kind::{is_blank, is_posts};
use crate::error::Cause;
use crate::grid::{Grid, Point};
use crate::read::fault::Fault;
use crate::read::legend::{Cell, Legend};
use crate::read::pack::Draft;
use crate::read::text::lines::{self, line_at};

/// Reads rows of posts and rows of cells in turn. They are all of `text`, which starts at `start`.
pub(super) fn read(legend: &Legend, text: &[u8], start: usize, draft: &mut Draft) -> Result<(), Fault> {
    let first = line_at(text, 0).trim_ascii_end();
    let indent = lines::indent(first);
    let Some(pitch) = first.iter().skip(indent + 1).position(|byte| *byte == first[indent]).filter(|_| is_posts(first))
    else {
        return Err(Cause::other("a drawing starts with a row of posts and walls, such as +--+--+").at(start));
    };
    let (pitch, rows) = (pitch + 1, lines::each(text).count());
    if pitch < 2 || !(first.len() - indent - 1).is_multiple_of(pitch) || rows < 3 || rows.is_multiple_of(2) {
        return Err(Cause::other("a drawing needs evenly spaced posts, above and below every row of cells").at(start));
    }
    let (sources, maze) = (&mut draft.sources, &mut draft.record.maze);
    let cols = 2 * ((first.len() - indent) / pitch) + 1;
    maze.grid.reshape(rows as u64, cols as u64).map_err(|size| Cause::from(size).at(start))?.fill(0);
    let mut at = start;
    for (row, line) in lines::each(text).enumerate() {
        let drawn = line.trim_ascii_end();
        if drawn.len() > first.len()
            || !is_blank(&drawn[..indent.min(drawn.len())])
            || row % 2 == 0 && drawn.len() < first.len()
        {
            return Err(Cause::other("this line does not line up with the first of the drawing").at(at));
        }
        for col in 0..cols {
            let from = (indent + col / 2 * pitch + col % 2).min(drawn.len());
            let part = &drawn[from..(from + if col % 2 == 0 { 1 } else { pitch - 1 }).min(drawn.len())];
            let point = Point::new(row as u32, col as u32);
            let cell = cell(legend, point, part.trim_ascii()).map_err(|cause| cause.at(at + from))?;
            maze.grid.set_open(point, cell.note(point.out_of_lattice(), sources, &mut maze.targets));
        }
        at += line.len();
    }
    maze.grid = Grid::with_walls_between(std::mem::take(&mut maze.grid));
    Ok(())
}

fn cell(legend: &Legend, point: Point, part: &[u8]) -> Result<Cell, Cause> {
    match (point.row % 2, point.col % 2, part) {
        (0, 0, b"+" | b"o" | b"-" | b"|" | b"") | (1, 0, b"|") => Ok(Cell::Wall),
        (_, _, b"") => Ok(Cell::Floor),
        (0, 1, _) if part.iter().all(|&byte| byte == b'-') => Ok(Cell::Wall),
        // Where most floor is blank, the legend need not know these.
        (1, 1, b".") => legend.cell(part).or(Ok(Cell::Floor)),
        (1, 1, b"#") => legend.cell(part).or(Ok(Cell::Wall)),
        (1, 1, _) => legend.cell(part),
        _ => Err(Cause::other("only walls go between the cells of a drawing; put marks inside cells")),
    }
}
