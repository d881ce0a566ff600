//! What kind of line a line is. That never depends on another line, so a file can be cut into jobs anywhere.

use super::SIZE_NUMBERS;
use super::dialect::{Dialect, NumericHeaders, Split};
use super::lines::{self, line_at, words};
use super::title::reads_as_title;
use crate::read::legend::{BLOCK, Cell, symbols};

/// This many bytes of nothing but cells and separators make a row, whatever follows.
pub(super) const OPENING_BYTES: usize = 16;
/// Fewer spaces than this on a line are strays, even under a grid that narrow.
const SHORTEST_BLANK_ROW: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Empty, or holding nothing of use, such as the names of columns.
    Blank,
    Title,
    Header,
    Row,
}

/// What each byte says of a line that has it among its first few.
pub(super) struct Openings([u8; 256]);

impl Openings {
    /// A byte that no title or header is full of.
    const CELL: u8 = 1;
    /// A cell, or what may lie between two.
    const OF_SURE_ROW: u8 = 2;
    /// Any byte that the rows of this file are made of.
    const OF_ANY_ROW: u8 = 4;

    /// Knows no byte, so that every line is read in full.
    pub const NONE: Self = Self([0; 256]);

    pub fn of(dialect: &Dialect) -> Self {
        let (legend, is_numeric) = (&dialect.legend, dialect.is_numeric());
        let takes_digits = is_numeric && dialect.headers.is_none_or(|headers| headers.per_line <= SIZE_NUMBERS);
        let has_blocks = legend.cell(&BLOCK).is_ok();
        let of_byte = |byte: u8| {
            let is_cell = match byte {
                b'0' | b'1' => takes_digits,
                _ => {
                    byte > b' ' && !byte.is_ascii_digit() && legend.get(byte).is_some()
                        || has_blocks && BLOCK.contains(&byte)
                }
            };
            let is_filler = byte == b' ' || dialect.split == Split::At(byte) || takes_digits && byte == b'.';
            let is_number = is_numeric && b"0123456789.+-e".contains(&byte);
            let is_possible =
                is_cell || is_number || legend.get(byte).is_some() || lines::is_separator(byte) && byte != b'\n';
            let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
            flag(is_cell, Self::CELL)
                | flag(is_cell || is_filler, Self::OF_SURE_ROW)
                | flag(is_possible, Self::OF_ANY_ROW)
        };
        Self(std::array::from_fn(|byte| of_byte(byte as u8)))
    }

    /// Whether a line starts with so many cells that the rest of it need not be read.
    #[inline]
    fn is_row(&self, start: &[u8; OPENING_BYTES]) -> bool {
        let in_second_half = start[OPENING_BYTES / 2..].iter().fold(0, |any, &byte| any | self.0[usize::from(byte)]);
        self.0[usize::from(start[0])] & in_second_half & Self::CELL != 0 && self.common(start) & Self::OF_SURE_ROW != 0
    }

    /// Whether nothing in the start of a line shows it to be other than a row.
    #[inline]
    pub fn may_be_row(&self, start: &[u8; OPENING_BYTES]) -> bool {
        self.common(start) & Self::OF_ANY_ROW != 0
    }

    #[inline]
    fn common(&self, start: &[u8; OPENING_BYTES]) -> u8 {
        start.iter().fold(u8::MAX, |all, &byte| all & self.0[usize::from(byte)])
    }
}

impl Dialect {
    /// The kind of the line at `at`. Every line that vectors accept is a row.
    pub fn kind_at(&self, bytes: &[u8], at: usize) -> Kind {
        match &bytes[at..] {
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => Kind::Blank,
            text if text.first_chunk().is_some_and(|start| self.openings.is_row(start)) => Kind::Row,
            _ => self.kind_of(lines::without_ending(line_at(bytes, at))),
        }
    }

    /// Whatever is no other kind is a row, so that a spoilt row is reported and never passed over.
    fn kind_of(&self, line: &[u8]) -> Kind {
        let text = lines::trim(line, |byte| self.is_gap(byte));
        if text.is_empty() {
            if self.is_invisible_row(line) { Kind::Row } else { Kind::Blank }
        } else if self.labels.as_ref().is_some_and(|labels| labels.is_column_names(line)) {
            Kind::Blank
        } else if self.is_lookalike(text) {
            Kind::Header
        } else if self.is_unsplit_cells(text) {
            Kind::Row
        } else if lines::whole_numbers(text).is_some() {
            if self.is_header(text) { Kind::Header } else { Kind::Row }
        } else if self.is_comment(line) || !self.is_cells(text) && reads_as_title(text) {
            Kind::Title
        } else {
            Kind::Row
        }
    }

    /// Whether a line of nothing but separators is a row of walls or of empty fields.
    fn is_invisible_row(&self, line: &[u8]) -> bool {
        match self.split {
            _ if self.legend.get(b' ') == Some(Cell::Wall) => !line.is_empty(),
            Split::At(delimiter) => self.is_trimmed() && line.contains(&delimiter),
            _ => false,
        }
    }

    /// The length of a blank line that its neighbours may show to be a row of floor.
    pub fn spaces_in(&self, line: &[u8]) -> Option<usize> {
        let line = lines::without_ending(line);
        let may_be_row = self.split == Split::Never && self.is_trimmed() && line.len() >= SHORTEST_BLANK_ROW;
        (may_be_row && line.iter().all(|&byte| byte == b' ')).then_some(line.len())
    }

    fn is_lookalike(&self, text: &[u8]) -> bool {
        self.lookalikes().is_some_and(|lookalikes| {
            lines::numeric_width(text) <= lookalikes.width && lines::whole_numbers(text).is_some()
        })
    }

    /// Whether a line of whole numbers belongs to a header.
    fn is_header(&self, text: &[u8]) -> bool {
        let are_rows_split = matches!(self.split, Split::At(_) | Split::AtSpaces) || self.strided.is_some();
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
        self.is_numeric() && line.starts_with(b"# ") && !words(line).any(|word| self.legend.knows(word))
    }

    /// Among split numbers, `10` is one number and not two cells.
    fn is_unsplit_cells(&self, text: &[u8]) -> bool {
        let has_split_numbers = self.is_numeric() && matches!(self.split, Split::At(_) | Split::AtSpaces);
        let is_cell = |symbol: &[u8]| match *symbol {
            [byte] => self.legend.get(byte).is_some(),
            _ => self.legend.knows(symbol),
        };
        !has_split_numbers && symbols(text).all(is_cell)
    }

    fn is_cells(&self, text: &[u8]) -> bool {
        words(text).all(|word| self.legend.knows(word))
    }
}
