//! Pictures of a maze and its search: text for a terminal, images, and a page that replays it.
//!
//! Nothing here searches. Every view draws a [`Scene`], which holds what the solver found.

mod image;
mod overview;
mod palette;
mod player;
mod scene;
mod terminal;

pub use image::{Sheet, write_field_png, write_gif, write_png};
pub use player::page;
pub use scene::{Scene, Subject};
pub use terminal::{TextStyle, Window, text};
