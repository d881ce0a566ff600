//! Telling a literal from JSON, a table, and a grid of text that has brackets in its title.

use memchr::memmem;
use serde::de::IgnoredAny;

use super::find::{Found, Rank, find};
use super::parser;
use crate::read::legend::{is_default_cell, is_named, symbols};
use crate::read::options::ReadOptions;
use crate::read::syntax::InputFormat;
use crate::read::table::Key;

/// A table's header may have titles above it.
const HEADER_LINES: usize = 16;

/// Whether the text that starts with `head` is to be read as a literal.
pub(in crate::read) fn is_literal(head: &[u8], options: &ReadOptions) -> bool {
    if options.format.is_some() {
        return options.format == Some(InputFormat::Literal);
    }
    let may_be_code = memchr::memchr3(b'[', b'{', b'(', head).or(memchr::memchr3(b'=', b'"', b'\'', head)).is_some();
    let is_described = options.delimiter.is_some() || options.header.is_some() || !options.keep.is_empty();
    let are_cells = "[{(".chars().any(|bracket| is_named(bracket, options));
    may_be_code
        && !is_described
        && !are_cells
        && !is_json(head.trim_ascii_start())
        && !is_table(head)
        && shows_grid(head, options)
}

/// Whether the text is for the faster reader of JSON. Only a single grid or object that is no sound JSON is not: that
/// reader keeps the records of a damaged file apart.
fn is_json(head: &[u8]) -> bool {
    let start = Vec::from_iter(head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(8));
    let has_several = match start[..] {
        [b'[', b'{', b'"', ..] => true,
        [b'[', b'[', b'"', ..] => opens_with_row(head),
        [b'[', b'[', b'[', ..] => head.contains(&b',') && !head.contains(&b'\''),
        [b'{', b'"', ..] => memmem::find(head, b"\n{").is_some(),
        [b'[' | b'{', ..] => false,
        _ => return false,
    };
    let mut values = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>();
    match values.next() {
        _ if has_several => true,
        Some(Ok(_)) => {
            let is_row = start[0] == b'[' && !matches!(start[1], b'[' | b'{') && !opens_with_row(head);
            match head[values.byte_offset()..].trim_ascii_start() {
                [] => true,
                [b'[' | b'{', ..] => !is_row,
                _ => start.starts_with(b"{\""),
            }
        }
        // A value may go on past the head.
        cut_off => cut_off.is_some_and(|value| value.is_err_and(|error| error.is_eof())),
    }
}

/// Whether the first string in double quotes has several characters.
fn opens_with_row(text: &[u8]) -> bool {
    text.split(|&byte| byte == b'"').nth(1).is_some_and(|string| symbols(string).nth(1).is_some())
}

/// Whether a line before any bracket names several columns, and one of them is the grid.
fn is_table(head: &[u8]) -> bool {
    let is_grid = |name: &[u8]| {
        !name.iter().any(|byte| b"#/:".contains(byte))
            && matches!(Key::of(name), Some(Key::Grid | Key::Maze | Key::Question))
    };
    let is_header = |line: &[u8]| {
        let mut names = line.split(|byte| b",;\t".contains(byte));
        names.clone().nth(1).is_some() && names.any(is_grid)
    };
    let lines = head.split(|&byte| byte == b'\n');
    lines.take_while(|line| memchr::memchr3(b'[', b'{', b'=', line).is_none()).take(HEADER_LINES).any(is_header)
}

/// Whether brackets hold a grid, and there is no other written in plain rows.
fn shows_grid(head: &[u8], options: &ReadOptions) -> bool {
    let found = parser::parse(head).map(|top| find(head, &top)).unwrap_or_default();
    // One list on a line may be part of a title.
    let grids = Vec::from_iter(found.iter().filter(|found| {
        let is_nested = || head[found.start..found.end].iter().skip(1).any(|byte| b"\n;[{(".contains(byte));
        let has_rows = matches!(&found.what, Found::Grid(_, Ok(rows)) if rows.len() > 1);
        found.what.rank().is_some_and(|rank| rank == Rank::Named || has_rows || is_nested())
    }));
    let is_cell = |symbol: char| {
        is_default_cell(symbol) || is_named(symbol, options) || symbol.is_ascii_digit() || ",;\t*+-|".contains(symbol)
    };
    let is_plain_row =
        |line: &&[u8]| !line.trim_ascii().is_empty() && String::from_utf8_lossy(line.trim_ascii()).chars().all(is_cell);
    let has_plain_rows = |text: &[u8]| {
        Vec::from_iter(text.split(|&byte| byte == b'\n')).windows(2).any(|lines| lines.iter().all(is_plain_row))
    };
    let (mut at, end) = (0, head.len());
    let mut gaps = grids
        .iter()
        .map(|grid| [grid.start, grid.end])
        .chain([[end, end]])
        .map(|[start, end]| &head[std::mem::replace(&mut at, end).min(start)..start]);
    !grids.is_empty() && !gaps.any(has_plain_rows)
}
