//! `solve`, `paths` and `fields`.

use std::ops::Range;

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PySlice, PyTuple};

use super::broadcast::{Broadcast, Loaded};
use super::call::{Call, Worker};
use super::ends::Ends;
use super::options::{MovesArg, Rule};
use super::results::{self, Length, Object};
use super::watch::Running;
use crate::error::Error;
use crate::grid::{Answer, Direction, Field, Point, Query};
use crate::query::{self, QueryOptions};
use crate::search::Convoy;

/// Room for this many steps a path spares most jobs from growing their buffer.
const USUAL_STEPS: usize = 128;

/// The length of a shortest path for each maze, or -1 where there is none.
///
/// Args:
///     grids: 1 is open and 0 is wall. An (N, H, W) or (H, W) array, nested lists, a list of grids of any sizes,
///         or text.
///     sources: One (row, col), an (N, 2) array, or a corner such as "top-left". Text may mark them instead.
///     targets: Likewise. One grid with N sources or targets is N queries on that map.
///     moves: 4, 8, or "octile", where a diagonal costs the square root of 2.
///     corners: Whether a diagonal needs none ("cut"), one ("graze") or both ("avoid") of its side cells open.
///     threads: The most threads to use. The default is one for each core.
///     progress: True for a bar on standard error, or a function of (done, total).
///
/// Returns:
///     An (N,) array of int32, or of float64 for octile moves. One question gives one number.
///
/// Raises:
///     ValueError: For a wrong shape, a cell that is neither 0 nor 1, or an endpoint outside its grid.
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources=None, targets=None, moves=MovesArg::default(), *, corners=None, threads=None, progress=None,
    ),
    text_signature = "(grids, sources=None, targets=None, moves=4, *, corners=None, threads=None, progress=None)"
)]
pub(super) fn solve<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    moves: MovesArg,
    corners: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let (py, rule, running) = (grids.py(), Rule::new(moves, corners, None)?, Running::new(threads, progress)?);
    let questions = Broadcast::new(grids, Ends::new("sources", sources)?, Ends::new("targets", targets)?)?;
    let call = Call { questions, rule, running };
    let answers = on_one_map(py, &call)?.map_or_else(|| one_by_one(py, &call), Ok)?;
    match call.questions.count {
        None => results::distance(py, answers[0].distance(), rule.moves),
        Some(_) => Ok(results::distances(py, answers.iter().map(|answer| answer.distance()), rule.moves)),
    }
}

fn one_by_one(py: Python<'_>, call: &Call) -> PyResult<Vec<Answer>> {
    let mut all = Vec::new();
    let work = |Worker { solver, loaded, .. }: &mut Worker, run: Range<usize>, ()| {
        // Setting up a convoy would add a fifth to a call on one maze.
        if run.len() == 1 {
            call.questions.load(run.start, loaded)?;
            return Ok(vec![solver.solve(&loaded.maze)]);
        }
        let (mut answers, mut convoy) = (Vec::with_capacity(run.len()), Convoy::new(solver));
        for index in run {
            call.questions.load(index, loaded)?;
            convoy.push(&loaded.maze, &mut answers);
        }
        convoy.finish(&mut answers);
        Ok(answers)
    };
    call.run(py, drop, work, |answers| append(&mut all, answers))?;
    Ok(all)
}

/// A small call has one job, whose results need no copy.
fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.extend(more) }
}

/// The answers, if the call is many queries on one map, each with one target.
fn on_one_map(py: Python<'_>, Call { questions, rule, running }: &Call) -> PyResult<Option<Vec<Answer>>> {
    if !questions.share_a_grid() || questions.len() < 2 || questions.is_small() {
        return Ok(None);
    }
    let mut loaded = Loaded::default();
    py.detach(|| questions.load(0, &mut loaded))?;
    if loaded.maze.targets.len() > 1 {
        return Ok(None);
    }
    running.watch(py, Some(questions.len() as u64), |watch| {
        let mut queries = Vec::with_capacity(questions.len());
        for index in 0..questions.len() {
            questions.load(index, &mut loaded)?;
            queries.push(Query { source: loaded.maze.source, target: loaded.maze.targets[0] });
        }
        let keep_going = &|| watch.keep_going();
        let options = QueryOptions { solver: rule.solver(), threads: running.threads, method: None, keep_going };
        query::answer(&loaded.maze.grid, &queries, &options).map(Some)
    })
}

