//! What divides the cells of a file's rows.

use super::sample::FirstLines;
use crate::error::{Message, message};
use crate::read::legend::{Counts, Values, WALLS, is_mark, is_named, is_pacman, symbols};
use crate::read::options::ReadOptions;
use crate::read::pack::StridedPacker;
use crate::read::syntax::Delimiter;
use crate::read::text::dialect::CellSplit;
use crate::read::text::lines::SIZE_NUMBERS;
use crate::read::text::lines::{self, DELIMITERS, is_separator, numeric_width, words};
use crate::read::values::{is_decimal, parse_number, parse_truth};

/// Digits are unsplit if runs of them hold at least one cell in this many. The other cells may be long headers.
const RUN_SHARE: usize = 4;
/// How many rows are tried for a packer. They are the last, which are the least likely to be headers.
const STRIDED_ROWS: usize = 8;
/// A wall of three cells with spaces between them. With spaces as cells too, this would be a rare row of pillars.
const SPACED_WALLS: [&[u8; 5]; 3] = [b"# # #", b"% % %", b"* * *"];

/// The split that the user names.
pub(super) fn stated(delimiter: Delimiter, sample: &FirstLines) -> CellSplit {
    match delimiter {
        Delimiter::None => CellSplit::Never,
        Delimiter::Byte(b' ')
            if sample.is_numeric || sample.counts.has_visible_floor() || is_evenly_spaced(&sample.rows) =>
        {
            CellSplit::AtSpaces
        }
        Delimiter::Byte(b' ') => CellSplit::EverySecond(least_indent(&sample.rows)),
        Delimiter::Byte(byte) => CellSplit::At(byte),
    }
}

/// The split that the rows show.
pub(super) fn choose(sample: &FirstLines, options: &ReadOptions) -> Result<CellSplit, Message> {
    let rows = &sample.rows;
    match DELIMITERS.into_iter().find(|&byte| !is_named(byte.into(), options) && divides_most(byte, rows)) {
        Some(delimiter) => Ok(CellSplit::At(delimiter)),
        None if is_named(' ', options) => Ok(CellSplit::Never),
        None if sample.is_numeric && options.costs.is_some() => of_costs(rows),
        None if sample.is_numeric => of_numbers(rows, options),
        None => of_drawn(rows, &sample.counts, options),
    }
}

fn ask_for_delimiter(doubt: &str) -> Message {
    message! { "{doubt}; give " [Delimiter = "space"] " or " [Delimiter = "none"] }
}

/// Headers often go without the delimiter, and a row of one cell must, so neither has a vote.
fn divides_most(delimiter: u8, rows: &[&[u8]]) -> bool {
    let is_size = |row: &[u8]| numeric_width(row) <= SIZE_NUMBERS && row.iter().any(|byte| matches!(byte, b'2'..=b'9'));
    let with = rows.iter().filter(|row| divides(delimiter, row)).count();
    with > rows.iter().filter(|row| !divides(delimiter, row) && !is_size(row) && numeric_width(row) > 1).count()
}

/// A tab at the end of a row is only a stray, unless it follows the row's one character.
fn divides(delimiter: u8, row: &[u8]) -> bool {
    let text = lines::trim(row, is_separator);
    text.contains(&delimiter) || row.contains(&delimiter) && (delimiter != b'\t' || symbols(text).count() == 1)
}

/// Headers have spaces above unsplit rows, and runs of digits above split ones, so the two are weighed.
fn of_numbers(rows: &[&[u8]], options: &ReadOptions) -> Result<CellSplit, Message> {
    let cells: usize = rows.iter().map(|row| numeric_width(row)).sum();
    let in_runs: usize = rows.iter().filter(|row| is_run(row.trim_ascii())).map(|row| numeric_width(row)).sum();
    let values = Values::new(options);
    let is_value = |row: &[u8]| {
        !matches!(row, [b'0', _, ..]) && parse_number(row).is_some_and(|number| values.find(number).is_some())
    };
    if cells == rows.len() {
        Ok(CellSplit::Either)
    } else if RUN_SHARE * in_runs < cells {
        Ok(CellSplit::AtSpaces)
    } else if rows.iter().filter(|row| words(row).count() == 1).all(|row| is_value(row.trim_ascii())) {
        Err(ask_for_delimiter("each row may be one number or may be a cell for each digit"))
    } else {
        Ok(CellSplit::Either)
    }
}

/// As above, where any number is a cell, and walls and floor may stand among them.
fn of_costs(rows: &[&[u8]]) -> Result<CellSplit, Message> {
    let (lone, spaced): (Vec<&[u8]>, Vec<&[u8]>) = rows.iter().partition(|row| words(row).count() == 1);
    let cells = |rows: &[&[u8]]| rows.iter().map(|row| numeric_width(row)).sum::<usize>();
    if spaced.iter().any(|row| has_touching_walls(row)) {
        Ok(CellSplit::Never)
    } else if RUN_SHARE * cells(&lone) < cells(rows) {
        Ok(CellSplit::AtSpaces)
    } else if lone.iter().all(|row| is_decimal(row.trim_ascii())) {
        Err(ask_for_delimiter("each row may be one number or may be a cell for each digit"))
    } else {
        Ok(CellSplit::Either)
    }
}

