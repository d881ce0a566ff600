//! The formats of tables, and which one a file's name asks for.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use arrow_array::{ArrayRef, RecordBatch};

use crate::error::{Error, message};
use crate::keyword::{Keyword, keywords};
use crate::table::{NamedArray, table_of};

keywords! {
    /// A way to store a table. Each is named for its extension.
    #[non_exhaustive]
    pub enum TableFormat {
        /// Comma-separated values, with a header
        Csv = "csv",
        /// A JSON object on each line
        Jsonl = "jsonl",
        /// Compressed, typed columns
        Parquet = "parquet",
        /// An Arrow IPC file, which is also Feather
        Arrow = "arrow",
        /// A numpy array for each column
        Npz = "npz",
        /// One column of numbers, as a numpy array
        Npy = "npy",
    }
}

keywords! {
    /// A way to compress text. Each is named for its extension.
    #[non_exhaustive]
    pub enum Compression {
        /// gzip
        Gzip = "gz",
        /// Zstandard
        Zstd = "zst",
    }
}

impl TableFormat {
    /// Whether it holds arrays of any shape.
    pub(crate) fn is_numpy(self) -> bool {
        matches!(self, Self::Npz | Self::Npy)
    }
}

impl Compression {
    /// The compression that `path` ends in, and what is left of the path without it.
    pub(super) fn split_off(path: &Path) -> (Option<Self>, &Path) {
        let compression = path.extension().and_then(|extension| extension.to_str()?.parse().ok());
        (compression, compression.and(path.file_stem()).map_or(path, Path::new))
    }

    /// `text` as a stream of its own. Both formats let a file be many streams, so threads need not share one.
    pub(super) fn compress(self, text: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
                encoder.write_all(text)?;
                encoder.finish()
            }
            Self::Zstd => zstd::bulk::compress(text, zstd::DEFAULT_COMPRESSION_LEVEL),
        }
    }
}

/// A [`TableFormat`], compressed or not. As text it is an extension, such as `parquet` or `csv.gz`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputFormat {
    /// Nothing for [bytes that are written as they are](verbatim).
    pub(super) table: Option<TableFormat>,
    pub(super) compression: Option<Compression>,
}

const CHOICES: &str = "csv, jsonl, parquet, arrow, npz or npy; .gz or .zst may follow csv and jsonl";

impl OutputFormat {
    /// The format that is `named`, or else the one that the extension of `path` names. Without either it is CSV.
    pub fn choose(path: Option<&Path>, named: Option<Self>) -> Result<Self, Error> {
        let (compression, rest) = path.map_or((None, Path::new("")), Compression::split_off);
        let table = match (named, rest.extension().map(|extension| extension.to_string_lossy())) {
            (Some(named), _) => named.table,
            (None, Some(extension)) if !extension.eq_ignore_ascii_case("txt") => extension.parse().ok(),
            (None, _) => Some(TableFormat::Csv),
        };
        let compression = named.and_then(|named| named.compression).or(compression);
        table.and_then(|table| Self::new(table, compression)).ok_or_else(|| {
            let name = path.unwrap_or(rest).display();
            Error::Usage(message! { "{name}: cannot write this format; give " [Format] " or an extension: {CHOICES}" })
        })
    }

    /// The format, without its compression. Verbatim bytes are lines of text, like CSV.
    pub(crate) fn table(self) -> TableFormat {
        self.table.unwrap_or(TableFormat::Csv)
    }

    /// Nothing if the format is one that cannot be compressed.
    pub fn new(table: TableFormat, compression: Option<Compression>) -> Option<Self> {
        Some(Self { table: Some(table), compression }).filter(|format| format.is_text() || compression.is_none())
    }

    pub(super) fn verbatim(compression: Option<Compression>) -> Self {
        Self { table: None, compression }
    }

    /// Whether it is lines of text, before any compression.
    pub fn is_text(self) -> bool {
        matches!(self.table, None | Some(TableFormat::Csv | TableFormat::Jsonl))
    }

    /// Whether a terminal can show it.
    pub fn is_plain_text(self) -> bool {
        self.is_text() && self.compression.is_none()
    }
}

/// The `bytes` of a file that has no columns, such as drawn mazes, as a table for [`OutputFormat::verbatim`].
pub(super) fn verbatim(bytes: ArrayRef) -> RecordBatch {
    table_of([NamedArray::new("bytes", bytes)])
}

impl From<TableFormat> for OutputFormat {
    fn from(table: TableFormat) -> Self {
        Self { table: Some(table), compression: None }
    }
}

impl FromStr for OutputFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (compression, table) = Compression::split_off(text.as_ref());
        let table = table.to_str().and_then(|table| table.parse().ok());
        table.and_then(|table| Self::new(table, compression)).ok_or_else(|| format!("use {CHOICES}"))
    }
}

impl fmt::Display for OutputFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.table.map_or("txt", Keyword::word))?;
        self.compression.map_or(Ok(()), |compression| write!(f, ".{compression}"))
    }
}
