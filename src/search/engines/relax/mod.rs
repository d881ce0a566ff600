//! Searches in which steps differ in cost, with a small grid in each lane of a vector.
//!
//! The `table` sweeps its rows down and up, lowering each cell from its neighbours, until nothing changes. There is no
//! queue and no branch on what it finds. Its lanes hold either a `batch` of small mazes, or some `tiles` of one grid.

mod batch;
mod sum;
mod table;
mod tiles;
mod walk;
mod weights;

pub use batch::{CostBatch, Outcome};
pub use sum::SumType;
pub use tiles::{Loss, Tiles};
pub use weights::Weights;
