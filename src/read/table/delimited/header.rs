//! Finding a table's delimiter and its header, under any titles.

use std::io;

use super::split::{NO_DELIMITER, Splitter};
use crate::error::{Message, message};
use crate::read::fault::refusal;
use crate::read::options::ReadOptions;
use crate::read::syntax::{Delimiter, InputFormat};
use crate::read::table::names::{Key, Keys, RecordKind};
use crate::read::table::row::Fields;
use crate::read::table::value::number;

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// The header must be among this many lines that are not blank.
const MAX_HEAD_LINES: usize = 50;

pub(in crate::read::table) struct Header {
    pub delimiter: u8,
    /// The columns' own names, if they have any.
    pub names: Vec<String>,
    pub keys: Vec<Option<Key>>,
    /// Where the first row starts.
    pub end: usize,
    pub is_scenario: bool,
    /// Whether there are spaces around the names, and so around the values.
    pub is_padded: bool,
}

/// How sure the reader must be that a line is a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read::table) enum Strictness {
    /// The text is a table, so the likeliest line is its header.
    Table,
    /// The text may be grids under titles, such as `Maze 1`.
    MaybeGrids,
}

/// One line, split at one delimiter.
struct Line {
    start: usize,
    end: usize,
    delimiter: u8,
    /// Without the spaces around them, or the empty ones that spreadsheets pad rows with.
    fields: Vec<String>,
    is_padded: bool,
}

/// Whether a file that starts with `head` is a Moving AI scenario.
pub(in crate::read) fn is_scenario(head: &[u8], options: &ReadOptions) -> bool {
    let first_line = head.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let has_version = first_line.strip_prefix(b"version").and_then(|version| number(version.trim_ascii())).is_some();
    options.format.map_or(has_version, |format| format == InputFormat::Scen)
}

impl Header {
    /// The header of a scenario: a bucket, the map, its width and height, x before y for each end, and the length.
    pub fn of_scenario(head: &[u8]) -> Self {
        use Key::{Cols, Distance, Map, Rows, SourceCol, SourceRow, TargetCol, TargetRow};

        let version = lines(head, &[NO_DELIMITER], Strictness::Table)
            .into_iter()
            .next()
            .filter(|line| line.fields[0].starts_with("version"));
        let end = version.map_or(0, |line| line.end);
        let first_row = head[end..].trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let names = ["bucket", "map", "width", "height", "start_x", "start_y", "goal_x", "goal_y", "distance"];
        let keys = [Map, Cols, Rows, SourceCol, SourceRow, TargetCol, TargetRow, Distance].map(Some);
        Self {
            delimiter: if first_row.contains(&b'\t') { b'\t' } else { b' ' },
            names: names.map(String::from).into(),
            keys: [None].into_iter().chain(keys).collect(),
            end,
            is_scenario: true,
            is_padded: false,
        }
    }

    /// The line that names the most columns of `kind`, or else the order of columns that have no names.
    pub fn find(
        head: &[u8],
        kind: &RecordKind,
        options: &ReadOptions,
        strictness: Strictness,
    ) -> io::Result<Option<Self>> {
        let delimiters = match options.delimiter {
            Some(Delimiter::Byte(delimiter)) => &[delimiter][..],
            Some(Delimiter::None) => &[NO_DELIMITER],
            None if strictness == Strictness::MaybeGrids => &DELIMITERS[..DELIMITERS.len() - 1],
            None => &DELIMITERS,
        };
        let lines = lines(head, delimiters, strictness);
        let named = lines.iter().filter(|_| options.header != Some(false)).filter_map(|line| {
            let keys = kind.named_columns(&line.fields)?;
            // A whole record in one field is for arrays. As a line of text, `Queries` is a title.
            let known: Keys =
                keys.iter().flatten().copied().filter(|key| !matches!(key, Key::Query | Key::Point)).collect();
            let known = (kind.is_enough)(known).then_some(known.len())?;
            // A title such as `Trips from start to end` has some of the words too.
            let is_prose = line.delimiter == b' ' && options.delimiter.is_none() && known < 4 && keys.contains(&None);
            let is_stated = options.header == Some(true) && line.fields.len() > 1;
            let is_sure =
                strictness == Strictness::Table || known > 1 || is_stated || line.is_above_whole_grids(head, &keys);
            (is_sure && !is_prose).then_some((known, line, keys))
        });
        match named.rev().max_by_key(|(known, ..)| *known) {
            Some((_, line, keys)) => Ok(Some(line.as_header(keys))),
            None if kind.in_order.is_empty() => Ok(None),
            None => Self::without_names(head, &lines, kind, options.header).map_err(refusal),
        }
    }

