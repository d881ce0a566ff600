//! Numpy arrays of any type and memory order, read in place and without the GIL.

use bytemuck::{Pod, pod_read_unaligned};
use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// An array of at most three axes. It is read as a stack of matrices, and an axis of length 1 repeats.
pub(super) struct Array {
    /// All the memory that the items lie in. It lives as long as `_owner`, so it never leaves `self`.
    bytes: &'static [u8],
    _owner: Py<PyUntypedArray>,
    /// Where in `bytes` the first item is.
    origin: usize,
    strides: [isize; 3],
    /// With a 1 for each missing axis, at the front.
    pub shape: [usize; 3],
    pub ndim: usize,
    pub kind: Kind,
    pub item_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// `numpy.asarray(object)`.
pub(super) fn as_array<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    match object.cast::<PyUntypedArray>() {
        Ok(array) => Ok(array.clone()),
        Err(_) => Ok(AS_ARRAY.import(object.py(), "numpy", "asarray")?.call1((object,))?.cast_into()?),
    }
}

/// A shape as Python prints it.
pub(super) fn shape_text(shape: &[usize]) -> String {
    let sizes = Vec::from_iter(shape.iter().map(usize::to_string));
    format!("({}{})", sizes.join(", "), if shape.len() == 1 { "," } else { "" })
}

impl Array {
    /// Views `array`, which has at most three axes. `name` is what messages call it.
    pub fn new(array: Bound<'_, PyUntypedArray>, name: impl std::fmt::Display) -> PyResult<Self> {
        let (py, dtype) = (array.py(), array.dtype());
        let kind = match dtype.kind() {
            b'b' => Kind::Bool,
            b'i' => Kind::Signed,
            b'u' => Kind::Unsigned,
            b'f' => Kind::Float,
            _ => return Err(PyTypeError::new_err(format!("{name} holds {dtype}; give bools, integers or floats"))),
        };
        let (ndim, item_bytes) = (array.ndim(), dtype.itemsize());
        if dtype.is_native_byteorder() == Some(false) || item_bytes > size_of::<u64>() {
            let usual = format!("{}{}", char::from(dtype.kind()), item_bytes.min(size_of::<u64>()));
            return Self::new(array.call_method1(intern!(py, "astype"), (usual,))?.cast_into()?, name);
        }
        let (mut shape, mut strides, mut origin, mut length) = ([1; 3], [0; 3], 0, item_bytes);
        for (axis, (&size, &stride)) in (3 - ndim..).zip(array.shape().iter().zip(array.strides())) {
            (shape[axis], strides[axis]) = (size, if size > 1 { stride } else { 0 });
            let reach = size.saturating_sub(1) * stride.unsigned_abs();
            (origin, length) = (origin + if stride < 0 { reach } else { 0 }, length + reach);
        }
        let bytes = match array.is_empty() {
            true => &[],
            // SAFETY: the range is from the lowest item to the end of the highest, in one buffer that `_owner` keeps
            // alive. As for numpy's own functions, the caller must not write to the array during a call.
            false => unsafe {
                std::slice::from_raw_parts(
                    (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast::<u8>().sub(origin),
                    length,
                )
            },
        };
        Ok(Self { bytes, _owner: array.unbind(), origin, strides, shape, ndim, kind, item_bytes })
    }

    #[inline(always)]
    fn bytes_from(&self, [matrix, row, col]: [usize; 3]) -> &[u8] {
        let offset =
            matrix as isize * self.strides[0] + row as isize * self.strides[1] + col as isize * self.strides[2];
        &self.bytes[self.origin.wrapping_add_signed(offset)..]
    }

    /// The bits of one item. `T` has the items' size.
    #[inline(always)]
    pub fn get<T: Pod>(&self, index: [usize; 3]) -> T {
        pod_read_unaligned(&self.bytes_from(index)[..size_of::<T>()])
    }

    /// One item, if it is a whole number.
    #[inline]
    pub fn integer(&self, index: [usize; 3]) -> Option<i64> {
        let whole = |number: f64| (number.fract() == 0.0).then_some(number as i64);
        match (self.kind, self.item_bytes) {
            (Kind::Signed, 8) => Some(self.get(index)),
            (Kind::Signed, 4) => Some(self.get::<i32>(index).into()),
            (Kind::Signed, 2) => Some(self.get::<i16>(index).into()),
            (Kind::Signed, _) => Some(self.get::<i8>(index).into()),
            (Kind::Unsigned, 8) => Some(self.get::<u64>(index).try_into().unwrap_or(i64::MAX)),
            (Kind::Unsigned, 4) => Some(self.get::<u32>(index).into()),
            (Kind::Unsigned, 2) => Some(self.get::<u16>(index).into()),
            (Kind::Unsigned, _) => Some(self.get::<u8>(index).into()),
            (Kind::Float, 8) => whole(self.get(index)),
            (Kind::Float, 4) => whole(self.get::<f32>(index).into()),
            (Kind::Float | Kind::Bool, _) => None,
        }
    }

    /// The memory from a matrix on, if its items follow each other in reading order.
    #[inline]
    pub fn contiguous(&self, matrix: usize) -> Option<&[u8]> {
        let ([_, rows, cols], item) = (self.shape, self.item_bytes as isize);
        let in_order = (cols == 1 || self.strides[2] == item) && (rows == 1 || self.strides[1] == cols as isize * item);
        in_order.then(|| self.bytes_from([matrix, 0, 0]))
    }
}
