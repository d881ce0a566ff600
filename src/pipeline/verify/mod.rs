//! Scoring files of predictions, and comparing datasets.

mod overlap;
mod predictions;

use std::num::NonZero;

pub use overlap::overlap;
pub use predictions::{Scores, verify};

use crate::grid::Moves;
use crate::read::ReadOptions;
use crate::solve::Solver;

/// How to [`verify`] predictions.
#[derive(Clone)]
pub struct VerifyOptions {
    /// Gives the move rule and the preferred path.
    pub solver: Solver,
    /// How to read the mazes.
    pub read: ReadOptions,
    /// The most threads to use. The default is one for each core.
    pub threads: Option<NonZero<usize>>,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { solver: Solver::new(Moves::Four), read: ReadOptions::default(), threads: None }
    }
}
