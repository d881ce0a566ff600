//! `.npy` and `.npz`.

use std::io;
use std::sync::Arc;

use npyz::{DType, Endianness, TypeChar};

use super::archive::Archive;
use super::array::Array;
use super::cells::Cells;
use super::columns::Columns;
use super::packed::Packed;
use super::{Rows, Table};
use crate::grid::{Grid, Lists};
use crate::read::chunks::{Chunk, Chunks};
use crate::read::format::{Draft, Format, Key, Source, unusable};
use crate::read::{Cause, Fault, ReadOptions};

pub(in crate::read) fn npy(chunks: Chunks, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    open(Array::open(chunks)?, Vec::new(), options)
}

pub(in crate::read) fn npz(file: Chunk, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    let file = Arc::new(file);
    let mut archive = Archive::open(&file)?;
    let Some(grid) = Key::Grid.find(&archive.names).or((archive.names.len() == 1).then_some(0)) else {
        return Err(unusable(format_args!(
            "no array is named grid; the archive has {:?}",
            &archive.names[..archive.names.len().min(8)]
        )));
    };
    let mut others = Vec::new();
    for key in [Key::Source, Key::Target, Key::Distance, Key::Rows, Key::Cols, Key::Name] {
        if let Some(index) = key.find(&archive.names).filter(|&index| index != grid) {
            others.push((key, archive.names[index].clone(), archive.array(index)?));
        }
    }
    open(archive.array(grid)?, others, options)
}

fn open(mut grids: Array, mut others: Vec<(Key, String, Array)>, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    let layout = if let DType::Record(_) = grids.dtype {
        let packed = Packed::new(&grids.dtype, options.instruction_set).filter(|_| grids.shape.len() <= 1);
        let packed = packed
            .ok_or_else(|| unusable(format_args!("packed mazes have the shape (N,) and the type {}", Packed::DTYPE)))?;
        Grid::check_size(packed.rows as u64, (packed.row_bytes as u64).saturating_sub(1).saturating_mul(8) + 1)
            .map_err(unusable)?;
        grids.wrap(0);
        Layout::Packed(Arc::new(packed))
    } else {
        grids.wrap(2);
        let [_, rows @ 1..=u64::MAX, cols @ 1..=u64::MAX] = grids.shape[..] else {
            return Err(unusable(format_args!(
                "an array of shape {:?} is not grids; give (H,W) or (N,H,W)",
                grids.shape
            )));
        };
        Grid::check_size(rows, cols).map_err(unusable)?;
        Layout::Cells(Cells::new(grids.element()?, options))
    };
    grids.check_length()?;
    let count = grids.shape[0];
    for (key, name, array) in &mut others {
        let is_point = matches!(key, Key::Source | Key::Target);
        array.wrap(usize::from(is_point));
        let fits = match array.shape[..] {
            [length, 2] | [length, 1..=1024, 2] if is_point => length == count,
            [length] if !is_point => length == count && array.record_bytes() <= 1 << 16,
            _ => false,
        };
        if !fits {
            let (found, each) = (&array.shape, if is_point { "a row and a column" } else { "one value" });
            return Err(unusable(format_args!(
                "{name} has the shape {found:?}; give {each} for each of the {count} grids"
            )));
        }
    }
    let row_bytes = grids.record_bytes() + others.iter().map(|(.., array)| array.record_bytes()).sum::<u64>();
    Ok(Box::new(Table::new(Arrays { grids, layout, others }, count, row_bytes)))
}

struct Arrays {
    grids: Array,
    layout: Layout,
    others: Vec<(Key, String, Array)>,
}

enum Layout {
    Packed(Arc<Packed>),
    Cells(Cells),
}

impl Rows for Arrays {
    fn take(&mut self, count: usize) -> io::Result<(Chunk, Arc<dyn Format>)> {
        let chunk = self.grids.take(count)?;
        let cells = match &self.layout {
            Layout::Packed(packed) => return Ok((chunk, Arc::clone(packed) as _)),
            Layout::Cells(cells) => cells.clone(),
        };
        let mut columns = Columns::default();
        for (key, _, array) in &mut self.others {
            let (items, length) = (array.take(count)?, array.record_bytes() as usize);
            if *key == Key::Name {
                columns.names = names(&array.dtype, items.bytes(), length)?;
                continue;
            }
            let element = array.element()?;
            let numbers = items.bytes().chunks_exact(element.bytes).map(|item| element.value(item));
            match key {
                Key::Rows => columns.rows.extend(numbers),
                Key::Cols => columns.cols.extend(numbers),
                Key::Distance => {
                    (columns.distances, columns.are_rough) = (numbers.collect(), element.is_single_float())
                }
                _ => {
                    let (ends, mut numbers) =
                        (if *key == Key::Source { &mut columns.sources } else { &mut columns.targets }, numbers);
                    for _ in 0..count {
                        ends.items.extend(numbers.by_ref().take(length / element.bytes));
                        ends.close();
                    }
                }
            }
        }
        let (size, grid_bytes) = ((self.grids.shape[1], self.grids.shape[2]), self.grids.record_bytes() as usize);
        Ok((chunk, Arc::new(Stack { cells, size, grid_bytes, columns: (!self.others.is_empty()).then_some(columns) })))
    }
}

/// numpy pads each string with zeros to `length` bytes.
fn names(dtype: &DType, items: &[u8], length: usize) -> io::Result<Lists<u8>> {
    let mut names = Lists::default();
    let DType::Plain(kind) = dtype else { return Err(unusable("name must be an array of strings")) };
    let code = if kind.endianness() == Endianness::Big { u32::from_be_bytes } else { u32::from_le_bytes };
    for item in items.chunks_exact(length.max(1)) {
        match kind.type_char() {
            TypeChar::UnicodeStr => {
                for symbol in item
                    .as_chunks()
                    .0
                    .iter()
                    .filter_map(|&bytes| char::from_u32(code(bytes)))
                    .filter(|&symbol| symbol != '\0')
                {
                    names.items.extend(symbol.encode_utf8(&mut [0; 4]).bytes());
                }
            }
            TypeChar::ByteStr => names.items.extend(item.iter().filter(|&&byte| byte != 0)),
            _ => return Err(unusable("name must be an array of strings")),
        }
        names.close();
    }
    Ok(names)
}

/// Matrices of one size. A smaller maze lies in the top left of its matrix.
struct Stack {
    cells: Cells,
    size: (u64, u64),
    grid_bytes: usize,
    columns: Option<Columns>,
}

impl Stack {
    fn read_with(&self, columns: &Columns, bytes: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        let index = draft.turn;
        draft.turn += 1;
        let size @ (rows, cols) = columns.size(index).unwrap_or(self.size);
        if rows > self.size.0 || cols > self.size.1 {
            return Err(Cause::other(format_args!(
                "rows and cols say {rows}x{cols}, which is more than the grid holds"
            )));
        }
        self.cells.read(bytes, size, self.size.1 as usize, draft)?;
        columns.fill(index, draft)
    }
}

impl Format for Stack {
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        *at += self.grid_bytes;
        match &self.columns {
            None => self.cells.read(&bytes[start..], self.size, self.size.1 as usize, draft),
            Some(columns) => self.read_with(columns, &bytes[start..], draft),
        }
        .map_err(|cause| cause.at(start))
    }

    fn is_numeric(&self) -> bool {
        true
    }
}
