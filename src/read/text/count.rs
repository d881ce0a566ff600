//! The count of mazes that may open a file, and how it differs from the first maze's size.

use super::dialect::Dialect;
use super::kind::LineKind;
use super::lines::{self, line_at};
use super::preamble::Preamble;

/// A grid that fills this much of the start of a file may go on past it.
const LONG_HEAD_BYTES: usize = 32 << 10;

/// Where the line at `at` ends, if it is a lone number that is no part of the first maze's header.
pub(super) fn line_end(dialect: &Dialect, head: &[u8], at: usize) -> Option<usize> {
    let line = line_at(head, at);
    let is_alone = match dialect.kind_at(head, at) {
        LineKind::Header => Preamble::read(dialect, head, &mut { at }, &mut String::new()).header.count == 1,
        // Among numbers, a count such as 1 or 10 looks like a row until a header follows it. Among costs, any does.
        LineKind::Row => {
            dialect.headers.is_some()
                && (line.trim_ascii().starts_with(b"1") || dialect.legend.costs.is_some())
                && line.trim_ascii().iter().all(u8::is_ascii_digit)
                && dialect.kind_at(head, at + line.len()) == LineKind::Header
        }
        LineKind::Blank | LineKind::Title => false,
    };
    is_alone.then_some(at + line.len())
}

/// How many mazes the file says that it has. Its first line is at `at`.
pub(super) fn stated(dialect: &Dialect, head: &[u8], mut at: usize) -> Option<u64> {
    if dialect.kind_at(head, at) == LineKind::Row {
        return line_end(dialect, head, at).and_then(|end| lines::whole_numbers(&head[at..end])?.next());
    }
    let first = Preamble::read(dialect, head, &mut at, &mut String::new()).header;
    let (cols, mut rows) = (dialect.count_cells(line_at(head, at)) as u64, 0);
    while dialect.kind_at(head, at) == LineKind::Row {
        (rows, at) = (rows + 1, at + line_at(head, at).len());
    }
    let second = Preamble::read(dialect, head, &mut at, &mut String::new()).header;
    let (has_second, [number, size @ ..]) = (at < head.len(), first.numbers);
    let is_count = match first.count {
        // Whatever stands above every maze is no count.
        _ if has_second && second.count == first.count => false,
        1 => has_second || number != rows && number != cols && head.len() < LONG_HEAD_BYTES,
        _ => first.has_size_after_count() && (size.contains(&rows) || size.contains(&cols)),
    };
    is_count.then_some(number)
}
