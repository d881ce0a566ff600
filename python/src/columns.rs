//! From the library's tables to a dict of numpy arrays.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{Array, ArrayRef, RecordBatch, make_array, new_empty_array};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, TimeUnit};
use mazemill::table::{Column, Style, dense};
use mazemill::{Error, Keyword};
use numpy::PyArray1;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PySlice, PyString};
use pyo3::{IntoPyObjectExt, intern};

use crate::Object;
use crate::errors::exception;
use crate::results;

/// The types that lie alike in Arrow and in numpy, once a bool is a byte.
pub(crate) const DTYPES: [(DataType, &str); 16] = [
    (DataType::Boolean, "bool"),
    (DataType::Int8, "int8"),
    (DataType::Int16, "int16"),
    (DataType::Int32, "int32"),
    (DataType::Int64, "int64"),
    (DataType::UInt8, "uint8"),
    (DataType::UInt16, "uint16"),
    (DataType::UInt32, "uint32"),
    (DataType::UInt64, "uint64"),
    (DataType::Float16, "float16"),
    (DataType::Float32, "float32"),
    (DataType::Float64, "float64"),
    (DataType::Timestamp(TimeUnit::Second, None), "datetime64[s]"),
    (DataType::Timestamp(TimeUnit::Millisecond, None), "datetime64[ms]"),
    (DataType::Timestamp(TimeUnit::Microsecond, None), "datetime64[us]"),
    (DataType::Timestamp(TimeUnit::Nanosecond, None), "datetime64[ns]"),
];

/// Gathers the batches of one table without the GIL, in buffers that numpy then takes over.
#[derive(Clone)]
pub(crate) struct Columns {
    rows: usize,
    columns: Vec<(FieldRef, Gathered)>,
}

#[derive(Clone)]
enum Gathered {
    /// Numbers are copied as they come, so that a batch's memory is used again for the next.
    Numbers(Block),
    Others(Vec<ArrayRef>),
}

impl Columns {
    /// No rows yet.
    pub fn new(schema: &Schema) -> Self {
        let gathered = |field: &FieldRef| {
            // Whether a user's own column has nulls, and so what its type is in numpy, shows only at the end.
            let block = Block::like(field).filter(|_| Style::of(field) != Style::Kept);
            let none = || Gathered::Others(vec![new_empty_array(field.data_type())]);
            (Arc::clone(field), block.map_or_else(none, Gathered::Numbers))
        };
        Self { rows: 0, columns: schema.fields().iter().map(gathered).collect() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Makes room for `rows` rows, or raises `MemoryError` with `advice`.
    pub fn reserve(&mut self, rows: usize, advice: &str) -> PyResult<()> {
        for (_, gathered) in &mut self.columns {
            if let Gathered::Numbers(block) = gathered {
                let reserved = block.bytes.try_reserve_exact(rows.saturating_mul(block.row_bytes));
                reserved.map_err(|_| PyMemoryError::new_err(format!("no room for {rows} rows; {advice}")))?;
            }
        }
        Ok(())
    }

    pub fn push(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        self.rows += batch.num_rows();
        for ((field, gathered), array) in self.columns.iter_mut().zip(batch.columns()) {
            match gathered {
                Gathered::Numbers(block) => block.push(field, array)?,
                Gathered::Others(arrays) => arrays.push(Arc::clone(array)),
            }
        }
        Ok(())
    }

    /// A `mazemill.Table`.
    pub fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        static TABLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let table = TABLE.import(py, "mazemill._table", "Table")?.call0()?.cast_into::<PyDict>()?;
        for (field, gathered) in self.columns {
            let array = match gathered {
                Gathered::Numbers(block) => block.into_numpy(py)?,
                Gathered::Others(arrays) => to_numpy(py, &field, arrays)?,
            };
            table.set_item(field.name(), array)?;
        }
        Ok(table)
    }
}

/// The numbers of a column, in C order.
#[derive(Clone)]
struct Block {
    dtype: &'static str,
    /// The first side counts rows.
    shape: Vec<usize>,
    row_bytes: usize,
    bytes: Vec<u8>,
}

impl Block {
    /// An empty block, if the column is of numbers.
    fn like(field: &Field) -> Option<Self> {
        let (values, shape) = dense(field, &new_empty_array(field.data_type())).ok()?;
        let &(_, dtype) = DTYPES.iter().find(|(known, _)| known == values.data_type())?;
        let row_bytes = shape[1..].iter().product::<usize>() * values.data_type().primitive_width().unwrap_or(1);
        Some(Self { dtype, shape, row_bytes, bytes: Vec::new() })
    }

