//! The titles and size headers above a grid.

use super::dialect::{CellSplit, Dialect};
use super::kind::LineKind;
use super::lines::{self, line_at};
use crate::error::Cause;
use crate::error::message;
use crate::grid::Grid;
use crate::read::legend::symbols;
use crate::read::pack::Draft;

/// The numbers in a size and two endpoints.
const SIZE_AND_ENDS: usize = 6;

/// The numbers of a header, which may take several lines.
#[derive(Default)]
pub(super) struct Header {
    /// The first numbers: the size, or a count of mazes and the size.
    pub numbers: [u64; 3],
    /// How many numbers there are in all.
    pub count: usize,
    /// Whether the first number has a line to itself, and so may be a count of mazes.
    opens_alone: bool,
    /// Whether the second line holds more than one number.
    has_long_second_line: bool,
    /// The last two numbers. Some contests give the size after the endpoints.
    last: (u64, u64),
}

impl Header {
    pub fn of(lines: &[&[u8]]) -> Self {
        let mut header = Self::default();
        lines.iter().for_each(|line| header.add(line));
        header
    }

    fn add(&mut self, line: &[u8]) {
        let before = self.count;
        for number in lines::whole_numbers(line).into_iter().flatten() {
            if let Some(place) = self.numbers.get_mut(self.count) {
                *place = number;
            }
            (self.count, self.last) = (self.count + 1, (self.last.1, number));
        }
        self.opens_alone |= before == 0 && self.count == 1;
        self.has_long_second_line |= before == 1 && self.count >= 3;
    }

    pub fn may_open_with_count(&self) -> bool {
        self.opens_alone && self.count >= 3
    }

    /// Whether the second and third numbers are laid out as a size. In `5`, `7`, `0 0` they are not.
    pub fn has_size_after_count(&self) -> bool {
        self.may_open_with_count() && (self.has_long_second_line || self.count == 3)
    }

    /// The sizes that it may mean, the likeliest first. One number is the side of a square.
    fn sizes(&self) -> impl Iterator<Item = (u64, u64)> {
        let [first, second, third] = self.numbers;
        let after_count = self.may_open_with_count().then_some((second, third));
        let may_open_with_size = self.count > 0 && !self.has_long_second_line;
        after_count
            .into_iter()
            .chain(may_open_with_size.then_some((first, if self.count == 1 { first } else { second })))
    }

    /// The rows and columns that it may mean, since either may come first.
    pub fn shapes(&self) -> impl Iterator<Item = (usize, usize)> {
        let side = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
        self.sizes().flat_map(move |(first, second)| [(side(first), side(second)), (side(second), side(first))])
    }

    pub fn states(&self, rows: usize, cols: usize) -> bool {
        self.shapes().any(|shape| shape == (rows, cols))
    }

    /// Whether a grid fits it, and could not fit it with more rows.
    pub fn is_met(&self, rows: usize, cols: usize) -> bool {
        self.states(rows, cols) && !self.shapes().any(|shape| shape.0 > rows && shape.1 == cols)
    }

