//! What passes from the parallel step of writing to the ordered one, and what each format does with it there.

use std::io;

use arrow_array::RecordBatch;

use super::Sink;
use super::npy_block::Block;
use super::parquet_pages::Pages;

/// A batch, with as much of its writing done as can be done out of order. Reuse one to reuse its memory.
#[derive(Default)]
pub struct Encoded {
    pub(super) table: Option<RecordBatch>,
    /// Lines of text, compressed if they are to be.
    pub(super) bytes: Vec<u8>,
    /// The same before compression.
    pub(super) plain: Vec<u8>,
    /// For each leaf column of Parquet.
    pub(super) pages: Vec<Pages>,
    /// For each numpy array.
    pub(super) blocks: Vec<Block>,
}

impl Encoded {
    /// The bytes that it holds beside the table itself.
    pub(crate) fn len(&self) -> usize {
        self.bytes.len() + self.plain.len() + self.pages.iter().map(|pages| pages.bytes.len()).sum::<usize>()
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
        io::Write::write_all(self, &encoded.bytes)
    }

    fn close(self: Box<Self>) -> io::Result<Sink> {
        Ok(*self)
    }
}
