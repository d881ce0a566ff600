//! Finding a place between two records, from anywhere in a file.

use memchr::memchr;

use super::dialect::Dialect;
use super::kind::LineKind;
use super::lines::{self, line_at};
use super::openings::OPENING_BYTES;

impl Dialect {
    /// A place at or after `from` where one record has ended and the next has not begun, if `bytes` shows one.
    pub fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        if self.has_blank_rows { self.cut_before_preamble(bytes, from) } else { self.cut_after_rows(bytes, from) }
    }

    /// The end of the first grid that ends after `from`, or of a later one.
    fn cut_after_rows(&self, bytes: &[u8], from: usize) -> Option<usize> {
        let mut at = from + line_at(bytes, from).len();
        loop {
            let length = memchr(b'\n', &bytes[at..])? + 1;
            // Hopping over lines of equal length reads two bytes of each. A hop may miss a boundary, which is harmless.
            let opens_row = |text: &[u8]| match text {
                _ if length > OPENING_BYTES => text.first_chunk().is_some_and(|start| self.openings.may_be_row(start)),
                [b'0'..=b'9', ..] if self.may_have_headers() => false,
                _ => text[0] > b' ' && self.legend.get(text[0]).is_some(),
            };
            while bytes.get(at + 2 * length - 1) == Some(&b'\n') && opens_row(&bytes[at + length..]) {
                at += length;
            }
            let line = at;
            at += line_at(bytes, at).len();
            memchr(b'\n', &bytes[at..])?;
            let may_be_row = || {
                self.spaces_in(line_at(bytes, at)).is_some_and(|spaces| spaces >= self.count_cells(&bytes[line..at]))
            };
            if self.kind_at(bytes, at) != LineKind::Row && self.kind_at(bytes, line) == LineKind::Row && !may_be_row() {
                return Some(at);
            }
        }
    }

    /// As above, where blank lines may be rows: only a title or a header shows that a grid has ended.
    fn cut_before_preamble(&self, bytes: &[u8], mut at: usize) -> Option<usize> {
        loop {
            at = self.cut_after_rows(bytes, at)?;
            at = lines::past(bytes, at, |line| self.kind_at(line, 0) == LineKind::Blank);
            memchr(b'\n', &bytes[at..])?;
            if self.kind_at(bytes, at) != LineKind::Row {
                return Some(at);
            }
        }
    }
}