fn has_touching_walls(row: &[u8]) -> bool {
    words(row).any(|word| symbols(word).count() > 1 && String::from_utf8_lossy(word).contains(WALLS))
}

/// Whether a row is several digits and marks that touch, and not one value such as `TRUE`.
fn is_run(row: &[u8]) -> bool {
    row.len() > 1 && row.iter().all(u8::is_ascii_alphanumeric) && parse_truth(row).is_none()
}

/// Spaces are cells if other characters touch, as in `##  #`, and divide cells if they never do.
fn of_drawn(rows: &[&[u8]], counts: &Counts, options: &ReadOptions) -> Result<CellSplit, Message> {
    // Pac-Man's dots are food, and its floor is space.
    let has_floor = counts.has_visible_floor() && !is_pacman(counts, options);
    let has_named_floor = options.open.chars().any(|floor| counts.has(floor));
    let touches = |row: &[u8]| words(row).any(|word| symbols(word).count() > 1);
    if rows.iter().any(|row| touches(row)) {
        let has_blank_cells = rows.iter().any(|row| touches(row) && row.trim_ascii().contains(&b' '));
        Ok(if has_floor && !has_blank_cells { CellSplit::Either } else { CellSplit::Never })
    } else if has_named_floor && !rows.iter().any(|row| has_wide_gap(row)) {
        Ok(CellSplit::Either)
    } else if !has_floor && !is_evenly_spaced(rows) {
        Ok(spaced_indent(rows).map_or(CellSplit::Never, CellSplit::EverySecond))
    } else if !has_floor && has_only_walls_and_marks(rows, options) {
        Err(ask_for_delimiter("the spaces may divide the cells or may be the floor"))
    } else {
        Ok(CellSplit::Either)
    }
}

/// Whether spaces lie between walls and marks, and nothing else could be floor.
fn has_only_walls_and_marks(rows: &[&[u8]], options: &ReadOptions) -> bool {
    let is_wall_or_mark =
        |symbol: char| WALLS.contains(&symbol) || symbol == '*' || is_mark(symbol) || is_named(symbol, options);
    let mut cells = rows.iter().flat_map(|row| words(row)).map(|word| str::from_utf8(word).ok()?.parse().ok());
    rows.iter().any(|row| words(row).count() > 1) && cells.all(|cell| cell.is_some_and(is_wall_or_mark))
}

fn has_wide_gap(row: &[u8]) -> bool {
    row.trim_ascii().windows(2).any(|pair| pair == b"  ")
}

fn least_indent(rows: &[&[u8]]) -> usize {
    rows.iter().map(|row| lines::indent(row)).min().unwrap_or(0)
}

/// Whether every row has as many characters as the first, one space apart and in the same columns.
fn is_evenly_spaced(rows: &[&[u8]]) -> bool {
    let layout = |row: &[u8]| (lines::indent(row), words(row).count());
    rows.iter().all(|row| !has_wide_gap(row) && layout(row) == layout(rows[0]))
}

/// The indent of rows that have a space after every cell, blank cells included.
fn spaced_indent(rows: &[&[u8]]) -> Option<usize> {
    let indent = least_indent(rows);
    let is_aligned = |row: &&[u8]| symbols(row).skip(indent + 1).step_by(2).all(|symbol| symbol == b" ");
    let has_wall = |row: &&[u8]| SPACED_WALLS.iter().any(|&wall| row.windows(wall.len()).any(|part| part == wall));
    (rows.iter().all(is_aligned) && rows.iter().any(has_wall)).then_some(indent)
}

/// How to pack the rows with vectors, if their cells are split and lie a fixed number of bytes apart.
pub(super) fn strided(sample: &FirstLines, split: CellSplit) -> Option<StridedPacker> {
    if sample.is_numeric && split == CellSplit::Either {
        return None;
    }
    let rows = sample.rows.iter().rev().take(STRIDED_ROWS);
    rows.filter(|row| words(row).count() > SIZE_NUMBERS).find_map(|row| strided_of(row, split))
}

/// The packer that fits the first two cells of `row`.
fn strided_of(row: &[u8], split: CellSplit) -> Option<StridedPacker> {
    let is_divider = |byte: u8| byte == b' ' || split == CellSplit::At(byte);
    let cell_len = row.iter().position(|&byte| is_divider(byte)).filter(|&length| length > 0)?;
    let (tail, rest) = row[1..].split_at(cell_len - 1);
    let separator = &rest[..rest.iter().take_while(|&&byte| is_divider(byte)).count()];
    // Only a cell's first byte is read, so the rest must leave any digit's value alone, as `.0` does.
    let keeps_value = tail.is_empty() || tail[0] == b'.' && parse_number(&[b"7", tail].concat()) == Some(7.0);
    let delimiters = separator.iter().filter(|&&byte| byte != b' ').count();
    let fits = keeps_value && delimiters == usize::from(matches!(split, CellSplit::At(_)));
    fits.then(|| StridedPacker::new(tail, separator)).flatten()
}
