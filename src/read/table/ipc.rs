//! Arrow's own format, as a file or as a stream.

use std::io::{self, Cursor};
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::ArrowError;

use super::request::{Request, Selection, Table, decode_safely};
use super::rows::{Decoded, Rows};
use crate::read::fault::{cut_off, unusable};
use crate::read::source::{Chunks, HEAD_BYTES, JobSize, Piece, Source};

const FILE_MARK: &[u8] = b"ARROW1";

pub(super) fn open(mut chunks: Chunks, request: Request) -> io::Result<Table> {
    let reader: Result<Box<dyn RecordBatchReader + Send>, _> = if chunks.head(FILE_MARK.len())? == FILE_MARK {
        let file = chunks.rest()?;
        if file.bytes().len() < 2 * FILE_MARK.len() || !file.bytes().ends_with(FILE_MARK) {
            return Err(cut_off());
        }
        decode_safely(|| FileReader::try_new(Cursor::new(file), None)).map(|reader| Box::new(reader) as _)
    } else {
        decode_safely(|| StreamReader::try_new_buffered(chunks, None)).map(|reader| Box::new(reader) as _)
    };
    let reader = reader.map_err(unusable)?;
    let (selection, rest) = (Arc::new(request.select(&reader.schema())?), RecordBatch::new_empty(reader.schema()));
    let mut batches = Batches { reader, selection: Arc::clone(&selection), rest, row_bytes: 1, next_row: 0 };
    batches.refill()?;
    let head = batches.first_rows(JobSize::Bytes(HEAD_BYTES)).0;
    Ok(selection.table(Box::new(batches), head))
}

struct Batches {
    reader: Box<dyn RecordBatchReader + Send>,
    selection: Arc<Selection>,
    /// What is left of the last batch, which may be far longer than a job.
    rest: RecordBatch,
    row_bytes: u64,
    next_row: u64,
}

impl Batches {
    fn refill(&mut self) -> io::Result<()> {
        while self.rest.num_rows() == 0 {
            let Some(batch) = decode_safely(|| self.reader.next().transpose()).map_err(unusable)? else { break };
            let size = |column: usize| batch.column(column).to_data().get_slice_memory_size().unwrap_or(0);
            self.row_bytes = self.selection.columns().map(size).sum::<usize>().div_ceil(batch.num_rows().max(1)) as u64;
            self.rest = batch;
        }
        Ok(())
    }

    fn first_rows(&self, size: JobSize) -> (Piece<Rows>, usize) {
        let count = size.rows(self.row_bytes).min(self.rest.num_rows() as u64);
        let (batch, selection) = (self.rest.slice(0, count as usize), Arc::clone(&self.selection));
        let decode = move || {
            let mut decoded = Decoded::default();
            for &(key, column) in &selection.read {
                decoded.columns.push(key, selection.view(column, batch.column(column))?);
            }
            decoded.kept.extend(selection.kept.iter().map(|&column| Arc::clone(batch.column(column))));
            Ok::<_, ArrowError>(decoded)
        };
        let (rows, weight) = (self.next_row..self.next_row + count, count * self.row_bytes.max(1));
        (Piece::of_rows(Rows::binary(|| decode_safely(decode)), rows, weight), count as usize)
    }
}

impl Source<Rows> for Batches {
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<Rows>>> {
        self.refill()?;
        let (piece, count) = self.first_rows(size);
        (self.rest, self.next_row) =
            (self.rest.slice(count, self.rest.num_rows() - count), self.next_row + count as u64);
        Ok((count > 0).then_some(piece))
    }

    fn extent(&self) -> Option<u64> {
        None
    }
}
