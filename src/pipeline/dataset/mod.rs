//! Generating and converting datasets.
//!
//! ```text
//!   make or read  ->  drop repeats, fill quotas  ->  label and encode  ->  write
//!   parallel          in order                       parallel              in order
//! ```

mod batch;
mod convert;
mod generate;
mod impossible;
mod manifest;
mod options;
mod quota;
mod report;
mod seen;
mod selection;
mod source;

pub use convert::{ConvertOptions, convert};
pub(crate) use generate::generate_files_by_command;
pub use generate::{TableOptions, generate, generate_files, generate_tables};
pub(crate) use manifest::{Recorded, recorded_settings};
pub use options::GenerateOptions;
pub use report::{Histogram, Report};
