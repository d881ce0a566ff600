//! From answers to bytes, and from bytes to a file that is replaced only when they are complete.

mod column;
pub mod dataset;
mod interrupt;
pub(crate) mod number;
pub(crate) mod results;
mod sink;
mod staged;
pub(crate) mod text_field;
pub(crate) mod verdicts;

pub use column::{Column, Needs};
#[cfg(unix)]
pub(crate) use interrupt::prepare_to_end;
pub use results::ResultsCsv;
pub use sink::Sink;
