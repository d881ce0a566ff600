//! Scoring files of predictions, and comparing datasets.

mod overlap;
mod predictions;

pub use overlap::overlap;
pub use predictions::{Scores, VerifyOptions, verify, verify_into};
