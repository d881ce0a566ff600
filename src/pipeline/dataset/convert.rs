//! Rewriting mazes in another format.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::Report;
use super::batch::{Encoder, JOB_CELLS, MazeBatch, job_cells};
use super::source::Sources;
use crate::context::Context;
use crate::dataset::{CostType, Label, LayoutScratch, Planes, Sample, Schema, Splits, StoredCosts, push_costs};
use crate::error::{Cause, Error, Message, message};
use crate::grid::{CostRule, Grid, Record};
use crate::pipeline::Shard;
use crate::pipeline::ordered::{self, Work};
use crate::pipeline::progress::InputProgress;
use crate::read::{Input, Job, ReadOptions};
use crate::search::{Rules, Solver};
use crate::write::dataset::{Destination, LayoutOptions, Output};
use crate::write::{MazeFormat, scratch_folder};

/// How to rewrite mazes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// How to read the inputs.
    pub read: ReadOptions,
    /// The moves, and the order that settles ties.
    pub rules: Rules,
    /// The arrays to add.
    pub labels: Vec<Label>,
    /// What shapes prompts and pictures.
    pub layout_options: LayoutOptions,
    /// How to divide the mazes. Each goes where its layout belongs, so the shares are met only roughly.
    pub splits: Splits,
    /// Whether a distance that the input states may be replaced by a different one.
    pub relabel: bool,
    /// Whether to leave out the mazes' names.
    pub drop_names: bool,
    /// The threads, the progress and the way to stop.
    pub context: Context,
}

/// Writes every maze of `inputs` to `destination`. The first that is invalid, or that the format cannot hold as it is,
/// fails the run.
pub fn convert(inputs: &[PathBuf], options: &ConvertOptions, destination: &Destination) -> Result<Report, Error> {
    let (format, mut sources) =
        (&*destination.resolve(&options.layout_options, &options.splits)?, Sources::new(inputs));
    let (capacity, progress) = (format.capacity(), InputProgress::of(inputs, Shard::WHOLE));
    let mut read = ReadOptions { grids_only: true, ..options.read.clone() };
    let (moves, labels) = (options.rules.moves, options.labels.clone());
    let stored = |number| options.read.costs.map(|rule| StoredCosts { rule, number });
    let mut schema = Schema { moves, costs: stored(CostType::default()), labels, has_names: true, ..Schema::default() };
    let mut survey = Survey::new(&options.splits);
    // The type of the costs is that of the greatest.
    let is_planned = !capacity.unplanned || schema.costs.is_some();
    format.check_capacity(&schema)?;
    if is_planned {
        sources.keep_streams(&scratch_folder(destination.file()), &options.context)?;
        let work = Converting { options, format, is_planned, writing: None };
        work.run(&sources, &read, |job| {
            job.batch.samples.iter().for_each(|sample| survey.add(sample));
            Ok(())
        })?;
        schema = Schema {
            costs: stored(survey.cost_type),
            frame: survey.most,
            has_sizes: survey.least != survey.most,
            has_names: survey.has_names,
            has_drawings: survey.has_drawings,
            ..schema
        };
    }
    format.fit(&mut schema)?;
    read.job_bytes = read.job_bytes.or(Some(survey.job_bytes(&schema)));
    let mut output = Output::create(destination, format, &schema, (&options.splits, &survey.counts), inputs)?;
    let (mut report, mut done) = (Report::new(&options.splits), 0);
    let encoder = Encoder::new(&schema, format, Some(output.formats()), options.rules, report.counts.len());
    Converting { options, format, is_planned, writing: Some(encoder) }.run(&sources, &read, |job| {
        report.add(&job.batch.samples);
        report.dropped_distances += if capacity.labels { 0 } else { job.stated_distances };
        done += job.input_bytes;
        options.context.report(progress.at(done))?;
        job.batch.write(&mut output)
    })?;
    if is_planned && report.counts != survey.counts {
        return Err(Error::unusable("the input", CHANGED));
    }
    report.outputs = output.finish(None)?;
    Ok(report)
}

const CHANGED: &str = "it changed while it was read; try again once it is complete";

