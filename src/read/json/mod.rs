//! Mazes in JSON: bare grids or objects, alone, in an array or one to a line.

mod cursor;
mod matrix;
mod scan;

use std::io;

use memchr::memchr;

use self::cursor::{Cursor, string_len};
pub(super) use self::matrix::Matrix;
use self::scan::{MAX_DEPTH, container_end};
use super::format::{Draft, Format, Key, unusable};
use super::text::line_at;
use super::values::{parse_points, point};
use super::{Cause, Fault, ReadOptions};
use crate::grid::Point;

const TOO_DEEP: &str = "the JSON is nested too deep; the limit is 128 levels";

pub(super) struct Json {
    layout: Layout,
    matrix: Matrix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Each line is a record, so even one whose brackets do not match can be skipped.
    Lines,
    /// The records are the items of an array.
    Array,
    /// Records follow each other, over any number of lines.
    Sequence,
}

impl Json {
    pub fn new(head: &[u8], options: &ReadOptions) -> io::Result<Option<Self>> {
        let (mut json, set) = (Cursor { bytes: head, at: 0 }, options.instruction_set);
        let is_array = match json.peek() {
            Some(b'{') => false,
            Some(b'[') if json.accept(b'[') => match json.peek() {
                Some(b'{') => true,
                Some(b'[') if json.accept(b'[') => json.peek() == Some(b'[') || holds_row(json.rest()),
                Some(b'"' | b']') | None => false,
                Some(first) if first.is_ascii_alphabetic() => return Ok(None),
                Some(_) => false,
            },
            _ => return Ok(None),
        };
        let head = head.trim_ascii_start();
        let (end, depth) = container_end(set, head, 0);
        if depth >= MAX_DEPTH {
            return Err(unusable(TOO_DEEP));
        }
        let first = line_at(head, 0);
        let is_whole = end == Some(first.trim_ascii_end().len());
        let layout = match () {
            () if is_array => Layout::Array,
            () if is_whole || head[first.len()..].starts_with(b"{") => Layout::Lines,
            () => Layout::Sequence,
        };
        Ok(Some(Self { layout, matrix: Matrix::new(head, options) }))
    }

    fn read_record(&self, json: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
        let (start, set) = (json.at, self.matrix.set);
        match json.peek() {
            Some(b'[') => return self.matrix.read(json, draft),
            Some(b'{') => json.at += 1,
            _ => return Err(json.expected("a grid or an object")),
        }
        let (mut has_grid, mut ends, mut spare) = (false, [None; 2], String::new());
        let mut has_more = !json.accept(b'}');
        while has_more {
            let key = Key::of(json.string(&mut spare)?);
            json.expect(b':')?;
            let (first, at) = (json.peek(), json.at);
            match key {
                Some(Key::Grid) if matches!(first, Some(b'[' | b'"')) => {
                    if std::mem::replace(&mut has_grid, true) {
                        return Err(Cause::Json("a second grid in one record; keep one".into()).at(at));
                    }
                    self.matrix.read(json, draft)?;
                }
                Some(Key::Source) => ends[0] = Some((json.value(set)?, at)),
                Some(Key::Target) => ends[1] = Some((json.value(set)?, at)),
                Some(Key::Name) => {
                    let name = if first == Some(b'"') { json.string(&mut spare)? } else { json.value(set)? };
                    draft.record.name.clear();
                    draft.record.name.push_str(&String::from_utf8_lossy(if first == Some(b'n') { b"" } else { name }));
                }
                Some(Key::Distance) => {
                    let text = str::from_utf8(json.value(set)?);
                    draft.record.expected = text.ok().and_then(|text| text.trim_matches('"').parse().ok());
                }
                _ => _ = json.value(set)?,
            }
            has_more = json.has_more(b'}')?;
        }
        for (end, points) in ends.into_iter().zip([&mut draft.sources, &mut draft.record.maze.targets]) {
            end.map_or(Ok(()), |(text, at)| read_points(text, points).map_err(|cause| cause.at(at)))?;
        }
        if has_grid { Ok(()) } else { Err(Cause::Json("no grid; give one under the key `grid`".into()).at(start)) }
    }

    /// Where a record that ends at `end` gives way to the next. An array's job ends after a comma.
    fn after(&self, bytes: &[u8], end: usize) -> Option<usize> {
        let mut json = Cursor { bytes, at: end };
        (self.layout != Layout::Array || json.accept(b',')).then_some(json.at)
    }
}

/// Whether `text` opens with a string of several cells, as the first row of a grid in an array of grids does.
fn holds_row(text: &[u8]) -> bool {
    let row = text.starts_with(b"\"").then(|| serde_json::from_slice::<String>(&text[..string_len(text)?]).ok());
    row.flatten().is_some_and(|row| row.chars().count() > 1)
}

fn read_points(text: &[u8], points: &mut Vec<Point>) -> Result<(), Cause> {
    #[derive(serde::Deserialize)]
    struct Named {
        #[serde(alias = "y", alias = "r")]
        row: f64,
        #[serde(alias = "x", alias = "c", alias = "column")]
        col: f64,
    }
    match text {
        b"null" => Ok(()),
        [b'{', ..] => {
            let Named { row, col } = serde_json::from_slice(text).map_err(|_| Cause::NotAPoint)?;
            points.clear();
            points.extend(point(row, col)?);
            Ok(())
        }
        _ => parse_points(text, points),
    }
}

impl Format for Json {
    fn prologue(&self, head: &[u8]) -> usize {
        memchr(b'[', head).filter(|_| self.layout == Layout::Array).map_or(0, |bracket| bracket + 1)
    }

    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        match self.layout {
            Layout::Lines => memchr(b'\n', &bytes[from..]).map(|end| from + end + 1),
            _ => self.after(bytes, container_end(self.matrix.set, bytes, from).0?),
        }
    }

    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        let is_gap =
            |byte: &&u8| byte.is_ascii_whitespace() || (self.layout == Layout::Array && matches!(byte, b',' | b']'));
        at + bytes[at..].iter().take_while(is_gap).count()
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        if self.layout == Layout::Lines {
            *at += line_at(bytes, start).len();
            let mut json = Cursor { bytes: bytes[..*at].trim_ascii_end(), at: start };
            self.read_record(&mut json, draft)?;
            return json.peek().map_or(Ok(()), |_| Err(json.expected("the end of the line after a record")));
        }
        let mut json = Cursor { bytes, at: start };
        let read = self.read_record(&mut json, draft);
        let skipped = || container_end(self.matrix.set, &bytes[start..], 0).0.map_or(bytes.len(), |end| start + end);
        *at = if read.is_ok() { json.at } else { skipped() };
        read
    }

    /// The bracket that closes an array is the first that closes nothing in its last job.
    fn is_cut_off(&self, last_job: &[u8]) -> bool {
        let Some(items) = last_job.trim_ascii_end().strip_suffix(b"]") else { return self.layout == Layout::Array };
        let items = items.trim_ascii_end();
        let is_closed = || items.is_empty() || container_end(self.matrix.set, items, items.len() - 1).0.is_some();
        self.layout == Layout::Array && !is_closed()
    }

    fn is_numeric(&self) -> bool {
        self.matrix.is_numeric
    }
}
