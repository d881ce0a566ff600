//! Mazes and their labels, in each format.
//!
//! Workers turn each batch into bytes with `Format::encode`, and an `Output` appends those in order. Counts and sizes
//! are known before the first maze, so no file has to be rewound.

mod archive;
mod destination;
mod easy_to_hard;
mod format;
mod hrm;
mod neural_astar;
mod npy;
mod output;
mod packed;
mod parquet;
mod picture;
mod table;
mod text;
mod tokens;

pub use destination::{Destination, FileFormat, Layout};
pub(crate) use format::{Encoded, Format};
pub(crate) use output::Output;
