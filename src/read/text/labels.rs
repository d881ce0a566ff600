//! The names that data frames put above and beside a matrix.
//!
//! ```text
//!   pandas     R's write.csv     R's write.table
//!   ,0,1       "","V1","V2"      "V1" "V2"
//!   0,1,1      "1",1,1           "1" 1 1
//! ```

use super::lines::{self, DELIMITERS, is_separator, words};
use crate::read::ReadOptions;
use crate::read::legend::Values;
use crate::read::legend::is_named;

pub(super) struct Labels {
    style: Style,
    /// What divides the fields, if not spaces.
    pub delimiter: Option<u8>,
    pub has_row_names: bool,
}

impl Labels {
    /// The labels of a file that opens with these two lines, if it has any.
    pub fn find(first: &[u8], second: &[u8], options: &ReadOptions) -> Option<Self> {
        let style = Style::of(first).filter(|style| style.prefix != b"A" || !is_named('C', options))?;
        let delimiter = DELIMITERS.into_iter().find(|delimiter| first.contains(delimiter));
        let is_named = !style.prefix.is_empty();
        let has_row_names = if style.has_corner {
            !opens_with_empty_field(second)
        } else {
            is_named && words(second).count() == names(first).count() + 1
        };
        // With nothing else to show for it, `0,1,2` is labels only because 2 is no cell.
        let is_numbered = delimiter.is_some()
            && style.first_number == 0
            && names(first).count() > 2
            && Values::new(options).find(2.0).is_none();
        (has_row_names || is_named || is_numbered).then_some(Self { style, delimiter, has_row_names })
    }

    /// Whether a line names columns as the file's first did.
    pub fn is_column_names(&self, line: &[u8]) -> bool {
        // Two bare numbers with no corner are the row `0,1`.
        let may_be_row = self.style.prefix.is_empty() && !self.has_row_names && names(line).count() <= 2;
        !may_be_row && Style::of(line).is_some_and(|style| style == self.style)
    }

    /// A row without its name.
    pub fn cells_of<'a>(&self, row: &'a [u8]) -> &'a [u8] {
        let name_end = row.iter().position(|&byte| byte == self.delimiter.unwrap_or(b' '));
        name_end.filter(|_| self.has_row_names).map_or(row, |end| &row[end + 1..])
    }
}

/// How a line counts off its columns.
#[derive(PartialEq, Eq)]
struct Style {
    /// Whether an empty field comes first, above the names of the rows.
    has_corner: bool,
    /// The letters before each number, or `A` if columns are lettered.
    prefix: Vec<u8>,
    first_number: u64,
}

impl Style {
    fn of(line: &[u8]) -> Option<Self> {
        let (first, has_corner) = (names(line).next()?, opens_with_empty_field(line));
        // `A,B` alone is a row that holds a source and a target.
        if names(line).count() > 2 && names(line).zip(1..).all(|(name, place)| column_of_letters(name) == Some(place)) {
            return Some(Self { has_corner, prefix: first.to_vec(), first_number: 1 });
        }
        let prefix = lines::trim_end(first, |byte| byte.is_ascii_digit());
        let number = |name: &[u8]| str::from_utf8(name.strip_prefix(prefix)?).ok()?.parse::<u64>().ok();
        let first_number = number(first).filter(|&number| number <= 1)?;
        // One name alone is a title, such as `Maze1`, and one number is a cell.
        let least = if has_corner && !prefix.is_empty() { 1 } else { 2 };
        let counts_up = prefix.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
            && names(line).zip(first_number..).all(|(name, place)| number(name) == Some(place))
            && names(line).count() >= least;
        counts_up.then(|| Self { has_corner, prefix: prefix.to_vec(), first_number })
    }
}

/// A spreadsheet's number for the column `A`, `Z` or `AA`: 1, 26 or 27.
fn column_of_letters(name: &[u8]) -> Option<u64> {
    let add = |column: u64, letter: &u8| {
        letter.is_ascii_uppercase().then(|| column.saturating_mul(26).saturating_add((letter - b'A' + 1).into()))
    };
    name.iter().try_fold(0, add)
}

fn names(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(line).filter(|word| !word.is_empty())
}

fn opens_with_empty_field(line: &[u8]) -> bool {
    match *line {
        [b'"', b'"', next, ..] => is_separator(next),
        [first, ..] => DELIMITERS.contains(&first),
        [] => false,
    }
}
