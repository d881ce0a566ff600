use std::io;

/// Why a run failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{name}: {source}")]
    Io {
        /// The file.
        name: String,
        /// What the system said.
        source: io::Error,
    },
    /// A file cannot be used as a whole.
    #[error("{name}: {cause}")]
    Unusable {
        /// The file.
        name: String,
        /// Why, and what to do.
        cause: String,
    },
    /// A record that had to be right was not.
    #[error(transparent)]
    Invalid(#[from] Problem),
    /// The options contradict each other, or the input.
    #[error("{0}")]
    Usage(String),
    /// The caller asked for the run to stop.
    #[error("the run was stopped")]
    Stopped,
    /// The system would not start the worker threads.
    #[error("cannot start threads: {0}; ask for fewer with --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Error {
    /// Names the file that an I/O error is about: `file.read(..).map_err(Error::io(name))`.
    pub fn io(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { name: name.to_string(), source }
    }

    /// An [`Error::Unusable`].
    pub(crate) fn unusable(name: impl ToString, cause: impl ToString) -> Self {
        Self::Unusable { name: name.to_string(), cause: cause.to_string() }
    }

    /// Whether the reader of the output went away, as `head` does.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// What is wrong with one record, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Problem {
    /// `FILE:LINE:COL`, counted from 1.
    pub place: String,
    /// Why, and what to do.
    pub cause: String,
}
