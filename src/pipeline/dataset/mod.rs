//! Generating and converting datasets.
//!
//! ```text
//!   make or read  ->  drop repeats, fill quotas  ->  label and encode  ->  write
//!   parallel          in order                       parallel              in order
//! ```

mod batch;
mod convert;
mod generate;
mod manifest;
mod quota;
mod report;
mod seen;
mod selection;
mod source;

pub use convert::{ConvertOptions, convert};
pub use generate::{GenerateOptions, generate, generate_files};
pub(crate) use manifest::arguments_in_manifest;
pub use report::{Histogram, Report};
