//! One open file, as a source of pieces that each hold whole records.

use std::io;
use std::ops::Range;

use super::chunks::Chunk;

/// A query as text, with four numbers of three digits.
pub(crate) const QUERY_BYTES: usize = 16;
/// The most mazes in a job, however small they are, since each has a row of results.
const MAX_JOB_MAZES: u64 = 16 << 10;
/// The most that a job of queries holds, however wide its rows are.
const MAX_DECODED_BYTES: u64 = 64 << 20;

/// About how large a job should be.
#[derive(Clone, Copy)]
pub(in crate::read) enum JobSize {
    Bytes(usize),
    /// For short records, such as queries.
    Rows(usize),
}

impl JobSize {
    pub fn text_bytes(self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Rows(rows) => rows * QUERY_BYTES,
        }
    }

    /// How many rows to take from a table, if each is `row_bytes` long once it is decoded.
    pub fn rows(self, row_bytes: u64) -> u64 {
        let (bytes, rows) = match self {
            Self::Bytes(bytes) => (bytes as u64, MAX_JOB_MAZES),
            Self::Rows(rows) => (MAX_DECODED_BYTES, rows as u64),
        };
        (bytes / row_bytes.max(1)).min(rows).max(1)
    }
}

/// Whole records from one file. `C` says how to read them.
pub(in crate::read) struct Piece<C> {
    pub content: C,
    /// The records, if they are text.
    pub text: Chunk,
    /// Their indexes in the file, if they are not.
    pub rows: Option<Range<u64>>,
    /// The bytes of input that the piece stands for.
    pub weight: u64,
}

impl<C> Piece<C> {
    pub fn of_rows(content: C, rows: Range<u64>, weight: u64) -> Self {
        Self { content, text: Chunk::of(Vec::new()), rows: Some(rows), weight }
    }
}

/// An open file, which hands out its records a piece at a time.
pub(in crate::read) trait Source<C>: Send {
    /// The next piece, or nothing at the end.
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<C>>>;

    /// What the weights of all pieces add up to, if that is known.
    fn extent(&self) -> Option<u64>;

    /// The number of records, if the file states it.
    fn row_count(&self) -> Option<u64> {
        None
    }

    /// Makes a source that has a [`Self::row_count`] give only these rows. It must not have given any yet.
    fn select(&mut self, _rows: Range<u64>) -> io::Result<()> {
        Ok(())
    }
}

/// A source of one piece.
pub(in crate::read) fn single<C: Send + 'static>(piece: Piece<C>) -> Box<dyn Source<C>> {
    struct Single<C>(Option<Piece<C>>, u64);

    impl<C: Send> Source<C> for Single<C> {
        fn next(&mut self, _: JobSize) -> io::Result<Option<Piece<C>>> {
            Ok(self.0.take())
        }

        fn extent(&self) -> Option<u64> {
            Some(self.1)
        }
    }
    let weight = piece.weight;
    Box::new(Single(Some(piece), weight))
}

/// The same pieces, with `change` applied to the content of each.
pub(in crate::read) fn map<C: 'static, D>(
    source: Box<dyn Source<C>>,
    change: impl Fn(C) -> D + Send + 'static,
) -> Box<dyn Source<D>> {
    struct Map<C, F>(Box<dyn Source<C>>, F);

    impl<C, D, F: Fn(C) -> D + Send> Source<D> for Map<C, F> {
        fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<D>>> {
            let Some(Piece { content, text, rows, weight }) = self.0.next(size)? else { return Ok(None) };
            Ok(Some(Piece { content: self.1(content), text, rows, weight }))
        }

        fn extent(&self) -> Option<u64> {
            self.0.extent()
        }

        fn row_count(&self) -> Option<u64> {
            self.0.row_count()
        }

        fn select(&mut self, rows: Range<u64>) -> io::Result<()> {
            self.0.select(rows)
        }
    }
    Box::new(Map(source, change))
}
