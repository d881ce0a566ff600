//! The jobs of one table, which may be in many files.

use std::io;
use std::path::Path;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::FieldRef;

use super::kept;
use super::names::{Keys, RecordKind};
use super::request::{Request, Style, Table};
use super::rows::{RowReader, Rows};
use crate::error::Error;
use crate::read::fault::{Fault, unusable};
use crate::read::options::ReadOptions;
use crate::read::source::{self, Chunks, Job, Jobs, Opener, Portion, Source};

/// Opens the files of a table in turn. The first decides the types of the kept columns.
pub(in crate::read) struct TableOpener<D> {
    kind: &'static RecordKind,
    options: ReadOptions,
    /// Works out what the reader of a file's rows must know, from their start.
    decoder_for: fn(&mut Table, &ReadOptions) -> io::Result<D>,
    pub first: Option<FirstFile>,
}

pub(in crate::read) struct FirstFile {
    pub keys: Keys,
    pub style: Style,
    kept: Arc<[FieldRef]>,
}

/// What a job of a table holds.
pub(in crate::read) struct TableContent<D> {
    pub rows: Rows,
    pub decoder: Arc<D>,
    kept: Arc<[FieldRef]>,
}

impl<D: Send + Sync + 'static> TableOpener<D> {
    pub fn new(request: Request, decoder_for: fn(&mut Table, &ReadOptions) -> io::Result<D>) -> Self {
        let Request { kind, options } = request;
        Self { kind, options: options.clone(), decoder_for, first: None }
    }

    /// The jobs of a portion of `paths`. The first file is opened at once.
    pub fn jobs(self, paths: &[impl AsRef<Path>], portion: Portion) -> Result<Jobs<Self>, Error> {
        let job_bytes = self.options.job_bytes;
        Jobs::of(paths, portion, self, job_bytes)?.open_first()
    }

    pub fn request(&self) -> Request<'_> {
        Request { kind: self.kind, options: &self.options }
    }

    pub fn kept_fields(&self) -> &[FieldRef] {
        self.first.as_ref().map_or(&[], |first| &first.kept)
    }

    /// The pieces of a table that has been opened for this opener's [request](Self::request).
    pub fn pieces(&mut self, mut table: Table) -> io::Result<Box<dyn Source<TableContent<D>>>> {
        let decoder = Arc::new((self.decoder_for)(&mut table, &self.options)?);
        let Table { source, keys, kept, style, .. } = table;
        // A file that was split by lines has its header in the first part only, and that may put x first.
        if style == Style::Headerless && self.first.as_ref().is_some_and(|first| first.style != style) {
            return Err(unusable("the first part has a header, but this one has none; give each part the header"));
        }
        let kept = Arc::clone(&self.first.get_or_insert_with(|| FirstFile { keys, style, kept: kept.into() }).kept);
        Ok(source::map(source, move |rows| TableContent {
            rows,
            decoder: Arc::clone(&decoder),
            kept: Arc::clone(&kept),
        }))
    }
}

impl<D: Send + Sync + 'static> Opener for TableOpener<D> {
    type Content = TableContent<D>;

    fn open(&mut self, chunks: Chunks, _: &Path) -> io::Result<Box<dyn Source<Self::Content>>> {
        self.pieces(Table::open(chunks, self.request())?)
    }
}

impl<D> TableContent<D> {
    /// The kept columns of `job`, whose content this is, with a row for each record.
    pub fn kept<C>(&self, job: &Job<C>) -> Result<Vec<ArrayRef>, Error> {
        if self.kept.is_empty() {
            return Ok(Vec::new());
        }
        job.check(kept::read(self.rows.reader(&job.piece), &self.kept))
    }
}

impl<D> Job<TableContent<D>> {
    pub fn rows(&self) -> RowReader<'_> {
        self.piece.content.rows.reader(&self.piece)
    }

    /// The failure of a run that needs every row to be right.
    pub fn failure(&self, Fault { offset, cause }: Fault) -> Error {
        self.check_intact().err().unwrap_or_else(|| self.problem_at(offset, cause).into())
    }

    /// Fails if the rows that have been read may not be the file's.
    pub fn check_intact(&self) -> Result<(), Error> {
        self.check(self.piece.content.rows.check_decoded())
    }
}
