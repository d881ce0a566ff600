//! Tables that come and go through Arrow's C stream interface, which needs no particular Python package.

use std::ffi::CStr;
use std::sync::Arc;

use arrow_array::builder::{LargeBinaryBuilder, LargeStringBuilder};
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{
    Array, ArrayRef, BooleanArray, FixedSizeListArray, Float64Array, Int64Array, LargeListArray, LargeStringArray,
    RecordBatch, RecordBatchIterator, RecordBatchReader, StructArray, UInt64Array, make_array,
};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, Field};
use mazemill::table::{NamedArray, table_of};
use numpy::{PyArrayDescrMethods, PyReadonlyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyCapsule, PyDict, PyFloat, PyInt, PyString};

use crate::Object;
use crate::array::{NumpyArray, is_list};
use crate::columns::{DTYPES, arrow_exception};
use crate::options::wrong;

const CAPSULE_NAME: &CStr = c"arrow_array_stream";

/// A table that has `__arrow_c_stream__`, as the bytes of an Arrow file.
pub(crate) fn file_of(table: &Object<'_>) -> PyResult<Vec<u8>> {
    let capsule = table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let stream = capsule.pointer_checked(Some(CAPSULE_NAME))?.cast();
    // SAFETY: a capsule of this name holds a stream, which its consumer may move out.
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr()) };
    reader.and_then(written).map_err(arrow_exception)
}

/// As [`file_of`], for a table that is just a `grid` column of text.
pub(crate) fn file_of_grids(grids: Vec<String>) -> PyResult<Vec<u8>> {
    let table = table_of([NamedArray::new("grid", Arc::new(LargeStringArray::from(grids)))]);
    written(RecordBatchIterator::new([Ok(table.clone())], table.schema())).map_err(arrow_exception)
}

fn written(mut batches: impl RecordBatchReader) -> Result<Vec<u8>, ArrowError> {
    let mut writer = StreamWriter::try_new(Vec::new(), &batches.schema())?;
    batches.try_for_each(|batch| writer.write(&batch?))?;
    writer.into_inner()
}

/// A table in Arrow's memory, for other libraries to take.
#[pyclass(frozen, module = "mazemill._native")]
pub(crate) struct Stream(pub Vec<RecordBatch>);

#[pymethods]
impl Stream {
    /// A copy of a dict of arrays. The first axis of each counts rows.
    #[new]
    fn new(columns: &Bound<'_, PyDict>) -> PyResult<Self> {
        let column = |(name, array): (Object, Object)| Ok((name.to_string(), from_numpy(&array, 0)?, true));
        let columns = columns.iter().map(column).collect::<PyResult<Vec<_>>>()?;
        Ok(Self(vec![RecordBatch::try_from_iter_with_nullable(columns).map_err(arrow_exception)?]))
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Object<'py>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The protocol lets a producer keep its own types, and the consumer then casts them.
        drop(requested_schema);
        let batches = RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), CAPSULE_NAME)
    }
}

fn from_numpy(object: &Object<'_>, depth: usize) -> PyResult<ArrayRef> {
    let array =
        object.py().import("numpy")?.call_method1("ascontiguousarray", (object,))?.cast_into::<PyUntypedArray>()?;
    let (flat, dtype) = (array.call_method1("reshape", (-1,))?.cast_into::<PyUntypedArray>()?, array.dtype());
    let values = match dtype.kind() {
        b'U' => from_fixed_width_text(&flat)?,
        b'O' | b'S' | b'T' => from_objects(&flat.call_method0("tolist")?.extract::<Vec<_>>()?, depth)?,
        _ => from_numbers(&flat)?,
    };
    // Each length is given, since it does not follow from the items where a side is 0.
    (1..array.ndim()).rev().try_fold(values, |items, axis| {
        let item = Arc::new(Field::new_list_field(items.data_type().clone(), items.null_count() > 0));
        let (side, length) = (array.shape()[axis].try_into()?, array.shape()[..axis].iter().product());
        let lists = FixedSizeListArray::try_new_with_length(item, side, items, None, length);
        Ok(Arc::new(lists.map_err(arrow_exception)?) as ArrayRef)
    })
}

fn from_numbers(flat: &NumpyArray<'_>) -> PyResult<ArrayRef> {
    let dtype = flat.dtype().to_string();
    let Some((data_type, _)) = DTYPES.iter().find(|&&(_, name)| name == dtype) else {
        return Err(PyTypeError::new_err(format!("a column of {dtype} has no Arrow type")));
    };
    let bytes: PyReadonlyArray1<u8> = flat.call_method1("view", ("uint8",))?.extract()?;
    let bytes = bytes.as_slice()?;
    if data_type.primitive_width().is_none() {
        return Ok(Arc::new(BooleanArray::new(bytes.iter().map(|&byte| byte != 0).collect(), None)));
    }
    let data = arrow_array::new_empty_array(data_type).to_data().into_builder();
    Ok(make_array(data.len(flat.len()).buffers(vec![Buffer::from(bytes)]).build().map_err(arrow_exception)?))
}

