//! An `.npz`: a zip file of arrays. They grow side by side but are stored one after another, so only the first can go
//! straight to the output.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Weak};

use arrow_array::RecordBatch;
use zip::result::ZipError;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::encoded::Appender;
use super::npy::GrowingArray;
use super::npy_block::Block;
use super::{Encoded, Sink};

type Zip = ZipWriter<StreamWriter<Outlet>>;

pub(super) struct NpzFile {
    /// Dropped before `zip`, which would otherwise close an unfinished archive as if it were whole.
    _is_wanted: Arc<()>,
    zip: Zip,
    arrays: Vec<GrowingArray>,
}

impl NpzFile {
    /// `rows` is the promised length of the first array.
    pub fn new(sink: Sink, first: &[Block], mut rows: Option<usize>, scratch: &Path) -> io::Result<Self> {
        let arrays = first.iter().map(|block| GrowingArray::new(block, rows.take(), scratch));
        let (arrays, is_wanted) = (arrays.collect::<io::Result<_>>()?, Arc::new(()));
        let zip = ZipWriter::new_stream(Outlet { sink, is_wanted: Arc::downgrade(&is_wanted) });
        let mut file = Self { _is_wanted: is_wanted, zip, arrays };
        if let Some(array) = file.arrays.first().filter(|array| array.is_direct()) {
            start_member(&mut file.zip, array)?;
            file.zip.write_all(&array.header())?;
        }
        Ok(file)
    }
}

impl Appender for NpzFile {
    fn append(&mut self, _: &RecordBatch, encoded: &Encoded) -> io::Result<()> {
        encoded.blocks.iter().try_for_each(|block| {
            let array = self.arrays.iter_mut().find(|array| array.name == block.name);
            array.expect("the first batch had every column").append(block, &mut self.zip)
        })
    }

    fn close(mut self: Box<Self>) -> io::Result<Sink> {
        for array in self.arrays.drain(..) {
            if !array.is_direct() {
                start_member(&mut self.zip, &array)?;
            }
            array.close(&mut self.zip)?;
        }
        Ok(self.zip.finish().map_err(underlying)?.into_inner().sink)
    }
}

fn start_member(zip: &mut Zip, array: &GrowingArray) -> io::Result<()> {
    // Nothing of the day or of the machine goes in, and any array may pass 4 GB.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .system(System::Unix)
        .large_file(true);
    zip.start_file(format!("{}.npy", array.name), options).map_err(underlying)
}

/// The system's own error, such as a full disk, if that is what went wrong.
fn underlying(error: ZipError) -> io::Error {
    if let ZipError::Io(cause) = error { cause } else { error.into() }
}

/// Passes bytes on to the sink until the archive is given up.
struct Outlet {
    sink: Sink,
    is_wanted: Weak<()>,
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_wanted.strong_count() > 0 { self.sink.write(bytes) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
