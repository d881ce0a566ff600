//! How one file writes its grids: what is in them, and where a row's cells are.

use std::borrow::Cow;

use super::kind::LineKind;
use super::labels::Labels;
use super::lines::{self, SIZE_NUMBERS, is_separator};
use super::openings::Openings;
use crate::read::legend::{Cell, Legend, count_symbols, symbols};
use crate::read::pack::StridedPacker;
use crate::read::values::is_decimal;

pub(super) struct Dialect {
    pub legend: Legend,
    pub split: CellSplit,
    /// How to pack rows whose cells are split.
    pub strided: Option<StridedPacker>,
    pub labels: Option<Labels>,
    /// In a numeric file that has headers, how they differ from rows.
    pub headers: Option<NumericHeaders>,
    /// Whether space is floor and mazes have headers, which may show any blank line to be a row.
    pub has_blank_rows: bool,
    /// Whether the user has said that there is no header, so that every line with something on it is a row.
    pub has_only_rows: bool,
    /// Whether the user has said that each grid opens with its size, though that looks like a row.
    pub opens_with_size: bool,
    /// Whether the user has said that every character is a cell, spaces at the end of a row too.
    pub keeps_spaces: bool,
    /// Whether some end must come from the maze itself.
    pub finds_ends: bool,
    /// Follows from all of the above, once that is settled.
    pub openings: Openings,
}

/// The shape of the headers in a file whose rows are numbers too.
#[derive(Clone, Copy)]
pub(super) struct NumericHeaders {
    /// The most numbers on one line.
    pub per_line: usize,
    /// The numbers in the file's first header. A header with more has swallowed the rows of a narrow grid.
    pub numbers: usize,
    /// Lines of up to this many cells belong to headers, even if they are all 0 and 1 like the size `10`.
    pub lookalike_width: usize,
}

/// What divides the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellSplit {
    /// Nothing, and spaces are cells.
    Never,
    /// Spaces, in any row that has them.
    Either,
    /// Spaces, so that a row without them is one number.
    AtSpaces,
    At(u8),
    /// One space, after this indent, and spaces are cells too.
    EverySecond(usize),
}

impl Dialect {
    /// One byte a cell, in this legend.
    pub fn plain(legend: Legend) -> Self {
        Self {
            legend,
            split: CellSplit::Either,
            strided: None,
            labels: None,
            headers: None,
            has_blank_rows: false,
            has_only_rows: false,
            opens_with_size: false,
            keeps_spaces: false,
            finds_ends: false,
            openings: Openings::NONE,
        }
    }

    pub fn with_openings(self) -> Self {
        let takes_digits = self.is_numeric() && self.headers.is_none_or(|headers| headers.per_line <= SIZE_NUMBERS);
        Self { openings: Openings::new(&self.legend, self.delimiter(), takes_digits), ..self }
    }

    pub fn delimiter(&self) -> Option<u8> {
        if let CellSplit::At(delimiter) = self.split { Some(delimiter) } else { None }
    }

