//! The result rows of one job, and the ordered steps that every run of them shares.

use std::ops::ControlFlow;

use arrow_array::{ArrayRef, new_empty_array};
use arrow_schema::FieldRef;

use super::ordered::{self, Work};
use super::progress::InputProgress;
use super::{SolveOptions, Summary};
use crate::context::Context;
use crate::error::{Cause, Error, Problem, message};
use crate::grid::{Answer, Cost, DistanceType, Expected};
use crate::read::{Fault, Units};
use crate::table::results::{Needs, Question, ResultRows};
use crate::table::{Column, NamedArray, RecordBatch, check_names, table_of};
use crate::write::{Encoded, OutputFormat};

/// Turns a byte offset and a cause into a problem with a line and column.
type Locate = Box<dyn Fn(usize, Cause) -> Problem + Send>;

/// What a run makes of its rows.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub options: &'a SolveOptions,
    pub needs: Needs,
    /// The format to encode each table in, if it is going to be written.
    format: Option<OutputFormat>,
    /// The columns of the input that follow the results.
    kept: &'a [FieldRef],
    /// The type of the distances, as far as it is known before the run.
    distance_type: DistanceType,
}

impl<'a> Plan<'a> {
    pub fn new(options: &'a SolveOptions, format: Option<OutputFormat>) -> Result<Self, Error> {
        let distance_type = DistanceType::of(options.rules.moves, None);
        Self { options, needs: Needs::of(&options.columns), format, kept: &[], distance_type }.keeping(&[])
    }

    /// Refuses columns that only a map's own units have, unless the run is in those.
    pub fn in_units(self, units: Units) -> Result<Self, Error> {
        match self.options.columns.iter().find(|column| Column::POSITIONS.contains(column)) {
            Some(column) if units == Units::Cells => {
                Err(Error::Usage(message! { "the column {column} needs " [Units = "map"] }))
            }
            _ => Ok(Self { needs: Needs { positions: units == Units::Map, ..self.needs }, ..self }),
        }
    }

    pub fn with_type(self, distance_type: DistanceType) -> Self {
        Self { distance_type, ..self }
    }

    pub fn keeping(self, kept: &'a [FieldRef]) -> Result<Self, Error> {
        let names = self.options.columns.iter().map(ToString::to_string);
        check_names(names.chain(kept.iter().map(|field| field.name().clone()))).map(|()| Self { kept, ..self })
    }
}

/// The results of one job: [`start`](Self::start) it, fill its rows, [`finish`](Self::finish) it, and once it has its
/// ids, [`encode`](Self::encode) it.
#[derive(Default)]
pub(crate) struct Batch {
    pub rows: ResultRows,
    /// The kept columns of the input, or none if there was no job.
    pub kept: Vec<ArrayRef>,
    pub encoded: Encoded,
    table: Option<RecordBatch>,
    pub(super) counts: Summary,
    /// Whether the costs of any row are floats, and whether any of the run's first batch were.
    pub(super) has_floats: bool,
    began_with_floats: bool,
    /// The first few faults.
    faults: Vec<Fault>,
    /// What can locate them, and the bytes of input that it holds on to.
    locate: Option<(Locate, u64)>,
}

impl Batch {
    pub(super) fn start(&mut self, plan: Plan, file: &str, input_bytes: u64) {
        self.rows.start(file, plan.needs);
        self.kept.clear();
        self.faults.clear();
        self.has_floats = false;
        self.counts = Summary { input_bytes, ..Summary::default() };
    }

    /// Adds a whole row for a record that is wrong.
    pub(super) fn push_invalid(&mut self, fault: Fault, name: &[u8]) {
        self.rows.push_with_path(None, []);
        self.rows.describe(Question::default(), name);
        self.note(fault);
    }

    /// Compares an answer with the distance that the record at `offset` states.
    pub(super) fn check(&mut self, expected: Expected, answer: Answer<Cost>, offset: usize) {
        self.counts.checked += 1;
        if !expected.matches(answer) {
            self.counts.mismatched += 1;
            self.note(Cause::Mismatch { expected, answer }.at(offset));
        }
    }

