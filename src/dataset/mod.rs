//! What a dataset is made of: recipes for mazes, splits, labels, and the arrays that hold them.
//!
//! [`pipeline::generate`](crate::pipeline::generate) makes a dataset from these, on every core.

mod answer;
mod balance;
mod carve;
mod costs;
mod endpoints;
mod generator;
mod identity;
mod label;
mod random;
mod recipe;
mod sample;
mod schema;
mod share;
mod size;
mod split;
mod terrain;
mod ties;
mod unsolvable;
mod variety;

pub use answer::{AnswerForm, PromptRules};
pub use balance::Balance;
pub(crate) use costs::{CostType, StoredCosts, push_costs};
pub(crate) use generator::{Generator, HashPortion, Rejection};
pub use identity::{LayoutScratch, layout_hash, maze_hash};
pub(crate) use label::{LabelValues, Labeller};
pub(crate) use random::Random;
pub use recipe::{Endpoints, Kind, Recipe};
pub(crate) use sample::{Sample, Samples};
pub use schema::Label;
pub(crate) use schema::{Planes, Schema};
pub use share::{Share, ShareRange};
pub use size::Size;
pub use split::Splits;
