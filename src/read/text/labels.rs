//! The names that data frames put above and beside a matrix.
//!
//! ```text
//!   pandas     R's write.csv     R's write.table     a named index
//!   ,0,1       "","V1","V2"      "V1" "V2"           row,c0,c1
//!   0,1,1      "1",1,1           "1" 1 1             0,1,1
//! ```

use super::lines::{self, DELIMITERS, is_separator, words};
use super::title::reads_as_title;
use crate::error::{Message, message};
use crate::read::legend::{Values, is_named};
use crate::read::options::ReadOptions;
use crate::read::values::{self, parse_cost};

/// What a column that numbers the rows is called, in any letter case.
const INDEX_NAMES: [&str; 6] = ["id", "idx", "index", "row", "y", "unnamed: 0"];
/// A column that counts this far, as 0, 1, 2 does, holds no cells.
const SURE_INDEX_ROWS: usize = 3;

pub(super) struct Labels {
    names: Names,
    /// What divides the fields, if not spaces.
    pub delimiter: Option<u8>,
    pub has_row_names: bool,
}

/// How to know a line of column names, which may come above each grid of a file.
enum Names {
    Counted(Numbering),
    /// It opens with this name.
    Corner(Vec<u8>),
    /// It looks like a row, so only the first line of the file can be one.
    FirstLine,
}

impl Labels {
    /// The labels of a file in which `rows` follow the line `first`, if it has any.
    pub fn find(first: &[u8], rows: &[&[u8]], options: &ReadOptions) -> Result<Option<Self>, Message> {
        // With a named `C`, the line `A,B,C` is a row.
        let are_letters_cells = |numbering: &Numbering| match numbering.prefix[..] {
            [b'A'] => is_named('C', options),
            [b'a'] => "abc".chars().any(|letter| is_named(letter, options)),
            _ => false,
        };
        match Numbering::of(first).filter(|numbering| !are_letters_cells(numbering)) {
            _ if rows.is_empty() => Ok(None),
            None if may_letter_two_columns(first, rows[0], options) => Err(message! {
            "the first line may name the columns or may be a row of marks; give " [Header = "yes"] " or " [Header = "no"]
            }),
            Some(numbering) => Self::counted(numbering, first, rows, options),
            None => Self::with_named_index(first, rows, options),
        }
    }

    /// The labels of a file whose first line the user has called a header, though it does not look like one.
    pub fn stated(first: &[u8], rows: &[&[u8]]) -> Self {
        let has_corner = opens_with_empty_field(first) && !rows.first().is_some_and(|row| opens_with_empty_field(row));
        let has_row_names = has_corner || !is_counted(first) && numbered_rows(rows) >= SURE_INDEX_ROWS;
        Self { names: Names::FirstLine, delimiter: delimiter_of(first), has_row_names }
    }

    /// For names that count off the columns.
    fn counted(
        numbering: Numbering,
        first: &[u8],
        rows: &[&[u8]],
        options: &ReadOptions,
    ) -> Result<Option<Self>, Message> {
        let (delimiter, is_named) = (delimiter_of(first), !numbering.prefix.is_empty());
        let has_row_names = if numbering.has_corner {
            !opens_with_empty_field(rows[0])
        } else {
            // A space or a decimal comma within a field adds no column.
            let is_divider = |byte: &u8| delimiter.map_or(is_separator(*byte), |delimiter| *byte == delimiter);
            let fields = rows[0].split(is_divider).filter(|field| !field.trim_ascii().is_empty());
            is_named && fields.count() == names(first).count() + 1
        };
        let is_numbered = delimiter.is_some() && numbering.first_number == 0 && names(first).count() > 2;
        let is_labels = has_row_names || is_named || is_numbered && !is_row_of_numbers(first, rows, options)?;
        Ok(is_labels.then_some(Self { names: Names::Counted(numbering), delimiter, has_row_names }))
    }

    /// For a name above each column, when the first column numbers the rows.
    fn with_named_index(first: &[u8], rows: &[&[u8]], options: &ReadOptions) -> Result<Option<Self>, Message> {
        let delimiter = delimiter_of(first);
        let is_divider = |byte: &u8| *byte == delimiter.unwrap_or(b' ');
        let fields = |line: &[u8]| lines::trim_end(line, is_separator).split(is_divider).count();
        let Some(end) = first.iter().position(is_divider).filter(|_| fields(first) == fields(rows[0])) else {
            return Ok(None);
        };
        let (corner, others) = (lines::unquoted(&first[..end]), Numbering::of(&first[end + 1..]));
        let is_index_name = INDEX_NAMES.iter().any(|name| corner.eq_ignore_ascii_case(name.as_bytes()));
        let is_text =
            reads_as_title(first) || is_index_name && !(corner.len() == 1 && is_named(corner[0].into(), options));
        let grid = rows.split(|row| row.starts_with(&first[..=end])).next().unwrap_or_default();
        let numbered = numbered_rows(grid);
        if !is_text || numbered < grid.len().clamp(1, SURE_INDEX_ROWS) || delimiter.is_none() && !is_index_name {
            return Ok(None);
        }
        let has_row_names = is_index_name || others.is_some() || numbered >= SURE_INDEX_ROWS;
        if !has_row_names && options.header.is_none() {
            return Err(message! {
                "the first column may number the rows or may hold cells; leave its name empty if it numbers them, or else give "
                [Header = "yes"]
            });
        }
        Ok(Some(Self { names: Names::Corner(first[..=end].to_vec()), delimiter, has_row_names }))
    }

