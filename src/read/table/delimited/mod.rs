//! The one reader of delimited text: CSV and its relatives, for every kind of record.

mod header;
mod split;

pub(in crate::read) use self::header::is_scenario;
pub(super) use self::header::{Header, Strictness};
pub(super) use self::split::Splitter;
use super::names::{Key, Keys};
use super::row::{FieldSpan, Fields};
use crate::error::Cause;
use crate::read::fault::Fault;

/// A row may end before the last columns, if they are ones that it can do without.
const OPTIONAL: Keys = Keys::of(&[Key::Name, Key::Distance, Key::Rules]);

/// How the rows of one file are written.
pub(in crate::read) struct Delimited {
    pub delimiter: u8,
    /// What each column holds.
    pub keys: Vec<Option<Key>>,
    /// The columns that are kept.
    pub(super) kept: Vec<usize>,
    /// Whether a quoted field may hold a line break. No number does, so a table of numbers is cut at any line.
    has_text: bool,
    /// Whether a row of empty fields is a record, as it is where it claims that there is no path.
    has_empty_records: bool,
    is_padded: bool,
    least_fields: usize,
}

impl Delimited {
    pub(super) fn new(header: Header, kept: Vec<usize>) -> Self {
        use Key::{
            Actions, Col, Directions, Distance, Id, Path, Row, SourceCol, SourceRow, TargetCol, TargetRow, Text,
        };

        let Header { delimiter, keys, .. } = header;
        let is_number = |key: &Option<Key>| {
            matches!(key, Some(SourceRow | SourceCol | TargetRow | TargetCol | Row | Col | Distance | Id))
        };
        let is_needed = |key: &Option<Key>| key.is_some_and(|key| !OPTIONAL.has(key));
        Self {
            has_text: !header.is_scenario && !keys.iter().all(is_number),
            has_empty_records: !keys.contains(&Some(Id))
                && keys.iter().any(|key| matches!(key, Some(Directions | Path | Text | Actions))),
            least_fields: keys.iter().rposition(is_needed).map_or(0, |last| last + 1),
            is_padded: header.is_padded,
            delimiter,
            keys,
            kept,
        }
    }

    /// The end of the first row that ends at or after `from`. `is_all` says that the input ends with `text`.
    pub(super) fn job_end(&self, text: &[u8], from: usize, is_all: bool) -> Result<Option<usize>, Fault> {
        split::row_end(text, from, self.has_text.then_some(self.delimiter), is_all)
    }

    /// Splits the row at `at` and moves past it. Gives nothing if it is no record, as a blank line is not.
    #[inline]
    pub(super) fn read(
        &self,
        text: &[u8],
        at: &mut usize,
        splitter: &mut Splitter,
        fields: &mut Fields,
    ) -> Option<Result<(), Fault>> {
        let start = *at;
        *at = splitter.split(text, start, self.has_text, fields);
        let is_blank = |span: &FieldSpan| fields.get(text, *span).trim_ascii().is_empty();
        let filled = fields.spans.iter().rposition(|span| !is_blank(span)).map_or(0, |last| last + 1);
        let is_gap = filled == 0 && (!self.has_empty_records || text[start..*at].trim_ascii().is_empty());
        if is_gap || text[start..].starts_with(b"```") {
            return None;
        }
        for (column, key) in self.keys.iter().enumerate() {
            if let Some(key) = *key {
                let span = fields.spans.get(column).copied().unwrap_or(FieldSpan::of_text(0..0, start));
                fields.set(
                    text,
                    key,
                    if key == Key::Name { split::without_guard(text, fields, span, self.is_padded) } else { span },
                );
            }
        }
        let (found, columns) = (fields.spans.len(), self.keys.len());
        let advice = match () {
            () if filled > columns => "remove the rest, or quote any field that holds the delimiter",
            () if found < self.least_fields => "give every column",
            () => return Some(Ok(())),
        };
        let found = found.min(filled.max(columns));
        Some(Err(
            Cause::other(format!("this row has {found} fields, but there are {columns} columns; {advice}")).at(start)
        ))
    }
}
