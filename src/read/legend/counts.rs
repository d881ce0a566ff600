//! The evidence from which a legend is chosen.

use super::characters::{WALLS, is_part_of_number};
use crate::read::options::ReadOptions;

/// How often each character occurs in some rows.
#[derive(Clone)]
pub(in crate::read) struct Counts([usize; 256]);

impl Default for Counts {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl Counts {
    pub fn add(&mut self, row: &[u8]) {
        row.iter().for_each(|&byte| self.0[usize::from(byte)] += 1);
    }

    pub fn set(&mut self, byte: u8, count: usize) {
        self.0[usize::from(byte)] = count;
    }

    /// In either case. A character of several bytes is known by its last.
    pub fn of(&self, symbol: char) -> usize {
        let byte = symbol.encode_utf8(&mut [0; 4]).bytes().next_back().expect("a character has a byte");
        let [lower, upper] = [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()].map(usize::from);
        self.0[lower] + if lower == upper { 0 } else { self.0[upper] }
    }

    pub fn of_byte(&self, byte: u8) -> usize {
        self.0[usize::from(byte)]
    }

    pub fn has(&self, symbol: char) -> bool {
        self.of(symbol) > 0
    }

    /// Whether there is a floor other than space.
    pub fn has_visible_floor(&self) -> bool {
        self.has('.') || self.has('0')
    }

    /// Whether the cells are the digits 0 and 1 or are costs, and not 0 beside walls that are drawn.
    pub fn are_digits(&self, options: &ReadOptions) -> bool {
        if options.costs.is_some() {
            return ('0'..='9').any(|digit| self.has(digit));
        }
        let named = options.wall.chars().filter(|symbol| !is_part_of_number(*symbol));
        let walls: usize = WALLS.into_iter().chain(named).map(|wall| self.of(wall)).sum();
        let digits = self.of('1') + if walls == 0 { self.of('0') } else { 0 };
        digits > walls + self.of('.')
    }

    /// The first of the most common of `symbols`, if any occurs.
    pub(super) fn most(&self, symbols: impl DoubleEndedIterator<Item = char>) -> Option<char> {
        symbols.rev().max_by_key(|&symbol| self.of(symbol)).filter(|&symbol| self.has(symbol))
    }
}
