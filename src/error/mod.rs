//! Why a run failed, or what is wrong with one record: a kind, a place, and words that each front end finishes.

mod cause;
mod message;

use std::{fmt, io};

pub use cause::Cause;
pub(crate) use message::message;
pub use message::{Message, Setting};

/// Why a run failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    Io {
        /// The file.
        name: String,
        /// What the system said.
        source: io::Error,
    },
    /// A file cannot be used as a whole.
    Unusable {
        /// The file, or the place in it.
        place: Place,
        /// Why, and what to do.
        cause: Message,
    },
    /// A record that had to be right was not.
    Invalid(Box<Problem>),
    /// The options contradict each other, or the input.
    Usage(Message),
    /// The caller asked for the run to [stop](crate::Context::stop).
    Stopped,
    /// The system would not start the worker threads.
    Threads(rayon::ThreadPoolBuildError),
}

impl Error {
    /// Names the file that an I/O error is about: `file.read(..).map_err(Error::io(name))`.
    pub fn io(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { name: name.to_string(), source }
    }

    /// An [`Error::Usage`].
    pub fn usage(cause: impl Into<Message>) -> Self {
        Self::Usage(cause.into())
    }

    /// An [`Error::Unusable`] about the whole of what `name` names.
    pub fn unusable(name: impl ToString, cause: impl Into<Message>) -> Self {
        Self::Unusable { place: Place::Whole(name.to_string()), cause: cause.into() }
    }

    /// Where, why and what to do, for a front end to [word](Message::worded).
    pub fn message(&self) -> Message {
        match self {
            Self::Io { name, source } => message! { "{name}: {source}" },
            Self::Unusable { place, cause } => message! { "{place}: " (cause) },
            Self::Invalid(problem) => problem.message(),
            Self::Usage(cause) => cause.clone(),
            Self::Stopped => "the run was stopped".into(),
            Self::Threads(cause) => message! { "cannot start threads: {cause}; ask for fewer with " [Threads] },
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { source, .. } => Some(source),
            Self::Threads(source) => Some(source),
            _ => None,
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem.into())
    }
}

/// What is wrong with one record, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Problem {
    /// Where the record goes wrong.
    pub place: Place,
    /// How.
    pub cause: Cause,
}

impl Problem {
    /// Where, why and what to do, for a front end to [word](Message::worded).
    pub fn message(&self) -> Message {
        let Self { place, cause } = self;
        message! { "{place}: " (cause) }
    }
}

/// A place in an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A whole file or argument, by name.
    Whole(String),
    /// A character of a text, shown as `mazes.txt:4:2`.
    Text {
        /// The input.
        name: String,
        /// The line, from 1.
        line: u64,
        /// The character in that line, from 1.
        column: usize,
    },
    /// A record of an array or of a binary table, shown as `mazes.npy[12]`.
    Record {
        /// The input.
        name: String,
        /// The record, from 0.
        index: u64,
    },
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(name) => f.write_str(name),
            Self::Text { name, line, column } => write!(f, "{name}:{line}:{column}"),
            Self::Record { name, index } => write!(f, "{name}[{index}]"),
        }
    }
}