    fn note(&mut self, fault: Fault) {
        if self.faults.len() < Summary::MAX_PROBLEMS && self.faults.iter().all(|known| known.cause != fault.cause) {
            self.faults.push(fault);
        }
    }

    /// Counts the rows. `locate` is kept only if there are faults, since it holds `held_bytes` of input.
    pub(super) fn finish(&mut self, held_bytes: u64, locate: impl Fn(usize, Cause) -> Problem + Send + 'static) {
        self.counts.count(&self.rows.answers);
        self.locate = (!self.faults.is_empty()).then(|| (Box::new(locate) as Locate, held_bytes));
    }

    /// Makes the table, and its bytes if it is going to be written.
    pub(super) fn encode(&mut self, Plan { options, format, kept, distance_type, .. }: Plan) -> Result<(), Error> {
        let distance_type = match distance_type {
            DistanceType::Int64 if self.began_with_floats => DistanceType::Float64,
            DistanceType::Int64 if self.has_floats && options.columns.contains(&Column::Distance) => {
                let cause = "these costs are floats, but the distances so far are whole; put the floats first";
                return Err(Error::unusable(self.rows.file(), cause));
            }
            known => known,
        };
        let for_text = format.is_some_and(OutputFormat::is_text);
        let (results, mut arrays) = (self.rows.arrays(&options.columns, distance_type, for_text)?, self.kept.drain(..));
        let kept = kept
            .iter()
            .map(|field| NamedArray::kept(field, arrays.next().unwrap_or_else(|| new_empty_array(field.data_type()))));
        let table = self.table.insert(table_of(results.into_iter().chain(kept)));
        format.map_or(Ok(()), |format| format.encode(table, &mut self.encoded))
    }

    pub fn table(&self) -> &RecordBatch {
        self.table.as_ref().expect("a batch is encoded before it is emitted")
    }

    pub(super) fn bytes(&self) -> usize {
        let held = self.locate.as_ref().map_or(0, |(_, held)| *held as usize);
        self.rows.bytes()
            + self.table.as_ref().map_or(0, RecordBatch::get_array_memory_size)
            + self.encoded.len()
            + held
    }
}

/// Gives ids to the rows of a run, sums them up, and reports its progress.
pub(super) struct Tally {
    pub summary: Summary,
    next_id: u64,
    progress: InputProgress,
    has_emitted: bool,
}

impl Tally {
    pub fn new(first_id: u64, progress: InputProgress) -> Self {
        Self { summary: Summary::default(), next_id: first_id, progress, has_emitted: false }
    }

    /// Runs jobs that each fill a batch, and hands each to `emit` in order with the summary so far. If there has been
    /// no job yet, it emits a batch with no rows, so that the columns are known.
    pub fn run<W: Work<Batch = Batch>>(
        &mut self,
        context: &Context,
        work: &W,
        next_job: impl FnMut() -> Result<Option<W::Job>, Error> + Send,
        mut emit: impl FnMut(&Batch, &Summary) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let Self { next_id, summary, progress, has_emitted } = self;
        let mut began_with_floats = None;
        let number = |batch: &mut Batch| {
            batch.began_with_floats = *began_with_floats.get_or_insert(batch.has_floats);
            batch.rows.first_id = *next_id;
            *next_id += batch.rows.answers.len() as u64;
        };
        ordered::run(context, work, next_job, number, |batch| {
            *has_emitted = true;
            summary.add_counts(&batch.counts);
            if let Some((locate, _)) = batch.locate.take() {
                for fault in &batch.faults {
                    summary.report(&fault.cause, || locate(fault.offset, fault.cause.clone()));
                }
            }
            emit(batch, summary)?;
            context.report(progress.at(summary.input_bytes)).map(ControlFlow::Continue)
        })?;
        if !std::mem::replace(has_emitted, true) {
            let mut empty = Batch::default();
            work.encode(&mut empty)?;
            emit(&empty, summary)?;
        }
        Ok(())
    }
}
