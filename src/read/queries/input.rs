use std::path::Path;

use arrow_array::ArrayRef;
use arrow_schema::FieldRef;

use super::decode::{POSITION_QUERIES, QUERIES, QueryDecoder};
use super::rows::QueryRows;
use crate::error::{Cause, Error, Problem};
use crate::read::options::{ReadOptions, Units};
use crate::read::source::{Chunks, Job, JobSize, Jobs, Portion, files_of};
use crate::read::syntax::InputFormat;
use crate::read::table::{Key, Request, Style, TableContent, TableOpener, is_scenario};
use crate::simd::InstructionSet;
use crate::stream;

/// Files or a stream of queries, which hand out jobs that can be read in parallel.
pub(crate) struct QueryInput(Jobs<TableOpener<QueryDecoder>>);

impl QueryInput {
    /// A portion of the queries in `paths`, which are files or folders.
    pub fn open(paths: &[impl AsRef<Path>], options: &ReadOptions, portion: Portion) -> Result<Self, Error> {
        let kind = if options.units == Units::Map { &POSITION_QUERIES } else { &QUERIES };
        TableOpener::new(Request { kind, options }, QueryDecoder::new).jobs(paths, portion).map(Self)
    }

    /// Whether `path` is a Moving AI scenario. A stream is one only if the options say so, since looking would use up
    /// its start.
    pub fn holds_scenarios(path: &Path, options: &ReadOptions) -> bool {
        const FIRST_LINE_BYTES: usize = 256;
        if options.format.is_some() || stream::is_stream(path) {
            return options.format == Some(InputFormat::Scen);
        }
        let first = files_of(path).ok().and_then(|files| Chunks::open(files.first()?).and_then(Chunks::decoded).ok());
        first.is_some_and(|mut chunks| chunks.head(FIRST_LINE_BYTES).is_ok_and(|head| is_scenario(head, options)))
    }

    /// Whether the rows can name their own maps.
    pub fn names_maps(&self) -> bool {
        self.0.opener.first.as_ref().is_some_and(|first| first.keys.has(Key::Map))
    }

    /// Whether a shard can start anywhere in the first file.
    pub fn is_seekable(&self) -> bool {
        self.0.extent().is_some()
    }

    pub fn is_scenario(&self) -> bool {
        self.0.opener.first.as_ref().is_some_and(|first| matches!(first.style, Style::Scenario { .. }))
    }

    /// The columns that every job [keeps](QueryJob::kept).
    pub fn kept_fields(&self) -> &[FieldRef] {
        self.0.opener.kept_fields()
    }

    /// About `rows` more rows, or nothing at the end of the input.
    pub fn next_job(&mut self, rows: usize) -> Result<Option<QueryJob>, Error> {
        Ok(self.0.next(|_| JobSize::Rows(rows))?.map(QueryJob))
    }

    /// The next job that must be read to be counted. Rows whose number a file states are added to `count`.
    pub fn next_uncounted(&mut self, count: &mut u64) -> Result<Option<QueryJob>, Error> {
        Ok(self.0.next_uncounted(count)?.map(QueryJob))
    }
}

/// A run of whole rows from a [`QueryInput`].
pub(crate) struct QueryJob(Job<TableContent<QueryDecoder>>);

impl QueryJob {
    pub fn input_name(&self) -> &str {
        self.0.input_name()
    }

    /// The file, from whose folder the rows name their maps.
    pub fn input_path(&self) -> &Path {
        self.0.input_path()
    }

    pub fn input_bytes(&self) -> u64 {
        self.0.piece.weight
    }

    pub fn read(&self, set: InstructionSet) -> Result<QueryRows, Error> {
        let rows = self.0.piece.content.decoder.read(self.0.rows(), set);
        self.0.check_intact().map(|()| rows)
    }

    /// The kept columns, with a row for each query.
    pub fn kept(&self) -> Result<Vec<ArrayRef>, Error> {
        self.0.piece.content.kept(&self.0)
    }

    /// The offset of each row. Rows seldom need one, so they are found only then.
    pub fn offsets(&self) -> Vec<usize> {
        let mut rows = self.0.rows();
        std::iter::from_fn(|| rows.read().is_some().then(|| rows.offset())).collect()
    }

    pub fn problem_at(&self, offset: usize, cause: Cause) -> Problem {
        self.0.problem_at(offset, cause)
    }
}
