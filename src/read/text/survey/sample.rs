//! Which lines at the start of a file are rows, and whether their cells are numbers or drawn.

use memchr::memchr;

use crate::error::Message;
use crate::read::legend::{Counts, Values, is_default_cell, is_mark, is_named};
use crate::read::options::ReadOptions;
use crate::read::text::labels::{Labels, is_counted};
use crate::read::text::lines::SIZE_NUMBERS;
use crate::read::text::lines::{self, is_separator, words};
use crate::read::text::preamble::Header;
use crate::read::text::title::{is_drawn_cell, reads_as_title_among};
use crate::read::values::{parse_cost, parse_number, parse_truth};

/// Once this many lines have been seen, and both `S` and `T`, nothing more is to be learnt.
const ENOUGH_LINES: usize = 128;
/// A character is rare if it comes fewer times than this in the first [`COUNTED_BYTES`] of those lines.
const RARE: usize = 128;
const COUNTED_BYTES: usize = 128;
/// This much of a line shows how it is written. The rest is only searched for walls, floors and marks.
const ENOUGH_BYTES: usize = 2048;
/// The most numbers on a line of a header: a size and two endpoints.
const MAX_HEADER_NUMBERS: usize = 6;
/// A header of 0s and 1s alone, such as `10 10` or `100`, is no wider than this.
const MAX_BINARY_HEADER_WIDTH: usize = 3;

pub(super) struct FirstLines<'a> {
    /// The start of each row and header.
    pub lines: Vec<&'a [u8]>,
    /// The same, without the headers of a drawn file. Those of a numeric file are not known yet.
    pub rows: Vec<&'a [u8]>,
    /// Whether there were lines enough to stop early, perhaps within a grid.
    pub is_partial: bool,
    pub is_numeric: bool,
    /// The characters of the rows.
    pub counts: Counts,
    /// The bytes of a header that only the user's word shows to be one.
    pub skipped: usize,
    /// Whether some line holds nothing but spaces or delimiters.
    pub has_invisible_line: bool,
}

impl<'a> FirstLines<'a> {
    /// Takes the first lines of `head`, and their labels off them.
    pub fn take(head: &'a [u8], options: &ReadOptions) -> Result<(Self, Option<Labels>), Message> {
        let visible = |text| lines::each(text).map(lines::without_ending).filter(|line| !is_blank(line));
        let (first_lines, has_only_rows) =
            (Vec::from_iter(visible(head).take(ENOUGH_LINES)), options.header == Some(false));
        let (mut labels, mut skipped) = (if has_only_rows { None } else { find_labels(&first_lines, options)? }, 0);
        if let [first, rows @ ..] = &first_lines[..]
            && options.header == Some(true)
            && labels.is_none()
            && !is_title(first, options)
            && !may_be_size(first, rows)
        {
            labels = Some(Labels::stated(first, rows));
            skipped = lines::each(head).take_while(|line| is_blank(line)).map(<[u8]>::len).sum();
            skipped += lines::line_at(head, skipped).len();
        }
        let unlabelled = |line| match &labels {
            Some(labels) if labels.is_column_names(line) => None,
            _ if !has_only_rows && is_title(line, options) => None,
            Some(labels) => Some(labels.cells_of(line)),
            None => Some(line),
        };
        let taken = enough(visible(&head[skipped..]), unlabelled);
        let has_invisible_line = lines::each(head)
            .take(ENOUGH_LINES)
            .map(lines::without_ending)
            .any(|line| !line.is_empty() && is_blank(line));
        Ok((Self { skipped, has_invisible_line, ..Self::of(&taken, options) }, labels))
    }

    /// Whether some line that is no size has spaces between its cells.
    pub fn has_spaced_row(&self) -> bool {
        self.rows.iter().any(|row| words(row).count() > 1 && !lines::has_size(row))
    }

