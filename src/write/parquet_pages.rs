//! The parallel step of writing Parquet: a batch becomes compressed pages, which stand alone.
//!
//! `parquet::arrow` encodes the values, with its dictionaries off: it numbers words as it meets them, so pages from two
//! threads could not share a row group. A column of known words, such as `status`, has the same dictionary in every
//! batch, so its keys are packed here as they are, and no word is hashed or written twice.

use std::io;

use arrow_array::cast::AsArray;
use arrow_array::types::Int8Type;
use arrow_array::{Array, ArrayRef, RecordBatch, StringArray};
use arrow_schema::{DataType, Field, Schema};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, Encoding, EncodingMask};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnPath;

/// Consecutive pages of one leaf column.
#[derive(Clone)]
pub(super) struct Pages {
    pub bytes: Bytes,
    pub values: i64,
    pub plain_bytes: i64,
    pub compression: Compression,
    pub encodings: EncodingMask,
}

pub(super) fn properties(schema: &Schema) -> WriterProperties {
    let properties = WriterProperties::builder()
        .set_created_by("mazemill".into())
        .set_coerce_types(true)
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true)
        .set_max_row_group_row_count(None);
    // Ids and distances pack into a few bits each, which leaves little for the slower compression to do.
    let packed = |properties: WriterPropertiesBuilder, field: &std::sync::Arc<Field>| {
        properties.set_column_encoding(ColumnPath::new(vec![field.name().clone()]), Encoding::DELTA_BINARY_PACKED)
    };
    let integers =
        schema.fields().iter().filter(|field| matches!(field.data_type(), DataType::Int32 | DataType::Int64));
    integers.fold(properties, packed).build()
}

/// The pages of each leaf column of `table`.
pub(super) fn encode(table: &RecordBatch) -> io::Result<Vec<Pages>> {
    let mut leaves = Vec::new();
    for (index, (field, array)) in table.schema_ref().fields().iter().zip(table.columns()).enumerate() {
        match words_of(field, array) {
            Some((words, keys)) => leaves.push(key_page(keys, words.len())?),
            None => leaves.extend(value_pages(&table.project(&[index]).map_err(io::Error::other)?)?),
        }
    }
    Ok(leaves)
}

/// The words and the keys of a column of known words.
pub(super) fn words_of<'a>(field: &Field, array: &'a ArrayRef) -> Option<(&'a StringArray, &'a [i8])> {
    let dictionary = array.as_dictionary_opt::<Int8Type>().filter(|_| !field.is_nullable())?;
    Some((dictionary.values().as_string_opt()?, dictionary.keys().values()))
}

/// Has the library write `table` as a file in memory, and takes the pages out of that.
fn value_pages(table: &RecordBatch) -> Result<Vec<Pages>> {
    let options = ArrowWriterOptions::new().with_properties(properties(table.schema_ref()));
    let mut file = Vec::new();
    let mut writer =
        ArrowWriter::try_new_with_options(&mut file, table.schema(), options.with_skip_arrow_metadata(true))?;
    writer.write(table)?;
    let (metadata, file) = (writer.close()?, Bytes::from(file));
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    let pages = chunks.map(|chunk| Pages {
        bytes: file.slice(chunk.data_page_offset() as usize..).slice(..chunk.compressed_size() as usize),
        values: chunk.num_values(),
        plain_bytes: chunk.uncompressed_size(),
        compression: chunk.compression(),
        encodings: *chunk.encodings_mask(),
    });
    Ok(pages.collect())
}

/// The page that a chunk of known words starts with: each word after its length.
pub(super) fn dictionary_page(words: &StringArray) -> Result<Bytes> {
    let entry = |word: &str| [&(word.len() as u32).to_le_bytes(), word.as_bytes()].concat();
    let (buf, num_values) = (words.iter().flatten().flat_map(entry).collect(), words.len() as u32);
    serialise(Page::DictionaryPage { buf, num_values, encoding: Encoding::PLAIN, is_sorted: false })
}

/// The width of a key in bits; twice the groups of eight keys, plus one, at seven bits a byte; and the packed keys.
fn key_page(keys: &[i8], words: usize) -> Result<Pages> {
    let width = words.max(2).next_power_of_two().ilog2() as usize;
    let (mut page, mut count) = (vec![width as u8], 2 * keys.len().div_ceil(8) + 1);
    while count >= 0x80 {
        page.push(count as u8 | 0x80);
        count >>= 7;
    }
    page.push(count as u8);
    for group in keys.chunks(8) {
        let packed = group.iter().rev().fold(0, |packed, &key| packed << width | key as u64);
        page.extend(packed.to_le_bytes());
        page.truncate(page.len() - 8 + width);
    }
    let bytes = serialise(Page::DataPage {
        buf: page.into(),
        num_values: keys.len() as u32,
        encoding: Encoding::RLE_DICTIONARY,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    })?;
    let encodings = EncodingMask::new_from_encodings([Encoding::PLAIN, Encoding::RLE_DICTIONARY].iter());
    let (values, plain_bytes) = (keys.len() as i64, bytes.len() as i64);
    Ok(Pages { bytes, values, plain_bytes, compression: Compression::UNCOMPRESSED, encodings })
}

fn serialise(page: Page) -> Result<Bytes> {
    let (mut out, length) = (TrackedWrite::new(Vec::new()), page.buffer().len());
    SerializedPageWriter::new(&mut out).write_page(CompressedPage::new(page, length))?;
    out.into_inner().map(Bytes::from)
}
