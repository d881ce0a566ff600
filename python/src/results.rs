//! From answers to Python objects and numpy arrays.

use mazemill::{Answer, Context, Cost, Direction, DistanceType, Error, Length, Lists, Map, Point, Query};
use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;
use pyo3::{IntoPyObjectExt, intern};

use crate::Object;

/// One distance as a Python number. No path is -1.
pub(crate) fn number(py: Python<'_>, distance: Option<Cost>, distance_type: DistanceType) -> PyResult<Object<'_>> {
    match distance_type {
        DistanceType::Float64 => f64::of(distance).into_bound_py_any(py),
        DistanceType::Int32 | DistanceType::Int64 => i64::of(distance).into_bound_py_any(py),
    }
}

/// An array of distances. No path is -1.
pub(crate) fn distances(
    py: Python<'_>,
    distances: impl Iterator<Item = Option<Cost>>,
    distance_type: DistanceType,
) -> Object<'_> {
    let steps = |cost: Option<Cost>| cost.and_then(Cost::distance).map_or(-1, |distance| distance.unit.cast_signed());
    match distance_type {
        DistanceType::Int32 => column(py, distances.map(steps)),
        DistanceType::Int64 => column(py, distances.map(i64::of)),
        DistanceType::Float64 => column(py, distances.map(f64::of)),
    }
}

/// What `solve` returns. `count` is that of the questions, unless there is a single one.
pub(crate) fn solved<'py>(
    py: Python<'py>,
    count: Option<usize>,
    answers: &[Answer<Cost>],
    distance_type: DistanceType,
) -> PyResult<Object<'py>> {
    match count {
        Some(_) => Ok(distances(py, answers.iter().map(|answer| answer.distance()), distance_type)),
        None => number(py, answers[0].distance(), distance_type),
    }
}

/// The paths of one call, with an item for each question in each list.
#[derive(Default)]
pub(crate) struct Found {
    pub sources: Vec<Point>,
    pub answers: Vec<Answer<Cost>>,
    pub steps: Lists<Direction>,
}

impl Found {
    pub fn on_map(map: &Map, queries: &[Query], context: &Context) -> Result<Self, Error> {
        let (paths, sources) = (map.paths(queries, context)?, queries.iter().map(|query| query.source).collect());
        Ok(Self { sources, answers: paths.answers().to_vec(), steps: paths.into_steps() })
    }

    /// What `paths` returns. `count` is as for [`solved`], and every grid fits in `size`.
    pub fn into_python(
        self,
        py: Python<'_>,
        count: Option<usize>,
        size: [usize; 2],
        distance_type: DistanceType,
    ) -> PyResult<Object<'_>> {
        let Self { sources, answers, steps } = self;
        if count.is_none() {
            let cells = answers[0].distance().map_or(0, |_| steps.items.len() + 1);
            return Ok(points(py, cells, sources[0].follow(&steps.items)));
        }
        let mut end = 0;
        let ends = steps.iter().map(|path| {
            end += path.len() as i64;
            end
        });
        let offsets = column(py, [0].into_iter().chain(ends));
        paths_class(py)?.call1((
            points(py, sources.len(), sources.into_iter()),
            distances(py, answers.iter().map(|answer| answer.distance()), distance_type),
            column(py, steps.items.into_iter().map(Direction::letter)),
            offsets,
            <(usize, usize)>::from(size),
        ))
    }
}

pub(crate) fn paths_class(py: Python<'_>) -> PyResult<&Object<'_>> {
    static PATHS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    PATHS.import(py, "mazemill._paths", "Paths")
}

fn column<T: Element>(py: Python<'_>, items: impl IntoIterator<Item = T>) -> Object<'_> {
    PyArray1::from_iter(py, items).into_any()
}

/// An (N, 2) array of rows and columns, from the first `count` of `points`.
pub(crate) fn points(py: Python<'_>, count: usize, points: impl Iterator<Item = Point>) -> Object<'_> {
    let mut pairs = vec![[0; 2]; count];
    for (pair, point) in pairs.iter_mut().zip(points) {
        *pair = [point.row.cast_signed(), point.col.cast_signed()];
    }
    PyArray2::from_owned_array(py, Array2::from(pairs)).into_any()
}

/// A flat array of `length` items that are yet to be written.
pub(crate) fn empty<T: Element>(py: Python<'_>, length: usize) -> PyResult<Bound<'_, PyArray1<T>>> {
    // Numpy's own function raises `MemoryError` where the `numpy` crate would panic.
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(EMPTY.import(py, "numpy", "empty")?.call1((length, T::get_dtype(py)))?.cast_into()?)
}

pub(crate) fn reshaped<'py>(array: &Object<'py>, shape: impl IntoIterator<Item = usize>) -> PyResult<Object<'py>> {
    array.call_method1(intern!(array.py(), "reshape"), (Vec::from_iter(shape),))
}

/// Appends a `str` for each text. A run of equal texts, such as the name of a file, shares one.
pub(crate) fn push_strings<'a>(py: Python<'_>, texts: impl Iterator<Item = &'a str>, objects: &mut Vec<Py<PyAny>>) {
    let mut last = ("", PyString::new(py, ""));
    for text in texts {
        if text != last.0 {
            last = (text, PyString::new(py, text));
        }
        objects.push(last.1.clone().into_any().unbind());
    }
}