    /// Whether a line names columns as the file's first did.
    pub fn is_column_names(&self, line: &[u8]) -> bool {
        match &self.names {
            // Two bare numbers with no corner are the row `0,1`.
            Names::Counted(numbering)
                if numbering.prefix.is_empty() && !self.has_row_names && names(line).count() <= 2 =>
            {
                false
            }
            // No row lacks its name.
            Names::Counted(numbering) if numbering.has_corner && self.has_row_names && names(line).count() == 1 => {
                opens_with_empty_field(line)
            }
            Names::Counted(numbering) => Numbering::of(line).is_some_and(|other| other == *numbering),
            Names::Corner(corner) => line.starts_with(corner),
            Names::FirstLine => false,
        }
    }

    /// A row without its name.
    pub fn cells_of<'a>(&self, row: &'a [u8]) -> &'a [u8] {
        let name_end = row.iter().position(|&byte| byte == self.delimiter.unwrap_or(b' '));
        name_end.filter(|_| self.has_row_names).map_or(row, |end| &row[end + 1..])
    }
}

/// Whether a line counts off columns, as `0,1,2` or `A,B,C` does.
pub(super) fn is_counted(line: &[u8]) -> bool {
    Numbering::of(line).is_some()
}

/// Whether the line `A,B` may name the columns of a `row` of numbers, and nobody has said what it is.
fn may_letter_two_columns(first: &[u8], row: &[u8], options: &ReadOptions) -> bool {
    let is_said = options.header.is_some() || "ABab".chars().any(|letter| is_named(letter, options));
    names(first).map(column_of_letters).eq([Some(1), Some(2)])
        && words(row).nth(1).is_some()
        && words(row).all(|word| parse_cost(word).is_some())
        && !is_said
}

/// Whether `0,1,2` can be a row. It can if each of its numbers is a cell, and it must if it alone holds some mark.
fn is_row_of_numbers(first: &[u8], rows: &[&[u8]], options: &ReadOptions) -> Result<bool, Message> {
    let (values, count) = (Values::new(options), names(first).count());
    if (0..count).any(|value| values.find(value as f64).is_none()) {
        return Ok(false);
    }
    let has = |line: &[u8], mark: char| words(line).any(|word| *word == [mark as u8]);
    let is_only_here = |mark: char| has(first, mark) && !rows.iter().any(|row| has(row, mark));
    if options.header.is_some() || options.marks().into_iter().flatten().any(is_only_here) {
        return Ok(true);
    }
    Err(
        message! { "the first line may number the columns or may be a row; give " [Header = "yes"] " or " [Header = "no"] },
    )
}

/// How many of `rows` open with their own number, counted from 0 or from 1.
fn numbered_rows(rows: &[&[u8]]) -> usize {
    let number = |row: &[u8]| whole(words(row).next()?);
    let from = |first: u64| rows.iter().zip(first..).take_while(|&(row, place)| number(row) == Some(place)).count();
    from(0).max(from(1))
}

/// A whole number, which may be written as a float.
fn whole(word: &[u8]) -> Option<u64> {
    values::whole(str::from_utf8(word).ok()?.parse().ok()?)
}

fn delimiter_of(line: &[u8]) -> Option<u8> {
    DELIMITERS.into_iter().find(|delimiter| line.contains(delimiter))
}

/// How a line counts off its columns.
#[derive(PartialEq, Eq)]
struct Numbering {
    /// Whether an empty field comes first, above the names of the rows.
    has_corner: bool,
    /// The letters before each number, or the first name if columns are lettered.
    prefix: Vec<u8>,
    first_number: u64,
}

impl Numbering {
    fn of(line: &[u8]) -> Option<Self> {
        let (first, has_corner) = (names(line).next()?, opens_with_empty_field(line));
        // `A,B` alone may be a row that holds a source and a target.
        if names(line).count() > 2 && names(line).zip(1..).all(|(name, place)| column_of_letters(name) == Some(place)) {
            return Some(Self { has_corner, prefix: first.to_vec(), first_number: 1 });
        }
        let prefix = if whole(first).is_some() { &[] } else { lines::trim_end(first, |byte| byte.is_ascii_digit()) };
        let number = |name: &[u8]| whole(name.strip_prefix(prefix)?);
        let first_number = number(first).filter(|&number| number <= 1)?;
        // One name alone is a title, such as `Maze1`, and one number is a cell.
        let least = if has_corner && !prefix.is_empty() { 1 } else { 2 };
        let counts_up = prefix.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
            && names(line).zip(first_number..).all(|(name, place)| number(name) == Some(place))
            && names(line).count() >= least;
        counts_up.then(|| Self { has_corner, prefix: prefix.to_vec(), first_number })
    }
}

/// A spreadsheet's number for the column `A`, `Z` or `AA`, in either case: 1, 26 or 27.
fn column_of_letters(name: &[u8]) -> Option<u64> {
    let add = |column: u64, letter: &u8| {
        let place = || letter.to_ascii_uppercase() - b'A' + 1;
        letter.is_ascii_alphabetic().then(|| column.saturating_mul(26).saturating_add(place().into()))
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
