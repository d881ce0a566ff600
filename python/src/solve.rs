//! `solve`, `paths` and `fields`.

use std::ops::Range;

use mazemill::{Answer, BatchSolver, Context, Cost, DistanceType, Error, Field, Length, Map, Maze, Query};
use numpy::{Element, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySlice};

use crate::Object;
use crate::array::Borrows;
use crate::broadcast::{Broadcast, Loaded};
use crate::call::{Call, Worker};
use crate::ends::Ends;
use crate::errors::{exception, room_for};
use crate::options::{MemoryArg, MovesArg, Reading};
use crate::results::{self, Found};
use crate::watch::{Limits, Watcher};

/// Room for this many steps a path spares most jobs from growing their buffer.
const TYPICAL_STEPS: usize = 128;

/// The length of a shortest path for each maze, or -1 where there is none.
///
/// Args:
///     grids: 1 is open and 0 is wall. An (N, H, W) or (H, W) array, nested lists, a list of grids of any sizes, text,
///         or a table with a "grid" column.
///     sources: One (row, col), an (N, 2) array, or a corner such as "top-left". Text may mark them instead.
///     targets: Likewise. One grid with N sources or targets is N queries on that map.
///     moves: 4, 8, or "octile", where a diagonal costs the square root of 2.
///     corners: Whether a diagonal needs none ("cut"), one ("graze") or both ("avoid") of its side cells open.
///     memory: The most that queries on one map may spend on speed: bytes, or a size such as "1G".
///     threads: The most threads to use. The default is one for each core.
///     progress: True for a bar on standard error, or a function of (done, total).
///     costs: Takes the values for costs, where 0, NaN and infinity are walls. A step costs the cell that it enters
///         ("enter"), or the mean of its two cells ("mean").
///     open: The values or characters that are floor, such as 255, "0-19" or "o". 0 also makes 1 a wall.
///     wall: Those that are wall.
///     wall_bits: Takes each value for a bit for each wall of its cell. Letters such as "NESW" give the sides from the
///         lowest bit up.
///     door_bits: The same, with a bit for each side that is open.
///     input_format: The format of text, if it is not to be told from the content.
///     delimiter: What divides its cells: a character, or "none".
///     header: Whether it has a header.
///     snap: An end on a wall moves to the nearest open cell within this distance in a straight line.
///     clearance: Cells within this distance of a wall count as wall.
///
/// Returns:
///     An (N,) array of int32, or of float64 for octile moves. With costs it is float64, or int64 for integers under
///     "enter" with 4 or 8 moves. One question gives one number.
///
/// Raises:
///     ValueError: For a wrong shape, a cell that is neither open nor wall, or an endpoint outside its grid.
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources=None, targets=None, moves=MovesArg::default(), *,
        corners=None, memory=None, threads=None, progress=None, **reading,
    ),
    text_signature = "(grids, sources=None, targets=None, moves=4, *, \
                      corners=None, memory=None, threads=None, progress=None, \
                      costs=None, open=None, wall=None, wall_bits=None, door_bits=None, \
                      input_format=None, delimiter=None, header=None, cell=None, snap=None, clearance=None)"
)]
pub(crate) fn solve<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    moves: MovesArg,
    corners: Option<&str>,
    memory: Option<MemoryArg>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
    reading: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let (py, borrows, rules) = (grids.py(), &Borrows::default(), moves.rules(corners, None)?);
    let (sources, targets) = (Ends::new("sources", sources, borrows)?, Ends::new("targets", targets, borrows)?);
    let questions = Broadcast::new(grids, Some(sources), targets, Reading::new("solve", reading)?, borrows)?;
    let call = Call { questions, rules, watcher: Watcher::new(Limits::new(threads, memory)?, progress)? };
    let answers = on_one_map(py, &call, Map::solve)?.map_or_else(|| solve_each(py, &call), Ok)?;
    call.questions.warn(py)?;
    results::solved(py, call.questions.count, &answers, call.questions.distance_type(rules.moves))
}

