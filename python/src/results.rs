//! From answers to Python objects and numpy arrays.

use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::grid::{Direction, Distance, Moves, Point};

pub(super) type Object<'py> = Bound<'py, PyAny>;

/// The type of a distance in numpy: `int32`, or `float64` with octile moves. No path is -1.
pub(super) trait Length: Element + Copy + for<'py> IntoPyObject<'py> {
    fn of(distance: Option<Distance>) -> Self;
}

impl Length for i32 {
    #[inline]
    fn of(distance: Option<Distance>) -> Self {
        distance.map_or(-1, |distance| distance.steps().cast_signed())
    }
}

impl Length for f64 {
    #[inline]
    fn of(distance: Option<Distance>) -> Self {
        distance.map_or(-1.0, Distance::to_f64)
    }
}

pub(super) fn distance(py: Python<'_>, distance: Option<Distance>, moves: Moves) -> PyResult<Object<'_>> {
    if moves.is_octile() { f64::of(distance).into_bound_py_any(py) } else { i32::of(distance).into_bound_py_any(py) }
}

pub(super) fn distances(py: Python<'_>, distances: impl Iterator<Item = Option<Distance>>, moves: Moves) -> Object<'_> {
    if moves.is_octile() { column(py, distances.map(f64::of)) } else { column(py, distances.map(i32::of)) }
}

pub(super) fn column<T: Element>(py: Python<'_>, items: impl IntoIterator<Item = T>) -> Object<'_> {
    PyArray1::from_iter(py, items).into_any()
}

/// An array of `str` objects, which takes no more memory for one long string among short ones.
pub(super) fn strings<'py>(py: Python<'py>, items: impl Iterator<Item = Bound<'py, PyString>>) -> Object<'py> {
    column(py, items.map(|item| item.into_any().unbind()))
}

/// As [`strings`], from UTF-8.
pub(super) fn texts(py: Python<'_>, items: impl Iterator<Item: AsRef<[u8]>>) -> Object<'_> {
    strings(py, items.map(|text| PyString::new(py, &String::from_utf8_lossy(text.as_ref()))))
}

/// An (N, 2) array of rows and columns, from the first `count` of `points`.
pub(super) fn points(py: Python<'_>, count: usize, points: impl Iterator<Item = Point>) -> Object<'_> {
    let mut pairs = vec![[0; 2]; count];
    for (pair, point) in pairs.iter_mut().zip(points) {
        *pair = [point.row.cast_signed(), point.col.cast_signed()];
    }
    PyArray2::from_owned_array(py, Array2::from(pairs)).into_any()
}

/// Every cell of a path, or none if it was not `found`.
pub(super) fn path<'py>(py: Python<'py>, found: bool, source: Point, steps: &[Direction]) -> Object<'py> {
    points(py, steps.len() + usize::from(found), source.follow(steps))
}
