//! The numbers that a matrix holds, as route solvers want them.

use std::cell::Cell;
use std::ops::Range;
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::components::Components;
use super::map::Map;
use super::matrix::Matrix;
use crate::context::{Context, Progress, Unit};
use crate::error::{Error, message};
use crate::grid::{Cost, DistanceType, Length, MapFrame, Point};

/// How the distances of a matrix become numbers.
///
/// ```
/// use mazemill::query::Entries;
/// use mazemill::{Context, Map, Maze, Moves, Point};
///
/// let map = Map::new("S.#T".parse::<Maze>()?.grid, Moves::Four);
/// let (points, mut row) = ([0, 1, 3].map(|col| Point::new(0, col)), [0; 3]);
/// let entries = Entries::new(&map, Some(999.into()), Some(10.0))?;
/// entries.fill(&map, &points[..1], &points, &mut row, &Context::new())?;
/// assert_eq!(row, [0, 10, 999]);
/// # Ok::<(), mazemill::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Entries {
    unreachable: Option<NoPath>,
    scale: Option<f64>,
    frame: Option<MapFrame>,
    distance_type: DistanceType,
}

/// The entry for a pair with no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoPath {
    /// An integer, which keeps all its digits in a matrix of integers.
    Whole(i64),
    /// Any other number, or infinity.
    Real(f64),
}

impl NoPath {
    fn to_f64(self) -> f64 {
        match self {
            Self::Whole(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    /// The value as a `T`, unless that is a type of integer that cannot hold it.
    fn get<T: Length>(self) -> Option<T> {
        let entry = match self {
            Self::Whole(value) => T::from_whole(value.cast_unsigned()),
            // A cast would turn all that are too great into the greatest integer, which rounds to this.
            Self::Real(value) if T::MOST.is_some() && value.abs() >= i64::MAX as f64 => return None,
            Self::Real(value) => T::from_f64(value),
        };
        (T::MOST.is_none() || entry.to_f64() == self.to_f64()).then_some(entry)
    }
}

impl From<i64> for NoPath {
    fn from(value: i64) -> Self {
        Self::Whole(value)
    }
}

impl FromStr for NoPath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::Whole).or_else(|_| text.parse().map(Self::Real)).or(Err("give a number, or inf"))
    }
}

impl Entries {
    /// Distances are multiplied by `scale` and rounded, if it is given. A pair with no path gets `unreachable`, and
    /// without that it is an error, since a route solver would take -1 for a bargain.
    pub fn new(map: &Map, unreachable: Option<NoPath>, scale: Option<f64>) -> Result<Self, Error> {
        if scale.is_some_and(|scale| !(scale > 0.0 && scale.is_finite())) {
            return Err(Error::Usage(message! { [Scale] " must be a number above 0" }));
        }
        let (whole, bits, most) = match map.grid().cost_kind() {
            None => (DistanceType::Int32, 32, "2147483647"),
            Some(_) => (DistanceType::Int64, 64, "9223372036854775807"),
        };
        let is_whole = |value: NoPath| value.to_f64().fract() == 0.0;
        let are_whole = (scale.is_some() || map.length_type() == whole) && unreachable.is_none_or(is_whole);
        let fits = |value: NoPath| if bits == 32 { value.get::<i32>().is_some() } else { value.get::<i64>().is_some() };
        if are_whole && !unreachable.is_none_or(fits) {
            return Err(Error::Usage(message! { [Unreachable] " must fit {bits} bits; give at most {most}, or inf" }));
        }
        let distance_type = if are_whole { whole } else { DistanceType::Float64 };
        Ok(Self { unreachable, scale, frame: map.frame().copied(), distance_type })
    }

    /// The type of number that holds the entries.
    pub fn distance_type(self) -> DistanceType {
        self.distance_type
    }

