//! What is behind `solve_file`, and the partitions of `mazemill.dask.solve`.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use mazemill::pipeline::{Questions, SolveOptions, Summary};
use mazemill::read::{self, ReadOptions};
use mazemill::table::RecordBatch;
use mazemill::{Context, Error};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::Object;
use crate::arrow::Stream;
use crate::columns::Columns;
use crate::errors::{InvalidRecordWarning, exception, warn, warn_of_ends_on_zero, worded};
use crate::options::{self, MemoryArg, MovesArg, Reading, parse, shard_of, word, word_or_pair};
use crate::watch::{Limits, Watcher};

/// Files of mazes, and how to solve them.
#[pyclass(frozen, module = "mazemill._native")]
pub(crate) struct Files {
    paths: Paths,
    /// The files as they were first opened, since a stream can be opened only once.
    opened: Mutex<Option<Questions>>,
    options: SolveOptions,
    memory: Option<MemoryArg>,
}

/// The files, and what is said about them.
struct Paths {
    inputs: Vec<PathBuf>,
    queries: Option<PathBuf>,
    read_inputs: ReadOptions,
    read_queries: ReadOptions,
}

impl Paths {
    /// This may wait for a pipe's writer, so it must not hold the GIL.
    fn open(&self) -> Result<Questions, Error> {
        Questions::open_with(&self.inputs, self.queries.as_deref(), &self.read_inputs, &self.read_queries)
    }
}

#[pymethods]
impl Files {
    #[new]
    #[pyo3(signature = (
        inputs, *, columns=None, keep=None, moves=None, corners=None, prefer=None, source=None, target=None,
        queries=None, map_format=None, map_delimiter=None, map_header=None, memory=None, **reading,
    ))]
    fn new(
        py: Python<'_>,
        inputs: Vec<PathBuf>,
        columns: Option<Vec<String>>,
        keep: Option<Vec<String>>,
        moves: Option<MovesArg>,
        corners: Option<&str>,
        prefer: Option<&str>,
        source: Option<&Object<'_>>,
        target: Option<&Object<'_>>,
        queries: Option<PathBuf>,
        map_format: Option<&Object<'_>>,
        map_delimiter: Option<&Object<'_>>,
        map_header: Option<&Object<'_>>,
        memory: Option<MemoryArg>,
        reading: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let Reading { options: mut read, snap, clearance, .. } = Reading::new("solve_file", reading)?;
        (read.snap, read.clearance, read.keep) = (snap, clearance, keep.unwrap_or_default());
        (read.source, read.target) = (word_or_pair("source", source, ',')?, word_or_pair("target", target, ',')?);
        let mut maps = ReadOptions::default();
        (maps.format, maps.delimiter) = (word("map_format", map_format)?, word("map_delimiter", map_delimiter)?);
        maps.header = options::header("map_header", map_header)?;
        let [read_inputs, read_queries] = read.divide(&maps, queries.is_some()).map_err(exception)?;
        let paths = Paths { inputs, queries, read_inputs, read_queries };
        let questions = py.detach(|| paths.open()).map_err(exception)?;

        let mut options = SolveOptions::default();
        options.rules = moves.unwrap_or(MovesArg(questions.usual_moves())).rules(corners, prefer)?;
        options.columns = match columns {
            Some(names) => names.iter().map(|name| parse("columns", name)).collect::<PyResult<_>>()?,
            None => questions.usual_columns(),
        };
        Ok(Self { paths, opened: Mutex::new(Some(questions)), options, memory })
    }

    /// The names of the columns to compute.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.options.columns.iter().map(ToString::to_string).collect()
    }

    /// Whether a shard can be reached without reading all that comes before it.
    fn is_seekable(&self, py: Python<'_>) -> PyResult<bool> {
        py.detach(|| self.questions()?.is_seekable()).map_err(exception)
    }

    /// The number of rows in a shard, counted on one thread as a Dask task should be.
    fn count(&self, py: Python<'_>, shard: (u32, u32)) -> PyResult<u64> {
        let (shard, context) = (shard_of(shard)?, Context::new().with_threads(NonZero::new(1)));
        py.detach(|| self.questions()?.count(shard, &context)).map_err(exception)
    }

    /// The columns of [`Self::stream`], with no rows.
    fn empty(&self, py: Python<'_>) -> PyResult<Stream> {
        py.detach(|| self.questions()?.empty_table(&self.options)).map(|table| Stream(vec![table])).map_err(exception)
    }

    /// The results as numpy arrays.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        shard: Option<(u32, u32)>,
        threads: Option<i64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let mut columns = None;
        let gather = |batch: &RecordBatch| columns.get_or_insert_with(|| Columns::new(&batch.schema())).push(batch);
        self.run(py, shard, None, Watcher::new(Limits::new(threads, self.memory)?, progress)?, gather)?;
        columns.expect("every run has a batch").into_dict(py)
    }

    /// The results in Arrow's memory, where an invalid record has nulls.
    fn stream(&self, py: Python<'_>, shard: (u32, u32), first_id: u64, threads: i64) -> PyResult<Stream> {
        let mut batches = Vec::new();
        self.run(
            py,
            Some(shard),
            Some(first_id),
            Watcher::new(Limits::new(Some(threads), self.memory)?, None)?,
            |batch| {
                batches.push(batch.clone());
                Ok(())
            },
        )?;
        Ok(Stream(batches))
    }
}

impl Files {
    fn questions(&self) -> Result<Questions, Error> {
        let opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner).take();
        opened.map_or_else(|| self.paths.open(), Ok)
    }

    fn run(
        &self,
        py: Python<'_>,
        shard: Option<(u32, u32)>,
        first_id: Option<u64>,
        watcher: Watcher,
        mut gather: impl FnMut(&RecordBatch) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let mut options = self.options.clone();
        (options.shard, options.first_id) = (shard.map(shard_of).transpose()?, first_id);
        let summary = watcher.watch(py, None, |context| {
            options.context = context.clone();
            self.questions()?.solve(&options, |batch, _| gather(batch))
        })?;
        warn_of(py, &summary)
    }
}

fn warn_of(py: Python<'_>, summary: &Summary) -> PyResult<()> {
    /// Past `solve_file`, to the line that called it.
    const DEPTH: i32 = 2;
    if summary.invalid > 0 {
        let problems = summary.problems.iter().map(|problem| format!("\n{}", worded(&problem.message())));
        let words = format!("invalid records: {}{}", summary.invalid, String::from_iter(problems));
        warn::<InvalidRecordWarning>(py, &words, DEPTH)?;
    }
    match summary.both_ends_on_zero {
        0 => Ok(()),
        1 => warn_of_ends_on_zero(py, "1 maze has both ends", DEPTH),
        mazes => warn_of_ends_on_zero(py, &format!("{mazes} mazes have both ends"), DEPTH),
    }
}

/// `names`, with part.2 before part.10.
#[pyfunction]
pub(crate) fn in_natural_order(mut names: Vec<String>) -> Vec<String> {
    names.sort_by(|first, second| read::natural_order(first.as_bytes(), second.as_bytes()));
    names
}

/// Whether the file of this name in a folder holds a part of its records.
#[pyfunction]
pub(crate) fn is_part(name: &str) -> bool {
    read::is_part(name.as_bytes())
}
