//! The iterator of `generate`, whose threads work a few batches ahead.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::{mem, process, thread};

use mazemill::pipeline::{self, GenerateOptions, TableOptions};
use mazemill::table::RecordBatch;
use mazemill::{Context, Error};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::columns::Columns;
use crate::errors::exception;
use crate::watch::{Limits, TICK};

/// Batches of mazes. Its threads start at the first batch, and end when it is dropped.
#[pyclass(module = "mazemill._native")]
pub(crate) struct Batches {
    plan: Plan,
    producer: Option<Producer>,
}

/// The batches that are still to be made.
#[derive(Clone)]
pub(crate) struct Plan {
    pub options: GenerateOptions,
    /// These skip the mazes that were handed out.
    pub tables: TableOptions,
    pub empty: Columns,
    pub limits: Limits,
    pub size: usize,
}

struct Producer {
    process: u32,
    /// That of the thread that makes the batches.
    context: Context,
    /// In a mutex only because a Python class must be `Sync`.
    batches: Option<Mutex<Receiver<Result<Columns, Error>>>>,
}

impl Batches {
    pub fn new(plan: Plan) -> Self {
        Self { plan, producer: None }
    }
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
