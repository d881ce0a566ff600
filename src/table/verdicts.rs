//! The results of `verify` as tables.

use std::fmt::Write;
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::{ArrayRef, BooleanArray, RecordBatch, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};

use super::results::ids;
use super::{NamedArray, Style, distances_of, numbers, table_of};
use crate::grid::{Distance, DistanceType, Moves};
use crate::keyword::keywords;
use crate::score::{Overlap, Verdict};

keywords! {
    /// A column of the scores.
    #[non_exhaustive]
    pub enum VerdictColumn {
        /// The maze's number, from 0.
        Id = "id",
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
    }
}

impl VerdictColumn {
    /// The columns if the user names none.
    pub const DEFAULT: [Self; 7] =
        [Self::Id, Self::Valid, Self::Optimal, Self::Exact, Self::Length, Self::Distance, Self::Reason];
}

/// The [default columns](VerdictColumn::DEFAULT) for `verdicts`, among which `None` is a maze that cannot be read.
pub fn verdicts<'a>(
    first_id: u64,
    verdicts: impl ExactSizeIterator<Item = Option<&'a Verdict>> + Clone,
    moves: Moves,
) -> RecordBatch {
    table_of(verdict_arrays(&VerdictColumn::DEFAULT, first_id, verdicts, moves))
}

pub(crate) fn verdict_arrays<'a>(
    columns: &[VerdictColumn],
    first_id: u64,
    verdicts: impl ExactSizeIterator<Item = Option<&'a Verdict>> + Clone,
    moves: Moves,
) -> Vec<NamedArray> {
    let present = NullBuffer::from_iter(verdicts.clone().map(|verdict| verdict.is_some()));
    let array = |&column: &VerdictColumn| {
        let (named, each) = (|array| NamedArray::new(column.to_string(), array), || verdicts.clone());
        let flags = |passes: fn(&Verdict) -> bool| {
            let bits = BooleanBuffer::from_iter(each().map(|verdict| verdict.is_some_and(passes)));
            named(Arc::new(BooleanArray::new(bits, None)) as ArrayRef)
        };
        let lengths = |length: fn(&Verdict) -> Option<Distance>| {
            let array = distances_of(
                each().map(|verdict| length(verdict?)),
                DistanceType::of(moves, None),
                Some(present.clone()),
            );
            named(array).nullable().styled(Style::Distance)
        };
        match column {
            VerdictColumn::Id => named(ids(first_id, verdicts.len())),
            VerdictColumn::Valid => flags(Verdict::is_valid),
            VerdictColumn::Optimal => flags(Verdict::is_optimal),
            VerdictColumn::Exact => flags(Verdict::is_exact),
            VerdictColumn::Length => lengths(|verdict| verdict.length),
            VerdictColumn::Distance => lengths(|verdict| verdict.answer.distance()),
            VerdictColumn::Reason => named(reasons(each())),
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
