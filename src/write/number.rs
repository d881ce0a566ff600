//! Numbers as text, fast enough for a hundred million rows.

use crate::grid::{Cost, DistanceType, Length};
use crate::table::{millionths, real_length};

const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// The four digits of each number below 10,000, the first in the lowest byte.
static FOUR_DIGITS: [u32; 10_000] = {
    let (mut table, mut n) = ([0; 10_000], 0);
    while n < 10_000 {
        table[n as usize] = (n / 1000) | ((n / 100 % 10) << 8) | ((n / 10 % 10) << 16) | ((n % 10) << 24);
        n += 1;
    }
    table
};

#[inline(always)]
fn eight_digits(number: u32) -> u64 {
    u64::from(FOUR_DIGITS[number as usize / 10_000]) | u64::from(FOUR_DIGITS[number as usize % 10_000]) << 32
}

/// A short text on the stack. Each piece goes in with one store of fixed size, where any other copy is a call.
pub(super) struct Digits<'a> {
    bytes: &'a mut [u8; Digits::CAPACITY],
    length: usize,
}

impl<'a> Digits<'a> {
    /// Room for two numbers and a word, and for the overhang of the last store.
    pub const CAPACITY: usize = 80;

    #[inline(always)]
    pub fn new(bytes: &'a mut [u8; Digits::CAPACITY]) -> Self {
        Self { bytes, length: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }

    /// Appends the first `length` of `bytes`.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, bytes: [u8; N], length: usize) {
        self.bytes[self.length % 64..][..N].copy_from_slice(&bytes);
        self.length += length;
    }

    #[inline(always)]
    pub fn number(&mut self, number: u64) {
        if let Some(&digits) = usize::try_from(number).ok().and_then(|number| FOUR_DIGITS.get(number)) {
            let leading_zeros = (digits | 1 << 24).trailing_zeros() & !7;
            self.push(((digits | ZEROS as u32) >> leading_zeros).to_le_bytes(), 4 - leading_zeros as usize / 8);
        } else if number < 100_000_000 {
            let digits = eight_digits(number as u32);
            let leading_zeros = (digits | 1 << 56).trailing_zeros() & !7;
            self.push(((digits | ZEROS) >> leading_zeros).to_le_bytes(), 8 - leading_zeros as usize / 8);
        } else {
            self.length += long_number(number, &mut self.bytes[self.length..]);
        }
    }

    #[inline(always)]
    pub fn integer(&mut self, integer: i64) {
        self.push(*b"-", usize::from(integer < 0));
        self.number(integer.unsigned_abs());
    }

    /// Six decimals, or -1. The length must be [short](is_short_length).
    #[inline(always)]
    pub fn length(&mut self, length: f64) {
        if length < 0.0 {
            return self.push(*b"-1", 2);
        }
        let millionths = millionths(length);
        self.number(millionths / 1_000_000);
        let decimals = (eight_digits((millionths % 1_000_000) as u32) | ZEROS) >> 16;
        self.push((decimals << 8 | u64::from(b'.')).to_le_bytes(), 7);
    }
}

/// Whether `length` is -1, or small enough for a float to count its millionths. Every count of steps is.
#[inline(always)]
pub(super) fn is_short_length(length: f64) -> bool {
    (length == -1.0) | (0.0..9e9).contains(&length)
}

#[cold]
fn long_number(number: u64, out: &mut [u8]) -> usize {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number).as_bytes();
    out[..digits.len()].copy_from_slice(digits);
    digits.len()
}

/// Appends what `write` makes of each item, a block of items at a time.
#[inline(always)]
pub(super) fn push_each<T>(
    out: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Digits, T),
) {
    const BLOCK_BYTES: usize = 512;
    let (mut block, mut length) = ([0; BLOCK_BYTES + Digits::CAPACITY], 0);
    for item in items {
        let mut digits = Digits::new(block[length..].first_chunk_mut().expect("the block has room"));
        write(&mut digits, item);
        length += digits.len();
        if length > BLOCK_BYTES {
            out.extend_from_slice(&block[..std::mem::take(&mut length)]);
        }
    }
    out.extend_from_slice(&block[..length]);
}

#[inline(always)]
pub(super) fn push_one(out: &mut Vec<u8>, write: impl FnOnce(&mut Digits)) {
    let start = out.len();
    out.extend_from_slice(&[0; Digits::CAPACITY]);
    let mut digits = Digits::new(out.last_chunk_mut().expect("just added"));
    write(&mut digits);
    let end = start + digits.len();
    out.truncate(end);
}

/// A finite float in the fewest digits that give it back, with a point or an exponent.
pub(super) fn push_real(out: &mut Vec<u8>, value: f64) {
    serde_json::to_writer(out, &value).expect("a vector takes any bytes");
}

/// One distance, as a column of that type is written.
pub(crate) fn push_distance(out: &mut Vec<u8>, distance: Option<impl Into<Cost>>, distance_type: DistanceType) {
    let cost = distance.map(Into::into);
    match cost.filter(|_| distance_type == DistanceType::Float64).map(real_length) {
        None => push_one(out, |digits| digits.integer(i64::of(cost))),
        Some(length) if is_short_length(length) => push_one(out, |digits| digits.length(length)),
        Some(length) => out.extend_from_slice(format!("{length:.6}").as_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_the_standard_library_prints_them() {
        for number in (0..19).flat_map(|power| [10_u64.pow(power) - 1, 10_u64.pow(power), 7 * 10_u64.pow(power) / 3]) {
            let mut out = Vec::new();
            push_one(&mut out, |digits| digits.number(number));
            assert_eq!(out, number.to_string().as_bytes());
        }
    }
}
