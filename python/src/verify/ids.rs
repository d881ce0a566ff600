//! The `ids` argument: which maze each prediction is for.

use numpy::{PyArray1, PyArrayDescrMethods, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::Object;
use crate::array::as_array;
use crate::errors::Argument;

const IDS: Argument = Argument("ids", None);

pub(super) struct Ids {
    /// The predictions, in the order of their mazes.
    sorted: Vec<usize>,
    /// Where those of each maze start there, and where the last end.
    starts: Vec<usize>,
}

impl Ids {
    pub fn new(object: &Object<'_>, mazes: usize) -> PyResult<Self> {
        let array = as_array(object, IDS)?;
        if array.ndim() != 1 || !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
            return Err(IDS.exception("give a list of integers: the number of each prediction's maze"));
        }
        let ids = array.call_method1("astype", ("int64",))?.cast_into::<PyArray1<i64>>()?.to_vec()?;
        if let Some(id) = ids.iter().find(|&&id| !(0..mazes as i64).contains(&id)) {
            return Err(IDS.exception(format_args!("{id} has no maze; ids count from 0, and the mazes number {mazes}")));
        }
        let (mut sorted, mut starts) = (Vec::from_iter(0..ids.len()), vec![0; mazes + 1]);
        sorted.sort_by_key(|&index| ids[index]);
        ids.iter().for_each(|&id| starts[id as usize + 1] += 1);
        (0..mazes).for_each(|maze| starts[maze + 1] += starts[maze]);
        Ok(Self { sorted, starts })
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// The predictions for one maze.
    #[inline]
    pub fn of(&self, maze: usize) -> &[usize] {
        &self.sorted[self.starts[maze]..self.starts[maze + 1]]
    }

    /// For each prediction, its place in the order of the mazes.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.len()];
        self.sorted.iter().enumerate().for_each(|(place, &index)| places[index] = place);
        places
    }
}
