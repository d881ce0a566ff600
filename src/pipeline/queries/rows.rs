//! Some of a job's queries, each on its map.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::maps::{Found, Maps};
use super::parsed::Parsed;
use crate::error::Error;
use crate::grid::Query;
use crate::pipeline::batch::{Batch, Plan};
use crate::query::Map;
use crate::read::queries::{MapChoice, check_inside};
use crate::read::{Cause, Fault};
use crate::table::results::{Question, ResultRows};

pub(super) struct Rows {
    pub parsed: Arc<Parsed>,
    /// Which of its rows these are.
    wanted: Range<usize>,
    /// Runs of those rows that are on one map. A row that is on none has a fault.
    pub runs: Vec<(Arc<Map>, Range<usize>)>,
    /// Faults by row, in order.
    faults: Vec<(usize, Fault)>,
}

impl Rows {
    /// Finds each wanted row's map, and notes a fault where the row does not fit it.
    pub fn place(parsed: Arc<Parsed>, wanted: Range<usize>, maps: &Maps, path: &Path) -> Result<Self, Error> {
        let (mut runs, mut misfits, given) = (Vec::new(), Vec::new(), &maps.given);
        for (choice, run) in parsed.runs(wanted.clone()) {
            let mut put = |map: Found, rows: Range<usize>| match map {
                Ok(map) => runs.push((map, rows)),
                Err(cause) => misfits.extend(rows.map(|row| (row, Cause::other(cause.as_str())))),
            };
            match choice {
                MapChoice::Maze(id) => put(given.by_id(*id), run),
                MapChoice::Unstated if given.only().is_some() => put(given.by_id(0), run),
                MapChoice::Unstated => run.for_each(|row| put(given.by_id(parsed.first_id + row as u64), row..row + 1)),
                MapChoice::File(stated, size) => put(maps.named(stated, *size, path)?, run),
            }
        }
        for (map, run) in &runs {
            for (row, query) in run.clone().zip(&parsed.read.queries[run.clone()]) {
                if !(map.grid().contains(query.source) & map.grid().contains(query.target)) {
                    misfits.extend(check_inside(map.grid(), *query).err().map(|cause| (row, cause)));
                }
            }
        }
        // A row that could not be read keeps that fault.
        let mut faults = parsed.faults(wanted.clone()).to_vec();
        faults.extend(misfits.into_iter().map(|(row, cause)| (row, cause.at(parsed.offset(row)))));
        faults.sort_by_key(|fault| fault.0);
        faults.dedup_by_key(|fault| fault.0);
        Ok(Self { parsed, wanted, runs, faults })
    }

    pub fn queries(&self, rows: &Range<usize>) -> &[Query] {
        &self.parsed.read.queries[rows.clone()]
    }

    /// The queries of each run, with their map.
    pub fn queries_by_map(&self) -> impl Iterator<Item = (&Map, &[Query])> + Clone {
        self.runs.iter().map(|(map, run)| (&**map, self.queries(run)))
    }

    pub fn first_fault(&self) -> Option<&Fault> {
        self.faults.first().map(|fault| &fault.1)
    }

    pub fn name(&self, row: usize) -> &[u8] {
        if self.parsed.read.names.iter().len() > 0 { self.parsed.read.names.get(row) } else { &[] }
    }

    /// Fills `batch`. `answer` adds the answers to some queries, given their place among those that have a map.
    pub fn fill(self, batch: &mut Batch, plan: Plan, mut answer: impl FnMut(&Map, &[Query], usize, &mut ResultRows)) {
        let job_bytes = self.parsed.job.input_bytes();
        // A job's bytes are counted once, with its first rows.
        let is_first = self.wanted.start == self.parsed.wanted.start;
        batch.start(plan, self.parsed.job.input_name(), if is_first { job_bytes } else { 0 });
        let (first, expected) = (self.wanted.start, |row: usize| self.parsed.read.expected.get(row).copied().flatten());
        let (mut faults, mut place) = (self.faults.iter().peekable(), 0);
        for (map, run) in &self.runs {
            let mut row = run.start;
            while row < run.end {
                if let Some((wrong, fault)) = faults.next_if(|(wrong, _)| *wrong <= row) {
                    batch.push_invalid(fault.clone(), self.name(*wrong));
                    row += usize::from(*wrong == row);
                    continue;
                }
                let end = faults.peek().map_or(run.end, |(wrong, _)| run.end.min(*wrong));
                let (queries, rows, cols) = (self.queries(&(row..end)), map.grid().rows(), map.grid().cols());
                answer(map, queries, place + row - run.start, &mut batch.rows);
                for (row, &Query { source, target }) in
                    (row..).zip(queries).take_while(|_| !plan.needs.are_only_answers())
                {
                    batch
                        .rows
                        .describe(Question { rows, cols, source, target, expected: expected(row) }, self.name(row));
                }
                row = end;
            }
            place += run.len();
        }
        faults.for_each(|(wrong, fault)| batch.push_invalid(fault.clone(), self.name(*wrong)));
        if plan.options.check && !self.parsed.read.expected.is_empty() {
            for row in self.wanted.clone() {
                if let (Some(expected), Some(answer)) = (expected(row), batch.rows.answers[row - first]) {
                    batch.check(expected, answer, self.parsed.offset(row));
                }
            }
        }
        batch.finish(job_bytes, move |offset, cause| self.parsed.job.problem_at(offset, cause));
    }
}
