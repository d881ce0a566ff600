//! From tables to bytes, and from bytes to a file that is replaced only when they are complete.
//!
//! Each format has one writer, in two steps. [`OutputFormat::encode`] does the costly part of a batch on any thread,
//! and a [`TableWriter`] appends the results in order.

mod arrow;
mod csv;
pub(crate) mod dataset;
mod encoded;
mod format;
mod interrupt;
mod jsonl;
mod layouts;
mod npy;
mod npy_block;
mod npz;
pub(crate) mod number;
mod parquet;
mod parquet_pages;
mod printer;
mod sink;
mod staged;
mod staged_folder;
mod text_field;
mod writer;

pub use encoded::Encoded;
use format::verbatim;
pub use format::{Compression, OutputFormat, TableFormat};
pub(crate) use interrupt::prepare_to_end;
pub(crate) use layouts::MazeFormat;
pub(crate) use sink::Sink;
pub use writer::TableWriter;
pub(crate) use writer::scratch_folder;
