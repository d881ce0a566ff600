//! What a dataset is made of: recipes for mazes, splits, labels, and the arrays that hold them.
//!
//! [`pipeline::generate`](crate::pipeline::generate) makes a dataset from these, on every core.

mod carve;
mod columns;
mod endpoints;
mod identity;
mod label;
mod maker;
mod random;
mod recipe;
mod sample;
mod size;
mod split;
mod ties;

pub(crate) use columns::Schema;
pub use columns::{Array, Columns, Item, Values};
pub use identity::{LayoutScratch, layout_hash, maze_hash};
pub use label::Label;
pub(crate) use label::Labeller;
pub(crate) use maker::{Maker, Rejection};
pub(crate) use random::Random;
pub use recipe::{Endpoints, Kind, Recipe, Share};
pub(crate) use sample::{Sample, Samples};
pub use size::Size;
pub use split::Splits;
pub(crate) use split::Splitter;