/// What a first pass over the inputs found.
struct Survey {
    counts: Vec<u64>,
    least: [u32; 2],
    most: [u32; 2],
    has_names: bool,
    has_drawings: bool,
    cost_type: CostType,
}

impl Survey {
    fn new(splits: &Splits) -> Self {
        let counts = vec![0; splits.names().len()];
        Self {
            counts,
            least: [u32::MAX; 2],
            most: [0; 2],
            has_names: false,
            has_drawings: false,
            cost_type: CostType::default(),
        }
    }

    fn add(&mut self, sample: &Sample) {
        self.counts[sample.split] += 1;
        self.least = [0, 1].map(|axis| self.least[axis].min(sample.size()[axis]));
        self.most = [0, 1].map(|axis| self.most[axis].max(sample.size()[axis]));
        self.has_drawings |= sample.maze.grid.lattice().is_some();
        self.has_names |= !sample.name.is_empty();
        self.cost_type = self.cost_type.with(CostType::of(&sample.maze.grid));
    }

    /// Inputs take a bit to two bytes a cell. Jobs are cut shorter where small grids will be padded to a large frame.
    fn job_bytes(&self, schema: &Schema) -> usize {
        let least_area = (self.least[0] as usize).saturating_mul(self.least[1] as usize);
        let growth = if schema.planes == Planes::Padded { schema.frame_area() / least_area } else { 1 };
        (job_cells(schema) / 2 / growth.max(1)).max(1)
    }
}

#[derive(Default)]
struct Converted {
    batch: MazeBatch,
    input_bytes: u64,
    stated_distances: u64,
}

struct Converting<'a> {
    options: &'a ConvertOptions,
    format: &'a dyn MazeFormat,
    /// Whether there are two passes.
    is_planned: bool,
    /// Absent in the first of two passes.
    writing: Option<Encoder<'a>>,
}

impl Work for Converting<'_> {
    type Job = Job;
    type Batch = Converted;
    type Worker = (Solver, LayoutScratch);

    fn worker(&self) -> Self::Worker {
        (Solver::new(self.options.rules), LayoutScratch::default())
    }

    fn work(&self, (solver, scratch): &mut Self::Worker, job: Job, out: &mut Converted) -> Result<(), Error> {
        let (mut records, samples) = (job.records(), &mut out.batch.samples);
        samples.clear();
        out.stated_distances = 0;
        while let Some(record) = records.read() {
            let sample = samples.draft();
            let record = record.map_err(|fault| job.explain(&fault))?;
            out.stated_distances += u64::from(record.expected.is_some());
            self.take(solver, record, sample).map_err(|cause| job.problem_at(records.offset(), Cause::other(cause)))?;
            sample.split = self.options.splits.split_of(&sample.maze.grid, scratch);
            samples.keep();
        }
        job.check_intact()?;
        out.input_bytes = job.input_bytes();
        match &self.writing {
            Some(encoder) => encoder.weigh(&mut out.batch),
            None => out.batch.bytes = JOB_CELLS.max(4 * out.input_bytes as usize),
        }
        Ok(())
    }

    fn encode(&self, out: &mut Converted) -> Result<(), Error> {
        let Some(encoder) = &self.writing else { return Ok(()) };
        encoder.encode(&mut out.batch)?;
        if let Some(formats) = encoder.files.as_ref().filter(|_| self.format.capacity().ambiguous_names) {
            for (split, rows) in out.batch.splits() {
                let samples = out.batch.samples.iter().filter(|sample| sample.split == split);
                check_names(samples, self.options.read.costs, || formats[0].text_of(&rows.encoded[0]))?;
            }
        }
        Ok(())
    }

    fn bytes(out: &Converted) -> usize {
        out.batch.bytes
    }
}

