//! The files of a run of queries, and how to read them.

use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::error::{Error, message};
use crate::pipeline::count::count_jobs;
use crate::read::queries::QueryInput;
use crate::read::{Portion, ReadOptions};

pub struct QueryFiles {
    pub paths: Vec<PathBuf>,
    pub are_scenarios: bool,
    /// The file that the run will replace.
    pub output: Option<PathBuf>,
    pub(super) table: ReadOptions,
    /// The files of mazes that the queries are on, unless they name their own.
    pub(super) maps: Vec<PathBuf>,
    pub(super) map_options: ReadOptions,
    /// All the queries. They are open already, and a stream can be opened only once.
    pub opened: QueryInput,
}

impl QueryFiles {
    /// The queries of `paths`, on the mazes of `maps` or else on maps that they name.
    pub fn open(
        paths: &[impl AsRef<Path>],
        table: &ReadOptions,
        maps: &[PathBuf],
        map_options: &ReadOptions,
    ) -> Result<Self, Error> {
        if map_options.source.is_some() || map_options.target.is_some() {
            return Err(Error::Usage(message! { "queries give their own ends; leave out " [Source] " and " [Target] }));
        }
        let opened = QueryInput::open(paths, table, Portion::ALL)?;
        Ok(Self {
            paths: paths.iter().map(|path| path.as_ref().into()).collect(),
            are_scenarios: opened.is_scenario(),
            output: None,
            table: table.clone(),
            maps: maps.into(),
            map_options: ReadOptions { grids_only: true, ..map_options.clone() },
            opened,
        })
    }

    /// The queries of `paths`, if the first is a Moving AI scenario.
    pub fn open_scenarios(paths: &[PathBuf], options: &ReadOptions) -> Result<Option<Self>, Error> {
        let are_scenarios = paths.first().is_some_and(|path| QueryInput::holds_scenarios(path, options));
        let [maps, table] = options.clone().divide(&ReadOptions::default(), true)?;
        are_scenarios.then(|| Self::open(paths, &table, &[], &maps)).transpose()
    }

    /// Opens a portion of the queries anew. That is refused for a stream.
    pub(super) fn reopen(&self, portion: Portion) -> Result<QueryInput, Error> {
        QueryInput::open(&self.paths, &self.table, portion)
    }

    /// The number of queries in a portion.
    pub fn count(&self, portion: Portion, context: &Context) -> Result<u64, Error> {
        let (mut input, set) = (self.reopen(portion)?, self.table.instruction_set);
        count_jobs(context, |stated| input.next_uncounted(stated), |job| Ok(job.read(set)?.queries.len() as u64))
    }
}
