//! One row of a table of any format, whose values are asked for by [`Key`].

use std::ops::Range;

use super::column::{Column, Value};
use super::names::{Key, Keys};

use crate::error::Cause;
use crate::grid::Point;
use crate::read::fault::Fault;
use crate::read::values::whole;

/// The columns of some rows of a binary table. Two may have one key, if each row uses only one of them.
#[derive(Default)]
pub(in crate::read) struct Columns {
    pub keys: Keys,
    by_key: [Vec<Column>; Key::COUNT],
}

impl Columns {
    pub fn push(&mut self, key: Key, column: Column) {
        self.keys.add(key);
        self.by_key[key as usize].push(column);
    }

    /// The column of `key`, if there is just one.
    #[inline]
    pub fn only(&self, key: Key) -> Option<&Column> {
        if let [column] = &self.by_key[key as usize][..] { Some(column) } else { None }
    }

    /// The column of `key` all at once, if each of its `count` rows is `length` whole numbers.
    pub fn whole_numbers(&self, key: Key, length: usize, count: usize) -> Option<Vec<u32>> {
        let (element, items, _) = self.only(key)?.as_table().filter(|table| table.2 == length)?;
        element.whole_numbers(items.get(..count * length * element.bytes)?)
    }

    /// The point under `key` in each of `count` rows, if every row has one and it is right.
    pub fn points(&self, key: Key, count: usize) -> Option<Vec<Point>> {
        let [rows, cols] = key.axes()?;
        if !self.keys.has(rows) {
            let pairs = self.whole_numbers(key, 2, count)?;
            return Some(pairs.as_chunks().0.iter().map(|&[row, col]| Point::new(row, col)).collect());
        }
        let (rows, cols) = (self.whole_numbers(rows, 1, count)?, self.whole_numbers(cols, 1, count)?);
        Some(rows.iter().zip(&cols).map(|(&row, &col)| Point::new(row, col)).collect())
    }
}

/// Where a field of a text is.
#[derive(Clone, Copy, Default)]
pub(super) struct FieldSpan {
    /// In the job's text, or in [`Fields::unescaped`].
    start: usize,
    end: usize,
    is_unescaped: bool,
    /// Where the field starts in the job's text.
    offset: usize,
}

impl FieldSpan {
    #[inline]
    pub fn of_text(range: Range<usize>, offset: usize) -> Self {
        Self { start: range.start, end: range.end, is_unescaped: false, offset }
    }

    pub fn of_unescaped(range: Range<usize>, offset: usize) -> Self {
        Self { is_unescaped: true, ..Self::of_text(range, offset) }
    }

    /// The `length` bytes of the field from `skipped` on.
    pub fn part(self, skipped: usize, length: usize) -> Self {
        Self { start: self.start + skipped, end: self.start + skipped + length, ..self }
    }

    pub fn offset(self) -> usize {
        self.offset
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The fields of one row of CSV or JSON. The buffers are used again for each row.
#[derive(Default)]
pub(in crate::read) struct Fields {
    /// In CSV every field, and in JSON those that are kept.
    pub(super) spans: Vec<FieldSpan>,
    pub(super) unescaped: Vec<u8>,
    by_key: [FieldSpan; Key::COUNT],
    keys: Keys,
    /// The keys that the row gives twice, with different values.
    conflicts: Keys,
}

impl Fields {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.spans.clear();
        self.unescaped.clear();
        (self.keys, self.conflicts) = Default::default();
    }

    #[inline]
    pub(super) fn get<'a>(&'a self, text: &'a [u8], span: FieldSpan) -> &'a [u8] {
        &(if span.is_unescaped { &self.unescaped } else { text })[span.start..span.end]
    }

    #[inline]
    pub(super) fn set(&mut self, text: &[u8], key: Key, span: FieldSpan) {
        let earlier = self.by_key[key as usize];
        if self.keys.has(key) && !earlier.is_empty() {
            if span.is_empty() || self.get(text, earlier) == self.get(text, span) {
                return;
            }
            self.conflicts.add(key);
        }
        self.keys.add(key);
        self.by_key[key as usize] = span;
    }
}

#[derive(Clone, Copy)]
pub(in crate::read) enum Row<'a> {
    Text { text: &'a [u8], fields: &'a Fields, start: usize },
    Binary { columns: &'a Columns, index: usize },
}

impl<'a> Row<'a> {
    /// The keys that the row has a column for, whether or not it has a value there.
    #[inline]
    pub fn keys(self) -> Keys {
        match self {
            Self::Text { fields, .. } => fields.keys,
            Self::Binary { columns, .. } => columns.keys,
        }
    }

