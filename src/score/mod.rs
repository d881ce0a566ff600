//! Scoring predicted paths, and finding what two datasets have in common.

mod overlap;
mod scorer;
mod trace;
mod verdict;

pub(crate) use overlap::Fingerprints;
pub use overlap::Overlap;
pub use scorer::{Prediction, Scorer};
pub use verdict::{Reason, Verdict};
