//! The files of a dataset: where they go, and how they take their places together.

mod destination;
mod output;

pub use destination::{Destination, FileFormat, Layout};
pub(crate) use output::Output;
