//! Questions about all the cells of a map: fields, the nearest of some points, what is in reach, and components.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::components::Components;
use super::map::Map;
use crate::context::{Context, Progress, Unit};
use crate::error::{Cause, Error, Place, Problem, message};
use crate::grid::{Cost, DistanceType, Length, Point};
use crate::search::{Overflow, Solver};

impl Map {
    /// Writes a field for each target into `out`: every cell's distance to it, in reading order. A wall, a cell with no
    /// path, and a cell farther than `within` get [`Length::NONE`].
    ///
    /// It fails if a target is not an open cell, or if a distance does not fit `T`.
    ///
    /// ```
    /// use mazemill::{Context, Map, Maze, Moves, Point};
    ///
    /// let map = Map::new("S.#\n..T".parse::<Maze>()?.grid, Moves::Four);
    /// let mut fields = [0; 12];
    /// map.fields(&[Point::new(0, 0), Point::new(1, 2)], None, &mut fields, &Context::new())?;
    /// assert_eq!(fields, [0, 1, -1, 1, 2, 3, /* and */ 3, 2, -1, 2, 1, 0]);
    /// # Ok::<(), mazemill::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `out` does not have an item for each cell and target.
    pub fn fields<T: Length>(
        &self,
        targets: &[Point],
        within: Option<f64>,
        out: &mut [T],
        context: &Context,
    ) -> Result<(), Error> {
        /// A thread takes at least this many cells at a time.
        const JOB_CELLS: usize = 1 << 17;
        let (limit, area) = (self.check_fields::<T>(targets, within)?, self.grid().area().max(1));
        assert_eq!(out.len(), targets.len() * self.grid().area(), "the fields need an item for each cell and target");
        let mut fields = Vec::from_iter(targets.iter().copied().zip(out.chunks_exact_mut(area)));
        // Targets that lie together have fields that settle together, in half the time or less.
        fields.sort_by_key(|&(target, _)| z_order(target));
        let (targets, mut fields): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let (at_once, done) = (self.fields_at_once(context), AtomicU64::new(0));
        let job = |(some, fields): (&[Point], &mut [&mut [T]])| {
            let mut groups = some.chunks(at_once).zip(fields.chunks_mut(at_once));
            self.with_searcher(|searcher| {
                groups.try_for_each(|(some, fields)| searcher.solver.write_fields(self.grid(), some, limit, fields))
            })?;
            let done = done.fetch_add(some.len() as u64, Relaxed) + some.len() as u64;
            context.report(Progress { done, total: Some(targets.len() as u64), unit: Unit::Points })
        };
        let per_job = (JOB_CELLS / area).max(1).next_multiple_of(at_once);
        match context.for_jobs(targets.len().div_ceil(per_job)) {
            alone if alone.threads() == 1 => targets.chunks(per_job).zip(fields.chunks_mut(per_job)).try_for_each(job),
            all => all.install(|| {
                targets.par_chunks(per_job).zip(fields.par_chunks_mut(per_job)).with_max_len(1).try_for_each(job)
            }),
        }
    }

    /// How many fields each thread of `context` finds together.
    pub(crate) fn fields_at_once(&self, context: &Context) -> usize {
        let memory = self.memory().unwrap_or_else(|| context.memory()) / context.threads() as u64;
        Solver::fields_at_once(self.grid(), self.rules().moves, memory)
    }

    /// Writes each cell's distance to the nearest of `points` into `field`, as [`Self::fields`] would. That point's
    /// index goes into `nearest`: the lowest if several are as near, and -1 if there is none.
    ///
    /// # Panics
    /// If `field` or `nearest` does not have an item for each cell.
    pub fn nearest<T: Length>(
        &self,
        points: &[Point],
        within: Option<f64>,
        field: &mut [T],
        nearest: &mut [i32],
        context: &Context,
    ) -> Result<(), Error> {
        let limit = self.check_fields::<T>(points, within)?;
        assert_eq!([field.len(), nearest.len()], [self.grid().area(); 2], "a field needs an item for each cell");
        context.check()?;
        Ok(self.with_searcher(|searcher| searcher.solver.write_nearest(self.grid(), points, limit, (field, nearest)))?)
    }

