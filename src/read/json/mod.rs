//! Mazes in JSON: bare grids or objects, alone, in an array or one to a line.

mod cursor;
mod layout;
mod matrix;
mod scan;

use std::io;

use memchr::memchr;

use self::cursor::Cursor;
use self::layout::Layout;
pub(super) use self::matrix::Matrix;
use self::scan::value_end;
use super::boundary::RowEnds;
use super::format::{Draft, Format, Key, unusable};
use super::text::line_at;
use super::values::{parse_distance, parse_number, parse_points, point};
use super::{Cause, Fault, ReadOptions};
use crate::grid::Point;

pub(super) struct Json {
    layout: Layout,
    matrix: Matrix,
}

impl Json {
    pub fn new(head: &[u8], options: &ReadOptions) -> io::Result<Option<Self>> {
        let is_remark = |line: &&[u8]| line.starts_with(b"//") || line.starts_with(b"```");
        let remarks: usize = head.split_inclusive(|&byte| byte == b'\n').take_while(is_remark).map(<[u8]>::len).sum();
        let layout = Layout::of(options.instruction_set, &head[remarks..]);
        if remarks > 0 && layout.is_some() {
            return Err(unusable("the JSON is under a comment or a code fence; remove those lines"));
        }
        Ok(layout.map(|layout| Self { layout, matrix: Matrix::new(head, options) }))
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
                Some(key @ (Key::Source | Key::Target)) => {
                    let (text, is_target) = (json.value(set)?, key == Key::Target);
                    if ends[usize::from(is_target)].replace((text, at)).is_some_and(|(first, _)| first != text) {
                        let end = if is_target { "target" } else { "source" };
                        return Err(Cause::Json(format!("a second key for the {end} in one record; keep one")).at(at));
                    }
                }
                Some(Key::Name) => {
                    let name = if first == Some(b'"') { json.string(&mut spare)? } else { json.value(set)? };
                    draft.record.name.clear();
                    draft.record.name.push_str(&String::from_utf8_lossy(if first == Some(b'n') { b"" } else { name }));
                }
                Some(Key::Distance) if !matches!(first, Some(b'[' | b'{')) => {
                    draft.record.expected = parse_distance(json.value(set)?).map_err(|cause| cause.at(at))?;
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
}

fn read_points(text: &[u8], points: &mut Vec<Point>) -> Result<(), Cause> {
    #[derive(serde::Deserialize)]
    struct Named {
        #[serde(alias = "y", alias = "r")]
        row: f64,
        #[serde(alias = "x", alias = "c", alias = "column")]
        col: f64,
    }
    let [row, col] = match text {
        b"null" => return Ok(()),
        [b'{', ..] => serde_json::from_slice(&text.to_ascii_lowercase())
            .map(|Named { row, col }| [row, col])
            .map_err(|_| Cause::NotAPoint)?,
        _ => match quoted_numbers(text) {
            Some(numbers) => numbers,
            None => return parse_points(text, points),
        },
    };
    points.clear();
    points.extend(point(row, col)?);
    Ok(())
}

/// The numbers of `["0", "1"]`.
fn quoted_numbers(text: &[u8]) -> Option<[f64; 2]> {
    let words: [&str; 2] = text.contains(&b'"').then(|| serde_json::from_slice(text).ok())??;
    let [row, col] = words.map(|word| parse_number(word.as_bytes()).filter(|_| !word.contains(',')));
    Some([row?, col?])
}

impl Format for Json {
    fn prologue(&self, head: &[u8]) -> usize {
        memchr(b'[', head).filter(|_| self.layout == Layout::Array).map_or(0, |bracket| bracket + 1)
    }

    fn job_end(&self, bytes: &[u8], from: usize, is_all: bool) -> Result<Option<usize>, Fault> {
        match self.layout {
            Layout::Lines => Ok(bytes.get(from..).and_then(|rest| memchr(b'\n', rest)).map(|end| from + end + 1)),
            layout => layout.walk(self.matrix.set, bytes, from, is_all),
        }
    }

    fn row_ends(&self) -> RowEnds {
        RowEnds::FIELDS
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
        // The walk has found this value sound, so a reader that gets through it stops just where the walk did.
        let skipped = || value_end(self.matrix.set, bytes, start).ok().flatten().unwrap_or(bytes.len());
        *at = if read.is_ok() { json.at } else { skipped() };
        read
    }

    fn is_numeric(&self) -> bool {
        self.matrix.is_numeric
    }
}
