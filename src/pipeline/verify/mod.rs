//! Scoring files of predictions, and comparing datasets.

mod overlap;
mod predictions;

pub use overlap::overlap;
pub use predictions::{Scores, verify, verify_into};

use crate::context::Context;
use crate::read::ReadOptions;
use crate::search::Rules;
use crate::table::VerdictColumn;

/// How to [`verify`] predictions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// How to read the mazes.
    pub read: ReadOptions,
    /// How to read the predictions.
    pub predictions: ReadOptions,
    /// The columns of the results. An empty list means [`VerdictColumn::DEFAULT`].
    pub columns: Vec<VerdictColumn>,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}
