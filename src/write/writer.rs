//! One writer of tables, for every format and every command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::UInt8Type;
use arrow_schema::{FieldRef, SchemaRef};

use super::arrow::ArrowFile;
use super::encoded::Appender;
use super::npy::NpyFile;
use super::npy_block::Block;
use super::npz::NpzFile;
use super::parquet::ParquetFile;
use super::{Encoded, OutputFormat, Sink, TableFormat, csv, jsonl, parquet_pages};
use crate::error::{Error, message};
use crate::stream;

impl OutputFormat {
    /// Prepares `table` for [`TableWriter::append`]. Any thread may do this, for batches in any order.
    pub fn encode(self, table: &RecordBatch, out: &mut Encoded) -> Result<(), Error> {
        out.clear();
        match self.table {
            None => out.verbatim = Some(table.column(0).as_primitive::<UInt8Type>().values().clone()),
            Some(TableFormat::Csv) => csv::push_rows(table, &mut out.lines)?,
            Some(TableFormat::Jsonl) => jsonl::push_rows(table, &mut out.lines)?,
            Some(TableFormat::Parquet) => out.pages = parquet_pages::encode(table).map_err(Error::io("the output"))?,
            Some(TableFormat::Arrow) => {}
            Some(TableFormat::Npz) => out.blocks = Block::each_of(table)?,
            Some(TableFormat::Npy) => out.blocks = Block::only_of(table)?,
        }
        if let Some(compression) = self.compression {
            out.compressed = Some(compression.compress(out.text()).map_err(Error::io("the output"))?);
        }
        out.table = Some(table.clone());
        Ok(())
    }

    /// The text of a file that holds only `batch`, before any compression.
    pub(crate) fn text_of(self, batch: &Encoded) -> Vec<u8> {
        [&batch.table.as_ref().map_or(Vec::new(), |table| self.header(table)), batch.text()].concat()
    }

    fn header(self, table: &RecordBatch) -> Vec<u8> {
        if self.table == Some(TableFormat::Csv) { csv::header(table) } else { Vec::new() }
    }
}

/// Writes batches as one table. The file takes its name only at [`finish`](Self::finish), so a run that fails leaves
/// the old one whole.
///
/// ```
/// use mazemill::table::{NamedArray, numbers, table_of};
/// use mazemill::write::TableWriter;
///
/// let folder = tempfile::tempdir()?;
/// let mut writer = TableWriter::create(folder.path().join("squares.jsonl"))?;
/// writer.write(&table_of([NamedArray::new("square", numbers(vec![1, 4]))]))?;
/// writer.finish()?;
/// assert_eq!(std::fs::read(folder.path().join("squares.jsonl"))?, b"{\"square\":1}\n{\"square\":4}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TableWriter {
    format: OutputFormat,
    name: String,
    scratch: PathBuf,
    rows: Option<usize>,
    /// The sink waits here until the first batch tells the columns, and then belongs to `file`.
    sink: Option<Sink>,
    file: Option<(SchemaRef, Box<dyn Appender>)>,
}

impl TableWriter {
    /// Prepares to write `path`, in the format that its extension names.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::create_as(Some(path.as_ref()), None, &[])
    }

    /// Prepares to write `path`, or standard output if there is none or it is `-`. The format is the one that
    /// [`OutputFormat::choose`] gives. It is an error if the output is one of `inputs`.
    pub fn create_as(path: Option<&Path>, format: Option<OutputFormat>, inputs: &[PathBuf]) -> Result<Self, Error> {
        Ok(Self::new(Sink::create(path, inputs)?, OutputFormat::choose(path, format)?, scratch_folder(path)))
    }

    pub(crate) fn new(sink: Sink, format: OutputFormat, scratch: PathBuf) -> Self {
        Self { format, name: sink.name().into(), scratch, rows: None, sink: Some(sink), file: None }
    }

    /// Promises the number of rows in the first column. A numpy array starts with its shape, so without this it waits
    /// in a temporary file until the end.
    #[must_use]
    pub fn with_rows(self, rows: usize) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// The format that it writes.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// Encodes `table` on this thread, and appends it.
    pub fn write(&mut self, table: &RecordBatch) -> Result<(), Error> {
        let mut encoded = Encoded::default();
        self.format.encode(table, &mut encoded)?;
        self.append(&encoded)
    }

    /// Appends a batch that was [encoded](OutputFormat::encode) in this writer's format.
    ///
    /// The first batch settles the columns, and may have no rows. In an `.npz`, later ones may have only some of them.
    pub fn append(&mut self, encoded: &Encoded) -> Result<(), Error> {
        let Some(table) = &encoded.table else { return Ok(()) };
        if let Some(sink) = self.sink.take() {
            self.file = Some((table.schema(), self.open(sink, table, &encoded.blocks).map_err(Error::io(&self.name))?));
        }
        let (schema, file) =
            self.file.as_mut().ok_or_else(|| Error::unusable(&self.name, "it could not be started"))?;
        // Text has no types to disagree.
        let differs =
            |field: &&FieldRef| !self.format.is_text() && !schema.fields().iter().any(|known| known == *field);
        if let Some(name) = table.schema_ref().fields().iter().find(differs).map(|field| field.name()) {
            let cause = message!("the column {name:?} changes its type along the way; write CSV or JSON Lines");
            return Err(Error::unusable(&self.name, cause));
        }
        if table.num_rows() > 0 { file.append(table, encoded).map_err(Error::io(&self.name)) } else { Ok(()) }
    }

    /// Completes the file, and puts it in its place.
    pub fn finish(self) -> Result<(), Error> {
        self.close()?.finish()
    }

    /// Completes the file, and leaves it to the caller to put it in its place.
    pub(crate) fn close(self) -> Result<Sink, Error> {
        let unstarted = || Error::unusable(&self.name, "no batch was written, so the columns are unknown");
        self.file.ok_or_else(unstarted)?.1.close().map_err(Error::io(&self.name))
    }

    fn open(&self, mut sink: Sink, first: &RecordBatch, blocks: &[Block]) -> io::Result<Box<dyn Appender>> {
        Ok(match self.format.table {
            None | Some(TableFormat::Csv | TableFormat::Jsonl) => {
                let header = self.format.header(first);
                sink.write_all(&self.format.compression.map_or(Ok(header.clone()), |how| how.compress(&header))?)?;
                Box::new(sink)
            }
            Some(TableFormat::Parquet) => Box::new(ParquetFile::new(sink, first)?),
            Some(TableFormat::Arrow) => Box::new(ArrowFile::new(sink, first)?),
            Some(TableFormat::Npz) => Box::new(NpzFile::new(sink, blocks, self.rows, &self.scratch)?),
            Some(TableFormat::Npy) => Box::new(NpyFile::new(sink, &blocks[0], self.rows, &self.scratch)?),
        })
    }
}

/// A folder for temporary data: beside the output, since the system's own is often small or in memory.
pub(crate) fn scratch_folder(output: Option<&Path>) -> PathBuf {
    let file = output.filter(|path| stream::is_on_disk(path));
    let folder = file.and_then(|path| std::path::absolute(path).ok()?.parent().map(Path::to_owned));
    folder.filter(|folder| folder.is_dir()).unwrap_or_else(std::env::temp_dir)
}
