//! Many queries on one map.
//!
//! All the queries are known in advance, so no index is kept. A short list is searched a query at a time (`single`);
//! a long one is answered all at once, by dividing the map at `separator`s.

mod answers;
mod choice;
mod components;
mod separator;
mod shared;
mod single;

pub(crate) use answers::Answers;
pub(crate) use choice::answer_lists;
pub use choice::{Method, answer, answer_by};
pub(crate) use shared::SharedEnds;
pub(crate) use single::{Map, Searcher};

/// Asked now and then during a long run, which ends with [`Error::Stopped`](crate::Error::Stopped) if it says no.
pub type KeepGoing<'a> = &'a (dyn Fn() -> bool + Sync);

pub use crate::grid::Query;