    #[inline(always)]
    pub fn get(self, key: Key) -> Result<Value<'a>, Fault> {
        match self {
            _ if !self.keys().has(key) => Ok(Value::Missing),
            Self::Text { fields, .. } if fields.conflicts.has(key) => Err(self.conflict(key)),
            Self::Text { text, fields, .. } => {
                Ok(Value::text_or_missing(fields.get(text, fields.by_key[key as usize])))
            }
            Self::Binary { columns, index } => match &columns.by_key[key as usize][..] {
                [column] => Ok(column.get(index)),
                several => self.agreed(key, several.iter().map(|column| column.get(index))),
            },
        }
    }

    #[inline(never)]
    fn agreed(self, key: Key, values: impl Iterator<Item = Value<'a>>) -> Result<Value<'a>, Fault> {
        let mut given = values.filter(|value| !value.is_missing());
        let first = given.next().unwrap_or(Value::Missing);
        if given.all(|value| value.text() == first.text()) { Ok(first) } else { Err(self.conflict(key)) }
    }

    #[cold]
    fn conflict(self, key: Key) -> Fault {
        self.fault(key, Cause::other(format!("a second key for the {} in one record; keep one", key.name())))
    }

    /// Where in its job the row starts.
    #[inline]
    pub fn offset(self) -> usize {
        match self {
            Self::Text { start, .. } => start,
            Self::Binary { index, .. } => index,
        }
    }

    /// A fault in the value of `key`.
    #[cold]
    pub fn fault(self, key: Key, cause: Cause) -> Fault {
        match self {
            Self::Text { fields, .. } if fields.keys.has(key) => cause.at(fields.by_key[key as usize].offset),
            _ => cause.at(self.offset()),
        }
    }

    /// Reads the value of `key` with `read`.
    #[inline(always)]
    pub fn read<T>(self, key: Key, read: impl FnOnce(Value<'a>) -> Result<T, Cause>) -> Result<T, Fault> {
        read(self.get(key)?).map_err(|cause| self.fault(key, cause))
    }

    /// A value that must be a whole number from 0.
    #[inline]
    pub fn whole<T: TryFrom<u64>>(self, key: Key) -> Result<T, Fault> {
        self.read(key, |value| value.whole().ok_or_else(|| not_whole(key, value)))
    }

    /// Calls `visit` with each point under `key`, or with the one that is given by its axes.
    #[inline]
    pub fn each_point(self, key: Key, mut visit: impl FnMut([f64; 2]) -> Result<(), Cause>) -> Result<(), Fault> {
        let Some(axes) = self.axes_given(key)? else { return self.read(key, |value| value.each_point(&mut visit)) };
        let number = |key| self.read(key, |value| value.number().ok_or_else(|| not_whole(key, value)));
        visit([number(axes[0])?, number(axes[1])?]).map_err(|cause| self.fault(axes[0], cause))
    }

    /// The one point that must be under `key`, or be given by its axes.
    #[inline]
    pub fn point(self, key: Key) -> Result<Point, Fault> {
        if let Some([row, col]) = self.axes_given(key)?.or(key.axes().filter(|_| !self.keys().has(key))) {
            return Ok(Point::new(self.whole(row)?, self.whole(col)?));
        }
        let (mut point, mut count) = (None, 0);
        self.each_point(key, |[row, col]| {
            (point, count) = (whole(row).zip(whole(col)), count + 1);
            Ok(())
        })?;
        let point = point.filter(|_| count == 1).ok_or_else(|| self.fault(key, Cause::NotAPoint))?;
        Ok(Point::new(point.0, point.1))
    }

    #[inline]
    fn axes_given(self, key: Key) -> Result<Option<[Key; 2]>, Fault> {
        let Some(axes) = key.axes().filter(|axes| Keys::of(axes).is_within(self.keys())) else { return Ok(None) };
        Ok((!self.get(axes[0])?.is_missing() || !self.get(axes[1])?.is_missing()).then_some(axes))
    }

    /// Appends the row's name.
    #[inline]
    pub fn push_name(self, out: &mut String) -> Result<(), Fault> {
        let value = self.get(Key::Name)?;
        if !value.is_missing() {
            out.push_str(&String::from_utf8_lossy(&value.text()));
        }
        Ok(())
    }
}

#[cold]
fn not_whole(key: Key, value: Value) -> Cause {
    Cause::other(match value {
        Value::Missing => format!("{} is missing; give every column", key.name()),
        _ => format!("{} is {}; give a whole number, counted from 0", key.name(), value.quoted()),
    })
}
