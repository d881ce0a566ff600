//! The files of a dataset: where they go, and how they take their places together.

mod destination;
mod output;

pub use super::layouts::options::{Colours, LayoutOptions, Legend};
pub(crate) use destination::format_in_memory;
pub use destination::{Destination, FileFormat, Layout};
pub(crate) use output::Output;
