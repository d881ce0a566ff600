//! What is asked of a table when it is opened, and what comes back.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use arrow_array::Array;
use arrow_schema::{ArrowError, Field, FieldRef, Schema};
use npyz::DType;

use super::column::Column;
use super::kept;
use super::names::{Key, Keys, RecordKind};
use super::rows::Rows;
use crate::read::fault::unusable;
use crate::read::options::ReadOptions;
use crate::read::source::{Piece, Source};

#[derive(Clone, Copy)]
pub(in crate::read) struct Request<'a> {
    pub kind: &'static RecordKind,
    pub options: &'a ReadOptions,
}

/// An open file that has a record in each row.
pub(in crate::read) struct Table {
    pub source: Box<dyn Source<Rows>>,
    /// A copy of the first rows. The last may be cut off.
    pub head: Piece<Rows>,
    /// The columns that there are. In JSON, later records may have others.
    pub keys: Keys,
    pub kept: Vec<FieldRef>,
    pub style: Style,
}

/// What else is known of a table, and changes what its rows mean.
#[derive(Clone, PartialEq)]
pub(in crate::read) enum Style {
    Named,
    /// The columns are known by their order alone.
    Headerless,
    /// Some scenarios have 0 for every length, and so state none.
    Scenario {
        has_lengths: bool,
    },
    /// numpy's arrays, in which short rows are padded.
    Arrays,
    /// Arrays whose grids are HRM's tokens.
    Tokens,
    /// One array of records of this type.
    Records(DType),
}

/// The columns of an Arrow schema that are to be decoded.
pub(super) struct Selection {
    pub read: Vec<(Key, usize)>,
    pub kept: Vec<usize>,
    /// For each column of the schema, the width of its matrices if it is a tensor.
    widths: Vec<Option<usize>>,
    kept_fields: Vec<FieldRef>,
}

impl Request<'_> {
    pub(super) fn select(self, schema: &Schema) -> io::Result<Selection> {
        let names: Vec<_> = schema.fields().iter().map(|field| field.name().clone()).collect();
        let keys = self.kind.named_columns(&names).or_else(|| self.kind.numbered_columns(&names));
        let keys = keys.ok_or_else(|| self.lacks_columns(&names))?;
        let kept = kept::find(&self.options.keep, &names)?;
        let field = |(name, &column): (&String, &usize)| kept::field(name, schema.field(column).data_type());
        Ok(Selection {
            read: keys.into_iter().zip(0..).filter_map(|(key, column)| Some((key?, column))).collect(),
            kept_fields: self.options.keep.iter().zip(&kept).map(field).collect(),
            kept,
            widths: schema.fields().iter().map(|field| tensor_width(field)).collect(),
        })
    }

    pub(super) fn lacks_columns(self, names: &[String]) -> io::Error {
        unusable(format_args!("{}; the file has {:?}", self.kind.advice, &names[..names.len().min(8)]))
    }
}

impl Selection {
    /// Those that are read, and then those that are kept.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.read.iter().map(|&(_, column)| column).chain(self.kept.iter().copied())
    }

    /// A view of some rows of one of the columns that are read.
    pub fn view(&self, column: usize, array: &dyn Array) -> Result<Column, ArrowError> {
        let view = Column::of(array)?;
        Ok(if let Some(width) = self.widths[column] { view.in_rows_of(width) } else { view })
    }

    pub fn table(&self, source: Box<dyn Source<Rows>>, head: Piece<Rows>) -> Table {
        let keys = self.read.iter().map(|&(key, _)| key).collect();
        Table { source, head, keys, kept: self.kept_fields.clone(), style: Style::Named }
    }
}

/// Arrow's tensors are flat lists, with their shape in the field's metadata.
fn tensor_width(field: &Field) -> Option<usize> {
    field.extension_type_name().filter(|&name| name == "arrow.fixed_shape_tensor")?;
    let metadata: serde_json::Value = serde_json::from_str(field.extension_type_metadata()?).ok()?;
    let is_in_order = metadata["permutation"].is_null() || metadata["permutation"] == serde_json::json!([0, 1]);
    let [_, width] = &metadata["shape"].as_array().filter(|_| is_in_order)?[..] else { return None };
    width.as_u64()?.try_into().ok()
}

/// Runs a decoder of Arrow's. They panic on some damaged files, which is a failure of the input like any other.
pub(super) fn decode_safely<T, E: Display>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let damaged = |cause: &dyn Display| format!("the file is damaged or cut off; copy or write it again ({cause})");
    let decoded = catch_unwind(AssertUnwindSafe(decode)).map_err(|_| damaged(&"its decoder failed"))?;
    decoded.map_err(|error| damaged(&error))
}