/// A shortest path for each maze.
///
/// Of several shortest paths, it is the one whose directions come first in the order `prefer`, by default "UDLRQEZC".
/// With octile moves it is any of them. The other arguments are those of `solve`.
///
/// Returns:
///     A `Paths`, whose items are (steps + 1, 2) int32 arrays of (row, col), both ends included, and empty where there
///     is no path. One question gives one such array.
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources=None, targets=None, moves=MovesArg::default(), *,
        corners=None, prefer=None, threads=None, progress=None,
    ),
    text_signature = "(grids, sources=None, targets=None, moves=4, *, \
                      corners=None, prefer=None, threads=None, progress=None)"
)]
pub(super) fn paths<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    moves: MovesArg,
    corners: Option<&str>,
    prefer: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let (py, rule, running) = (grids.py(), Rule::new(moves, corners, prefer)?, Running::new(threads, progress)?);
    let questions = Broadcast::new(grids, Ends::new("sources", sources)?, Ends::new("targets", targets)?)?;
    let (call, mut found, mut letters) = (Call { questions, rule, running }, Vec::new(), Vec::new());
    let work = |Worker { solver, loaded, .. }: &mut Worker, run: Range<usize>, ()| {
        let (mut found, mut steps) = (Vec::with_capacity(run.len()), Vec::with_capacity(run.len() * USUAL_STEPS));
        for index in run {
            call.questions.load(index, loaded)?;
            found.push((loaded.maze.source, solver.path(&loaded.maze, &mut steps)));
        }
        Ok((found, steps))
    };
    call.run(py, drop, work, |(more_found, steps)| {
        append(&mut found, more_found);
        append(&mut letters, steps);
    })?;
    if call.questions.count.is_none() {
        let (source, answer) = found[0];
        return Ok(results::path(py, answer.distance().is_some(), source, &letters));
    }
    let mut end = 0;
    let ends = found.iter().map(|(_, answer)| {
        end += i64::from(answer.steps().unwrap_or(0));
        end
    });
    static PATHS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    PATHS.import(py, "mazemill._paths", "Paths")?.call1((
        results::points(py, found.len(), found.iter().map(|&(source, _)| source)),
        results::distances(py, found.iter().map(|(_, answer)| answer.distance()), rule.moves),
        results::column(py, letters.into_iter().map(Direction::letter)),
        results::column(py, [0].into_iter().chain(ends)),
    ))
}

/// Every cell of the path that takes these steps from (row, col).
#[pyfunction]
pub(super) fn follow<'py>(row: u32, col: u32, letters: PyReadonlyArray1<'py, u8>) -> PyResult<Object<'py>> {
    let steps: Option<Vec<_>> = letters.as_array().iter().map(|&letter| Direction::from_letter(letter)).collect();
    let steps = steps.ok_or_else(|| Error::usage("directions are letters from UDLRQEZC"))?;
    Ok(results::path(letters.py(), true, Point::new(row, col), &steps))
}

/// Every cell's distance to the target, or -1 for a wall or a cell with no path.
///
/// The arguments are those of `solve`. Several targets in a text mean the nearest.
///
/// Returns:
///     An (N, H, W) array of int32, or of float64 for octile moves. One question gives an (H, W) array, and grids of
///     different sizes give a list of them.
#[pyfunction]
#[pyo3(
    signature = (grids, targets=None, moves=MovesArg::default(), *, corners=None, threads=None, progress=None),
    text_signature = "(grids, targets=None, moves=4, *, corners=None, threads=None, progress=None)"
)]
pub(super) fn fields<'py>(
    grids: &Object<'py>,
    targets: Option<&Object<'py>>,
    moves: MovesArg,
    corners: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let (py, rule, running) = (grids.py(), Rule::new(moves, corners, None)?, Running::new(threads, progress)?);
    let call =
        Call { questions: Broadcast::new(grids, Ends::unused(), Ends::new("targets", targets)?)?, rule, running };
    let cells = match rule.moves.is_octile() {
        false => fill(py, &call, |field, out| out.copy_from_slice(bytemuck::cast_slice::<u32, i32>(field.steps())))?,
        true => fill(py, &call, |field, out| {
            out.iter_mut().zip(field.octile_lengths()).for_each(|(out, length)| *out = length)
        })?,
    };
    let (questions, reshape) = (&call.questions, intern!(py, "reshape"));
    if let Some(size) = questions.common_size() {
        let shape = Vec::from_iter(questions.count.into_iter().chain(size));
        return cells.call_method1(reshape, PyTuple::new(py, shape)?);
    }
    let (list, mut end) = (PyList::empty(py), 0);
    for [rows, cols] in (0..questions.len()).map(|index| questions.size(index)) {
        let start = end;
        end += (rows * cols).cast_signed();
        list.append(cells.get_item(PySlice::new(py, start, end, 1))?.call_method1(reshape, (rows, cols))?)?;
    }
    Ok(list.into_any())
}

/// One flat array of every field, which the threads write straight into.
fn fill<'py, T: Length>(
    py: Python<'py>,
    call: &Call,
    write: impl Fn(&Field, &mut [T]) + Sync,
) -> PyResult<Object<'py>> {
    // Numpy's own function raises `MemoryError` where the `numpy` crate would panic.
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let questions = &call.questions;
    let array = EMPTY.import(py, "numpy", "empty")?.call1((questions.cells(0..questions.len()), T::get_dtype(py)))?;
    let mut cells = array.cast::<PyArray1<T>>()?.readwrite();
    let mut rest = cells.as_slice_mut()?;
    let share = |run| rest.split_off_mut(..questions.cells(run)).expect("the array has room for every field");
    let work = |Worker { solver, loaded, .. }: &mut Worker, run: Range<usize>, mut out: &mut [T]| {
        for index in run {
            questions.load(index, loaded)?;
            let (grid, targets) = (&loaded.maze.grid, &loaded.maze.targets);
            write(solver.field(grid, targets), out.split_off_mut(..grid.area()).expect("the share has room"));
        }
        Ok(())
    };
    call.run(py, share, work, drop)?;
    drop(cells);
    Ok(array)
}
