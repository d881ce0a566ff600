//! One job's queries, each on its map.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::maps::{Found, Maps};
use crate::error::Error;
use crate::grid::{Query, Question, Table};
use crate::pipeline::Batch;
use crate::query::Map;
use crate::read::queries::{MapChoice, QueryJob, QueryRows, check_inside};
use crate::read::{Cause, Fault};
use crate::write::Needs;

pub(super) struct Rows {
    pub job: QueryJob,
    pub read: QueryRows,
    /// The rows that the run wants.
    pub wanted: Range<usize>,
    /// Runs of those rows that are on one map. A row that is on none has a fault.
    pub runs: Vec<(Arc<Map>, Range<usize>)>,
}

impl Rows {
    /// Finds each wanted row's map, and notes a fault where the row does not fit it. Row 0 has `first_id`.
    pub fn place(
        job: QueryJob,
        read: QueryRows,
        wanted: Range<usize>,
        first_id: u64,
        maps: &Maps,
        path: &Path,
    ) -> Result<Self, Error> {
        let (mut runs, mut misfits) = (Vec::new(), Vec::new());
        for (choice, run) in read.runs() {
            let run = run.start.max(wanted.start)..run.end.min(wanted.end);
            let mut put = |map: Found, rows: Range<usize>| match map {
                Ok(map) => runs.push((map, rows)),
                Err(cause) => misfits.extend(rows.map(|row| (row, Cause::Other(cause.clone())))),
            };
            match choice {
                _ if run.is_empty() => {}
                MapChoice::Maze(id) => put(maps.by_id(*id), run),
                MapChoice::Unstated if maps.given.len() == 1 => put(maps.by_id(0), run),
                MapChoice::Unstated => run.for_each(|row| put(maps.by_id(first_id + row as u64), row..row + 1)),
                MapChoice::File(stated, size) => put(maps.named(stated, *size, path)?, run),
            }
        }
        for (map, run) in &runs {
            for (row, query) in run.clone().zip(&read.queries[run.clone()]) {
                if !(map.grid.contains(query.source) & map.grid.contains(query.target)) {
                    misfits.extend(check_inside(&map.grid, *query).err().map(|cause| (row, cause)));
                }
            }
        }
        let mut rows = Self { job, read, wanted, runs };
        rows.add_faults(misfits);
        Ok(rows)
    }

    /// A row that could not be read keeps that fault.
    fn add_faults(&mut self, misfits: Vec<(usize, Cause)>) {
        if !misfits.is_empty() {
            let offsets = self.job.offsets();
            self.read.faults.extend(misfits.into_iter().map(|(row, cause)| (row, cause.at(offsets[row]))));
            self.read.faults.sort_by_key(|fault| fault.0);
            self.read.faults.dedup_by_key(|fault| fault.0);
        }
        self.read.faults.retain(|(row, _)| self.wanted.contains(row));
    }

    pub fn queries(&self, rows: &Range<usize>) -> &[Query] {
        &self.read.queries[rows.clone()]
    }

    /// The queries of each run, with their map.
    pub fn queries_by_map(&self) -> impl Iterator<Item = (&Map, &[Query])> + Clone {
        self.runs.iter().map(|(map, run)| (&**map, self.queries(run)))
    }

    pub fn first_fault(&self) -> Option<&Fault> {
        self.read.faults.first().map(|fault| &fault.1)
    }

    pub fn name(&self, row: usize) -> &[u8] {
        if self.read.names.iter().len() > 0 { self.read.names.get(row) } else { &[] }
    }

    /// Fills `batch`. `answer_run` appends the answers to a run, and their paths if those are needed.
    pub fn fill(
        self,
        batch: &mut Batch,
        needs: Needs,
        check: bool,
        mut answer_run: impl FnMut(&Map, &[Query], &mut Table),
    ) {
        batch.start(self.job.input_name(), self.job.input_bytes());
        let (first, expected) = (self.wanted.start, |row: usize| self.read.expected.get(row).copied().flatten());
        for (map, run) in &self.runs {
            pad(batch, run.start - first, needs);
            answer_run(map, self.queries(run), &mut batch.table);
            if needs.questions {
                let (rows, cols) = (map.grid.rows(), map.grid.cols());
                let question = |(row, &Query { source, target })| {
                    Some(Question { rows, cols, source, target, expected: expected(row) })
                };
                batch.table.questions.extend(run.clone().zip(self.queries(run)).map(question));
            }
        }
        pad(batch, self.wanted.len(), needs);
        for row in self.wanted.clone().take_while(|_| needs.names) {
            batch.table.names.items.extend(self.name(row));
            batch.table.names.close();
        }
        for (row, fault) in &self.read.faults {
            batch.table.answers[row - first] = None;
            batch.table.questions.get_mut(row - first).map(Option::take);
            batch.note(fault.clone());
        }
        if check && !self.read.expected.is_empty() {
            let offsets = self.job.offsets();
            for row in self.wanted.clone() {
                if let (Some(expected), Some(answer)) = (expected(row), batch.table.answers[row - first]) {
                    batch.check(expected, answer, offsets[row]);
                }
            }
        }
        batch.finish(self.job.input_bytes(), move |offset, cause| self.job.problem_at(offset, cause));
    }
}

/// Adds invalid rows until the batch has `rows`.
fn pad(batch: &mut Batch, rows: usize, needs: Needs) {
    for _ in batch.table.answers.len()..rows {
        batch.table.answers.push(None);
        batch.table.questions.extend(needs.questions.then_some(None));
        batch.table.paths.close();
    }
}
