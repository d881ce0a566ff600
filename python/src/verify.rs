//! `verify`.

use std::ops::Range;

use mazemill::score::{Prediction, Reason, Scorer, Verdict};
use mazemill::{Error, Grid, Maze, Solver, table};
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyString};

use crate::array::{Array, Borrows, Packer, as_array, holds_objects, is_list, shape_text, squeezed};
use crate::broadcast::Broadcast;
use crate::call::{Call, Worker};
use crate::columns::Columns;
use crate::ends::Ends;
use crate::errors::Argument;
use crate::options::{MovesArg, Reading};
use crate::watch::{Limits, Watcher};
use crate::{Object, results};

const PREDICTIONS: Argument = Argument("predictions", None);
const NO_FORM: Reason = Reason::Malformed("a prediction is directions, an (L, 2) array of cells, or an (H, W) mask");
const NOT_CELLS: Reason = Reason::Malformed("a row and a column are whole numbers");
const NOT_A_MASK: Reason = Reason::Malformed("a mask holds only 0 and 1, as `p > 0.5` does");

/// Scores a predicted path for each maze.
///
/// Args:
///     predictions: For each maze, a string of directions, an (L, 2) array of cells, or an (H, W) mask of the path's
///         cells. None, or an empty one, claims that there is no path. In one (N, L, 2) array, (-1, -1) pads the ends.
///         One that cannot be read has the reason "malformed".
///
/// The other arguments are those of `paths`.
///
/// Returns:
///     A `Table` of (N,) arrays, or a dict of scalars for one question: "valid" (a legal path), "optimal" (any shortest
///     path), "exact" (the preferred one), "length" (-1 unless it is a legal path), "distance", and "reason" (why it is
///     not optimal, or ""). Rightly claiming that there is no path is valid, optimal and exact.
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources, targets, predictions, moves=MovesArg::default(), *,
        corners=None, prefer=None, threads=None, progress=None, **reading,
    ),
    text_signature = "(grids, sources, targets, predictions, moves=4, *, \
                      corners=None, prefer=None, threads=None, progress=None, \
                      open=None, wall=None, input_format=None, delimiter=None, header=None, snap=None, clearance=None)"
)]
pub(crate) fn verify<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    predictions: &Object<'py>,
    moves: MovesArg,
    corners: Option<&str>,
    prefer: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
    reading: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, borrows, rules) = (grids.py(), &Borrows::default(), moves.rules(corners, prefer)?);
    let (sources, targets) = (Ends::new("sources", sources, borrows)?, Ends::new("targets", targets, borrows)?);
    let questions = Broadcast::new(grids, Some(sources), targets, Reading::new("verify", reading)?, borrows)?;
    let predictions = Predictions::new(predictions, questions.count, borrows)?;
    let call = Call { questions, rules, watcher: Watcher::new(Limits::new(threads, None)?, progress)? };
    let work = |Worker { loaded, .. }: &mut Worker, run: Range<usize>, ()| {
        let mut judge = Judge::new(Scorer::new(Solver::new(rules)));
        let score = |index| {
            call.questions.load(index, loaded)?;
            judge.score(&loaded.maze, &predictions, index)
        };
        run.map(score).collect::<Result<Vec<_>, Error>>()
    };
    let (mut scores, mut only) = (None, None);
    call.run(py, drop, work, |verdicts| {
        // A table of one row would take longer than scoring it.
        if call.questions.count.is_none() {
            only = verdicts.first().copied();
            return Ok(());
        }
        let mut batch = table::verdicts(0, verdicts.iter().map(Some), rules.moves);
        batch.remove_column(0);
        scores.get_or_insert_with(|| Columns::new(&batch.schema())).push(&batch)
    })?;
    call.questions.warn(py)?;
    match only {
        Some(verdict) => results::verdict(py, verdict, rules.moves),
        None => scores.expect("every call has a job").into_dict(py),
    }
}

enum Predictions<'a> {
    Stack(Array<'a>),
    Each(Vec<Item<'a>>),
}

enum Item<'a> {
    Directions(Vec<u8>),
    /// Cells or a mask.
    Matrix(Array<'a>),
    NoPath,
    Malformed,
}

impl<'a> Predictions<'a> {
    fn new<'py>(object: &Object<'py>, questions: Option<usize>, borrows: &'a Borrows<'py>) -> PyResult<Self> {
        let Some(questions) = questions else { return Ok(Self::Each(vec![Item::new(object, borrows)?])) };
        if object.is_instance(results::paths_class(object.py())?)? {
            return Self::new(&object.getattr("directions")?, Some(questions), borrows);
        }
        let array = (!is_list(object)).then(|| as_array(object, PREDICTIONS)).transpose()?;
        let (count, predictions) = if let Some(array) = array.filter(|array| !holds_objects(array)) {
            let stack = match *array.shape() {
                [_, _, _, 1] => squeezed(&array, 3)?,
                [_, 1, _, _] => squeezed(&array, 1)?,
                [_, _, _] => array,
                ref shape => {
                    let (shape, advice) = (shape_text(shape), "give a list, (N, H, W) or (N, L, 2)");
                    return Err(PREDICTIONS.exception(format_args!("the shape is {shape}; {advice}")));
                }
            };
            (stack.shape()[0], Self::Stack(borrows.read(stack, PREDICTIONS)?))
        } else {
            let items = object.try_iter()?.map(|item| Item::new(&item?, borrows)).collect::<PyResult<Vec<_>>>()?;
            (items.len(), Self::Each(items))
        };
        if count != questions {
            let cause = format_args!("there are {count} for {questions} mazes; give one for each");
            return Err(PREDICTIONS.exception(cause));
        }
        Ok(predictions)
    }
}

