//! How a run is carried out, as opposed to what it computes.

use std::fmt;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;
use crate::keyword::keywords;

/// The threads and memory that a run may use, who hears of its progress, and the way to stop it. None of these changes
/// a result. Clones stop together, so keep one to stop a run from another thread.
///
/// ```
/// use mazemill::{Context, Error};
///
/// let context = Context::new().on_progress(|progress| println!("{} done", progress.done));
/// context.clone().stop();
/// assert!(matches!(context.check(), Err(Error::Stopped)));
/// ```
#[derive(Clone, Default)]
pub struct Context {
    threads: Option<NonZero<usize>>,
    memory: Option<u64>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    stopped: Arc<AtomicBool>,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How much is done.
    pub done: u64,
    /// How much there is in all, if that is known.
    pub total: Option<u64>,
    /// What those two count.
    pub unit: Unit,
}

keywords! {
    /// What [`Progress`] counts.
    #[non_exhaustive]
    pub enum Unit {
        /// Bytes of input.
        Bytes = "bytes",
        /// Mazes.
        Mazes = "mazes",
        /// Pairs of a source and a target.
        Queries = "queries",
        /// Points, each with its field or its row of a matrix.
        Points = "points",
        /// Rows of a map.
        Rows = "rows",
    }
}

impl Context {
    /// A thread for each core, a quarter of the memory, and nobody listening.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads. `None` is one for each core.
    #[must_use]
    pub fn with_threads(self, threads: Option<NonZero<usize>>) -> Self {
        Self { threads, ..self }
    }

    /// Spends at most this many bytes on speed. `None` is a quarter of what the process may use.
    #[must_use]
    pub fn with_memory(self, memory: Option<u64>) -> Self {
        Self { memory, ..self }
    }

    /// Tells `observer` of each step forward. It may be called from any of the run's threads, so it should be quick.
    #[must_use]
    pub fn on_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Makes every run that has this context end soon, with [`Error::Stopped`].
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Fails if the run has been asked to stop.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.stopped.load(Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Tells the observer, and then fails if the run has been asked to stop.
    pub fn report(&self, progress: Progress) -> Result<(), Error> {
        self.tell(progress);
        self.check()
    }

    pub(crate) fn tell(&self, progress: Progress) {
        self.observer.iter().for_each(|observer| observer(progress));
    }

    /// The most threads to use.
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    /// The most bytes to spend on speed.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| crate::memory::available() / 4)
    }

    /// This context with no more threads than there are `jobs` for.
    #[must_use]
    pub fn for_jobs(&self, jobs: usize) -> Self {
        let threads = if jobs > 1 { jobs.min(self.threads()) } else { 1 };
        self.clone().with_threads(NonZero::new(threads))
    }

    /// This context for one step of a larger run, which reports the progress itself.
    pub(crate) fn unobserved(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// Does `work` with rayon's parallel iterators on this context's threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let threads = self.threads();
        if rayon::current_thread_index().is_some() && rayon::current_num_threads() == threads {
            return work();
        }
        thread_pool(threads)?.install(work)
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("threads", &self.threads).field("memory", &self.memory).finish_non_exhaustive()
    }
}

/// A pool for one run. Unlike rayon's global one, it also works in a process that was forked.
pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::Threads)
}
