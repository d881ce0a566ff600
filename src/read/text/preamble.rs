//! The titles and size headers above a grid.

use super::dialect::{Dialect, Kind, Split};
use super::lines::{self, line_at};
use crate::grid::Grid;
use crate::read::Cause;
use crate::read::legend::symbols;

#[derive(Default)]
pub(super) struct Preamble<'a> {
    pub start: usize,
    /// The last title.
    title: &'a [u8],
    /// The first numbers of the header, and how many there are in all.
    numbers: [u64; 3],
    count: usize,
    /// Whether the first number has a line to itself, and so may be a count of mazes.
    opens_alone: bool,
}

impl<'a> Preamble<'a> {
    /// Moves `at` to the first row. The first title becomes `name`.
    pub fn read(dialect: &Dialect, bytes: &'a [u8], at: &mut usize, name: &mut String) -> Self {
        let mut preamble = Self { start: *at, ..Self::default() };
        while *at < bytes.len() {
            let kind = dialect.kind_at(bytes, *at);
            if kind == Kind::Row {
                break;
            }
            let line = line_at(bytes, *at);
            if kind == Kind::Title {
                preamble.title = lines::unquoted(lines::trim(line, lines::is_separator));
                if name.is_empty() {
                    name.push_str(&String::from_utf8_lossy(preamble.title));
                }
            } else if kind == Kind::Header {
                preamble.add_numbers(line);
            }
            *at += line.len();
        }
        preamble
    }

    fn add_numbers(&mut self, line: &[u8]) {
        let is_first = self.count == 0;
        for number in lines::whole_numbers(line).into_iter().flatten() {
            if let Some(place) = self.numbers.get_mut(self.count) {
                *place = number;
            }
            self.count += 1;
        }
        self.opens_alone |= is_first && self.count == 1;
    }

    /// The sizes that the header may mean, the likeliest first. One number is the side of a square.
    fn sizes(&self) -> impl Iterator<Item = (u64, u64)> {
        let [first, second, third] = self.numbers;
        let after_count = (self.opens_alone && self.count >= 3).then_some((second, third));
        after_count.into_iter().chain((self.count > 0).then_some((first, if self.count == 1 { first } else { second })))
    }

    pub fn states(&self, rows: usize, cols: usize) -> bool {
        self.sizes().any(|(a, b)| [(a, b), (b, a)].contains(&(rows as u64, cols as u64)))
    }

    pub fn check(&self, dialect: &Dialect, grid: &Grid) -> Result<(), Cause> {
        // One word as wide as the grid, with walls or floor in it or few different letters, is more likely a spoilt row.
        let is_drawn = |&byte: &u8| byte == dialect.legend.wall || byte == dialect.legend.floor;
        let is_word = !self.title.iter().any(|byte| *byte == b' ' || byte.is_ascii_digit());
        let repeats = self.title.iter().enumerate().filter(|&(at, byte)| self.title[..at].contains(byte));
        let is_like_row = || self.title.iter().any(is_drawn) || 2 * repeats.count() >= self.title.len();
        if is_word && symbols(self.title).count() == grid.cols() as usize && is_like_row() {
            symbols(self.title).try_for_each(|symbol| dialect.legend.cell(symbol).map(drop))?;
        }
        // So is a line with a field for each column, if any of them is a cell.
        if matches!(dialect.split, Split::At(_))
            && grid.cols() > 1
            && dialect.count_cells(self.title) == grid.cols() as usize
            && lines::words(self.title).any(|word| dialect.legend.knows(word))
        {
            dialect.each_cell(self.title, |word| dialect.legend.cell(word).map(drop))?;
        }
        match self.sizes().next() {
            Some(_) if self.states(grid.rows() as usize, grid.cols() as usize) => Ok(()),
            Some(_) if self.count == 1 => Err(Cause::ShortHeader),
            Some(stated) => Err(Cause::WrongHeader { stated, found: (grid.rows(), grid.cols()) }),
            None => Ok(()),
        }
    }
}

/// Whether a header of `ROWS COLS` or `COLS ROWS` fits.
#[inline(always)]
pub(super) fn fits(stated: (u64, u64), grid: &Grid) -> bool {
    let (rows, cols) = (grid.rows().into(), grid.cols().into());
    stated == (rows, cols) || stated == (cols, rows)
}

/// Where a count of mazes ends, if a lone number at `at` is all the header that the first maze has.
pub(super) fn count_len(dialect: &Dialect, head: &[u8], at: usize) -> usize {
    let is_count = dialect.kind_at(head, at) == Kind::Header
        && Preamble::read(dialect, head, &mut { at }, &mut String::new()).count == 1;
    // Among numbers, a count of 1 looks like a row until a header follows it.
    let line = line_at(head, at);
    let is_one = dialect.header_len.is_some() && line.trim_ascii() == b"1";
    if is_count || is_one && dialect.kind_at(head, at + line.len()) == Kind::Header { at + line.len() } else { 0 }
}
