//! Reading files of queries, a block at a time.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::maps::Maps;
use super::rows::Rows;
use crate::error::Error;
use crate::read::ReadOptions;
use crate::read::queries::{MapChoice, QueryInput, QueryRows};

/// Where the size of the maps is not known in advance.
const USUAL_BLOCK_ROWS: usize = 4 << 20;

pub(super) struct Blocks<'a> {
    maps: Maps,
    files: Vec<&'a Path>,
    options: &'a ReadOptions,
}

/// How to cut the queries: the rows in a job, and the most in a block.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub job: usize,
    pub block: Option<usize>,
}

impl<'a> Blocks<'a> {
    /// With no file of `queries`, the inputs are the queries, and name their own maps.
    pub fn new(inputs: &'a [PathBuf], queries: Option<&'a Path>, options: &'a ReadOptions) -> Result<Self, Error> {
        if options.source.is_some() || options.target.is_some() {
            return Err(Error::Usage("queries give their own ends; leave out --source and --target".into()));
        }
        let files = queries.map_or_else(|| inputs.iter().map(PathBuf::as_path).collect(), |file| vec![file]);
        Ok(Self { maps: Maps::read(if queries.is_some() { inputs } else { &[] }, options)?, files, options })
    }

    /// The number of queries. This reads them all, so the files must be ones that can be read again.
    pub fn count(&self) -> Result<u64, Error> {
        let mut count = 0;
        for path in &self.files {
            let mut input = QueryInput::open(path)?;
            if !path.is_file() {
                return Err(Error::Usage("--shard reads the queries twice; give them as a file".into()));
            }
            let jobs = std::iter::from_fn(|| input.next_job(1 << 15).transpose()).par_bridge();
            count +=
                jobs.map(|job| Ok(job?.read(self.options.instruction_set).queries.len() as u64))
                    .sum::<Result<u64, Error>>()?;
        }
        Ok(count)
    }

    /// Hands `visit` the queries whose ids are `wanted`, in order. Jobs are read on the current rayon pool.
    pub fn each(
        &mut self,
        wanted: Range<u64>,
        sizes: Sizes,
        mut visit: impl FnMut(Vec<Rows>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let job_rows = self.options.job_bytes.map_or(sizes.job, |bytes| bytes.div_ceil(16));
        let most =
            sizes.block.unwrap_or_else(|| self.maps.given.first().map_or(USUAL_BLOCK_ROWS, |map| map.block_queries()));
        let (mut next_id, mut in_turn) = (0, false);
        for &path in &self.files {
            let mut input = QueryInput::open(path)?;
            if self.maps.given.is_empty() && !input.names_maps() {
                return Err(Error::Usage(format!("{} names no map; give the map as the input", path.display())));
            }
            while next_id < wanted.end {
                let jobs = std::iter::from_fn(|| input.next_job(job_rows).transpose()).take(most.div_ceil(sizes.job));
                let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
                if jobs.is_empty() {
                    break;
                }
                let read: Vec<_> = jobs.par_iter().map(|job| job.read(self.options.instruction_set)).collect();
                in_turn |=
                    self.maps.given.len() > 1 && read.iter().any(|rows| rows.has_valid_rows_on(&MapChoice::Unstated));
                let first_ids: Vec<u64> = read
                    .iter()
                    .map(|rows| {
                        let first_id = next_id;
                        next_id += rows.queries.len() as u64;
                        first_id
                    })
                    .collect();
                if in_turn && next_id > self.maps.given.len() as u64 {
                    return Err(self.unpaired(path, "more"));
                }
                let place = |((job, rows), first_id): ((_, QueryRows), u64)| {
                    let row_of = |id: u64| id.saturating_sub(first_id).min(rows.queries.len() as u64) as usize;
                    let wanted = row_of(wanted.start)..row_of(wanted.end);
                    Rows::place(job, rows, wanted, first_id, &self.maps, path)
                };
                visit(jobs.into_par_iter().zip(read).zip(first_ids).map(place).collect::<Result<_, _>>()?)?;
                self.maps.forget_named();
            }
            if in_turn && next_id < wanted.end.min(self.maps.given.len() as u64) {
                return Err(self.unpaired(path, "fewer"));
            }
        }
        Ok(())
    }

    fn unpaired(&self, path: &Path, more_or_fewer: &str) -> Error {
        let mazes = self.maps.given.len();
        Error::unusable(
            path.display(),
            format!(
                "there are {more_or_fewer} queries than the {mazes} mazes; give one for each, or add a maze column"
            ),
        )
    }
}
