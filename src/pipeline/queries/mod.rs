//! Answering files of queries. A map shares work among all the queries that it is given at once, so they are read a
//! large block at a time, put on their maps, and answered together. The block's rows are then jobs like any others.

mod answers;
mod blocks;
mod files;
mod maps;
mod placed;
mod reader;
mod run;
mod spill;
mod window;

pub(super) use files::QueryFiles;
pub(super) use run::{distance_type, pick, solve};
