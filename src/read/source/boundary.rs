//! Taking whole records from an input, and giving up where they cannot be told apart.

use std::io;

use memchr::{memchr_iter, memrchr};

use super::chunks::{Chunk, Chunks};
use super::piece::{JobSize, Piece, Source};
use super::signature::MAX_HEAD_BYTES;
use crate::error::Cause;
use crate::grid::Grid;
use crate::read::fault::{FatalFault, Fault};

/// The most that is held of one record of a stream: four bytes for each cell of the largest grid.
const MAX_RECORD_BYTES: u64 = 4 * Grid::MAX_CELLS;

/// What ends a row in some format. It shows that a record is past the limits before the record itself ends.
#[derive(Clone, Copy)]
pub(in crate::read) struct RowEnds {
    bytes: &'static [u8],
    /// The most of any one of them in a record.
    most: usize,
}

impl RowEnds {
    /// A row is a line. Titles and blank lines may take as many again.
    pub const LINES: Self = Self { bytes: b"\n", most: 2 * Grid::MAX_SIDE as usize };
    /// A row is an array, a string or a part of one, and there may be planes of labels beside the grid.
    pub const FIELDS: Self = Self { bytes: b"]\"/\\", most: 16 * Grid::MAX_SIDE as usize };

    /// Why no maze can have `text` as a part, if none can.
    fn excess(self, text: &[u8]) -> Option<&'static str> {
        let in_rows = self.bytes.iter().filter_map(|&end| memrchr(end, text)).max().unwrap_or(0);
        // A path may be one long string, but it is never longer than the grid before it.
        let longest_row = MAX_HEAD_BYTES + in_rows;
        if self.bytes.iter().any(|&end| memchr_iter(end, text).count() > self.most) {
            Some("this record is too large: a grid has at most 2^20 rows; is there nothing between the mazes?")
        } else if text.len() - in_rows > longest_row {
            Some("this record is too large: a row has at most 2^20 cells; is there nothing between the rows?")
        } else if text.len() as u64 > MAX_RECORD_BYTES {
            Some("this record is too large: a grid has at most 2^31 cells; give one of over 8 GiB as a plain file")
        } else {
            None
        }
    }
}

const NO_MEMORY: &str = "this record is too large for the memory there is; give it as a plain file, which is mapped";

/// A text that is cut between records.
pub(in crate::read) struct TextSource<C> {
    pub chunks: Chunks,
    pub content: C,
    pub row_ends: RowEnds,
    pub job_end: JobEnd<C>,
}

/// A place where one record has ended and the next has not begun, if the bytes show one. It is given the bytes,
/// which start at such a place, the least place to cut them, and whether the input ends with them.
type JobEnd<C> = fn(&C, &[u8], usize, bool) -> Result<Option<usize>, Fault>;

impl<C: Clone + Send> Source<C> for TextSource<C> {
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<C>>> {
        let job_end = |bytes: &[u8], from, is_all| (self.job_end)(&self.content, bytes, from, is_all);
        let text = self.chunks.next_records(size.text_bytes(), self.row_ends, job_end)?;
        Ok(text.map(|text| Piece {
            content: self.content.clone(),
            weight: text.bytes().len() as u64,
            text,
            rows: None,
        }))
    }

    fn extent(&self) -> Option<u64> {
        self.chunks.len().map(|len| len as u64)
    }
}

impl Chunks {
    /// The next `size` bytes or more, up to where `job_end` says.
    fn next_records(
        &mut self,
        size: usize,
        row_ends: RowEnds,
        job_end: impl Fn(&[u8], usize, bool) -> Result<Option<usize>, Fault>,
    ) -> io::Result<Option<Chunk>> {
        let size = self.aligned(size);
        let (mut least, is_mapped) = (size + size / 16 + 1, self.len().is_some());
        let excess = loop {
            let bytes = match self.peek(least) {
                Ok([]) => return Ok(None),
                Ok(bytes) => bytes,
                Err(error) if error.kind() == io::ErrorKind::OutOfMemory => break NO_MEMORY,
                Err(error) => return Err(error),
            };
            let (length, is_all) = (bytes.len(), is_mapped || bytes.len() < least);
            match job_end(bytes, size, is_all) {
                Err(fault) => return Err(self.locate(fault)?),
                Ok(Some(end)) => return Ok(Some(self.next_chunk(end))),
                Ok(None) if is_all => return Ok(Some(self.next_chunk(length))),
                Ok(None) => {}
            }
            if let Some(excess) = row_ends.excess(&bytes[size..]) {
                break excess;
            }
            // Growing by a share keeps the time linear, though each search starts afresh.
            least = length + length / 2 + 1;
        };
        // The record at fault is the last that starts.
        let (bytes, mut start) = (self.peek(0)?, 0);
        while let Ok(Some(length)) = job_end(&bytes[start..], 1, false) {
            start += length;
        }
        let start = start + bytes[start..].iter().position(|byte| !byte.is_ascii_whitespace()).unwrap_or(0);
        Err(self.locate(Cause::other(excess).at(start))?)
    }

    /// The error for a fault in the bytes that have been peeked at.
    #[cold]
    fn locate(&mut self, Fault { offset, cause }: Fault) -> io::Result<io::Error> {
        let length = self.peek(0)?.len();
        let chunk = self.next_chunk(length);
        let (line, column) = chunk.line_and_column(offset);
        Ok(io::Error::new(io::ErrorKind::InvalidData, FatalFault { line, column, cause }))
    }
}
