//! What passes from the parallel step of writing to the ordered one, and what each format does with it there.

use std::io;

use arrow_array::RecordBatch;
use arrow_buffer::ScalarBuffer;

use super::Sink;
use super::npy_block::Block;
use super::parquet_pages::Pages;

/// A batch, with as much of its writing done as can be done out of order. Reuse one to reuse its memory.
#[derive(Default)]
pub struct Encoded {
    pub(super) table: Option<RecordBatch>,
    pub(super) lines: Vec<u8>,
    /// In place of lines, the table's own bytes.
    pub(super) verbatim: Option<ScalarBuffer<u8>>,
    pub(super) compressed: Option<Vec<u8>>,
    /// For each leaf column of Parquet.
    pub(super) pages: Vec<Pages>,
    /// For each numpy array.
    pub(super) blocks: Vec<Block>,
}

impl Encoded {
    /// Lets go of the table, and keeps the memory for lines.
    pub(crate) fn clear(&mut self) {
        self.lines.clear();
        *self = Self { lines: std::mem::take(&mut self.lines), ..Self::default() };
    }

    /// The bytes that it holds beside the table itself.
    pub(crate) fn len(&self) -> usize {
        let pages: usize = self.pages.iter().map(|pages| pages.bytes.len()).sum();
        self.lines.len() + self.compressed.as_ref().map_or(0, Vec::len) + pages
    }

    pub(super) fn text(&self) -> &[u8] {
        self.verbatim.as_deref().unwrap_or(&self.lines)
    }
}

/// A file of some format, from its first batch on.
pub(super) trait Appender: Send {
    fn append(&mut self, table: &RecordBatch, encoded: &Encoded) -> io::Result<()>;
    /// Writes whatever follows the last batch.
    fn close(self: Box<Self>) -> io::Result<Sink>;
}

/// Text needs nothing between its batches or after them.
impl Appender for Sink {
    fn append(&mut self, _: &RecordBatch, encoded: &Encoded) -> io::Result<()> {
        io::Write::write_all(self, encoded.compressed.as_deref().unwrap_or(encoded.text()))
    }

    fn close(self: Box<Self>) -> io::Result<Sink> {
        Ok(*self)
    }
}
