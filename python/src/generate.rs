//! What is behind `generate`: a whole dataset at once, or batches from threads that work ahead.

use std::fmt::Display;
use std::num::NonZero;
use std::ops::ControlFlow::{Break, Continue};
use std::str::FromStr;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{mem, process, thread};

use mazemill::dataset::{Recipe, Share, Splits};
use mazemill::pipeline::{self, Colours, GenerateOptions, Layout, Legend, Shard, TableOptions};
use mazemill::table::RecordBatch;
use mazemill::{Context, Error, Moves};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::Object;
use crate::columns::Columns;
use crate::errors::{Argument, exception};
use crate::options::{MovesArg, parse, positive, shard_of, word, word_or_pair, wrong};
use crate::watch::{Limits, TICK, Watcher};

/// A dataset that is yet to be made.
#[pyclass(frozen, module = "mazemill._native")]
pub(crate) struct Dataset {
    options: GenerateOptions,
    tables: TableOptions,
    /// No rows.
    empty: Columns,
}

#[pymethods]
impl Dataset {
    #[new]
    #[pyo3(signature = (
        count, seed, split, shard, *, kind=None, size=None, walls=None, loops=None, costs=None, endpoints="random",
        unsolvable=0.0, min_length=None, max_length=None, balance=None, unique_path=false, largest_component=false,
        allow_repeats=false, shared_stream=false, labels=Vec::new(), moves=None, corners=None, prefer=None,
        layout=None, template=None, legend=None, answer=None, pixels=None, solution=false, colours=None,
    ))]
    fn new(
        count: Option<i64>,
        seed: u64,
        split: Option<Vec<(String, f64)>>,
        shard: Option<(u32, u32)>,
        kind: Option<&Object<'_>>,
        size: Option<&Object<'_>>,
        walls: Option<&Object<'_>>,
        loops: Option<&Object<'_>>,
        costs: Option<&Object<'_>>,
        endpoints: &str,
        unsolvable: f64,
        min_length: Option<u32>,
        max_length: Option<u32>,
        balance: Option<&Object<'_>>,
        unique_path: bool,
        largest_component: bool,
        allow_repeats: bool,
        shared_stream: bool,
        labels: Vec<String>,
        moves: Option<MovesArg>,
        corners: Option<&str>,
        prefer: Option<&str>,
        layout: Option<&Object<'_>>,
        template: Option<String>,
        legend: Option<&Object<'_>>,
        answer: Option<&Object<'_>>,
        pixels: Option<i64>,
        solution: bool,
        colours: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let not_a_share = || wrong(format!("unsolvable is {unsolvable}; give a fraction from 0 to 1"));
        let (mut recipe, kinds) = (Recipe::default(), listed::<String>("kind", kind, &[","])?);
        let kinds = kinds.iter().flat_map(|kinds| kinds.split(',')).map(|kind| parse("kind", kind));
        recipe.set_kinds(kinds.collect::<PyResult<Vec<_>>>()?);
        recipe.set_walls(listed("walls", walls, &["-"])?);
        recipe.set_loops(listed("loops", loops, &["-"])?.unwrap_or_default());
        recipe.size = word_or_pair("size", size, 'x')?.unwrap_or_default();
        (recipe.costs, recipe.endpoints) = (word("costs", costs)?, parse("endpoints", endpoints)?);
        recipe.unsolvable = Share::new(unsolvable).ok_or_else(not_a_share)?;
        recipe.balance = listed("balance", balance, &[",", "-"])?.unwrap_or_default();
        (recipe.min_length, recipe.max_length) = (min_length, max_length);
        (recipe.unique_path, recipe.largest_component) = (unique_path, largest_component);

        let (mut options, mut tables) = (GenerateOptions::default(), TableOptions::default());
        tables.layout = word("layout", layout)?;
        let moves = moves.unwrap_or(MovesArg(tables.layout.map_or(Moves::Four, Layout::default_moves)));
        (options.recipe, options.seed, options.rules) = (recipe, seed, moves.rules(corners, prefer)?);
        options.count = count.map(u64::try_from).transpose().map_err(|_| wrong("count is negative"))?;
        let splits = split.map(Splits::new).transpose();
        options.splits = splits.map_err(|cause| Argument("split", None).exception(cause))?.unwrap_or_default();
        options.labels = labels.iter().map(|label| parse("labels", label)).collect::<PyResult<_>>()?;
        options.shard = shard.map_or(Ok(Shard::WHOLE), shard_of)?;
        (options.allow_repeats, options.shared_stream) = (allow_repeats, shared_stream);

        let shaping = &mut options.layout_options;
        (shaping.template, shaping.solution, shaping.answer) = (template, solution, word("answer", answer)?);
        (shaping.legend, shaping.colours) = (listed("legend", legend, &[","])?, listed("colours", colours, &[","])?);
        let pixels = pixels.map(|pixels| positive("pixels", pixels)).transpose()?;
        shaping.pixels = pixels.map(|pixels| pixels.try_into().unwrap_or(NonZero::<u32>::MAX));
        let empty = Columns::new(&tables.empty_table(&options).map_err(exception)?.schema());
        Ok(Self { options, tables, empty })
    }

    /// The mazes of each split.
    fn counts(&self) -> Vec<u64> {
        self.options.counts().unwrap_or_default()
    }

    /// The arrays, with no rows.
    fn empty<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.empty.clone().into_dict(py)
    }

    /// The arrays of each split.
    #[pyo3(signature = (threads, progress))]
    fn make<'py>(
        &self,
        py: Python<'py>,
        threads: Option<i64>,
        progress: Option<&Object<'py>>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let (watcher, mut options) = (Watcher::new(Limits::new(threads, None)?, progress)?, self.options.clone());
        let counts = options.counts().ok_or_else(|| wrong("give count, or batch_size for an iterator"))?;
        let mut splits = vec![self.empty.clone(); counts.len()];
        for (columns, &count) in splits.iter_mut().zip(&counts) {
            columns.reserve(count as usize, "give batch_size, or write a file with the command")?;
        }
        watcher.watch(py, Some(counts.iter().sum::<u64>() as usize), |context| {
            options.context = context.clone();
            pipeline::generate_tables(&options, self.tables, |batch, split| splits[split].push(batch).map(Continue))
        })?;
        splits.into_iter().map(|columns| columns.into_dict(py)).collect()
    }

    /// An iterator over one split, `size` mazes at a time, after the first `done`.
    fn batches(&self, size: i64, split: usize, threads: Option<i64>, done: u64) -> PyResult<Batches> {
        let (size, limits) = (positive("batch_size", size)?.get(), Limits::new(threads, None)?);
        let mut plan =
            Plan { options: self.options.clone(), tables: self.tables, empty: self.empty.clone(), limits, size };
        (plan.tables.only, plan.tables.skip) = (Some(split), done);
        Ok(Batches { plan, producer: None })
    }
}

