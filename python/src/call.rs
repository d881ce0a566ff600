//! Working through the questions of one call, on as many threads as it is worth.

use std::cell::Cell;
use std::ops::Range;

use mazemill::{Error, Progress, Rules, Solver, Unit, pipeline};
use pyo3::prelude::*;

use crate::broadcast::{Broadcast, Loaded};
use crate::watch::Watcher;

/// The arguments of a call, checked.
pub(crate) struct Call<'a> {
    pub questions: Broadcast<'a>,
    pub rules: Rules,
    pub watcher: Watcher,
}

/// The buffers of one thread.
pub(crate) struct Worker {
    pub solver: Solver,
    pub loaded: Loaded,
}

impl Call<'_> {
    /// Does `work` for each run of questions, without the GIL, and hands the results to `gather` in order. `share`
    /// gives each run what it alone may use, such as its part of an output.
    pub fn run<S, T: Send>(
        &self,
        py: Python<'_>,
        mut share: impl FnMut(Range<usize>) -> S + Send,
        work: impl Fn(&mut Worker, Range<usize>, S) -> Result<T, Error> + Sync,
        mut gather: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let (total, work) = (self.questions.len(), &work);
        self.questions.check_moves(self.rules.moves)?;
        if self.questions.is_small() {
            let all = || self.with_kept_worker(|worker| work(worker, 0..total, share(0..total))).and_then(gather);
            return self.watcher.run_here(py, total, all);
        }
        self.watcher.watch(py, Some(total), |context| {
            let context = &context.for_jobs(self.questions.jobs().take(context.threads()).count());
            let mut jobs = self.questions.jobs().map(|run| (run.clone(), share(run)));
            let work = |worker: &mut Worker, (run, share): (Range<usize>, S)| Ok((run.end, work(worker, run, share)?));
            let emit = |(end, result): (usize, T)| {
                gather(result)?;
                context.report(Progress { done: end as u64, total: Some(total as u64), unit: Unit::Mazes })
            };
            pipeline::in_order(context, || Ok(jobs.next()), || self.worker(), work, emit)
        })
    }

    fn worker(&self) -> Worker {
        Worker { solver: Solver::new(self.rules), loaded: Loaded::new(&self.questions.reading) }
    }

    /// Lends out the worker of this thread's last call, which makes a loop over single mazes free of allocation.
    fn with_kept_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        thread_local!(static KEPT: Cell<Option<Box<Worker>>> = const { Cell::new(None) });
        let suits = |kept: &Worker| kept.solver.rules() == self.rules && kept.loaded.reads_as(&self.questions.reading);
        let mut worker = KEPT.take().filter(|kept| suits(kept)).unwrap_or_else(|| Box::new(self.worker()));
        worker.loaded.grid_index = None;
        let result = work(&mut worker);
        KEPT.set(Some(worker));
        result
    }
}
