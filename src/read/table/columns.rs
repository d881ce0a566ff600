//! What a table says about each of a job's mazes, besides its cells.

use std::io::Write;

use crate::grid::{Expected, Lists};
use crate::read::Cause;
use crate::read::format::Draft;
use crate::read::values::point;

/// A column that the table lacks is empty, and a number that a row lacks is NaN.
#[derive(Default)]
pub(super) struct Columns {
    pub rows: Vec<f64>,
    pub cols: Vec<f64>,
    /// Rows and columns in turn.
    pub sources: Lists<f64>,
    pub targets: Lists<f64>,
    pub distances: Vec<f64>,
    /// Whether the distances have only single precision.
    pub are_rough: bool,
    pub names: Lists<u8>,
}

impl Columns {
    pub fn size(&self, index: usize) -> Option<(u64, u64)> {
        Some((*self.rows.get(index)? as u64, *self.cols.get(index)? as u64))
    }

    /// Endpoints that the table gives replace any marks in the grid.
    pub fn fill(&self, index: usize, draft: &mut Draft) -> Result<(), Cause> {
        for (column, points) in [(&self.sources, &mut draft.sources), (&self.targets, &mut draft.record.maze.targets)] {
            let (marked, (pairs, [])) = (points.len(), item(column, index).as_chunks()) else {
                return Err(Cause::NotAPoint);
            };
            pairs.iter().try_for_each(|&[row, col]| point(row, col).map(|point| points.extend(point)))?;
            if marked > 0 && points.len() > marked {
                points.drain(..marked);
            }
        }
        draft.record.expected = self.distances.get(index).and_then(|&distance| self.expected(distance));
        if !self.names.items.is_empty() {
            draft.record.name.push_str(&String::from_utf8_lossy(item(&self.names, index)));
        }
        Ok(())
    }

    fn expected(&self, distance: f64) -> Option<Expected> {
        if distance == distance as i64 as f64 {
            return Some(Expected::from(distance as i64));
        }
        let mut text = std::io::Cursor::new([0; 32]);
        if self.are_rough { write!(text, "{distance:.5e}") } else { write!(text, "{distance:.6}") }.ok()?;
        str::from_utf8(&text.get_ref()[..text.position() as usize]).ok()?.parse().ok()
    }
}

pub(super) fn item<T>(column: &Lists<T>, index: usize) -> &[T] {
    if column.items.is_empty() { &[] } else { column.get(index) }
}