    /// The cells that are at most `distance` from `point`, in reading order, each with its distance. The time follows
    /// `distance`, and not the size of the map. It fails if `point` is not an open cell.
    pub fn within(&self, point: Point, distance: f64) -> Result<Vec<(Point, Cost)>, Error> {
        let limit = self.check_fields::<f64>(&[point], Some(distance))?;
        // No step goes more than one row and one column, and the cells beside a diagonal are no farther than its ends.
        let cheapest_step = self.grid().costs().map_or(1.0, |costs| costs.least * (1.0 - 1e-5));
        let reach = ((limit / cheapest_step) as u32).min(self.grid().rows().max(self.grid().cols()));
        let corner = Point::new(point.row.saturating_sub(reach), point.col.saturating_sub(reach));
        let centre = Point::new(point.row - corner.row, point.col - corner.col);
        let (square, mut cells) =
            (self.grid().crop(corner, centre.row + reach + 1, centre.col + reach + 1), Vec::new());
        self.with_searcher(|searcher| {
            let field = searcher.solver.field_from(&square, centre);
            square.for_each_open(|at| {
                let near = field.cost(at).filter(|distance| distance.to_f64() <= limit);
                cells.extend(near.map(|distance| (Point::new(corner.row + at.row, corner.col + at.col), distance)));
            });
        });
        Ok(cells)
    }

    /// Numbers the cells in `out`, so that two have the same number if a path joins them. Walls are 0, and the rest
    /// count from 1 in reading order. Returns how many components there are.
    ///
    /// # Panics
    /// If `out` does not have an item for each cell.
    pub fn components(&self, out: &mut [i32]) -> u32 {
        assert_eq!(out.len(), self.grid().area(), "the components need an item for each cell");
        Components::new(self.grid(), self.rules().moves.corners()).label(self.grid(), out)
    }

    /// The open cell that is nearest in a straight line, as [`Grid::snap`](crate::Grid::snap) finds it.
    pub fn snap(&self, point: Point, radius: f64) -> Option<Point> {
        self.grid().snap(point, radius)
    }

    /// Fails unless `point` is an open cell.
    pub(crate) fn check_point(&self, point: Point) -> Result<(), Cause> {
        let (rows, cols) = (self.grid().rows(), self.grid().cols());
        match (self.grid().contains(point), self.grid().is_open(point)) {
            (false, _) => Err(Cause::Outside { end: "point", point, rows, cols }),
            (true, false) => Err(Cause::OnWall(point)),
            (true, true) => Ok(()),
        }
    }

    /// Fails unless each of `points`, which a message calls `name`, is an open cell.
    pub(super) fn check_points(&self, name: &str, points: &[Point]) -> Result<(), Error> {
        (0..).zip(points).try_for_each(|(index, &point)| {
            let place = || Place::Record { name: name.into(), index };
            self.check_point(point).map_err(|cause| Problem { place: place(), cause }.into())
        })
    }

    /// Returns the greatest distance that is wanted.
    fn check_fields<T: Length>(&self, points: &[Point], within: Option<f64>) -> Result<f64, Error> {
        if self.distance_type() == DistanceType::Float64 && T::MOST.is_some() {
            return Err(Error::usage("these distances are not whole numbers; ask for floats"));
        }
        match within.unwrap_or(f64::INFINITY) {
            limit @ 0.0.. => self.check_points("points", points).map(|()| limit),
            limit => Err(Error::Usage(message!("{limit} is no distance; give 0 or more"))),
        }
    }
}

impl From<Overflow> for Error {
    fn from(Overflow: Overflow) -> Self {
        Self::usage("a distance is too long for its type of number; ask for a wider type")
    }
}

/// A place on a curve that fills each square of the grid before it goes on to the next.
fn z_order(point: Point) -> u64 {
    (0..20).map(|bit| u64::from((point.row >> bit & 1) << 1 | point.col >> bit & 1) << (2 * bit)).sum()
}