    fn without_names(
        head: &[u8],
        lines: &[Line],
        kind: &RecordKind,
        has_header: Option<bool>,
    ) -> Result<Option<Self>, Message> {
        let columns = kind.in_order.len();
        if has_header == Some(true) {
            let numbered = |line: &Line| Some(line.as_header(kind.numbered_columns(&line.fields)?));
            let first_row = lines.iter().position(|line| line.numbers() >= columns).unwrap_or(lines.len());
            let above = lines.get(first_row).map_or(usize::MAX, |line| line.start);
            return Ok(lines.iter().take_while(|line| line.start <= above).find_map(numbered));
        }
        let is_comment = |line: &Line| head[line.start] == b'#';
        let is_row = |line: &&Line| line.fields.len() == columns && line.numbers() == columns && !is_comment(line);
        let Some(row) = lines.iter().find(is_row) else {
            return Ok(None);
        };
        let keys = kind.in_order.iter().copied().map(Some).collect();
        let from = |end| Ok(Some(Self { names: Vec::new(), end, ..row.as_header(keys) }));
        if has_header == Some(false) {
            return from(0);
        }
        // The lines above the first good row are titles, unless they hold numbers: then they are rows, and wrong ones.
        for line in lines.iter().filter(|line| line.start < row.start) {
            let text = head[line.start..line.end].trim_ascii();
            let is_figures = text.iter().any(u8::is_ascii_digit) && !text.iter().any(u8::is_ascii_alphabetic);
            let splits_alike = line.delimiter == row.delimiter;
            if text.iter().all(u8::is_ascii_digit) {
                return Err("a line with one number comes before the rows; if it counts them, remove it".into());
            } else if !is_comment(line)
                && (is_figures || splits_alike && 2 * line.numbers() >= line.fields.len().max(2))
            {
                return from(line.start);
            } else if splits_alike && line.fields.len() == columns || names_axes(text) {
                return Ok(None);
            }
        }
        if row.fields.iter().zip(0..).all(|(field, number)| *field == number.to_string()) {
            let line = row.fields.join(",");
            return Err(
                message! { "{line} may be a row, or the header that pandas writes; give " [Header = "yes"] " or " [Header = "no"] },
            );
        }
        from(row.start)
    }
}

/// Whether a line speaks of x and y, or of columns, and so may put the column first.
fn names_axes(line: &[u8]) -> bool {
    let line = line.to_ascii_lowercase();
    let words = || line.split(|byte| !byte.is_ascii_alphabetic());
    let names = |axis: u8| words().any(|word| word.contains(&axis) && word.len() <= 2 || word.ends_with(&[axis]));
    names(b'x') && names(b'y') || words().any(|word| word.ends_with(b"col") || word == b"column")
}

/// Each of the first lines, split at each of the `delimiters` that it holds.
fn lines(head: &[u8], delimiters: &[u8], strictness: Strictness) -> Vec<Line> {
    let mut splitters: Vec<_> = delimiters.iter().map(|&delimiter| (delimiter, Splitter::new(delimiter))).collect();
    let (mut lines, mut fields, mut start, mut count) = (Vec::new(), Fields::default(), 0, 0);
    while start < head.len() && count < MAX_HEAD_LINES {
        let end = memchr::memchr2(b'\n', b'\r', &head[start..]).map_or(head.len(), |length| start + length + 1);
        let text = &head[start..end];
        // The rows of a grid may be many and long, and are not worth splitting.
        let has_words = || text.len() < 4096 && text.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > 3;
        for (delimiter, splitter) in splitters.iter_mut().filter(|_| strictness == Strictness::Table || has_words()) {
            if *delimiter == delimiters[0] || text.contains(delimiter) {
                // `numpy.savetxt` starts its header with "# ".
                let from = start + if text.starts_with(b"# ") { 2 } else { 0 };
                let end = splitter.split(head, from, true, &mut fields);
                let texts = fields.spans.iter().map(|&span| fields.get(head, span));
                let is_padded = texts.clone().any(|text| text.trim_ascii() != text);
                let mut fields: Vec<String> =
                    texts.map(|text| String::from_utf8_lossy(text.trim_ascii()).into()).collect();
                while fields.pop_if(|field| field.is_empty()).is_some() {}
                lines.extend((!fields.is_empty()).then_some(Line {
                    start,
                    end,
                    delimiter: *delimiter,
                    fields,
                    is_padded,
                }));
            }
        }
        (start, count) = (end, count + usize::from(!text.trim_ascii().is_empty()));
    }
    lines
}

impl Line {
    fn numbers(&self) -> usize {
        self.fields.iter().filter(|field| number(field.as_bytes()).is_some()).count()
    }

    fn as_header(&self, keys: Vec<Option<Key>>) -> Header {
        Header {
            delimiter: self.delimiter,
            names: self.fields.clone(),
            keys,
            end: self.end,
            is_scenario: false,
            is_padded: self.is_padded,
        }
    }

    /// Whether the one known column is beside an id, or holds a whole grid in the next row. If not, this is a title.
    fn is_above_whole_grids(&self, head: &[u8], keys: &[Option<Key>]) -> bool {
        let mut fields = Fields::default();
        let start = head.len() - head[self.end..].trim_ascii_start().len();
        Splitter::new(self.delimiter).split(head, start, true, &mut fields);
        let column = keys.iter().position(Option::is_some).and_then(|column| fields.spans.get(column));
        let grid = column.map_or(&[][..], |&span| fields.get(head, span));
        let is_row_of_cells = grid.trim_ascii().len() > 1 && grid.iter().all(|byte| b"#. STGE".contains(byte));
        self.fields.iter().any(|name| Key::of(name.as_bytes()) == Some(Key::Id))
            || self.fields.len() > 1 && self.fields.len() == fields.spans.len() && is_row_of_cells
            || grid.starts_with(b"[")
            || memchr::memchr2(b'/', b'\n', grid).is_some()
    }
}