/// Numpy pads each text with zeros to the same number of 32-bit characters.
fn from_fixed_width_text(flat: &NumpyArray<'_>) -> PyResult<ArrayRef> {
    let characters: PyReadonlyArray1<u32> = flat.call_method1("view", ("uint32",))?.extract()?;
    let (mut texts, mut text) = (LargeStringBuilder::new(), String::new());
    for row in characters.as_slice()?.chunks_exact(flat.dtype().itemsize() / size_of::<u32>()) {
        text.clear();
        text.extend(row.iter().map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)));
        texts.append_value(text.trim_end_matches('\0'));
    }
    Ok(Arc::new(texts.finish()))
}

/// The first object that is not `None` decides the type. The objects lie within `depth` lists or dicts.
fn from_objects(objects: &[Object<'_>], depth: usize) -> PyResult<ArrayRef> {
    /// A list that holds itself would otherwise overflow the stack.
    const MAX_DEPTH: usize = 16;
    if depth > MAX_DEPTH {
        return Err(wrong(format!("a column has lists or dicts nested more than {MAX_DEPTH} deep")));
    }
    let given = || objects.iter().map(|object| Some(object).filter(|object| !object.is_none()));
    let present = || Some(NullBuffer::from_iter(given().map(|object| object.is_some())));
    match given().flatten().next() {
        Some(list) if list.is_instance_of::<PyUntypedArray>() || is_list(list) => {
            let lengths = given().map(|list| list.map_or(Ok(0), |list| list.len())).collect::<PyResult<Vec<_>>>()?;
            let items = items_of(&Vec::from_iter(given().flatten()), depth + 1)?;
            let item = Arc::new(Field::new_list_field(items.data_type().clone(), true));
            let lists = LargeListArray::try_new(item, OffsetBuffer::from_lengths(lengths), items, present());
            Ok(Arc::new(lists.map_err(arrow_exception)?))
        }
        Some(dict) if dict.is_instance_of::<PyDict>() => {
            let keys = PyDict::new(dict.py());
            given().flatten().try_for_each(|dict| keys.update(dict.cast()?))?;
            let member = |key: Object<'_>| {
                let values = objects
                    .iter()
                    .map(|dict| if dict.is_none() { Ok(dict.clone()) } else { dict.call_method1("get", (&key,)) });
                let values = from_objects(&values.collect::<PyResult<Vec<_>>>()?, depth + 1)?;
                Ok((Field::new(key.to_string(), values.data_type().clone(), true), values))
            };
            let (fields, members): (Vec<_>, _) = keys.keys().iter().map(member).collect::<PyResult<_>>()?;
            let structs = StructArray::try_new_with_length(fields.into(), members, present(), objects.len());
            Ok(Arc::new(structs.map_err(arrow_exception)?))
        }
        Some(bytes) if bytes.is_instance_of::<PyBytes>() => {
            let mut values = LargeBinaryBuilder::new();
            for object in given() {
                values.append_option(object.map(|bytes| bytes.extract::<&[u8]>()).transpose()?);
            }
            Ok(Arc::new(values.finish()))
        }
        Some(flag) if flag.is_instance_of::<PyBool>() => extracted::<bool, BooleanArray>(objects),
        Some(number) if number.is_instance_of::<PyInt>() || number.is_instance_of::<PyFloat>() => {
            match given().flatten().any(|number| number.is_instance_of::<PyFloat>()) {
                true => extracted::<f64, Float64Array>(objects),
                false => extracted::<i64, Int64Array>(objects).or_else(|_| extracted::<u64, UInt64Array>(objects)),
            }
        }
        _ => {
            let mut texts = LargeStringBuilder::new();
            for text in given().map(|object| object.map(Bound::str).transpose()) {
                texts.append_option(text?.as_ref().map(Bound::<PyString>::to_string_lossy));
            }
            Ok(Arc::new(texts.finish()))
        }
    }
}

/// The items of one or more lists or arrays, one after another.
fn items_of(lists: &[&Object<'_>], depth: usize) -> PyResult<ArrayRef> {
    if !is_list(lists[0]) {
        return from_numpy(&lists[0].py().import("numpy")?.call_method1("concatenate", (lists,))?, depth);
    }
    let lists = lists.iter().map(|list| list.extract::<Vec<Object>>());
    from_objects(&lists.collect::<PyResult<Vec<_>>>()?.concat(), depth)
}

fn extracted<'py, T, A>(objects: &[Object<'py>]) -> PyResult<ArrayRef>
where
    T: FromPyObjectOwned<'py>,
    A: FromIterator<Option<T>> + Array + 'static,
{
    let values = objects.iter().map(|object| object.extract::<Option<T>>().map_err(Into::into));
    Ok(Arc::new(values.collect::<PyResult<A>>()?))
}
