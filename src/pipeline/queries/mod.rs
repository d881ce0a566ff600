//! Answering files of queries, a block at a time so that memory stays bounded.

mod block;
mod blocks;
mod maps;
mod rows;
mod run;

pub use run::{are_scenarios, pick, solve, usual_moves};
