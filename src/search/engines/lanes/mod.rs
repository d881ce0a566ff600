//! The engine for a run of small open mazes: each takes one lane of a vector, and all are searched at once.

mod batch;
mod detours;
mod mirror;

pub use batch::LaneBatch;
pub use detours::Detours;
