//! The predictions of a call, in all their forms.

use numpy::{PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyString};

use super::texts::Texts;
use crate::array::{Array, Borrows, NumpyArray, as_array, holds_objects, is_list, shape_text, squeezed};
use crate::errors::Argument;
use crate::{Object, results};

/// The most numbers for one maze, which bounds the copy that is made of them.
const MAX_NUMBERS: usize = 1 << 28;

/// The argument that holds the predictions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Paths,
    Texts,
    Actions,
    Policies,
}

pub(super) enum Predictions<'a> {
    /// One array, whose first axis counts them.
    Stack(Item<'a>, usize),
    Each(Vec<Item<'a>>),
    Texts(Texts),
}

pub(super) enum Item<'a> {
    Directions(Vec<u8>),
    /// Cells or a mask.
    Matrix(Array<'a>),
    /// Numbers in a row, and their shape.
    Tensor(Array<'a>, Vec<usize>),
    NoPath,
    Malformed,
}

impl Form {
    pub fn argument(self) -> Argument {
        Argument(["predictions", "texts", "actions", "policies"][self as usize], None)
    }
}

impl Predictions<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Stack(_, count) => *count,
            Self::Each(items) => items.len(),
            Self::Texts(texts) => texts.len(),
        }
    }
}

/// What it takes to read one call's predictions.
pub(super) struct PredictionReader<'a, 'py> {
    pub form: Form,
    /// The size of every maze, if they have the same.
    pub size: Option<[usize; 2]>,
    pub borrows: &'a Borrows<'py>,
}

impl<'a, 'py> PredictionReader<'a, 'py> {
    pub fn one(&self, object: &Object<'py>) -> PyResult<Predictions<'a>> {
        if self.form != Form::Texts {
            return Ok(Predictions::Each(vec![self.item(object)?]));
        } else if is_list(object) && object.get_item(0).is_ok_and(|first| first.is_instance_of::<PyString>()) {
            return Err(self.form.argument().exception("this is a list, for one maze; give ids with a 0 for each"));
        }
        let mut texts = Texts::default();
        texts.push(object, "assistant").map(|()| Predictions::Texts(texts))
    }

    pub fn many(&self, object: &Object<'py>) -> PyResult<Predictions<'a>> {
        let argument = self.form.argument();
        if self.form == Form::Texts {
            return Texts::of_each(object, "assistant", argument).map(Predictions::Texts);
        } else if object.is_instance(results::paths_class(object.py())?)? {
            return self.many(&object.getattr("directions")?);
        }
        let array = (!is_list(object)).then(|| as_array(object, argument)).transpose()?;
        let Some(array) = array.filter(|array| !holds_objects(array)) else {
            return object.try_iter()?.map(|item| self.item(&item?)).collect::<PyResult<_>>().map(Predictions::Each);
        };
        let (shape, count) = (shape_text(array.shape()), array.shape().first().copied().unwrap_or(0));
        let advice = ["a list, (N, H, W) or (N, L, 2)", "", "(N, L) or (N, L, A)", "(N, H, W) or (N, A, H, W)"];
        let wrong = || argument.exception(format_args!("the shape is {shape}; give {}", advice[self.form as usize]));
        Ok(Predictions::Stack(self.numbers(array, 1)?.ok_or_else(wrong)?, count))
    }

    /// An array in which `outer` axes come before those of one prediction, if its shape is that of any.
    fn numbers(&self, array: NumpyArray<'py>, outer: usize) -> PyResult<Option<Item<'a>>> {
        let (argument, shape) = (self.form.argument(), array.shape().get(outer..).unwrap_or_default().to_vec());
        let has_a_row_for_each_cell = |length| self.size.is_some_and(|[rows, cols]| length == rows * cols && cols > 1);
        let matrix = match (self.form, &shape[..]) {
            (Form::Actions, [_] | [_, _]) | (Form::Policies, [_, _] | [_, _, _] | [_, 1, _, _]) => None,
            (Form::Paths, &[cells]) if has_a_row_for_each_cell(cells) => None,
            // HRM has six tokens. A square is a padded mask.
            (Form::Paths, &[cells, tokens @ 6..=16]) if has_a_row_for_each_cell(cells) && cells > tokens => None,
            (Form::Paths, [_, _]) => Some(array.clone()),
            (Form::Paths, [_, _, 1]) => Some(squeezed(&array, outer + 2)?),
            (Form::Paths, [1, _, _]) => Some(squeezed(&array, outer)?),
            (Form::Paths, [2, _, _] | [_, _, 2]) => None,
            _ => return Ok(None),
        };
        let length = shape.iter().product::<usize>();
        Ok(match matrix {
            Some(matrix) => Some(Item::Matrix(self.borrows.read(matrix, argument)?)),
            None if length > MAX_NUMBERS => None,
            None => {
                let (count, dtype) = (array.shape()[..outer].iter().product::<usize>(), array.dtype());
                let mut rows = array.call_method1("reshape", (count, 1, length))?;
                if (dtype.kind(), dtype.itemsize()) == (b'f', 2) {
                    rows = rows.call_method1("astype", ("float32",))?;
                }
                Some(Item::Tensor(self.borrows.read(rows.cast_into()?, argument)?, shape))
            }
        })
    }

    /// A model may give anything, so no value is an error.
    fn item(&self, object: &Object<'py>) -> PyResult<Item<'a>> {
        let py = object.py();
        self.read_item(object).or_else(|error| {
            let is_about_the_value = error.is_instance_of::<PyValueError>(py)
                || error.is_instance_of::<PyTypeError>(py)
                || error.is_instance_of::<PyOverflowError>(py);
            if is_about_the_value { Ok(Item::Malformed) } else { Err(error) }
        })
    }

    fn read_item(&self, object: &Object<'py>) -> PyResult<Item<'a>> {
        // Pandas reads an empty field as NaN.
        if object.is_none() || object.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan()) {
            return Ok(Item::NoPath);
        } else if let Ok(letters) = object.cast::<PyString>() {
            return Ok(Item::Directions(letters.to_string_lossy().into_owned().into_bytes()));
        } else if let Ok(letters) = object.cast::<PyBytes>() {
            return Ok(Item::Directions(letters.as_bytes().into()));
        }
        let mut array = as_array(object, self.form.argument())?;
        if holds_objects(&array) {
            // A list of letters, or an array of arrays as pandas reads a path from Parquet.
            let items = array.call_method0("tolist")?;
            match items.extract::<Vec<String>>() {
                Ok(letters) if !letters.is_empty() => return Ok(Item::Directions(letters.concat().into_bytes())),
                _ => array = as_array(&items, self.form.argument())?,
            }
        }
        if self.form == Form::Paths && matches!(array.shape(), [0] | [0, _]) {
            return Ok(Item::NoPath);
        }
        Ok(self.numbers(array, 0)?.unwrap_or(Item::Malformed))
    }
}
