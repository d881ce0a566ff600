//! Reading the mazes of the inputs in order, a few jobs at a time.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::maps::Found;
use crate::error::Error;
use crate::query::Map;
use crate::read::{Fault, Input, Job, ReadOptions};
use crate::search::Rules;

/// Jobs are short, since a small maze takes many times more memory as a map than in its file.
const JOB_BYTES: u64 = 128 << 10;

pub(super) struct Reader {
    paths: Vec<PathBuf>,
    options: ReadOptions,
    pub rules: Rules,
    /// Never locked. The mutex lets threads share the reader, which an input alone does not.
    input: Option<Mutex<Input>>,
    next_path: usize,
    /// How many mazes have been read.
    pub count: u64,
    pub has_ended: bool,
}

impl Reader {
    pub fn new(paths: &[PathBuf], options: &ReadOptions, rules: Rules) -> Self {
        Self {
            paths: paths.into(),
            options: options.clone(),
            rules,
            input: None,
            next_path: 0,
            count: 0,
            has_ended: false,
        }
    }

    /// Goes back to the first maze. No input may be a stream.
    pub fn restart(&mut self) {
        *self = Self::new(&self.paths, &self.options, self.rules);
    }

    /// The mazes of the next job, read on this thread.
    pub fn read_here(&mut self) -> Result<Vec<Found>, Error> {
        let Some(job) = self.next_job()? else { return Ok(Vec::new()) };
        Ok(self.number(&job, maps_of(&job, self.rules)?).collect())
    }

    /// The mazes of the next few jobs, read on the current rayon pool.
    pub fn read_on_pool(&mut self) -> Result<Vec<Found>, Error> {
        let jobs = std::iter::from_fn(|| self.next_job().transpose()).take(2 * rayon::current_num_threads());
        let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
        let read: Vec<_> = jobs.par_iter().map(|job| maps_of(job, self.rules)).collect();
        let mut all = Vec::new();
        for (job, maps) in jobs.iter().zip(read) {
            all.extend(self.number(job, maps?));
        }
        Ok(all)
    }

    fn next_job(&mut self) -> Result<Option<Job>, Error> {
        loop {
            let input = self.input.as_mut().map(|input| input.get_mut().unwrap_or_else(PoisonError::into_inner));
            if let Some(job) = input.map_or(Ok(None), Input::next_job)? {
                return Ok(Some(job));
            }
            self.input = None;
            let Some(path) = self.paths.get(self.next_path) else {
                self.has_ended = true;
                return Ok(None);
            };
            let mut input = Input::open(path, &self.options)?;
            input.limit_jobs(JOB_BYTES);
            (self.input, self.next_path) = (Some(Mutex::new(input)), self.next_path + 1);
        }
    }

    /// Counts a job's mazes, and puts its faults in words now that their ids are known.
    fn number(&mut self, job: &Job, maps: Vec<Result<Arc<Map>, Fault>>) -> impl Iterator<Item = Found> {
        let ids = self.count..;
        self.count += maps.len() as u64;
        maps.into_iter().zip(ids).map(move |(map, id)| {
            map.map_err(|fault| match id {
                // Finding a line takes a pass over the file, so only the first maze gets one.
                0 => job.explain(&fault).to_string(),
                _ => format!("maze {id}, in {}: {}", job.input_name(), fault.cause),
            })
        })
    }
}

fn maps_of(job: &Job, rules: Rules) -> Result<Vec<Result<Arc<Map>, Fault>>, Error> {
    let (mut records, mut maps) = (job.records(), Vec::new());
    while let Some(record) = records.read() {
        maps.push(record.map(|record| Arc::new(Map::new(record.maze.grid.clone(), rules))));
    }
    job.check_intact().map(|()| maps)
}
