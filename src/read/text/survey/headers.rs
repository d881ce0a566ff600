//! Whether a file of numbers has headers, and how they differ from its rows. The first header stands for all.

use super::sample::FirstLines;
use crate::error::{Message, message};
use crate::read::legend::Legend;
use crate::read::options::ReadOptions;
use crate::read::text::dialect::{CellSplit, Dialect, NumericHeaders};
use crate::read::text::lines::SIZE_NUMBERS;
use crate::read::text::lines::{self, numeric_width, words};
use crate::read::text::preamble::Header;

/// A count of mazes, the rows and the columns.
const MAX_SIZE_LINES: usize = 3;
/// Those, and two endpoints.
const MAX_HEADER_LINES: usize = MAX_SIZE_LINES + 2;
/// The numbers on those lines.
const MAX_NUMBERS: usize = 7;
/// Sizes from 10 have this many digits, even if the first in the file has one.
const SIZE_DIGITS: usize = 2;

pub(super) fn of_numeric(sample: &FirstLines, dialect: &Dialect) -> Option<NumericHeaders> {
    // Costs with decimal commas have uneven numbers of words, but even numbers of fields.
    let is_costs = |header: &&[&[u8]]| {
        let fields = |line| dialect.delimiter().map(|_| dialect.count_cells(line));
        dialect.legend.costs.is_some()
            && fields(header[0]).is_some_and(|count| fields(sample.lines[header.len()]) == Some(count))
    };
    let fitting = fitting_header(sample, &dialect.legend).filter(|header| !is_costs(header));
    let (header, numbers, lookalike_width) = match fitting {
        Some(header) => (header, Header::of(header).count, lookalike_width(header, &sample.lines, dialect.split)),
        // Any row of costs looks like a size, but one with spaces for floor is seldom just two numbers.
        None if dialect.legend.costs.is_some() && dialect.split != CellSplit::Never => return None,
        None if dialect.legend.costs.is_some() => (size_above_spaces(&sample.lines)?, usize::MAX, 0),
        None => (evident_header(&sample.lines, &dialect.legend)?, usize::MAX, 0),
    };
    Some(NumericHeaders { per_line: header.iter().map(|line| words(line).count()).max()?, numbers, lookalike_width })
}

/// Whether the first line is a size although it could be a row, as `3 3 1` could where 3 is a mark. Only the user can say.
pub(super) fn is_size_like_row(sample: &FirstLines, legend: &Legend, options: &ReadOptions) -> Result<bool, Message> {
    let [first, body @ ..] = &sample.lines[..] else { return Ok(false) };
    // Among costs, the `# 3 3` of `numpy.savetxt` is also a wall and two cells.
    if let (Some(size), Some(row), None) = (first.strip_prefix(b"# "), body.first(), options.header)
        && legend.costs.is_some()
        && words(size).count() == SIZE_NUMBERS
        && Header::of(&[size]).shapes().any(|shape| {
            shape.1 == words(row).count() && (shape.0 == body.len() || sample.is_partial && shape.0 > body.len())
        })
    {
        return Err(ask_for_header());
    }
    let is_row = |line: &[u8]| is_cells(line, legend) && is_same_shape(line, first);
    let rows = body.iter().take_while(|line| is_row(line)).count();
    if rows == 0 || is_lone(first) || !is_row(first) || !lines::has_size(first) {
        return Ok(false);
    }
    let may_be_size = legend.costs.is_none() || words(first).count() == SIZE_NUMBERS;
    if options.header.is_none() && may_be_size && Header::of(&[first]).states(rows, numeric_width(first)) {
        return Err(ask_for_header());
    }
    Ok(options.header == Some(true))
}

fn ask_for_header() -> Message {
    message! {
        "the first line may be the size of the grid or may be its first row; give " [Header = "yes"] " or " [Header = "no"]
    }
}

/// The first lines, if they state the size of the grid under them. That proves them a header, however they look.
fn fitting_header<'a>(sample: &'a FirstLines, legend: &Legend) -> Option<&'a [&'a [u8]]> {
    let lines = &sample.lines;
    let numbers = lines.iter().take(MAX_HEADER_LINES).take_while(|line| lines::whole_numbers(line).is_some()).count();
    let mut splits = (1..=numbers).map(|length| lines.split_at(length));
    splits.find(|(header, body)| is_brief(header) && fits(header, body, sample.is_partial, legend)).map(|split| split.0)
}

