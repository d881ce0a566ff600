//! Parquet, with a maze in each row. A plane of bytes is one binary value, and any other plane is a flat list.
//!
//! Workers encode and compress each batch as pages. With no dictionary, pages stand alone, so the ordered step only
//! strings them together into the column chunks of a row group.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{SchemaDescriptor, Type};

use super::Encoded;
use crate::dataset::{Array, Columns, Item, Schema, Values};
use crate::write::Sink;

/// A row group ends once it holds this much before compression. It waits in memory until then.
const ROW_GROUP_BYTES: i64 = 32 << 20;
const COMPRESSION: Compression = Compression::SNAPPY;

/// The totals of some pages of one column.
#[derive(Clone, Copy, Default)]
pub(super) struct Pages {
    values: i64,
    plain_bytes: i64,
}

fn message(columns: &Columns) -> Result<Arc<Type>> {
    let field = |Array { name, item, values }| {
        let number = match values {
            Values::Text(_) => return format!("required binary {name} (STRING);"),
            Values::U8(_) => return format!("required binary {name};"),
            Values::I32(_) => "int32",
            Values::F64(_) => "double",
        };
        match item {
            Item::Single => format!("required {number} {name};"),
            _ => format!("required group {name} (LIST) {{ repeated group list {{ required {number} element; }} }}"),
        }
    };
    parse_message_type(&format!("message maze {{ {} }}", columns.arrays().map(field).collect::<String>())).map(Arc::new)
}

fn properties() -> Arc<WriterProperties> {
    let properties = WriterProperties::builder()
        .set_created_by("mazemill".into())
        .set_compression(COMPRESSION)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    Arc::new(properties.build())
}

pub(super) fn encode(columns: &Columns, out: &mut Encoded) -> io::Result<()> {
    let (descriptor, properties) = (SchemaDescriptor::new(message(columns)?), properties());
    out.streams.resize(descriptor.num_columns(), Vec::new());
    out.pages.clear();
    for ((array, column), stream) in columns.arrays().zip(descriptor.columns()).zip(&mut out.streams) {
        stream.clear();
        let mut bytes = TrackedWrite::new(stream);
        let pages = Box::new(SerializedPageWriter::new(&mut bytes));
        let mut writer = get_column_writer(Arc::clone(column), Arc::clone(&properties), pages);
        write_array(&mut writer, array, columns)?;
        let chunk = writer.close()?.metadata;
        bytes.into_inner()?;
        out.pages.push(Pages { values: chunk.num_values(), plain_bytes: chunk.uncompressed_size() });
    }
    Ok(())
}

fn write_array(writer: &mut ColumnWriter, array: Array, columns: &Columns) -> Result<usize> {
    // In a list every value is defined, and every one but the first repeats.
    let (mut defined, mut repeats) = (Vec::new(), Vec::new());
    if array.item != Item::Single && !matches!(array.values, Values::U8(_)) {
        for area in columns.areas() {
            repeats.push(0);
            repeats.resize(repeats.len() - 1 + if array.item == Item::Point { 2 } else { area }, 1);
        }
        defined.resize(repeats.len(), 1);
    }
    let [defined, repeats] = [&defined, &repeats].map(|levels| (!levels.is_empty()).then_some(&levels[..]));
    match (writer, array.values) {
        (ColumnWriter::Int32ColumnWriter(writer), Values::I32(values)) => writer.write_batch(values, defined, repeats),
        (ColumnWriter::DoubleColumnWriter(writer), Values::F64(values)) => writer.write_batch(values, defined, repeats),
        (ColumnWriter::ByteArrayColumnWriter(writer), Values::U8(bytes)) => {
            writer.write_batch(&cut(bytes, columns.areas()), None, None)
        }
        (ColumnWriter::ByteArrayColumnWriter(writer), Values::Text(texts)) => {
            writer.write_batch(&cut(&texts.items, texts.iter().map(<[u8]>::len)), None, None)
        }
        _ => unreachable!("the schema was made from these arrays"),
    }
}

fn cut(bytes: &[u8], lengths: impl Iterator<Item = usize>) -> Vec<ByteArray> {
    let mut rest = Bytes::copy_from_slice(bytes);
    lengths.map(|length| rest.split_to(length).into()).collect()
}

pub(super) struct ParquetFile {
    writer: SerializedFileWriter<Sink>,
    /// The row group so far.
    chunks: Vec<(Vec<u8>, Pages)>,
    rows: u64,
}

impl ParquetFile {
    pub fn new(sink: Sink, schema: &Schema) -> io::Result<Self> {
        let writer = SerializedFileWriter::new(sink, message(&Columns::new(schema, 0))?, properties())?;
        Ok(Self { chunks: vec![Default::default(); writer.schema_descr().num_columns()], writer, rows: 0 })
    }

    pub fn append(&mut self, rows: usize, encoded: &Encoded) -> io::Result<()> {
        for (((bytes, total), stream), pages) in self.chunks.iter_mut().zip(&encoded.streams).zip(&encoded.pages) {
            bytes.extend_from_slice(stream);
            *total = Pages { values: total.values + pages.values, plain_bytes: total.plain_bytes + pages.plain_bytes };
        }
        self.rows += rows as u64;
        if self.chunks.iter().map(|(_, total)| total.plain_bytes).sum::<i64>() >= ROW_GROUP_BYTES {
            self.end_row_group().map_err(underlying)?;
        }
        Ok(())
    }

    fn end_row_group(&mut self) -> Result<()> {
        let (columns, rows_written) = (self.writer.schema_descr().columns().to_vec(), std::mem::take(&mut self.rows));
        let mut group = self.writer.next_row_group()?;
        for (column, (bytes, total)) in columns.into_iter().zip(self.chunks.iter_mut().map(std::mem::take)) {
            let metadata = ColumnChunkMetaData::builder(column)
                .set_compression(COMPRESSION)
                .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
                .set_num_values(total.values)
                .set_total_compressed_size(bytes.len() as i64)
                .set_total_uncompressed_size(total.plain_bytes)
                .set_data_page_offset(0)
                .build()?;
            let chunk = ColumnCloseResult {
                bytes_written: bytes.len() as u64,
                rows_written,
                metadata,
                bloom_filter: None,
                column_index: None,
                offset_index: None,
            };
            group.append_column(&Bytes::from(bytes), chunk)?;
        }
        group.close().map(drop)
    }

    pub fn close(mut self) -> io::Result<Sink> {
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
