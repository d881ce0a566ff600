//! Walking through one JSON value. serde_json reads the strings; grids are left to faster code.

use std::ops::Range;

use memchr::memchr2;

use super::scan::value_end;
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
        let (mut has_more, mut spare) = (!self.accept(b'}'), String::new());
        while has_more {
            let key = self.string(&mut spare)?;
            self.expect(b':')?;
            visit(key, self)?;
            has_more = self.has_more(b'}')?;
        }
        Ok(())
    }

    /// The next string, which is unescaped into `spare` if it must be.
    #[inline]
    pub fn string<'s>(&mut self, spare: &'s mut String) -> Result<&'s [u8], Fault>
    where
        'a: 's,
    {
        // Most strings are keys, which are too short to be worth a search.
        if self.peek() == Some(b'"') {
            let inside = &self.rest()[1..];
            let end = inside.iter().take(16).position(|byte| matches!(byte, b'"' | b'\\'));
            if let Some(length) = end.filter(|&end| inside[end] == b'"') {
                self.at += length + 2;
                return Ok(&inside[..length]);
            }
        }
        let length = self.peek().filter(|&first| first == b'"').and_then(|_| string_len(self.rest()));
        let (start, quoted) =
            (self.at, &self.rest()[..length.ok_or_else(|| self.expected("a string in double quotes"))?]);
        self.at += quoted.len();
        if !quoted.contains(&b'\\') {
            return Ok(&quoted[1..quoted.len() - 1]);
        }
        *spare =
            serde_json::from_slice(quoted).map_err(|_| Cause::Json("a string has a wrong escape".into()).at(start))?;
        Ok(spare.as_bytes())
    }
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
