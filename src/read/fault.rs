use crate::error::Cause;

/// What is wrong with a record. It carries a byte offset; lines are counted only if it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Where in its job the record goes wrong.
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
