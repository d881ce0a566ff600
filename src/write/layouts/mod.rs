//! The forms that a dataset can take on disk: mazemill's own, and those of other projects. Each is a [`MazeFormat`] in
//! a file of its own, which turns a batch of mazes into a table for each of its files.

pub(super) mod easy_to_hard;
mod format;
pub(super) mod hrm;
pub(super) mod images;
pub(super) mod neural_astar;
pub(super) mod options;
pub(super) mod packed;
mod painter;
pub(super) mod picture;
pub(super) mod prompts;
pub(super) mod searchformer;
mod store;
pub(super) mod table;
mod template;
pub(super) mod text;
pub(super) mod tokens;

pub(crate) use format::MazeFormat;
pub(super) use store::{Shape, SplitPlan, Store, manifest_of};
