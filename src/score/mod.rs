//! Scoring predicted paths, and finding what two datasets have in common.

mod answer;
mod conventions;
mod overlap;
mod prediction;
mod samples;
mod scorer;
mod tensor;
mod trace;
mod verdict;

pub use answer::without_echo;
pub use conventions::{ActionOrder, Conventions};
pub(crate) use overlap::Fingerprints;
pub use overlap::Overlap;
pub use prediction::Prediction;
pub use samples::Samples;
pub use scorer::Scorer;
pub use tensor::Tensor;
pub use verdict::{Reason, Verdict};
