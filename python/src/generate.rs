//! What is behind `generate`: a whole dataset at once, or batches from threads that work ahead.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::{mem, process, thread};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::options::{MovesArg, Rule, choice, shard_of, word_or_pair};
use super::results::Object;
use super::rows::Rows;
use super::watch::{Running, TICK, positive};
use crate::dataset::{Recipe, Share, Splits};
use crate::error::Error;
use crate::pipeline::{self, GenerateOptions, Shard};

/// A dataset that is yet to be made.
#[pyclass(frozen, module = "mazemill._native")]
pub(super) struct Dataset(GenerateOptions);

#[pymethods]
impl Dataset {
    #[new]
    #[pyo3(signature = (
        count, seed, split, shard, *, kind="dfs", size=None, walls=None, loops=0.0, endpoints="random", unsolvable=0.0,
        min_length=None, max_length=None, unique_path=false, allow_repeats=false, labels=Vec::new(),
        moves=MovesArg::default(), corners=None, prefer=None,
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
        labels: Vec<String>,
        moves: MovesArg,
        corners: Option<&str>,
        prefer: Option<&str>,
    ) -> PyResult<Self> {
        let share = |name: &str, fraction: f64| {
            Share::new(fraction)
                .ok_or_else(|| Error::usage(format!("{name} is {fraction}; give a fraction from 0 to 1")))
        };
        let recipe = Recipe {
            kind: choice("kind", kind)?,
            size: size.map(|size| word_or_pair("size", size, 'x')).transpose()?.unwrap_or_default(),
            walls: walls.map(|walls| share("walls", walls)).transpose()?,
            loops: share("loops", loops)?,
            endpoints: choice("endpoints", endpoints)?,
            unsolvable: share("unsolvable", unsolvable)?,
            min_length,
            max_length,
            unique_path,
        };
        recipe.check()?;
        let splits = split.map(Splits::new).transpose().map_err(|cause| Error::usage(format!("split: {cause}")))?;
        let count = count.map(u64::try_from).transpose().map_err(|_| Error::usage("count is negative"))?;
        Ok(Self(GenerateOptions {
            recipe,
            count,
            seed,
            splits: splits.unwrap_or_default(),
            labels: labels.iter().map(|label| choice("labels", label)).collect::<Result<_, _>>()?,
            shard: shard.map_or(Ok(Shard::WHOLE), shard_of)?,
            allow_repeats,
            solver: Rule::new(moves, corners, prefer)?.solver(),
            threads: None,
        }))
    }

    /// The mazes of each split.
    fn counts(&self) -> Vec<u64> {
        self.0.counts().unwrap_or_default()
    }

    /// The arrays, with no rows.
    fn empty<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        Rows::like(&self.0.empty_columns()).into_dict(py)
    }

    /// The arrays of each split.
    #[pyo3(signature = (threads, progress))]
    fn make<'py>(
        &self,
        py: Python<'py>,
        threads: Option<i64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let running = Running::new(threads, progress)?;
        let options = GenerateOptions { threads: running.threads, ..self.0.clone() };
        let counts = options.counts().ok_or_else(|| Error::usage("give count, or batch_size for an iterator"))?;
        let mut splits = counts.iter().map(|&count| self.room_for(count as usize)).collect::<PyResult<Vec<_>>>()?;
        let mut made = 0;
        running.watch(py, Some(counts.iter().sum()), |watch| {
            pipeline::generate(&options, |columns| {
                splits[columns.split()].extend(columns, 0..columns.len());
                made += columns.len() as u64;
                watch.reach(made).map(Continue)
            })
        })?;
        splits.into_iter().map(|rows| rows.into_dict(py)).collect()
    }

    /// An iterator over one split, `size` mazes at a time.
    fn batches(&self, size: i64, split: usize, threads: Option<i64>) -> PyResult<Batches> {
        let options = GenerateOptions { threads: Running::new(threads, None)?.threads, ..self.0.clone() };
        let size = positive("batch_size", size)?.get();
        Ok(Batches { plan: Plan { options, split, size, done: 0 }, producer: None })
    }
}

impl Dataset {
    fn room_for(&self, count: usize) -> PyResult<Rows> {
        let mut rows = Rows::like(&self.0.empty_columns());
        let advice = "give batch_size, or write a file with the command";
        rows.reserve(count).map_err(|_| PyMemoryError::new_err(format!("no room for {count} mazes; {advice}")))?;
        Ok(rows)
    }
}

/// Batches of mazes. Its threads start at the first batch, and end when it is dropped.
#[pyclass(module = "mazemill._native")]
pub(super) struct Batches {
    plan: Plan,
    producer: Option<Producer>,
}

#[derive(Clone)]
struct Plan {
    options: GenerateOptions,
    split: usize,
    size: usize,
    /// The mazes that were handed out.
    done: usize,
}

struct Producer {
    process: u32,
    /// The thread that makes the batches holds a weak reference, and so sees at once that nobody listens.
    _listening: Arc<()>,
    /// In a mutex only because a Python class must be `Sync`.
    batches: Option<Mutex<Receiver<Result<Rows, Error>>>>,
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
        let rows = py.detach(move || {
            loop {
                match batches.recv_timeout(TICK) {
                    Ok(rows) => return PyResult::Ok(Some(rows?)),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(None),
                }
            }
        })?;
        self.plan.done += rows.as_ref().map_or(0, Rows::len);
        rows.map(|rows| rows.into_dict(py)).transpose()
    }
}

impl Producer {
    fn start(plan: Plan) -> PyResult<Self> {
        const BATCHES_AHEAD: usize = 2;
        let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let listening = Arc::new(());
        let listener = Arc::downgrade(&listening);
        thread::Builder::new()
            .spawn(move || plan.produce(&sender, &listener).or_else(|error| sender.send(Err(error))).is_ok())?;
        Ok(Self { process: process::id(), _listening: listening, batches: Some(Mutex::new(batches)) })
    }

    fn is_here(&self) -> bool {
        self.process == process::id()
    }
}

/// In a forked child, the channel may be locked for good by a thread that is not there.
impl Drop for Producer {
    fn drop(&mut self) {
        if !self.is_here() {
            mem::forget(self.batches.take());
        }
    }
}

impl Plan {
    /// Sends batches until there are no more, or nobody listens.
    fn produce(&self, sender: &SyncSender<Result<Rows, Error>>, listener: &Weak<()>) -> Result<(), Error> {
        let (empty, mut to_skip) = (self.options.empty_columns(), self.done);
        let mut rows = Rows::like(&empty);
        pipeline::generate(&self.options, |columns| {
            let end = if columns.split() == self.split { columns.len() } else { 0 };
            let mut start = to_skip.min(end);
            to_skip -= start;
            while start < end {
                let taken = (self.size - rows.len()).min(end - start);
                rows.extend(columns, start..start + taken);
                start += taken;
                if rows.len() == self.size && sender.send(Ok(mem::replace(&mut rows, Rows::like(&empty)))).is_err() {
                    return Ok(Break(()));
                }
            }
            Ok(if listener.strong_count() == 0 { Break(()) } else { Continue(()) })
        })?;
        if rows.len() > 0 {
            let _ = sender.send(Ok(rows));
        }
        Ok(())
    }
}
