//! A grid in JSON: rows of numbers, rows of strings, or one string.

use super::strings::StringGrids;
use crate::error::Cause;
use crate::read::fault::Fault;
use crate::read::hints;
use crate::read::json::{Cursor, string_len};
use crate::read::legend::{Counts, Legend};
use crate::read::options::ReadOptions;
use crate::read::pack::{Draft, GridBuilder, StridedPacker};
use crate::read::table::Key;
use crate::simd::InstructionSet;

pub(super) struct JsonGrids {
    set: InstructionSet,
    numbers: Legend,
    pub strings: StringGrids,
    /// For `1,0` and for `1, 0`.
    packers: [StridedPacker; 2],
}

/// The kinds of cell in a grid's arrays. Strings among numbers are marks.
#[derive(Default)]
struct CellKinds {
    has_numbers: bool,
    has_strings: bool,
}

impl JsonGrids {
    pub fn new(counts: &Counts, options: &ReadOptions) -> Self {
        Self {
            set: options.instruction_set,
            numbers: Legend::of_numbers(&Counts::default(), options, false),
            packers: [&b","[..], b", "]
                .map(|comma| StridedPacker::new(b"", comma).expect("a short cell fits in a vector")),
            strings: StringGrids::new(counts, options),
        }
    }

    /// Reads a grid that is all of `text`.
    pub fn read_whole(&self, text: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        let mut json = Cursor { bytes: text, at: 0, set: self.set };
        self.read(&mut json, draft).map_err(|fault| fault.cause)?;
        json.peek().map_or(Ok(()), |_| Err(json.expected("the end of the grid").cause))
    }

    /// Reads numbers that follow each other, `cols` to a row.
    pub fn read_flat<'a>(
        &self,
        words: impl Iterator<Item = &'a [u8]>,
        cols: usize,
        draft: &mut Draft,
    ) -> Result<(), Cause> {
        let mut grid = GridBuilder::new(draft, self.set);
        for (word, count) in words.zip(1_usize..) {
            grid.push_word(&self.numbers, word.trim_ascii())?;
            if count.is_multiple_of(cols) {
                grid.end_row()?;
            }
        }
        grid.finish()
    }

    pub fn read(&self, json: &mut Cursor, draft: &mut Draft) -> Result<(), Fault> {
        let (first, start, mut spare) = (json.peek(), json.at, Vec::new());
        if first == Some(b'"') {
            return self.strings.read(json.string(&mut spare)?, draft).map_err(|cause| cause.at(start));
        }
        json.expect(b'[')?;
        if json.peek() == Some(b'"')
            && let Some(drawing) = self.strings.drawing_for(&json.rest()[1..])
        {
            let mut rows = json.string(&mut spare)?.to_vec();
            while json.has_more(b']')? {
                json.peek();
                rows.extend([b'/'].iter().chain(json.string(&mut spare)?));
            }
            return drawing.read_value(&rows, draft).map_err(|cause| cause.at(start));
        }
        let mut grid = GridBuilder::new(draft, self.set);
        let (mut has_more, mut kinds) = (!json.accept(b']'), CellKinds::default());
        while has_more {
            let (first, row) = (json.peek(), json.at);
            match first {
                Some(b'"') if self.pack_strings(json, &mut grid) => {}
                Some(b'"') => {
                    self.strings.push_row(&mut grid, json.string(&mut spare)?).map_err(|cause| cause.at(row))?
                }
                Some(b'[') if self.pack_numbers(json, &mut grid) => kinds.has_numbers = true,
                Some(b'[') => self.read_row(json, &mut grid, &mut kinds, &mut spare)?,
                Some(b'{') if let Some(flags) = flags_at(json) => return Err(flags),
                _ => return Err(json.expected("a row, such as [1,0] or \"S.#\"")),
            }
            has_more = json.has_more(b']')?;
        }
        if kinds.has_numbers
            && kinds.has_strings
            && !self.numbers.values.as_ref().is_some_and(|values| values.is_stated)
        {
            return Err(Cause::WhichIsOpen.at(start));
        }
        grid.finish().map_err(|cause| cause.at(start))
    }

    fn pack_numbers(&self, json: &mut Cursor, grid: &mut GridBuilder) -> bool {
        let packer = &self.packers[usize::from(json.rest().get(3) == Some(&b' '))];
        pack_rows(json, grid, packer, &self.numbers, *b"[]")
    }

    fn pack_strings(&self, json: &mut Cursor, grid: &mut GridBuilder) -> bool {
        let StringGrids { legend, packer, .. } = &self.strings;
        // Cells that JSON escapes must be unescaped first.
        legend.get(b'"').or(legend.get(b'\\')).is_none() && pack_rows(json, grid, packer, legend, *b"\"\"")
    }

    fn read_row(
        &self,
        json: &mut Cursor,
        grid: &mut GridBuilder,
        kinds: &mut CellKinds,
        spare: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let row = json.at;
        json.each_item(|json| {
            let (first, cell) = (json.peek(), json.at);
            let pushed = match first {
                Some(b'"') => grid.push_word(&self.strings.legend, json.string(spare)?),
                Some(b'{') if let Some(flags) = flags_at(json) => return Err(flags),
                Some(b'[' | b'{') => return Err(json.expected("a cell; a grid is nested just two deep")),
                _ => grid.push_word(&self.numbers, &json.bytes[json.value()?]),
            };
            pushed.map_err(|cause| cause.at(cell))?;
            *(if first == Some(b'"') { &mut kinds.has_strings } else { &mut kinds.has_numbers }) = true;
            Ok(())
        })?;
        grid.end_row().map_err(|cause| cause.at(row))
    }
}

