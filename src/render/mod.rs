//! Pictures of a maze and its search: text for a terminal, images, and a page that replays it.
//!
//! Nothing here searches. Every view draws a [`Scene`], which holds what the solver found.
//!
//! ```
//! use mazemill::render::{self, TextStyle};
//! use mazemill::{Moves, Record, Solver, pipeline};
//!
//! let record = Record { maze: "S.#\n..T".parse()?, ..Record::default() };
//! let mut solver = Solver::new(Moves::Four);
//! let scene = pipeline::pick::scene(0, &record, &mut solver, false);
//! assert!(render::text(&scene, TextStyle::default()).contains("S.#\n**T\n"));
//! # Ok::<(), mazemill::Error>(())
//! ```

mod image;
mod overview;
mod palette;
mod player;
mod scene;
mod terminal;

pub use image::{Sheet, write_gif, write_png};
pub use player::page;
pub use scene::Scene;
pub use terminal::{TextStyle, Window, text};
