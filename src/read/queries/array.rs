//! Queries as a numpy array of shape `(Q, 4)`.

use std::ops::Range;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::QueryRows;
use super::fields::coordinate;
use crate::grid::{Point, Query};
use crate::read::Cause;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

#[derive(Clone, Copy)]
pub(super) struct Array {
    pub rows: usize,
    /// Whether each column is stored whole, one after another.
    pub by_column: bool,
    kind: TypeChar,
    size: usize,
    big_endian: bool,
}

impl Array {
    /// The array whose file starts with `head`, and the length of its header.
    pub fn detect(head: &[u8]) -> Result<(Self, usize), String> {
        let mut rest = head;
        let header = NpyHeader::from_reader(&mut rest).map_err(|error| error.to_string())?;
        let (&[rows, 4], DType::Plain(element)) = (header.shape(), header.dtype()) else {
            return Err(format!("an array of queries has the shape (Q, 4), but this has {:?}", header.shape()));
        };
        let (kind, size) = (element.type_char(), element.size_field() as usize);
        if !matches!((kind, size), (TypeChar::Int | TypeChar::Uint, 1 | 2 | 4 | 8) | (TypeChar::Float, 4 | 8)) {
            return Err(format!("an array of queries holds integers, but this holds {element}"));
        }
        let rows = usize::try_from(rows)
            .ok()
            .filter(|rows| rows.checked_mul(32).is_some())
            .ok_or("the array claims too many rows")?;
        let array = Self {
            rows,
            by_column: header.order() == Order::Fortran,
            kind,
            size,
            big_endian: element.endianness() == Endianness::Big,
        };
        Ok((array, head.len() - rest.len()))
    }

    pub fn row_bytes(self) -> usize {
        4 * self.size
    }

    /// Reads some rows. `bytes` holds only those, unless the array is stored by column.
    pub fn read(self, bytes: &[u8], range: Range<usize>, rows: &mut QueryRows) {
        let (first, row_step, column_step) = if self.by_column { (range.start, 1, self.rows) } else { (0, 4, 1) };
        for row in 0..range.len() {
            let values: [f64; 4] = std::array::from_fn(|column| {
                self.value(&bytes[(first + row * row_step + column * column_step) * self.size..])
            });
            match values.map(coordinate) {
                [Some(a), Some(b), Some(c), Some(d)] => {
                    rows.queries.push(Query { source: Point::new(a, b), target: Point::new(c, d) })
                }
                _ => rows.push_fault(
                    Cause::Other(format!("the row is {values:?}; give whole numbers, counted from 0")).at(row),
                ),
            }
        }
    }

    #[inline(always)]
    fn value(self, bytes: &[u8]) -> f64 {
        let word =
            bytes.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)));
        let spare = 64 - 8 * self.size;
        // The element, in the high bits.
        let bits = if self.big_endian { u64::from_be_bytes(word) } else { u64::from_le_bytes(word) << spare };
        match (self.kind, self.size) {
            (TypeChar::Float, 4) => f32::from_bits((bits >> 32) as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(bits),
            (TypeChar::Int, _) => (bits as i64 >> spare) as f64,
            _ => (bits >> spare) as f64,
        }
    }
}
