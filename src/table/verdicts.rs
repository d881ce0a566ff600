//! The results of `verify` as tables.

use std::fmt::Write;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, RecordBatch, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};

use super::{NamedArray, Style, distances_of, numbers, table_of};
use crate::grid::{Cost, DistanceType};
use crate::keyword::keywords;
use crate::score::{Overlap, Verdict};

keywords! {
    /// A column of the scores.
    #[non_exhaustive]
    pub enum VerdictColumn {
        /// The maze's number, from 0.
        Id = "id",
        /// The prediction's number among those for its maze.
        Sample = "sample",
        /// Whether the prediction is a legal path.
        Valid = "valid",
        /// Whether it is any shortest path.
        Optimal = "optimal",
        /// Whether it is the preferred shortest path.
        Exact = "exact",
        /// Its length, or -1 if it is not a legal path.
        Length = "length",
        /// The length of a shortest path, or -1.
        Distance = "distance",
        /// The first thing that is wrong with it.
        Reason = "reason",
        /// Its legal steps before the first fault.
        Prefix = "prefix",
        /// The distance that is left from there, or -1.
        Remaining = "remaining",
    }
}

impl VerdictColumn {
    /// The columns if the user names none. `sample` is among them where a maze `has_several` predictions.
    pub fn defaults(has_several: bool) -> Vec<Self> {
        use VerdictColumn::*;
        let all = [Id, Sample, Valid, Optimal, Exact, Length, Distance, Reason];
        all.into_iter().filter(|&column| has_several || column != Sample).collect()
    }
}

/// One row of the scores.
#[derive(Clone, Copy, Debug)]
pub struct Scored {
    /// The maze's number.
    pub id: u64,
    /// The prediction's number among those for its maze.
    pub sample: u64,
    /// Nothing, if the maze cannot be read.
    pub verdict: Option<Verdict>,
}

/// A table of `rows`, whose lengths and distances have the type `distances`.
pub fn verdicts(columns: &[VerdictColumn], rows: &[Scored], distances: DistanceType) -> RecordBatch {
    table_of(verdict_arrays(columns, rows, distances))
}

pub(crate) fn verdict_arrays(columns: &[VerdictColumn], rows: &[Scored], distances: DistanceType) -> Vec<NamedArray> {
    let each = || rows.iter().map(|row| row.verdict.as_ref());
    let present = NullBuffer::from_iter(each().map(|verdict| verdict.is_some()));
    let array = |&column: &VerdictColumn| {
        let named = |array| NamedArray::new(column.to_string(), array);
        let counts = |count: fn(&Scored) -> u64| named(numbers(rows.iter().map(|row| count(row) as i64).collect()));
        let flags = |passes: fn(&Verdict) -> bool| {
            let bits = BooleanBuffer::from_iter(each().map(|verdict| verdict.is_some_and(passes)));
            named(Arc::new(BooleanArray::new(bits, None)) as ArrayRef)
        };
        let lengths = |length: fn(&Verdict) -> Option<Cost>| {
            let array = distances_of(each().map(|verdict| length(verdict?)), distances, Some(present.clone()));
            named(array).nullable().styled(Style::Distance)
        };
        match column {
            VerdictColumn::Id => counts(|row| row.id),
            VerdictColumn::Sample => counts(|row| row.sample),
            VerdictColumn::Valid => flags(Verdict::is_valid),
            VerdictColumn::Optimal => flags(Verdict::is_optimal),
            VerdictColumn::Exact => flags(Verdict::is_exact),
            VerdictColumn::Length => lengths(|verdict| verdict.cost),
            VerdictColumn::Distance => lengths(|verdict| verdict.least_cost),
            VerdictColumn::Reason => named(reasons(each())),
            VerdictColumn::Prefix => counts(|row| row.verdict.map_or(0, |verdict| verdict.prefix.into())),
            VerdictColumn::Remaining => lengths(|verdict| verdict.remaining),
        }
    };
    columns.iter().map(array).collect()
}

fn reasons<'a>(verdicts: impl ExactSizeIterator<Item = Option<&'a Verdict>>) -> ArrayRef {
    let mut reasons = StringBuilder::with_capacity(verdicts.len(), 0);
    for verdict in verdicts {
        if let Some(reason) = verdict.and_then(|verdict| verdict.reason) {
            write!(reasons, "{reason}").expect("a builder takes any text");
        }
        reasons.append_value(if verdict.is_some() { "" } else { "invalid: the maze cannot be read" });
    }
    Arc::new(reasons.finish())
}

/// A row for each of two datasets, with its name in the column `file`.
pub fn overlaps(files: [String; 2], overlaps: [Overlap; 2]) -> RecordBatch {
    let counts = |name, count: fn(Overlap) -> u64| {
        NamedArray::new(name, numbers(overlaps.map(|overlap| count(overlap).cast_signed()).into()))
    };
    table_of([
        NamedArray::new("file", Arc::new(StringArray::from_iter_values(files))),
        counts("mazes", |overlap| overlap.mazes),
        counts("repeated_mazes", |overlap| overlap.repeated_mazes),
        counts("repeated_layouts", |overlap| overlap.repeated_layouts),
        counts("shared_mazes", |overlap| overlap.shared_mazes),
        counts("shared_layouts", |overlap| overlap.shared_layouts),
    ])
}
