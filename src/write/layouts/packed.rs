//! Packed mazes: a numpy array of records, each with a size, two ends and a bit or a cost for each cell.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, MazeFormat, nameless};
use super::store::{SplitPlan, Store, file_for_each};
use crate::dataset::{CostType, Planes, Sample, Schema, push_costs};
use crate::error::{Error, Message};
use crate::grid::{CostNumber, Grid};
use crate::table::{Mazes, numbers};
use crate::write::{OutputFormat, npy, verbatim};

pub struct Packed;

impl MazeFormat for Packed {
    fn name(&self) -> Message {
        "a packed .npy".into()
    }

    fn capacity(&self) -> Capacity {
        Capacity { any_ends: true, costs: true, ..Capacity::default() }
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
        let ([rows, cols], cost_type) = (schema.frame, schema.costs.map(|costs| costs.number));
        let (name, number, cols) = match cost_type {
            None => ("cells", "|u1", cols.div_ceil(8)),
            Some(CostType::Digit | CostType::Byte) => ("costs", "|u1", cols),
            Some(CostType::Int64) => ("costs", "<i8", cols),
            Some(CostType::Float32) => ("costs", "<f4", cols),
            Some(CostType::Float64) => ("costs", "<f8", cols),
        };
        let cells = format!("('{name}', '{number}', ({rows}, {cols}))");
        let dtype = format!("[('rows', '<u4'), ('cols', '<u4'), {ends}, {cells}]");
        let mut stores = file_for_each(path, splits, OutputFormat::verbatim(None))?;
        for file in stores.iter_mut().flat_map(|store| &mut store.files) {
            file.start = Box::new(std::iter::once(verbatim(numbers(npy::header(&dtype, &[file.rows])))));
        }
        Ok(stores)
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let out = match mazes.schema.costs.map(|costs| costs.number) {
            None => records(mazes, push_bits),
            Some(CostType::Digit | CostType::Byte) => records(mazes, cost_pusher::<u8>()),
            Some(CostType::Int64) => records(mazes, cost_pusher::<i64>()),
            Some(CostType::Float32) => records(mazes, cost_pusher::<f32>()),
            Some(CostType::Float64) => records(mazes, cost_pusher::<f64>()),
        };
        Ok(vec![verbatim(mazes.memory.numbers(out))])
    }
}

fn records(mazes: &mut Mazes, mut push_cells: impl FnMut(&Grid, [u32; 2], &mut Vec<u8>)) -> Vec<u8> {
    let mut out = mazes.memory.vec::<u8>();
    for sample in mazes.samples {
        out.extend(bytemuck::bytes_of(&sample.size()));
        out.extend(bytemuck::bytes_of(&sample.ends()));
        push_cells(&sample.maze.grid, mazes.schema.frame, &mut out);
    }
    out
}

fn push_bits(grid: &Grid, [rows, cols]: [u32; 2], out: &mut Vec<u8>) {
    let (start, height, pitch) = (out.len(), rows as usize, cols.div_ceil(8) as usize);
    // Each word is stored whole. What hangs over a row's end is zero, and the next row covers it.
    out.resize(start + height * pitch + 8, 0);
    for (row, words) in grid.words().chunks_exact(grid.stride()).enumerate() {
        for (index, word) in words.iter().enumerate() {
            out[start + row * pitch + 8 * index..][..8].copy_from_slice(&word.to_le_bytes());
        }
    }
    out.truncate(start + height * pitch);
}

fn cost_pusher<T: CostNumber + bytemuck::Pod>() -> impl FnMut(&Grid, [u32; 2], &mut Vec<u8>) {
    let mut costs = Vec::<T>::new();
    move |grid, frame, out| {
        costs.clear();
        out.extend_from_slice(bytemuck::cast_slice(push_costs(grid, frame, &mut costs)));
    }
}
