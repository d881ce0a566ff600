//! Parquet, decoded on the threads that read the jobs.
//!
//! A column of a row group can only be decoded from front to back, and a row group may be far longer than a job. So
//! the jobs of a group share one decoder for each column. A thread runs each decoder as far as its own job, and leaves
//! what it passes for the jobs before. Different columns and different groups are decoded at the same time.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use arrow_array::ArrayRef;
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
    RowSelectionPolicy,
};
use parquet::arrow::{ArrowBinaryType, ArrowStringType, ProjectionMask};
use parquet::basic::Type;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, PageIndexPolicy, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};

use super::request::{Request, Selection, Table, decode_safely};
use super::rows::{Decoded, Rows};
use crate::grid::Grid;
use crate::read::fault::{cut_off, unusable};
use crate::read::source::{Chunk, HEAD_BYTES, JobSize, Piece, Source, Window};

/// The most jobs that share decoders. They are made all at once, and a footer may claim any number of rows.
const MAX_SHARING_JOBS: u64 = 4096;

pub(super) fn open(bytes: Chunk, request: Request) -> io::Result<Table> {
    if !bytes.bytes().ends_with(b"PAR1") {
        return Err(cut_off());
    }
    let bytes = FileBytes(Arc::new(bytes));
    let options = ArrowReaderOptions::new().with_offset_index_policy(PageIndexPolicy::Optional);
    let declared = decode_safely(|| ArrowReaderMetadata::load(&bytes, options.clone())).map_err(unusable)?;
    // Views point into a dictionary page, so a long value is held once however many rows repeat it.
    let as_views = options
        .with_skip_arrow_metadata(true)
        .with_arrow_string_type(Some(ArrowStringType::Utf8View))
        .with_arrow_binary_type(Some(ArrowBinaryType::BinaryView));
    let viewed = ArrowReaderMetadata::try_new(Arc::clone(declared.metadata()), as_views).map_err(unusable)?;
    let selection = request.select(declared.schema())?;
    let groups = groups(declared.metadata().row_groups(), &selection)?;
    let file = Arc::new(File { bytes, declared, viewed, selection });
    let wanted = 0..groups.last().map_or(0, |group| group.rows.end);
    let jobs = |wanted| GroupJobs { file: Arc::clone(&file), groups: groups.clone(), wanted, ready: VecDeque::new() };
    let size = JobSize::Bytes(HEAD_BYTES);
    let head_rows = groups.first().map_or(0, |group| size.rows(group.row_bytes).min(group.rows.end));
    let no_rows = || Piece::of_rows(Rows::binary(|| Ok(Decoded::default())), 0..0, 0);
    let head = jobs(0..head_rows).next(size)?.unwrap_or_else(no_rows);
    Ok(file.selection.table(Box::new(jobs(wanted)), head))
}

struct File {
    bytes: FileBytes,
    /// The schema as its writer declared it, for kept columns, and the same with views for all strings.
    declared: ArrowReaderMetadata,
    viewed: ArrowReaderMetadata,
    selection: Selection,
}

#[derive(Clone)]
struct RowGroup {
    index: usize,
    rows: Range<u64>,
    /// The mean size of a row's selected columns, once they are decoded.
    row_bytes: u64,
}

fn groups(metadata: &[RowGroupMetaData], selection: &Selection) -> io::Result<Vec<RowGroup>> {
    let (mut groups, mut start) = (Vec::new(), 0_u64);
    for (index, group) in metadata.iter().enumerate().filter(|(_, group)| group.num_rows() > 0) {
        let is_selected =
            |leaf: usize| selection.columns().any(|root| root == group.schema_descr().get_column_root_idx(leaf));
        let leaves = || group.columns().iter().enumerate().filter(|&(leaf, _)| is_selected(leaf)).map(|(_, leaf)| leaf);
        let count = group.num_rows() as u64;
        if leaves().any(|leaf| leaf.num_values().max(0) as u64 / count > Grid::MAX_CELLS) {
            return Err(unusable("a row is too large: a grid has at most 2^31 cells"));
        }
        let (bytes, end) = (leaves().map(decoded_bytes).fold(0, u64::saturating_add), start.saturating_add(count));
        groups.push(RowGroup { index, rows: start..end, row_bytes: bytes.div_ceil(count).max(1) });
        start = end;
    }
    Ok(groups)
}

fn decoded_bytes(leaf: &ColumnChunkMetaData) -> u64 {
    let (values, stored) = (leaf.num_values().max(0) as u64, leaf.uncompressed_size());
    match leaf.column_type() {
        Type::BYTE_ARRAY => {
            let text = leaf.unencoded_byte_array_data_bytes().unwrap_or(stored).max(0) as u64;
            text.saturating_add(values.saturating_mul(size_of::<u128>() as u64))
        }
        Type::FIXED_LEN_BYTE_ARRAY => values.saturating_mul(leaf.column_descr().type_length().max(0) as u64),
        Type::INT64 | Type::DOUBLE | Type::INT96 => values.saturating_mul(8),
        Type::INT32 | Type::FLOAT | Type::BOOLEAN => values.saturating_mul(4),
    }
}

struct GroupJobs {
    file: Arc<File>,
    groups: Vec<RowGroup>,
    /// The rows that are in no job yet.
    wanted: Range<u64>,
    ready: VecDeque<Piece<Rows>>,
}

