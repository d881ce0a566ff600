//! Which numpy type holds a column, and the bytes of its rows.

use std::io::{self, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int32Type};
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field};

use crate::error::{Error, message};
use crate::table::{Style, dense};

const _: () = assert!(cfg!(target_endian = "little"), "arrays are written as they lie in memory");

/// The rows of one column in one batch.
pub(super) struct Block {
    pub name: String,
    pub element: Element,
    pub shape: Vec<usize>,
    values: ArrayRef,
}

#[derive(Clone, PartialEq)]
pub(super) enum Element {
    /// A number or a flag, with its dtype.
    Fixed(String),
    /// One of a few known words, in this many bytes.
    Word(usize),
    /// UTF-32, filled with zeros to the length of the longest.
    Text,
    /// A list of items of this shape, such as the cells of a path, filled with -1 to the length of the longest.
    List(&'static [usize]),
}

impl Block {
    /// The columns of `table`, if numpy has an array for each.
    pub fn each_of(table: &RecordBatch) -> Result<Vec<Self>, Error> {
        table.schema_ref().fields().iter().zip(table.columns()).map(|(field, array)| Self::of(field, array)).collect()
    }

    /// The same, if `table` is one column of numbers.
    pub fn only_of(table: &RecordBatch) -> Result<Vec<Self>, Error> {
        let blocks = Self::each_of(table)?;
        if let [Self { element: Element::Fixed(_), .. }] = blocks[..] {
            return Ok(blocks);
        }
        Err(Error::Usage(message! {
            "an .npy holds one column of numbers; give " [Columns = "distance"] ", or write an .npz"
        }))
    }

    fn of(field: &Field, array: &ArrayRef) -> Result<Self, Error> {
        let ((values, shape), name) = (dense(field, array)?, field.name().clone());
        let width = values.data_type().primitive_width().unwrap_or(1);
        let fixed = |kind: char| Element::Fixed(format!("'{}{kind}{width}'", if width == 1 { '|' } else { '<' }));
        let element = match values.data_type() {
            DataType::Boolean => fixed('b'),
            number if number.is_signed_integer() => fixed('i'),
            number if number.is_unsigned_integer() => fixed('u'),
            number if number.is_floating() => fixed('f'),
            DataType::Utf8 => Element::Text,
            DataType::Dictionary(..) if Style::of(field) != Style::Kept => {
                Element::Word(words_in(&values).map(str::len).max().unwrap_or(0).max(1))
            }
            DataType::List(_)
                if let Some((_, item)) = items_in(&values).filter(|_| Style::of(field) != Style::Kept) =>
            {
                Element::List(item)
            }
            _ => {
                let cause = message!("numpy has no array for the column {name:?}; leave it out, or write Parquet");
                return Err(Error::Usage(cause));
            }
        };
        Ok(Self { name, element, shape, values })
    }

    /// Writes the values, and returns the length of the longest. One whose length varies follows its count of bytes.
    pub fn write(&self, out: &mut impl Write) -> io::Result<usize> {
        let (values, mut longest) = (&self.values, 0);
        let mut write_counted = |bytes: &[u8], length: usize| {
            longest = longest.max(length);
            out.write_all(&bytes.len().to_le_bytes()).and_then(|()| out.write_all(bytes))
        };
        match (&self.element, values.data_type().primitive_width()) {
            (Element::Fixed(_), Some(width)) => {
                let data = values.to_data();
                out.write_all(&data.buffers()[0][data.offset() * width..][..data.len() * width])?;
            }
            (Element::Fixed(_), None) => {
                out.write_all(&Vec::from_iter(values.as_boolean().values().iter().map(u8::from)))?
            }
            (&Element::Word(width), _) => {
                let padded = |word: &str| word.bytes().chain(std::iter::repeat(0)).take(width).collect();
                let words: Vec<Vec<u8>> = words_in(values).map(padded).collect();
                let keys = values.as_dictionary::<Int8Type>().keys().values();
                out.write_all(&Vec::from_iter(keys.iter().map(|&key| &words[key as usize][..])).concat())?;
            }
            (Element::Text, _) => {
                let mut texts = values.as_string::<i32>().iter().map(Option::unwrap_or_default);
                texts.try_for_each(|text| write_counted(text.as_bytes(), text.chars().count()))?;
            }
            (Element::List(item), _) => {
                let ((numbers, _), width) =
                    (items_in(values).expect("a column of lists"), item.iter().product::<usize>());
                for &[start, end] in values.as_list::<i32>().offsets().array_windows() {
                    let list = &numbers[start as usize * width..end as usize * width];
                    write_counted(bytemuck::cast_slice(list), list.len() / width)?;
                }
            }
        }
        Ok(longest)
    }
}

fn words_in(array: &ArrayRef) -> impl Iterator<Item = &str> {
    array.as_dictionary::<Int8Type>().values().as_string::<i32>().iter().flatten()
}

/// The numbers of every row and the shape of an item, if `array` has a list of numbers or of points in each.
fn items_in(array: &ArrayRef) -> Option<(&[i32], &'static [usize])> {
    let items = array.as_list_opt::<i32>()?.values();
    let points = items.as_fixed_size_list_opt().filter(|list| list.value_length() == 2);
    let (numbers, shape) = points.map_or((items, &[][..]), |points| (points.values(), &[2]));
    Some((numbers.as_primitive_opt::<Int32Type>()?.values(), shape))
}
