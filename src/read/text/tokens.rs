//! The token lines of the maze-dataset package: which cells of a lattice are joined, then the ends and a path.
//!
//! Lattice cell `(r,c)` is read as cell `2r+1,2c+1` of a grid with walls, which is what `generate` wrote it from.

use memchr::{memchr, memmem};

use super::lines::line_at;
use crate::grid::{Expected, Point};
use crate::read::format::{Draft, Format};
use crate::read::{Cause, Fault};

pub(in crate::read) struct Tokens;

impl Tokens {
    pub fn new(head: &[u8]) -> Option<Self> {
        head.trim_ascii_start().starts_with(b"<ADJLIST_START>").then_some(Self)
    }
}

/// What lies between two tags, or nothing if the first is missing.
fn section<'a>(line: &'a [u8], open: &str, close: &str) -> Result<&'a [u8], Cause> {
    let Some(start) = memmem::find(line, open.as_bytes()) else { return Ok(&[]) };
    let rest = &line[start + open.len()..];
    memmem::find(rest, close.as_bytes())
        .map(|end| &rest[..end])
        .ok_or_else(|| Cause::other(format_args!("{close} is missing; is the line cut off?")))
}

/// The grid cells of each `(r,c)`.
fn cells(text: &[u8]) -> impl Iterator<Item = Result<Point, Cause>> {
    let place = |digits: &str| {
        digits.trim().parse::<u32>().ok()?.checked_mul(2).filter(|&even| even < u32::MAX - 2).map(|even| even + 1)
    };
    let cell = move |rest: &[u8]| {
        let (row, col) = str::from_utf8(&rest[..memchr(b')', rest)?]).ok()?.split_once(',')?;
        Some(Point::new(place(row)?, place(col)?))
    };
    text.split(|&byte| byte == b'(')
        .skip(1)
        .map(move |rest| cell(rest).ok_or_else(|| Cause::other("a cell is written (row,col)")))
}

fn read_line(line: &[u8], draft: &mut Draft) -> Result<(), Cause> {
    let maze = &mut draft.record.maze;
    let joins = section(line, "<ADJLIST_START>", "<ADJLIST_END>")?;
    for (ends, open, close) in
        [(&mut draft.sources, "<ORIGIN_START>", "<ORIGIN_END>"), (&mut maze.targets, "<TARGET_START>", "<TARGET_END>")]
    {
        cells(section(line, open, close)?).try_for_each(|end| end.map(|end| ends.push(end)))?;
    }
    let path = cells(section(line, "<PATH_START>", "<PATH_END>")?).count() as i64;
    draft.record.expected = (path > 0).then(|| Expected::from(2 * (path - 1)));
    let ends = || draft.sources.iter().chain(&maze.targets).copied();
    let mut last = None::<Point>;
    for cell in cells(joins).chain(ends().map(Ok)) {
        let (cell, before) = (cell?, last.unwrap_or_default());
        last = Some(Point::new(before.row.max(cell.row), before.col.max(cell.col)));
    }
    let last = last.ok_or(Cause::NoCells)?;
    let stride = (last.col as usize + 2).div_ceil(64);
    let words = maze.grid.reshape(u64::from(last.row) + 2, u64::from(last.col) + 2)?;
    for (row, words) in words.chunks_exact_mut(stride).enumerate() {
        const ODD_COLUMNS: u64 = 0xaaaa_aaaa_aaaa_aaaa;
        words.fill(if row % 2 == 1 { ODD_COLUMNS } else { 0 });
        words[stride - 1] &= !(!0 << ((last.col + 2) % 64));
    }
    for join in joins.split(|&byte| byte == b';').filter(|join| !join.trim_ascii().is_empty()) {
        let (mut pair, is_open) = (cells(join).flatten(), memmem::find(join, b"<-->").is_some());
        match [pair.next(), pair.next(), pair.next()] {
            [Some(a), Some(b), None] if a.row.abs_diff(b.row) + a.col.abs_diff(b.col) == 2 => {
                maze.grid.set_open(Point::new(a.row.midpoint(b.row), a.col.midpoint(b.col)), is_open);
            }
            _ => return Err(Cause::other("a join is two cells side by side, as in (0,0) <--> (0,1) ;")),
        }
    }
    Ok(())
}

impl Format for Tokens {
    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        memchr(b'\n', &bytes[from..]).map(|end| from + end + 1)
    }

    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        bytes.len() - bytes[at..].trim_ascii_start().len()
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let (start, line) = (*at, line_at(bytes, *at));
        *at += line.len();
        read_line(line, draft).map_err(|cause| cause.at(start))
    }
}
