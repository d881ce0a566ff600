//! Packed mazes: a numpy array of records, each with a size, two ends and a bit a cell.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, FilePlan, MazeFormat, SplitPlan, Store, file_for_each, nameless};
use crate::dataset::{Planes, Sample, Schema};
use crate::error::{Error, Message};
use crate::table::{Mazes, numbers};
use crate::write::{OutputFormat, npy, verbatim};

pub struct Packed;

impl MazeFormat for Packed {
    fn name(&self) -> Message {
        "a packed .npy".into()
    }

    fn capacity(&self) -> Capacity {
        Capacity { any_ends: true, ..Capacity::default() }
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        schema.planes = Planes::Padded;
        Ok(())
    }

    fn misfit(&self, sample: &Sample) -> Option<Message> {
        nameless(sample)
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], schema: &Schema) -> Result<Vec<Store>, Error> {
        let ends = "('source', '<i4', (2,)), ('target', '<i4', (2,))";
        let cells = format!("('cells', '|u1', ({}, {}))", schema.frame[0], schema.frame[1].div_ceil(8));
        let dtype = format!("[('rows', '<u4'), ('cols', '<u4'), {ends}, {cells}]");
        file_for_each(path, splits, |path, count| {
            let header = verbatim(numbers(npy::header(&dtype, &[count])));
            FilePlan::new(path, OutputFormat::verbatim(None), count).starting_with([header])
        })
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let ([rows, cols], mut out) = (mazes.schema.frame, mazes.memory.vec::<u8>());
        let (height, pitch) = (rows as usize, cols.div_ceil(8) as usize);
        for sample in mazes.samples {
            out.extend(bytemuck::bytes_of(&sample.size()));
            out.extend(bytemuck::bytes_of(&sample.ends()));
            let (start, grid) = (out.len(), &sample.maze.grid);
            // Each word is stored whole. What hangs over a row's end is zero, and the next row covers it.
            out.resize(start + height * pitch + 8, 0);
            for (row, words) in grid.words().chunks_exact(grid.stride()).enumerate() {
                for (index, word) in words.iter().enumerate() {
                    out[start + row * pitch + 8 * index..][..8].copy_from_slice(&word.to_le_bytes());
                }
            }
            out.truncate(start + height * pitch);
        }
        Ok(vec![verbatim(mazes.memory.numbers(out))])
    }
}
