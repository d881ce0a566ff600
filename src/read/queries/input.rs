use std::io;
use std::path::Path;
use std::sync::Arc;

use super::fields::Fields;
use super::layout::{self, Layout};
use super::{MapChoice, QueryRows, array, lines, plain};
use crate::error::{Cause, Error, Place, Problem};
use crate::read::chunks::{Chunk, Chunks};
use crate::read::format::unusable;
use crate::read::name_of;
use crate::read::table::{Array, Element};
use crate::simd::InstructionSet;
use crate::stream;

const HEAD_BYTES: usize = 64 << 10;
/// Four numbers of three digits.
pub(crate) const USUAL_LINE_BYTES: usize = 16;

/// A file or stream of queries, which hands out jobs that can be read in parallel.
pub(crate) struct QueryInput {
    name: Arc<str>,
    form: Form,
}

enum Form {
    Text { chunks: Chunks, layout: Arc<Layout> },
    Array { array: Array, element: Element, next_row: u64 },
}

impl Form {
    fn of(mut chunks: Chunks) -> io::Result<Self> {
        let head = chunks.peek(HEAD_BYTES)?;
        match &head[..head.len().min(HEAD_BYTES)] {
            [] => Err(unusable("the input is empty")),
            head if head.starts_with(array::MAGIC) => {
                array::open(chunks).map(|(array, element)| Self::Array { array, element, next_row: 0 })
            }
            head => {
                let (layout, header_bytes) = Layout::detect(head).map_err(unusable)?;
                chunks.take(header_bytes);
                Ok(Self::Text { chunks, layout: Arc::new(layout) })
            }
        }
    }

    fn next(&mut self, rows: usize) -> io::Result<Option<(Chunk, Part)>> {
        match self {
            Self::Text { chunks, layout } => {
                let chunk =
                    chunks.next(rows * USUAL_LINE_BYTES, |bytes, from| lines::cut(bytes, from, layout.delimiter))?;
                Ok(chunk.map(|chunk| (chunk, Part::Text(Arc::clone(layout)))))
            }
            Self::Array { array, element, next_row } => {
                let (count, part) = (
                    (array.shape[0] - *next_row).min(rows as u64),
                    Part::Array { element: *element, first_row: *next_row },
                );
                *next_row += count;
                (count > 0).then(|| Ok((array.take(count as usize)?, part))).transpose()
            }
        }
    }
}

impl QueryInput {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::new(path, Chunks::open(path).map_err(Error::io(name_of(path)))?)
    }

    /// Opens `path` if it is a Moving AI scenario. A stream is never one, since looking would use up its start.
    pub fn open_scenario(path: &Path) -> Option<Result<Self, Error>> {
        const FIRST_LINE_BYTES: usize = 256;
        if stream::is_stream(path) {
            return None;
        }
        let mut chunks = Chunks::open(path).ok()?;
        let head = chunks.peek(FIRST_LINE_BYTES).ok()?;
        layout::is_scenario(&head[..head.len().min(FIRST_LINE_BYTES)]).then(|| Self::new(path, chunks))
    }

    fn new(path: &Path, chunks: Chunks) -> Result<Self, Error> {
        let name: Arc<str> = name_of(path).into();
        Ok(Self { form: Form::of(chunks).map_err(Error::io(&name))?, name })
    }

    /// Whether the rows can name their own maps.
    pub fn names_maps(&self) -> bool {
        matches!(&self.form, Form::Text { layout, .. } if layout.names_maps())
    }

    pub fn is_scenario(&self) -> bool {
        matches!(&self.form, Form::Text { layout, .. } if layout.is_scenario)
    }

    /// About `rows` more rows, or nothing at the end of the input.
    pub fn next_job(&mut self, rows: usize) -> Result<Option<QueryJob>, Error> {
        let next = self.form.next(rows).map_err(Error::io(&self.name))?;
        Ok(next.map(|(chunk, part)| QueryJob { name: Arc::clone(&self.name), chunk, part }))
    }
}

/// A run of whole rows from a [`QueryInput`].
pub(crate) struct QueryJob {
    name: Arc<str>,
    chunk: Chunk,
    part: Part,
}

enum Part {
    Text(Arc<Layout>),
    Array { element: Element, first_row: u64 },
}

impl QueryJob {
    pub fn input_name(&self) -> &str {
        &self.name
    }

    pub fn input_bytes(&self) -> u64 {
        self.chunk.bytes().len() as u64
    }

    fn expected_rows(&self) -> usize {
        match &self.part {
            Part::Text(_) => memchr::memchr_iter(b'\n', self.chunk.bytes()).count() + 1,
            Part::Array { element, .. } => self.chunk.bytes().len() / (4 * element.bytes),
        }
    }

    pub fn read(&self, set: InstructionSet) -> Result<QueryRows, Error> {
        let (bytes, mut rows) = (self.chunk.bytes(), QueryRows::default());
        rows.queries.reserve(self.expected_rows());
        match &self.part {
            Part::Array { element, .. } => array::read(*element, bytes, &mut rows),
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
        self.chunk.check_intact().map_err(Error::io(&self.name)).map(|()| rows)
    }

    /// The offset of each row. Rows seldom need one, so they are found only then.
    pub fn offsets(&self) -> Vec<usize> {
        match &self.part {
            Part::Array { .. } => (0..self.expected_rows()).collect(),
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

    pub fn problem_at(&self, offset: usize, cause: Cause) -> Problem {
        let place = match &self.part {
            Part::Array { first_row, .. } => {
                Place::Record { name: self.name.to_string(), index: first_row + offset as u64 }
            }
            Part::Text(_) => {
                let (line, column) = self.chunk.line_and_column(offset);
                Place::Text { name: self.name.to_string(), line, column }
            }
        };
        Problem { place, cause }
    }
}
