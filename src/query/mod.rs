//! Many queries on one map.
//!
//! All the queries are known in advance, so no index is kept. [`answer`] searches a short list a query at a time, and
//! answers a long one all at once, by dividing the map at separators.

mod answers;
mod choice;
mod components;
mod run;
mod separator;
mod shared;
mod single;

pub(crate) use answers::Answers;
pub use choice::Method;
pub(crate) use choice::{LIST_QUERIES, answer_lists};
pub(crate) use components::Components;
pub use run::{QueryOptions, answer};
pub(crate) use shared::SharedEnds;
pub(crate) use single::{Map, Searcher};

/// Asked now and then during a long run, which ends with [`Error::Stopped`](crate::Error::Stopped) if it says no.
pub type KeepGoing<'a> = &'a (dyn Fn() -> bool + Sync);
