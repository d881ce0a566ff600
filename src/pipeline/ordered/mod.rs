//! A pipeline that works on jobs in parallel and hands over their results in order.
//!
//! ```text
//!   next_job  ->  work      ->  number  ->  encode    ->  emit
//!   in order      parallel      in order    parallel      in order
//! ```
//!
//! `number` sits in the middle because a row's id depends on every job before it, and is part of its text. No thread
//! has a fixed role: each takes the furthest step that is ready. That keeps a batch in the cache of the core that made
//! it, and needs no extra thread to wake for each job.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::context::{Context, thread_pool};
use crate::error::Error;

/// No job starts while finished ones hold this much memory, waiting for a slow job or a slow reader.
pub(super) const MAX_WAITING_BYTES: usize = 24 << 20;

/// The parallel steps of a pipeline.
pub(crate) trait Work: Sync {
    type Job;
    /// A job's results. Batches are reused, so one may hold those of an earlier job.
    type Batch: Default + Send;
    /// The buffers of one thread.
    type Worker;

    fn worker(&self) -> Self::Worker;
    fn work(&self, worker: &mut Self::Worker, job: Self::Job, batch: &mut Self::Batch) -> Result<(), Error>;
    /// Whatever is left to do once the batch has been numbered.
    fn encode(&self, _batch: &mut Self::Batch) -> Result<(), Error> {
        Ok(())
    }
    /// The memory that a batch holds.
    fn bytes(batch: &Self::Batch) -> usize;
}

/// Runs on the context's threads, this one included, until the jobs end, `emit` breaks, a step fails or it is stopped.
pub(crate) fn run<W: Work>(
    context: &Context,
    work: &W,
    mut next_job: impl FnMut() -> Result<Option<W::Job>, Error> + Send,
    mut number: impl FnMut(&mut W::Batch) + Send,
    mut emit: impl FnMut(&mut W::Batch) -> Result<ControlFlow<()>, Error> + Send,
) -> Result<(), Error> {
    let state = State {
        slots: VecDeque::new(),
        emitted: 0,
        numbered: 0,
        number: Some(&mut number),
        emit: Some(&mut emit),
        spare: Vec::new(),
        waiting_bytes: 0,
        sleepers: 0,
        outcome: None,
    };
    let (threads, mut next_job) = (context.threads(), || context.check().and_then(|()| next_job()));
    let jobs = Mutex::new(Some((0, &mut next_job as NextJob<W>)));
    let pipeline = Pipeline { work, jobs, state: Mutex::new(state), changed: Condvar::new() };
    if threads > 1 {
        thread_pool(threads - 1)?.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| pipeline.take_part());
            pipeline.take_part();
        });
    } else {
        pipeline.take_part();
    }
    lock(&pipeline.state).outcome.take().unwrap_or(Ok(()))
}

type NextJob<'a, W> = &'a mut (dyn FnMut() -> Result<Option<<W as Work>::Job>, Error> + Send);
type Number<'a, B> = &'a mut (dyn FnMut(&mut B) + Send);
type Emit<'a, B> = &'a mut (dyn FnMut(&mut B) -> Result<ControlFlow<()>, Error> + Send);

struct Pipeline<'a, W: Work> {
    work: &'a W,
    /// The next job's place in the order, and its source, until that runs out.
    jobs: Mutex<Option<(usize, NextJob<'a, W>)>>,
    state: Mutex<State<'a, W::Batch>>,
    changed: Condvar,
}

struct State<'a, B> {
    /// Every batch from `emitted` on. A slot is empty while a thread has its batch.
    slots: VecDeque<Option<Slot<B>>>,
    emitted: usize,
    numbered: usize,
    /// The steps that run in order. The thread that is running one has taken it out.
    number: Option<Number<'a, B>>,
    emit: Option<Emit<'a, B>>,
    spare: Vec<B>,
    waiting_bytes: usize,
    sleepers: usize,
    /// Set when the run ends early.
    outcome: Option<Result<(), Error>>,
}

struct Slot<B> {
    /// A failure waits its turn too, so that everything before it is emitted.
    batch: Result<B, Error>,
    next: Step,
    bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Number,
    Encode,
    Emit,
}