    /// Writes a row for each source into `out`. It fails if a point is not an open cell, if a pair has no path and
    /// there is no value for that, or if an entry does not fit `T`.
    ///
    /// # Panics
    /// If `out` does not have an item for each pair.
    pub fn fill<T: Length>(
        self,
        map: &Map,
        sources: &[Point],
        targets: &[Point],
        out: &mut [T],
        context: &Context,
    ) -> Result<(), Error> {
        assert_eq!(out.len(), sources.len() * targets.len(), "a matrix needs an item for each pair");
        map.check_points("points", sources).and_then(|()| map.check_points("to", targets))?;
        self.check_paths(map, [sources, targets], |side, index| {
            format!("point {index} ({})", [sources, targets][side][index])
        })?;
        let (matrix, done) = (map.matrix(sources, targets, context)?, AtomicU64::new(0));
        let (per_block, width) = (matrix.rows_per_block(), targets.len().max(1));
        let block = |(block, out): (usize, &mut [T])| {
            let rows = out.len() / width;
            out.copy_from_slice(&self.rows(&matrix, block * per_block..block * per_block + rows, context)?);
            let done = done.fetch_add(rows as u64, Relaxed) + rows as u64;
            context.report(Progress { done, total: Some(sources.len() as u64), unit: Unit::Points })
        };
        if sources.len() <= per_block {
            return block((0, out));
        }
        context.install(|| out.par_chunks_mut(per_block * width).enumerate().try_for_each(block))
    }

    /// Fails if a source has no path to a target and there is no value for that. All must be open. `name` is given 0
    /// and the index of a source, or 1 and that of a target.
    pub(crate) fn check_paths(
        self,
        map: &Map,
        [sources, targets]: [&[Point]; 2],
        name: impl Fn(usize, usize) -> String,
    ) -> Result<(), Error> {
        let (Some(&source), Some(&target), None) = (sources.first(), targets.first(), self.unreachable) else {
            return Ok(());
        };
        let components = Components::new(map.grid(), map.rules().moves.corners());
        let cut_off = |points: &[Point], from| points.iter().position(|&point| !components.connects(from, point));
        let pair = cut_off(targets, source).map(|index| (0, index)).or_else(|| Some((cut_off(sources, target)?, 0)));
        let Some((source, target)) = pair.map(|(source, target)| (name(0, source), name(1, target))) else {
            return Ok(());
        };
        Err(Error::unusable(
            format!("{source} to {target}"),
            message! {
                "there is no path; move one of them, or give " [Unreachable] " a value for such pairs"
            },
        ))
    }

    /// Some rows of `matrix`, one after another.
    pub(crate) fn rows<T: Length>(
        self,
        matrix: &Matrix,
        rows: Range<usize>,
        context: &Context,
    ) -> Result<Vec<T>, Error> {
        context.check()?;
        let Some(none) = self.unreachable.map_or(Some(T::NONE), NoPath::get) else {
            return Err(Error::Usage(message! { [Unreachable] " does not fit the type of the entries" }));
        };
        if self.scale.is_none() && self.distance_type == DistanceType::Int32 && T::MOST >= i32::MOST {
            let steps = |cost: Option<Cost>| cost.and_then(Cost::distance).map(|distance| distance.steps());
            return Ok(matrix.rows(rows, |cost| steps(cost).map_or(none, T::from_steps)));
        }
        // Every distance fits a double.
        if self.scale.is_none() && self.frame.is_none() && T::MOST.is_none() && size_of::<T>() == size_of::<f64>() {
            return Ok(matrix.rows(rows, |cost| cost.map_or(none, |cost| T::from_f64(cost.to_f64()))));
        }
        let (fits, scale) = (Cell::new(true), self.scale.unwrap_or(1.0));
        let whole_scale = (T::MOST.is_some() && scale.fract() == 0.0).then_some(scale as u64);
        let entry = |cost: Cost| {
            let cost = self.frame.map_or(cost, |frame| frame.scale(cost));
            // A float would lose the last digits of a large cost.
            if let Some((sum, scale)) = cost.whole().zip(whole_scale) {
                fits.set(fits.get() & T::holds(sum.saturating_mul(scale)));
                return T::from_whole(sum.saturating_mul(scale));
            }
            let number = self.scale.map_or(cost.to_f64(), |scale| (cost.to_f64() * scale).round());
            fits.set(fits.get() & T::holds(number as u64) & number.is_finite());
            T::from_f64(number)
        };
        let entries = matrix.rows(rows, |cost| cost.map_or(none, entry));
        match fits.get() && (self.distance_type != DistanceType::Float64 || T::MOST.is_none()) {
            true => Ok(entries),
            false => {
                Err(Error::Usage(message! { "an entry does not fit its type of number; give a smaller " [Scale] }))
            }
        }
    }
}
