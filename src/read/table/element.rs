//! Binary numbers of any type, as numpy and Arrow hold them.

use std::io::Write;

use npyz::half::f16;
use npyz::{Endianness, TypeChar, TypeStr};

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

    /// Copies each `step`th number of `items` to `out`, and returns whether all were whole and fitted.
    #[inline]
    pub fn copy_whole<'a>(self, items: &[u8], step: usize, out: impl Iterator<Item = &'a mut u32>) -> bool {
        #[inline(always)]
        fn copy<'a>(element: Element, items: &[u8], step: usize, out: impl Iterator<Item = &'a mut u32>) -> bool {
            out.zip(items.chunks(step * element.bytes)).fold(true, |are_whole, (out, item)| {
                let bits = element.bits(item);
                *out = if element.class == Class::Float { element.value(item) as u32 } else { bits as u32 };
                let is_float = matches!(element.class, Class::Float | Class::Bool);
                are_whole & if is_float { f64::from(*out) == element.value(item) } else { bits >> 32 == 0 }
            })
        }
        // The two most common types get loops of their own.
        match self {
            Self { class: Class::Signed, bytes: 4, is_big_endian: false } => {
                copy(Self { class: Class::Signed, bytes: 4, is_big_endian: false }, items, step, out)
            }
            Self { class: Class::Signed, bytes: 8, is_big_endian: false } => {
                copy(Self { class: Class::Signed, bytes: 8, is_big_endian: false }, items, step, out)
            }
            _ => copy(self, items, step, out),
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