/// With more numbers than a header needs, the first rows of a file might fit what follows them by chance.
fn is_brief(header: &[&[u8]]) -> bool {
    let most_numbers = if header.iter().any(|line| lines::has_size(line)) { MAX_NUMBERS } else { MAX_SIZE_LINES };
    Header::of(header).count <= most_numbers && header.iter().filter(|line| is_lone(line)).count() <= MAX_SIZE_LINES
}

/// Whether `header` states the size of the grid that opens `body`, and is not more of its rows.
fn fits(header: &[&[u8]], body: &[&[u8]], is_partial: bool, legend: &Legend) -> bool {
    let Some(first_row) = body.first() else { return false };
    let is_row = |line: &[u8]| is_cells(line, legend) && is_same_shape(line, first_row);
    let (rows, cols) = (body.iter().take_while(|line| is_row(line)).count(), numeric_width(first_row));
    let most_rows = if is_partial && rows == body.len() { usize::MAX } else { rows };
    rows > 0
        && !header.iter().all(|line| is_row(line))
        && Header::of(header).shapes().any(|shape| (rows..=most_rows).contains(&shape.0) && shape.1 == cols)
}

/// The first line if it is a size, or the first two if they are a count and a size.
fn size_above_spaces<'a>(lines: &'a [&'a [u8]]) -> Option<&'a [&'a [u8]]> {
    let count = usize::from(lines.first().is_some_and(|line| is_lone(line) && lines::whole_numbers(line).is_some()));
    lines.get(..=count).filter(|header| words(header[count]).count() == SIZE_NUMBERS && lines::has_size(header[count]))
}

/// The first lines, if they look like sizes and unlike rows. They may be a count of mazes, or a size that is wrong.
fn evident_header<'a>(lines: &'a [&'a [u8]], legend: &Legend) -> Option<&'a [&'a [u8]]> {
    let mut early = lines.iter().skip(1).take(MAX_SIZE_LINES + 1);
    let sure_row = early.find(|line| is_cells(line, legend) && numeric_width(line) > SIZE_NUMBERS);
    let row = sure_row.or(lines.get(MAX_SIZE_LINES)).or(lines.last())?;
    let is_header = |line: &[u8]| {
        let is_unlike_row = !is_same_shape(line, row) || words(line).count() == SIZE_NUMBERS && !is_cells(line, legend);
        is_unlike_row
            && (lines::has_size(line)
                || line.trim_ascii() == b"1" && lines.get(1).is_some_and(|next| lines::has_size(next)))
    };
    Some(&lines[..lines.iter().take(MAX_SIZE_LINES).take_while(|line| is_header(line)).count()])
}

/// The most cells on a line of such a header that could pass for a row: a lone size above unsplit digits, or an endpoint
/// above split ones. It is 0 if the file also has grids that narrow, since width cannot then tell them apart.
fn lookalike_width(header: &[&[u8]], lines: &[&[u8]], split: CellSplit) -> usize {
    let after_count = header[usize::from(Header::of(header).may_open_with_count())..].iter();
    let width = if split == CellSplit::Either {
        after_count.filter(|line| is_lone(line)).map(|size| numeric_width(size).max(SIZE_DIGITS)).max()
    } else {
        after_count.skip(1).filter(|line| !is_lone(line)).map(|endpoint| numeric_width(endpoint)).max()
    };
    let is_wide = |line: &&[u8]| Some(numeric_width(line)) > width;
    let has_narrow_grid = !is_wide(&lines[header.len()]) || lines.split(is_wide).any(|run| run.len() > header.len());
    width.filter(|_| !has_narrow_grid).unwrap_or(0)
}

fn is_lone(line: &[u8]) -> bool {
    words(line).count() == 1
}

fn is_cells(line: &[u8], legend: &Legend) -> bool {
    words(line).all(|word| legend.knows(word)) || line.trim_ascii().iter().all(|&byte| legend.get(byte).is_some())
}

fn is_same_shape(line: &[u8], other: &[u8]) -> bool {
    numeric_width(line) == numeric_width(other) && words(line).count() == words(other).count()
}
