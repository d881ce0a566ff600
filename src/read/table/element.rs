//! Binary numbers of any type, as numpy and Arrow hold them.

use std::io::Write;

use npyz::half::f16;
use npyz::{Endianness, TypeChar, TypeStr};

use crate::read::values::whole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::read) enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// The type of an array's numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::read) struct Element {
    pub class: Class,
    pub bytes: usize,
    pub is_big_endian: bool,
}

impl Element {
    pub const BYTE: Self = Self { class: Class::Unsigned, bytes: 1, is_big_endian: false };

    /// Nothing, if no number of this class has this size.
    pub fn new(class: Class, bytes: usize, is_big_endian: bool) -> Option<Self> {
        let is_known = matches!(bytes, 2 | 4 | 8) || bytes == 1 && class != Class::Float;
        is_known.then_some(Self { class, bytes, is_big_endian: is_big_endian && bytes > 1 })
    }

    /// The number that numpy calls `name`, if that is one.
    pub fn of(name: &TypeStr) -> Option<Self> {
        let class = match name.type_char() {
            TypeChar::Bool => Class::Bool,
            TypeChar::Int => Class::Signed,
            TypeChar::Uint => Class::Unsigned,
            TypeChar::Float => Class::Float,
            _ => return None,
        };
        Self::new(class, name.num_bytes()?, name.endianness() == Endianness::Big)
    }

    pub fn is_whole(self) -> bool {
        self.class != Class::Float
    }

    /// The type itself, for a temporary file.
    pub fn to_bytes(self) -> [u8; 3] {
        [self.class as u8, self.bytes as u8, self.is_big_endian.into()]
    }

    pub fn from_bytes([class, bytes, is_big_endian]: [u8; 3]) -> Self {
        let class = [Class::Bool, Class::Signed, Class::Unsigned, Class::Float][usize::from(class)];
        Self { class, bytes: bytes.into(), is_big_endian: is_big_endian == 1 }
    }

    pub fn largest_byte(self) -> u8 {
        if (self.class, self.bytes) == (Class::Signed, 1) { i8::MAX as u8 } else { u8::MAX }
    }

    /// The bits of the number that opens `item`. A signed one is extended with its sign.
    #[inline(always)]
    fn bits(self, item: &[u8]) -> u64 {
        let mut word = [0; 8];
        match self.bytes {
            1 => word[0] = item[0],
            2 => word[..2].copy_from_slice(&item[..2]),
            4 => word[..4].copy_from_slice(&item[..4]),
            _ => word.copy_from_slice(&item[..8]),
        }
        let unused = 64 - 8 * self.bytes;
        let high = if self.is_big_endian { u64::from_be_bytes(word) } else { u64::from_le_bytes(word) << unused };
        if self.class == Class::Signed { (high as i64 >> unused) as u64 } else { high >> unused }
    }

    #[inline(always)]
    pub fn value(self, item: &[u8]) -> f64 {
        let bits = self.bits(item);
        match (self.class, self.bytes) {
            // Pillow's arrays hold 255 for true.
            (Class::Bool, _) => u8::from(bits != 0).into(),
            (Class::Signed, _) => bits as i64 as f64,
            (Class::Unsigned, _) => bits as f64,
            (Class::Float, 2) => f16::from_bits(bits as u16).into(),
            (Class::Float, 4) => f32::from_bits(bits as u32).into(),
            (Class::Float, _) => f64::from_bits(bits),
        }
    }

    /// The nearest value that a float of this type can hold. Other types round nothing.
    pub fn nearest(self, value: f64) -> f64 {
        match (self.class, self.bytes) {
            (Class::Float, 2) => f16::from_f64(value).into(),
            (Class::Float, 4) => (value as f32).into(),
            _ => value,
        }
    }

    /// The number as an integer, if it is of such a type and is not negative.
    #[inline(always)]
    pub fn exact(self, item: &[u8]) -> Option<u64> {
        let bits = self.bits(item);
        (self.class == Class::Unsigned || self.class == Class::Signed && bits as i64 >= 0).then_some(bits)
    }

    /// All of `items`, if every one is a whole number that fits.
    pub fn whole_numbers(self, items: &[u8]) -> Option<Vec<u32>> {
        /// The most common types get loops with no branch, which become vectors.
        fn narrow<const N: usize>(items: &[u8], widen: impl Fn([u8; N]) -> i64) -> Option<Vec<u32>> {
            let numbers = || items.as_chunks().0.iter().map(|&item| widen(item));
            (numbers().fold(0, |bits, number| bits | number) >> 32 == 0)
                .then(|| numbers().map(|number| number as u32).collect())
        }
        match (self.class, self.bytes, self.is_big_endian) {
            (Class::Signed, 4, false) => narrow(items, |item| i32::from_le_bytes(item).into()),
            (Class::Signed, 8, false) => narrow(items, i64::from_le_bytes),
            _ => items.chunks_exact(self.bytes).map(|item| whole(self.value(item))).collect(),
        }
    }

    /// Appends the number in the fewest digits that give it exactly.
    pub fn write(self, item: &[u8], out: &mut Vec<u8>) {
        match self.class {
            Class::Signed => out.extend(itoa::Buffer::new().format(self.bits(item) as i64).bytes()),
            Class::Unsigned => out.extend(itoa::Buffer::new().format(self.bits(item)).bytes()),
            Class::Bool | Class::Float if self.bytes < 8 => _ = write!(out, "{}", self.value(item) as f32),
            Class::Bool | Class::Float => _ = write!(out, "{}", self.value(item)),
        }
    }

    /// The bytes of a small whole number, at the start of a word.
    pub fn encode(self, value: u8) -> [u8; 8] {
        let bits = match (self.class, self.bytes) {
            (Class::Float, 2) => f16::from(value).to_bits().into(),
            (Class::Float, 4) => f32::from(value).to_bits().into(),
            (Class::Float, _) => f64::from(value).to_bits(),
            _ => u64::from(value),
        };
        if self.is_big_endian { (bits << (64 - 8 * self.bytes)).to_be_bytes() } else { bits.to_le_bytes() }
    }
}
