//! One job's queries, read but not yet on their maps.

use std::ops::Range;
use std::sync::OnceLock;

use crate::read::Fault;
use crate::read::queries::{MapChoice, QueryJob, QueryRows};

pub(super) struct Parsed {
    pub job: QueryJob,
    pub read: QueryRows,
    /// The id of row 0.
    pub first_id: u64,
    /// The rows that the run wants.
    pub wanted: Range<usize>,
    offsets: OnceLock<Vec<usize>>,
}

impl Parsed {
    pub fn new(job: QueryJob, read: QueryRows, first_id: u64, wanted_ids: &Range<u64>) -> Self {
        let row_of = |id: u64| id.saturating_sub(first_id).min(read.queries.len() as u64) as usize;
        let wanted = row_of(wanted_ids.start)..row_of(wanted_ids.end);
        Self { job, read, first_id, wanted, offsets: OnceLock::new() }
    }

    /// Where in the job a row starts.
    pub fn offset(&self, row: usize) -> usize {
        self.offsets.get_or_init(|| self.job.offsets())[row]
    }

    /// The runs of `rows` that are on one map.
    pub fn runs(&self, rows: Range<usize>) -> impl Iterator<Item = (&MapChoice, Range<usize>)> {
        let mut start = rows.start;
        self.read.maps[self.read.maps.partition_point(|run| run.1 <= start)..]
            .iter()
            .map(move |(choice, end)| (choice, std::mem::replace(&mut start, *end)..rows.end.min(*end)))
            .take_while(|(_, run)| !run.is_empty())
    }

    /// Those of `rows` that could not be read.
    pub fn faults(&self, rows: Range<usize>) -> &[(usize, Fault)] {
        let place = |row: usize| self.read.faults.partition_point(|fault| fault.0 < row);
        &self.read.faults[place(rows.start)..place(rows.end)]
    }

    /// Each of `rows` that needs one of several mazes, with the id of that maze.
    pub fn mazes(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        let each = self.runs(rows).flat_map(|(choice, run)| run.map(move |row| (choice, row)));
        each.filter(|&(_, row)| self.faults(row..row + 1).is_empty()).filter_map(|(choice, row)| match choice {
            MapChoice::Maze(id) => Some((row, *id)),
            MapChoice::Unstated => Some((row, self.first_id + row as u64)),
            MapChoice::File(..) => None,
        })
    }
}
