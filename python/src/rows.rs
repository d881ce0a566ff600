//! Generated mazes, gathered in buffers that numpy then takes over.

use std::collections::TryReserveError;
use std::ops::Range;

use numpy::PyArray1;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::results;
use crate::dataset::{Columns, Item, Values};
use crate::grid::Lists;

pub(super) struct Rows {
    count: usize,
    arrays: Vec<(&'static str, Item, Buffer)>,
}

enum Buffer {
    U8(Vec<u8>),
    I32(Vec<i32>),
    F64(Vec<f64>),
    Text(Lists<u8>),
}

fn numbers_in(item: Item) -> usize {
    item.shape(1).iter().product()
}

impl Rows {
    /// No rows yet, with the arrays of `columns`.
    pub fn like(columns: &Columns) -> Self {
        let buffer = |values| match values {
            Values::U8(_) => Buffer::U8(Vec::new()),
            Values::I32(_) => Buffer::I32(Vec::new()),
            Values::F64(_) => Buffer::F64(Vec::new()),
            Values::Text(_) => Buffer::Text(Lists::default()),
        };
        Self {
            count: 0,
            arrays: columns.arrays().map(|array| (array.name, array.item, buffer(array.values))).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn reserve(&mut self, rows: usize) -> Result<(), TryReserveError> {
        self.arrays.iter_mut().try_for_each(|(_, item, buffer)| {
            let numbers = rows.saturating_mul(numbers_in(*item));
            match buffer {
                Buffer::U8(buffer) => buffer.try_reserve_exact(numbers),
                Buffer::I32(buffer) => buffer.try_reserve_exact(numbers),
                Buffer::F64(buffer) => buffer.try_reserve_exact(numbers),
                Buffer::Text(_) => Ok(()),
            }
        })
    }

    pub fn extend(&mut self, columns: &Columns, rows: Range<usize>) {
        self.count += rows.len();
        for ((_, item, buffer), array) in self.arrays.iter_mut().zip(columns.arrays()) {
            let numbers = rows.start * numbers_in(*item)..rows.end * numbers_in(*item);
            match (buffer, array.values) {
                (Buffer::U8(buffer), Values::U8(values)) => buffer.extend_from_slice(&values[numbers]),
                (Buffer::I32(buffer), Values::I32(values)) => buffer.extend_from_slice(&values[numbers]),
                (Buffer::F64(buffer), Values::F64(values)) => buffer.extend_from_slice(&values[numbers]),
                (Buffer::Text(buffer), Values::Text(texts)) => rows.clone().for_each(|row| {
                    buffer.items.extend_from_slice(texts.get(row));
                    buffer.close();
                }),
                _ => unreachable!("all the columns of a run have the same types"),
            }
        }
    }

    pub fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let dict = PyDict::new(py);
        for (name, item, buffer) in self.arrays {
            let flat = match buffer {
                Buffer::U8(buffer) => PyArray1::from_vec(py, buffer).into_any(),
                Buffer::I32(buffer) => PyArray1::from_vec(py, buffer).into_any(),
                Buffer::F64(buffer) => PyArray1::from_vec(py, buffer).into_any(),
                Buffer::Text(texts) => results::texts(py, texts.iter()),
            };
            dict.set_item(name, flat.call_method1(intern!(py, "reshape"), (item.shape(self.count),))?)?;
        }
        Ok(dict)
    }
}
