//! The queries of a job: first as they were read, and then each on its map.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrow_array::ArrayRef;

use super::maps::Maps;
use super::reader::{Found, MapRecord};
use crate::error::{Cause, Error};
use crate::grid::{Expected, Point, Query};
use crate::read::Fault;
use crate::read::queries::{MapChoice, QueryJob, QueryRows, check_inside};

/// A job that has been read.
pub(super) struct Parsed {
    pub job: QueryJob,
    pub rows: QueryRows,
    pub kept: Vec<ArrayRef>,
    /// The id of row 0.
    pub first_id: u64,
    offsets: OnceLock<Vec<usize>>,
}

impl Parsed {
    pub fn new(job: QueryJob, rows: QueryRows, kept: Vec<ArrayRef>) -> Self {
        Self { job, rows, kept, first_id: 0, offsets: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.rows.queries.len()
    }

    /// The input that `rows` stand for. That of a job is counted once, with its first rows.
    pub fn bytes_of(&self, rows: &Range<usize>) -> u64 {
        if rows.start == 0 { self.job.input_bytes() } else { 0 }
    }

    /// Where in the job a row starts.
    pub fn offset(&self, row: usize) -> usize {
        self.offsets.get_or_init(|| self.job.offsets())[row]
    }

    pub fn name(&self, row: usize) -> &[u8] {
        if self.rows.names.iter().len() > 0 { self.rows.names.get(row) } else { &[] }
    }

    pub fn expected(&self, row: usize) -> Option<Expected> {
        self.rows.expected.get(row).copied().flatten()
    }

    /// Each of `rows` that needs one of several mazes, with the id of that maze.
    pub fn mazes(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let each = self.choices(rows).flat_map(|(choice, run)| run.map(move |row| (choice, row)));
        each.filter(|&(_, row)| self.fault(row).is_none()).filter_map(|(choice, row)| match choice {
            MapChoice::Maze(id) => Some((row, *id)),
            MapChoice::Unstated => Some((row, self.first_id + row as u64)),
            MapChoice::File(..) => None,
        })
    }

    /// The stretches of `rows` that choose one map.
    fn choices(&self, rows: Range<usize>) -> impl Iterator<Item = (&MapChoice, Range<usize>)> {
        let mut start = rows.start;
        self.rows.maps[self.rows.maps.partition_point(|run| run.1 <= start)..]
            .iter()
            .map(move |(choice, end)| (choice, std::mem::replace(&mut start, *end)..rows.end.min(*end)))
            .take_while(|(_, run)| !run.is_empty())
    }

    /// Why a row could not be read, if it could not.
    fn fault(&self, row: usize) -> Option<&Fault> {
        let faults = &self.rows.faults;
        faults.binary_search_by_key(&row, |fault| fault.0).ok().map(|place| &faults[place].1)
    }
}

/// Consecutive rows of a job, each on its map or with its fault.
pub(super) struct Placed {
    pub parsed: Arc<Parsed>,
    pub rows: Range<usize>,
    /// Together, these cover the rows in order.
    pub stretches: Vec<Stretch>,
    /// The queries of the rows, if their ends have been snapped or were positions.
    moved: Option<Vec<Query>>,
}

/// Rows that are on one map, or a row that is invalid.
pub(super) struct Stretch {
    pub rows: Range<usize>,
    pub on: Result<Arc<MapRecord>, Box<Fault>>,
}

impl Placed {
    /// Finds the map of each row. An end on a wall moves by up to `snap`.
    pub fn new(parsed: &Arc<Parsed>, rows: Range<usize>, maps: &Maps, snap: Option<f64>) -> Result<Self, Error> {
        let are_moved = snap.is_some() || !parsed.rows.positions.is_empty();
        let moved = are_moved.then(|| parsed.rows.queries[rows.clone()].to_vec());
        let mut placed = Self { parsed: Arc::clone(parsed), rows: rows.clone(), stretches: Vec::new(), moved };
        for (choice, run) in parsed.choices(rows) {
            let given = &maps.given;
            match choice {
                MapChoice::Maze(id) => placed.put(given.by_id(*id), run, snap),
                MapChoice::Unstated if given.only().is_some() => placed.put(given.by_id(0), run, snap),
                MapChoice::Unstated => {
                    run.for_each(|row| placed.put(given.by_id(parsed.first_id + row as u64), row..row + 1, snap));
                }
                MapChoice::File(name, size) => placed.put(maps.named(name, *size, parsed.job.input_path())?, run, snap),
            }
        }
        Ok(placed)
    }

