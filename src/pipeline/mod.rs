//! Whole runs: jobs done in parallel, in bounded memory, with their results in input order.
//!
//! A run takes its inputs, its options and a function that hears of each batch of results. That function is called by
//! one thread at a time, and an error from it ends the run. Among the paths, `-` is standard input or output.
//!
//! ```
//! use mazemill::pipeline::{self, ConvertOptions, Destination, SolveOptions};
//!
//! let folder = tempfile::tempdir()?;
//! let destination = Destination { path: Some(folder.path().join("packed.npy")), ..Destination::default() };
//! let report = pipeline::convert(&["data/sample.txt".into()], &ConvertOptions::default(), &destination)?;
//! let summary = pipeline::solve(&report.outputs, &SolveOptions::default(), |_table, _so_far| Ok(()))?;
//! assert_eq!((summary.found, summary.unreachable), (2, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod count;
mod dataset;
mod field;
mod in_order;
mod matrix;
mod options;
pub(crate) mod ordered;
mod pick;
mod points;
mod progress;
mod queries;
mod questions;
mod run_type;
mod solve;
mod solving;
mod summary;
mod verify;
mod write_rows;

pub use crate::read::Shard;
pub(crate) use batch::Batch;
pub use count::count;
pub use dataset::{
    ConvertOptions, GenerateOptions, Histogram, Report, TableOptions, convert, generate, generate_files,
    generate_tables,
};
pub(crate) use dataset::{Recorded, generate_files_by_command, recorded_settings};
pub use field::{FieldOptions, field};
pub use in_order::in_order;
pub use matrix::{MatrixOptions, matrix};
pub use options::SolveOptions;
pub use pick::{Picked, pick};
pub use points::OpenPoints;
pub use questions::Questions;
pub use solve::solve;
pub use summary::Summary;
pub use verify::{Meaning, Scores, VerifyOptions, overlap, verify, verify_into};

pub use crate::table::Column;
pub use crate::write::dataset::{Colours, Destination, FileFormat, Layout, LayoutOptions, Legend};
