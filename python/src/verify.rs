//! `verify`.

use std::ops::Range;

use numpy::PyUntypedArrayMethods;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::array::{Array, Kind, shape_text};
use super::broadcast::{Broadcast, Loaded};
use super::call::{Call, Worker};
use super::ends::Ends;
use super::grids::{Place, holds_objects, is_list};
use super::options::{MovesArg, Rule};
use super::results::{self, Object};
use super::watch::Running;
use crate::error::Error;
use crate::grid::Grid;
use crate::score::{Prediction, Reason, Scorer, Verdict};

const NAME: &str = "predictions";

/// Scores a predicted path for each maze.
///
/// Args:
///     predictions: For each maze, a string of directions, an (L, 2) array of cells, or an (H, W) mask of the path's
///         cells. None, or an empty one, claims that there is no path. In one (N, L, 2) array, (-1, -1) pads the ends.
///
/// The other arguments are those of `paths`.
///
/// Returns:
///     A dict of (N,) arrays, or of scalars for one question: "valid" (a legal path), "optimal" (any shortest path),
///     "exact" (the preferred one), "length" (-1 unless it is a legal path), "distance", and "reason" (why it is not
///     optimal, or ""). Rightly claiming that there is no path is valid, optimal and exact.
#[pyfunction]
#[pyo3(
    signature = (
        grids, sources, targets, predictions, moves=MovesArg::default(), *,
        corners=None, prefer=None, threads=None, progress=None,
    ),
    text_signature = "(grids, sources, targets, predictions, moves=4, *, \
                      corners=None, prefer=None, threads=None, progress=None)"
)]
pub(super) fn verify<'py>(
    grids: &Object<'py>,
    sources: Option<&Object<'py>>,
    targets: Option<&Object<'py>>,
    predictions: &Object<'py>,
    moves: MovesArg,
    corners: Option<&str>,
    prefer: Option<&str>,
    threads: Option<i64>,
    progress: Option<&Object<'py>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, rule, running) = (grids.py(), Rule::new(moves, corners, prefer)?, Running::new(threads, progress)?);
    let questions = Broadcast::new(grids, Ends::new("sources", sources)?, Ends::new("targets", targets)?)?;
    let predictions = Predictions::new(predictions, questions.count)?;
    let (call, mut verdicts) = (Call { questions, rule, running }, Vec::new());
    let work = |Worker { loaded, .. }: &mut Worker, run: Range<usize>, ()| {
        let (mut scorer, mut buffers) = (Scorer::new(rule.solver()), Buffers::default());
        let score = |index| {
            call.questions.load(index, loaded)?;
            let prediction = predictions.get(index, loaded, &mut buffers)?;
            Ok(scorer.score(&loaded.maze, prediction))
        };
        run.map(score).collect::<Result<Vec<_>, Error>>()
    };
    call.run(py, drop, work, |more| verdicts.extend(more))?;
    let flags = |passes: fn(&Verdict) -> bool| results::column(py, verdicts.iter().map(passes));
    let reason = |verdict: &Verdict| PyString::new(py, &verdict.reason.map_or(String::new(), |why| why.to_string()));
    let scores = PyDict::new(py);
    for (name, column) in [
        ("valid", flags(Verdict::is_valid)),
        ("optimal", flags(Verdict::is_optimal)),
        ("exact", flags(Verdict::is_exact)),
        ("length", results::distances(py, verdicts.iter().map(|verdict| verdict.length), rule.moves)),
        ("distance", results::distances(py, verdicts.iter().map(|verdict| verdict.answer.distance()), rule.moves)),
        ("reason", results::strings(py, verdicts.iter().map(reason))),
    ] {
        let is_single = call.questions.count.is_none();
        scores.set_item(name, if is_single { column.call_method0(intern!(py, "item"))? } else { column })?;
    }
    Ok(scores)
}

enum Predictions {
    Single(Item),
    Stack(Array),
    Each(Vec<Item>),
}

enum Item {
    NoPath,
    Directions(String),
    /// Cells or a mask.
    Matrix(Array),
}

#[derive(Default)]
struct Buffers {
    cells: Vec<[i64; 2]>,
    mask: Grid,
}

