//! Grids that are held in one string.

use crate::error::Cause;
use crate::grid::Expected;
use crate::read::fault::offset_in;
use crate::read::legend::{Counts, Legend, symbols};
use crate::read::options::ReadOptions;
use crate::read::pack::{Draft, GridBuilder, StridedPacker};
use crate::read::text::Drawing;
use crate::simd::InstructionSet;

pub(super) struct StringGrids {
    pub legend: Legend,
    pub packer: StridedPacker,
    drawing: Option<Drawing>,
    set: InstructionSet,
}

impl StringGrids {
    pub fn new(counts: &Counts, options: &ReadOptions) -> Self {
        let drawing = Drawing::is_allowed(options).then(|| Drawing::for_values(counts, options));
        Self {
            drawing,
            legend: Legend::choose(counts, options),
            packer: StridedPacker::unsplit(),
            set: options.instruction_set,
        }
    }

    pub fn push_row(&self, grid: &mut GridBuilder, row: &[u8]) -> Result<(), Cause> {
        grid.push_row(&self.packer, &self.legend, row)
    }

    /// The reader of a grid that starts with `text`, if it has walls between its cells.
    #[inline]
    pub fn drawing_for(&self, text: &[u8]) -> Option<&Drawing> {
        self.drawing.as_ref().filter(|drawing| drawing.takes(text))
    }

    /// Reads rows that are joined by `/` or by line breaks.
    pub fn read(&self, mut text: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        if let Some(drawing) = self.drawing_for(text) {
            return drawing.read_value(text, draft);
        }
        let mut grid = GridBuilder::new(draft, self.set);
        while !text.is_empty() {
            let end = memchr::memchr2(b'/', b'\n', text).unwrap_or(text.len());
            if grid.rows == 0 {
                grid.cols = end;
            }
            let mut length = grid.pack(&self.packer, &self.legend, text, row_break);
            if length == 0 {
                self.push_row(&mut grid, text[..end].strip_suffix(b"\r").unwrap_or(&text[..end]))?;
                length = text.len().min(end + 1);
            }
            text = &text[length..];
        }
        grid.finish()
    }

    /// Reads a square whose rows run together, as HRM's do.
    pub fn read_square(&self, text: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        let side = text.len().isqrt();
        if side * side != text.len() {
            return Err(Cause::other(format_args!(
                "{} cells do not make a square; is the question cut off?",
                text.len()
            )));
        }
        self.read_flat(text, side, draft)
    }

    /// Reads rows of `cols` characters that run together. They must fill `text`.
    pub fn read_flat(&self, mut text: &[u8], cols: usize, draft: &mut Draft) -> Result<(), Cause> {
        if let Some(drawing) = self.drawing_for(text) {
            return drawing.read_value(&Vec::from_iter(text.chunks(cols.max(1))).join(&b'/'), draft);
        }
        let mut grid = GridBuilder::new(draft, self.set);
        while !text.is_empty() {
            let (row, rest) = text.split_at(symbols(text).nth(cols).map_or(text.len(), |next| offset_in(text, next)));
            self.push_row(&mut grid, row)?;
            text = &rest[grid.pack(&self.packer, &self.legend, rest, |_| Some(0))..];
        }
        grid.finish()
    }

    /// Reads rows that are each a string of their own.
    pub fn read_rows<'a>(&self, rows: impl Iterator<Item = &'a [u8]>, draft: &mut Draft) -> Result<(), Cause> {
        let mut rows = rows.peekable();
        if let Some(drawing) = rows.peek().and_then(|first| self.drawing_for(first)) {
            return drawing.read_value(&Vec::from_iter(rows).join(&b'/'), draft);
        }
        let mut grid = GridBuilder::new(draft, self.set);
        rows.try_for_each(|row| self.push_row(&mut grid, row))?;
        grid.finish()
    }
}

/// The length of the `/` or the line feed that opens `text`. The last row needs none.
#[inline(always)]
fn row_break(text: &[u8]) -> Option<usize> {
    matches!(text, [] | [b'/' | b'\n', ..]).then_some(text.len().min(1))
}

/// The steps of the path that an answer of HRM's draws with `o`. With no `o`, the ends may touch or have no path.
pub(super) fn drawn_distance(answer: &[u8]) -> Option<Expected> {
    let cells = memchr::memchr_iter(b'o', answer).count();
    (cells > 0).then(|| Expected::from(cells as i64 + 1))
}
