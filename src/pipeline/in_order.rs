//! The ordered pipeline, for work that the caller supplies.

use std::marker::PhantomData;
use std::ops::ControlFlow;

use super::ordered::{self, Work};
use crate::context::Context;
use crate::error::Error;

/// Does `work` for each job on the context's threads, and hands the results to `emit` in the order of the jobs.
///
/// Each thread makes its own buffers with `worker`. The run ends at the first error in that order, or when the context
/// is stopped. No job starts while many results wait for a slow one before them.
///
/// ```
/// use mazemill::{Context, Maze, Moves, Solver, pipeline};
///
/// let (mut texts, mut steps) = (["S.T", "S#T"].into_iter(), Vec::new());
/// let solve = |solver: &mut Solver, text: &str| Ok(solver.solve(&text.parse::<Maze>()?).steps());
/// pipeline::in_order(&Context::new(), || Ok(texts.next()), || Solver::new(Moves::Four), solve, |result| {
///     steps.push(result);
///     Ok(())
/// })?;
/// assert_eq!(steps, [Some(2), None]);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub fn in_order<Job, Worker, T: Send>(
    context: &Context,
    next_job: impl FnMut() -> Result<Option<Job>, Error> + Send,
    worker: impl Fn() -> Worker + Sync,
    work: impl Fn(&mut Worker, Job) -> Result<T, Error> + Sync,
    mut emit: impl FnMut(T) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let emit = |result: &mut Option<T>| result.take().map_or(Ok(()), &mut emit).map(ControlFlow::Continue);
    ordered::run(context, &Steps { worker, work, job: PhantomData }, next_job, |_| {}, emit)
}

struct Steps<New, Do, Job> {
    worker: New,
    work: Do,
    job: PhantomData<fn(Job)>,
}

impl<New, Do, Job, Worker, T> Work for Steps<New, Do, Job>
where
    New: Fn() -> Worker + Sync,
    Do: Fn(&mut Worker, Job) -> Result<T, Error> + Sync,
    T: Send,
{
    type Job = Job;
    type Batch = Option<T>;
    type Worker = Worker;

    fn worker(&self) -> Worker {
        (self.worker)()
    }

    fn work(&self, worker: &mut Worker, job: Job, result: &mut Option<T>) -> Result<(), Error> {
        *result = Some((self.work)(worker, job)?);
        Ok(())
    }

    /// The size of a result is unknown, so their number is bounded.
    fn bytes(_: &Option<T>) -> usize {
        const MOST_WAITING: usize = 256;
        ordered::MAX_WAITING_BYTES / MOST_WAITING
    }
}