impl Predictions {
    fn new(object: &Object<'_>, questions: Option<usize>) -> PyResult<Self> {
        let (py, place) = (object.py(), Place(NAME, None));
        let Some(questions) = questions else { return Item::new(place, object).map(Self::Single) };
        if object.is_instance(&py.import("mazemill._paths")?.getattr("Paths")?)? {
            return Self::new(&object.getattr("directions")?, Some(questions));
        }
        let array = (!is_list(object)).then(|| place.array(object)).transpose()?;
        let (count, predictions) = match array.filter(|array| !holds_objects(array)) {
            Some(array) if array.ndim() == 3 => (array.shape()[0], Self::Stack(Array::new(array, place)?)),
            Some(array) => {
                let shape = shape_text(array.shape());
                return Err(place
                    .error(format_args!("the shape is {shape}; give a list, (N, H, W) or (N, L, 2)"))
                    .into());
            }
            None => {
                let items =
                    object.try_iter()?.enumerate().map(|(index, item)| Item::new(Place(NAME, Some(index)), &item?));
                let items = items.collect::<PyResult<Vec<_>>>()?;
                (items.len(), Self::Each(items))
            }
        };
        if count != questions {
            return Err(place.error(format_args!("there are {count} for {questions} mazes; give one for each")).into());
        }
        Ok(predictions)
    }

    fn get<'a>(&'a self, index: usize, loaded: &mut Loaded, buffers: &'a mut Buffers) -> Result<Prediction<'a>, Error> {
        let (item, place) = match self {
            Self::Single(item) => (item, Place(NAME, None)),
            Self::Each(items) => (&items[index], Place(NAME, Some(index))),
            Self::Stack(array) => return buffers.read(array, index, Place(NAME, Some(index)), loaded),
        };
        match item {
            Item::NoPath => Ok(Prediction::Path(&[])),
            Item::Directions(letters) => Ok(Prediction::Directions(letters.as_bytes())),
            Item::Matrix(array) => buffers.read(array, 0, place, loaded),
        }
    }
}

impl Item {
    fn new(place: Place, object: &Object<'_>) -> PyResult<Self> {
        if object.is_none() {
            return Ok(Self::NoPath);
        }
        if let Ok(letters) = object.cast::<PyString>() {
            return Ok(Self::Directions(letters.to_string_lossy().into_owned()));
        }
        let array = place.array(object)?;
        match array.shape() {
            [0] | [0, _] => Ok(Self::NoPath),
            [_, _] => Array::new(array, place).map(Self::Matrix),
            shape => {
                let shape = shape_text(shape);
                Err(place.error(format_args!("the shape is {shape}; give directions, (L, 2) or (H, W)")).into())
            }
        }
    }
}

impl Buffers {
    fn read(
        &mut self,
        array: &Array,
        matrix: usize,
        place: Place,
        loaded: &mut Loaded,
    ) -> Result<Prediction<'_>, Error> {
        let ([_, rows, cols], grid) = (array.shape, &loaded.maze.grid);
        // Only in a maze two cells wide can a mask have the shape of a path.
        let could_be_mask = array.item_bytes == 1 && [rows, cols] == [grid.rows() as usize, grid.cols() as usize];
        if rows == 0 || cols == 0 {
            return Ok(Prediction::Path(&[]));
        }
        if cols != 2 || array.kind == Kind::Bool || could_be_mask {
            Grid::check_size(rows as u64, cols as u64).map_err(|size| place.error(size))?;
            loaded.packer.pack(array, matrix, &mut self.mask).map_err(|cell| {
                place.error(format_args!(
                    "cell ({}, {}) is not 0 or 1; give a mask such as `p > 0.5`",
                    cell.row, cell.col
                ))
            })?;
            return Ok(Prediction::Mask(&self.mask));
        }
        self.cells.clear();
        for row in 0..rows {
            let (Some(down), Some(across)) = (array.integer([matrix, row, 0]), array.integer([matrix, row, 1])) else {
                return Ok(Prediction::Failed(Reason::Malformed("a row and a column are whole numbers")));
            };
            self.cells.push([down, across]);
        }
        while self.cells.pop_if(|cell| array.ndim == 3 && *cell == [-1, -1]).is_some() {}
        Ok(Prediction::Path(&self.cells))
    }
}
