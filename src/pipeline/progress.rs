use std::path::Path;

use super::Shard;
use crate::context::{Progress, Unit};
use crate::stream;

/// The progress of a run through the bytes of its inputs.
#[derive(Clone, Copy)]
pub(super) struct InputProgress {
    total: Option<u64>,
}

impl InputProgress {
    pub fn of(inputs: &[impl AsRef<Path>], shard: Shard) -> Self {
        // Readers count unpacked bytes, whose total these files do not tell.
        const PACKED: [&str; 5] = ["gz", "zst", "npz", "parquet", "arrow"];
        let is_packed = |path: &Path| path.extension().is_some_and(|end| PACKED.iter().any(|packed| end == *packed));
        let sizes = inputs.iter().map(|path| stream::file_size(path.as_ref()).filter(|_| !is_packed(path.as_ref())));
        Self { total: sizes.sum::<Option<u64>>().map(|total| shard.range(total)).map(|part| part.end - part.start) }
    }

    pub fn at(self, done: u64) -> Progress {
        Progress { done: self.total.map_or(done, |total| done.min(total)), total: self.total, unit: Unit::Bytes }
    }
}
