//! The `grids` argument, in all its forms.

use std::fmt;
use std::io::Cursor;

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use super::array::{Array, as_array, shape_text};
use crate::error::Error;
use crate::grid::{Grid, Maze};
use crate::read::{Input, ReadOptions};

/// An argument, or an item of one: `grids` or `grids[3]`.
#[derive(Clone, Copy)]
pub(super) struct Place(pub &'static str, pub Option<usize>);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        self.1.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

impl Place {
    pub fn error(self, cause: impl fmt::Display) -> Error {
        Error::usage(format!("{self}: {cause}"))
    }

    /// `numpy.asarray(object)`, whose complaint about ragged rows gets this place.
    pub fn array<'py>(self, object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyUntypedArray>> {
        // Numpy would drop a mask, and read the values that it hides.
        let is_subclass = object.is_instance_of::<PyUntypedArray>() && !object.is_exact_instance_of::<PyUntypedArray>();
        if is_subclass && object.py().import("numpy.ma")?.call_method1("is_masked", (object,))?.is_truthy()? {
            return Err(self.error("some items are masked; say what they are with `.filled(0)`").into());
        }
        as_array(object).map_err(|error| match error.is_instance_of::<PyValueError>(object.py()) {
            true => self.error(format_args!("not a rectangular array; {}", error.value(object.py()))).into(),
            false => error,
        })
    }
}

pub(super) enum Grids {
    /// One matrix, or a stack of them.
    One(Item),
    Each(Vec<Item>),
}

pub(super) enum Item {
    Numbers(Array),
    Text(Maze),
}

impl Item {
    /// The rows and the columns.
    #[inline]
    pub fn size(&self) -> [usize; 2] {
        match self {
            Self::Numbers(array) => [array.shape[1], array.shape[2]],
            Self::Text(maze) => [maze.grid.rows() as usize, maze.grid.cols() as usize],
        }
    }
}

impl Grids {
    /// `read` gives the options for text, if there is any.
    pub fn new(object: &Bound<'_, PyAny>, read: &dyn Fn() -> ReadOptions) -> PyResult<Self> {
        Self::at(Place("grids", None), object, read)
    }

    fn at(place: Place, object: &Bound<'_, PyAny>, read: &dyn Fn() -> ReadOptions) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            return Self::from_text(place, object.py(), text.to_cow()?.into_owned(), &read());
        }
        if is_list(object) {
            let items = object.try_iter()?.collect::<PyResult<Vec<_>>>()?;
            if let Some(text) = text_of_rows(&items) {
                return Self::from_text(place, object.py(), text, &read());
            }
            if place.1.is_none() && items.first().is_none_or(is_grid) {
                let item = |(index, item)| Self::item_at(Place(place.0, Some(index)), item, read);
                return items.iter().enumerate().map(item).collect::<PyResult<_>>().map(Self::Each);
            }
        }
        let array = place.array(object)?;
        if holds_objects(&array) && !is_list(object) {
            return Self::at(place, &array.call_method0(intern!(object.py(), "tolist"))?, read);
        }
        let (&[rows, cols] | &[_, rows, cols]) = array.shape() else {
            let shape = shape_text(array.shape());
            return Err(place.error(format_args!("the shape is {shape}; give (H, W) or (N, H, W)")).into());
        };
        if rows == 0 || cols == 0 {
            return Err(place.error(format_args!("a grid of {rows}x{cols} has no cells")).into());
        }
        Grid::check_size(rows as u64, cols as u64).map_err(|size| place.error(size))?;
        Ok(Self::One(Item::Numbers(Array::new(array, place)?)))
    }

    fn item_at(place: Place, object: &Bound<'_, PyAny>, read: &dyn Fn() -> ReadOptions) -> PyResult<Item> {
        object.py().check_signals()?;
        let grids = Self::at(place, object, read)?;
        match (grids.count(), grids) {
            (None, Self::One(item)) => Ok(item),
            _ => Err(place.error("an item of a list must be one grid, but this is several").into()),
        }
    }

    fn from_text(place: Place, py: Python<'_>, text: String, options: &ReadOptions) -> PyResult<Self> {
        let records = py.detach(|| Input::from_reader(&place.to_string(), Cursor::new(text), options)?.read_all())?;
        let mut items = Vec::from_iter(records.into_iter().map(|record| Item::Text(record.maze)));
        Ok(if items.len() == 1 { Self::One(items.remove(0)) } else { Self::Each(items) })
    }

    /// How many there are, unless this is a single grid.
    #[inline]
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::One(Item::Numbers(array)) if array.ndim == 3 => Some(array.shape[0]),
            Self::One(_) => None,
            Self::Each(items) => Some(items.len()),
        }
    }

    /// The item that holds the grid at `index`.
    #[inline]
    pub fn item(&self, index: usize) -> &Item {
        match self {
            Self::One(item) => item,
            Self::Each(items) => &items[index],
        }
    }
}

pub(super) fn is_list(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>()
}

/// Whether the items are strings or other objects, and so are better taken as a list.
pub(super) fn holds_objects(array: &Bound<'_, PyUntypedArray>) -> bool {
    array.ndim() > 0 && matches!(array.dtype().kind(), b'O' | b'U' | b'T')
}

/// Whether an item of a list is a whole grid, and not a row of numbers.
fn is_grid(item: &Bound<'_, PyAny>) -> bool {
    let has_items = |object: &Bound<'_, PyAny>| object.len().is_ok();
    match is_list(item) {
        true => item.get_item(0).is_ok_and(|first| has_items(&first)),
        false => item.is_instance_of::<PyString>() || as_array(item).is_ok_and(|array| array.ndim() >= 2),
    }
}

/// The text of one maze, if every item is a row of it: a line, or a list of characters.
fn text_of_rows(items: &[Bound<'_, PyAny>]) -> Option<String> {
    let row = |item: &Bound<'_, PyAny>| match is_list(item) {
        true => item.try_iter().ok()?.map(|cell| cell.ok()?.extract::<char>().ok()).collect(),
        false => Some(item.cast::<PyString>().ok()?.to_cow().ok()?.trim_end_matches(['\r', '\n']).to_owned()),
    };
    let rows = items.iter().map(|item| row(item).filter(|row: &String| !row.contains('\n')));
    rows.collect::<Option<Vec<_>>>().filter(|rows| rows.iter().any(|row| !row.is_empty())).map(|rows| rows.join("\n"))
}
