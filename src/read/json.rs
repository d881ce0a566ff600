//! Matrices of 0 and 1 in JSON: bare or in objects, alone, in an array or one to a line.

use std::fmt;

use memchr::memchr;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::format::{Draft, Format};
use super::{Cause, Fault};
use crate::grid::Point;

pub(super) struct Json {
    /// Whether each line is a record, so that a wrong one can be skipped.
    lines: bool,
    /// Whether the records are the items of an array.
    array: bool,
}

impl Json {
    pub fn new(head: &[u8]) -> Self {
        let mut tokens = head.iter().filter(|byte| !byte.is_ascii_whitespace());
        let array = matches!(
            std::array::from_fn(|_| tokens.next().copied()),
            [Some(b'['), Some(b'{'), _] | [Some(b'['), Some(b'['), Some(b'[')]
        );
        let mut lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let is_whole = |line: &[u8]| serde_json::from_slice::<IgnoredAny>(line).is_ok();
        let lines = !array && (lines.next().is_some_and(is_whole) || lines.next().is_some_and(|line| line[0] == b'{'));
        Self { lines, array }
    }
}

impl Format for Json {
    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        self.lines.then(|| memchr(b'\n', &bytes[from..])).flatten().map(|end| from + end + 1)
    }

    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        let at = if self.array && at == 0 { memchr(b'[', bytes).map_or(0, |bracket| bracket + 1) } else { at };
        let is_gap = |byte: &&u8| byte.is_ascii_whitespace() || (self.array && matches!(byte, b',' | b']'));
        at + bytes[at..].iter().take_while(is_gap).count()
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        let rest = &bytes[start..self.cut(bytes, start).unwrap_or(bytes.len())];
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
        let length =
            if !self.lines && matches!(values.next(), Some(Ok(_))) { values.byte_offset() } else { rest.len() };
        *at += length;
        let value = rest[..length].trim_ascii_end();
        let mut parser = serde_json::Deserializer::from_slice(value);
        de::Deserializer::deserialize_any(&mut parser, Record(draft)).and_then(|()| parser.end()).map_err(|error| {
            let lines_before = value.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
            let offset = lines_before.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            Cause::Json(message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0).into()).at(start + offset)
        })
    }
}

struct Record<'a>(&'a mut Draft);

impl<'de> Visitor<'de> for Record<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a matrix of 0 and 1, or an object with a grid")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (draft, mut has_grid) = (self.0, false);
        while let Some(key) = map.next_key::<&RawValue>()? {
            let is = |names: &[&str]| names.iter().any(|name| key.get().trim_matches('"').eq_ignore_ascii_case(name));
            if is(&["grid", "maze", "matrix"]) {
                has_grid = true;
                map.next_value_seed(Record(draft))?;
            } else if is(&["source", "start"]) {
                draft.sources.push(map.next_value().map(|[row, col]: [u32; 2]| Point { row, col })?);
            } else if is(&["destination", "target", "goal", "end"]) {
                draft.record.maze.targets.push(map.next_value().map(|[row, col]: [u32; 2]| Point { row, col })?);
            } else if is(&["name"]) {
                let name = map.next_value::<&RawValue>()?.get();
                let mut parser = serde_json::Deserializer::from_str(name);
                de::Deserialize::deserialize_in_place(&mut parser, &mut draft.record.name)
                    .map_err(de::Error::custom)?;
            } else if is(&["distance"]) {
                draft.record.expected = map.next_value::<&RawValue>()?.get().parse().ok();
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        if has_grid { Ok(()) } else { Err(de::Error::missing_field("grid")) }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut matrix: A) -> Result<(), A::Error> {
        let (grid, mut rows) = (&mut self.0.record.maze.grid, 0);
        while let Some(row) = matrix.next_element::<&RawValue>()? {
            let inside = row.get().strip_prefix('[').and_then(|row| row.strip_suffix(']'));
            let cells = inside.ok_or_else(|| de::Error::custom("a row must be an array of 0 and 1"))?.split(',');
            let (found, expected) = (cells.clone().count(), grid.cols() as usize);
            if rows > 0 && found != expected {
                return Err(de::Error::custom(Cause::RaggedRow { found, expected }));
            }
            rows += 1;
            let words = grid.reshape(rows, found as u64).map_err(de::Error::custom)?;
            let words = &mut words[(rows as usize - 1) * found.div_ceil(64)..];
            words.fill(0);
            for (col, cell) in cells.enumerate() {
                words[col / 64] |= match cell.trim_ascii() {
                    "1" | "1.0" | "true" => 1 << (col % 64),
                    "0" | "0.0" | "false" => 0,
                    other => return Err(de::Error::custom(format_args!("unknown cell {other:?}; write 0 or 1"))),
                };
            }
        }
        if rows > 0 { Ok(()) } else { Err(de::Error::custom(Cause::NoCells)) }
    }
}

impl<'de> DeserializeSeed<'de> for Record<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}
