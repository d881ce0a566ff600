//! Grids drawn in characters, divided by blank lines or by size headers.

use memchr::memchr;

use super::format::{Draft, Format};
use super::legend::Legend;
use super::pack::{MAX_ROWS, Rows};
use super::{Cause, Fault, ReadOptions};
use crate::grid::{Grid, Point};
use crate::simd::InstructionSet;

pub(super) struct Text {
    legend: Legend,
    set: InstructionSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Blank,
    Header,
    Row,
}

/// The line at `at`, with its ending.
#[inline]
fn line_at(bytes: &[u8], at: usize) -> &[u8] {
    let rest = &bytes[at..];
    memchr(b'\n', rest).map_or(rest, |end| &rest[..=end])
}

/// The kind of the line at `at`. The first character nearly always tells.
#[inline]
fn kind_at(bytes: &[u8], at: usize) -> Kind {
    let mut kind = Kind::Blank;
    for byte in &bytes[at..] {
        match byte {
            b'\n' => break,
            b' ' | b'\t' | b'\r' => {}
            b'0'..=b'9' => kind = Kind::Header,
            _ => return Kind::Row,
        }
    }
    kind
}

impl Text {
    pub fn new(options: &ReadOptions) -> Self {
        Self::with_legend(Legend::new(options), options)
    }

    pub fn with_legend(legend: Legend, options: &ReadOptions) -> Self {
        Self { legend, set: options.instruction_set }
    }

    /// The first two numbers of the header lines at `at`, if there are any.
    fn read_header(&self, bytes: &[u8], at: &mut usize) -> Result<Option<(u64, u64)>, Cause> {
        let (mut size, mut count) = ([0_u64; 2], 0);
        while kind_at(bytes, *at) == Kind::Header {
            let line = line_at(bytes, *at);
            for digits in line.split(u8::is_ascii_whitespace).filter(|digits| !digits.is_empty()) {
                if let Some(number) = size.get_mut(count) {
                    *number =
                        digits.iter().fold(0, |n, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()));
                }
                count += 1;
            }
            *at += line.len();
            *at = self.skip_gap(bytes, *at);
        }
        match count {
            0 => Ok(None),
            1 => Err(Cause::ShortHeader),
            _ => Ok(Some((size[0], size[1]))),
        }
    }

    /// Packs plain rows with vectors, and any other row a cell at a time.
    fn read_rows(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let first = line_at(bytes, *at);
        let plain = self.legend.get(first[0]).is_some() && first.get(1).is_none_or(|&byte| byte > b' ');
        let cols = if plain { first.trim_ascii_end().len() } else { cells_of(first).count() };
        let (maze, mut rows) = (&mut draft.record.maze, 0);
        while kind_at(bytes, *at) == Kind::Row {
            let ample = rows + MAX_ROWS as u64;
            let room = if Grid::check_size(ample, cols as u64).is_ok() { ample } else { rows + 1 };
            let words = maze.grid.reshape(room, cols as u64).map_err(|size| Cause::from(size).at(*at))?;
            let words = &mut words[rows as usize * cols.div_ceil(64)..];
            let mut run = Rows {
                text: &bytes[*at..],
                cols,
                crlf: first.ends_with(b"\r\n"),
                legend: &self.legend,
                first_row: rows as u32,
                sources: &mut draft.sources,
                targets: &mut maze.targets,
            };
            let mut packed = run.pack(self.set, words);
            if packed == 0 && plain {
                packed = run.pack_last(self.set, words);
            }
            if packed > 0 {
                (rows, *at) = (rows + packed as u64, *at + packed * run.line_len());
                continue;
            }
            let (line, mut found) = (line_at(bytes, *at), 0);
            for (col, (offset, byte)) in cells_of(line).enumerate() {
                let cell = self.legend.get(byte).ok_or_else(|| unknown_cell(&line[offset..]).at(*at + offset))?;
                let point = Point::new(rows as u32, col as u32);
                if col < cols {
                    words[col / 64] &= (1 << (col % 64)) - 1;
                    words[col / 64] |= u64::from(cell.note(point, &mut draft.sources, &mut maze.targets)) << (col % 64);
                }
                found += 1;
            }
            if found != cols {
                return Err(Cause::RaggedRow { found, expected: cols }.at(*at));
            }
            (rows, *at) = (rows + 1, *at + line.len());
        }
        maze.grid.reshape(rows, cols as u64).expect("no larger than before");
        Ok(())
    }
}

fn cells_of(line: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    line.iter().copied().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace())
}

fn unknown_cell(rest: &[u8]) -> Cause {
    let character = rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    Cause::UnknownCell(character.unwrap_or(char::REPLACEMENT_CHARACTER))
}

impl Format for Text {
    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        let mut at = from + line_at(bytes, from).len();
        loop {
            let (kind, length) = (kind_at(bytes, at), memchr(b'\n', &bytes[at..])? + 1);
            let first = at;
            // Hopping over rows of equal length reads two bytes of each. A hop may miss a boundary, which is harmless.
            while kind == Kind::Row
                && bytes.get(at + 2 * length - 1) == Some(&b'\n')
                && bytes[at + length] > b' '
                && !bytes[at + length].is_ascii_digit()
            {
                at += length;
            }
            let whole_line = at == first || !bytes[at..at + length - 1].contains(&b'\n');
            at += length;
            memchr(b'\n', &bytes[at..])?;
            if kind == Kind::Row && whole_line && kind_at(bytes, at) != Kind::Row {
                return Some(at);
            }
        }
    }

    #[inline]
    fn skip_gap(&self, bytes: &[u8], mut at: usize) -> usize {
        if let Some([b'\n', b'!'..=u8::MAX]) = bytes.get(at..at + 2) {
            return at + 1;
        }
        while at < bytes.len() && kind_at(bytes, at) == Kind::Blank {
            at += line_at(bytes, at).len();
        }
        at
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        if self.read_same_width(bytes, at, draft) { Ok(()) } else { self.read_any(bytes, at, draft) }
    }
}

impl Text {
    /// The usual case, with nothing to find out: a small plain grid as wide as the last, then an empty line.
    #[inline(always)]
    fn read_same_width(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> bool {
        let (maze, text) = (&mut draft.record.maze, &bytes[*at..]);
        let cols = maze.grid.cols() as usize;
        if !(1..=64).contains(&cols) || maze.grid.rows() as usize > MAX_ROWS {
            return false;
        }
        let (crlf, legend) = (text.get(cols) == Some(&b'\r'), &self.legend);
        let mut run =
            Rows { text, cols, crlf, legend, first_row: 0, sources: &mut draft.sources, targets: &mut maze.targets };
        let rows = run.pack(self.set, maze.grid.first_words_mut());
        let length = rows * run.line_len();
        if rows == 0 || !matches!(text[length..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            draft.clear();
            return false;
        }
        maze.grid.set_small_height(rows as u32);
        *at += length;
        true
    }

    #[inline(never)]
    fn read_any(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        let header = self.read_header(bytes, at);
        if *at == bytes.len() {
            return Err(Cause::NoCells.at(start));
        }
        self.read_rows(bytes, at, draft).inspect_err(|_| {
            while kind_at(bytes, *at) == Kind::Row {
                *at += line_at(bytes, *at).len();
            }
        })?;
        let found = (draft.record.maze.grid.rows(), draft.record.maze.grid.cols());
        match header.map_err(|cause| cause.at(start))? {
            Some((a, b)) if ![(a, b), (b, a)].contains(&(found.0.into(), found.1.into())) => {
                Err(Cause::WrongHeader { stated: (a, b), found }.at(start))
            }
            _ => Ok(()),
        }
    }
}
