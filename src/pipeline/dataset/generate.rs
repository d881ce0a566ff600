//! Making datasets.

use std::ops::{ControlFlow, Range};

use super::batch::{Batch, Encoder, JOB_CELLS};
use super::quota::Quota;
use super::selection::{Candidates, Selection};
use super::{Report, manifest};
use crate::context::Context;
use crate::dataset::{Columns, Label, Maker, Random, Recipe, Schema, Splits, Splitter, maze_hash};
use crate::error::Error;
use crate::pipeline::Shard;
use crate::pipeline::ordered::{self, Work};
use crate::search::{Rules, Solver};
use crate::write::dataset::{Destination, Format, Output};

const MAX_JOB_CANDIDATES: usize = 1024;

/// What dataset to make. The result depends on everything here but the context and the instruction set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// What each maze is like.
    pub recipe: Recipe,
    /// The mazes in all splits and shards together. Without a count the run is endless, and in order to stay in bounded
    /// memory it rules out repeats only among the last 3.6 million mazes.
    pub count: Option<u64>,
    /// Which of all such datasets to make.
    pub seed: u64,
    /// How to divide it.
    pub splits: Splits,
    /// The arrays to add.
    pub labels: Vec<Label>,
    /// The part to make. Each has a random stream of its own, and its share of every split.
    pub shard: Shard,
    /// Whether the same walls may come again with the same ends.
    pub allow_repeats: bool,
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            count: Some(1),
            seed: 0,
            splits: Splits::default(),
            labels: Vec::new(),
            shard: Shard::WHOLE,
            allow_repeats: false,
            rules: Rules::default(),
            context: Context::default(),
        }
    }
}

impl GenerateOptions {
    /// A seed from the system. It is below 2^53, so that it survives any JSON parser.
    pub(crate) fn fresh_seed() -> Result<u64, Error> {
        getrandom::u64()
            .map(|seed| seed >> 11)
            .map_err(|cause| Error::unusable("cannot draw a seed", cause.to_string()))
    }

    /// The mazes that this shard makes for each split, unless the run is endless.
    pub(crate) fn counts(&self) -> Option<Vec<u64>> {
        self.count.map(|_| Quota::of_run(self).iter().map(Quota::wanted).collect())
    }

    /// No mazes, but the arrays that [`generate`] gives for these options.
    pub fn empty_columns(&self) -> Columns {
        Columns::new(&self.schema(), 0)
    }

    fn schema(&self) -> Schema {
        let (sizes, moves, labels) = (self.recipe.sizes(), self.rules.moves, self.labels.clone());
        let has_sizes = sizes.least() != sizes.most();
        Schema { moves, labels, frame: sizes.most(), is_padded: true, has_sizes, has_names: false }
    }
}