fn solve_each(py: Python<'_>, call: &Call) -> PyResult<Vec<Answer<Cost>>> {
    let mut all = Vec::new();
    let work = |Worker { solver, loaded }: &mut Worker, run: Range<usize>, ()| {
        // Setting up a batch would add a fifth to a call on one maze.
        if run.len() == 1 {
            call.questions.load(run.start, loaded)?;
            return Ok(vec![solver.cheapest(&loaded.maze.grid, loaded.maze.source, &loaded.maze.targets, None)]);
        }
        let (mut answers, mut batch) = (Vec::with_capacity(run.len()), BatchSolver::new(solver));
        for index in run {
            call.questions.load(index, loaded)?;
            batch.push_cheapest(&loaded.maze, &mut answers, None);
        }
        batch.finish_cheapest(&mut answers, None);
        Ok(answers)
    };
    call.run(py, drop, work, |answers| {
        append(&mut all, answers);
        Ok(())
    })?;
    Ok(all)
}

/// A small call has one job, whose results need no copy.
fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.extend(more) }
}

/// What `ask` finds, if the call is enough queries on one grid for a map to repay, each with one target.
fn on_one_map<T: Send>(
    py: Python<'_>,
    Call { questions, rules, watcher }: &Call,
    ask: impl FnOnce(&Map, &[Query], &Context) -> Result<T, Error> + Send,
) -> PyResult<Option<T>> {
    if !questions.share_a_grid() || questions.len() < 2 || questions.is_small() {
        return Ok(None);
    }
    questions.check_moves(rules.moves)?;
    let mut loaded = Loaded::new(&questions.reading);
    py.detach(|| questions.load(0, &mut loaded)).map_err(exception)?;
    if loaded.maze.targets.len() > 1 {
        return Ok(None);
    }
    let mut queries = room_for(questions.len(), "queries")?;
    watcher.watch(py, Some(questions.len()), |context| {
        for index in 0..questions.len() {
            context.check()?;
            questions.load(index, &mut loaded)?;
            queries.push(Query { source: loaded.maze.source, target: loaded.maze.targets[0] });
        }
        ask(&Map::new(loaded.maze.grid, *rules), &queries, context).map(Some)
    })
}

/// A shortest path for each maze.
///
/// Of several shortest paths, it is the one whose directions come first in the order `prefer`, by default "UDLRQEZC".
/// The other arguments are those of `solve`.
///
/// Returns:
///     A `Paths`, whose items are (steps + 1, 2) int32 arrays of (row, col), both ends included, and empty where there
///     is no path. One question gives one such array.
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources=None, targets=None, moves=MovesArg::default(), *,
        corners=None, prefer=None, memory=None, threads=None, progress=None, **reading,
    ),
    text_signature = "(grids, sources=None, targets=None, moves=4, *, \
                      corners=None, prefer=None, memory=None, threads=None, progress=None, \
                      costs=None, open=None, wall=None, wall_bits=None, door_bits=None, \
                      input_format=None, delimiter=None, header=None, cell=None, snap=None, clearance=None)"
)]
pub(crate) fn paths<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    moves: MovesArg,
    corners: Option<&str>,
    prefer: Option<&str>,
    memory: Option<MemoryArg>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
    reading: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let (py, borrows, rules) = (grids.py(), &Borrows::default(), moves.rules(corners, prefer)?);
    let (sources, targets) = (Ends::new("sources", sources, borrows)?, Ends::new("targets", targets, borrows)?);
    let questions = Broadcast::new(grids, Some(sources), targets, Reading::new("paths", reading)?, borrows)?;
    let call = Call { questions, rules, watcher: Watcher::new(Limits::new(threads, memory)?, progress)? };
    let found = on_one_map(py, &call, Found::on_map)?.map_or_else(|| paths_of_each(py, &call), Ok)?;
    call.questions.warn(py)?;
    found.into_python(
        py,
        call.questions.count,
        call.questions.greatest_size(),
        call.questions.distance_type(rules.moves),
    )
}

