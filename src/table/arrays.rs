//! Arrow arrays from plain vectors, with no copy.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int32Type, Int64Type, UInt8Type};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, FixedSizeListArray, ListArray, PrimitiveArray, RecordBatch, StringArray,
};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::Field;

use crate::error::Error;
use crate::grid::{Cost, Distance, DistanceType, Length};

/// A type that columns of numbers are made of.
pub trait Number: ArrowNativeType {
    /// Arrow's name for it.
    type Arrow: ArrowPrimitiveType<Native = Self>;
}

macro_rules! impl_number {
    ($($native:ty => $arrow:ty),+) => { $(impl Number for $native { type Arrow = $arrow; })+ };
}
impl_number!(u8 => UInt8Type, i32 => Int32Type, i64 => Int64Type, f32 => Float32Type, f64 => Float64Type);

/// An array of `values`.
pub fn numbers<T: Number>(values: Vec<T>) -> ArrayRef {
    numbers_where(values, None)
}

/// An array of `values`, with a null wherever `present` has no bit.
pub(super) fn numbers_where<T: Number>(values: Vec<T>, present: Option<NullBuffer>) -> ArrayRef {
    Arc::new(PrimitiveArray::<T::Arrow>::new(values.into(), present))
}

/// An array whose every row is a block of `values` with this shape, in C order.
///
/// # Panics
///
/// If `values` is not a whole number of such blocks.
pub fn shaped(values: ArrayRef, shape: &[usize]) -> ArrayRef {
    shape.iter().rev().fold(values, |items, &side| {
        let side = side.try_into().expect("a side is below 2^31");
        Arc::new(FixedSizeListArray::new(item_field(&items), side, items, None))
    })
}

/// The numbers of a column that is plain or [`shaped`], in C order.
pub(crate) fn flat_values<'a, T: Number>(table: &'a RecordBatch, name: &str) -> &'a [T] {
    let mut array = &table[name];
    while let Some(list) = array.as_fixed_size_list_opt() {
        array = list.values();
    }
    array.as_primitive::<T::Arrow>().values()
}

/// An array whose rows take `lengths` of `items` in turn, with a null wherever `present` has no bit.
pub(crate) fn lists(
    items: ArrayRef,
    lengths: impl IntoIterator<Item = usize>,
    present: Option<NullBuffer>,
) -> Result<ArrayRef, Error> {
    Ok(Arc::new(ListArray::new(item_field(&items), offsets(items.len(), lengths)?, items, present)))
}

/// An array whose rows take `lengths` of `bytes` in turn. Bytes that are not UTF-8 become U+FFFD.
pub fn texts(bytes: Vec<u8>, lengths: impl IntoIterator<Item = usize>) -> Result<ArrayRef, Error> {
    texts_in(Buffer::from_vec(bytes), lengths)
}

pub(crate) fn texts_in(bytes: Buffer, lengths: impl IntoIterator<Item = usize>) -> Result<ArrayRef, Error> {
    let offsets = offsets(bytes.len(), lengths)?;
    Ok(Arc::new(StringArray::try_new(offsets.clone(), bytes.clone(), None).unwrap_or_else(|_| {
        let text = |&[start, end]: &[i32; 2]| String::from_utf8_lossy(&bytes[start as usize..end as usize]);
        StringArray::from_iter_values(offsets.array_windows().map(text))
    })))
}

fn item_field(items: &ArrayRef) -> Arc<Field> {
    Arc::new(Field::new_list_field(items.data_type().clone(), false))
}

pub(super) fn offsets(total: usize, lengths: impl IntoIterator<Item = usize>) -> Result<OffsetBuffer<i32>, Error> {
    match i32::try_from(total) {
        Ok(_) => Ok(OffsetBuffer::from_lengths(lengths)),
        Err(_) => Err(Error::unusable("the output", "one value has 2^31 items or more; leave out that column")),
    }
}

/// An array of distances that fit their type. -1 is no path.
#[inline]
pub(crate) fn distances_of(
    distances: impl Iterator<Item = Option<impl Into<Cost>>>,
    distance_type: DistanceType,
    present: Option<NullBuffer>,
) -> ArrayRef {
    let costs = distances.map(|distance| distance.map(Into::into));
    let steps = |cost: Option<Cost>| cost.and_then(Cost::distance).map_or(-1, |distance| distance.unit.cast_signed());
    match distance_type {
        DistanceType::Int32 => numbers_where(costs.map(steps).collect(), present),
        DistanceType::Int64 => numbers_where(costs.map(i64::of).collect(), present),
        DistanceType::Float64 => numbers_where(costs.map(|cost| cost.map_or(-1.0, real_length)).collect(), present),
    }
}

/// `cost` as the float that a column holds.
#[inline(always)]
pub(crate) fn real_length(cost: Cost) -> f64 {
    cost.distance().map_or_else(|| cost.to_f64(), octile_length)
}

/// A length that is not negative, rounded to six decimals.
#[inline(always)]
pub(crate) fn millionths(length: f64) -> u64 {
    (length * 1e6 + 0.5) as i64 as u64
}

/// `distance` as a float that rounds to its true six decimals. Where the true length is very near to halfway between
/// two of those, the usual sum may fall on the wrong side, and is moved across in its last bits.
#[inline(always)]
fn octile_length(distance: Distance) -> f64 {
    /// A float this large has no fraction, so adding it rounds.
    const ROUNDER: f64 = (1_u64 << 52) as f64;
    let length = distance.to_f64();
    let (scaled, most_error) = (length * 1e6, length * 1e-9);
    let is_clear = (scaled + ROUNDER - ROUNDER - scaled).abs() < 0.5 - most_error;
    if is_clear { length } else { moved_across(distance) }
}

#[cold]
fn moved_across(distance: Distance) -> f64 {
    /// A million times √2, with 42 bits after the point.
    const ROOT: u128 = (2_000_000_000_000_u128 << 84).isqrt();
    let diagonals = ((u128::from(distance.diagonal) * ROOT + (1 << 41)) >> 42) as u64;
    let (exact, mut length) = (u64::from(distance.unit) * 1_000_000 + diagonals, distance.to_f64());
    while millionths(length) < exact {
        length = length.next_up();
    }
    while millionths(length) > exact {
        length = length.next_down();
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn octile_lengths_round_to_their_true_six_decimals() {
        let mut moved = 0;
        for diagonal in 0..400_000 {
            let distance = Distance { unit: diagonal % 7 * 100_000, diagonal };
            let tenths_of_millionths = (2 * u128::from(diagonal).pow(2) * 10_u128.pow(14)).isqrt();
            let exact = (tenths_of_millionths + 5) / 10 + u128::from(distance.unit) * 1_000_000;
            let length = octile_length(distance);
            assert_eq!(u128::from(millionths(length)), exact);
            assert!((length - distance.to_f64()).abs() <= length * 1e-15);
            moved += u32::from(length != distance.to_f64());
        }
        assert!(moved > 0, "some of these lengths are near halfway");
    }
}