    fn of(whole_lines: &[&'a [u8]], options: &ReadOptions) -> Self {
        let is_drawn = is_drawn_in_digits(whole_lines, options);
        let (numbers, drawn): (Vec<&[u8]>, Vec<&[u8]>) =
            whole_lines.iter().partition(|line| !is_drawn && is_numbers(line));
        let mut counts = Counts::default();
        drawn.iter().for_each(|row| count_cells(&mut counts, row, options));
        // Any line of numbers may be costs, so only one that fits the grid under it is a header.
        for row in
            numbers.iter().map(|line| start_of(line)).filter(|line| options.costs.is_some() || !may_be_header(line))
        {
            // A decimal point is no floor.
            row.split(|&byte| byte == b'.').for_each(|digits| count_cells(&mut counts, digits, options));
        }
        let is_numeric =
            !is_drawn && (drawn.is_empty() || counts.are_digits(options) || are_named_numbers(&drawn, options));
        let starts = |lines: &[&'a [u8]]| lines.iter().map(|line| start_of(line)).collect();
        // The lines after these were picked singly, so they would not fit their headers.
        let unbroken = &whole_lines[..whole_lines.len().min(ENOUGH_LINES)];
        Self {
            lines: starts(unbroken),
            rows: starts(if is_numeric { unbroken } else { &drawn }),
            is_partial: whole_lines.len() >= ENOUGH_LINES,
            is_numeric,
            counts,
            skipped: 0,
            has_invisible_line: false,
        }
    }
}

/// Whether the walls are 1 and the floor is space: no other digit occurs, and some row has a gap beside walls that touch.
fn is_drawn_in_digits(rows: &[&[u8]], options: &ReadOptions) -> bool {
    let has_gap =
        |row: &&[u8]| words(row).nth(1).is_some() && row.contains(&b' ') && row.windows(2).any(|pair| pair == b"11");
    options.wall.has_value(1.0)
        && rows.iter().all(|row| row.iter().all(|&byte| matches!(byte, b'1' | b' ') || is_mark(byte.into())))
        && rows.iter().any(has_gap)
}

/// Whether rows are marks among numbers such as 255, which the user has named, and whose digits are no cells.
fn are_named_numbers(rows: &[&[u8]], options: &ReadOptions) -> bool {
    let values = Values::named(options);
    let is_named_value = |word: &[u8]| parse_number(word).is_some_and(|number| values.find(number).is_some());
    let long_words = || rows.iter().flat_map(|row| words(start_of(row))).filter(|word| word.len() > 1);
    long_words().next().is_some() && long_words().all(is_named_value)
}

/// Counts `TRUE` and `FALSE` as the digits that they stand for, since their letters would be taken for marks.
fn count_cells(counts: &mut Counts, row: &[u8], options: &ReadOptions) {
    if options.costs.is_some() && words(row).nth(1).is_some() {
        // So would those of `nan` and `1e3`.
        words(row).for_each(|word| counts.add(if parse_cost(word).is_some() { b"1" } else { word }));
    } else if words(start_of(row)).any(|word| parse_truth(word).is_some()) {
        words(row).for_each(|word| counts.add(parse_truth(word).map_or(word, |truth| if truth { b"1" } else { b"0" })));
    } else {
        counts.add(row);
    }
}

/// Column names may read as a title, and may come after one.
fn find_labels(lines: &[&[u8]], options: &ReadOptions) -> Result<Option<Labels>, Message> {
    let titles = lines.iter().take_while(|line| is_title(line, options)).count();
    let mut found =
        lines.iter().enumerate().take(titles + 1).map(|(at, line)| Labels::find(line, &lines[at + 1..], options));
    found.find_map(Result::transpose).transpose()
}

/// Whether a header is the size of `rows`, and not a number above each of their columns.
fn may_be_size(header: &[u8], rows: &[&[u8]]) -> bool {
    let cols = words(header).count();
    let is_above_each = cols > 1 && rows.iter().all(|row| words(row).count() == cols);
    let fits = || Header::of(&[header]).shapes().any(|shape| shape.1 == cols && (1..=rows.len()).contains(&shape.0));
    lines::whole_numbers(header).is_some() && (!is_above_each || fits() && !is_counted(header))
}

fn is_blank(line: &[u8]) -> bool {
    line.iter().copied().all(is_separator)
}

/// The `cells` of as many lines as have something to teach: the first ones, and then those with a character that was
/// rare in them, until both marks have been seen. Rows of digits are not expected to have marks.
fn enough<'a>(
    mut lines: impl Iterator<Item = &'a [u8]>,
    cells: impl Fn(&'a [u8]) -> Option<&'a [u8]>,
) -> Vec<&'a [u8]> {
    let mut taken = Vec::from_iter(lines.by_ref().filter_map(&cells).take(ENOUGH_LINES));
    let mut missing = Vec::from_iter(b"ST".iter().filter(|&&mark| taken.iter().all(|row| memchr(mark, row).is_none())));
    let mut counts = Counts::default();
    taken.iter().for_each(|row| counts.add(&row[..row.len().min(COUNTED_BYTES)]));
    let is_rare: [bool; 256] = std::array::from_fn(|byte| counts.of_byte(byte as u8) < RARE);
    let mut last = taken.last().copied().unwrap_or_default();
    for line in lines {
        if missing.is_empty() || matches!(last, [b'0' | b'1', ..]) {
            break;
        }
        let has_rare = line.iter().fold(false, |any, &byte| any | is_rare[usize::from(byte)]);
        let row = has_rare.then(|| cells(line)).flatten();
        last = if has_rare { row.unwrap_or_default() } else { line };
        if let Some(row) = row {
            missing.retain(|mark| !row.contains(mark));
            taken.push(row);
        }
    }
    taken
}

/// It ends between two words if it can, since half of one may be no number.
fn start_of(line: &[u8]) -> &[u8] {
    let Some(start) = line.get(..ENOUGH_BYTES) else { return line };
    &start[..start
        .iter()
        .rposition(|&byte| is_separator(byte))
        .filter(|&end| end > ENOUGH_BYTES / 2)
        .unwrap_or(ENOUGH_BYTES)]
}

fn is_title(line: &[u8], options: &ReadOptions) -> bool {
    let line = start_of(line);
    reads_as_title_among(line, options.costs.is_some()) && !is_lettered(line, options) || is_comment(line, options)
}

/// Whether a line is a `#` and then text, as `numpy.savetxt` writes it. Its `#` is no wall, and its commas divide nothing.
fn is_comment(line: &[u8], options: &ReadOptions) -> bool {
    let is_text = |symbol: char| symbol.is_ascii_alphabetic() && !is_mark(symbol) && !is_named(symbol, options);
    line.strip_prefix(b"# ")
        .is_some_and(|rest| !rest.iter().copied().any(is_drawn_cell) && rest.iter().any(|&byte| is_text(byte.into())))
}

/// Whether a line is characters that the user has named and others that need no naming, however like a word it looks.
fn is_lettered(line: &[u8], options: &ReadOptions) -> bool {
    let cells = || line.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let is_default = |symbol: char| is_default_cell(symbol) || u8::try_from(symbol).is_ok_and(is_separator);
    cells().any(|symbol| is_named(symbol, options))
        && cells().all(|symbol| is_named(symbol, options) || is_default(symbol))
}

fn is_numbers(line: &[u8]) -> bool {
    let is_number = |word: &[u8]| parse_number(word).is_some() || word.iter().all(u8::is_ascii_digit);
    !start_of(line).trim_ascii().is_empty() && words(start_of(line)).all(is_number)
}

/// Whether a line of numbers may be a header, whose digits say nothing of the cells.
fn may_be_header(line: &[u8]) -> bool {
    let has_large_digit = line.iter().any(|byte| matches!(byte, b'2'..=b'9'));
    let most_numbers = if has_large_digit { MAX_HEADER_NUMBERS } else { SIZE_NUMBERS };
    words(line).count() <= most_numbers && (has_large_digit || lines::numeric_width(line) <= MAX_BINARY_HEADER_WIDTH)
}
