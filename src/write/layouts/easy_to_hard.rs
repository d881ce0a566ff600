//! The layout of easy-to-hard-data: a cell is 2×2 pixels, and one black pixel goes all round.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, MazeFormat, squares_with_paths};
use super::store::{FilePlan, SplitPlan, Store};
use crate::dataset::Schema;
use crate::error::{Error, Message, message};
use crate::grid::Point;
use crate::table::{Mazes, NamedArray, flat_values, shaped, table_of};
use crate::write::TableFormat;

const SPLITS: [&str; 2] = ["train", "test"];

pub struct EasyToHard;

impl MazeFormat for EasyToHard {
    fn name(&self) -> Message {
        message! { [Layout = "easy-to-hard"] }
    }

    fn capacity(&self) -> Capacity {
        Capacity::default()
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        squares_with_paths(schema)
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], schema: &Schema) -> Result<Vec<Store>, Error> {
        let store = |split: &SplitPlan| {
            let folder =
                path.expect("a folder has a path").join(folder_name(SPLITS[split.place_among(&SPLITS)?], schema));
            let array = |name| FilePlan::new(folder.join(name), TableFormat::Npy, split.count);
            Ok(Store::folder(folder.clone(), vec![array("inputs.npy"), array("solutions.npy")]))
        };
        splits.iter().map(store).collect()
    }

    fn is_store(&self, path: &Path, _: &Path, schema: &Schema) -> bool {
        SPLITS.iter().any(|split| path.ends_with(folder_name(split, schema)))
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (table, side) = (mazes.table()?, mazes.schema.frame[0] as usize);
        let [grids, masks] = ["grid", "mask"].map(|name| flat_values(&table, name).chunks_exact(side * side));
        let (mut inputs, mut solutions, pitch) = (mazes.memory.vec(), mazes.memory.vec(), pixels(side));
        for ((sample, grid), mask) in mazes.samples.iter().zip(grids).zip(masks) {
            let (start, channel) = (inputs.len(), pitch * pitch);
            push_enlarged(&mut solutions, mask, side);
            push_enlarged(&mut inputs, grid, side);
            inputs.extend_from_within(start..);
            inputs.extend_from_within(start..start + channel);
            // The source is green, so it loses red and blue; the target is red, so it loses green and blue.
            let (source, target) = (sample.maze.source, sample.maze.targets[0]);
            for (Point { row, col }, colour) in [(source, 0), (source, 2), (target, 1), (target, 2)] {
                let corner = start + colour * channel + (2 * row as usize + 1) * pitch + 2 * col as usize + 1;
                [corner, corner + pitch].into_iter().for_each(|pixel| inputs[pixel..][..2].fill(0));
            }
        }
        Ok(vec![
            table_of([NamedArray::new("inputs", shaped(mazes.memory.numbers(inputs), &[3, pitch, pitch]))]),
            table_of([NamedArray::new("solutions", shaped(mazes.memory.numbers(solutions), &[pitch, pitch]))]),
        ])
    }

    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        let arrays = self.tables(mazes)?.into_iter().map(|table| table.column(0).clone());
        mazes.table_after(["inputs", "solutions"].into_iter().zip(arrays))
    }
}

/// Their size leaves out the border of a maze.
fn folder_name(split: &str, schema: &Schema) -> String {
    format!("maze_data_{split}_{}", schema.frame[0] - 2)
}

fn pixels(side: usize) -> usize {
    2 * side + 2
}

fn push_enlarged(out: &mut Vec<u8>, plane: &[u8], side: usize) {
    let (start, pitch) = (out.len(), pixels(side));
    out.resize(start + pitch * pitch, 0);
    for (lines, cells) in out[start + pitch..].chunks_exact_mut(2 * pitch).zip(plane.chunks_exact(side)) {
        lines[1..].as_chunks_mut().0.iter_mut().zip(cells).for_each(|(pair, &cell)| *pair = [cell; 2]);
        lines.copy_within(..pitch, pitch);
    }
}