    fn put(&mut self, found: Found, mut rows: Range<usize>, snap: Option<f64>) {
        let record = match found {
            Ok(record) => record,
            Err(cause) => return rows.for_each(|row| self.refuse(row, Cause::other(&cause))),
        };
        let parsed = Arc::clone(&self.parsed);
        // An end that is off the map stays outside every grid, and so is found below.
        let cells = |row: usize| {
            let (frame, &[source, target]) = record.map.frame().zip(parsed.rows.positions.get(row))?;
            Some(frame.cell(source).and_then(|source| Ok(Query { source, target: frame.cell(target)? })))
        };
        if let Some(queries) = self.moved.as_mut().filter(|_| record.map.frame().is_some()) {
            for row in rows.clone() {
                queries[row - self.rows.start] = cells(row).and_then(Result::ok).unwrap_or(QueryRows::INVALID);
            }
        }
        if let Some((queries, radius)) = self.moved.as_mut().zip(snap.map(|radius| record.map.in_cells(radius))) {
            for Query { source, target } in &mut queries[rows.start - self.rows.start..rows.end - self.rows.start] {
                [*source, *target] = [*source, *target].map(|end| record.map.snap(end, radius).unwrap_or(end));
            }
        }
        while !rows.is_empty() {
            let misfit = first_misfit(&record, self.queries(rows.clone()));
            let end = misfit.as_ref().map_or(rows.end, |(index, _)| rows.start + index);
            if end > rows.start {
                self.stretches.push(Stretch { rows: rows.start..end, on: Ok(Arc::clone(&record)) });
            }
            if let Some((_, cause)) = misfit {
                self.refuse(end, cells(end).and_then(Result::err).map_or(cause, |off| Cause::other(off.to_string())));
            }
            rows.start = end + 1;
        }
    }

    /// A row that could not be read keeps that fault.
    fn refuse(&mut self, row: usize, cause: Cause) {
        let fault = self.parsed.fault(row).cloned().unwrap_or_else(|| cause.at(self.parsed.offset(row)));
        self.stretches.push(Stretch { rows: row..row + 1, on: Err(fault.into()) });
    }

    pub fn queries(&self, rows: Range<usize>) -> &[Query] {
        match &self.moved {
            Some(queries) => &queries[rows.start - self.rows.start..rows.end - self.rows.start],
            None => &self.parsed.rows.queries[rows],
        }
    }

    /// What each stretch is on, with those of its rows that are among `rows`.
    pub fn stretches_in(&self, rows: Range<usize>) -> impl Iterator<Item = (Result<&MapRecord, &Fault>, Range<usize>)> {
        self.stretches[self.stretches.partition_point(|stretch| stretch.rows.end <= rows.start)..]
            .iter()
            .map(move |Stretch { rows: own, on }| {
                (on.as_deref().map_err(Box::as_ref), own.start.max(rows.start)..own.end.min(rows.end))
            })
            .take_while(|(_, rows)| !rows.is_empty())
    }
}

/// The first of `queries` that has an end outside the map or on water, and which of those it is.
fn first_misfit(MapRecord { map, water }: &MapRecord, queries: &[Query]) -> Option<(usize, Cause)> {
    let (grid, is_water) = (map.grid(), |point: Point| water.as_ref().is_some_and(|water| water.is_open(point)));
    let is_outside = |query: &Query| !(grid.contains(query.source) & grid.contains(query.target));
    let index = match water {
        None => queries.iter().position(is_outside),
        Some(_) => {
            queries.iter().position(|query| is_outside(query) || is_water(query.source) || is_water(query.target))
        }
    }?;
    let Query { source, target } = queries[index];
    let (end, point) = if is_water(source) { ("source", source) } else { ("target", target) };
    Some((index, check_inside(grid, queries[index]).err().unwrap_or(Cause::OnWater { end, point })))
}
