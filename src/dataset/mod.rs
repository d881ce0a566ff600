//! Generators, labels and splits.

mod identity;

pub use identity::{LayoutScratch, layout_hash, maze_hash};
