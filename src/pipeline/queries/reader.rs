//! Reading the mazes of the inputs as maps, in order, a few jobs at a time.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use crate::context::Context;
use crate::error::{Cause, Error, Message, message};
use crate::grid::{Grid, Record};
use crate::query::Map;
use crate::read::{Fault, Input, Job, Portion, ReadOptions};
use crate::search::Rules;

/// Jobs are short, since a small maze takes many times more memory as a map than in its file.
const JOB_MAZES: u64 = 1 << 10;
const JOB_BYTES: RangeInclusive<u64> = 4 << 10..=256 << 10;
/// So many jobs are read at a time, or so much input. Neither follows the threads, since batches end where these do.
const ROUND_JOBS: usize = 16;
const ROUND_BYTES: u64 = 64 << 20;

/// A map, with what else its file says about its cells.
pub(super) struct MapRecord {
    pub map: Map,
    pub water: Option<Box<Grid>>,
}

impl MapRecord {
    pub fn new(record: &Record, rules: Rules) -> Result<Arc<Self>, Cause> {
        if !record.maze.grid.suits(rules.moves) {
            return Err(Cause::DiagonalInDrawing);
        }
        Ok(Arc::new(Self {
            map: Map::new(record.maze.grid.clone(), rules).with_frame(record.frame),
            water: record.water.clone(),
        }))
    }
}

/// A map, or why the queries on it are invalid.
pub(super) type Found = Result<Arc<MapRecord>, Message>;

pub(super) struct MapReader {
    paths: Vec<PathBuf>,
    options: ReadOptions,
    pub rules: Rules,
    context: Context,
    /// Never locked. The mutex lets threads share the reader, which an input alone does not.
    input: Mutex<Input>,
    /// How many mazes have been read.
    pub count: u64,
    pub has_ended: bool,
}

impl MapReader {
    pub fn open(paths: &[PathBuf], options: &ReadOptions, rules: Rules, context: &Context) -> Result<Self, Error> {
        let mut input = Input::of(paths, options, Portion::ALL)?;
        input.limit_jobs(*JOB_BYTES.start());
        let (paths, options, input) = (paths.into(), options.clone(), Mutex::new(input));
        Ok(Self { paths, options, rules, context: context.clone(), input, count: 0, has_ended: false })
    }

    /// Goes back to the first maze. No input may be a stream.
    pub fn restart(&mut self) -> Result<(), Error> {
        *self = Self::open(&self.paths, &self.options, self.rules, &self.context)?;
        Ok(())
    }

    /// The mazes of the next few jobs, read on the current rayon pool.
    pub fn read(&mut self) -> Result<Vec<Found>, Error> {
        self.context.check()?;
        let (input, mut jobs, mut bytes) =
            (self.input.get_mut().unwrap_or_else(PoisonError::into_inner), Vec::new(), 0);
        while !self.has_ended && jobs.len() < ROUND_JOBS && bytes < ROUND_BYTES {
            let job = input.next_job()?;
            self.has_ended = job.is_none();
            bytes += job.as_ref().map_or(0, Job::input_bytes);
            jobs.extend(job);
        }
        let (read, mut all): (Vec<_>, _) = (jobs.par_iter().map(|job| maps_of(job, self.rules)).collect(), Vec::new());
        for (job, maps) in jobs.iter().zip(read) {
            for map in maps? {
                all.push(map.map_err(|fault| explain(job, fault, self.count)));
                self.count += 1;
            }
        }
        input.limit_jobs((JOB_MAZES * bytes / all.len().max(1) as u64).clamp(*JOB_BYTES.start(), *JOB_BYTES.end()));
        Ok(all)
    }
}

fn maps_of(job: &Job, rules: Rules) -> Result<Vec<Result<Arc<MapRecord>, Fault>>, Error> {
    let (mut records, mut maps) = (job.records(), Vec::new());
    while let Some(record) = records.read() {
        let map = record.map(|record| MapRecord::new(record, rules));
        maps.push(map.and_then(|map| map.map_err(|cause| cause.at(records.offset()))));
    }
    job.check_intact().map(|()| maps)
}

/// Finding a line takes a pass over the file, so only the first maze gets one.
fn explain(job: &Job, fault: Fault, id: u64) -> Message {
    match id {
        0 => job.explain(&fault).message(),
        _ => message! { "maze {id}, in " (job.input_name()) ": " (fault.cause) },
    }
}
