//! A batch shortest-path solver for grid mazes.
//!
//! A [`Solver`] answers one [`Maze`] at a time; [`pipeline::solve`] answers whole files on every core.
//!
//! ```
//! use mazemill::{Corners, Maze, Moves, Solver};
//!
//! let maze: Maze = "S.#\n..T".parse()?;
//! assert_eq!(Solver::new(Moves::Four).solve(&maze).steps(), Some(3));
//! assert_eq!(Solver::new(Moves::Eight(Corners::Cut)).solve(&maze).steps(), Some(2));
//! # Ok::<(), mazemill::Error>(())
//! ```
//!
//! Data flows one way: bytes, [`read`], a grid, a solver, [`write`](mod@write).

pub mod bench;
pub mod cli;
pub mod dataset;
mod error;
mod grid;
pub mod pipeline;
#[cfg(feature = "python")]
mod python;
pub mod query;
pub mod read;
pub mod render;
pub mod score;
mod simd;
mod solve;
mod stream;
mod threads;
pub mod write;

pub use error::{Error, Problem};
pub use grid::*;
pub use simd::InstructionSet;
pub use solve::*;
