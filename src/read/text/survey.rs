//! Choosing a file's dialect from the lines at its start.

use super::dialect::{Dialect, Labels, Split};
use super::lines::{self, DELIMITERS, is_separator, words};
use crate::read::ReadOptions;
use crate::read::legend::{Counts, Legend, MARKS, is_named, symbols};
use crate::read::stencil::Stencil;
use crate::read::values::parse_number;

/// Once this many rows have been seen, and both usual marks, nothing more is to be learnt.
const ENOUGH_ROWS: usize = 128;
/// This much of a line shows how it is written. The rest is only searched for walls, floors and marks.
const ENOUGH_BYTES: usize = 2048;

pub(super) fn survey(head: &[u8], options: &ReadOptions) -> Dialect {
    let is_gap = |byte: u8| is_separator(byte) && !is_named(byte.into(), options);
    let (mut lines, mut whole_lines, mut marks) = (Vec::new(), Vec::new(), [false; 2]);
    for whole in lines::each(head).map(lines::without_ending) {
        let line = &whole[..whole.len().min(ENOUGH_BYTES)];
        if !whole.iter().all(|&byte| is_separator(byte)) && (!lines::reads_as_title(line) || is_lettered(line, options))
        {
            lines.push(line);
            whole_lines.push(whole);
            marks = [marks[0] || whole.contains(&b'S'), marks[1] || whole.contains(&b'T')];
        }
        if lines.len() >= ENOUGH_ROWS && (marks == [true; 2] || line.starts_with(b"0") || line.starts_with(b"1")) {
            break;
        }
    }
    let is_numbers =
        |line: &[u8]| words(line).all(|word| parse_number(word).is_some() || word.iter().all(u8::is_ascii_digit));
    let (mut counts, mut drawn) = (Counts::default(), Vec::new());
    let mut drawn_lengths = Vec::new();
    for (&line, &whole) in lines.iter().zip(&whole_lines) {
        if !is_numbers(line) || line.len() < whole.len() && line.trim_ascii().is_empty() {
            drawn.push(line);
            drawn_lengths.push(if whole.is_ascii() { whole.len() } else { symbols(whole).count() });
            counts.add(whole);
        } else if width(line) > 3 && !line.iter().any(|byte| matches!(byte, b'2'..=b'9')) || words(line).count() > 6 {
            line.split(|&byte| byte == b'.').for_each(|digits| counts.add(digits));
        }
    }
    let numeric = drawn.is_empty() || counts.are_digits(options);
    let rows = if numeric { &lines } else { &drawn };
    let is_usual = |test: &dyn Fn(&[u8]) -> bool| 2 * rows.iter().filter(|row| test(row)).count() > rows.len();
    let has_inside = |row: &[u8], byte: u8| lines::trim(row, is_separator).contains(&byte);
    // A tab at the end of a row is only a stray, unless it follows the row's one character.
    let divides = |row: &[u8], byte: u8| {
        has_inside(row, byte)
            || row.contains(&byte) && (byte != b'\t' || symbols(lines::trim(row, is_separator)).count() == 1)
    };
    let is_delimiter = |&byte: &u8| is_gap(byte) && is_usual(&|row| divides(row, byte));
    let delimiter = DELIMITERS.into_iter().find(is_delimiter);
    let split = match delimiter {
        Some(delimiter) => Split::At(delimiter),
        None if !is_gap(b' ') => Split::Never,
        None if numeric && is_numeric_split(rows) => Split::AtSpaces,
        None if numeric => Split::Either,
        None => split_of_drawn(rows, &counts),
    };
    let blanks = match split {
        Split::Never | Split::EverySecond(_) => rows.iter().map(|row| spaces_in(row, &counts)).sum(),
        Split::At(delimiter) if !numeric => {
            let fields = rows.iter().flat_map(|row| row.split(move |&byte| byte == delimiter));
            fields
                .filter(|field| counts.of('.') + counts.of('0') == 0 && lines::unquoted(field).trim_ascii().is_empty())
                .count()
        }
        _ => 0,
    };
    counts.set(b' ', blanks);
    let legend = if numeric {
        Legend::of_numbers(&counts, options, split == Split::Either)
    } else {
        Legend::drawn(&counts, options)
    };
    let split = if split == Split::Never && legend.get(b' ').is_none() { Split::Either } else { split };
    let labels = match lines.first() {
        Some(first) if numeric && delimiter.is_some() && lines::is_column_numbers(first) => {
            match is_separator(first[0]) {
                true => Labels::RowsAndColumns,
                false if legend.get(b'2').is_none() => Labels::Columns,
                false => Labels::None,
            }
        }
        _ => Labels::None,
    };
    let header_len = if numeric && labels == Labels::None { numeric_header_len(&lines, &legend) } else { None };
    let has_stencil = labels != Labels::RowsAndColumns && legend.get(b' ').is_none();
    let stencil = rows.iter().rev().take(8).filter(|_| has_stencil).find_map(|row| stencil_of(row, split));
    let lengths = || drawn_lengths.iter().copied().filter(|_| split == Split::Never);
    let blank_row_lens = [lengths().next(), lengths().max()].map(Option::unwrap_or_default);
    Dialect { legend, split, stencil, labels, header_len, blank_row_lens }
}

