//! One question at a time: a reusable [`Solver`], its engines, and the choice among them.
//!
//! With 4 or 8 moves, every search is the same bit-parallel BFS. A `rule` spreads the reached cells of a `board`
//! by one step in a few vector operations. A small grid is one board (`flood`); a large one is covered by windows
//! that follow the front (`sweep`). A corridor maze is first shrunk to a quarter (`lattice`), and then goes to either.
//! A run of small open mazes is searched side by side, one to a lane (`convoy`).

mod blocks;
mod board;
mod convoy;
mod dijkstra;
mod engine;
mod flood;
mod focus;
mod frame;
mod jump;
mod lattice;
mod queue;
mod rule;
mod rules;
mod solver;
mod sweep;
mod task;
mod trail;
mod wave;

pub(crate) use convoy::Convoy;
pub use engine::Engine;
pub(crate) use jump::{JumpMap, JumpSearch};
pub use rules::Rules;
pub use solver::Solver;