/// The fault, if the object that comes next has a flag for each side of a cell.
fn flags_at(json: &Cursor) -> Option<Fault> {
    let object = Cursor { ..*json }.value().ok()?;
    hints::flags_in(&json.bytes[object]).map(|cause| cause.at(json.at))
}

/// Packs rows of one byte a cell with vectors, up to the bracket or quote that closes the last of them.
#[inline(always)]
fn pack_rows(
    json: &mut Cursor,
    grid: &mut GridBuilder,
    packer: &StridedPacker,
    legend: &Legend,
    [open, close]: [u8; 2],
) -> bool {
    let text = &json.rest()[1..];
    if grid.rows == 0 {
        grid.cols = packer.cols(memchr::memchr(close, text).unwrap_or(0));
    }
    // Where no row follows, the gap ends on what closes the row, which no packer takes for a cell.
    let length = grid.pack(packer, legend, text, |rest| {
        let next = rest.strip_prefix(&[close])?.strip_prefix(b",").map(<[u8]>::trim_ascii_start);
        Some(next.filter(|next| next.starts_with(&[open])).map_or(0, |next| rest.len() - next.len() + 1))
    });
    if length == 0 {
        return false;
    }
    let closed = if text[length - 1] == open { memchr::memrchr(close, &text[..length - 1]) } else { None };
    json.at += closed.unwrap_or(length) + 2;
    true
}

/// Counts the characters of the strings that are grids or lie in them, if there are any.
pub(super) fn count_strings(mut head: &[u8], counts: &mut Option<Counts>) {
    let mut in_grid = true;
    while let Some(start) = memchr::memchr(b'"', head) {
        let length = string_len(&head[start..]).unwrap_or(head.len() - start);
        let (quoted, rest) = head[start..].split_at(length);
        if rest.trim_ascii_start().starts_with(b":") {
            in_grid = match Key::of(&quoted[1..]) {
                Some(Key::Grid | Key::Maze) => true,
                key => key == Some(Key::Question) && is_square(rest),
            };
        } else if in_grid {
            counts.get_or_insert_default().add(Cursor::new(quoted, 0).string(&mut Vec::new()).unwrap_or(quoted));
        }
        head = rest;
    }
}

/// Whether the value after a key is one of HRM's squares, and not a question in words.
fn is_square(after_key: &[u8]) -> bool {
    after_key.split(|&byte| byte == b'"').nth(1).is_some_and(|text| text.iter().all(|byte| b"# SG".contains(byte)))
}
