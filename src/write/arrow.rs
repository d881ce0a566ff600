//! Arrow IPC files. They are not compressed, so a reader can map them and use the columns where they lie.

use std::io::{self, BufWriter};

use arrow_array::RecordBatch;
use arrow_ipc::writer::FileWriter;
use arrow_schema::ArrowError;

use super::encoded::Appender;
use super::{Encoded, Sink};

pub(super) struct ArrowFile(FileWriter<BufWriter<Sink>>);

impl ArrowFile {
    pub fn new(sink: Sink, first: &RecordBatch) -> io::Result<Self> {
        FileWriter::try_new_buffered(sink, first.schema_ref()).map(Self).map_err(underlying)
    }
}

impl Appender for ArrowFile {
    fn append(&mut self, table: &RecordBatch, _: &Encoded) -> io::Result<()> {
        self.0.write(table).map_err(underlying)
    }

    fn close(self: Box<Self>) -> io::Result<Sink> {
        Ok(self.0.into_inner().map_err(underlying)?.into_inner()?)
    }
}

/// The system's own error, such as a full disk, if that is what went wrong.
fn underlying(error: ArrowError) -> io::Error {
    if let ArrowError::IoError(_, cause) = error { cause } else { io::Error::other(error) }
}
