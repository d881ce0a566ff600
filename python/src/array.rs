//! Numpy arrays of any type and memory order, read in place and without the GIL.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use bytemuck::{Pod, pod_read_unaligned};
use mazemill::read::{ArrayReader, ReadOptions};
use mazemill::{Cause, Grid, Point};
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use crate::Object;
use crate::errors::Argument;

pub(crate) type NumpyArray<'py> = Bound<'py, PyUntypedArray>;

/// `numpy.asarray(object)`, whose complaint about ragged rows names `argument`.
pub(crate) fn as_array<'py>(object: &Object<'py>, argument: Argument) -> PyResult<NumpyArray<'py>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = object.py();
    if let Ok(array) = object.cast_exact::<PyUntypedArray>() {
        return Ok(array.clone());
    }
    // Numpy would drop a mask, and read the values that it hides.
    if object.is_instance_of::<PyUntypedArray>()
        && py.import("numpy.ma")?.call_method1("is_masked", (object,))?.is_truthy()?
    {
        return Err(argument.exception("some items are masked; say what they are with `.filled(0)`"));
    }
    match AS_ARRAY.import(py, "numpy", "asarray")?.call1((without_gradient(object)?,)) {
        Err(error) if error.is_instance_of::<PyValueError>(py) => {
            Err(argument.exception(format_args!("not a rectangular array; {}", error.value(py))))
        }
        array => Ok(array?.cast_into()?),
    }
}

/// `object`, unless it is a tensor of torch's, which numpy refuses if it has a gradient or holds `bfloat16`.
fn without_gradient<'py>(object: &Object<'py>) -> PyResult<Object<'py>> {
    if is_list(object) || !object.hasattr(intern!(object.py(), "requires_grad"))? {
        return Ok(object.clone());
    }
    let tensor = object.call_method0("detach")?;
    if tensor.getattr("dtype")?.str()? == "torch.bfloat16" { tensor.call_method0("float") } else { Ok(tensor) }
}

/// `array` without its `axis`, which has length 1.
pub(crate) fn squeezed<'py>(array: &NumpyArray<'py>, axis: usize) -> PyResult<NumpyArray<'py>> {
    Ok(array.call_method1(intern!(array.py(), "squeeze"), (axis,))?.cast_into()?)
}

pub(crate) fn is_list(object: &Object<'_>) -> bool {
    object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>()
}

/// Whether the items are strings or other objects, and so are better taken as a list.
pub(crate) fn holds_objects(array: &NumpyArray<'_>) -> bool {
    array.ndim() > 0 && matches!(array.dtype().kind(), b'O' | b'U' | b'T')
}

