//! The points and queries that a `Map` is asked about.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use mazemill::read::Endpoint;
use mazemill::{Context, Error, Point, Position, Query};
use numpy::{AllowTypeChange, PyArrayLikeDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::Map;
use crate::array::Borrows;
use crate::broadcast::SMALL_CALL_CELLS;
use crate::ends::{self, Ends};
use crate::errors::{Argument, exception, room_for, warn_of_ends_on_zero};
use crate::options::{parse, reach};
use crate::watch::Watcher;
use crate::{Object, results};

const THE_MAP: Argument = Argument("the map", None);

impl Map {
    /// A radius or a limit, in cells.
    pub(super) fn limit(&self, name: &str, given: Option<f64>) -> PyResult<Option<f64>> {
        Ok(reach(name, given)?.map(|length| self.map.in_cells(length)))
    }

    /// An argument as rows and columns, if it is positions in the map's frame.
    fn in_cells<'py>(&self, name: &'static str, object: &Object<'py>) -> PyResult<Object<'py>> {
        let Some(frame) = self.map.frame() else { return Ok(object.clone()) };
        if let Ok(word) = object.cast::<PyString>() {
            let Some(at) = parse::<Endpoint>(name, &word.to_cow()?)?.position() else { return Ok(object.clone()) };
            return self.in_cells(name, (at.x, at.y).into_pyobject(object.py())?.as_any());
        }
        let array = object.extract::<PyArrayLikeDyn<f64, AllowTypeChange>>()?;
        let count = match *array.shape() {
            [2] => None,
            [count, 2] | [count @ 0] => Some(count),
            _ => return Err(Argument(name, None).exception("give (x, y), or an (N, 2) array")),
        };
        let numbers = Vec::from_iter(array.as_array().iter().copied());
        let cell = |(index, &[x, y]): (usize, &[f64; 2])| {
            frame.cell(Position { x, y }).map_err(|off| Argument(name, count.map(|_| index)).exception(off))
        };
        let cells = numbers.as_chunks().0.iter().enumerate().map(cell).collect::<PyResult<Vec<_>>>()?;
        results::reshaped(&results::points(object.py(), cells.len(), cells.into_iter()), count.into_iter().chain([2]))
    }

    /// The cells that an argument names, and how many there are unless it is a single one.
    pub(super) fn points(
        &self,
        name: &'static str,
        object: &Object<'_>,
        snap: Option<f64>,
    ) -> PyResult<(Option<usize>, Vec<Point>)> {
        let (object, borrows) = (&self.in_cells(name, object)?, &Borrows::default());
        let (ends, snap) = (Ends::new(name, Some(object), borrows)?, self.limit("snap", snap)?);
        let total = ends.count().unwrap_or(1);
        let mut points = room_for(total, "points")?;
        for index in 0..total {
            object.py().check_signals()?;
            points.push(self.point(&ends, index, snap).map_err(exception)?);
        }
        Ok((ends.count(), points))
    }

    /// As [`Self::points`], where a wall makes no sense.
    pub(super) fn open_points(
        &self,
        name: &'static str,
        object: &Object<'_>,
        snap: Option<f64>,
    ) -> PyResult<(Option<usize>, Vec<Point>)> {
        let ((count, points), is_open) = (self.points(name, object, snap)?, |&point| self.map.grid().is_open(point));
        let Some(index) = points.iter().position(|point| !is_open(point)) else { return Ok((count, points)) };
        let advice = match self.assumes_one_is_open && !points.iter().any(is_open) {
            true => "if 0 is open, make the map with Map(grid, open=0); or else give snap=",
            false => "move it, or give snap= the distance that it may move",
        };
        let cell = points[index];
        let [first, second] =
            self.map.frame().map_or([cell.row, cell.col].map(f64::from), |frame| frame.position(cell).into());
        Err(Argument(name, count.map(|_| index)).exception(format_args!("({first}, {second}) is on a wall; {advice}")))
    }

    #[inline]
    pub(super) fn point(&self, ends: &Ends, index: usize, snap: Option<f64>) -> Result<Point, Error> {
        let point = ends.point(index, self.map.grid(), THE_MAP)?;
        Ok(snap.and_then(|radius| self.map.snap(point, radius)).unwrap_or(point))
    }

    /// What `answer` finds for the queries that `sources` and `targets` make, and their count as for `points`.
    pub(super) fn ask<'py, T: Send>(
        &self,
        sources: &Object<'py>,
        targets: &Object<'py>,
        snap: Option<f64>,
        progress: Option<&Object<'py>>,
        answer: impl FnOnce(&mazemill::Map, &[Query], &Context) -> Result<T, Error> + Send,
    ) -> PyResult<(Option<usize>, T)> {
        /// A thread that watches for Ctrl-C costs about a twentieth of this.
        const QUICK: Duration = Duration::from_millis(2);
        /// The next queries may be much longer than the last.
        const MOST_QUICK_QUERIES: usize = 1000;
        let (sources, targets) = (&self.in_cells("sources", sources)?, &self.in_cells("targets", targets)?);
        let (py, borrows, grid, snap) = (sources.py(), &Borrows::default(), self.map.grid(), self.limit("snap", snap)?);
        let (sources, targets) =
            (Ends::new("sources", Some(sources), borrows)?, Ends::new("targets", Some(targets), borrows)?);
        let count = ends::broadcast([("sources", sources.count()), ("targets", targets.count())]).map_err(exception)?;
        let total = count.unwrap_or(1);
        let mut queries = room_for(total, "queries")?;
        let work = |context: &Context| {
            for index in 0..total {
                context.check()?;
                let (source, target) = (self.point(&sources, index, snap)?, self.point(&targets, index, snap)?);
                queries.push(Query { source, target });
            }
            let start = (total > 1).then(Instant::now);
            let found = answer(&self.map, &queries, context)?;
            if let Some(start) = start {
                let quick = total as f64 * QUICK.div_duration_f64(start.elapsed());
                self.quick_queries.store(MOST_QUICK_QUERIES.min(quick as usize), Relaxed);
            }
            Ok((found, queries.iter().all(|query| !grid.is_open(query.source) && !grid.is_open(query.target))))
        };
        let is_quick =
            total <= self.quick_queries.load(Relaxed).max(1) || total.saturating_mul(grid.area()) <= SMALL_CALL_CELLS;
        let (found, are_on_walls) = Watcher::new(self.limits, progress)?.run(py, is_quick, total, work)?;
        if are_on_walls && total > 0 && self.assumes_one_is_open {
            warn_of_ends_on_zero(py, "the ends all lie", 1)?;
        }
        Ok((count, found))
    }
}
