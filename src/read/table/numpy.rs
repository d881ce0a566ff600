//! `.npy` and `.npz`.

use std::io;
use std::sync::Arc;

use npyz::DType;

use super::archive::Archive;
use super::array::Array;
use super::cells::Cells;
use super::columns::Columns;
use super::member::Member;
use super::packed::Packed;
use super::{Rows, Table};
use crate::grid::Grid;
use crate::read::chunks::{Chunk, Chunks};
use crate::read::format::{Draft, Format, Key, Source, unusable};
use crate::read::{Cause, Fault, ReadOptions};

pub(in crate::read) fn npy(chunks: Chunks, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    open(Array::open(chunks)?, Vec::new(), options)
}

pub(in crate::read) fn npz(file: Chunk, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    let file = Arc::new(file);
    let mut archive = Archive::open(&file)?;
    let names = archive.names.clone();
    let Some(grid) = find(Key::Grid, &names).or_else(|| unnamed(&names)) else {
        return Err(unusable(format_args!(
            "no array is named grid; the archive has {:?}; save them as in savez(file, grid=..., source=..., target=...)",
            &names[..names.len().min(8)]
        )));
    };
    let mut others = Vec::new();
    for key in [Key::Source, Key::Target, Key::Distance, Key::Rows, Key::Cols, Key::Name] {
        if let Some(index) = find(key, &names).filter(|&index| index != grid) {
            others.push(Member::new(key, &names[index], archive.array(index)?));
        }
    }
    open(archive.array(grid)?, others, options)
}

/// The array that is named for `key`, in the singular or else the plural.
fn find(key: Key, names: &[String]) -> Option<usize> {
    let singulars: Vec<_> = names.iter().map(|name| name.strip_suffix(['s', 'S']).unwrap_or(name)).collect();
    key.find(names).or_else(|| key.find(&singulars))
}

/// The only array, or the only one that `savez` was given without a name.
fn unnamed(names: &[String]) -> Option<usize> {
    let mut places = (0..names.len()).filter(|&place| names.len() == 1 || names[place].starts_with("arr_"));
    places.next().filter(|_| places.next().is_none())
}

/// Drops the channel axis of `(N,H,W,1)`, `(N,1,H,W)` or `(H,W,1)`. The last is a stack of grids one cell wide only if
/// another array counts them so.
fn drop_channel(grids: &mut Array, others: &[Member]) {
    match grids.shape[..] {
        [_, _, _, 1] => grids.squeeze(3),
        [_, 1, _, _] => grids.squeeze(1),
        [count, _, 1] if count > 1 && others.iter().all(|other| other.count() != Some(count)) => grids.squeeze(2),
        _ => {}
    }
}

fn open(mut grids: Array, mut others: Vec<Member>, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    let layout = if let DType::Record(_) = grids.dtype {
        let packed = Packed::new(&grids.dtype, options.instruction_set).filter(|_| grids.shape.len() <= 1);
        let packed = packed
            .ok_or_else(|| unusable(format_args!("packed mazes have the shape (N,) and the type {}", Packed::DTYPE)))?;
        Grid::check_size(packed.rows as u64, (packed.row_bytes as u64).saturating_sub(1).saturating_mul(8) + 1)
            .map_err(unusable)?;
        grids.wrap(0);
        Layout::Packed(Arc::new(packed))
    } else {
        drop_channel(&mut grids, &others);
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
    others.iter_mut().try_for_each(|other| other.fit(count))?;
    let row_bytes = grids.record_bytes() + others.iter().map(Member::record_bytes).sum::<u64>();
    Ok(Box::new(Table::new(Arrays { grids, layout, others }, count, row_bytes)))
}

struct Arrays {
    grids: Array,
    layout: Layout,
    others: Vec<Member>,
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
        self.others.iter_mut().try_for_each(|other| other.take(count, &mut columns))?;
        let (size, grid_bytes) = ((self.grids.shape[1], self.grids.shape[2]), self.grids.record_bytes() as usize);
        Ok((chunk, Arc::new(Stack { cells, size, grid_bytes, columns: (!self.others.is_empty()).then_some(columns) })))
    }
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
