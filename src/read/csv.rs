//! CSV with a header and one maze a row.

use csv_core::{ReadRecordResult, ReaderBuilder};
use memchr::{memchr, memchr_iter, memchr2};

use super::boundary::RowEnds;
use super::format::{Draft, Format, Key};
use super::joined::{Joined, drawn_distance};
use super::json::Matrix;
use super::legend::Counts;
use super::text::line_at;
use super::values::{parse_distance, parse_points};
use super::{Cause, Fault, ReadOptions};

/// The header may come after this many lines of titles.
const MAX_TITLE_LINES: usize = 8;

pub(super) struct Csv {
    header_end: usize,
    delimiter: u8,
    /// What each column holds.
    keys: Vec<Option<Key>>,
    joined: Joined,
    matrix: Matrix,
}

impl Csv {
    pub fn new(head: &[u8], options: &ReadOptions) -> Option<Self> {
        let mut header_end = 0;
        let (delimiter, keys) = head.split_inclusive(|&byte| byte == b'\n').take(MAX_TITLE_LINES).find_map(|line| {
            header_end += line.len();
            let has_words = line.len() < 4096 && line.iter().filter(|byte| byte.is_ascii_alphabetic()).count() > 3;
            b",;\t".iter().filter(|_| has_words).find_map(|&delimiter| Some((delimiter, keys_of(line, delimiter)?)))
        })?;
        let grid = keys.iter().position(|key| matches!(key, Some(Key::Grid | Key::Question)))?;
        let mut counts = Counts::default();
        for record in reader(&head[header_end..], delimiter).byte_records().flatten() {
            counts.add(record.get(grid).unwrap_or_default());
        }
        Some(Self {
            header_end,
            delimiter,
            keys,
            joined: Joined::new(&counts, options),
            matrix: Matrix::new(b"", options),
        })
    }