impl<B> State<'_, B> {
    /// The batch at `index`, if it is waiting for `step`.
    fn take(&mut self, index: usize, step: Step) -> Option<Result<B, Error>> {
        let slot = self.slots.get_mut(index - self.emitted)?.take_if(|slot| slot.next == step)?;
        self.waiting_bytes -= slot.bytes;
        Some(slot.batch)
    }

    fn take_any(&mut self, step: Step) -> Option<(usize, Result<B, Error>)> {
        (self.emitted..self.numbered).find_map(|index| Some((index, self.take(index, step)?)))
    }
}

type Guard<'g, 'a, W> = MutexGuard<'g, State<'a, <W as Work>::Batch>>;

impl<'a, W: Work> Pipeline<'a, W> {
    fn take_part(&self) {
        let _stop_on_panic = StopOnPanic(self);
        let (mut worker, mut state) = (self.work.worker(), lock(&self.state));
        while state.outcome.is_none() {
            let (emitted, numbered) = (state.emitted, state.numbered);
            state = if let Some(batch) = state.take(emitted, Step::Emit) {
                self.emit(state, batch)
            } else if let Some(mut batch) = state.take(numbered, Step::Number) {
                let number = state.number.take().expect("only one batch is next");
                drop(state);
                batch.iter_mut().for_each(&mut *number);
                let mut state = self.put(numbered, batch, Step::Encode);
                (state.number, state.numbered) = (Some(number), numbered + 1);
                state
            } else if let Some((index, batch)) = state.take_any(Step::Encode) {
                drop(state);
                self.put(index, batch.and_then(|mut batch| self.work.encode(&mut batch).map(|()| batch)), Step::Emit)
            } else if state.waiting_bytes > MAX_WAITING_BYTES {
                state.sleepers += 1;
                let mut state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.sleepers -= 1;
                state
            } else {
                let mut batch = state.spare.pop().unwrap_or_default();
                drop(state);
                // Whatever is left belongs to threads that are still busy, and they will see it through.
                let Some((index, job)) = self.next_job() else { return };
                let batch = job.and_then(|job| self.work.work(&mut worker, job, &mut batch)).map(|()| batch);
                self.put(index, batch, Step::Number)
            };
        }
    }

    fn next_job(&self) -> Option<(usize, Result<W::Job, Error>)> {
        let mut jobs = lock(&self.jobs);
        let (index, next_job) = jobs.take()?;
        let job = next_job().transpose()?;
        *jobs = job.is_ok().then_some((index + 1, next_job));
        Some((index, job))
    }

    fn put(&self, index: usize, batch: Result<W::Batch, Error>, next: Step) -> Guard<'_, 'a, W> {
        let (bytes, mut state) = (batch.as_ref().map_or(0, W::bytes), lock(&self.state));
        let place = index - state.emitted;
        if state.slots.len() <= place {
            state.slots.resize_with(place + 1, || None);
        }
        state.slots[place] = Some(Slot { batch, next, bytes });
        state.waiting_bytes += bytes;
        self.wake(&state);
        state
    }

    fn emit(&self, mut state: Guard<'_, 'a, W>, batch: Result<W::Batch, Error>) -> Guard<'_, 'a, W> {
        let emit = state.emit.take().expect("only one batch is next");
        drop(state);
        let emitted = batch.and_then(|mut batch| Ok((emit(&mut batch)?, batch)));
        let mut state = lock(&self.state);
        match emitted {
            Ok((ControlFlow::Continue(()), batch)) => state.spare.push(batch),
            ended => state.outcome = Some(ended.map(drop)),
        }
        state.slots.pop_front();
        (state.emit, state.emitted) = (Some(emit), state.emitted + 1);
        self.wake(&state);
        state
    }

    fn wake(&self, state: &State<'a, W::Batch>) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }
}

/// Lets the other threads end when one panics, so that the panic reaches the caller.
struct StopOnPanic<'p, 'a, W: Work>(&'p Pipeline<'a, W>);

impl<W: Work> Drop for StopOnPanic<'_, '_, W> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.state).outcome = Some(Ok(()));
            self.0.changed.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