fn paths_of_each(py: Python<'_>, call: &Call) -> PyResult<Found> {
    let mut all = Found::default();
    let work = |Worker { solver, loaded }: &mut Worker, run: Range<usize>, ()| {
        let (sources, answers) = (Vec::with_capacity(run.len()), Vec::with_capacity(run.len()));
        let mut found = Found { sources, answers, ..Found::default() };
        found.steps.items.reserve(run.len() * TYPICAL_STEPS);
        if run.len() == 1 {
            call.questions.load(run.start, loaded)?;
            let Maze { grid, source, targets } = &loaded.maze;
            found.sources.push(*source);
            found.answers.push(solver.cheapest(grid, *source, targets, Some(&mut found.steps.items)));
            found.steps.close();
            return Ok(found);
        }
        let mut batch = BatchSolver::new(solver);
        for index in run {
            call.questions.load(index, loaded)?;
            found.sources.push(loaded.maze.source);
            batch.push_cheapest(&loaded.maze, &mut found.answers, Some(&mut found.steps));
        }
        batch.finish_cheapest(&mut found.answers, Some(&mut found.steps));
        Ok(found)
    };
    call.run(py, drop, work, |Found { sources, answers, steps }| {
        append(&mut all.sources, sources);
        append(&mut all.answers, answers);
        all.steps.append(steps);
        Ok(())
    })?;
    Ok(all)
}

/// Every cell's distance to the target, or -1 for a wall or a cell with no path.
///
/// The arguments are those of `solve`. Several targets in a text mean the nearest.
///
/// Returns:
///     An (N, H, W) array of the type that `solve` gives. One question gives an (H, W) array, and grids of
///     different sizes give a list of them.
#[pyfunction]
#[pyo3(
    signature = (
        grids, targets=None, moves=MovesArg::default(), *, corners=None, threads=None, progress=None, **reading,
    ),
    text_signature = "(grids, targets=None, moves=4, *, corners=None, threads=None, progress=None, \
                      costs=None, open=None, wall=None, wall_bits=None, door_bits=None, \
                      input_format=None, delimiter=None, header=None, cell=None, snap=None, clearance=None)"
)]
pub(crate) fn fields<'py>(
    grids: &Object<'py>,
    targets: Option<&Object<'py>>,
    moves: MovesArg,
    corners: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
    reading: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let (py, borrows, rules) = (grids.py(), &Borrows::default(), moves.rules(corners, None)?);
    let targets = Ends::new("targets", targets, borrows)?;
    let questions = Broadcast::new(grids, None, targets, Reading::new("fields", reading)?, borrows)?;
    let call = Call { questions, rules, watcher: Watcher::new(Limits::new(threads, None)?, progress)? };
    let cells = match call.questions.distance_type(rules.moves) {
        DistanceType::Int32 => {
            fill(py, &call, |field, out| out.copy_from_slice(bytemuck::cast_slice::<u32, i32>(field.steps())))
        }
        DistanceType::Int64 => fill(py, &call, write_field::<i64>),
        DistanceType::Float64 => fill(py, &call, write_field::<f64>),
    }?;
    let questions = &call.questions;
    questions.warn(py)?;
    if let Some(size) = questions.common_size() {
        return results::reshaped(&cells, questions.count.into_iter().chain(size));
    }
    let (list, mut end) = (PyList::empty(py), 0);
    for [rows, cols] in (0..questions.len()).map(|index| questions.size(index)) {
        let start = end;
        end += (rows * cols).cast_signed();
        list.append(results::reshaped(&cells.get_item(PySlice::new(py, start, end, 1))?, [rows, cols])?)?;
    }
    Ok(list.into_any())
}

fn write_field<T: Length>(field: &Field, out: &mut [T]) {
    assert!(field.write(f64::INFINITY, out), "distances fit their own type");
}

/// One flat array of every field, which the threads write straight into.
fn fill<'py, T: Element>(
    py: Python<'py>,
    call: &Call,
    write: impl Fn(&Field, &mut [T]) + Sync,
) -> PyResult<Object<'py>> {
    let questions = &call.questions;
    let array = results::empty::<T>(py, questions.cells(0..questions.len()))?;
    let mut cells = array.readwrite();
    let mut rest = cells.as_slice_mut()?;
    let share = |run| rest.split_off_mut(..questions.cells(run)).expect("the array has room for every field");
    let work = |Worker { solver, loaded }: &mut Worker, run: Range<usize>, mut out: &mut [T]| {
        for index in run {
            questions.load(index, loaded)?;
            let (grid, targets) = (&loaded.maze.grid, &loaded.maze.targets);
            write(solver.field(grid, targets), out.split_off_mut(..grid.area()).expect("the share has room"));
        }
        Ok(())
    };
    call.run(py, share, work, Ok)?;
    Ok(array.into_any())
}
