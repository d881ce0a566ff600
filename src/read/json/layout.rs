//! How the records of a JSON input lie, and the one walk that tells them apart.

use super::cursor::Cursor;
use super::scan::{broken, value_end};
use crate::read::fault::Fault;
use crate::read::legend::symbols;
use crate::simd::InstructionSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) enum RecordLayout {
    /// Each line is a record, so even one whose brackets do not match can be skipped.
    Lines,
    /// The records are the items of an array.
    Array,
    /// Records follow each other, over any number of lines.
    Sequence,
}

const UNCLOSED_RECORD: &str =
    "the record that starts here is never closed; the input is cut off, or lacks a bracket or a quote";
const UNCLOSED_ARRAY: &str = "the array is not closed after this record; the input is cut off, or lacks a bracket";
const NO_COMMA: &str = "expected `,` or `]` after a record; add the comma, or mend the brackets before it";
const AFTER_ARRAY: &str = "text follows the `]` that closes the array; remove a stray bracket, or give joined files \
                           as separate inputs";
const BETWEEN_RECORDS: &str = "expected `{` or `[` to start a record; remove this, or mend the brackets before it";

impl RecordLayout {
    /// The layout of the input that starts with `head`, if it is JSON. `takes_grids` makes an array of rows one record.
    pub fn of(set: InstructionSet, head: &[u8], takes_grids: bool) -> Option<Self> {
        let head = head.trim_ascii_start();
        let mut json = Cursor::new(head, 0);
        let is_array = match json.peek()? {
            b'{' => false,
            b'[' if json.accept(b'[') => match json.peek() {
                Some(b'{') => true,
                Some(b'[') if !takes_grids => true,
                Some(b'[') if json.accept(b'[') => json.peek() == Some(b'[') || holds_row(json.rest()),
                Some(first) if first.is_ascii_alphabetic() => return None,
                _ => false,
            },
            _ => return None,
        };
        Some(match () {
            () if is_array => Self::Array,
            () if has_record_to_a_line(set, head) => Self::Lines,
            () => Self::Sequence,
        })
    }

    /// Walks an array or a sequence from the record that opens `bytes`, to the first that starts at or after `from`.
    /// `is_all` says that the input ends with `bytes`.
    pub fn walk(self, set: InstructionSet, bytes: &[u8], from: usize, is_all: bool) -> Result<Option<usize>, Fault> {
        let ended = |cause, at| if is_all { Err(broken(cause, at)) } else { Ok(None) };
        let mut json = Cursor::new(bytes, 0);
        json.peek();
        loop {
            let start = json.at;
            let Some(end) = value_end(set, bytes, start)? else { return ended(UNCLOSED_RECORD, start) };
            json.at = end;
            let has_comma = self == Self::Array && json.accept(b',');
            match (self, json.peek()) {
                (Self::Array, None) => return ended(UNCLOSED_ARRAY, start),
                (Self::Array, Some(b']')) => {
                    json.at += 1;
                    return json.peek().map_or(Ok(None), |_| Err(broken(AFTER_ARRAY, json.at)));
                }
                (Self::Array, Some(_)) if has_comma => {}
                (Self::Array, Some(_)) => return Err(broken(NO_COMMA, json.at)),
                (_, None) => return Ok(None),
                (_, Some(b'{' | b'[')) => {}
                (_, Some(_)) => return Err(broken(BETWEEN_RECORDS, json.at)),
            }
            if json.at >= from {
                return Ok(Some(json.at));
            }
        }
    }
}

/// Whether `text` opens with a string of several cells, as the first row of a grid in an array of grids does.
fn holds_row(text: &[u8]) -> bool {
    text.starts_with(b"\"")
        && Cursor::new(text, 0).string(&mut Vec::new()).is_ok_and(|row| symbols(row).nth(1).is_some())
}

/// Whether lines are records. They are not if a sound record shares a line or spans several. At a broken record, they
/// are if those before it were lines, or if another object starts the next line.
fn has_record_to_a_line(set: InstructionSet, head: &[u8]) -> bool {
    let (mut json, mut has_whole_line) = (Cursor::new(head, 0), false);
    while let Some(first) = json.peek() {
        let line = json.rest().split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        match value_end(set, head, json.at) {
            Ok(Some(end)) if end == json.at + line.trim_ascii_end().len() && matches!(first, b'{' | b'[') => {
                (json.at, has_whole_line) = (end, true);
            }
            Ok(Some(end)) if matches!(first, b'{' | b'[') && opens_record(&head[end..]) => return false,
            _ => return has_whole_line || head[json.at + line.len()..].starts_with(b"{") && line.trim_ascii() != b"{",
        }
    }
    true
}

/// Whether a record or nothing comes next.
fn opens_record(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start(), [] | [b'{' | b'[', ..])
}
