//! Long calls: the work runs on other threads while the caller's thread looks out for Ctrl-C and reports progress.

use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use mazemill::{Context, Error};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::Object;
use crate::errors::exception;
use crate::options::{MemoryArg, positive};

/// How often to look.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// The threads and the memory that a call may use.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub threads: Option<NonZero<usize>>,
    pub memory: Option<u64>,
}

impl Limits {
    pub fn new(threads: Option<i64>, memory: Option<MemoryArg>) -> PyResult<Self> {
        let threads = threads.map(|count| positive("threads", count)).transpose()?;
        Ok(Self { threads, memory: memory.map(|MemoryArg(bytes)| bytes) })
    }

    pub fn context(self) -> Context {
        Context::new().with_threads(self.threads).with_memory(self.memory)
    }
}

/// Runs the work of a call within its limits, and tells its `progress` argument how far it has come.
pub(crate) struct Watcher {
    pub limits: Limits,
    progress: Option<Py<PyAny>>,
}

impl Watcher {
    pub fn new(limits: Limits, progress: Option<&Object<'_>>) -> PyResult<Self> {
        let progress = match progress {
            Some(flag) if flag.is_instance_of::<PyBool>() => {
                flag.is_truthy()?.then(|| flag.py().import("mazemill._progress")?.call_method0("Bar")).transpose()?
            }
            Some(other) if !other.is_callable() => {
                return Err(PyTypeError::new_err("progress must be a bool, or a function of (done, total)"));
            }
            function => function.cloned(),
        };
        Ok(Self { limits, progress: progress.map(Bound::unbind) })
    }

    /// Does `total` things, on this thread if that `is_quick`, and otherwise under [`Self::watch`].
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        is_quick: bool,
        total: usize,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        if is_quick {
            self.run_here(py, total, || work(&self.limits.context()))
        } else {
            self.watch(py, Some(total), work)
        }
    }

    /// Does `total` things that take less time than starting a thread would: on this one, without the GIL.
    pub fn run_here<T: Send>(
        &self,
        py: Python<'_>,
        total: usize,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let result = py.detach(work).map_err(exception)?;
        self.report(py, total as u64, Some(total as u64)).map(|()| result)
    }

    /// Runs `work` without the GIL, until it ends or Python raises an exception. `total` is what it has to do, if that
    /// is known before it says.
    pub fn watch<T: Send>(
        &self,
        py: Python<'_>,
        total: Option<usize>,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let heard = Arc::new(Mutex::new((0, total.map(|total| total as u64))));
        let (told, latest) = (Arc::clone(&heard), || *heard.lock().unwrap_or_else(PoisonError::into_inner));
        let context = &self.limits.context().on_progress(move |progress| {
            *told.lock().unwrap_or_else(PoisonError::into_inner) = (progress.done, progress.total);
        });
        let tick = |py: Python<'_>| match (py.check_signals(), latest()) {
            (Ok(()), (done, total)) if Some(done) != total => self.report(py, done, total),
            (signals, _) => signals,
        };
        let (working, ended) = mpsc::channel::<()>();
        let result = py.detach(move || {
            thread::scope(|scope| {
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    let _until_it_ends = working;
                    work(context)
                })?;
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    Python::attach(tick).inspect_err(|_| context.stop())?;
                }
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception)
            })
        })?;
        let (done, total) = latest();
        self.report(py, total.unwrap_or(done), total.or(Some(done))).map(|()| result)
    }

    fn report(&self, py: Python<'_>, done: u64, total: Option<u64>) -> PyResult<()> {
        self.progress.as_ref().map_or(Ok(()), |progress| progress.call1(py, (done, total)).map(drop))
    }
}