impl Converting<'_> {
    fn run(
        &self,
        sources: &Sources,
        read: &ReadOptions,
        mut emit: impl FnMut(&Converted) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let mut numbered = vec![0; self.options.splits.names().len()];
        let number = |out: &mut Converted| out.batch.samples.number(&mut numbered);
        let mut are_drawings = None;
        ordered::run(&self.options.context, self, sources.jobs(read), number, |out| {
            let mut kinds = out.batch.samples.iter().map(|sample| sample.maze.grid.lattice().is_some());
            if kinds.any(|is_drawing| is_drawing != *are_drawings.get_or_insert(is_drawing)) {
                return Err(Error::unusable(
                    "the input",
                    "only some mazes have walls between their cells; convert those apart",
                ));
            }
            emit(out).map(ControlFlow::Continue)
        })
    }

    /// Copies `record` into `sample` and solves it, or says why it cannot be written.
    fn take(&self, solver: &mut Solver, record: &Record, sample: &mut Sample) -> Result<(), Message> {
        if !record.maze.grid.suits(self.options.rules.moves) {
            return Err(Cause::DiagonalInDrawing.into());
        }
        sample.copy_maze(&record.maze);
        (if self.options.drop_names { "" } else { &record.name }).clone_into(&mut sample.name);
        let Some(Encoder { schema, .. }) = self.writing else { return Ok(()) };
        let ([rows, cols], cost_type) = (sample.size(), CostType::of(&sample.maze.grid));
        match schema.costs {
            Some(costs) if costs.number.with(cost_type) != costs.number => return Err(CHANGED.into()),
            // The distance must be that of the numbers that are stored.
            Some(StoredCosts { rule, number: CostType::Float64 })
                if cost_type != CostType::Float64 && sample.maze.grid.lattice().is_none() =>
            {
                let mut cells = Vec::<f64>::new();
                push_costs(&sample.maze.grid, [rows, cols], &mut cells);
                sample.maze.grid = Grid::with_costs(rows, cols, rule, cells).map_err(Cause::from)?;
            }
            _ => {}
        }
        let (maze, needs_ends) = (&sample.maze, self.format.capacity().needs_ends);
        if sample.source().is_none() && (needs_ends || schema.labels.iter().any(|label| label.needs_source())) {
            return Err(Cause::NoEnd("source").into());
        } else if maze.targets.is_empty() && (needs_ends || !schema.labels.is_empty()) {
            return Err(Cause::NoEnd("target").into());
        } else if let Some(refusal) = self.format.refusal(sample) {
            return Err(refusal);
        } else if self.is_planned && (rows > schema.frame[0] || cols > schema.frame[1]) {
            return Err(CHANGED.into());
        }
        let answer = solver.cheapest(&maze.grid, maze.source, &maze.targets, None);
        sample.distance = answer.distance();
        let ConvertOptions { relabel, read, .. } = self.options;
        let must_agree = self.format.capacity().labels && !relabel && read.source.is_none() && read.target.is_none();
        match record.expected {
            Some(expected) if must_agree && !expected.for_grid(&record.maze.grid).matches(answer) => {
                let (mismatch, moves) = (Cause::Mismatch { expected, answer }, schema.moves);
                Err(
                    message! { "{mismatch} with {moves}; give the " [Moves] " that it was made with, or " [Relabel] " to replace it" },
                )
            }
            _ => Ok(()),
        }
    }
}

/// Makes sure that names come back from `text` unchanged. Only the reader knows all that a title can be mistaken for.
fn check_names<'a>(
    samples: impl Iterator<Item = &'a Sample> + Clone,
    costs: Option<CostRule>,
    text: impl FnOnce() -> Vec<u8>,
) -> Result<(), Error> {
    let mut names = samples.map(|sample| sample.name.as_str());
    let Some(first) = names.clone().find(|name| !name.is_empty()) else { return Ok(()) };
    let lost = |name: &str| {
        let cause =
            message! { "this name would not be read back from this format; give " [DropNames] ", or write .jsonl" };
        Error::unusable(format!("{:?}", if name.is_empty() { first } else { name }), cause)
    };
    let options = ReadOptions { grids_only: true, costs, ..ReadOptions::default() };
    let mut input = Input::from_reader("", Cursor::new(text()), &options).map_err(|_| lost(first))?;
    while let Some(job) = input.next_job().map_err(|_| lost(first))? {
        let mut records = job.records();
        while let Some(record) = records.read() {
            let name = names.next().ok_or_else(|| lost(first))?;
            record.ok().filter(|record| record.name == name).ok_or_else(|| lost(name))?;
        }
    }
    names.next().map_or(Ok(()), |name| Err(lost(name)))
}
