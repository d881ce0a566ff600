//! Where a row ends, and where its fields are. A row ends at a line feed, a carriage return or both.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use memchr::{memchr, memchr2, memchr3};

use crate::error::Cause;
use crate::read::fault::{Fault, offset_in};
use crate::read::table::row::{FieldSpan, Fields};

/// The delimiter of rows that have one field. No row holds it.
pub(super) const NO_DELIMITER: u8 = b'\n';

const OPEN_QUOTE: &str = "the quote that opens this field is not closed, so rows run together; close it, and double \
                          any quotes inside the field";

/// The end of the first row that ends at or after `from`, if `text` shows it. `text` starts with a row, and `is_all`
/// says that the input ends with it. Quotes hide line breaks only if the `delimiter` is given.
pub(super) fn row_end(text: &[u8], from: usize, delimiter: Option<u8>, is_all: bool) -> Result<Option<usize>, Fault> {
    let (from, mut at) = (from.min(text.len()), 0);
    let Some(delimiter) = delimiter else { return Ok(memchr2(b'\n', b'\r', &text[from..]).map(|end| from + end + 1)) };
    let is_edge = |byte: &u8| [delimiter, b'\n', b'\r'].contains(byte);
    loop {
        let later = at.max(from);
        let quote = memchr(b'"', &text[at..later]).map(|found| at + found);
        let Some(mark) = quote.or_else(|| Some(later + memchr3(b'"', b'\n', b'\r', &text[later..])?)) else {
            return Ok(None);
        };
        at = mark + 1;
        if text[mark] != b'"' {
            return Ok(Some(at));
        }
        // A quote inside a field, as in `5" wide`, is a character like any other.
        if text[..mark].last().is_none_or(is_edge) {
            let Some(length) = quoted_len(&text[at..]) else {
                return if is_all { Err(Cause::other(OPEN_QUOTE).at(mark)) } else { Ok(None) };
            };
            at += length;
            // What seems to close the field may be the quote that opens one in a later row.
            if !text.get(at).is_none_or(is_edge) && memchr2(b'\n', b'\r', &text[mark..at]).is_some() {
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

/// Splits rows into fields. A space as the delimiter stands for any run of spaces and tabs.
pub(in crate::read::table) struct Splitter {
    delimiter: u8,
    /// For rows with quotes inside a field. It takes a while to build, so that waits for the first.
    parser: Option<Box<Reader>>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self { delimiter, parser: None }
    }

    /// Splits the row at `start`, and returns where it ends.
    #[inline]
    pub fn split(&mut self, text: &[u8], start: usize, has_text: bool, fields: &mut Fields) -> usize {
        fields.clear();
        let end = self.split_simple(text, start, has_text, fields).unwrap_or_else(|| {
            let end = row_end(&text[start..], 0, has_text.then_some(self.delimiter), true).ok().flatten();
            let end = end.map_or(text.len(), |length| start + length - 1);
            fields.clear();
            self.split_quoted(&text[start..end], start, fields);
            end
        });
        if self.delimiter == b' ' {
            fields.spans.retain(|span| !span.is_empty() || text.get(span.offset()) == Some(&b'"'));
        }
        text.len().min(end + 1 + usize::from(text[end..].starts_with(b"\r\n")))
    }

    /// Finds the fields where they lie, and returns the place of the line break. Gives up at a quote that does more
    /// than wrap a field. Parsing every row with the library took a third of the time of solving a CSV of mazes.
    #[inline(always)]
    fn split_simple(&self, text: &[u8], mut at: usize, has_text: bool, fields: &mut Fields) -> Option<usize> {
        loop {
            let (rest, offset) = (&text[at..], at);
            let field = if let [b'"', quoted @ ..] = rest {
                at += memchr(b'"', quoted).filter(|_| has_text)? + 2;
                offset + 1..at - 1
            } else {
                let length = match self.delimiter {
                    b' ' => rest.iter().position(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')),
                    delimiter => memchr3(delimiter, b'\n', b'\r', rest),
                };
                at += length.unwrap_or(rest.len());
                offset..at
            };
            fields.spans.push(FieldSpan::of_text(field, offset));
            match text.get(at) {
                None | Some(b'\n' | b'\r') => return Some(at),
                Some(&next) if next == self.delimiter => at += 1,
                // After a tab, a quote opens no field.
                Some(b'\t') if self.delimiter == b' ' && text[offset] != b'"' && text.get(at + 1) != Some(&b'"') => {
                    at += 1
                }
                Some(_) => return None,
            }
        }
    }

    fn split_quoted(&mut self, row: &[u8], start: usize, fields: &mut Fields) {
        let parser = self.parser.get_or_insert_with(|| ReaderBuilder::new().delimiter(self.delimiter).build().into());
        parser.reset();
        fields.unescaped.resize(row.len() + 1, 0);
        let (mut read, mut written, mut field) = (0, 0, (0, 0));
        loop {
            let (result, more_read, more_written) = parser.read_field(&row[read..], &mut fields.unescaped[written..]);
            (read, written) = (read + more_read, written + more_written);
            match result {
                ReadFieldResult::Field { .. } => {
                    fields.spans.push(FieldSpan::of_unescaped(field.1..written, start + field.0))
                }
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::End | ReadFieldResult::OutputFull => return,
            }
            field = (read, written);
        }
    }
}

/// A name without the quote that kept a spreadsheet from running it as a formula, or any padding.
pub(super) fn without_guard(text: &[u8], fields: &Fields, span: FieldSpan, is_padded: bool) -> FieldSpan {
    let field = fields.get(text, span);
    let name = match if is_padded { field.trim_ascii() } else { field } {
        [b'\'', name @ ..] if matches!(name, [b'=' | b'+' | b'-' | b'@' | b'\t' | b'\r', ..]) => name,
        name => name,
    };
    span.part(offset_in(field, name), name.len())
}
