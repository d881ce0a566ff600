use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;

use crate::dataset::LayoutScratch;
use crate::error::Error;
use crate::pipeline::ordered::{self, Work};
use crate::read::{Input, Job, ReadOptions};
use crate::score::{Fingerprints, Overlap};
use crate::threads::thread_count;

/// Counts what each of two datasets repeats, and what it shares with the other. `progress` gets the bytes of input
/// that each job has read. An invalid record is an error, since the counts would be wrong without it.
///
/// ```
/// use mazemill::pipeline;
/// use mazemill::read::ReadOptions;
///
/// let datasets = ["data/sample.txt".as_ref(), "data/campus.txt".as_ref()];
/// let [sample, campus] = pipeline::overlap(datasets, &ReadOptions::default(), None, |_bytes| {})?;
/// assert_eq!((sample.mazes, campus.mazes, campus.shared_layouts), (3, 1, 0));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn overlap(
    datasets: [&Path; 2],
    read: &ReadOptions,
    threads: Option<NonZero<usize>>,
    mut progress: impl FnMut(u64) + Send,
) -> Result<[Overlap; 2], Error> {
    let read = &ReadOptions { grids_only: true, ..read.clone() };
    let mut fingerprints_of = |path: &Path| {
        let (mut input, mut all) = (Input::open(path, read)?, Fingerprints::default());
        let gather = |(batch, input_bytes): &mut (Fingerprints, u64)| {
            all.append(batch);
            progress(*input_bytes);
            Ok(ControlFlow::Continue(()))
        };
        ordered::run(thread_count(threads), &Hashing, || input.next_job(), |_| {}, gather)?;
        Ok::<_, Error>(all)
    };
    Ok(fingerprints_of(datasets[0])?.compare(fingerprints_of(datasets[1])?))
}

struct Hashing;

impl Work for Hashing {
    type Job = Job;
    type Batch = (Fingerprints, u64);
    type Worker = LayoutScratch;

    fn worker(&self) -> LayoutScratch {
        LayoutScratch::default()
    }

    fn work(&self, scratch: &mut LayoutScratch, job: Job, (batch, input_bytes): &mut Self::Batch) -> Result<(), Error> {
        let mut records = job.records();
        while let Some(record) = records.read() {
            batch.push(&record.map_err(|fault| job.explain(&fault))?.maze, scratch);
        }
        *input_bytes = job.input_bytes();
        job.check_intact()
    }

    /// Every hash is kept in the end, so waiting ones cost nothing more.
    fn bytes(_: &Self::Batch) -> usize {
        0
    }
}