    /// A line whose words can be found, whatever the delimiter.
    pub fn with_common_delimiter<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        lines::with_common_delimiter(line, self.delimiter().filter(|&delimiter| !is_separator(delimiter)))
    }

    pub fn is_numeric(&self) -> bool {
        self.legend.values.is_some()
    }

    pub fn may_have_headers(&self) -> bool {
        !self.has_only_rows && (!self.is_numeric() || self.headers.is_some())
    }

    pub fn lookalike_width(&self) -> usize {
        self.headers.map_or(0, |headers| headers.lookalike_width)
    }

    pub fn has_row_names(&self) -> bool {
        self.labels.as_ref().is_some_and(|labels| labels.has_row_names)
    }

    /// Whether space is floor. Editors trim it, so rows may be short.
    pub fn is_trimmed(&self) -> bool {
        self.legend.get(b' ') == Some(Cell::Floor)
    }

    /// Whether `byte` may be trimmed from the ends of a line.
    pub fn is_gap(&self, byte: u8) -> bool {
        is_separator(byte) && (byte == b' ' || self.legend.get(byte).is_none()) || self.split == CellSplit::At(byte)
    }

    /// Calls `visit` with each cell of a row, as a part of `line`. Floor that an editor might trim is left out.
    pub fn each_cell<'a, E>(&self, line: &'a [u8], visit: impl FnMut(&'a [u8]) -> Result<(), E>) -> Result<(), E> {
        let line = lines::without_ending(line);
        // Where empty fields are cells, the delimiters say how many there are.
        let is_solid =
            self.legend.get(b' ').is_some_and(|cell| cell != Cell::Floor || matches!(self.split, CellSplit::At(_)));
        let text = if is_solid { line } else { lines::trim_end(line, |byte| self.is_gap(byte)) };
        let bare = text.trim_ascii_start();
        let row_names = usize::from(self.has_row_names());
        match self.split {
            CellSplit::Never => symbols(text).try_for_each(visit),
            CellSplit::EverySecond(indent) => {
                let is_cell =
                    |&(place, symbol): &(usize, &[u8])| place >= indent && (place - indent) % 2 == 0 || symbol != b" ";
                symbols(text).enumerate().filter(is_cell).map(|(_, symbol)| symbol).try_for_each(visit)
            }
            CellSplit::At(delimiter) => {
                let fields = text.split(|&byte| byte == delimiter).map(lines::unquoted).skip(row_names);
                fields.skip_while(|field| field.is_empty() && self.legend.get(b' ').is_none()).try_for_each(visit)
            }
            CellSplit::Either if !is_spaced(bare) => symbols(bare).try_for_each(visit),
            CellSplit::Either | CellSplit::AtSpaces => {
                let words = bare.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
                words.map(lines::unquoted).skip(row_names).try_for_each(visit)
            }
        }
    }

    /// Whether the first grid of `text` has a number with a decimal point.
    pub fn has_decimals(&self, text: &[u8]) -> bool {
        let is_row = |line: &&[u8]| self.kind_at(line, 0) == LineKind::Row;
        let has_decimal = |row| self.each_cell(row, |cell| if is_decimal(cell) { Err(()) } else { Ok(()) }).is_err();
        matches!(self.split, CellSplit::At(_) | CellSplit::AtSpaces)
            && lines::each(text).skip_while(|line| !is_row(line)).take_while(is_row).any(has_decimal)
    }

    /// The empty fields before a row's first cell, in a sheet whose floor can be seen.
    pub fn margin(&self, line: &[u8]) -> usize {
        let Some(delimiter) = self.delimiter().filter(|_| self.legend.get(b' ').is_none()) else { return 0 };
        let fields = line.split(|&byte| byte == delimiter).skip(usize::from(self.has_row_names()));
        fields.take_while(|field| lines::unquoted(field).is_empty()).count()
    }

    /// As [`Self::count_cells`], with the floor that an editor might trim.
    pub fn count_untrimmed_cells(&self, line: &[u8]) -> usize {
        let line = lines::without_ending(line);
        let characters = || if line.is_ascii() { line.len() } else { count_symbols(line) };
        match self.split {
            CellSplit::Never => characters(),
            CellSplit::EverySecond(indent) => characters().saturating_sub(indent).div_ceil(2),
            CellSplit::Either | CellSplit::AtSpaces | CellSplit::At(_) => self.count_cells(line),
        }
    }

    pub fn count_cells(&self, line: &[u8]) -> usize {
        if self.split == CellSplit::Never && line.is_ascii() {
            return lines::trim_end(line, |byte| self.is_gap(byte)).len();
        } else if self.split == CellSplit::Never && self.legend.get(b' ').is_none_or(|cell| cell == Cell::Floor) {
            return count_symbols(lines::trim_end(lines::without_ending(line), |byte| self.is_gap(byte)));
        }
        let mut count = 0;
        let Ok(()) = self.each_cell(line, |_| {
            count += 1;
            Ok::<_, std::convert::Infallible>(())
        });
        count
    }
}

/// Whether no two characters of a row touch.
fn is_spaced(row: &[u8]) -> bool {
    row.split(u8::is_ascii_whitespace).all(|word| symbols(word).nth(1).is_none())
}
