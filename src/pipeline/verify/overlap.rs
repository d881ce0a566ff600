use std::path::Path;

use crate::context::Context;
use crate::dataset::LayoutScratch;
use crate::error::Error;
use crate::pipeline::Shard;
use crate::pipeline::in_order::in_order;
use crate::pipeline::progress::InputProgress;
use crate::read::{Input, Job, ReadOptions};
use crate::score::{Fingerprints, Overlap};

/// Counts what each of two datasets repeats, and what it shares with the other.
/// An invalid record is an error, since the counts would be wrong without it.
///
/// ```
/// use mazemill::{Context, pipeline};
/// use mazemill::read::ReadOptions;
///
/// let datasets = ["data/sample.txt".as_ref(), "data/campus.txt".as_ref()];
/// let [sample, campus] = pipeline::overlap(datasets, &ReadOptions::default(), &Context::new())?;
/// assert_eq!((sample.mazes, campus.mazes, campus.shared_layouts), (3, 1, 0));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn overlap(datasets: [&Path; 2], read: &ReadOptions, context: &Context) -> Result<[Overlap; 2], Error> {
    let read = &ReadOptions { grids_only: true, ..read.clone() };
    let (progress, mut done) = (InputProgress::of(&datasets, Shard::WHOLE), 0);
    let mut fingerprints_of = |path: &Path| {
        let (mut input, mut all) = (Input::open(path, read)?, Fingerprints::default());
        let gather = |(mut some, input_bytes)| {
            all.append(&mut some);
            done += input_bytes;
            context.report(progress.at(done))
        };
        in_order(context, || input.next_job(), LayoutScratch::default, fingerprints, gather)?;
        Ok::<_, Error>(all)
    };
    Ok(fingerprints_of(datasets[0])?.compare(fingerprints_of(datasets[1])?))
}

/// Those of one job, and its bytes of input.
fn fingerprints(scratch: &mut LayoutScratch, job: Job) -> Result<(Fingerprints, u64), Error> {
    let (mut records, mut all) = (job.records(), Fingerprints::default());
    while let Some(record) = records.read() {
        all.push(&record.map_err(|fault| job.explain(&fault))?.maze, scratch);
    }
    job.check_intact().map(|()| (all, job.input_bytes()))
}
