//! What goes wrong in reading: a fault in one record, or the failure of a whole input.

use std::io;

use crate::error::{Cause, Error, Message, Place};

/// What is wrong with a record. It carries an offset; lines are counted only if it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Where in its job the record goes wrong: a byte of text, or a row of a binary table.
    pub offset: usize,
    /// How.
    pub cause: Cause,
}

impl Cause {
    #[inline]
    pub(crate) fn at(self, offset: usize) -> Fault {
        Fault { offset, cause: self }
    }
}

/// Where `part`, which is a slice of `whole`, starts in it.
#[inline]
pub(super) fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// A fault that fails a whole input, with its place there.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(super) struct FatalFault {
    pub line: u64,
    pub column: usize,
    pub cause: Cause,
}

/// An input that cannot be used, for a reason that names settings.
pub(super) fn refusal(cause: Message) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

/// The failure of an input as a whole.
pub(super) fn unusable(cause: impl ToString) -> io::Error {
    refusal(cause.to_string().into())
}

pub(super) fn cut_off() -> io::Error {
    unusable("the input is cut off before its end; copy or write it again")
}

/// Names the input that failed, and tells a fault in its content from one in reading it.
pub(super) fn failure(name: &str, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidData => match error.downcast() {
            Ok(FatalFault { line, column, cause }) => {
                Error::Unusable { place: Place::Text { name: name.into(), line, column }, cause: cause.into() }
            }
            Err(error) => {
                Error::unusable(name, error.downcast().unwrap_or_else(|other| Message::from(other.to_string())))
            }
        },
        io::ErrorKind::UnexpectedEof => Error::unusable(name, cut_off().to_string()),
        _ => Error::io(name)(error),
    }
}
