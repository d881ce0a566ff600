//! One array as a column of a table, and a run of its rows.

use std::io;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryViewArray, BooleanArray, FixedSizeListArray, StringArray, make_array, new_empty_array,
};
use arrow_buffer::Buffer;
use arrow_schema::{DataType, Field};
use bytes::Bytes;

use super::array::{Array, Item};
use crate::read::fault::unusable;
use crate::read::source::Chunk;
use crate::read::table::column::{Column, Shape};
use crate::read::table::element::{Class, Element};

/// The most that one value may take if it is repeated for every row.
const MAX_SHARED_BYTES: u64 = 16 << 20;

pub(super) struct Member {
    pub name: String,
    pub array: Array,
    /// The one value that holds for every row, if there is just one.
    shared: Option<Chunk>,
}

impl Member {
    pub fn new(name: &str, array: Array) -> Self {
        Self { name: name.into(), array, shared: None }
    }

    /// Checks that there is a value for each of `count` rows, or one for them all, as numpy would broadcast it.
    pub fn fit(&mut self, count: u64, has_right_axes: bool, each: &str) -> io::Result<()> {
        match self.array.shape.first() {
            Some(&length) if has_right_axes && length == count => self.array.check_length(),
            Some(1) if has_right_axes && self.array.record_bytes() <= MAX_SHARED_BYTES => {
                self.shared = Some(self.array.take(1)?);
                Ok(())
            }
            _ => {
                let (name, found) = (&self.name, &self.array.shape);
                Err(unusable(format_args!(
                    "{name} has the shape {found:?}; give {each} for each of the {count} records, or once for all"
                )))
            }
        }
    }

    pub fn skip(&mut self, count: u64) -> io::Result<()> {
        if self.shared.is_some() { Ok(()) } else { self.array.skip(count) }
    }

    pub fn take(&mut self, count: usize) -> io::Result<Items> {
        let bytes = match &self.shared {
            _ if count == 0 => Chunk::of(Vec::new()),
            Some(value) => Chunk::of(value.bytes().repeat(count)),
            None => self.array.take(count)?,
        };
        let axes: Vec<_> = self.array.shape[1..].iter().map(|&side| side as usize).collect();
        Ok(Items { item: self.array.item()?, count: count * axes.iter().product::<usize>(), axes, bytes })
    }
}

/// Some rows of an array, in C order.
pub(super) struct Items {
    item: Item,
    count: usize,
    /// The axes of one row.
    axes: Vec<usize>,
    bytes: Chunk,
}

impl Items {
    pub fn into_column(self) -> Column {
        let numbers = |element, bytes| Column::from(Shape::Numbers(element, Bytes::from_owner(bytes).into()));

        let items = match self.item {
            Item::Number(element) => numbers(element, self.bytes),
            Item::Record { bytes } => numbers(Element::BYTE, self.bytes).nested(&[bytes]),
            Item::Text { .. } => Shape::Texts(BinaryViewArray::from_iter_values(self.texts())).into(),
        };
        items.nested(&self.axes)
    }

    pub fn to_arrow(&self, rows: usize) -> io::Result<ArrayRef> {
        let mut items: ArrayRef = match self.item {
            Item::Number(element) => self.numbers(element)?,
            Item::Text { .. } => Arc::new(StringArray::from_iter_values(self.texts())),
            Item::Record { .. } => {
                return Err(unusable("an array of records cannot be kept; save each field by itself"));
            }
        };
        for (axis, &length) in self.axes.iter().enumerate().rev() {
            let (field, count) = (
                Field::new_list_field(items.data_type().clone(), true),
                rows * self.axes[..axis].iter().product::<usize>(),
            );
            let lists = FixedSizeListArray::try_new_with_length(field.into(), length as i32, items, None, count);
            items = Arc::new(lists.map_err(unusable)?);
        }
        Ok(items)
    }

    fn numbers(&self, element: Element) -> io::Result<ArrayRef> {
        use DataType::{Float16, Float32, Float64, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64};

        let types = match element.class {
            Class::Bool => {
                let truths = self.bytes.bytes().chunks(element.bytes).map(|item| Some(element.value(item) != 0.0));
                return Ok(Arc::new(truths.collect::<BooleanArray>()));
            }
            Class::Signed => [Int8, Int16, Int32, Int64],
            Class::Unsigned => [UInt8, UInt16, UInt32, UInt64],
            Class::Float => [Float16, Float16, Float32, Float64],
        };
        let mut bytes = self.bytes.bytes().to_vec();
        if element.is_big_endian != cfg!(target_endian = "big") {
            bytes.chunks_exact_mut(element.bytes).for_each(<[u8]>::reverse);
        }
        let builder = new_empty_array(&types[element.bytes.ilog2() as usize]).to_data().into_builder();
        Ok(make_array(builder.len(self.count).buffers(vec![Buffer::from(&bytes[..])]).build().map_err(unusable)?))
    }

    /// numpy pads each string with zeros.
    fn texts(&self) -> impl Iterator<Item = String> {
        let length = self.bytes.bytes().len() / self.count.max(1);
        (0..self.count).map(move |index| {
            let item = &self.bytes.bytes()[index * length..][..length];
            let mut text: String = match self.item {
                Item::Text { code: Some(code) } => {
                    item.chunks_exact(4).filter_map(|symbol| char::from_u32(code.value(symbol) as u32)).collect()
                }
                _ => String::from_utf8_lossy(item).into(),
            };
            text.truncate(text.trim_end_matches('\0').len());
            text
        })
    }
}
