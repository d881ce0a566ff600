use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Shard;
use crate::context::{Context, Progress, Unit};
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

    /// The context for a step that has its own measure of progress, which then stands for these `bytes` of the run.
    pub fn during(self, bytes: Range<u64>, context: &Context) -> Context {
        let outer = context.clone();
        context.clone().on_progress(move |Progress { done, total, .. }| {
            let share = done as f64 / total.unwrap_or(u64::MAX).max(1) as f64;
            outer.tell(self.at(bytes.start + (share * (bytes.end - bytes.start) as f64) as u64));
        })
    }

    pub fn at(self, done: u64) -> Progress {
        Progress { done: self.total.map_or(done, |total| done.min(total)), total: self.total, unit: Unit::Bytes }
    }
}

/// `context`, whose observer never sees the progress go back.
pub(super) fn never_back(context: &Context) -> Context {
    let (outer, most) = (context.clone(), AtomicU64::new(0));
    context.clone().on_progress(move |progress| {
        outer.tell(Progress { done: most.fetch_max(progress.done, Relaxed).max(progress.done), ..progress });
    })
}
