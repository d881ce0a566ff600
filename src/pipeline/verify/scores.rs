//! The summary of a run of `verify`.

use std::collections::BTreeMap;

use crate::grid::Moves;
use crate::pipeline::Summary;
use crate::score::{Samples, Verdict};

/// What a run of [`verify`](super::verify) has found so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scores {
    /// What the mazes came to, as if they had been solved.
    pub mazes: Summary,
    /// The moves that the predictions were scored under.
    pub moves: Moves,
    /// The rows of the results: one for each prediction, and one for each maze that has none.
    pub rows: u64,
    /// The valid predictions, optimal ones included.
    pub valid: u64,
    /// The optimal predictions, exact ones included.
    pub optimal: u64,
    /// The exact predictions.
    pub exact: u64,
    /// The predictions that are not optimal, by [`Reason::kind`](crate::score::Reason::kind).
    pub reasons: BTreeMap<&'static str, u64>,
    /// The predictions of each maze, for pass@k.
    pub samples: Samples,
    /// Whether some text was passed over, since its row has a prediction in another form.
    pub has_unused_text: bool,
}

impl Scores {
    pub(super) fn count(&mut self, verdict: &Verdict) {
        self.valid += u64::from(verdict.is_valid());
        self.optimal += u64::from(verdict.is_optimal());
        self.exact += u64::from(verdict.is_exact());
        if let Some(reason) = verdict.reason {
            *self.reasons.entry(reason.kind()).or_default() += 1;
        }
    }
}