/// Whether a line is all marks and characters that the user has named, however much like a word it looks.
fn is_lettered(line: &[u8], options: &ReadOptions) -> bool {
    let is_mark = |symbol: char| MARKS.iter().any(|(source, targets)| *source == symbol || targets.contains(symbol));
    let cells = || line.iter().filter(|&&byte| !is_separator(byte)).map(|&byte| char::from(byte));
    cells().any(|symbol| is_named(symbol, options))
        && cells().all(|symbol| is_named(symbol, options) || is_mark(symbol.to_ascii_uppercase()))
}

/// The cells of a numeric row.
fn width(line: &[u8]) -> usize {
    match words(line).count() {
        1 => line.trim_ascii().len(),
        count => count,
    }
}

/// Headers have spaces whatever the rows have, so one long run of digits outweighs them.
fn is_numeric_split(rows: &[&[u8]]) -> bool {
    let is_run = |row: &[u8]| {
        words(row).count() == 1 && width(row) > 1 && row.trim_ascii().iter().all(u8::is_ascii_alphanumeric)
    };
    let is_word =
        |row: &[u8]| row.iter().any(|byte| b"ru.lRUL".contains(byte)) && parse_number(row.trim_ascii()).is_some();
    !rows.iter().rev().take(2).any(|row| is_run(row) && !is_word(row)) && rows.iter().any(|row| width(row) > 1)
}

/// The spaces that are cells. Beside another floor, those at the ends of a row are not.
fn spaces_in(row: &[u8], counts: &Counts) -> usize {
    let cells = if counts.of('.') + counts.of('0') > 0 { row.trim_ascii() } else { row };
    cells.iter().filter(|&&byte| byte == b' ').count()
}

/// Spaces are cells if other characters touch, as in `##  #`, and divide cells if they never do.
fn split_of_drawn(rows: &[&[u8]], counts: &Counts) -> Split {
    let touches = |row: &&[u8]| words(row).any(|word| symbols(word).count() > 1);
    let is_spaced = |row: &&[u8]| !touches(row) && words(row).count() > 1;
    let has_floor = counts.of('.') + counts.of('0') > 0 && counts.of('P') == 0;
    if rows.iter().any(touches) {
        let has_blanks = rows.iter().any(|row| !is_spaced(row) && row.trim_ascii().contains(&b' '));
        return if has_floor && !has_blanks { Split::Either } else { Split::Never };
    }
    let is_even = rows.iter().all(|row| {
        !row.trim_ascii().windows(2).any(|two| two == b"  ") && words(row).count() == words(rows[0]).count()
    });
    let indent = rows.iter().map(|row| row.len() - row.trim_ascii_start().len()).min().unwrap_or(0);
    let is_aligned = rows.iter().all(|row| symbols(row).skip(indent + 1).step_by(2).all(|symbol| symbol == b" "));
    let has_long_wall =
        rows.iter().any(|row| row.windows(5).any(|five| five == b"# # #" || five == b"% % %" || five == b"* * *"));
    match () {
        () if has_floor || is_even => Split::Either,
        () if is_aligned && has_long_wall => Split::EverySecond(indent),
        () => Split::Never,
    }
}

/// How many numbers are in the longest line of the header of a numeric file, if it starts with one.
fn numeric_header_len(lines: &[&[u8]], legend: &Legend) -> Option<usize> {
    let is_sizes = |line: &[u8]| lines::whole_numbers(line).is_some_and(|mut numbers| numbers.any(|number| number > 1));
    let is_cells = |line: &[u8]| {
        words(line).all(|word| legend.knows(word)) || line.trim_ascii().iter().all(|&byte| legend.get(byte).is_some())
    };
    let body =
        lines.iter().skip(1).take(4).find(|line| is_cells(line) && width(line) > 2).or(lines.get(3)).or(lines.last())?;
    let is_header = |line: &&&[u8]| {
        let is_apart = width(line) != width(body) || words(line).count() != words(body).count();
        (is_sizes(line) || line.trim_ascii() == b"1") && (is_apart || words(line).count() == 2 && !is_cells(line))
    };
    lines.iter().take(3).take_while(is_header).map(|line| words(line).count()).max()
}

/// The stencil that fits the first two cells of `row`.
fn stencil_of(row: &[u8], split: Split) -> Option<Stencil> {
    let is_divider = |byte: u8| byte == b' ' || split == Split::At(byte);
    let cell_len = row.iter().position(|&byte| is_divider(byte)).filter(|&length| length > 0)?;
    let (tail, rest) = row[1..].split_at(cell_len - 1);
    let separator = &rest[..rest.iter().take_while(|&&byte| is_divider(byte)).count()];
    let keeps_value = tail.is_empty() || tail[0] == b'.' && parse_number(&[b"7", tail].concat()) == Some(7.0);
    let delimiters = separator.iter().filter(|&&byte| byte != b' ').count();
    let fits = keeps_value && delimiters == usize::from(matches!(split, Split::At(_))) && words(row).count() > 2;
    fits.then(|| Stencil::new(tail, separator)).flatten()
}
