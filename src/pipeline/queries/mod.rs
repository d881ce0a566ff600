//! Answering files of queries, a block at a time so that memory stays bounded.

mod distances;
mod files;
mod maps;
mod parsed;
mod parts;
mod reader;
mod rows;
mod run;
mod sizes;
mod spill;
mod window;

pub(super) use files::QueryFiles;
pub(super) use run::{pick, solve};
