//! Queries as a numpy array of shape `(Q, 4)`.

use std::io;

use super::QueryRows;
use super::fields::coordinate;
use crate::grid::{Point, Query};
use crate::read::Cause;
use crate::read::chunks::Chunks;
use crate::read::format::unusable;
use crate::read::table::{Array, Element};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn open(chunks: Chunks) -> io::Result<(Array, Element)> {
    let mut array = Array::open(chunks)?;
    if !matches!(array.shape[..], [_, 4]) {
        return Err(unusable(format_args!("an array of queries has the shape (Q, 4), but this has {:?}", array.shape)));
    }
    array.check_length()?;
    array.element().map(|element| (array, element))
}

/// A fault's offset is its row.
pub(super) fn read(element: Element, bytes: &[u8], rows: &mut QueryRows) {
    for (row, items) in bytes.chunks_exact(4 * element.bytes).enumerate() {
        let values: [f64; 4] = std::array::from_fn(|i| element.value(&items[i * element.bytes..][..element.bytes]));
        match values.map(coordinate) {
            [Some(a), Some(b), Some(c), Some(d)] => {
                rows.queries.push(Query { source: Point::new(a, b), target: Point::new(c, d) })
            }
            _ => rows
                .push_fault(Cause::other(format!("the row is {values:?}; give whole numbers, counted from 0")).at(row)),
        }
    }
}
