//! Reading the rows of one job, in any format.

use std::sync::{Arc, LazyLock};
use std::{io, iter};

use arrow_array::ArrayRef;

use super::delimited::{Delimited, Splitter};
use super::json::Json;
use super::names::Key;
use super::row::{Columns, Fields, Row};
use crate::error::Cause;
use crate::read::fault::{Fault, unusable};
use crate::read::json::Cursor;
use crate::read::source::Piece;

/// How the rows of a piece are written.
pub(in crate::read) enum Rows {
    Delimited(Arc<Delimited>),
    Json(Arc<Json>),
    Binary(LazyRows),
}

/// Rows of a binary table. They are decoded by the thread that first reads them, and not at all if none does.
pub(in crate::read) struct LazyRows(Box<LazyLock<Result<Decoded, String>, Decode>>);

type Decode = Box<dyn FnOnce() -> Result<Decoded, String> + Send>;

#[derive(Default)]
pub(super) struct Decoded {
    pub columns: Columns,
    pub kept: Vec<ArrayRef>,
}

impl Rows {
    pub(super) fn binary(decode: impl FnOnce() -> Result<Decoded, String> + Send + 'static) -> Self {
        Self::Binary(LazyRows(Box::new(LazyLock::new(Box::new(decode)))))
    }

    /// Fails if the rows have been read, and could not be decoded.
    pub fn check_decoded(&self) -> io::Result<()> {
        match self {
            Self::Binary(LazyRows(block)) if let Some(Err(cause)) = LazyLock::get(block) => Err(unusable(cause)),
            _ => Ok(()),
        }
    }

    /// A reader of the rows of `piece`, whose content these are.
    pub fn reader<'a, C>(&'a self, piece: &'a Piece<C>) -> RowReader<'a> {
        let (text, count) = (piece.text.load(), piece.rows.as_ref().map_or(0, |rows| (rows.end - rows.start) as usize));
        let (syntax, end) = match self {
            Self::Delimited(delimited) => {
                (Syntax::Delimited(delimited, Splitter::new(delimited.delimiter)), text.len())
            }
            Self::Json(json) => (Syntax::Json(json), text.len()),
            Self::Binary(LazyRows(block)) => (Syntax::Binary(LazyLock::force(block).as_ref()), count),
        };
        RowReader { syntax, text, fields: Fields::default(), start: 0, at: 0, end }
    }
}

pub(in crate::read) struct RowReader<'a> {
    syntax: Syntax<'a>,
    pub text: &'a [u8],
    fields: Fields,
    /// The offsets of the last row, of the next, and of the end.
    start: usize,
    pub at: usize,
    pub end: usize,
}

enum Syntax<'a> {
    Delimited(&'a Delimited, Splitter),
    Json(&'a Json),
    Binary(Result<&'a Decoded, &'a String>),
}

impl<'a> RowReader<'a> {
    /// The next row or what is wrong with it, or nothing at the end.
    #[inline]
    pub fn read(&mut self) -> Option<Result<Row<'_>, Fault>> {
        self.read_with(|_, _| Ok(false))
    }

    /// As [`Self::read`], where `in_place` may read a value of JSON as it is passed, and returns whether it did.
    #[inline(always)]
    pub fn read_with(
        &mut self,
        mut in_place: impl FnMut(Key, &mut Cursor) -> Result<bool, Fault>,
    ) -> Option<Result<Row<'_>, Fault>> {
        let read = loop {
            if let Syntax::Json(json) = self.syntax {
                self.at = json.skip_gap(self.text, self.at);
            }
            if self.at == self.end {
                return None;
            }
            self.start = self.at;
            match &mut self.syntax {
                Syntax::Delimited(delimited, splitter) => {
                    if let Some(read) = delimited.read(self.text, &mut self.at, splitter, &mut self.fields) {
                        break read;
                    }
                }
                Syntax::Json(json) => break json.read(self.text, &mut self.at, &mut self.fields, &mut in_place),
                Syntax::Binary(decoded) => {
                    self.at += 1;
                    break decoded.map(drop).map_err(|cause| Cause::other(cause.as_str()).at(self.start));
                }
            }
        };
        Some(read.map(|()| self.last_row()))
    }

    /// The number of rows that are left. Those of JSON are not taken apart.
    pub fn count(mut self) -> u64 {
        let Syntax::Json(json) = self.syntax else { return iter::from_fn(|| self.read().map(drop)).count() as u64 };
        let start_from = |at| Some(json.skip_gap(self.text, at)).filter(|&start| start < self.end);
        iter::successors(start_from(self.at), |&start| start_from(json.record_end(self.text, start))).count() as u64
    }

    /// Moves past the next row of a binary table, and returns its index in the job.
    #[inline(always)]
    pub fn next_index(&mut self) -> Option<usize> {
        (self.at < self.end).then(|| {
            (self.start, self.at) = (self.at, self.at + 1);
            self.start
        })
    }

    /// As much of the last row as could be read.
    #[inline(always)]
    pub fn last_row(&self) -> Row<'_> {
        match self.columns() {
            Some(columns) => Row::Binary { columns, index: self.start },
            None => Row::Text { text: self.text, fields: &self.fields, start: self.start },
        }
    }

    /// Where in the job the last row began.
    #[inline]
    pub fn offset(&self) -> usize {
        self.start
    }

    /// The columns of all the rows, if the table is binary.
    #[inline(always)]
    pub fn columns(&self) -> Option<&'a Columns> {
        if let Syntax::Binary(Ok(decoded)) = self.syntax { Some(&decoded.columns) } else { None }
    }

    /// The kept columns of all the rows, if the table is binary.
    pub(super) fn kept_arrays(&self) -> Option<io::Result<Vec<ArrayRef>>> {
        let Syntax::Binary(decoded) = self.syntax else { return None };
        Some(decoded.map(|decoded| decoded.kept.clone()).map_err(unusable))
    }

    /// The text of the last row in a kept column, and its first byte in the input.
    pub(super) fn kept_text(&self, kept: usize) -> Option<(&[u8], u8)> {
        let column = if let Syntax::Delimited(delimited, _) = self.syntax { delimited.kept[kept] } else { kept };
        let span = *self.fields.spans.get(column).filter(|span| !span.is_empty())?;
        Some((self.fields.get(self.text, span), self.text[span.offset()]))
    }
}
