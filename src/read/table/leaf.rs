//! One column of a Parquet file, read a run of rows at a time and across row groups.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::FileReader;

use crate::grid::Lists;

pub(super) struct Leaf {
    index: usize,
    /// The definition level of a value that is there.
    present: i16,
    next_group: usize,
    reader: Option<ColumnReader>,
}

impl Leaf {
    pub fn new(index: usize, present: i16) -> Self {
        Self { index, present, next_group: 0, reader: None }
    }

    /// The numbers of each of the next `count` rows.
    pub fn numbers(&mut self, file: &dyn FileReader, count: usize) -> Result<Lists<f64>> {
        self.read(file, count, |reader, run, lists| match reader {
            ColumnReader::Int32ColumnReader(reader) => {
                run.read(reader, lists, |items, &value| items.push(value.into()))
            }
            ColumnReader::Int64ColumnReader(reader) => {
                run.read(reader, lists, |items, &value| items.push(value as f64))
            }
            ColumnReader::FloatColumnReader(reader) => {
                run.read(reader, lists, |items, &value| items.push(value.into()))
            }
            ColumnReader::DoubleColumnReader(reader) => run.read(reader, lists, |items, &value| items.push(value)),
            _ => Err(ParquetError::General("sizes, endpoints and distances must be numbers".into())),
        })
    }

    /// The bytes of each of the next `count` rows.
    pub fn bytes(&mut self, file: &dyn FileReader, count: usize) -> Result<Lists<u8>> {
        let byte = |value: i64| u8::try_from(value).unwrap_or(u8::MAX);
        self.read(file, count, |reader, run, lists| match reader {
            ColumnReader::ByteArrayColumnReader(reader) => {
                run.read(reader, lists, |items, value| items.extend(value.data()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                run.read(reader, lists, |items, value| items.extend(value.data()))
            }
            ColumnReader::BoolColumnReader(reader) => run.read(reader, lists, |items, &value| items.push(value.into())),
            ColumnReader::Int32ColumnReader(reader) => {
                run.read(reader, lists, |items, &value| items.push(byte(value.into())))
            }
            ColumnReader::Int64ColumnReader(reader) => run.read(reader, lists, |items, &value| items.push(byte(value))),
            _ => Err(ParquetError::General("grids and names must be bytes or text".into())),
        })
    }

    fn read<T: Default>(
        &mut self,
        file: &dyn FileReader,
        mut count: usize,
        read: impl Fn(&mut ColumnReader, Run, &mut Lists<T>) -> Result<usize>,
    ) -> Result<Lists<T>> {
        let mut lists = Lists::default();
        while count > 0 {
            let run = Run { most: count, present: self.present };
            match self.reader.as_mut().map_or(Ok(0), |reader| read(reader, run, &mut lists))? {
                0 if self.next_group == file.num_row_groups() => {
                    return Err(ParquetError::EOF("a column is too short".into()));
                }
                0 => {
                    self.reader = Some(file.get_row_group(self.next_group)?.get_column_reader(self.index)?);
                    self.next_group += 1;
                }
                rows => count = count.saturating_sub(rows),
            }
        }
        Ok(lists)
    }
}

struct Run {
    most: usize,
    present: i16,
}

impl Run {
    /// Adds a list for each row, and returns how many. A repetition level of 0 starts a row.
    fn read<D: DataType, T>(
        self,
        reader: &mut ColumnReaderImpl<D>,
        lists: &mut Lists<T>,
        push: impl Fn(&mut Vec<T>, &D::T),
    ) -> Result<usize> {
        let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        let (_, _, levels) =
            reader.read_records(self.most, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
        let (mut values, mut rows) = (values.iter(), 0);
        for level in 0..levels {
            if definitions.get(level).is_none_or(|&definition| definition == self.present) {
                values.next().into_iter().for_each(|value| push(&mut lists.items, value));
            }
            if repetitions.get(level + 1).is_none_or(|&repetition| repetition == 0) {
                lists.close();
                rows += 1;
            }
        }
        Ok(rows)
    }
}
