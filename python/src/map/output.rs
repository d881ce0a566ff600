//! The arrays that a `Map` fills.

use mazemill::{Context, Error, Length, Point};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use super::Map;
use crate::broadcast::SMALL_CALL_CELLS;
use crate::watch::Watcher;
use crate::{Object, results};

impl Map {
    /// A flat array that `write` fills without the GIL, in one pass that is too quick to need stopping.
    pub(super) fn filled<'py, T: Element>(
        &self,
        py: Python<'py>,
        items: usize,
        write: impl FnOnce(&mut [T]) + Send,
    ) -> PyResult<Bound<'py, PyArray1<T>>> {
        let array = results::empty(py, items)?;
        let mut items = array.readwrite();
        let items = items.as_slice_mut()?;
        py.detach(|| write(items));
        Ok(array)
    }
}

pub(super) fn scale_all<T: Length>(map: &mazemill::Map, distances: &mut [T]) {
    map.frame().into_iter().for_each(|frame| frame.scale_all(distances));
}

/// An array of `items` numbers that takes a search of the map from each of some `points`.
pub(super) struct Output<'a, 'py> {
    pub map: &'a Map,
    pub progress: Option<&'a Object<'py>>,
    pub points: usize,
    pub items: usize,
}

impl<'py> Output<'_, 'py> {
    /// The flat array, which `write` fills without the GIL.
    pub(super) fn fill<T: Element>(
        &self,
        py: Python<'py>,
        write: impl FnOnce(&mut [T], &Context) -> Result<(), Error> + Send,
    ) -> PyResult<Object<'py>> {
        let array = results::empty(py, self.items)?;
        let mut items = array.readwrite();
        let items = items.as_slice_mut()?;
        let is_quick = self.items.max(self.points * self.map.map.grid().area()) <= SMALL_CALL_CELLS;
        Watcher::new(self.map.limits, self.progress)?
            .run(py, is_quick, self.points, |context| write(items, context))?;
        Ok(array.into_any())
    }

    pub(super) fn fields<T: Element + Length>(
        &self,
        py: Python<'py>,
        targets: &[Point],
        within: Option<f64>,
    ) -> PyResult<Object<'py>> {
        let map = &self.map.map;
        self.fill::<T>(py, |out, context| map.fields(targets, within, out, context).map(|()| scale_all(map, out)))
    }
}
