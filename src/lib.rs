//! A batch shortest-path solver for grid mazes.
//!
//! Coordinates are `row,col`, from 0 at the top left, and a distance counts steps. The same input gives the same
//! answers and paths at any thread count and on any CPU.
//!
//! # One maze
//!
//! A [`Solver`] finds a maze's distance, its shortest path, or its field: every cell's distance to the target.
//! [`Moves`] says which steps are legal. A solver reuses its buffers, so keep one for each thread.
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
//! # Whole files
//!
//! The functions of [`pipeline`] work on every core, in bounded memory, and hand over their results in input order.
//!
//! ```
//! use mazemill::pipeline::{self, SolveOptions};
//! use mazemill::table;
//!
//! let mut distances = Vec::new();
//! pipeline::solve(&["data/sample.txt"], &SolveOptions::default(), |results, _so_far| {
//!     distances.extend(table::distances(results).unwrap());
//!     Ok(())
//! })?;
//! assert_eq!(distances, [Some(7.0), Some(22.0), None]);
//! # Ok::<(), mazemill::Error>(())
//! ```
//!
//! # Where to start
//!
//! Each of these has an example.
//!
//! | To | In memory | With files |
//! |---|---|---|
//! | Solve mazes | [`Solver`] | [`pipeline::solve`] |
//! | Answer many queries on one map | [`Map`] | [`pipeline::Questions`] |
//! | Make a dataset | [`pipeline::generate`] | [`pipeline::generate_files`] |
//! | Score predicted paths | [`score::Scorer`] | [`pipeline::verify`] |
//! | Find mazes that repeat | [`dataset::layout_hash`] | [`pipeline::overlap`] |
//! | Read mazes | [`read::Input`] | [`pipeline::pick`] |
//!
//! [`pipeline::convert`] rewrites mazes in another format.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | None | Grids, [`Solver`], [`Map`], [`score`], and mazes from text. It is pure Rust. |
//! | `files` | [`pipeline`], [`table`], [`write`](mod@write), and every format in [`read`] |
//! | `cli`, the default | The command, and `files` |
//!
//! # Failures
//!
//! A maze with no path has an [`Answer`] like any other. A malformed maze or query is a [`Problem`]:
//! [`pipeline::solve`] counts it and continues. An [`Error`] ends the run. The library never prints.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "what is left out would use these"))]

#[cfg(feature = "cli")]
pub mod cli;
mod context;
pub mod dataset;
mod error;
mod grid;
mod keyword;
mod memory;
#[cfg(feature = "files")]
pub mod pipeline;
pub mod query;
pub mod read;
#[cfg(feature = "cli")]
mod render;
pub mod score;
mod search;
mod simd;
#[cfg(feature = "files")]
mod stream;
#[cfg(feature = "files")]
pub mod table;
#[cfg(feature = "files")]
pub mod write;

pub use context::{Context, Progress, Unit};
pub use error::{Cause, Error, Message, Place, Problem, Setting};
pub use grid::{
    Answer, BadCosts, Corners, Cost, CostCells, CostKind, CostRule, Costs, Direction, Distance, DistanceType, Expected,
    Field, Grid, Length, Lists, MapFrame, Maze, MoveKind, Moves, OffMap, Path, Paths, Point, Position, Preference,
    Query, Record, TooLarge,
};
pub use keyword::Keyword;
pub use memory::MemorySize;
pub use query::{Map, Matrix};
pub use search::{BatchSolver, Rules, Solver};
#[doc(hidden)]
pub use search::{Engine, SumType};
pub use simd::InstructionSet;
