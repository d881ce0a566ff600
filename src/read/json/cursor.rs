//! Walking through one JSON value where it lies, with no tree built.

use std::ops::Range;

use memchr::memchr2;

use super::scan::{broken, value_end};
use crate::error::Cause;
use crate::read::fault::Fault;
use crate::simd::InstructionSet;

pub(in crate::read) struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub set: InstructionSet,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at, set: InstructionSet::default() }
    }

    /// The next byte that is not white space.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        self.at = self.bytes.len() - self.rest().trim_ascii_start().len();
        self.bytes.get(self.at).copied()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Moves past `byte` if it comes next.
    #[inline]
    pub fn accept(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.accept(byte) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(byte)))) }
    }

    /// Moves past a comma and returns true, or past `close` and returns false.
    #[inline]
    pub fn has_more(&mut self, close: u8) -> Result<bool, Fault> {
        match () {
            () if self.accept(b',') => Ok(true),
            () if self.accept(close) => Ok(false),
            () => Err(self.expected(&format!("`,` or `{}`", char::from(close)))),
        }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        let hint = if self.rest().is_empty() { "; is the record cut off?" } else { "" };
        Cause::Json(format!("expected {what}{hint}")).at(self.at)
    }

    /// Where the next value is. Inside an array or object, only brackets and quotes are checked.
    #[inline]
    pub fn value(&mut self) -> Result<Range<usize>, Fault> {
        self.peek();
        let end = value_end(self.set, self.bytes, self.at)?.ok_or_else(|| self.expected("a whole value"))?;
        Ok(std::mem::replace(&mut self.at, end)..end)
    }

    /// Walks through an array. `visit` must move past each item.
    #[inline(always)]
    pub fn each_item(&mut self, mut visit: impl FnMut(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.expect(b'[')?;
        let mut has_more = !self.accept(b']');
        while has_more {
            visit(self)?;
            has_more = self.has_more(b']')?;
        }
        Ok(())
    }

    /// Walks through an object. `visit` is given each key, and must move past its value.
    #[inline(always)]
    pub fn each_member(&mut self, mut visit: impl FnMut(&[u8], &mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.expect(b'{')?;
        let (mut has_more, mut spare) = (!self.accept(b'}'), Vec::new());
        while has_more {
            let key = self.string(&mut spare)?;
            self.expect(b':')?;
            visit(key, self)?;
            has_more = self.has_more(b'}')?;
        }
        Ok(())
    }

    /// The next string. If it has escapes, what it stands for is appended to `spare`.
    #[inline]
    pub fn string<'s>(&mut self, spare: &'s mut Vec<u8>) -> Result<&'s [u8], Fault>
    where
        'a: 's,
    {
        self.peek();
        let inside = self.rest().strip_prefix(b"\"").unwrap_or_default();
        match plain_len(inside) {
            Some(length) if inside[length] == b'"' => {
                self.at += length + 2;
                Ok(&inside[..length])
            }
            _ => self.unescape(spare),
        }
    }

    /// Appends what the next string stands for to `out`, and returns that.
    pub fn unescape<'s>(&mut self, out: &'s mut Vec<u8>) -> Result<&'s [u8], Fault> {
        let mut rest = self.rest().strip_prefix(b"\"").unwrap_or_default();
        let (start, unclosed) = (out.len(), || self.expected("a string in double quotes"));
        loop {
            let (plain, special) = rest.split_at(plain_len(rest).ok_or_else(unclosed)?);
            out.extend_from_slice(plain);
            rest = match special {
                [b'"', after @ ..] => {
                    self.at = self.bytes.len() - after.len();
                    return Ok(&out[start..]);
                }
                [_, b'n', after @ ..] => {
                    out.push(b'\n');
                    after
                }
                [_] => return Err(unclosed()),
                _ => {
                    let (symbol, after) =
                        escaped(special).ok_or_else(|| broken("a string has a wrong escape", self.at))?;
                    out.extend_from_slice(symbol.encode_utf8(&mut [0; 4]).as_bytes());
                    after
                }
            };
        }
    }
}

/// The value of the first member of `object` that has this name.
pub(in crate::read) fn member<'a>(object: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut found = None;
    let walked = Cursor::new(object, 0).each_member(|key, json| {
        let value = json.value()?;
        found = found.or((key == name.as_bytes()).then(|| &object[value]));
        Ok(())
    });
    walked.ok().and(found)
}

/// How far the first quote or backslash is.
#[inline(always)]
fn plain_len(text: &[u8]) -> Option<usize> {
    // Keys and the rows of small grids are too short to be worth a call to a search.
    let near = text.iter().take(16).position(|byte| matches!(byte, b'"' | b'\\'));
    near.or_else(|| memchr2(b'"', b'\\', text))
}

/// The character of the escape that opens `text`, and what follows it. serde_json would allocate for each string.
fn escaped(text: &[u8]) -> Option<(char, &[u8])> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
    };
    if let Some(first) = unit(0) {
        let symbol = char::decode_utf16([first].into_iter().chain(unit(6))).next()?.ok()?;
        return Some((symbol, &text[6 * symbol.len_utf16()..]));
    }
    let place = b"\"\\/bfnrt".iter().position(|letter| text.get(1) == Some(letter))?;
    Some((b"\"\\/\x08\x0c\n\r\t"[place].into(), &text[2..]))
}

/// The length of the string that opens `text`, with its quotes.
pub(in crate::read) fn string_len(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}
