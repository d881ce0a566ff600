//! Scoring files of predictions, and comparing datasets.

mod options;
mod overlap;
mod predictions;
mod prompts;
mod scores;
mod scoring;

pub use options::{Meaning, VerifyOptions};
pub use overlap::overlap;
pub use predictions::{verify, verify_into};
pub use scores::Scores;
