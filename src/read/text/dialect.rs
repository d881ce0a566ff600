//! How one file writes its grids: what kind each line is, and where a row's cells are.

use super::lines::{self, is_separator, line_at, words};
use crate::read::legend::{Cell, Legend, symbols};
use crate::read::stencil::Stencil;

pub(super) struct Dialect {
    pub legend: Legend,
    pub split: Split,
    /// How to pack rows whose cells are split.
    pub stencil: Option<Stencil>,
    pub labels: Labels,
    /// In a numeric file that has headers, the most numbers on one of their lines.
    pub header_len: Option<usize>,
    /// Where space is floor, a line of spaces is a row if it is as long as the first row or the longest.
    pub blank_row_lens: [usize; 2],
}

/// What divides the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Split {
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

/// The numbers that pandas writes above and beside a matrix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
    None,
    Columns,
    RowsAndColumns,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    Title,
    Header,
    Row,
}

impl Dialect {
    /// One byte a cell, in this legend.
    pub fn plain(legend: Legend) -> Self {
        Self {
            legend,
            split: Split::Either,
            stencil: None,
            labels: Labels::None,
            header_len: None,
            blank_row_lens: [0; 2],
        }
    }

    pub fn is_numeric(&self) -> bool {
        self.legend.values.is_some()
    }

    pub fn may_have_headers(&self) -> bool {
        !self.is_numeric() || self.header_len.is_some()
    }

    /// Whether space is floor. Editors trim it, so rows may be short.
    pub fn is_trimmed(&self) -> bool {
        self.legend.get(b' ') == Some(Cell::Floor)
    }

    fn is_gap(&self, byte: u8) -> bool {
        is_separator(byte) && (byte == b' ' || self.legend.get(byte).is_none())
    }

    /// The kind of the line at `at`, which never depends on another line. Every line that vectors accept is a row.
    pub fn kind_at(&self, bytes: &[u8], at: usize) -> Kind {
        match &bytes[at..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => Kind::Blank,
            text if text.first_chunk().is_some_and(|start| self.opens_row(start)) => Kind::Row,
            _ => self.kind_of(lines::without_ending(line_at(bytes, at))),
        }
    }

    /// Whether a line starts with so many cells that the rest of it need not be read.
    fn opens_row(&self, start: &[u8; 16]) -> bool {
        let takes_digits = self.is_numeric() && self.header_len.is_none_or(|numbers| numbers <= 2);
        let is_cell = |byte: u8| match byte {
            b'0' | b'1' => takes_digits,
            _ => byte > b' ' && !byte.is_ascii_digit() && self.legend.get(byte).is_some(),
        };
        let is_filler = |byte: u8| byte == b' ' || self.split == Split::At(byte) || takes_digits && byte == b'.';
        is_cell(start[0])
            && start.iter().all(|&byte| is_cell(byte) || is_filler(byte))
            && start[8..].iter().any(|&byte| is_cell(byte))
    }

    fn kind_of(&self, line: &[u8]) -> Kind {
        let text = lines::trim(line, |byte| self.is_gap(byte));
        if text.is_empty() {
            let is_row = match self.split {
                Split::At(delimiter) => self.is_trimmed() && line.contains(&delimiter),
                _ => self.blank_row_lens.contains(&line.len()) && line.len() > 2,
            };
            return if is_row || self.legend.get(b' ') == Some(Cell::Wall) && !line.is_empty() {
                Kind::Row
            } else {
                Kind::Blank
            };
        }
        if self.labels != Labels::None
            && lines::is_column_numbers(line)
            && (self.labels == Labels::Columns || self.is_gap(line[0]))
        {
            return Kind::Blank;
        }
        if self.split != Split::AtSpaces && text.iter().all(|&byte| self.legend.get(byte).is_some()) {
            return Kind::Row;
        }
        let is_cells = || words(text).all(|word| self.legend.knows(word));
        let Some(mut numbers) = lines::whole_numbers(text) else {
            return if lines::reads_as_title(text) && !is_cells() { Kind::Title } else { Kind::Row };
        };
        let count = words(text).count();
        let is_split = matches!(self.split, Split::At(_) | Split::AtSpaces) || self.stencil.is_some();
        let is_header = match self.header_len {
            None if self.is_numeric() => false,
            None => !(is_split && is_cells()),
            Some(_) if count <= 2 => !is_split || numbers.any(|number| number > 1),
            Some(most) => count <= most && !is_cells(),
        };
        if is_header { Kind::Header } else { Kind::Row }
    }

    /// Calls `visit` with each cell of a row, as a part of `line`. Floor that an editor might trim is left out.
    pub fn each_cell<'a, E>(&self, line: &'a [u8], visit: impl FnMut(&'a [u8]) -> Result<(), E>) -> Result<(), E> {
        let line = lines::without_ending(line);
        // Where empty fields are cells, the delimiters say how many there are.
        let is_solid =
            self.legend.get(b' ').is_some_and(|cell| cell != Cell::Floor || matches!(self.split, Split::At(_)));
        let text = if is_solid { line } else { lines::trim_end(line, |byte| self.is_gap(byte)) };
        let bare = text.trim_ascii_start();
        match self.split {
            Split::Never => symbols(text).try_for_each(visit),
            Split::EverySecond(indent) => {
                let is_cell =
                    |&(place, symbol): &(usize, &[u8])| place >= indent && (place - indent) % 2 == 0 || symbol != b" ";
                symbols(text).enumerate().filter(is_cell).map(|(_, symbol)| symbol).try_for_each(visit)
            }
            Split::At(delimiter) => {
                let fields = text.split(|&byte| byte == delimiter).map(lines::unquoted);
                let fields = fields.skip(usize::from(self.labels == Labels::RowsAndColumns));
                fields.skip_while(|field| field.is_empty() && !self.is_trimmed()).try_for_each(visit)
            }
            Split::Either if !is_spaced(bare) => symbols(bare).try_for_each(visit),
            _ => bare.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).try_for_each(visit),
        }
    }

    pub fn count_cells(&self, line: &[u8]) -> usize {
        if self.split == Split::Never && line.is_ascii() {
            return lines::trim_end(line, |byte| self.is_gap(byte)).len();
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
