//! The `sources` and `targets` arguments.

use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::array::{Array, shape_text};
use super::grids::{Place, holds_objects, is_list};
use crate::error::Error;
use crate::grid::{Grid, Point};
use crate::read::Endpoint;

pub(super) struct Ends {
    name: &'static str,
    given: Given,
}

enum Given {
    /// Text has to mark them.
    Nothing,
    /// A corner or a mark, as the command takes them.
    Word(Endpoint),
    Pair([i64; 2]),
    Pairs(Array),
}

impl Ends {
    pub fn new(name: &'static str, object: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let given = object.map_or(Ok(Given::Nothing), |object| Given::new(Place(name, None), object))?;
        Ok(Self { name, given })
    }

    /// Ends that play no part.
    pub fn unused() -> Self {
        Self { name: "", given: Given::Pair([0, 0]) }
    }

    /// How many there are, unless this is a single one.
    pub fn count(&self) -> Option<usize> {
        match &self.given {
            Given::Pairs(array) if array.ndim == 2 => Some(array.shape[1]),
            _ => None,
        }
    }

    /// What to tell the reader of text. Any corner will do for ends that [`Self::get`] replaces.
    pub fn for_text(&self) -> Option<Endpoint> {
        match self.given {
            Given::Nothing => None,
            Given::Word(endpoint) => Some(endpoint),
            Given::Pair(_) | Given::Pairs(_) => Some(Endpoint::Corner { bottom: false, right: false }),
        }
    }

    /// The end of question `index`, unless only text can tell.
    #[inline]
    pub fn get(&self, index: usize, grid: &Grid) -> Result<Option<Point>, Cause> {
        let [row, col] = match &self.given {
            Given::Nothing => return Ok(None),
            Given::Word(Endpoint::At(point)) => [point.row, point.col].map(i64::from),
            Given::Word(endpoint) => return Ok(endpoint.place(grid)),
            Given::Pair(pair) => *pair,
            Given::Pairs(array) => match (array.integer([0, index, 0]), array.integer([0, index, 1])) {
                (Some(row), Some(col)) => [row, col],
                _ => return Err(Cause::NotWhole),
            },
        };
        match (0..grid.rows().into()).contains(&row) && (0..grid.cols().into()).contains(&col) {
            true => Ok(Some(Point::new(row as u32, col as u32))),
            false => Err(Cause::Outside([row, col])),
        }
    }

    /// `which` is the place of `grid`.
    #[cold]
    pub fn error(&self, index: usize, cause: Cause, grid: &Grid, which: Place) -> Error {
        let place = Place(self.name, self.count().map(|count| index.min(count - 1)));
        let (rows, cols) = (i64::from(grid.rows()), i64::from(grid.cols()));
        let [row, col] = match cause {
            Cause::Missing => return place.error(format_args!("give (row, col), since {which} has no marks")),
            Cause::NotWhole => return place.error("a row and a column are whole numbers"),
            Cause::Outside(pair) => pair,
        };
        let advice = match () {
            () if row < 0 || col < 0 => "negative indices do not wrap",
            () if col < rows && row < cols => "it would fit as (x, y), but coordinates are (row, col)",
            () => "rows and columns count from 0",
        };
        place.error(format_args!("({row}, {col}) is outside {which}, which is {rows}x{cols}; {advice}"))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Missing,
    NotWhole,
    Outside([i64; 2]),
}

impl Given {
    fn new(place: Place, object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(tuple) = object.cast::<PyTuple>()
            && let Ok((row, col)) = tuple.extract()
        {
            return Ok(Self::Pair([row, col]));
        }
        if let Ok(word) = object.cast::<PyString>() {
            return Ok(Self::Word(word.to_cow()?.parse().map_err(|cause| place.error(cause))?));
        }
        let array = place.array(object)?;
        match array.shape() {
            _ if holds_objects(&array) && !is_list(object) => Self::new(place, &array.call_method0("tolist")?),
            [2] | [_, 2] => Array::new(array, place).map(Self::Pairs),
            [0] => Self::new(place, &array.call_method1("reshape", (0, 2))?),
            shape => {
                Err(place.error(format_args!("the shape is {}; give (row, col) or (N, 2)", shape_text(shape))).into())
            }
        }
    }
}
