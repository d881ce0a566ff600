use std::ops::Range;

use crate::error::Cause;
use crate::grid::{Expected, Grid, Lists, Point, Position, Query};
use crate::read::ends;
use crate::read::fault::Fault;

/// The map that a query says it is on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MapChoice {
    /// The input's only maze, or else the maze whose id is the query's.
    Unstated,
    /// A maze of the input, by id.
    Maze(u64),
    /// A file, maybe with the rows and columns that it should have.
    File(String, Option<(u32, u32)>),
}

/// The queries of one job. A column in which no row has a value stays empty.
#[derive(Default)]
pub(crate) struct QueryRows {
    /// One for each row. A row with a fault has [`Self::INVALID`].
    pub queries: Vec<Query>,
    /// The ends of each row, if they are in the frame of its map and so are no cells yet. A row with a fault has NaN.
    pub positions: Vec<[Position; 2]>,
    /// Runs of rows on one map, each with the row after its last.
    pub maps: Vec<(MapChoice, usize)>,
    pub names: Lists<u8>,
    pub expected: Vec<Option<Expected>>,
    /// Faults by row, in order.
    pub faults: Vec<(usize, Fault)>,
}

impl QueryRows {
    /// A query that no grid holds, and so none searches for.
    pub const INVALID: Query = Query { source: Point::new(u32::MAX, u32::MAX), target: Point::new(u32::MAX, u32::MAX) };

    /// Each run of rows on one map.
    pub fn runs(&self) -> impl Iterator<Item = (&MapChoice, Range<usize>)> {
        let starts = std::iter::once(0).chain(self.maps.iter().map(|run| run.1));
        self.maps.iter().zip(starts).map(|((map, end), start)| (map, start..*end))
    }

    pub(super) fn push(&mut self, query: Query, expected: Option<Expected>) {
        if expected.is_some() {
            self.expected.resize(self.queries.len(), None);
            self.expected.push(expected);
        }
        self.queries.push(query);
    }

    /// Gives the last row its name, if it has one.
    pub(super) fn name_last(&mut self, name: &str) {
        if !name.is_empty() {
            self.pad_names(self.queries.len() - 1);
            self.names.items.extend(name.bytes());
            self.names.close();
        }
    }

    fn pad_names(&mut self, count: usize) {
        let named = self.names.iter().len();
        (named..count).for_each(|_| self.names.close());
    }

    /// Fills each column that is not empty to the last row.
    pub(super) fn finish(&mut self) {
        let count = self.queries.len();
        self.pad_names(if self.names.items.is_empty() { 0 } else { count });
        self.expected.resize(if self.expected.is_empty() { 0 } else { count }, None);
        // Rows with faults, and plain rows, have not said where they belong.
        self.extend_run(self.maps.is_empty().then_some(MapChoice::Unstated), count);
    }

    pub(super) fn push_fault(&mut self, fault: Fault) {
        self.faults.push((self.queries.len(), fault));
        self.queries.push(Self::INVALID);
    }

    /// Puts the rows from the last run up to `end` on `map`, or with none, adds them to that run.
    pub(super) fn extend_run(&mut self, map: Option<MapChoice>, end: usize) {
        match self.maps.last_mut() {
            Some(last) if map.as_ref().is_none_or(|map| *map == last.0) => last.1 = end,
            _ => self.maps.extend(map.map(|map| (map, end))),
        }
    }

    /// Whether a row that could be read is on `map`.
    pub fn has_valid_rows_on(&self, map: &MapChoice) -> bool {
        self.runs().any(|(choice, run)| choice == map && self.queries[run].iter().any(|&query| query != Self::INVALID))
    }
}

/// Refuses a query with an end outside `grid`.
pub(crate) fn check_inside(grid: &Grid, query: Query) -> Result<(), Cause> {
    ends::check_inside(grid, "source", query.source).and(ends::check_inside(grid, "target", query.target))
}
