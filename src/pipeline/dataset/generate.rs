//! Making datasets.

use std::ops::{ControlFlow, Range};

use super::batch::{Encoder, MazeBatch, job_cells};
use super::manifest;
use super::options::GenerateOptions;
use super::report::Report;
use super::selection::{Candidates, Selection};
use crate::context::{Progress, Unit};
use crate::dataset::{Generator, LayoutScratch, Planes, Random, Recipe, Schema, maze_hash};
use crate::error::{Error, message};
use crate::pipeline::ordered::{self, Work};
use crate::table::{Mazes, RecordBatch};
use crate::write::MazeFormat;
use crate::write::dataset::{Destination, Layout, Output, format_in_memory};

const MAX_JOB_CANDIDATES: usize = 1024;

/// Makes mazes and hands them to `emit` in order, until there are enough or it breaks. Each table holds mazes of
/// one split, and comes with that split's place among the [names](crate::dataset::Splits::names).
///
/// ```
/// use std::ops::ControlFlow;
///
/// use mazemill::pipeline::{GenerateOptions, generate};
///
/// let mut rows = 0;
/// let mut options = GenerateOptions::default();
/// options.count = Some(5);
/// let report = generate(&options, |table, _split| {
///     rows += table["grid"].len();
///     Ok(ControlFlow::Continue(()))
/// })?;
/// assert_eq!((report.mazes(), rows), (5, 5));
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn generate(
    options: &GenerateOptions,
    emit: impl FnMut(&RecordBatch, usize) -> Result<ControlFlow<()>, Error> + Send,
) -> Result<Report, Error> {
    generate_tables(options, TableOptions::default(), emit)
}

/// Which mazes of a dataset to hand over in memory, and in what form.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// Gives the columns of a layout. Those of arrays are followed by `grid`, `source`, `target` and `distance`.
    pub layout: Option<Layout>,
    /// Leaves out every split but the one in this place.
    pub only: Option<usize>,
    /// Leaves out the first mazes of each split. They are still drawn, to rule out repeats, but get no labels.
    pub skip: u64,
}

impl TableOptions {
    /// No mazes, but the columns that [`generate_tables`] gives. Fails for options that contradict each other.
    pub fn empty_table(self, options: &GenerateOptions) -> Result<RecordBatch, Error> {
        let (format, schema) = self.form(&options.for_layout(self.layout))?;
        Mazes::none(&schema, 0, |none| format.in_memory(none))
    }

    fn form(self, options: &GenerateOptions) -> Result<(Box<dyn MazeFormat>, Schema), Error> {
        let format = format_in_memory(self.layout, &options.layout_options, &options.splits)?;
        let schema = Schema { planes: Planes::Padded, ..fitted_schema(options, &*format)? };
        Ok((format, schema))
    }
}

