//! Rewriting an uneven row as a byte a cell, so that vectors can pack it. Neither way of doing so has a branch.

use std::hint::select_unpredictable;

use super::dialect::{CellSplit, Dialect};
use super::lines;
use crate::read::legend::{BLOCK, Cell};

impl Dialect {
    /// Makes `row` the cells of `line`, if that is easy. A byte that turns out to be no cell means that it was not.
    pub fn tidy(&self, line: &[u8], row: &mut Vec<u8>) -> bool {
        let line = lines::without_ending(line);
        row.clear();
        match self.split {
            _ if self.has_row_names() || self.legend.get(b' ').is_some_and(|cell| cell != Cell::Floor) => false,
            CellSplit::At(delimiter) => self.is_trimmed() && line.is_ascii() && join_fields(line, delimiter, row),
            CellSplit::Never | CellSplit::Either => {
                row.extend_from_slice(lines::trim_end(line, |byte| self.is_gap(byte)));
                row.is_ascii() || narrow_blocks(row)
            }
            CellSplit::AtSpaces | CellSplit::EverySecond(_) => false,
        }
    }
}

/// Keeps only the last byte of each `█`.
fn narrow_blocks(row: &mut Vec<u8>) -> bool {
    let goes_on = |(&before, &byte): (&u8, &u8)| {
        ((byte == BLOCK[1]) == (before == BLOCK[0])) & ((byte == BLOCK[2]) == (before == BLOCK[1]))
    };
    let (Some(first), Some(last)) = (row.first(), row.last()) else { return true };
    let are_whole =
        row.iter().zip(&row[1..]).fold(goes_on((&0, first)) & goes_on((last, &0)), |all, pair| all & goes_on(pair));
    let (bytes, mut length) = (&mut row[..], 0);
    for at in 0..bytes.len() {
        let byte = bytes[at];
        bytes[length] = byte;
        length += usize::from((byte != BLOCK[0]) & (byte != BLOCK[1]));
    }
    row.truncate(length);
    are_whole
}

/// For fields of one byte or none. An empty one becomes a space.
fn join_fields(line: &[u8], delimiter: u8, row: &mut Vec<u8>) -> bool {
    row.resize(line.len() + 1, b' ');
    let (fields, mut field, mut is_in_field, mut are_short) = (&mut row[..], 0, false, true);
    for &byte in line {
        let is_cell = byte != delimiter;
        field += usize::from(!is_cell);
        fields[field] = select_unpredictable(is_cell, byte, b' ');
        (is_in_field, are_short) = (is_cell, are_short & !(is_in_field & is_cell));
    }
    row.truncate(field + 1);
    are_short
}
