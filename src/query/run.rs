//! One call on a map: its threads, its memory and its progress.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::context::{Context, Progress, Unit};
use crate::error::Error;

pub(super) struct Run<'a> {
    pub context: &'a Context,
    /// The map's own bound, which takes the place of the context's.
    memory: Option<u64>,
    total: u64,
    unit: Unit,
    done: AtomicU64,
    threads: OnceLock<usize>,
}

impl<'a> Run<'a> {
    pub fn new(context: &'a Context, memory: Option<u64>, total: usize, unit: Unit) -> Self {
        Self { context, memory, total: total as u64, unit, done: AtomicU64::new(0), threads: OnceLock::new() }
    }

    /// The most threads to use. Asking the system takes as long as a few searches, so it is asked once.
    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| self.context.threads())
    }

    /// The most bytes to spend on speed.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| self.context.memory())
    }

    /// Reports that so many `more` are done, and fails if the run has been asked to stop. While a map is prepared none
    /// are, and the report only shows that the run is alive.
    pub fn advance(&self, more: usize) -> Result<(), Error> {
        let done = self.done.fetch_add(more as u64, Relaxed) + more as u64;
        self.context.report(Progress { done, total: Some(self.total), unit: self.unit })
    }
}
