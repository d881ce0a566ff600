//! Arrays with their names, and what the text formats must know about them beyond their types.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema};

use crate::error::{Error, message};
use crate::keyword::keywords;

const STYLE_KEY: &str = "mazemill:style";
const SPREAD_KEY: &str = "mazemill:spread";

keywords! {
    /// How a column is written, where its type does not say. It travels in the column's metadata.
    #[non_exhaustive]
    pub enum Style {
        /// As its type says.
        Plain = "plain",
        /// Floats have six decimals in text, except for -1.
        Distance = "distance",
        /// Floats have a decimal point in text, even where they are whole.
        Real = "real",
        /// An array fills each list with -1 to the length of the longest.
        Padded = "padded",
        /// Each text is JSON already, such as a number or a list.
        Literal = "literal",
        /// JSON leaves out a text that is empty.
        Sparse = "sparse",
        /// A user's own column: no number may stand in for a missing value, and text such as `-1.5` is a number.
        Kept = "kept",
    }
}

impl Style {
    /// The style of a column.
    pub fn of(field: &Field) -> Self {
        field.metadata().get(STYLE_KEY).and_then(|word| word.parse().ok()).unwrap_or(Self::Plain)
    }
}

/// One column of a table that is being made.
pub struct NamedArray {
    field: Field,
    array: ArrayRef,
}

impl NamedArray {
    /// A column that has no nulls in any batch.
    pub fn new(name: impl Into<String>, array: ArrayRef) -> Self {
        Self { field: Field::new(name, array.data_type().clone(), false), array }
    }

    /// One of the user's own columns, from an input.
    pub(crate) fn kept(field: &Field, array: ArrayRef) -> Self {
        Self::new(field.name(), array).nullable().styled(Style::Kept)
    }

    /// Allows nulls.
    #[must_use]
    pub fn nullable(mut self) -> Self {
        self.field.set_nullable(true);
        self
    }

    /// Says how to write it.
    #[must_use]
    pub fn styled(self, style: Style) -> Self {
        self.noting(STYLE_KEY, style.to_string())
    }

    /// Gives each item of a list of fixed size its own field in CSV, under these names.
    #[must_use]
    pub fn spread(self, names: &[String]) -> Self {
        self.noting(SPREAD_KEY, serde_json::Value::from(names).to_string())
    }

    fn noting(mut self, key: &str, value: String) -> Self {
        self.field.metadata_mut().insert(key.to_owned(), value);
        self
    }
}

/// The names of a column that is [spread](NamedArray::spread), as a JSON list.
pub(crate) fn spread_names(field: &Field) -> Option<&str> {
    field.metadata().get(SPREAD_KEY).map(String::as_str)
}

/// Fails unless the names that a user chose can be those of a table.
pub(crate) fn check_names(names: impl IntoIterator<Item = String>) -> Result<(), Error> {
    let names = Vec::from_iter(names);
    match names.iter().enumerate().find(|&(index, name)| names[..index].contains(name)) {
        Some((_, name)) => Err(Error::Usage(message! {
            "the results would have two columns called {name:?}; name it only once in " [Columns] " and " [Keep]
        })),
        None if names.is_empty() => Err(Error::Usage(message! { "the results have no column; give " [Columns] })),
        None => Ok(()),
    }
}

/// A table of `columns`.
///
/// # Panics
///
/// If there are none, if their lengths differ, or if one has nulls that it does not allow.
pub fn table_of(columns: impl IntoIterator<Item = NamedArray>) -> RecordBatch {
    let (fields, arrays): (Vec<_>, _) = columns.into_iter().map(|column| (column.field, column.array)).unzip();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays).expect("the columns make a table")
}
