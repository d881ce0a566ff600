//! What is behind `generate`: a whole dataset at once, or batches from threads that work ahead.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{mem, process, thread};

use mazemill::dataset::{Recipe, Share, Splits};
use mazemill::pipeline::{self, GenerateOptions, Shard};
use mazemill::table::RecordBatch;
use mazemill::{Context, Error};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::Object;
use crate::columns::Columns;
use crate::errors::{Argument, exception};
use crate::options::{MovesArg, parse, positive, shard_of, word_or_pair, wrong};
use crate::watch::{Limits, TICK, Watcher};

/// A dataset that is yet to be made.
#[pyclass(frozen, module = "mazemill._native")]
pub(crate) struct Dataset(GenerateOptions);

#[pymethods]
impl Dataset {
    #[new]
    #[pyo3(signature = (
        count, seed, split, shard, *, kind="dfs", size=None, walls=None, loops=0.0, endpoints="random", unsolvable=0.0,
        min_length=None, max_length=None, unique_path=false, allow_repeats=false, shared_stream=false,
        labels=Vec::new(), moves=MovesArg::default(), corners=None, prefer=None,
    ))]
    fn new(
        count: Option<i64>,
        seed: u64,
        split: Option<Vec<(String, f64)>>,
        shard: Option<(u32, u32)>,
        kind: &str,
        size: Option<&Object<'_>>,
        walls: Option<f64>,
        loops: f64,
        endpoints: &str,
        unsolvable: f64,
        min_length: Option<u32>,
        max_length: Option<u32>,
        unique_path: bool,
        allow_repeats: bool,
        shared_stream: bool,
        labels: Vec<String>,
        moves: MovesArg,
        corners: Option<&str>,
        prefer: Option<&str>,
    ) -> PyResult<Self> {
        let share = |name: &str, fraction: f64| {
            Share::new(fraction).ok_or_else(|| wrong(format!("{name} is {fraction}; give a fraction from 0 to 1")))
        };
        let mut recipe = Recipe::default();
        (recipe.kind, recipe.endpoints) = (parse("kind", kind)?, parse("endpoints", endpoints)?);
        recipe.size = word_or_pair("size", size, 'x')?.unwrap_or_default();
        recipe.walls = walls.map(|walls| share("walls", walls)).transpose()?;
        (recipe.loops, recipe.unsolvable) = (share("loops", loops)?, share("unsolvable", unsolvable)?);
        (recipe.min_length, recipe.max_length, recipe.unique_path) = (min_length, max_length, unique_path);

        let mut options = GenerateOptions::default();
        (options.recipe, options.seed, options.rules) = (recipe, seed, moves.rules(corners, prefer)?);
        options.count = count.map(u64::try_from).transpose().map_err(|_| wrong("count is negative"))?;
        let splits = split.map(Splits::new).transpose();
        options.splits = splits.map_err(|cause| Argument("split", None).exception(cause))?.unwrap_or_default();
        options.labels = labels.iter().map(|label| parse("labels", label)).collect::<PyResult<_>>()?;
        options.shard = shard.map_or(Ok(Shard::WHOLE), shard_of)?;
        (options.allow_repeats, options.shared_stream) = (allow_repeats, shared_stream);
        options.recipe.check().map_err(exception)?;
        Ok(Self(options))
    }

    /// The mazes of each split.
    fn counts(&self) -> Vec<u64> {
        self.0.counts().unwrap_or_default()
    }

    /// The arrays, with no rows.
    fn empty<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        Columns::new(&self.0.empty_table().schema()).into_dict(py)
    }

    /// The arrays of each split.
    #[pyo3(signature = (threads, progress))]
    fn make<'py>(
        &self,
        py: Python<'py>,
        threads: Option<i64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (watcher, mut options) = (Watcher::new(Limits::new(threads, None)?, progress)?, self.0.clone());
        let counts = options.counts().ok_or_else(|| wrong("give count, or batch_size for an iterator"))?;
        let mut splits = Vec::from_iter(counts.iter().map(|_| Columns::new(&options.empty_table().schema())));
        for (columns, &count) in splits.iter_mut().zip(&counts) {
            columns.reserve(count as usize, "give batch_size, or write a file with the command")?;
        }
        watcher.watch(py, Some(counts.iter().sum::<u64>() as usize), |context| {
            options.context = context.clone();
            pipeline::generate(&options, |batch, split| splits[split].push(batch).map(Continue))
        })?;
        splits.into_iter().map(|columns| columns.into_dict(py)).collect()
    }

    /// An iterator over one split, `size` mazes at a time.
    fn batches(&self, size: i64, split: usize, threads: Option<i64>) -> PyResult<Batches> {
        let (size, limits) = (positive("batch_size", size)?.get(), Limits::new(threads, None)?);
        Ok(Batches { plan: Plan { options: self.0.clone(), limits, split, size, done: 0 }, producer: None })
    }
}

