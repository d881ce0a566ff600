//! The token lines of the maze-dataset package: which cells of a lattice are joined, then the ends and a path.
//!
//! Lattice cell `(r,c)` is read as cell `2r+1,2c+1` of a grid with walls, which is what `generate` wrote it from.

use memchr::{memchr, memmem};

use super::lines::line_at;
use crate::error::Cause;
use crate::grid::{Expected, ODD_COLUMNS, Point};
use crate::read::fault::{Fault, offset_in};
use crate::read::format::Format;
use crate::read::pack::Draft;

pub(super) struct Tokens;

pub(in crate::read) fn is_tokens(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"<ADJLIST_START>")
}

/// What lies between two tags, or nothing if the first is missing.
fn section<'a>(line: &'a [u8], open: &str, close: &str) -> Result<&'a [u8], Cause> {
    let Some(start) = memmem::find(line, open.as_bytes()) else { return Ok(&[]) };
    let rest = &line[start + open.len()..];
    memmem::find(rest, close.as_bytes())
        .map(|end| &rest[..end])
        .ok_or_else(|| Cause::other(format_args!("{close} is missing; is the line cut off?")))
}

/// The grid cell of the `(r,c)` that opens `text`, which moves past it.
#[inline(always)]
fn take_cell(text: &mut &[u8]) -> Option<Point> {
    let mut take_place = |before: u8| {
        let (mut number, mut rest) = (None::<u32>, text.trim_ascii_start().strip_prefix(&[before])?.trim_ascii_start());
        while let [digit @ b'0'..=b'9', later @ ..] = rest {
            (number, rest) = (Some(number.unwrap_or(0).checked_mul(10)?.checked_add((digit - b'0').into())?), later);
        }
        *text = rest;
        number.filter(|&node| node < u32::MAX / 2 - 1).map(|node| 2 * node + 1)
    };
    let cell = Point::new(take_place(b'(')?, take_place(b',')?);
    *text = text.trim_ascii_start().strip_prefix(b")")?.trim_ascii_start();
    Some(cell)
}

/// Calls `visit` with each of the cells that `text` lists.
fn each_cell(mut text: &[u8], mut visit: impl FnMut(Point)) -> Result<(), Cause> {
    text = text.trim_ascii_start();
    while !text.is_empty() {
        visit(take_cell(&mut text).ok_or_else(|| Cause::other("a cell is written (row,col)"))?);
    }
    Ok(())
}

/// Whether the link that opens `text` is a way or a wall. Moves past it.
#[inline(always)]
fn take_link(text: &mut &[u8]) -> Option<bool> {
    let (link, rest) = text.split_first_chunk().filter(|(link, _)| matches!(*link, b"<-->" | b"<XX>"))?;
    *text = rest.trim_ascii_start();
    Some(link == b"<-->")
}

/// The door between the two cells that open `text`, and whether it is open. Moves past them.
#[inline(always)]
fn take_join(text: &mut &[u8]) -> Option<(Point, bool)> {
    // Tokenizers put the link before, between or after the cells.
    let (before, one) = (take_link(text), take_cell(text)?);
    let (between, other) = (take_link(text), take_cell(text)?);
    let is_open = before.or(between).or_else(|| take_link(text))?;
    *text = text.strip_prefix(b";").unwrap_or(text).trim_ascii_start();
    let door = Point::new(one.row.midpoint(other.row), one.col.midpoint(other.col));
    (one.row.abs_diff(other.row).checked_add(one.col.abs_diff(other.col)) == Some(2)).then_some((door, is_open))
}

fn read_line(line: &[u8], draft: &mut Draft) -> Result<(), Cause> {
    let (maze, doors) = (&mut draft.record.maze, &mut draft.doors);
    if !is_tokens(line) {
        return Err(Cause::other("a line of tokens opens with <ADJLIST_START>"));
    }
    let mut joins = section(line, "<ADJLIST_START>", "<ADJLIST_END>")?;
    let line = &line[offset_in(line, joins) + joins.len()..];
    if memmem::find(line, b"<ADJLIST_START>").is_some() {
        return Err(Cause::other("a second maze follows on this line; give each a line of its own"));
    }
    joins = joins.trim_ascii_start();
    each_cell(section(line, "<ORIGIN_START>", "<ORIGIN_END>")?, |end| draft.sources.push(end))?;
    each_cell(section(line, "<TARGET_START>", "<TARGET_END>")?, |end| maze.targets.push(end))?;
    let mut path = 0;
    each_cell(section(line, "<PATH_START>", "<PATH_END>")?, |_| path += 1)?;
    draft.record.expected = (path > 0).then(|| Expected::from(2 * (path - 1)));
    doors.clear();
    while !joins.is_empty() {
        let door = take_join(&mut joins);
        doors.push(door.ok_or_else(|| Cause::other("a join is two cells side by side, as in (0,0) <--> (0,1) ;"))?);
    }
    // The later of a door's two cells has the next odd row and column.
    let cells = doors.iter().map(|(door, _)| door).chain(&draft.sources).chain(&maze.targets);
    let last = cells.copied().reduce(|a, b| Point::new(a.row.max(b.row), a.col.max(b.col))).ok_or(Cause::NoCells)?;
    let last = Point::new(last.row | 1, last.col | 1);
    let stride = (last.col as usize + 2).div_ceil(64);
    let words = maze.grid.reshape(u64::from(last.row) + 2, u64::from(last.col) + 2)?;
    for (row, words) in words.chunks_exact_mut(stride).enumerate() {
        words.fill(if row % 2 == 1 { ODD_COLUMNS } else { 0 });
        words[stride - 1] &= !(!0 << ((last.col + 2) % 64));
    }
    doors.iter().for_each(|&(door, is_open)| maze.grid.set_open(door, is_open));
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
