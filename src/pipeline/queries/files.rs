//! Reading files of queries, a block at a time.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::maps::Maps;
use super::parsed::Parsed;
use super::parts::Parts;
use super::rows::Rows;
use super::sizes::Sizes;
use crate::error::Error;
use crate::error::message;
use crate::query::LIST_QUERIES;
use crate::read::queries::{MapChoice, QueryInput, QueryRows, USUAL_LINE_BYTES};
use crate::read::{ReadOptions, Share};
use crate::stream;

pub struct QueryFiles {
    pub(in crate::pipeline) maps: Maps,
    pub paths: Vec<PathBuf>,
    pub are_scenarios: bool,
    /// The first file, which is open already since a stream can be opened only once.
    first: Option<QueryInput>,
    /// How to read the queries.
    options: ReadOptions,
}

impl QueryFiles {
    /// The queries of the file at `path`, on the mazes of `maps` or else on maps that they name.
    pub fn open(maps: &[PathBuf], path: &Path, options: &ReadOptions, table: &ReadOptions) -> Result<Self, Error> {
        refuse_other_ends(options)?;
        Ok(Self::new(Maps::open(maps, options)?, vec![path.into()], open(path, table)?, table))
    }

    /// The queries of `paths`, if the first is a Moving AI scenario.
    pub fn open_scenarios(paths: &[PathBuf], options: &ReadOptions) -> Result<Option<Self>, Error> {
        let Some(first) = paths.first().filter(|path| QueryInput::holds_scenarios(path, options)) else {
            return Ok(None);
        };
        refuse_other_ends(options)?;
        let for_maps = ReadOptions { format: None, ..options.clone() };
        Ok(Some(Self::new(Maps::open(&[], &for_maps)?, paths.into(), open(first, options)?, options)))
    }

    fn new(maps: Maps, paths: Vec<PathBuf>, first: QueryInput, options: &ReadOptions) -> Self {
        Self { maps, paths, are_scenarios: first.is_scenario(), first: Some(first), options: options.clone() }
    }

    /// The number of queries. This reads them all, so the files must be ones that can be read again.
    pub fn count(&self) -> Result<u64, Error> {
        let mut count = 0;
        for path in &self.paths {
            if stream::is_stream(path) {
                return Err(Error::Usage(message! { [Shard] " reads the queries twice; give them as a file" }));
            }
            let (mut input, set) = (open(path, &self.options)?, self.options.instruction_set);
            let jobs = std::iter::from_fn(|| input.next_job(LIST_QUERIES).transpose()).par_bridge();
            count += jobs.map(|job| Ok(job?.read(set)?.queries.len() as u64)).sum::<Result<u64, Error>>()?;
        }
        Ok(count)
    }

    /// Hands `visit` the queries whose ids are `wanted`, in order. Jobs are read on the current rayon pool.
    pub(super) fn each(
        mut self,
        wanted: Range<u64>,
        sizes: Sizes,
        mut visit: impl FnMut(Vec<Rows>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let job_rows = self.options.job_bytes.map_or(sizes.job_rows, |bytes| bytes.div_ceil(USUAL_LINE_BYTES));
        // Queries that name no maze, among several mazes, take them in turn.
        let (mut next_id, mut in_turn) = (0, false);
        let are_several = self.maps.given.total().is_none_or(|mazes| mazes > 1);
        // Mazes that fit the window are all held from here on, whatever the order of the queries.
        self.maps.given.move_to(0)?;
        for path in &self.paths {
            let mut input = self.first.take().map_or_else(|| open(path, &self.options), Ok)?;
            if self.maps.given.total() == Some(0) && !input.names_maps() {
                return Err(Error::usage(format!(
                    "{} names no map; give the map as the input, or - for standard input",
                    path.display()
                )));
            }
            while next_id < wanted.end {
                let jobs = std::iter::from_fn(|| input.next_job(job_rows).transpose()).take(sizes.block_jobs);
                let jobs = jobs.collect::<Result<Vec<_>, _>>()?;
                if jobs.is_empty() {
                    break;
                }
                let read: Vec<QueryRows> =
                    jobs.par_iter().map(|job| job.read(self.options.instruction_set)).collect::<Result<_, _>>()?;
                in_turn |= are_several && read.iter().any(|rows| rows.has_valid_rows_on(&MapChoice::Unstated));
                if in_turn {
                    self.maps.given.only_forward();
                }
                let mut parts = Parts::of(jobs.into_iter().zip(read).map(|(job, rows)| {
                    let first_id = next_id;
                    next_id += rows.queries.len() as u64;
                    Parsed::new(job, rows, first_id, &wanted)
                }));
                while let Some(part) = parts.next(&mut self.maps.given)? {
                    if let Some(mazes) = self.maps.given.total().filter(|&mazes| in_turn && next_id > mazes) {
                        return Err(unpaired(path, "more", mazes));
                    }
                    let place = |(job, rows)| Rows::place(job, rows, &self.maps, path);
                    visit(part.into_par_iter().map(place).collect::<Result<_, _>>()?)?;
                }
                self.maps.forget_named();
            }
        }
        let mazes = self.maps.given.finish()?;
        match self.paths.last().filter(|_| in_turn) {
            Some(path) if next_id > mazes => Err(unpaired(path, "more", mazes)),
            Some(path) if next_id < wanted.end.min(mazes) => Err(unpaired(path, "fewer", mazes)),
            _ => Ok(()),
        }
    }
}

fn open(path: &Path, options: &ReadOptions) -> Result<QueryInput, Error> {
    QueryInput::open(&[path], options, Share::ALL, &[])
}

fn unpaired(path: &Path, more_or_fewer: &str, mazes: u64) -> Error {
    Error::unusable(
        path.display(),
        format!("there are {more_or_fewer} queries than the {mazes} mazes; give one for each, or add a maze column"),
    )
}

fn refuse_other_ends(options: &ReadOptions) -> Result<(), Error> {
    if options.source.is_some() || options.target.is_some() {
        return Err(Error::Usage(message! { "queries give their own ends; leave out " [Source] " and " [Target] }));
    }
    Ok(())
}