impl<'a> Item<'a> {
    /// A model may give anything, so no value is an error.
    fn new<'py>(object: &Object<'py>, borrows: &'a Borrows<'py>) -> PyResult<Self> {
        let py = object.py();
        Self::read(object, borrows).or_else(|error| {
            let is_about_the_value = error.is_instance_of::<PyValueError>(py)
                || error.is_instance_of::<PyTypeError>(py)
                || error.is_instance_of::<PyOverflowError>(py);
            if is_about_the_value { Ok(Self::Malformed) } else { Err(error) }
        })
    }

    fn read<'py>(object: &Object<'py>, borrows: &'a Borrows<'py>) -> PyResult<Self> {
        // Pandas reads an empty field as NaN.
        if object.is_none() || object.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan()) {
            return Ok(Self::NoPath);
        } else if let Ok(letters) = object.cast::<PyString>() {
            return Ok(Self::Directions(letters.to_string_lossy().into_owned().into_bytes()));
        } else if let Ok(letters) = object.cast::<PyBytes>() {
            return Ok(Self::Directions(letters.as_bytes().into()));
        }
        let mut array = as_array(object, PREDICTIONS)?;
        if holds_objects(&array) {
            // A list of letters, or an array of arrays as pandas reads a path from Parquet.
            let items = array.call_method0("tolist")?;
            match items.extract::<Vec<String>>() {
                Ok(letters) if !letters.is_empty() => return Ok(Self::Directions(letters.concat().into_bytes())),
                _ => array = as_array(&items, PREDICTIONS)?,
            }
        }
        let matrix = match *array.shape() {
            [0] | [0, _] => return Ok(Self::NoPath),
            [_, _] => array,
            [_, _, 1] => squeezed(&array, 2)?,
            [1, _, _] => squeezed(&array, 0)?,
            _ => return Ok(Self::Malformed),
        };
        borrows.read(matrix, PREDICTIONS).map(Self::Matrix)
    }
}

/// A scorer, and the buffers that arrays are read into.
struct Judge {
    scorer: Scorer,
    cells: Vec<[i64; 2]>,
    packer: Packer,
    mask: Grid,
}

impl Judge {
    fn new(scorer: Scorer) -> Self {
        Self { scorer, cells: Vec::new(), packer: Packer::default(), mask: Grid::default() }
    }

    fn score(&mut self, maze: &Maze, predictions: &Predictions, index: usize) -> Result<Verdict, Error> {
        let prediction = match predictions {
            Predictions::Each(items) => match &items[index] {
                Item::Directions(letters) => Prediction::Directions(letters),
                Item::Matrix(array) => return Ok(self.score_matrix(maze, array, 0)),
                Item::NoPath => Prediction::Path(&[]),
                Item::Malformed => Prediction::Failed(NO_FORM),
            },
            Predictions::Stack(array) => {
                let verdict = self.score_matrix(maze, array, index);
                // A whole array of probabilities is the caller's slip, and no model's answer.
                if array.number.kind == b'f' && verdict.reason == Some(NOT_A_MASK) {
                    let cause = "a cell is not 0 or 1; give a mask such as `p > 0.5`";
                    return Err(Argument(PREDICTIONS.0, Some(index)).error(cause));
                }
                return Ok(verdict);
            }
        };
        Ok(self.scorer.score(maze, prediction))
    }

    fn score_matrix(&mut self, maze: &Maze, array: &Array, matrix: usize) -> Verdict {
        let [_, rows, cols] = array.shape;
        if rows == 0 || cols == 0 {
            return self.scorer.score(maze, Prediction::Path(&[]));
        } else if cols != 2 || array.number.kind == b'b' {
            return self.score_mask(maze, array, matrix);
        }
        // In a maze two cells wide, a mask has the shape of a path. An array of 0 and 1 is then a mask if it holds
        // bytes, or is no legal path.
        let as_path = self.score_cells(maze, array, matrix);
        let covers_the_maze = maze.grid.cols() <= 2 && rows >= maze.grid.rows() as usize;
        let could_be_mask = covers_the_maze && (array.number.bytes == 1 || !as_path.is_valid());
        let as_mask = could_be_mask.then(|| self.score_mask(maze, array, matrix));
        as_mask.filter(|verdict| verdict.reason != Some(NOT_A_MASK)).unwrap_or(as_path)
    }

    fn score_mask(&mut self, maze: &Maze, array: &Array, matrix: usize) -> Verdict {
        let prediction = match Grid::check_size(array.shape[1] as u64, array.shape[2] as u64) {
            Err(_) => Prediction::Failed(Reason::Malformed("the mask is larger than any maze")),
            Ok(()) if self.packer.pack(array, matrix, &mut self.mask).is_err() => Prediction::Failed(NOT_A_MASK),
            Ok(()) => Prediction::Mask(&self.mask),
        };
        self.scorer.score(maze, prediction)
    }

    fn score_cells(&mut self, maze: &Maze, array: &Array, matrix: usize) -> Verdict {
        /// A path may wander this far even in a small maze. The limit bounds the copy that is made of it.
        const LONG_PATH: usize = 1 << 24;
        let rows = array.shape[1];
        if rows > LONG_PATH.max(maze.grid.area()) {
            return self.scorer.score(maze, Prediction::Failed(Reason::Malformed("the path is too long to read")));
        }
        self.cells.clear();
        self.cells.extend((0..rows).map_while(|row| array.pair(matrix, row)));
        if self.cells.len() < rows {
            return self.scorer.score(maze, Prediction::Failed(NOT_CELLS));
        }
        while self.cells.pop_if(|cell| array.ndim == 3 && *cell == [-1, -1]).is_some() {}
        self.scorer.score(maze, Prediction::Path(&self.cells))
    }
}
