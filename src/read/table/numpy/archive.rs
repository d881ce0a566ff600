//! The arrays of an `.npz`, each as a stream of its own.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::array::Array;
use crate::read::fault::{cut_off, unusable};
use crate::read::source::{Chunk, Chunks, Window};

pub(super) struct Archive<'a> {
    file: &'a Arc<Chunk>,
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// Of the members in order, without `.npy`.
    pub names: Vec<String>,
}

impl<'a> Archive<'a> {
    pub fn open(file: &'a Arc<Chunk>) -> io::Result<Self> {
        let zip = ZipArchive::new(Cursor::new(file.bytes()))
            .map_err(|error| unusable(format_args!("a damaged or cut off archive: {error}")))?;
        let names = zip
            .file_names_raw()
            .map(|name| String::from_utf8_lossy(name.strip_suffix(b".npy").unwrap_or(name)).into())
            .collect();
        Ok(Self { file, zip, names })
    }

    /// The library's own readers borrow the archive, so only one could be open at a time.
    pub fn array(&mut self, index: usize) -> io::Result<Array> {
        let member = self.zip.by_index_raw(index)?;
        let start = member.data_start().ok_or_else(cut_off)?;
        let stored = Window::new(self.file, start, member.compressed_size())?;
        let reader: Box<dyn Read + Send> = match member.compression() {
            CompressionMethod::Stored if !member.encrypted() => Box::new(stored),
            CompressionMethod::Deflated if !member.encrypted() => Box::new(DeflateDecoder::new(stored)),
            _ => return Err(unusable("the archive is encrypted or oddly compressed; write it with numpy.savez")),
        };
        let mut array = Array::open(Chunks::stream(Checked { reader: CrcReader::new(reader), sum: member.crc32() }))?;
        if member.compression() == CompressionMethod::Stored {
            let (file, length) = (Arc::clone(self.file), member.compressed_size());
            array.reopen_at = Some(Box::new(move |offset| {
                Window::new(&file, start.saturating_add(offset), length.saturating_sub(offset)).map(Chunks::stream)
            }));
        }
        Ok(array)
    }
}

struct Checked {
    reader: CrcReader<Box<dyn Read + Send>>,
    sum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.reader.read(buffer)? {
            0 if !buffer.is_empty() && self.reader.crc().sum() != self.sum => {
                Err(unusable("the archive is damaged; copy or write it again"))
            }
            length => Ok(length),
        }
    }
}
