//! The size of a grid whose floor is space, which editors trim from the ends of lines.

use super::dialect::Dialect;
use super::kind::LineKind;
use super::lines;
use super::preamble::{Header, Preamble};
use crate::read::legend::Cell;

/// The lines that a grid takes, and the width to which they are filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Extent {
    pub start: usize,
    pub end: usize,
    pub rows: usize,
    pub cols: usize,
    /// Whether the spaces past `cols` may be a column of floor that shortens some path.
    pub is_doubtful: bool,
}

impl Extent {
    /// Blank lines are rows only if the header says so. A line of spaces is a row if it is as long as the rows beside it.
    pub fn measure(dialect: &Dialect, bytes: &[u8], first_row: usize, preamble: &Preamble) -> Self {
        let rows = lines::each(&bytes[first_row..]).take_while(|line| dialect.kind_at(line, 0) == LineKind::Row);
        let (block, header) = (LineRun::of(dialect, first_row, rows), &preamble.header);
        let with_blank_rows = || {
            let from = |start| LineRun::stated(dialect, bytes, start, header);
            match (from(preamble.end), from(first_row)) {
                // With a blank line both above and below, either may be the row.
                (Some(above), Some(below)) if above != below => None,
                (above, below) => above.or(below),
            }
        };
        block.fitted(header).or_else(|| dialect.has_blank_rows.then(with_blank_rows)?).unwrap_or_else(|| {
            let block = block.with_rows_of_spaces(dialect, bytes);
            block
                .fitted(header)
                .unwrap_or_else(|| if header.count > 0 { block.visible } else { block.with_margin(dialect, bytes) })
        })
    }
}

/// Some lines that follow one another.
struct LineRun {
    /// As far as their last wall or mark.
    visible: Extent,
    /// The cells of the longest of them, with its spaces.
    longest: usize,
}

impl LineRun {
    fn of<'a>(dialect: &Dialect, start: usize, rows: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut block =
            Self { visible: Extent { start, end: start, rows: 0, cols: 0, is_doubtful: false }, longest: 0 };
        rows.for_each(|row| block.push(dialect, row));
        block
    }

    fn push(&mut self, dialect: &Dialect, row: &[u8]) {
        (self.visible.rows, self.visible.end) = (self.visible.rows + 1, self.visible.end + row.len());
        self.visible.cols = self.visible.cols.max(dialect.count_cells(row));
        self.longest = self.longest.max(dialect.count_untrimmed_cells(row));
    }

    /// Takes in the lines of spaces above and below that are as long as it is wide, and the rows beyond those.
    fn with_rows_of_spaces(mut self, dialect: &Dialect, bytes: &[u8]) -> Self {
        let is_row = |block: &Self, line: &[u8]| {
            dialect.spaces_in(line).is_some_and(|spaces| (block.visible.cols..=block.longest).contains(&spaces))
        };
        for line in lines::each(&bytes[self.visible.end..]) {
            if !is_row(&self, line) && dialect.kind_at(line, 0) != LineKind::Row {
                break;
            }
            self.push(dialect, line);
        }
        for line in bytes[..self.visible.start].split_inclusive(|&byte| byte == b'\n').rev() {
            if !is_row(&self, line) {
                break;
            }
            (self.visible.rows, self.visible.start) = (self.visible.rows + 1, self.visible.start - line.len());
        }
        self
    }

    /// Its extent when no header gives the width. Spaces past the last wall or mark are floor if they make all rows
    /// equally long. Ragged ones are strays, unless several rows have them and they would join two openings.
    fn with_margin(&self, dialect: &Dialect, bytes: &[u8]) -> Extent {
        let (visible, wide) = (self.visible, Extent { cols: self.longest, ..self.visible });
        if visible == wide || dialect.keeps_spaces {
            return wide;
        }
        let text = &bytes[visible.start..visible.end];
        // The ends are then two gaps in the border, which a margin would hide.
        if dialect.finds_ends && !text.iter().any(|&byte| dialect.legend.get(byte).is_some_and(Cell::is_end)) {
            return visible;
        }
        let (mut long_rows, mut full_rows, mut openings, mut was_open, mut is_last_stripped) = (0, 0, 0, false, false);
        for row in lines::each(text) {
            let (length, has_spaces) = (dialect.count_untrimmed_cells(row), lines::without_ending(row).ends_with(b" "));
            long_rows += usize::from(has_spaces && length > visible.cols);
            full_rows += usize::from(has_spaces && length == wide.cols);
            let mut cells = 0;
            let is_open = dialect.each_cell(row, |cell| {
                cells += 1;
                if cells == visible.cols && dialect.legend.cell(cell) == Ok(Cell::Wall) { Err(()) } else { Ok(()) }
            });
            openings += usize::from(is_open.is_ok() && !was_open);
            (was_open, is_last_stripped) = (is_open.is_ok(), !has_spaces);
        }
        // A program that strips its whole output takes the spaces off the last row alone.
        let is_even = full_rows == visible.rows || full_rows > 1 && full_rows + 1 == visible.rows && is_last_stripped;
        if is_even { wide } else { Extent { is_doubtful: long_rows > 1 && openings > 1, ..visible } }
    }

    /// Its extent at a width that the header states, if it can have one.
    fn fitted(&self, header: &Header) -> Option<Extent> {
        let widths = header.shapes().filter(|&(rows, _)| rows == self.visible.rows).map(|(_, cols)| cols);
        let cols = widths.filter(|cols| (self.visible.cols.max(1)..=self.longest).contains(cols)).min()?;
        Some(Extent { cols, ..self.visible })
    }

    /// As many rows and blank lines from `start` as the header states, if they fit it and leave no row over.
    fn stated(dialect: &Dialect, bytes: &[u8], start: usize, header: &Header) -> Option<Extent> {
        let kind = |line: &[u8]| dialect.kind_at(line, 0);
        let body =
            || lines::each(&bytes[start..]).take_while(|line| matches!(kind(line), LineKind::Row | LineKind::Blank));
        header.shapes().find_map(|(rows, _)| {
            let extent = Self::of(dialect, start, body().take(rows)).fitted(header)?;
            body().skip(rows).all(|line| kind(line) == LineKind::Blank).then_some(extent)
        })
    }
}
