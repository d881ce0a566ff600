//! The user's own columns, which are carried from the input to the results.

use std::io;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{Array, ArrayRef};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, Field, FieldRef};

use super::rows::RowReader;
use crate::error::message;
use crate::read::fault::{refusal, unusable};

/// Where each of the columns to `keep` is among `names`.
pub(super) fn find(keep: &[String], names: &[String]) -> io::Result<Vec<usize>> {
    let place = |wanted: &String| {
        let exact = names.iter().position(|name| name == wanted);
        exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted))).ok_or_else(|| {
            let names = &names[..names.len().min(12)];
            refusal(message! { [Keep] " names {wanted:?}, but the columns are {names:?}" })
        })
    };
    keep.iter().map(place).collect()
}

/// The field for a kept column. Its type is one that every writer and every later batch can take.
pub(super) fn field(name: &str, data_type: &DataType) -> FieldRef {
    match data_type {
        DataType::Dictionary(_, values) => field(name, values),
        DataType::Null | DataType::Utf8View | DataType::LargeUtf8 => Field::new(name, DataType::Utf8, true).into(),
        DataType::BinaryView | DataType::LargeBinary => Field::new(name, DataType::Binary, true).into(),
        other => Field::new(name, other.clone(), true).into(),
    }
}

/// The type of each of `count` kept keys of JSON, from the first records. Nothing for a key that has no value there.
pub(super) fn json_types(mut head: RowReader, count: usize) -> Vec<Option<DataType>> {
    let mut types = vec![None::<DataType>; count];
    while count > 0 && head.read().is_some() {
        for (column, seen) in types.iter_mut().enumerate() {
            let Some((text, first)) = head.kept_text(column) else { continue };
            let text = str::from_utf8(text).unwrap_or_default();
            let found = match first {
                b't' | b'f' => DataType::Boolean,
                b'-' | b'0'..=b'9' if text.parse::<i64>().is_ok() => DataType::Int64,
                b'-' | b'0'..=b'9' if text.contains(['.', 'e', 'E']) => DataType::Float64,
                _ => DataType::Utf8,
            };
            *seen = Some(match seen.take() {
                Some(earlier) if earlier.is_numeric() && found.is_numeric() && earlier != found => DataType::Float64,
                Some(earlier) if earlier != found => DataType::Utf8,
                _ => found,
            });
        }
    }
    types
}

/// The kept columns of a job, with a row for each record and the types of `fields`.
pub(in crate::read) fn read(mut rows: RowReader, fields: &[FieldRef]) -> io::Result<Vec<ArrayRef>> {
    let arrays = rows.kept_arrays().unwrap_or_else(|| {
        let mut columns: Vec<_> = fields.iter().map(|_| StringBuilder::new()).collect();
        while rows.read().is_some() {
            for (kept, column) in columns.iter_mut().enumerate() {
                column.append_option(rows.kept_text(kept).map(|(text, _)| String::from_utf8_lossy(text)));
            }
        }
        Ok(columns.iter_mut().map(|column| Arc::new(column.finish()) as ArrayRef).collect())
    })?;
    arrays.iter().zip(fields).map(|(array, field)| convert(array, field)).collect()
}

/// A later part of a folder may have another type, which is taken only if no value changes.
fn convert(array: &ArrayRef, field: &Field) -> io::Result<ArrayRef> {
    let (from, to) = (array.data_type(), field.data_type());
    let cast = |array: &dyn Array, to| cast_with_options(array, to, &CastOptions { safe: false, ..Default::default() });
    let is_exact = |converted: &ArrayRef| {
        from == to || !from.is_primitive() || cast(converted, from).is_ok_and(|back| back.as_ref() == array.as_ref())
    };
    cast(array, to).ok().filter(is_exact).ok_or_else(|| {
        let name = field.name();
        unusable(format_args!("the kept column {name:?} starts as {to}, but has other values here; give it one type"))
    })
}
