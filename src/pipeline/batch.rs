//! The result rows of one job, and the ordered steps that every run of them shares.

use std::ops::ControlFlow;

use super::Summary;
use super::ordered::{self, Work};
use crate::context::Context;
use crate::error::{Error, Problem};
use crate::grid::{Answer, Expected, Table};
use crate::read::{Cause, Fault};
use crate::write::{Needs, ResultsCsv};

/// Turns a byte offset and a cause into a problem with a line and column.
type Locate = Box<dyn Fn(usize, Cause) -> Problem + Send>;

/// The results of one job.
#[derive(Default)]
pub struct Batch {
    /// The answers.
    pub table: Table,
    /// The same as CSV rows. The first batch of a run starts with the header.
    pub csv: Vec<u8>,
    pub(super) counts: Summary,
    /// The first few faults.
    faults: Vec<Fault>,
    /// What can locate them, and the bytes of input that it holds on to.
    locate: Option<(Locate, u64)>,
    is_first: bool,
}

impl Batch {
    pub(super) fn start(&mut self, file: &str, input_bytes: u64) {
        self.table.clear();
        self.faults.clear();
        file.clone_into(&mut self.table.file);
        self.counts = Summary { input_bytes, ..Summary::default() };
    }

    pub(super) fn push_invalid(&mut self, fault: Fault, needs: Needs) {
        self.table.answers.push(None);
        self.table.questions.extend(needs.questions.then_some(None));
        self.table.names.close();
        self.table.paths.close();
        self.note(fault);
    }

    pub(super) fn check(&mut self, expected: Expected, answer: Answer, offset: usize) {
        self.counts.checked += 1;
        if !expected.matches(answer) {
            self.counts.mismatched += 1;
            self.note(Cause::Mismatch { expected, answer }.at(offset));
        }
    }

    pub(super) fn note(&mut self, fault: Fault) {
        if self.faults.len() < Summary::MAX_PROBLEMS && self.faults.iter().all(|known| known.cause != fault.cause) {
            self.faults.push(fault);
        }
    }

    /// Counts the rows. `locate` is kept only if there are faults, since it holds `held_bytes` of input.
    pub(super) fn finish(&mut self, held_bytes: u64, locate: impl Fn(usize, Cause) -> Problem + Send + 'static) {
        self.counts.count(&self.table.answers);
        self.locate = (!self.faults.is_empty()).then(|| (Box::new(locate) as Locate, held_bytes));
    }

    pub(super) fn encode(&mut self, writer: Option<&ResultsCsv>) {
        self.csv.clear();
        if let Some(writer) = writer {
            if self.is_first {
                self.csv.extend(writer.header());
            }
            writer.encode(&self.table, &mut self.csv);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.bytes() + self.csv.len() + self.locate.as_ref().map_or(0, |(_, held)| *held as usize)
    }
}

/// Gives ids to the rows of a run, and sums them up.
pub(super) struct Tally {
    pub next_id: u64,
    pub summary: Summary,
    started: bool,
}

impl Tally {
    pub fn starting_at(first_id: u64) -> Self {
        Self { next_id: first_id, summary: Summary::default(), started: false }
    }

    /// Runs jobs that each fill a batch, and hands each to `emit` in order with the summary so far. The header is
    /// emitted even if there is no job.
    pub fn run<W: Work<Batch = Batch>>(
        &mut self,
        context: &Context,
        work: &W,
        next_job: impl FnMut() -> Result<Option<W::Job>, Error> + Send,
        mut emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let Self { next_id, summary, started } = self;
        let number = |batch: &mut Batch| {
            (batch.table.first_id, batch.is_first) = (*next_id, !std::mem::replace(started, true));
            *next_id += batch.table.answers.len() as u64;
        };
        ordered::run(context, work, next_job, number, |batch| {
            summary.add_counts(&batch.counts);
            if let Some((locate, _)) = batch.locate.take() {
                for fault in &batch.faults {
                    summary.report(&fault.cause, || locate(fault.offset, fault.cause.clone()));
                }
            }
            emit(batch, summary).map(ControlFlow::Continue)
        })?;
        if !std::mem::replace(started, true) {
            let mut header = Batch { is_first: true, ..Batch::default() };
            work.encode(&mut header)?;
            emit(&header, summary)?;
        }
        Ok(())
    }
}
