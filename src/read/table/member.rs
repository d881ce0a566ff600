//! The arrays of an `.npz` that go with its grids: endpoints, distances, sizes and names.

use std::io;

use npyz::{DType, Endianness, TypeChar};

use super::array::Array;
use super::columns::Columns;
use crate::grid::Lists;
use crate::read::chunks::Chunk;
use crate::read::format::{Key, unusable};

const MAX_NAME_BYTES: u64 = 16 << 20;

pub(super) struct Member {
    key: Key,
    name: String,
    array: Array,
    /// The one value that holds for every grid, if there is just one.
    shared: Option<Chunk>,
}

impl Member {
    /// Gives `array` a first axis that counts grids, if it has none.
    pub fn new(key: Key, name: &str, mut array: Array) -> Self {
        if matches!(key, Key::Source | Key::Target) {
            array.wrap(1);
        } else {
            array.wrap(0);
            array.squeeze(1);
        }
        Self { key, name: name.into(), array, shared: None }
    }

    /// How many grids it has values for.
    pub fn count(&self) -> Option<u64> {
        self.array.shape.first().copied()
    }

    pub fn record_bytes(&self) -> u64 {
        self.array.record_bytes()
    }

    /// Checks that there is a value for each of `count` grids, or one for them all, as numpy would broadcast it.
    pub fn fit(&mut self, count: u64) -> io::Result<()> {
        let is_point = matches!(self.key, Key::Source | Key::Target);
        let length = match self.array.shape[..] {
            [length, 2] | [length, 1..=1024, 2] if is_point => Some(length),
            [length] if !is_point && self.record_bytes() <= MAX_NAME_BYTES => Some(length),
            _ => None,
        };
        if length == Some(1) {
            self.shared = Some(self.array.take(1)?);
        } else if length != Some(count) {
            let (name, found) = (&self.name, &self.array.shape);
            let each = if is_point { "a row and a column" } else { "one value" };
            return Err(unusable(format_args!(
                "{name} has the shape {found:?}; give {each} for each of the {count} grids, or once for all"
            )));
        }
        Ok(())
    }

    /// Puts the values for the next `count` grids in their column.
    pub fn take(&mut self, count: usize, columns: &mut Columns) -> io::Result<()> {
        let items = match &self.shared {
            Some(item) => Chunk::of(item.bytes().repeat(count)),
            None => self.array.take(count)?,
        };
        let length = self.record_bytes() as usize;
        if self.key == Key::Name {
            columns.names = names(&self.array.dtype, items.bytes(), length)?;
            return Ok(());
        }
        let element = self.array.element()?;
        let mut numbers = items.bytes().chunks_exact(element.bytes).map(|item| element.value(item));
        match self.key {
            Key::Rows => columns.rows.extend(numbers),
            Key::Cols => columns.cols.extend(numbers),
            Key::Distance => (columns.distances, columns.are_rough) = (numbers.collect(), element.is_single_float()),
            key => {
                let ends = if key == Key::Source { &mut columns.sources } else { &mut columns.targets };
                for _ in 0..count {
                    ends.items.extend(numbers.by_ref().take(length / element.bytes));
                    ends.close();
                }
            }
        }
        Ok(())
    }
}

/// numpy pads each string with zeros to `length` bytes.
fn names(dtype: &DType, items: &[u8], length: usize) -> io::Result<Lists<u8>> {
    let mut names = Lists::default();
    let DType::Plain(kind) = dtype else { return Err(unusable("name must be an array of strings")) };
    let code = if kind.endianness() == Endianness::Big { u32::from_be_bytes } else { u32::from_le_bytes };
    for item in items.chunks_exact(length.max(1)) {
        let start = names.items.len();
        match kind.type_char() {
            TypeChar::UnicodeStr => {
                for symbol in item.as_chunks().0.iter().filter_map(|&bytes| char::from_u32(code(bytes))) {
                    names.items.extend(symbol.encode_utf8(&mut [0; 4]).bytes());
                }
            }
            TypeChar::ByteStr => names.items.extend(item),
            _ => return Err(unusable("name must be an array of strings")),
        }
        let padding = names.items[start..].iter().rev().take_while(|&&byte| byte == 0).count();
        names.items.truncate(names.items.len() - padding);
        names.close();
    }
    Ok(names)
}
