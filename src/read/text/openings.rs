//! Knowing a row by its first bytes, so that a long line need not be read to tell its kind.

use super::lines;
use crate::read::legend::{BLOCK, Legend};

/// This many bytes of nothing but cells and separators make a row, whatever follows.
pub(super) const OPENING_BYTES: usize = 16;

/// What each byte says of a line that has it among its first few.
pub(super) struct Openings([u8; 256]);

impl Openings {
    /// A byte that no title or header is full of.
    const CELL: u8 = 1;
    /// A cell, or what may lie between two.
    const OF_SURE_ROW: u8 = 2;
    /// Any byte that the rows of this file are made of.
    const OF_ANY_ROW: u8 = 4;

    /// Knows no byte, so that every line is read in full.
    pub const NONE: Self = Self([0; 256]);

    /// `takes_digits` says that a run of 0 and 1 cannot be a header.
    pub fn new(legend: &Legend, delimiter: Option<u8>, takes_digits: bool) -> Self {
        let is_numeric = legend.values.is_some();
        let has_blocks = legend.cell(&BLOCK).is_ok();
        let of_byte = |byte: u8| {
            let is_cell = match byte {
                b'0' | b'1' => takes_digits,
                _ => {
                    byte > b' ' && !byte.is_ascii_digit() && legend.get(byte).is_some()
                        || has_blocks && BLOCK.contains(&byte)
                }
            };
            let is_filler = byte == b' ' || delimiter == Some(byte) || takes_digits && byte == b'.';
            let is_number = is_numeric && b"0123456789.+-e".contains(&byte);
            let is_possible = is_cell
                || is_filler
                || is_number
                || legend.get(byte).is_some()
                || lines::is_separator(byte) && byte != b'\n';
            let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
            flag(is_cell, Self::CELL)
                | flag(is_cell || is_filler, Self::OF_SURE_ROW)
                | flag(is_possible, Self::OF_ANY_ROW)
        };
        Self(std::array::from_fn(|byte| of_byte(byte as u8)))
    }

    /// Whether a line starts with so many cells that the rest of it need not be read.
    #[inline]
    pub fn is_row(&self, start: &[u8; OPENING_BYTES]) -> bool {
        let in_second_half = start[OPENING_BYTES / 2..].iter().fold(0, |any, &byte| any | self.0[usize::from(byte)]);
        self.0[usize::from(start[0])] & in_second_half & Self::CELL != 0 && self.common(start) & Self::OF_SURE_ROW != 0
    }

    /// Whether nothing in the start of a line shows it to be other than a row.
    #[inline]
    pub fn may_be_row(&self, start: &[u8; OPENING_BYTES]) -> bool {
        self.common(start) & Self::OF_ANY_ROW != 0
    }

    #[inline]
    fn common(&self, start: &[u8; OPENING_BYTES]) -> u8 {
        start.iter().fold(u8::MAX, |all, &byte| all & self.0[usize::from(byte)])
    }
}
