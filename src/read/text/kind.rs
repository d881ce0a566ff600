//! What kind of line a line is. That never depends on another line, so a file can be cut into jobs anywhere.

use super::dialect::{CellSplit, Dialect, NumericHeaders};
use super::lines::{self, SIZE_NUMBERS, line_at, words};
use super::title::reads_as_title_among;
use crate::read::legend::{Cell, symbols};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    /// Empty, or holding nothing of use, such as the names of columns.
    Blank,
    Title,
    Header,
    Row,
}

impl Dialect {
    /// The kind of the line at `at`. Every line that vectors accept is a row.
    pub fn kind_at(&self, bytes: &[u8], at: usize) -> LineKind {
        match &bytes[at..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => LineKind::Blank,
            text if text.first_chunk().is_some_and(|start| self.openings.is_row(start)) => LineKind::Row,
            _ => self.kind_of(lines::without_ending(line_at(bytes, at))),
        }
    }

    /// Whatever is no other kind is a row, so that a spoilt row is reported and never passed over.
    fn kind_of(&self, line: &[u8]) -> LineKind {
        if line.iter().all(|&byte| self.is_gap(byte)) {
            return if self.is_invisible_row(line) { LineKind::Row } else { LineKind::Blank };
        }
        let line = &*self.with_common_delimiter(line);
        let text = lines::trim(line, |byte| self.is_gap(byte));
        if self.has_only_rows {
            LineKind::Row
        } else if self.labels.as_ref().is_some_and(|labels| labels.is_column_names(line)) {
            LineKind::Blank
        } else if self.is_lookalike(text) {
            LineKind::Header
        } else if self.is_unsplit_cells(text) {
            LineKind::Row
        } else if lines::whole_numbers(text).is_some() {
            if self.is_header(text) { LineKind::Header } else { LineKind::Row }
        } else if self.is_comment(line)
            || !self.is_cells(text) && reads_as_title_among(text, self.legend.costs.is_some())
        {
            LineKind::Title
        } else {
            LineKind::Row
        }
    }

    /// Whether a line of nothing but separators is a row of walls or of empty fields.
    fn is_invisible_row(&self, line: &[u8]) -> bool {
        match self.split {
            _ if self.legend.get(b' ') == Some(Cell::Wall) => !line.is_empty(),
            CellSplit::At(delimiter) => self.is_trimmed() && line.contains(&delimiter),
            _ => false,
        }
    }

    /// The length of a blank line that its neighbours may show to be a row of floor.
    pub fn spaces_in(&self, line: &[u8]) -> Option<usize> {
        let line = lines::without_ending(line);
        let may_be_row = self.split == CellSplit::Never && self.is_trimmed() && !line.is_empty();
        (may_be_row && line.iter().all(|&byte| byte == b' ')).then_some(line.len())
    }

    fn is_lookalike(&self, text: &[u8]) -> bool {
        let width = self.lookalike_width();
        width > 0 && lines::numeric_width(text) <= width && lines::whole_numbers(text).is_some()
    }

    /// Whether a line of whole numbers belongs to a header.
    fn is_header(&self, text: &[u8]) -> bool {
        let are_rows_split = matches!(self.split, CellSplit::At(_) | CellSplit::AtSpaces) || self.strided.is_some();
        let Some(NumericHeaders { per_line, .. }) = self.headers else {
            let may_be_row = self.is_numeric() || self.has_row_names() || are_rows_split && self.is_cells(text);
            return !may_be_row;
        };
        match words(text).count() {
            count if count > per_line.max(SIZE_NUMBERS) => false,
            _ if !are_rows_split => true,
            ..=SIZE_NUMBERS => lines::has_size(text),
            _ => !self.is_cells(text),
        }
    }

    /// Whether a line is a comment as `numpy.savetxt` writes them, and not a row of numbers with a stray `#`.
    fn is_comment(&self, line: &[u8]) -> bool {
        let has_cell = || self.legend.costs.is_some() || words(line).any(|word| self.legend.knows(word));
        self.is_numeric() && line.starts_with(b"# ") && !has_cell()
    }

    /// Among split numbers, `10` is one number and not two cells.
    fn is_unsplit_cells(&self, text: &[u8]) -> bool {
        let has_split_numbers = self.is_numeric() && matches!(self.split, CellSplit::At(_) | CellSplit::AtSpaces);
        let is_cell = |symbol: &[u8]| match *symbol {
            [byte] => self.legend.get(byte).is_some(),
            _ => self.legend.knows(symbol),
        };
        // Where digits and spaces are both cells, so is every character of a size.
        let may_be_size =
            || self.headers.is_some() && self.legend.costs.is_some() && words(text).count() == SIZE_NUMBERS;
        !has_split_numbers && symbols(text).all(is_cell) && !(may_be_size() && lines::has_size(text))
    }

    fn is_cells(&self, text: &[u8]) -> bool {
        words(text).all(|word| self.legend.knows(word))
    }
}
