use super::Shard;
use crate::context::Context;
use crate::read::ReadOptions;
use crate::search::Rules;
use crate::table::Column;

/// How to solve whole inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// How to read the inputs.
    pub read: ReadOptions,
    /// What to compute.
    pub columns: Vec<Column>,
    /// Whether to compare answers with the distances that the inputs state.
    pub check: bool,
    /// The part of the run to do, if not all of it.
    pub shard: Option<Shard>,
    /// The id of the first row. If it is given, a shard is solved without reading the records before it.
    pub first_id: Option<u64>,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            read: ReadOptions::default(),
            columns: vec![Column::Id, Column::Distance, Column::Status],
            check: false,
            shard: None,
            first_id: None,
            context: Context::default(),
        }
    }
}