impl GroupJobs {
    /// Makes the jobs of the next row group.
    fn prepare(&mut self, size: JobSize) {
        let group = &self.groups[self.groups.partition_point(|group| group.rows.end <= self.wanted.start)];
        let job_rows = size.rows(group.row_bytes);
        let rows = self.wanted.start
            ..self.wanted.end.min(group.rows.end).min(self.wanted.start.saturating_add(MAX_SHARING_JOBS * job_rows));
        self.wanted.start = rows.end;
        let columns = || self.file.selection.columns();
        let starts = rows.clone().step_by(job_rows as usize);
        let slots: Vec<Arc<Slots>> = starts.clone().map(|_| columns().map(|_| OnceLock::new()).collect()).collect();
        let decoders = Arc::new(Decoders {
            file: Arc::clone(&self.file),
            group: group.index,
            rows: (rows.start - group.rows.start) as usize..(rows.end - group.rows.start) as usize,
            job_rows: job_rows as usize,
            slots: slots.iter().map(Arc::downgrade).collect(),
            columns: columns().map(|_| Mutex::new(Ok(None))).collect(),
        });
        for (job, (start, slots)) in starts.zip(slots).enumerate() {
            let (decoders, end) = (Arc::clone(&decoders), rows.end.min(start.saturating_add(job_rows)));
            let content = Rows::binary(move || decoders.decode(job, &slots));
            self.ready.push_back(Piece::of_rows(content, start..end, (end - start).saturating_mul(group.row_bytes)));
        }
    }
}

impl Source<Rows> for GroupJobs {
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<Rows>>> {
        if self.ready.is_empty() && !self.wanted.is_empty() {
            self.prepare(size);
        }
        Ok(self.ready.pop_front())
    }

    fn extent(&self) -> Option<u64> {
        let bytes = |group: &RowGroup| (group.rows.end - group.rows.start).saturating_mul(group.row_bytes);
        Some(self.groups.iter().map(bytes).fold(0, u64::saturating_add))
    }

    fn row_count(&self) -> Option<u64> {
        Some(self.groups.last().map_or(0, |group| group.rows.end))
    }

    fn select(&mut self, rows: Range<u64>) -> io::Result<()> {
        self.wanted = rows;
        Ok(())
    }
}

/// One job's part of each column.
type Slots = [OnceLock<ArrayRef>];

/// The decoders that some jobs of one row group share.
struct Decoders {
    file: Arc<File>,
    group: usize,
    rows: Range<usize>,
    job_rows: usize,
    /// Nothing is left for a job that has been dropped.
    slots: Vec<Weak<Slots>>,
    columns: Vec<Mutex<Result<Option<Decoder>, String>>>,
}

struct Decoder {
    reader: ParquetRecordBatchReader,
    next_job: usize,
}

impl Decoders {
    fn decode(&self, job: usize, slots: &Slots) -> Result<Decoded, String> {
        let (selection, mut decoded) = (&self.file.selection, Decoded::default());
        for (place, (root, slot)) in selection.columns().zip(slots).enumerate() {
            let array = loop {
                if let Some(array) = slot.get() {
                    break array;
                }
                let mut state = self.columns[place].lock().unwrap_or_else(PoisonError::into_inner);
                if slot.get().is_none() {
                    let decoder = state.as_mut().map_err(|cause| cause.clone())?;
                    if let Err(cause) = decode_safely(|| self.step(decoder, job, place, root)) {
                        *state = Err(cause);
                    }
                }
            };
            match selection.read.get(place) {
                Some(&(key, _)) => {
                    decoded.columns.push(key, selection.view(root, array).map_err(|error| error.to_string())?)
                }
                None => decoded.kept.push(Arc::clone(array)),
            }
        }
        Ok(decoded)
    }

    /// Decodes one column of one more job, on the way to the `wanted` one.
    fn step(
        &self,
        decoder: &mut Option<Decoder>,
        wanted: usize,
        place: usize,
        root: usize,
    ) -> Result<(), ParquetError> {
        let Decoder { reader, next_job } = match decoder {
            Some(decoder) => decoder,
            None => {
                let first = self.slots.iter().position(|slots| slots.strong_count() > 0).unwrap_or(wanted);
                decoder.insert(self.start(first, place, root)?)
            }
        };
        let expected = self.job_rows.min(self.rows.len() - *next_job * self.job_rows);
        let batch = reader.next().transpose()?.filter(|batch| batch.num_rows() == expected);
        let batch = batch.ok_or_else(|| ParquetError::EOF("a column is too short".into()))?;
        if let Some(slots) = self.slots[*next_job].upgrade() {
            slots[place].get_or_init(|| Arc::clone(batch.column(0)));
        }
        *next_job += 1;
        Ok(())
    }

    fn start(&self, job: usize, place: usize, root: usize) -> Result<Decoder, ParquetError> {
        let (File { bytes, declared, viewed, selection }, start) = (&*self.file, self.rows.start + job * self.job_rows);
        let metadata = if place < selection.read.len() { viewed } else { declared };
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(bytes.clone(), metadata.clone())
            .with_projection(ProjectionMask::roots(metadata.parquet_schema(), [root]))
            .with_row_groups(vec![self.group])
            .with_row_selection_policy(RowSelectionPolicy::Selectors)
            .with_offset(start)
            .with_limit(self.rows.end - start)
            .with_batch_size(self.job_rows)
            .build()?;
        Ok(Decoder { reader, next_job: job })
    }
}

/// Copies pages out of the mapping, which is released as it is passed.
#[derive(Clone)]
struct FileBytes(Arc<Chunk>);

impl Length for FileBytes {
    fn len(&self) -> u64 {
        self.0.bytes().len() as u64
    }
}

impl ChunkReader for FileBytes {
    type T = Window;

    fn get_read(&self, start: u64) -> Result<Window, ParquetError> {
        Ok(Window::new(&self.0, start, self.len().saturating_sub(start))?)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        let (mut window, mut bytes) = (Window::new(&self.0, start, length as u64)?, Vec::with_capacity(length));
        io::Read::read_to_end(&mut window, &mut bytes)?;
        Ok(bytes.into())
    }
}