/// The symbols of a legend, and what stands between two cells.
#[pyfunction]
pub(crate) fn symbols(legend: Option<&Object<'_>>) -> PyResult<([String; 4], &'static str)> {
    let legend: Legend = listed("legend", legend, &[","])?.unwrap_or_default();
    Ok((legend.symbols().clone(), legend.separator()))
}

/// The red, green and blue of each colour.
#[pyfunction]
pub(crate) fn palette(colours: Option<&Object<'_>>) -> PyResult<[[u32; 3]; 5]> {
    let colours: Colours = listed("colours", colours, &[","])?.unwrap_or_default();
    Ok(colours.get().map(|colour| colour.map(u32::from)))
}

/// As [`word`], for an argument that may also be a list, whose items the command takes with the first of `signs`
/// between them. Lists in that list take the next.
fn listed<T: FromStr<Err: Display>>(
    name: &'static str,
    given: Option<&Object<'_>>,
    signs: &[&str],
) -> PyResult<Option<T>> {
    fn joined(object: &Object<'_>, signs: &[&str]) -> PyResult<String> {
        match object.try_iter().ok().filter(|_| !object.is_instance_of::<PyString>()).zip(signs.split_first()) {
            Some((items, (sign, later))) => {
                Ok(items.map(|item| joined(&item?, later)).collect::<PyResult<Vec<_>>>()?.join(sign))
            }
            None => Ok(object.str()?.to_string()),
        }
    }
    given.map(|object| parse(name, &joined(object, signs)?)).transpose()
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
    /// These skip the mazes that were handed out.
    tables: TableOptions,
    empty: Columns,
    limits: Limits,
    size: usize,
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
        self.plan.tables.skip += columns.as_ref().map_or(0, Columns::rows) as u64;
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
        let mut columns = self.empty.clone();
        pipeline::generate_tables(&self.options, self.tables, |batch: &RecordBatch, _| {
            let (mut start, end) = (0, batch.num_rows());
            while start < end {
                let taken = (self.size - columns.rows()).min(end - start);
                columns.push(&batch.slice(start, taken))?;
                start += taken;
                let full = (columns.rows() == self.size).then(|| mem::replace(&mut columns, self.empty.clone()));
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
