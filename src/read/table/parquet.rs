//! Parquet with one maze a row.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Type;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};

use super::archive::Window;
use super::array::Element;
use super::cells::Cells;
use super::columns::{Columns, item};
use super::leaf::Leaf;
use super::{Rows, Table};
use crate::grid::Lists;
use crate::read::chunks::Chunk;
use crate::read::format::{Draft, Format, Key, Source, cut_off, unusable};
use crate::read::joined::{Joined, drawn_distance};
use crate::read::legend::Counts;
use crate::read::{Cause, Fault, ReadOptions};

/// How many rows are looked at to choose a legend and a size of job.
const SAMPLE_ROWS: u64 = 16;

pub(in crate::read) fn parquet(file: Chunk, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    if !file.bytes().ends_with(b"PAR1") {
        return Err(cut_off());
    }
    let file = SerializedFileReader::new(File(Arc::new(file))).map_err(unusable)?;
    let (count, schema) =
        (file.metadata().file_metadata().num_rows().max(0) as u64, file.metadata().file_metadata().schema_descr_ptr());
    let names: Vec<_> =
        schema.columns().iter().map(|column| column.path().parts().first().cloned().unwrap_or_default()).collect();
    let leaf = |key: Key| key.find(&names).map(|index| Leaf::new(index, schema.column(index).max_def_level()));
    let keys: &[Key] = match () {
        () if leaf(Key::Grid).is_some() => {
            &[Key::Grid, Key::Rows, Key::Cols, Key::Source, Key::Target, Key::Distance, Key::Name]
        }
        () if leaf(Key::Question).is_some() => &[Key::Question, Key::Answer],
        () => {
            return Err(unusable(format_args!(
                "no column is named grid; the table has {:?}",
                &names[..names.len().min(8)]
            )));
        }
    };
    let sampled = count.min(SAMPLE_ROWS);
    let sample = leaf(keys[0]).expect("it was just found").bytes(&file, sampled as usize).map_err(unusable)?;
    let is_text = sample.items.iter().all(|&byte| byte >= b'\n');
    let grids = if is_text {
        let mut counts = Counts::default();
        counts.add(&sample.items);
        Grids::Text { joined: Box::new(Joined::new(&counts, options)), is_square: keys[0] == Key::Question }
    } else if leaf(Key::Rows).and(leaf(Key::Cols)).is_some() {
        Grids::Bytes(Cells::new(Element::BYTE, options))
    } else {
        return Err(unusable("grids of bytes need the columns rows and cols"));
    };
    let are_rough = Key::Distance.find(&names).is_some_and(|index| schema.column(index).physical_type() == Type::FLOAT);
    let leaves = keys.iter().filter_map(|&key| Some((key, leaf(key)?))).collect();
    let row_bytes = sample.items.len() as u64 / sampled.max(1);
    Ok(Box::new(Table::new(Leaves { file, leaves, grids: Arc::new(grids), are_rough }, count, row_bytes)))
}

struct File(Arc<Chunk>);

impl Length for File {
    fn len(&self) -> u64 {
        self.0.bytes().len() as u64
    }
}

impl ChunkReader for File {
    type T = Window;

    fn get_read(&self, start: u64) -> Result<Window> {
        Ok(Window::new(&self.0, start, self.len().saturating_sub(start))?)
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        let range = start as usize..(start as usize).saturating_add(length);
        let bytes =
            self.0.bytes().get(range.clone()).ok_or_else(|| ParquetError::EOF("a page lies past the end".into()))?;
        let bytes = Bytes::copy_from_slice(bytes);
        self.0.release(range);
        Ok(bytes)
    }
}

enum Grids {
    Bytes(Cells),
    Text { joined: Box<Joined>, is_square: bool },
}

struct Leaves {
    file: SerializedFileReader<File>,
    leaves: Vec<(Key, Leaf)>,
    grids: Arc<Grids>,
    are_rough: bool,
}

impl Leaves {
    fn read(&mut self, count: usize) -> Result<Part> {
        let columns = Columns { are_rough: self.are_rough, ..Columns::default() };
        let mut part =
            Part { grids: Arc::clone(&self.grids), cells: Lists::default(), answers: Lists::default(), columns };
        let singles = |lists: Lists<f64>| lists.iter().map(|list| list.first().copied().unwrap_or(f64::NAN)).collect();
        for (key, leaf) in &mut self.leaves {
            match key {
                Key::Grid | Key::Question => part.cells = leaf.bytes(&self.file, count)?,
                Key::Answer => part.answers = leaf.bytes(&self.file, count)?,
                Key::Name => part.columns.names = leaf.bytes(&self.file, count)?,
                Key::Source => part.columns.sources = leaf.numbers(&self.file, count)?,
                Key::Target => part.columns.targets = leaf.numbers(&self.file, count)?,
                Key::Rows => part.columns.rows = singles(leaf.numbers(&self.file, count)?),
                Key::Cols => part.columns.cols = singles(leaf.numbers(&self.file, count)?),
                Key::Distance => part.columns.distances = singles(leaf.numbers(&self.file, count)?),
            }
        }
        Ok(part)
    }
}

impl Rows for Leaves {
    fn take(&mut self, count: usize) -> io::Result<(Chunk, Arc<dyn Format>)> {
        Ok((Chunk::of(vec![0; count]), Arc::new(self.read(count).map_err(unusable)?)))
    }
}

/// The rows of one job. Its chunk has a byte for each, so an offset is an index.
struct Part {
    grids: Arc<Grids>,
    cells: Lists<u8>,
    answers: Lists<u8>,
    columns: Columns,
}

impl Part {
    fn read_row(&self, index: usize, draft: &mut Draft) -> Result<(), Cause> {
        let bytes = self.cells.get(index);
        match &*self.grids {
            Grids::Text { joined, is_square: true } => joined.read_square(bytes, draft)?,
            Grids::Text { joined, is_square: false } => joined.read(bytes, draft)?,
            Grids::Bytes(cells) => {
                let size @ (rows, cols) = self.columns.size(index).unwrap_or_default();
                if rows.checked_mul(cols) != Some(bytes.len() as u64) {
                    return Err(Cause::other(format_args!(
                        "rows and cols say {rows}x{cols}, but the grid has {} cells",
                        bytes.len()
                    )));
                }
                cells.read(bytes, size, cols as usize, draft)?;
            }
        }
        self.columns.fill(index, draft)?;
        draft.record.expected = draft.record.expected.or_else(|| drawn_distance(item(&self.answers, index)));
        Ok(())
    }
}

impl Format for Part {
    fn read(&self, _: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let index = *at;
        *at += 1;
        self.read_row(index, draft).map_err(|cause| cause.at(index))
    }

    fn is_numeric(&self) -> bool {
        matches!(*self.grids, Grids::Bytes(_))
    }
}
