//! Binary inputs that say how many mazes they hold: numpy's arrays, and Parquet.

mod archive;
mod array;
mod cells;
mod columns;
mod leaf;
mod member;
mod numpy;
mod packed;
mod parquet;

use std::io;
use std::sync::Arc;

pub(super) use self::array::{Array, Element};
pub(super) use self::cells::Cells;
pub(super) use self::numpy::{npy, npz};
pub(super) use self::parquet::parquet;
use super::chunks::Chunk;
use super::format::{Format, Piece, Source};

/// The most mazes in a job, however small they are, since each has a row of results.
const MAX_JOB_ROWS: u64 = 16 << 10;

trait Rows: Send {
    /// The next `count` mazes, and how to read them.
    fn take(&mut self, count: usize) -> io::Result<(Chunk, Arc<dyn Format>)>;
}

struct Table<R> {
    rows: R,
    taken: u64,
    count: u64,
    /// About how much one maze takes when it is unpacked.
    row_bytes: u64,
}

impl<R> Table<R> {
    fn new(rows: R, count: u64, row_bytes: u64) -> Self {
        Self { rows, taken: 0, count, row_bytes: row_bytes.max(1) }
    }
}

impl<R: Rows> Source for Table<R> {
    fn next(&mut self, size: usize) -> io::Result<Option<Piece>> {
        let count = (size as u64 / self.row_bytes).clamp(1, MAX_JOB_ROWS).min(self.count - self.taken);
        if count == 0 {
            return Ok(None);
        }
        let ((chunk, format), first_index) = (self.rows.take(count as usize)?, Some(self.taken));
        self.taken += count;
        Ok(Some(Piece { chunk, format, weight: count * self.row_bytes, first_index }))
    }

    fn extent(&self) -> Option<u64> {
        Some(self.count.saturating_mul(self.row_bytes))
    }
}