    fn push(&mut self, field: &Field, array: &ArrayRef) -> Result<(), Error> {
        let (values, _) = dense(field, array)?;
        self.shape[0] += array.len();
        match values.data_type().primitive_width() {
            Some(width) => {
                let data = values.to_data();
                self.bytes.extend_from_slice(&data.buffers()[0][data.offset() * width..][..data.len() * width]);
            }
            None => self.bytes.extend(values.as_boolean().values().iter().map(u8::from)),
        }
        Ok(())
    }

    fn into_numpy(self, py: Python<'_>) -> PyResult<Object<'_>> {
        let numbers = PyArray1::from_vec(py, self.bytes).call_method1(intern!(py, "view"), (self.dtype,))?;
        if self.shape.len() == 1 { Ok(numbers) } else { numbers.call_method1(intern!(py, "reshape"), (self.shape,)) }
    }
}

/// One numpy array from the pieces of a column, of which there is at least one.
fn to_numpy<'py>(py: Python<'py>, field: &Field, arrays: Vec<ArrayRef>) -> PyResult<Object<'py>> {
    let has_no_gaps = field.data_type().is_floating() || arrays.iter().all(|array| array.null_count() == 0);
    if let Some(mut block) = Block::like(field).filter(|_| has_no_gaps) {
        arrays.iter().try_for_each(|array| block.push(field, array)).map_err(exception)?;
        return block.into_numpy(py);
    }
    if Style::of(field) == Style::Padded {
        return padded(py, &arrays);
    }
    if Style::of(field) != Style::Kept && arrays[0].as_dictionary_opt::<Int8Type>().is_some() {
        return words(py, &arrays);
    }
    let mut objects = Vec::with_capacity(arrays.iter().map(|array| array.len()).sum());
    for array in arrays {
        py.check_signals()?;
        // A path that is missing has no cells.
        let is_path = field.name() == Column::Path.word() && Style::of(field) != Style::Kept;
        push_objects(py, &if is_path { without_nulls(&array)? } else { array }, &mut objects)?;
    }
    Ok(PyArray1::from_vec(py, objects).into_any())
}

/// Lists of `int32` as one matrix, each filled with -1 to the length of the longest.
fn padded<'py>(py: Python<'py>, arrays: &[ArrayRef]) -> PyResult<Object<'py>> {
    let rows = Vec::from_iter(arrays.iter().map(|array| array.as_list::<i32>()).flat_map(|lists| {
        let numbers = lists.values().as_primitive::<Int32Type>().values();
        lists.offsets().array_windows().map(|&[start, end]| &numbers[start as usize..end as usize])
    }));
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let mut matrix = vec![-1; rows.len() * width];
    matrix.chunks_mut(width.max(1)).zip(&rows).for_each(|(out, row)| out[..row.len()].copy_from_slice(row));
    PyArray1::from_vec(py, matrix).call_method1(intern!(py, "reshape"), (rows.len(), width))
}