    fn read_fields(&self, text: &[u8], ends: &[usize], draft: &mut Draft) -> Result<(), Cause> {
        let fields = || ends.iter().scan(0, |start, &end| Some(&text[std::mem::replace(start, end)..end]));
        if ends.len() < self.keys.len() || fields().skip(self.keys.len()).any(|field| !field.trim_ascii().is_empty()) {
            let (found, named) = (ends.len(), self.keys.len());
            return Err(Cause::other(format_args!(
                "this row has {found} fields, but the header has {named}; quote any field with a comma"
            )));
        }
        let field = |key: Key| fields().zip(&self.keys).find(|(_, held)| **held == Some(key)).map(|(field, _)| field);
        match field(Key::Grid) {
            Some(grid @ [b'[', ..]) => self.matrix.read_whole(grid, draft)?,
            Some(grid) if self.joined.legend.get(b' ').is_none() => self.joined.read(grid.trim_ascii(), draft)?,
            Some(grid) => self.joined.read(grid, draft)?,
            None => self.joined.read_square(field(Key::Question).unwrap_or_default(), draft)?,
        }
        parse_points(field(Key::Source).unwrap_or_default(), &mut draft.sources)?;
        parse_points(field(Key::Target).unwrap_or_default(), &mut draft.record.maze.targets)?;
        let stated = parse_distance(field(Key::Distance).unwrap_or_default())?;
        draft.record.expected = stated.or_else(|| drawn_distance(field(Key::Answer)?));
        let name = match field(Key::Name).unwrap_or_default() {
            // The quote that kept a spreadsheet from running the name is no part of it.
            [b'\'', name @ ..] if matches!(name, [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r', ..]) => name,
            name => name,
        };
        draft.record.name.push_str(&String::from_utf8_lossy(name));
        Ok(())
    }
}

fn reader(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// What each column holds, if `line` names a grid and something else that a maze has.
fn keys_of(line: &[u8], delimiter: u8) -> Option<Vec<Option<Key>>> {
    let record = reader(line, delimiter).into_byte_records().next()?.ok()?;
    let mut names: Vec<_> = record.iter().collect();
    while names.pop_if(|name| name.trim_ascii().is_empty()).is_some() {}
    let mut keys = vec![None; names.len()];
    // HRM's `source` says where a maze came from.
    let wanted: &[Key] = match Key::Grid.find(&names) {
        Some(_) => &[Key::Grid, Key::Source, Key::Target, Key::Name, Key::Distance],
        None => &[Key::Question, Key::Answer],
    };
    wanted[0].find(&names)?;
    for &key in wanted {
        key.find(&names).into_iter().for_each(|place| keys[place] = Some(key));
    }
    let has_id = names.iter().any(|name| name.eq_ignore_ascii_case(b"id"));
    (keys.iter().flatten().count() > 1 || has_id).then_some(keys)
}

const OPEN_QUOTE: &str = "the quote that opens this field is not closed, so rows run together; close it, and double \
                          any quotes inside the field";

/// The end of the first line from `from` on that does not end inside a quoted field. `is_all` says that the input
/// ends with `bytes`.
fn record_end(bytes: &[u8], from: usize, delimiter: u8, is_all: bool) -> Result<Option<usize>, Fault> {
    let (from, mut at) = (from.min(bytes.len()), 0);
    let is_edge = |byte: &u8| [delimiter, b'\n', b'\r'].contains(byte);
    loop {
        let later = at.max(from);
        let quote = memchr(b'"', &bytes[at..later]).map(|found| at + found);
        let Some(mark) = quote.or_else(|| Some(later + memchr2(b'"', b'\n', &bytes[later..])?)) else {
            return Ok(None);
        };
        at = mark + 1;
        if bytes[mark] == b'\n' {
            return Ok(Some(at));
        }
        // A quote inside a field, as in `5" wide`, is a character like any other.
        if bytes[..mark].last().is_none_or(is_edge) {
            let Some(length) = quoted_len(&bytes[at..]) else {
                return if is_all { Err(Cause::other(OPEN_QUOTE).at(mark)) } else { Ok(None) };
            };
            at += length;
            // What seems to close the field may be the quote that opens one in a later row.
            if !bytes.get(at).is_none_or(is_edge) && bytes[mark..at].contains(&b'\n') {
                return Err(Cause::other(OPEN_QUOTE).at(mark));
            }
        }
    }
}

/// The length of `text` up to and with the first quote that is not doubled.
fn quoted_len(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &text[at..])? + 1;
        if text.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}

impl Format for Csv {
    fn prologue(&self, _: &[u8]) -> usize {
        self.header_end
    }

    fn job_end(&self, bytes: &[u8], from: usize, is_all: bool) -> Result<Option<usize>, Fault> {
        record_end(bytes, from, self.delimiter, is_all)
    }

    fn row_ends(&self) -> RowEnds {
        RowEnds::FIELDS
    }

    fn skip_gap(&self, bytes: &[u8], mut at: usize) -> usize {
        while at < bytes.len()
            && line_at(bytes, at).iter().all(|&byte| byte.is_ascii_whitespace() || byte == self.delimiter)
        {
            at += line_at(bytes, at).len();
        }
        at
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let (start, rest) = (*at, &bytes[*at..]);
        let line = &rest[..record_end(rest, 0, self.delimiter, true).ok().flatten().unwrap_or(rest.len())];
        *at += line.len();
        let build = || Box::new((ReaderBuilder::new().delimiter(self.delimiter).build(), Vec::new()));
        let (mut parser, mut text) = (draft.csv.take().unwrap_or_else(build), std::mem::take(&mut draft.scratch));
        let (reader, ends) = &mut *parser;
        reader.reset();
        text.resize(line.len() + 1, 0);
        ends.resize(memchr_iter(self.delimiter, line).count() + 2, 0);
        let (result, used, written, mut count) = reader.read_record(line, &mut text, ends);
        if result != ReadRecordResult::Record {
            count += reader.read_record(b"", &mut text[written..], &mut ends[count..]).3;
        }
        let read = match line[used..].trim_ascii() {
            b"" => self.read_fields(&text, &ends[..count], draft),
            _ => Err(Cause::other("a carriage return lies inside this row; remove it, or quote its field")),
        };
        (draft.csv, draft.scratch) = (Some(parser), text);
        read.map_err(|cause| cause.at(start))
    }

    fn is_numeric(&self) -> bool {
        self.joined.legend.values.is_some()
    }
}
