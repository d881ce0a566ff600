//! A grid in JSON: rows of numbers, rows of strings, or one string.

use super::cursor::{Cursor, string_len};
use crate::read::filling::Filling;
use crate::read::format::{Draft, Key};
use crate::read::joined::Joined;
use crate::read::legend::{Counts, Legend};
use crate::read::stencil::Stencil;
use crate::read::{Cause, Fault, ReadOptions};
use crate::simd::InstructionSet;

pub(in crate::read) struct Matrix {
    pub(super) set: InstructionSet,
    numbers: Legend,
    strings: Joined,
    /// For `1,0` and for `1, 0`.
    stencils: [Stencil; 2],
    pub(super) is_numeric: bool,
}

impl Matrix {
    pub fn new(head: &[u8], options: &ReadOptions) -> Self {
        let counts = count_strings(head);
        Self {
            set: options.instruction_set,
            numbers: Legend::of_numbers(&Counts::default(), options, false),
            stencils: [&b","[..], b", "].map(|comma| Stencil::new(b"", comma).expect("a short cell fits in a vector")),
            is_numeric: counts.as_ref().is_none_or(|counts| counts.are_digits(options)),
            strings: Joined::new(&counts.unwrap_or_default(), options),
        }
    }

    /// Reads a grid that is all of `text`.
    pub fn read_whole(&self, text: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        let mut json = Cursor { bytes: text, at: 0 };
        self.read(&mut json, draft).map_err(|fault| fault.cause)?;
        json.peek().map_or(Ok(()), |_| Err(json.expected("the end of the grid").cause))
    }

    pub(super) fn read(&self, json: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
        let (first, start, mut spare) = (json.peek(), json.at, String::new());
        if first == Some(b'"') {
            return self.strings.read(json.string(&mut spare)?, draft).map_err(|cause| cause.at(start));
        }
        json.expect(b'[')?;
        let mut grid = Filling::new(draft, self.set);
        let mut has_more = !json.accept(b']');
        while has_more {
            let (first, row) = (json.peek(), json.at);
            if first == Some(b'"') {
                self.strings.push_row(&mut grid, json.string(&mut spare)?).map_err(|cause| cause.at(row))?;
            } else if first != Some(b'[') {
                return Err(json.expected("a row, such as [1,0] or \"S.#\""));
            } else if !self.pack_rows(json, &mut grid) {
                self.read_row(json, &mut grid, &mut spare)?;
            }
            has_more = json.has_more(b']')?;
        }
        grid.finish().map_err(|cause| cause.at(start))
    }

    /// Packs rows of single digits with vectors, up to the bracket that closes the last of them.
    fn pack_rows(&self, json: &mut Cursor, grid: &mut Filling) -> bool {
        let text = &json.rest()[1..];
        let stencil = &self.stencils[usize::from(text.get(2) == Some(&b' '))];
        if grid.rows == 0 {
            grid.cols = stencil.cols(memchr::memchr(b']', text).unwrap_or(0));
        }
        // Where no row follows, the gap ends on the bracket, which no stencil takes for a cell.
        let length = grid.pack(stencil, &self.numbers, text, |rest| match rest {
            [b']', b',', b'[', ..] => Some(3),
            [b']', b',', space @ ..] if space.trim_ascii_start().starts_with(b"[") => {
                Some(rest.len() - space.trim_ascii_start().len() + 1)
            }
            [b']', ..] => Some(0),
            _ => None,
        });
        if length == 0 {
            return false;
        }
        let closed = if text[length - 1] == b'[' { memchr::memrchr(b']', &text[..length]) } else { None };
        json.at += closed.unwrap_or(length) + 2;
        true
    }

    fn read_row(&self, json: &mut Cursor, grid: &mut Filling, spare: &mut String) -> Result<(), Fault> {
        let row = json.at;
        json.expect(b'[')?;
        let mut has_more = !json.accept(b']');
        while has_more {
            let (first, cell) = (json.peek(), json.at);
            let pushed = match first {
                Some(b'"') => grid.push_word(&self.strings.legend, json.string(spare)?),
                Some(b'[' | b'{') => return Err(json.expected("a cell; a grid is nested just two deep")),
                _ => grid.push_word(&self.numbers, json.value(self.set)?),
            };
            pushed.map_err(|cause| cause.at(cell))?;
            has_more = json.has_more(b']')?;
        }
        grid.end_row().map_err(|cause| cause.at(row))
    }
}

/// The characters of the strings that are grids or lie in them, if there are any.
fn count_strings(mut head: &[u8]) -> Option<Counts> {
    let (mut counts, mut in_grid) = (None::<Counts>, true);
    while let Some(start) = memchr::memchr(b'"', head) {
        let length = string_len(&head[start..]).unwrap_or(head.len() - start);
        let (quoted, rest) = head[start..].split_at(length);
        if rest.trim_ascii_start().starts_with(b":") {
            in_grid = Key::of(&quoted[1..length - 1]) == Some(Key::Grid);
        } else if in_grid {
            let text = quoted.contains(&b'\\').then(|| serde_json::from_slice::<String>(quoted).ok()).flatten();
            counts.get_or_insert_default().add(text.as_ref().map_or(quoted, String::as_bytes));
        }
        head = rest;
    }
    counts
}
