//! Many questions about one grid, which a [`Map`] answers.
//!
//! A map starts by searching for each query, and counts the work that this takes. Where the count shows that another
//! method would be sooner, and that method fits in memory, it changes over. Every method gives the same answers.
//!
//! Where cells have costs, or walls between them, the only other method is to share ends. Sums of floats depend on their order, so with costs the
//! choice follows from the grid, the queries and the bound on memory alone.

mod answers;
mod block;
mod components;
mod entries;
mod fields;
mod forest;
mod jobs;
mod map;
mod matrix;
mod plan;
mod prepared;
mod run;
mod searcher;
mod separator;
mod shared;
mod sight;

pub(crate) use answers::Answers;
pub(crate) use block::LIST_QUERIES;
pub(crate) use components::Components;
pub use entries::{Entries, NoPath};
pub(crate) use map::SharedPaths;
pub use map::{Map, QueryOptions, answer};
pub use matrix::Matrix;
#[doc(hidden)]
pub use prepared::Method;
pub(crate) use searcher::Searcher;