/// A column of a few known words, as numpy's own text, which is as wide as the longest word that occurs.
fn words<'py>(py: Python<'py>, arrays: &[ArrayRef]) -> PyResult<Object<'py>> {
    let dictionaries = Vec::from_iter(arrays.iter().map(|array| array.as_dictionary::<Int8Type>()));
    let keys = Vec::from_iter(dictionaries.iter().map(|words| &words.keys().values()[..])).concat();
    let words = dictionaries[dictionaries.len() - 1].values().as_string::<i32>();
    let words = (0..).zip(words).map(|(key, word)| word.filter(|_| keys.contains(&key)).unwrap_or_default());
    py.import("numpy")?.call_method1("array", (Vec::from_iter(words), "U"))?.get_item(PyArray1::from_vec(py, keys))
}

/// Appends an object for each row: a dict for a struct, a list for a list of those, an array for any other list, and
/// `None` for a null. A value that numpy has no type for, such as a decimal, becomes its text.
fn push_objects(py: Python<'_>, array: &ArrayRef, objects: &mut Vec<Py<PyAny>>) -> PyResult<()> {
    let cast = |to: DataType| arrow_cast::cast(array, &to).map_err(arrow_exception);
    let first = objects.len();
    match array.data_type() {
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            let lists = cast(DataType::LargeList(Arc::clone(item)))?;
            let lists = lists.as_list::<i64>();
            let items = to_numpy(py, item, vec![Arc::clone(lists.values())])?;
            for &[start, end] in lists.value_offsets().array_windows() {
                let list = items.get_item(PySlice::new(py, start as isize, end as isize, 1))?;
                let has_dicts = matches!(item.data_type(), DataType::Struct(_));
                objects.push(if has_dicts { list.call_method0(intern!(py, "tolist"))? } else { list }.unbind());
            }
        }
        DataType::Struct(fields) => {
            let dicts = Vec::from_iter((0..array.len()).map(|_| PyDict::new(py)));
            for (field, member) in fields.iter().zip(array.as_struct().columns()) {
                let (key, mut values) = (PyString::new(py, field.name()), Vec::new());
                push_objects(py, member, &mut values)?;
                dicts.iter().zip(values).try_for_each(|(dict, value)| dict.set_item(&key, value))?;
            }
            objects.extend(dicts.into_iter().map(|dict| dict.into_any().unbind()));
        }
        DataType::Utf8 => {
            results::push_strings(py, array.as_string::<i32>().iter().map(Option::unwrap_or_default), objects)
        }
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::FixedSizeBinary(_) => {
            let values = cast(DataType::LargeBinary)?;
            let bytes = |value: Option<&[u8]>| PyBytes::new(py, value.unwrap_or_default()).into_any().unbind();
            objects.extend(values.as_binary::<i64>().iter().map(bytes));
        }
        DataType::Dictionary(_, values) => return push_objects(py, &cast(values.as_ref().clone())?, objects),
        other => {
            let field = Field::new("", other.clone(), false);
            if Block::like(&field).is_some() {
                let numbers = to_numpy(py, &field, vec![without_nulls(array)?])?;
                objects.extend(numbers.call_method0("tolist")?.extract::<Vec<Py<PyAny>>>()?);
            } else {
                let texts = ArrayFormatter::try_new(array, &FormatOptions::new()).map_err(arrow_exception)?;
                for row in 0..array.len() {
                    let text = texts.value(row).try_to_string().map_err(arrow_exception)?;
                    objects.push(PyString::new(py, &text).into_py_any(py)?);
                }
            }
        }
    }
    for (object, is_there) in objects[first..].iter_mut().zip(array.logical_nulls().iter().flatten()) {
        if !is_there {
            *object = py.None();
        }
    }
    Ok(())
}

/// `array` with whatever lies under its nulls in their place.
fn without_nulls(array: &ArrayRef) -> PyResult<ArrayRef> {
    array.to_data().into_builder().nulls(None).build().map(make_array).map_err(arrow_exception)
}

pub(crate) fn arrow_exception(error: ArrowError) -> PyErr {
    exception(Error::usage(error.to_string()))
}
