//! The ordered step of writing Parquet: the pages of many batches are strung together into row groups, so the size of
//! a row group does not depend on the size of a job.

use std::io;

use arrow_array::RecordBatch;
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::SerializedFileWriter;

use super::encoded::Appender;
use super::parquet_pages::{Pages, dictionary_page, properties, words_of};
use super::{Encoded, Sink};

/// A row group ends once it holds this much before compression. It waits in memory until then.
const ROW_GROUP_BYTES: i64 = 32 << 20;
/// Or once it has this many rows, as in pyarrow, since readers share out their work by row groups.
const ROW_GROUP_ROWS: u64 = 1 << 20;

pub(super) struct ParquetFile {
    writer: SerializedFileWriter<Sink>,
    /// For each leaf column, its dictionary page if it has one.
    dictionaries: Vec<Option<Bytes>>,
    /// The row group so far: for each batch, the pages of each leaf column.
    batches: Vec<Vec<Pages>>,
    rows: u64,
    plain_bytes: i64,
}

impl ParquetFile {
    pub fn new(sink: Sink, first: &RecordBatch) -> io::Result<Self> {
        let writer = ArrowWriter::try_new(sink, first.schema(), Some(properties(first.schema_ref())));
        let (writer, _) = writer.and_then(ArrowWriter::into_serialized_writer).map_err(underlying)?;
        let leaves = writer.schema_descr();
        let dictionary = |leaf| {
            let column = leaves.get_column_root_idx(leaf);
            let words = words_of(first.schema_ref().field(column), first.column(column));
            words.map(|(words, _)| dictionary_page(words)).transpose()
        };
        let dictionaries = (0..leaves.num_columns()).map(dictionary).collect::<Result<_>>()?;
        Ok(Self { writer, dictionaries, batches: Vec::new(), rows: 0, plain_bytes: 0 })
    }

    fn end_row_group(&mut self) -> Result<()> {
        let leaves = self.writer.schema_descr().columns().to_vec();
        let mut group = self.writer.next_row_group()?;
        for (index, (leaf, dictionary)) in leaves.into_iter().zip(&self.dictionaries).enumerate() {
            let (first, all) = (&self.batches[0][index], || self.batches.iter().map(|batch| &batch[index]));
            let parts = Vec::from_iter(dictionary.as_deref().into_iter().chain(all().map(|pages| &pages.bytes[..])));
            let (bytes, start) = (Bytes::from(parts.concat()), dictionary.as_ref().map_or(0, Bytes::len) as i64);
            let metadata = ColumnChunkMetaData::builder(leaf)
                .set_compression(first.compression)
                .set_encodings_mask(first.encodings)
                .set_num_values(all().map(|pages| pages.values).sum())
                .set_total_compressed_size(bytes.len() as i64)
                .set_total_uncompressed_size(start + all().map(|pages| pages.plain_bytes).sum::<i64>())
                .set_dictionary_page_offset(dictionary.as_ref().map(|_| 0))
                .set_data_page_offset(start)
                .build()?;
            let chunk = ColumnCloseResult {
                bytes_written: bytes.len() as u64,
                rows_written: self.rows,
                metadata,
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            group.append_column(&bytes, chunk)?;
        }
        (self.batches, self.rows, self.plain_bytes) = Default::default();
        group.close().map(drop)
    }
}

impl Appender for ParquetFile {
    fn append(&mut self, table: &RecordBatch, encoded: &Encoded) -> io::Result<()> {
        self.batches.push(encoded.pages.clone());
        self.rows += table.num_rows() as u64;
        self.plain_bytes += encoded.pages.iter().map(|pages| pages.plain_bytes).sum::<i64>();
        if self.plain_bytes >= ROW_GROUP_BYTES || self.rows >= ROW_GROUP_ROWS {
            self.end_row_group().map_err(underlying)?;
        }
        Ok(())
    }

    fn close(mut self: Box<Self>) -> io::Result<Sink> {
        if self.rows > 0 {
            self.end_row_group().map_err(underlying)?;
        }
        self.writer.into_inner().map_err(underlying)
    }
}

/// The system's own error, such as a full disk, if that is what went wrong.
fn underlying(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        error => error.into(),
    }
}
