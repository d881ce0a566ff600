//! Working through the questions of one call, on as many threads as it is worth.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};

use pyo3::prelude::*;

use super::broadcast::{Broadcast, Loaded};
use super::options::Rule;
use super::watch::Running;
use crate::context::Context;
use crate::error::Error;
use crate::pipeline::ordered::{self, Work};
use crate::search::Solver;

/// The arguments of a call, checked.
pub(super) struct Call {
    pub questions: Broadcast,
    pub rule: Rule,
    pub running: Running,
}

/// The buffers of one thread.
pub(super) struct Worker {
    rule: Rule,
    pub solver: Solver,
    pub loaded: Loaded,
}

impl Worker {
    fn new(rule: Rule) -> Self {
        Self { rule, solver: rule.solver(), loaded: Loaded::default() }
    }

    /// Lends out this thread's own, which makes a loop over single mazes free of allocation.
    fn with_kept<T>(rule: Rule, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Worker>>> = const { Cell::new(None) });
        let mut worker = KEPT.take().filter(|kept| kept.rule == rule).unwrap_or_else(|| Box::new(Self::new(rule)));
        worker.loaded.grid_index = None;
        let result = work(&mut worker);
        KEPT.set(Some(worker));
        result
    }
}

impl Call {
    /// Does `work` for each run of questions, without the GIL, and hands the results to `gather` in order. `share`
    /// gives each run what it alone may use, such as its part of an output.
    pub fn run<S, T: Send>(
        &self,
        py: Python<'_>,
        mut share: impl FnMut(Range<usize>) -> S + Send,
        work: impl Fn(&mut Worker, Range<usize>, S) -> Result<T, Error> + Sync,
        mut gather: impl FnMut(T) + Send,
    ) -> PyResult<()> {
        let (total, work) = (self.questions.len(), &work);
        if self.questions.is_small() {
            py.detach(|| Worker::with_kept(self.rule, |worker| work(worker, 0..total, share(0..total))).map(gather))?;
            return self.running.report(py, total as u64, Some(total as u64));
        }
        self.running.watch(py, Some(total as u64), |watch| {
            let mut jobs = self.questions.jobs();
            let next_job = || Ok(jobs.next().filter(|_| watch.keep_going()).map(|run| (run.clone(), share(run))));
            let emit = |batch: &mut Option<(usize, T)>| {
                let (end, result) = batch.take().expect("every job has a result");
                gather(result);
                watch.reach(end as u64).map(ControlFlow::Continue)
            };
            let jobs = Jobs { rule: self.rule, work, types: PhantomData };
            let threads = self.questions.jobs().take(thread_count(self.running.threads)).count();
            ordered::run(threads, &jobs, next_job, |_| {}, emit)
        })
    }
}

struct Jobs<F, S, T> {
    rule: Rule,
    work: F,
    types: PhantomData<fn(S) -> T>,
}

impl<F: Fn(&mut Worker, Range<usize>, S) -> Result<T, Error> + Sync, S, T: Send> Work for Jobs<F, S, T> {
    type Job = (Range<usize>, S);
    /// The end of the run, and its result.
    type Batch = Option<(usize, T)>;
    type Worker = Worker;

    fn worker(&self) -> Worker {
        Worker::new(self.rule)
    }

    fn work(&self, worker: &mut Worker, (run, share): Self::Job, batch: &mut Self::Batch) -> Result<(), Error> {
        *batch = Some((run.end, (self.work)(worker, run, share)?));
        Ok(())
    }

    /// Every result is kept in the end, so waiting ones cost nothing more.
    fn bytes(_: &Self::Batch) -> usize {
        0
    }
}