    fn check(&self, dialect: &Dialect, grid: &Grid) -> Result<(), Cause> {
        if dialect.headers.is_some_and(|first| self.count > first.numbers) {
            return Err(Cause::other(
                "this header has more numbers than the first, so it may hide a narrow grid; put that grid in a file of its own",
            ));
        }
        match self.sizes().next() {
            Some(_) if self.states(grid.rows() as usize, grid.cols() as usize) || fits(self.last, grid) => Ok(()),
            Some(_) if self.count == 1 => Err(Cause::ShortHeader),
            Some(stated) => Err(Cause::WrongHeader { stated, found: (grid.rows(), grid.cols()) }),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
pub(super) struct Preamble<'a> {
    /// Where its last line that is not blank ends.
    pub end: usize,
    pub header: Header,
    /// The last title.
    title: &'a [u8],
}

impl<'a> Preamble<'a> {
    /// Moves `at` to the first row. The first title becomes `name`.
    pub fn read(dialect: &Dialect, bytes: &'a [u8], at: &mut usize, name: &mut String) -> Self {
        let mut preamble = Self { end: *at, ..Self::default() };
        let is_numbers = |at| lines::whole_numbers(&dialect.with_common_delimiter(line_at(bytes, at))).is_some();
        while *at < bytes.len() {
            let kind = match dialect.kind_at(bytes, *at) {
                LineKind::Row if dialect.opens_with_size && preamble.header.count == 0 && is_numbers(*at) => {
                    LineKind::Header
                }
                LineKind::Row => break,
                kind => kind,
            };
            let line = line_at(bytes, *at);
            if kind == LineKind::Title {
                preamble.title = lines::unquoted(lines::trim(line, lines::is_separator));
                if name.is_empty() {
                    name.push_str(&String::from_utf8_lossy(preamble.title));
                }
            } else if kind == LineKind::Header {
                preamble.header.add(&dialect.with_common_delimiter(line));
            }
            *at += line.len();
            if kind != LineKind::Blank {
                preamble.end = *at;
            }
        }
        preamble
    }

    /// What is wrong if the input ends here, with no row.
    pub fn without_grid(&self) -> Cause {
        Cause::other(if self.header.count > 0 {
            message! {
                "no grid follows these numbers; add its rows or, if they are endpoints, move them to "
                [Source] " and " [Target] ". If they are the costs of cells, give " [Costs]
                "; if they have a bit for each side of a cell, give " [WallBits] " or " [DoorBits]
            }
        } else {
            message! { "no grid follows this text; if it is the grid, name its cells with " [Wall] " and " [Open] }
        })
    }

    /// Whether the title and the header go with the maze that was read under them.
    pub fn check(&self, dialect: &Dialect, draft: &Draft) -> Result<(), Cause> {
        let (grid, is_unmarked) =
            (&draft.record.maze.grid, draft.sources.is_empty() && draft.record.maze.targets.is_empty());
        let (cols, check_cell) = (grid.cols() as usize, |cell| dialect.legend.cell(cell).map(drop));
        if self.is_title_an_unsplit_row(dialect, cols) {
            symbols(self.title).try_for_each(check_cell)?;
        }
        if self.is_title_a_split_row(dialect, cols) {
            dialect.each_cell(self.title, check_cell)?;
        }
        self.header.check(dialect, grid)?;
        // Gaps in the border must not stand in for the ends that the header means.
        if self.header.count >= SIZE_AND_ENDS && is_unmarked && dialect.finds_ends {
            return Err(Cause::other(message! {
                "the header may hold the ends, but does not say how it counts them; give " [Source] " and " [Target]
            }));
        }
        Ok(())
    }

    /// Whether the title is as wide as the grid and has cells at both ends, or is one word that has walls or floor in it
    /// or few different letters.
    fn is_title_an_unsplit_row(&self, dialect: &Dialect, cols: usize) -> bool {
        let is_drawn = |&byte: &u8| byte == dialect.legend.wall || byte == dialect.legend.floor;
        let is_walled = matches!(self.title, [first, .., last] if is_drawn(first) && is_drawn(last));
        let is_word = !self.title.iter().any(|byte| *byte == b' ' || byte.is_ascii_digit());
        let repeats = || self.title.iter().enumerate().filter(|&(at, byte)| self.title[..at].contains(byte)).count();
        symbols(self.title).count() == cols
            && (is_walled || is_word && (self.title.iter().any(is_drawn) || 2 * repeats() >= self.title.len()))
    }

    /// Whether the title has a field for each column, and one of them is a cell.
    fn is_title_a_split_row(&self, dialect: &Dialect, cols: usize) -> bool {
        matches!(dialect.split, CellSplit::At(_))
            && cols > 1
            && dialect.count_cells(self.title) == cols
            && lines::words(self.title).any(|word| dialect.legend.knows(word))
    }
}

/// Whether a header of `ROWS COLS` or `COLS ROWS` fits.
#[inline(always)]
pub(super) fn fits(stated: (u64, u64), grid: &Grid) -> bool {
    let (rows, cols) = (grid.rows().into(), grid.cols().into());
    stated == (rows, cols) || stated == (cols, rows)
}
