use crate::query::{LIST_QUERIES, Map};

/// How to cut the queries: about how many rows go in a job, and how many jobs in a block.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub job_rows: usize,
    pub block_jobs: usize,
}

impl Sizes {
    /// Short blocks, so that little is read past the last query that is wanted.
    pub const FOR_PICKING: Self = Self { job_rows: LIST_QUERIES, block_jobs: 16 };

    /// There is no `map` yet if the queries name their own.
    pub fn for_distances(map: Option<&Map>) -> Self {
        const USUAL_BLOCK_QUERIES: usize = 4 << 20;
        let block_queries = map.map_or(USUAL_BLOCK_QUERIES, Map::block_queries);
        Self { job_rows: LIST_QUERIES, block_jobs: block_queries.div_ceil(LIST_QUERIES) }
    }

    /// Each path is its own search, and may be as long as its map is large.
    pub fn for_paths(map: Option<&Map>) -> Self {
        const JOB_CELLS: usize = 1 << 22;
        const USUAL_JOB_ROWS: usize = 16;
        const MOST_JOB_ROWS: usize = 1 << 10;
        const BLOCK_JOBS: usize = 1 << 12;
        let job_rows = map.map_or(USUAL_JOB_ROWS, |map| JOB_CELLS / map.grid().area().max(1));
        Self { job_rows: job_rows.clamp(1, MOST_JOB_ROWS), block_jobs: BLOCK_JOBS }
    }
}
