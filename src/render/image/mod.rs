//! Scenes as PNG and GIF files.

mod animation;
mod canvas;
mod font;
mod picture;
mod sheet;
mod still;

pub use animation::write_gif;
pub use sheet::Sheet;
pub use still::{write_field_png, write_png};