/// A shape as Python prints it.
pub(crate) fn shape_text(shape: &[usize]) -> String {
    let sizes = Vec::from_iter(shape.iter().map(usize::to_string));
    format!("({}{})", sizes.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// The borrows of the arrays that one call reads. They keep the memory alive, and other Rust code from writing to it.
#[derive(Default)]
pub(crate) struct Borrows<'py> {
    borrowed: RefCell<Vec<PyReadonlyArrayDyn<'py, u8>>>,
    /// Arrays that need no borrow of their own.
    kept: RefCell<Vec<NumpyArray<'py>>>,
}

impl<'py> Borrows<'py> {
    /// Borrows `array`, which has at most three axes.
    pub fn read(&self, array: NumpyArray<'py>, argument: Argument) -> PyResult<Array<'_>> {
        let (py, dtype) = (array.py(), array.dtype());
        let number = Number { kind: dtype.kind(), bytes: dtype.itemsize().min(size_of::<u64>()) };
        if !b"biuf".contains(&number.kind) {
            return Err(PyTypeError::new_err(format!("{argument} holds {dtype}; give bools, integers or floats")));
        }
        if dtype.is_native_byteorder() == Some(false) || number.bytes != dtype.itemsize() {
            return self.read(array.call_method1(intern!(py, "astype"), (number.dtype(),))?.cast_into()?, argument);
        }
        let array = self.hold(array)?;
        let (ndim, mut shape, mut strides) = (array.ndim(), [1; 3], [0; 3]);
        let (mut origin, mut length) = (0, number.bytes);
        for (axis, (&size, &stride)) in (3 - ndim..).zip(array.shape().iter().zip(array.strides())) {
            (shape[axis], strides[axis]) = (size, if size > 1 { stride } else { 0 });
            let reach = size.saturating_sub(1) * stride.unsigned_abs();
            (origin, length) = (origin + if stride < 0 { reach } else { 0 }, length + reach);
        }
        let memory = match array.is_empty() {
            true => ptr::slice_from_raw_parts(NonNull::dangling().as_ptr(), 0),
            false => ptr::slice_from_raw_parts(of_bytes(&array).data().wrapping_sub(origin), length),
        };
        Ok(Array { memory, borrow: PhantomData, origin, strides, shape, ndim, number })
    }

    /// Borrows `array`, or a copy of it, and returns that.
    ///
    /// Each new borrow is compared with all others of the same memory, which would make a long list quadratic. So the
    /// views of an array share one borrow of it, and the views of any other buffer are copied.
    fn hold(&self, mut array: NumpyArray<'py>) -> PyResult<NumpyArray<'py>> {
        const SHORT_LIST: usize = 8;
        let (mut borrowed, base) = (self.borrowed.borrow_mut(), intern!(array.py(), "base"));
        if borrowed.len() < SHORT_LIST {
            borrowed.push(of_bytes(&array).try_readonly()?);
            return Ok(array);
        }
        let (owner, last) = (array.getattr(base)?, &borrowed[borrowed.len() - 1]);
        if let Ok(whole) = owner.cast::<PyUntypedArray>() {
            if !whole.is(last.as_any()) {
                borrowed.push(of_bytes(whole).try_readonly()?);
            }
            self.kept.borrow_mut().push(array.clone());
        } else if !owner.is_none() && owner.is(last.getattr(base)?) {
            array = array.call_method0("copy")?.cast_into()?;
            self.kept.borrow_mut().push(array.clone());
        } else {
            borrowed.push(of_bytes(&array).try_readonly()?);
        }
        Ok(array)
    }
}

/// The `numpy` crate gives borrows and addresses only for arrays whose type it knows.
fn of_bytes<'a, 'py>(array: &'a NumpyArray<'py>) -> &'a Bound<'py, PyArrayDyn<u8>> {
    // SAFETY: it is an array, and neither a borrow nor an address depends on the type that is named here.
    unsafe { array.cast_unchecked() }
}

/// The type of an array's items, in this machine's byte order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Number {
    /// Numpy's letter: `b`, `i`, `u` or `f`.
    pub kind: u8,
    pub bytes: usize,
}

impl Number {
    fn dtype(self) -> String {
        format!("{}{}{}", if cfg!(target_endian = "big") { '>' } else { '<' }, char::from(self.kind), self.bytes)
    }
}

/// An array of at most three axes. It is read as a stack of matrices, and an axis of length 1 repeats.
pub(crate) struct Array<'a> {
    /// From the lowest item to the end of the highest. It is no reference, since Python may run between two reads.
    memory: *const [u8],
    borrow: PhantomData<&'a [u8]>,
    /// Where in `memory` the first item is.
    origin: usize,
    strides: [isize; 3],
    /// With a 1 for each missing axis, at the front.
    pub shape: [usize; 3],
    pub ndim: usize,
    pub number: Number,
}

// SAFETY: the memory is only read, and reading it needs no GIL.
unsafe impl Sync for Array<'_> {}

impl Array<'_> {
    #[inline(always)]
    fn bytes_from(&self, [matrix, row, col]: [usize; 3]) -> &[u8] {
        let offset =
            matrix as isize * self.strides[0] + row as isize * self.strides[1] + col as isize * self.strides[2];
        // SAFETY: the `Borrows` that `self` cannot outlive keeps the memory alive and borrowed. As for numpy's own
        // functions, another thread of the caller's must not write to an array while it is being read.
        let memory = unsafe { &*self.memory };
        &memory[self.origin.wrapping_add_signed(offset)..]
    }

    /// The bits of one item. `T` has the items' size.
    #[inline(always)]
    fn get<T: Pod>(&self, index: [usize; 3]) -> T {
        pod_read_unaligned(&self.bytes_from(index)[..size_of::<T>()])
    }

    /// The first two items of a row, if they are whole numbers that fit.
    #[inline]
    pub fn pair(&self, matrix: usize, row: usize) -> Option<[i64; 2]> {
        let whole = |number: f64| (number.fract() == 0.0 && number.abs() < i64::MAX as f64).then_some(number as i64);
        let at = [[matrix, row, 0], [matrix, row, 1]];
        let [first, second] = match (self.number.kind, self.number.bytes) {
            (b'i', 8) => at.map(|at| Some(self.get(at))),
            (b'i', 4) => at.map(|at| Some(self.get::<i32>(at).into())),
            (b'i', 2) => at.map(|at| Some(self.get::<i16>(at).into())),
            (b'i', _) => at.map(|at| Some(self.get::<i8>(at).into())),
            (b'u', 8) => at.map(|at| self.get::<u64>(at).try_into().ok()),
            (b'u', 4) => at.map(|at| Some(self.get::<u32>(at).into())),
            (b'u', 2) => at.map(|at| Some(self.get::<u16>(at).into())),
            (b'u', _) => at.map(|at| Some(self.get::<u8>(at).into())),
            (b'f', 8) => at.map(|at| whole(self.get(at))),
            (b'f', 4) => at.map(|at| whole(self.get::<f32>(at).into())),
            _ => return None,
        };
        Some([first?, second?])
    }

    /// Fills `values` with the first row of a matrix, whose items are not `float16`.
    pub fn first_row(&self, matrix: usize, values: &mut Vec<f64>) {
        let places = (0..self.shape[2]).map(|col| [matrix, 0, col]);
        values.clear();
        match (self.number.kind, self.number.bytes) {
            (b'f', 8) => values.extend(places.map(|at| self.get::<f64>(at))),
            (b'f', 4) => values.extend(places.map(|at| f64::from(self.get::<f32>(at)))),
            (b'i', 8) => values.extend(places.map(|at| self.get::<i64>(at) as f64)),
            (b'i', 4) => values.extend(places.map(|at| f64::from(self.get::<i32>(at)))),
            (b'i', 2) => values.extend(places.map(|at| f64::from(self.get::<i16>(at)))),
            (b'i', _) => values.extend(places.map(|at| f64::from(self.get::<i8>(at)))),
            (_, 8) => values.extend(places.map(|at| self.get::<u64>(at) as f64)),
            (_, 4) => values.extend(places.map(|at| f64::from(self.get::<u32>(at)))),
            (_, 2) => values.extend(places.map(|at| f64::from(self.get::<u16>(at)))),
            _ => values.extend(places.map(|at| f64::from(self.get::<u8>(at)))),
        }
    }

    /// The items of a matrix in reading order: where they are if they lie so, and otherwise copied to `buffer`.
    #[inline]
    fn matrix<'s>(&'s self, matrix: usize, buffer: &'s mut Vec<u8>) -> &'s [u8] {
        let ([_, rows, cols], item) = (self.shape, self.number.bytes as isize);
        if (cols == 1 || self.strides[2] == item) && (rows == 1 || self.strides[1] == cols as isize * item) {
            return self.bytes_from([matrix, 0, 0]);
        }
        buffer.resize(rows * cols * self.number.bytes, 0);
        match self.number.bytes {
            1 => self.gather::<1>(matrix, buffer),
            2 => self.gather::<2>(matrix, buffer),
            4 => self.gather::<4>(matrix, buffer),
            _ => self.gather::<8>(matrix, buffer),
        }
        buffer
    }

    fn gather<const BYTES: usize>(&self, matrix: usize, buffer: &mut [u8]) {
        for (row, items) in buffer.as_chunks_mut::<BYTES>().0.chunks_exact_mut(self.shape[2]).enumerate() {
            if self.strides[2] == BYTES as isize {
                items.copy_from_slice(&self.bytes_from([matrix, row, 0]).as_chunks().0[..items.len()]);
                continue;
            }
            for (col, item) in items.iter_mut().enumerate() {
                item.copy_from_slice(&self.bytes_from([matrix, row, col])[..BYTES]);
            }
        }
    }
}

/// Packs matrices into grids, and keeps the buffers for that.
#[derive(Default)]
pub(crate) struct Packer {
    pub options: ReadOptions,
    /// A reader for the type of the last matrix.
    reader: Option<(Number, ArrayReader)>,
    gathered: Vec<u8>,
}

impl Packer {
    pub fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// Fills `grid` from a matrix whose size is within the limits, or gives the first cell that means nothing.
    #[inline]
    pub fn pack(&mut self, array: &Array, matrix: usize, grid: &mut Grid) -> Result<(), (Point, Cause)> {
        let reader = match &mut self.reader {
            Some((number, reader)) if *number == array.number => reader,
            other => {
                let reader = ArrayReader::new(&array.number.dtype(), &self.options);
                &mut other.insert((array.number, reader.expect("only arrays of numbers are borrowed"))).1
            }
        };
        reader.read(array.matrix(matrix, &mut self.gathered), [array.shape[1], array.shape[2]], grid)
    }
}
