//! Long calls: the work runs on other threads while the caller's thread looks out for Ctrl-C and reports progress.

use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::error::Error;

/// How often to look.
pub(super) const TICK: Duration = Duration::from_millis(50);

/// The `threads` and `progress` arguments.
pub(super) struct Running {
    pub threads: Option<NonZero<usize>>,
    progress: Option<Py<PyAny>>,
}

/// What the work and the watcher tell each other.
#[derive(Default)]
pub(super) struct Watch {
    stopped: AtomicBool,
    done: AtomicU64,
}

impl Watch {
    pub fn keep_going(&self) -> bool {
        !self.stopped.load(Relaxed)
    }

    /// Notes how much is done, and fails if the work should stop. The caller never sees that error, but the exception
    /// that was its cause.
    pub fn reach(&self, done: u64) -> Result<(), Error> {
        self.done.store(done, Relaxed);
        if self.keep_going() { Ok(()) } else { Err(Error::Stopped) }
    }
}

impl Running {
    pub fn new(threads: Option<i64>, progress: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let threads = threads.map(|count| positive("threads", count)).transpose()?;
        let progress = match progress {
            Some(flag) if flag.is_instance_of::<PyBool>() => {
                flag.is_truthy()?.then(|| flag.py().import("mazemill._progress")?.call_method0("Bar")).transpose()?
            }
            Some(other) if !other.is_callable() => {
                return Err(PyTypeError::new_err("progress must be a bool, or a function of (done, total)"));
            }
            function => function.cloned(),
        };
        Ok(Self { threads, progress: progress.map(Bound::unbind) })
    }

    pub fn report(&self, py: Python<'_>, done: u64, total: Option<u64>) -> PyResult<()> {
        self.progress.as_ref().map_or(Ok(()), |progress| progress.call1(py, (done, total)).map(drop))
    }

    /// Runs `work` without the GIL, until it ends or Python raises an exception.
    pub fn watch<T: Send>(
        &self,
        py: Python<'_>,
        total: Option<u64>,
        work: impl FnOnce(&Watch) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (watch, (working, ended)) = (&Watch::default(), mpsc::channel::<()>());
        let tick = |py: Python<'_>| match (py.check_signals(), watch.done.load(Relaxed)) {
            (Ok(()), done) if Some(done) != total => self.report(py, done, total),
            (signals, _) => signals,
        };
        let result = py.detach(move || {
            thread::scope(|scope| {
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    let _until_it_ends = working;
                    work(watch)
                })?;
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    Python::attach(tick).inspect_err(|_| watch.stopped.store(true, Relaxed))?;
                }
                PyResult::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
            })
        })?;
        let total = total.unwrap_or(watch.done.load(Relaxed));
        self.report(py, total, Some(total)).map(|()| result)
    }
}

pub(super) fn positive(name: &str, count: i64) -> Result<NonZero<usize>, Error> {
    let positive = usize::try_from(count).ok().and_then(NonZero::new);
    positive.ok_or_else(|| Error::usage(format!("{name} is {count}; give 1 or more")))
}
