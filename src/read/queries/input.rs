use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::array::{self, Array};
use super::fields::Fields;
use super::layout::{self, Layout};
use super::{MapChoice, QueryRows, lines, plain};
use crate::error::{Error, Problem};
use crate::read::chunks::{Chunk, Chunks};
use crate::read::input::name_of;
use crate::simd::InstructionSet;

const HEAD_BYTES: usize = 64 << 10;

/// A file or stream of queries, which hands out jobs that can be read in parallel.
pub(crate) struct QueryInput {
    name: Arc<str>,
    chunks: Chunks,
    form: Form,
}

enum Form {
    Text(Arc<Layout>),
    /// `whole` holds an array that is stored by column, since each job then needs four pieces of it.
    Array {
        array: Array,
        next_row: usize,
        whole: Option<Arc<Chunk>>,
    },
}

/// Whether `path` is a Moving AI scenario. A stream is never one, since looking would use up its start.
pub(crate) fn is_scenario(path: &Path) -> bool {
    const FIRST_LINE_BYTES: usize = 256;
    let starts_so = |mut chunks: Chunks| {
        chunks.peek(FIRST_LINE_BYTES).is_ok_and(|head| layout::is_scenario(&head[..head.len().min(FIRST_LINE_BYTES)]))
    };
    path.is_file() && Chunks::open(path).is_ok_and(starts_so)
}

impl QueryInput {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let name: Arc<str> = name_of(path).into();
        let mut chunks = Chunks::open(path).map_err(Error::io(&name))?;
        let head = chunks.peek(HEAD_BYTES).map_err(Error::io(&name))?;
        let detected = match &head[..head.len().min(HEAD_BYTES)] {
            [] => Err("the input is empty".into()),
            head if head.starts_with(array::MAGIC) => {
                Array::detect(head).map(|(array, skip)| (Form::Array { array, next_row: 0, whole: None }, skip))
            }
            head => Layout::detect(head).map(|(layout, skip)| (Form::Text(Arc::new(layout)), skip)),
        };
        let (form, header_bytes) = detected.map_err(|cause| Error::unusable(&name, cause))?;
        chunks.take(header_bytes);
        Ok(Self { name, chunks, form })
    }

    /// Whether the rows can name their own maps.
    pub fn names_maps(&self) -> bool {
        matches!(&self.form, Form::Text(layout) if layout.names_maps())
    }

    pub fn is_scenario(&self) -> bool {
        matches!(&self.form, Form::Text(layout) if layout.is_scenario)
    }

    /// About `rows` more rows, or nothing at the end of the input.
    pub fn next_job(&mut self, rows: usize) -> Result<Option<QueryJob>, Error> {
        /// Four numbers of three digits.
        const USUAL_LINE_BYTES: usize = 16;
        let (name, chunks) = (Arc::clone(&self.name), &mut self.chunks);
        match &mut self.form {
            Form::Text(layout) => {
                let cut = |bytes: &[u8], from: usize| lines::cut(bytes, from, layout.delimiter);
                let chunk = chunks.next(rows * USUAL_LINE_BYTES, cut).map_err(Error::io(&name))?;
                Ok(chunk.map(|chunk| QueryJob { name, chunk: Arc::new(chunk), part: Part::Text(Arc::clone(layout)) }))
            }
            Form::Array { array, next_row, .. } if *next_row == array.rows => Ok(None),
            Form::Array { array, next_row, whole } => {
                let range = *next_row..array.rows.min(*next_row + rows);
                *next_row = range.end;
                let chunk = match whole.take() {
                    Some(chunk) => chunk,
                    None => {
                        let length = array.row_bytes() * if array.by_column { array.rows } else { range.len() };
                        if chunks.peek(length).map_err(Error::io(&name))?.len() < length {
                            return Err(Error::unusable(name, "the array is cut short; copy or save it again"));
                        }
                        Arc::new(chunks.take(length))
                    }
                };
                *whole = array.by_column.then(|| Arc::clone(&chunk));
                Ok(Some(QueryJob { name, chunk, part: Part::Array(*array, range) }))
            }
        }
    }
}

/// A run of whole rows from a [`QueryInput`].
#[derive(Clone)]
pub(crate) struct QueryJob {
    name: Arc<str>,
    chunk: Arc<Chunk>,
    part: Part,
}

#[derive(Clone)]
enum Part {
    Text(Arc<Layout>),
    Array(Array, Range<usize>),
}

impl QueryJob {
    pub fn input_name(&self) -> &str {
        &self.name
    }

    pub fn input_bytes(&self) -> u64 {
        match &self.part {
            Part::Text(_) => self.chunk.bytes().len() as u64,
            Part::Array(array, range) => (array.row_bytes() * range.len()) as u64,
        }
    }

    fn expected_rows(&self) -> usize {
        match &self.part {
            Part::Text(_) => memchr::memchr_iter(b'\n', self.chunk.bytes()).count() + 1,
            Part::Array(_, range) => range.len(),
        }
    }

    pub fn read(&self, set: InstructionSet) -> QueryRows {
        let (bytes, mut rows) = (self.chunk.bytes(), QueryRows::default());
        rows.queries.reserve(self.expected_rows());
        match &self.part {
            Part::Array(array, range) => array.read(bytes, range.clone(), &mut rows),
            Part::Text(layout) => {
                let (mut fields, mut at) = (Fields::new(layout.delimiter), 0);
                while at < bytes.len() {
                    if layout.is_plain() {
                        at += plain::read(set, layout, &bytes[at..], &mut rows.queries);
                    }
                    let line = lines::first_row(&bytes[at..], layout.delimiter);
                    fields.split(line);
                    if fields.len() > 0 {
                        layout.read(&fields, at, &mut rows);
                    }
                    at += line.len();
                }
            }
        }
        // Rows with faults, and plain rows, have not said where they belong.
        rows.extend_run(rows.maps.is_empty().then_some(MapChoice::Unstated), rows.queries.len());
        rows
    }

    /// The offset of each row. Rows seldom need one, so they are found only then.
    pub fn offsets(&self) -> Vec<usize> {
        match &self.part {
            Part::Array(_, range) => (0..range.len()).collect(),
            Part::Text(layout) => {
                let mut fields = Fields::new(layout.delimiter);
                let offset_unless_empty = |(at, line)| {
                    fields.split(line);
                    (fields.len() > 0).then_some(at)
                };
                lines::rows(self.chunk.bytes(), layout.delimiter).filter_map(offset_unless_empty).collect()
            }
        }
    }

    pub fn problem_at(&self, offset: usize, cause: String) -> Problem {
        let place = match &self.part {
            Part::Array(_, range) => format!("{}[{}]", self.name, range.start + offset),
            Part::Text(_) => {
                let (line, column) = self.chunk.line_and_column(offset);
                format!("{}:{line}:{column}", self.name)
            }
        };
        Problem { place, cause }
    }
}
