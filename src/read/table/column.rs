//! A view of a binary column, and of one value in it. Arrow's many types and numpy's come down to four shapes.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, BinaryViewArray};
use arrow_buffer::{Buffer, NullBuffer};
use arrow_cast::cast;
use arrow_schema::{ArrowError, DataType};

use super::element::{Class, Element};

pub(in crate::read) struct Column {
    shape: Shape,
    nulls: Option<NullBuffer>,
}

pub(super) enum Shape {
    Numbers(Element, Buffer),
    Texts(BinaryViewArray),
    Lists(Lengths, Box<Column>),
    Records(Vec<(String, Column)>),
}

pub(super) enum Lengths {
    Equal(usize),
    /// Where each list starts among the items, and where the last one ends.
    Offsets(Vec<usize>),
}

/// One field of one row, in a table of any format.
#[derive(Clone, Copy)]
pub(in crate::read) enum Value<'a> {
    /// A null, a NaN, an empty field, or no such column.
    Missing,
    /// In CSV and JSON, a number or a list is text too.
    Text(&'a [u8]),
    Number(Element, &'a [u8]),
    List(List<'a>),
    Record(&'a [(String, Column)], usize),
}

#[derive(Clone, Copy)]
pub(in crate::read) struct List<'a> {
    items: &'a Column,
    start: usize,
    pub len: usize,
}

impl From<Shape> for Column {
    fn from(shape: Shape) -> Self {
        Self { shape, nulls: None }
    }
}

impl Column {
    pub fn of(array: &dyn Array) -> Result<Self, ArrowError> {
        let converted = |to: &DataType| Self::of(&cast(array, to)?);
        let shape = match array.data_type() {
            DataType::BinaryView => Shape::Texts(array.as_binary_view().clone()),
            DataType::Utf8View => Shape::Texts(array.as_string_view().clone().to_binary_view()),
            DataType::Binary | DataType::LargeBinary | DataType::FixedSizeBinary(_) => {
                return converted(&DataType::BinaryView);
            }
            DataType::Boolean | DataType::Null => return converted(&DataType::UInt8),
            // Views share a dictionary's strings, however many rows repeat them.
            DataType::Dictionary(_, values) if values.is_string() => return converted(&DataType::Utf8View),
            DataType::Dictionary(_, values) if values.is_binary() => return converted(&DataType::BinaryView),
            DataType::Dictionary(_, values) => return converted(values),
            DataType::List(_) => {
                let lists = array.as_list::<i32>();
                Self::lists(lists.offsets().iter().map(|&offset| offset as usize).collect(), lists.values())?
            }
            DataType::LargeList(_) => {
                let lists = array.as_list::<i64>();
                Self::lists(lists.offsets().iter().map(|&offset| offset as usize).collect(), lists.values())?
            }
            DataType::ListView(item) | DataType::LargeListView(item) => {
                return converted(&DataType::LargeList(item.clone()));
            }
            DataType::FixedSizeList(_, length) => {
                Shape::Lists(Lengths::Equal(*length as usize), Self::of(array.as_fixed_size_list().values())?.into())
            }
            DataType::Struct(fields) => {
                let columns = fields.iter().zip(array.as_struct().columns());
                let named = columns.map(|(field, column)| Ok((field.name().clone(), Self::of(column)?)));
                Shape::Records(named.collect::<Result<_, ArrowError>>()?)
            }
            decimal if decimal.is_decimal() => return converted(&DataType::Float64),
            other => match element_of(other) {
                Some(element) => Shape::Numbers(element, array.to_data().buffers()[0].clone()),
                None => return converted(&DataType::Utf8View),
            },
        };
        Ok(Self { shape, nulls: array.nulls().filter(|nulls| nulls.null_count() > 0).cloned() })
    }

    fn lists(mut offsets: Vec<usize>, items: &dyn Array) -> Result<Shape, ArrowError> {
        // A slice of lists still has the items of them all.
        let (first, last) = (offsets[0], offsets[offsets.len() - 1]);
        offsets.iter_mut().for_each(|offset| *offset -= first);
        let length = offsets.get(1).copied().unwrap_or(0);
        let are_equal = offsets.array_windows().all(|[start, end]| end - start == length);
        let lengths = if are_equal { Lengths::Equal(length) } else { Lengths::Offsets(offsets) };
        Ok(Shape::Lists(lengths, Self::of(&items.slice(first, last - first))?.into()))
    }

    /// The same items, as an array with these `axes` in each row.
    pub fn nested(self, axes: &[usize]) -> Self {
        axes.iter().rev().fold(self, |items, &length| Shape::Lists(Lengths::Equal(length), items.into()).into())
    }

    /// Divides each list into rows of `width` items, if all are equally long and that fits.
    pub fn in_rows_of(self, width: usize) -> Self {
        let shape = match self.shape {
            Shape::Lists(Lengths::Equal(length), items) if length.checked_rem(width) == Some(0) => {
                items.nested(&[length / width, width]).shape
            }
            other => other,
        };
        Self { shape, ..self }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value<'_> {
        match &self.shape {
            _ if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(index)) => Value::Missing,
            Shape::Numbers(element, items) => match &items[index * element.bytes..][..element.bytes] {
                item if element.class == Class::Float && element.value(item).is_nan() => Value::Missing,
                item => Value::Number(*element, item),
            },
            Shape::Texts(texts) => Value::text_or_missing(texts.value(index)),
            Shape::Lists(lengths, items) => {
                let range = lengths.range(index);
                Value::List(List { items, start: range.start, len: range.len() })
            }
            Shape::Records(fields) => Value::Record(fields, index),
        }
    }

    /// The type of the numbers in a column of lists, however deep.
    pub fn grid_element(&self) -> Option<Element> {
        let Shape::Lists(_, items) = &self.shape else { return None };
        if let Shape::Numbers(element, _) = items.shape { Some(element) } else { items.grid_element() }
    }

    /// The length of the inner lists in a column of lists of lists, if all are equal.
    pub fn inner_length(&self) -> Option<usize> {
        let Shape::Lists(_, rows) = &self.shape else { return None };
        let Shape::Lists(Lengths::Equal(length), cells) = &rows.shape else { return None };
        matches!(cells.shape, Shape::Numbers(..)).then_some(*length)
    }

    /// The items, and how many each row has, if each is a number or a list of equally many, and none is null.
    pub fn as_table(&self) -> Option<(Element, &[u8], usize)> {
        match &self.shape {
            _ if self.nulls.is_some() => None,
            Shape::Numbers(element, items) => Some((*element, items, 1)),
            Shape::Lists(Lengths::Equal(length), items) => {
                let (element, items, inner) = items.as_table()?;
                Some((element, items, length * inner))
            }
            _ => None,
        }
    }
}

fn element_of(data_type: &DataType) -> Option<Element> {
    let class = match data_type {
        signed if signed.is_signed_integer() => Class::Signed,
        unsigned if unsigned.is_unsigned_integer() => Class::Unsigned,
        float if float.is_floating() => Class::Float,
        _ => return None,
    };
    Element::new(class, data_type.primitive_width()?, cfg!(target_endian = "big"))
}

impl Lengths {
    #[inline]
    fn range(&self, index: usize) -> Range<usize> {
        match self {
            Self::Equal(length) => index * length..(index + 1) * length,
            Self::Offsets(offsets) => offsets[index]..offsets[index + 1],
        }
    }
}

impl<'a> List<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value<'a>> {
        (self.start..self.start + self.len).map(|index| self.items.get(index))
    }

    /// The items and all that follow them, if they are numbers and none is null.
    #[inline]
    pub fn numbers(self) -> Option<(Element, &'a [u8])> {
        let Shape::Numbers(element, items) = &self.items.shape else { return None };
        (!self.has_nulls()).then(|| (*element, &items[self.start * element.bytes..]))
    }

    /// The items of the items, and how many each has, if they are lists of one length.
    #[inline]
    pub fn flattened(self) -> Option<(Self, usize)> {
        let Shape::Lists(lengths, items) = &self.items.shape else { return None };
        let mut ranges = (self.start..self.start + self.len).map(|index| lengths.range(index));
        let first = ranges.next().filter(|_| !self.has_nulls())?;
        let are_equal = matches!(lengths, Lengths::Equal(_)) || ranges.all(|range| range.len() == first.len());
        are_equal.then_some((Self { items, start: first.start, len: self.len * first.len() }, first.len()))
    }

    #[inline]
    fn has_nulls(self) -> bool {
        self.items.nulls.as_ref().is_some_and(|nulls| nulls.slice(self.start, self.len).null_count() > 0)
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn text_or_missing(text: &'a [u8]) -> Self {
        if text.is_empty() { Self::Missing } else { Self::Text(text) }
    }

    #[inline]
    pub fn is_missing(self) -> bool {
        matches!(self, Self::Missing)
    }
}
