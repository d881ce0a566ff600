//! From answers to Python objects and numpy arrays.

use mazemill::score::Verdict;
use mazemill::{Answer, Context, Direction, Distance, Error, Map, Moves, Point, Query};
use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};
use pyo3::{IntoPyObjectExt, intern};

use crate::Object;

fn whole(distance: Option<Distance>) -> i32 {
    distance.map_or(-1, |distance| distance.steps().cast_signed())
}

fn real(distance: Option<Distance>) -> f64 {
    distance.map_or(-1.0, Distance::to_f64)
}

fn number(py: Python<'_>, distance: Option<Distance>, moves: Moves) -> PyResult<Object<'_>> {
    if moves.is_octile() { real(distance).into_bound_py_any(py) } else { whole(distance).into_bound_py_any(py) }
}

/// An array of `int32`, or of `float64` with octile moves. No path is -1.
pub(crate) fn distances(py: Python<'_>, distances: impl Iterator<Item = Option<Distance>>, moves: Moves) -> Object<'_> {
    if moves.is_octile() { column(py, distances.map(real)) } else { column(py, distances.map(whole)) }
}

/// What `solve` returns. `count` is that of the questions, unless there is a single one.
pub(crate) fn solved<'py>(
    py: Python<'py>,
    count: Option<usize>,
    answers: &[Answer],
    moves: Moves,
) -> PyResult<Object<'py>> {
    match count {
        Some(_) => Ok(distances(py, answers.iter().map(|answer| answer.distance()), moves)),
        None => number(py, answers[0].distance(), moves),
    }
}

/// The paths of one call.
#[derive(Default)]
pub(crate) struct Found {
    /// Each question's source and answer.
    pub answers: Vec<(Point, Answer)>,
    /// The steps of all the paths, one path after another.
    pub steps: Vec<Direction>,
}

impl Found {
    pub fn on_map(map: &Map, queries: &[Query], context: &Context) -> Result<Self, Error> {
        let paths = map.paths(queries, context)?;
        let answers = queries.iter().zip(paths.answers()).map(|(query, &answer)| (query.source, answer)).collect();
        Ok(Self { answers, steps: paths.into_steps() })
    }

    /// What `paths` returns. `count` is as for [`solved`].
    pub fn into_python(self, py: Python<'_>, count: Option<usize>, moves: Moves) -> PyResult<Object<'_>> {
        let Self { answers, steps } = self;
        if count.is_none() {
            let (source, answer) = answers[0];
            return Ok(points(py, answer.distance().map_or(0, |_| steps.len() + 1), source.follow(&steps)));
        }
        let mut end = 0;
        let ends = answers.iter().map(|(_, answer)| {
            end += i64::from(answer.steps().unwrap_or(0));
            end
        });
        paths_class(py)?.call1((
            points(py, answers.len(), answers.iter().map(|&(source, _)| source)),
            distances(py, answers.iter().map(|(_, answer)| answer.distance()), moves),
            column(py, steps.into_iter().map(Direction::letter)),
            column(py, [0].into_iter().chain(ends)),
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

/// What `verify` returns for a single question.
pub(crate) fn verdict(py: Python<'_>, verdict: Verdict, moves: Moves) -> PyResult<Bound<'_, PyDict>> {
    let row = PyDict::new(py);
    row.set_item(intern!(py, "valid"), verdict.is_valid())?;
    row.set_item(intern!(py, "optimal"), verdict.is_optimal())?;
    row.set_item(intern!(py, "exact"), verdict.is_exact())?;
    row.set_item(intern!(py, "length"), number(py, verdict.length, moves)?)?;
    row.set_item(intern!(py, "distance"), number(py, verdict.answer.distance(), moves)?)?;
    row.set_item(intern!(py, "reason"), verdict.reason.map(|reason| reason.to_string()).unwrap_or_default())?;
    Ok(row)
}
