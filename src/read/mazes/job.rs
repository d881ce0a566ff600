//! The part of an input that one thread reads.

use std::sync::Arc;

use arrow_array::ArrayRef;

use super::detect::Content;
use super::records::Records;
use crate::error::{Cause, Error, Problem};
use crate::grid::{CostKind, CostRule};
use crate::read::fault::Fault;
use crate::read::options::ReadOptions;
use crate::read::source;

/// A run of whole records from an [`Input`](super::Input).
pub struct Job {
    pub(super) job: source::Job<Content>,
    pub(super) options: Arc<ReadOptions>,
}

impl Job {
    /// The name of the file that the job is from.
    pub fn input_name(&self) -> &str {
        self.job.input_name()
    }

    /// How many bytes of the input this job stands for.
    pub fn input_bytes(&self) -> u64 {
        self.job.piece.weight
    }

    /// What the values of the mazes mean, if they are [costs](ReadOptions::costs). It is the same for all of a file.
    pub fn cost_kind(&self) -> Option<CostKind> {
        self.kind_under(self.options.costs)
    }

    fn kind_under(&self, rule: Option<CostRule>) -> Option<CostKind> {
        let is_whole = || match &self.job.piece.content {
            Content::Grids(format) => format.has_whole_costs(),
            Content::Table(table) => table.decoder.has_whole_costs,
        };
        rule.map(|rule| CostKind { rule, is_whole: is_whole() })
    }

    /// Whether the cells are 0 and 1, and nobody has said which is open.
    pub(crate) fn assumes_one_is_open(&self) -> bool {
        let is_numeric = match &self.job.piece.content {
            Content::Grids(format) => format.is_numeric(),
            Content::Table(table) => table.decoder.is_numeric,
        };
        is_numeric && !self.options.names_zero_or_one() && self.options.costs.is_none()
    }

    /// Fails if the records that have been read may not be the file's, because it is damaged or has changed since it
    /// was opened. Call this before using what was made of them.
    pub fn check_intact(&self) -> Result<(), Error> {
        self.job.check(match &self.job.piece.content {
            Content::Grids(_) => Ok(()),
            Content::Table(table) => table.rows.check_decoded(),
        })
    }

    /// A reader of the records.
    pub fn records(&self) -> Records<'_> {
        let costs = self.kind_under(self.options.costs.or(self.options.side_bits.map(|_| CostRule::Enter)));
        Records::new(&self.job.piece, &self.options, costs)
    }

    /// The number of records, invalid ones included. Grids of text are read to be counted.
    pub(crate) fn count(&self) -> u64 {
        let piece = &self.job.piece;
        match (&piece.rows, &piece.content) {
            (Some(rows), _) => rows.end - rows.start,
            (None, Content::Table(table)) => table.rows.reader(piece).count(),
            (None, Content::Grids(_)) => {
                let mut records = self.records();
                std::iter::from_fn(|| records.read().map(drop)).count() as u64
            }
        }
    }

    /// The kept columns, with a row for each record.
    pub(crate) fn kept(&self) -> Result<Vec<ArrayRef>, Error> {
        match &self.job.piece.content {
            Content::Grids(_) => Ok(Vec::new()),
            Content::Table(table) => table.kept(&self.job),
        }
    }

    /// Finds the line and column of a fault in one of this job's records. That may read all earlier input.
    pub fn explain(&self, fault: &Fault) -> Problem {
        self.problem_at(fault.offset, fault.cause.clone())
    }

    pub(crate) fn problem_at(&self, offset: usize, cause: Cause) -> Problem {
        self.job.problem_at(offset, cause)
    }
}
