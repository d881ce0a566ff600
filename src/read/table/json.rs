//! Records in JSON: objects or bare arrays, alone, in an array or one to a line.

use std::io;

use memchr::memchr;

use super::names::{Key, RecordKind};
use super::row::{FieldSpan, Fields};
use crate::read::fault::{Fault, unusable};
use crate::read::json::{Cursor, RecordLayout};
use crate::read::options::ReadOptions;
use crate::read::syntax::InputFormat;
use crate::simd::InstructionSet;

/// How the records of one file are written.
pub(in crate::read) struct Json {
    layout: RecordLayout,
    kind: &'static RecordKind,
    /// The keys that are kept.
    pub(super) kept: Vec<String>,
    set: InstructionSet,
}

impl Json {
    /// Nothing, if the text that starts with `head` is not JSON.
    pub(super) fn new(head: &[u8], kind: &'static RecordKind, options: &ReadOptions) -> io::Result<Option<Self>> {
        let is_remark = |line: &&[u8]| line.starts_with(b"//") || line.starts_with(b"```");
        let remarks: usize = head.split_inclusive(|&byte| byte == b'\n').take_while(is_remark).map(<[u8]>::len).sum();
        let set = options.instruction_set;
        let layout = match (options.format, RecordLayout::of(set, &head[remarks..], kind.unnamed == Key::Grid)) {
            (Some(InputFormat::Jsonl), _) => RecordLayout::Lines,
            (None | Some(InputFormat::Json), Some(_)) if remarks > 0 => {
                return Err(unusable("the JSON is under a comment or a code fence; remove those lines"));
            }
            (None | Some(InputFormat::Json), Some(layout)) => layout,
            (Some(InputFormat::Json), None) => return Err(unusable("this is not JSON, which starts with `{` or `[`")),
            _ => return Ok(None),
        };
        Ok(Some(Self { layout, kind, kept: Vec::new(), set }))
    }

    /// How many bytes at the start of the input come before any record.
    pub(super) fn prologue(&self, head: &[u8]) -> usize {
        memchr(b'[', head).filter(|_| self.layout == RecordLayout::Array).map_or(0, |bracket| bracket + 1)
    }

    pub(super) fn job_end(&self, text: &[u8], from: usize, is_all: bool) -> Result<Option<usize>, Fault> {
        match self.layout {
            RecordLayout::Lines => Ok(text.get(from..).and_then(|rest| memchr(b'\n', rest)).map(|end| from + end + 1)),
            layout => layout.walk(self.set, text, from, is_all),
        }
    }

    /// Where the next record starts, past whatever lies between records at `at`.
    #[inline]
    pub(super) fn skip_gap(&self, text: &[u8], at: usize) -> usize {
        let is_gap = |byte: &&u8| {
            byte.is_ascii_whitespace() || (self.layout == RecordLayout::Array && matches!(byte, b',' | b']'))
        };
        at + text[at..].iter().take_while(is_gap).count()
    }

    /// Where the record at `start` ends, however wrong it is.
    #[inline]
    pub(super) fn record_end(&self, text: &[u8], start: usize) -> usize {
        match self.layout {
            RecordLayout::Lines => memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length + 1),
            _ => Cursor { bytes: text, at: start, set: self.set }.value().map_or(text.len(), |value| value.end),
        }
    }

    /// Splits the record at `at`, and moves past it even if it is wrong. Each value is first offered to `in_place`,
    /// which returns whether it has read it. That spares a large value from being scanned twice.
    #[inline]
    pub(super) fn read(
        &self,
        text: &[u8],
        at: &mut usize,
        fields: &mut Fields,
        in_place: impl FnMut(Key, &mut Cursor) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let start = *at;
        if self.layout == RecordLayout::Lines {
            *at = self.record_end(text, start);
            let mut json = Cursor { bytes: text[..*at].trim_ascii_end(), at: start, set: self.set };
            self.read_record(&mut json, fields, in_place)?;
            return json.peek().map_or(Ok(()), |_| Err(json.expected("the end of the line after a record")));
        }
        let mut json = Cursor { bytes: text, at: start, set: self.set };
        let read = self.read_record(&mut json, fields, in_place);
        // The walk has found this value sound, so a reader that gets through it stops just where the walk did.
        *at = if read.is_ok() { json.at } else { self.record_end(text, start) };
        read
    }

    #[inline]
    fn read_record(
        &self,
        json: &mut Cursor,
        fields: &mut Fields,
        mut in_place: impl FnMut(Key, &mut Cursor) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        fields.clear();
        fields.spans.resize(self.kept.len(), FieldSpan::default());
        let mut read_value = |key: Option<Key>, kept: Option<usize>, json: &mut Cursor| {
            if key.is_none() && kept.is_none() {
                return json.value().map(drop);
            } else if key.map_or(Ok(false), |key| in_place(key, json))? {
                return Ok(());
            }
            let span = field(json, fields)?;
            key.into_iter().for_each(|key| fields.set(json.bytes, key, span));
            kept.into_iter().for_each(|column| fields.spans[column] = span);
            Ok(())
        };
        // A bare array might be a path or a mask.
        let takes_arrays = self.kind.unnamed != Key::Mask;
        match json.peek() {
            Some(b'{') => json.each_member(|name, json| {
                read_value(self.kind.key(name), self.kept.iter().position(|kept| kept.as_bytes() == name), json)
            }),
            Some(b'[') if takes_arrays => read_value(Some(self.kind.unnamed), None, json),
            _ if takes_arrays => Err(json.expected(&format!("a {} or an object", self.kind.unnamed.name()))),
            _ => Err(json.expected("an object")),
        }
    }
}

/// The next value as a CSV field would hold it: a string's content, nothing for null, and anything else as it stands.
#[inline]
fn field(json: &mut Cursor, fields: &mut Fields) -> Result<FieldSpan, Fault> {
    let (first, offset, start) = (json.peek(), json.at, fields.unescaped.len());
    if first != Some(b'"') {
        let value = json.value()?;
        return Ok(FieldSpan::of_text(if json.bytes[value.clone()] == *b"null" { 0..0 } else { value }, offset));
    }
    json.string(&mut fields.unescaped)?;
    if fields.unescaped.len() == start {
        return Ok(FieldSpan::of_text(offset + 1..json.at - 1, offset));
    }

    Ok(FieldSpan::of_unescaped(start..fields.unescaped.len(), offset))
}