/// Makes mazes and hands them to `emit` in order, some of one split at a time, until there are enough or it breaks.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use mazemill::pipeline::{GenerateOptions, generate};
///
/// let mut shapes = Vec::new();
/// let report = generate(&GenerateOptions { count: Some(5), ..GenerateOptions::default() }, |columns| {
///     shapes.extend(columns.arrays().map(|array| (array.name, array.item.shape(columns.len()))));
///     Ok(ControlFlow::Continue(()))
/// })?;
/// assert_eq!((report.mazes(), &shapes[0]), (5, &("grid", vec![5, 31, 31])));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn generate(
    options: &GenerateOptions,
    mut emit: impl FnMut(&Columns) -> Result<ControlFlow<()>, Error> + Send,
) -> Result<Report, Error> {
    options.recipe.check()?;
    run(options, Selection::new(options)?, &options.schema(), None, |batch, _| {
        for (columns, _) in batch.parts() {
            if emit(columns)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// Makes a dataset and writes it, with a manifest beside each file. `progress` sees the report so far.
///
/// No file takes its place until all are complete. The options must have a count.
///
/// ```
/// use mazemill::pipeline::{Destination, GenerateOptions, generate_files};
///
/// let folder = tempfile::tempdir()?;
/// let splits = "train=0.8,test=0.2".parse()?;
/// let options = GenerateOptions { count: Some(10), seed: 1, splits, ..GenerateOptions::default() };
/// let destination = Destination { path: Some(folder.path().join("mazes.npz")), ..Destination::default() };
/// let report = generate_files(&options, &destination, |_so_far| {})?;
/// assert_eq!(report.counts, [8, 2]);
/// assert!(report.outputs[1].ends_with("mazes-test.npz"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate_files(
    options: &GenerateOptions,
    destination: &Destination,
    mut progress: impl FnMut(&Report) + Send,
) -> Result<Report, Error> {
    let (format, mut schema, recipe) = (destination.resolve()?, options.schema(), &options.recipe);
    recipe.check()?;
    format.adapt(&mut schema)?;
    if format == Format::Tokens && !(recipe.kind.is_perfect() && schema.frame.iter().all(|side| side % 2 == 1)) {
        let needs = "--layout tokens needs odd sides, and --kind dfs, kruskal, prim, wilson or division";
        return Err(Error::Usage(needs.into()));
    }
    let counts = options.counts().ok_or_else(|| Error::usage("a file needs a count"))?;
    let selection = Selection::new(options)?;
    let mut output = Output::create(destination, &schema, &options.splits, &counts, &[])?;
    let mut report = run(options, selection, &schema, Some(format), |batch, report| {
        progress(report);
        batch.parts().try_for_each(|(columns, encoded)| output.append(columns, encoded)).map(ControlFlow::Continue)
    })?;
    report.outputs = output.finish(Some(&manifest::describe(options, destination, &report)))?;
    Ok(report)
}

fn run(
    options: &GenerateOptions,
    mut selection: Selection,
    schema: &Schema,
    format: Option<Format>,
    mut emit: impl FnMut(&Batch, &Report) -> Result<ControlFlow<()>, Error> + Send,
) -> Result<Report, Error> {
    let mut report = Report::new(&options.splits);
    let job_size = ((JOB_CELLS / schema.frame_area()).clamp(1, MAX_JOB_CANDIDATES)) as u64;
    // Threads beyond the jobs that a short run needs would only make mazes to throw away.
    let jobs_needed = if options.recipe.has_filter() { u64::MAX } else { selection.wanted().div_ceil(job_size) };
    let context = &options.context.for_jobs(jobs_needed.try_into().unwrap_or(usize::MAX));
    let work = Generating { options, encoder: Encoder::new(schema, format, options.rules, report.counts.len()) };
    let mut jobs = (0..).map(|job| job * job_size..(job + 1) * job_size);
    let select = |job: &mut Candidates| selection.select(job);
    let gather = |job: &mut Candidates| {
        report.add(&job.batch.samples);
        (report.candidates, report.repeats) = (job.drawn, job.repeats);
        emit(&job.batch, &report).map(|flow| if job.is_last { ControlFlow::Break(()) } else { flow })
    };
    ordered::run(context, &work, || Ok(jobs.next()), select, gather)?;
    Ok(report)
}

struct Generating<'a> {
    options: &'a GenerateOptions,
    encoder: Encoder<'a>,
}

impl<'a> Work for Generating<'a> {
    /// The numbers of some candidates. Each has a random stream of its own, so where jobs are cut changes nothing.
    type Job = Range<u64>;
    type Batch = Candidates;
    type Worker = (Maker<'a>, Splitter);

    fn worker(&self) -> Self::Worker {
        (Maker::new(&self.options.recipe, Solver::new(self.options.rules)), Splitter::default())
    }

    fn work(
        &self,
        (maker, splitter): &mut Self::Worker,
        numbers: Range<u64>,
        job: &mut Candidates,
    ) -> Result<(), Error> {
        let GenerateOptions { seed, shard, splits, .. } = self.options;
        let stream = u64::from(shard.index()) << 32 | u64::from(shard.count());
        (job.drawn, job.rejected) = (numbers.end, Default::default());
        job.batch.samples.clear();
        job.tags.clear();
        for number in numbers {
            let sample = job.batch.samples.draft();
            match maker.make(&mut Random::new([*seed, stream, number]), &mut sample.maze) {
                Ok(distance) => {
                    (sample.distance, sample.split) = (distance, splitter.split_of(splits, &sample.maze.grid));
                    job.tags.push((number, maze_hash(&sample.maze) as u64));
                    job.batch.samples.keep();
                }
                Err(rejection) => job.rejected[rejection as usize] += 1,
            }
        }
        self.encoder.weigh(&mut job.batch);
        Ok(())
    }

    fn encode(&self, job: &mut Candidates) -> Result<(), Error> {
        job.failure.take().map_or_else(|| self.encoder.encode(&mut job.batch), Err)
    }

    fn bytes(job: &Candidates) -> usize {
        job.batch.bytes
    }
}