/// Batches of mazes. Its threads start at the first batch, and end when it is dropped.
#[pyclass(module = "mazemill._native")]
pub(crate) struct Batches {
    plan: Plan,
    producer: Option<Producer>,
}

#[derive(Clone)]
struct Plan {
    options: GenerateOptions,
    limits: Limits,
    split: usize,
    size: usize,
    /// The mazes that were handed out.
    done: usize,
}

struct Producer {
    process: u32,
    /// That of the thread that makes the batches.
    context: Context,
    /// In a mutex only because a Python class must be `Sync`.
    batches: Option<Mutex<Receiver<Result<Columns, Error>>>>,
}

#[pymethods]
impl Batches {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        // Threads do not survive a fork, so a child starts its own and has them catch up.
        let producer = match self.producer.take().filter(Producer::is_here) {
            Some(producer) => producer,
            None => Producer::start(self.plan.clone())?,
        };
        let batches = self.producer.insert(producer).batches.as_mut().expect("taken only when dropped");
        let batches = batches.get_mut().unwrap_or_else(PoisonError::into_inner);
        let columns = py.detach(move || {
            loop {
                match batches.recv_timeout(TICK) {
                    Ok(columns) => return columns.map(Some).map_err(exception),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(None),
                }
            }
        })?;
        self.plan.done += columns.as_ref().map_or(0, Columns::rows);
        columns.map(|columns| columns.into_dict(py)).transpose()
    }
}

impl Producer {
    fn start(mut plan: Plan) -> PyResult<Self> {
        const BATCHES_AHEAD: usize = 2;
        let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let context = plan.limits.context();
        plan.options.context = context.clone();
        thread::Builder::new().spawn(move || plan.produce(&sender).or_else(|error| sender.send(Err(error))).is_ok())?;
        Ok(Self { process: process::id(), context, batches: Some(Mutex::new(batches)) })
    }

    fn is_here(&self) -> bool {
        self.process == process::id()
    }
}

impl Drop for Producer {
    fn drop(&mut self) {
        self.context.stop();
        // In a forked child, the channel may be locked for good by a thread that is not there.
        if !self.is_here() {
            mem::forget(self.batches.take());
        }
    }
}

impl Plan {
    /// Sends batches until there are no more, or nobody listens.
    fn produce(&self, sender: &SyncSender<Result<Columns, Error>>) -> Result<(), Error> {
        let (empty, mut to_skip) = (Columns::new(&self.options.empty_table().schema()), self.done);
        let mut columns = empty.clone();
        pipeline::generate(&self.options, |batch: &RecordBatch, split| {
            let end = if split == self.split { batch.num_rows() } else { 0 };
            let mut start = to_skip.min(end);
            to_skip -= start;
            while start < end {
                let taken = (self.size - columns.rows()).min(end - start);
                columns.push(&batch.slice(start, taken))?;
                start += taken;
                let full = (columns.rows() == self.size).then(|| mem::replace(&mut columns, empty.clone()));
                if full.is_some_and(|full| sender.send(Ok(full)).is_err()) {
                    return Ok(Break(()));
                }
            }
            Ok(Continue(()))
        })?;
        if columns.rows() > 0 {
            let _ = sender.send(Ok(columns));
        }
        Ok(())
    }
}