/// As [`generate`], in a layout or for only some of the mazes.
pub fn generate_tables(
    options: &GenerateOptions,
    tables: TableOptions,
    mut emit: impl FnMut(&RecordBatch, usize) -> Result<ControlFlow<()>, Error> + Send,
) -> Result<Report, Error> {
    let options = &options.for_layout(tables.layout);
    let (format, schema) = tables.form(options)?;
    let encoder = Encoder::new(&schema, &*format, None, options.rules, options.splits.names().len());
    run(options, Selection::new(options)?, encoder, tables, |batch| {
        for (split, rows) in batch.splits() {
            if emit(&rows.tables[0], split)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// Makes a dataset and writes it, with a manifest beside each file.
///
/// No file takes its place until all are complete. The options must have a count.
///
/// ```
/// use mazemill::pipeline::{Destination, GenerateOptions, generate_files};
///
/// let folder = tempfile::tempdir()?;
/// let mut options = GenerateOptions::default();
/// (options.count, options.seed, options.splits) = (Some(10), 1, "train=0.8,test=0.2".parse()?);
/// let destination = Destination { path: Some(folder.path().join("mazes.npz")), ..Destination::default() };
/// let report = generate_files(&options, &destination)?;
/// assert_eq!(report.counts, [8, 2]);
/// assert!(report.outputs[1].ends_with("mazes-test.npz"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn generate_files(options: &GenerateOptions, destination: &Destination) -> Result<Report, Error> {
    generate_files_by_command(options, destination, None)
}

/// As [`generate_files`], and notes in the manifest the `command` that does the same.
pub(crate) fn generate_files_by_command(
    options: &GenerateOptions,
    destination: &Destination,
    command: Option<&str>,
) -> Result<Report, Error> {
    let options = &options.for_layout(destination.layout);
    let format = destination.resolve(&options.layout_options, &options.splits)?;
    let schema = fitted_schema(options, &*format)?;
    let counts =
        options.counts().ok_or_else(|| Error::usage(message! { "a file cannot be endless; give " [Count] }))?;
    let selection = Selection::new(options)?;
    let mut output = Output::create(destination, &*format, &schema, (&options.splits, &counts), &[])?;
    let encoder = Encoder::new(&schema, &*format, Some(output.formats()), options.rules, counts.len());
    let mut report = run(options, selection, encoder, TableOptions::default(), |batch| {
        batch.write(&mut output).map(ControlFlow::Continue)
    })?;
    report.outputs = output.finish(Some(&manifest::describe(options, destination, command, &report)))?;
    Ok(report)
}

/// The columns that `format` makes of these mazes, if it can hold them.
fn fitted_schema(options: &GenerateOptions, format: &dyn MazeFormat) -> Result<Schema, Error> {
    let mut schema = options.schema();
    options.recipe.check()?;
    format.fit(&mut schema)?;
    format.check_recipe(&options.recipe).map_err(|words| format.needs(words))?;
    Ok(schema)
}

fn run(
    options: &GenerateOptions,
    mut selection: Selection,
    encoder: Encoder,
    TableOptions { only, skip, .. }: TableOptions,
    mut emit: impl FnMut(&MazeBatch) -> Result<ControlFlow<()>, Error> + Send,
) -> Result<Report, Error> {
    let (mut report, total) = (Report::new(&options.splits), options.count.map(|_| selection.wanted()));
    let job_size = ((job_cells(encoder.schema) / encoder.schema.frame_area()).clamp(1, MAX_JOB_CANDIDATES)) as u64;
    let drops_many = options.recipe.has_filter() || options.portion().is_some();
    // Threads beyond the jobs that a short run needs would only make mazes to throw away.
    let jobs_needed = if drops_many { u64::MAX } else { selection.wanted().div_ceil(job_size) };
    let context = &options.context.for_jobs(jobs_needed.try_into().unwrap_or(usize::MAX));
    let (recipes, mut numbered) = (Vec::from_iter(options.recipe.each_kind()), report.counts.clone());
    let work = Generating { options, recipes: &recipes, encoder };
    // A run of a few mazes starts with a job of a few, and each job is as long as all before it.
    let first = 0..selection.wanted().clamp(1, job_size);
    let mut jobs = std::iter::successors(Some(first), |last| Some(last.end..last.end + last.end.min(job_size)));
    let select = |job: &mut Candidates| {
        selection.select(job);
        job.batch.samples.number(&mut numbered);
        if only.is_some() || skip > 0 {
            job.batch.samples.retain(|_, sample| sample.index >= skip && only.is_none_or(|only| only == sample.split));
        }
    };
    let gather = |job: &mut Candidates| {
        report.add(&job.batch.samples);
        (report.candidates, report.repeats) = (job.drawn, job.repeats);
        context.report(Progress { done: report.mazes(), total, unit: Unit::Mazes })?;
        emit(&job.batch).map(|flow| if job.is_last { ControlFlow::Break(()) } else { flow })
    };
    ordered::run(context, &work, || Ok(jobs.next()), select, gather)?;
    Ok(report)
}

struct Generating<'a> {
    options: &'a GenerateOptions,
    /// One for each kind.
    recipes: &'a [Recipe],
    encoder: Encoder<'a>,
}

impl<'a> Work for Generating<'a> {
    /// The numbers of some candidates. Each has a random stream of its own, so where jobs are cut changes nothing.
    type Job = Range<u64>;
    type Batch = Candidates;
    type Worker = (Vec<Generator<'a>>, LayoutScratch);

    fn worker(&self) -> Self::Worker {
        let (rules, portion) = (self.options.rules, self.options.portion());
        (self.recipes.iter().map(|recipe| Generator::new(recipe, rules, portion)).collect(), LayoutScratch::default())
    }

    fn work(
        &self,
        (generators, scratch): &mut Self::Worker,
        numbers: Range<u64>,
        job: &mut Candidates,
    ) -> Result<(), Error> {
        let ([seed, shard], splits) = (self.options.stream(), &self.options.splits);
        (job.drawn, job.rejected) = (numbers.end, Default::default());
        job.batch.samples.clear();
        job.tags.clear();
        for number in numbers {
            let (sample, mut random) = (job.batch.samples.draft(), Random::new([seed, shard, number]));
            let kind = if generators.len() > 1 { random.below(generators.len()) } else { 0 };
            match generators[kind].make(&mut random, sample) {
                Ok(group) => {
                    sample.split = splits.split_of(&sample.maze.grid, scratch);
                    job.tags.push((number, maze_hash(&sample.maze) as u64, group));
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
