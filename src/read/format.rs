//! What every format has in common.

use std::io;
use std::sync::Arc;

use super::Fault;
use super::boundary::RowEnds;
use super::chunks::{Chunk, Chunks};
pub(super) use super::pack::Draft;
use crate::error::Message;

/// A way of writing many mazes, one after another.
pub(super) trait Format: Send + Sync {
    /// How many bytes at the start of the input come before any record.
    fn prologue(&self, _head: &[u8]) -> usize {
        0
    }

    /// How many records the input says that it has.
    fn stated_count(&self) -> Option<u64> {
        None
    }

    /// A place at or after `from` where one record has ended and the next has not begun, if `bytes` shows one.
    /// `bytes` starts at such a place.
    fn cut(&self, _bytes: &[u8], _from: usize) -> Option<usize> {
        None
    }

    /// Where the job that opens `bytes` ends, as [`Self::cut`] finds it. `is_all` says that the input ends with `bytes`.
    /// A format in which records can run together fails here, so that [`Self::read`] sees only those that are apart.
    fn job_end(&self, bytes: &[u8], from: usize, _is_all: bool) -> Result<Option<usize>, Fault> {
        Ok((bytes.len() > from).then(|| self.cut(bytes, from)).flatten())
    }

    /// What ends the rows of a grid.
    fn row_ends(&self) -> RowEnds {
        RowEnds::LINES
    }

    /// Where the next record starts, past whatever lies between records at `at`.
    fn skip_gap(&self, _bytes: &[u8], at: usize) -> usize {
        at
    }

    /// Reads the record at `at` into `draft`, and moves past it even if it is wrong.
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault>;

    /// Whether cells are numbers, so that someone may have meant 0 to be open.
    fn is_numeric(&self) -> bool {
        false
    }

    /// Whether walls lie between cells.
    fn is_drawing(&self) -> bool {
        false
    }
}

/// The parts of a record that JSON, archives and tables name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Grid,
    Source,
    Target,
    Name,
    Distance,
    Rows,
    Cols,
    /// HRM's square maze on one line, and the same with its path.
    Question,
    Answer,
}

impl Key {
    pub fn of(name: &[u8]) -> Option<Self> {
        const NAMES: [(&str, Key); 15] = [
            ("grid", Key::Grid),
            ("maze", Key::Grid),
            ("matrix", Key::Grid),
            ("source", Key::Source),
            ("start", Key::Source),
            ("target", Key::Target),
            ("destination", Key::Target),
            ("goal", Key::Target),
            ("end", Key::Target),
            ("name", Key::Name),
            ("distance", Key::Distance),
            ("rows", Key::Rows),
            ("cols", Key::Cols),
            ("question", Key::Question),
            ("answer", Key::Answer),
        ];
        NAMES.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name.trim_ascii())).map(|&(_, key)| key)
    }

    /// Where among `names` this key is. Of two that mean it, `grid` wins over a `maze` that may be a number.
    pub fn find<N: AsRef<[u8]>>(self, names: &[N]) -> Option<usize> {
        let places = (0..names.len()).filter(|&place| Self::of(names[place].as_ref()) == Some(self));
        places.min_by_key(|&place| names[place].as_ref().trim_ascii().eq_ignore_ascii_case(b"maze"))
    }
}

/// An open input, which hands out its records a piece at a time.
pub(super) trait Source: Send {
    /// About `size` bytes of whole records, or nothing at the end.
    fn next(&mut self, size: usize) -> io::Result<Option<Piece>>;

    /// What the weights of all pieces add up to, if that is known.
    fn extent(&self) -> Option<u64>;
}

pub(super) struct Piece {
    pub chunk: Chunk,
    pub format: Arc<dyn Format>,
    /// The bytes of input that it stands for.
    pub weight: u64,
    /// Where an input has no lines, the index of the first record.
    pub first_index: Option<u64>,
}

/// An input in which the format finds the places to cut.
pub(super) struct Lines {
    pub chunks: Chunks,
    pub format: Arc<dyn Format>,
}

impl Source for Lines {
    fn next(&mut self, size: usize) -> io::Result<Option<Piece>> {
        let job_end = |bytes: &[u8], from, is_all| self.format.job_end(bytes, from, is_all);
        let Some(chunk) = self.chunks.next_job(size, self.format.row_ends(), job_end)? else { return Ok(None) };
        Ok(Some(Piece {
            weight: chunk.bytes().len() as u64,
            chunk,
            format: Arc::clone(&self.format),
            first_index: None,
        }))
    }

    fn extent(&self) -> Option<u64> {
        self.chunks.len().map(|len| len as u64)
    }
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
