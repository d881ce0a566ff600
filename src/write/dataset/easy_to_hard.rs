//! The layout of easy-to-hard-data: a cell is 2×2 pixels, and one black pixel goes all round.

use super::npy;
use crate::dataset::{Columns, Sample};
use crate::grid::Point;

pub(super) const SPLITS: [&str; 2] = ["train", "test"];

/// Their size leaves out the border of a maze.
pub(super) fn folder_name(split: &str, side: u32) -> String {
    format!("maze_data_{split}_{}", side - 2)
}

/// The name and the header of each file in a folder.
pub(super) fn arrays(side: u32, count: usize) -> [(&'static str, Vec<u8>); 2] {
    let pixels = pixels(side as usize);
    [
        ("inputs.npy", npy::header(npy::U8, &[count, 3, pixels, pixels])),
        ("solutions.npy", npy::header(npy::U8, &[count, pixels, pixels])),
    ]
}

fn pixels(side: usize) -> usize {
    2 * side + 2
}

pub(super) fn encode<'a>(
    samples: impl Iterator<Item = &'a Sample>,
    columns: &Columns,
    [inputs, solutions]: &mut [Vec<u8>; 2],
) {
    for (index, sample) in samples.enumerate() {
        let (side, area, start) = (sample.maze.grid.cols() as usize, sample.maze.grid.area(), inputs.len());
        push_enlarged(solutions, &columns.mask[index * area..][..area], side);
        push_enlarged(inputs, &columns.grid[index * area..][..area], side);
        let (pitch, channel) = (pixels(side), inputs.len() - start);
        inputs.extend_from_within(start..);
        inputs.extend_from_within(start..start + channel);
        // The source is green, so it loses red and blue; the target is red, so it loses green and blue.
        let (source, target) = (sample.maze.source, sample.maze.targets[0]);
        for (Point { row, col }, colour) in [(source, 0), (source, 2), (target, 1), (target, 2)] {
            let corner = start + colour * channel + (2 * row as usize + 1) * pitch + 2 * col as usize + 1;
            [corner, corner + pitch].into_iter().for_each(|pixel| inputs[pixel..][..2].fill(0));
        }
    }
}

fn push_enlarged(out: &mut Vec<u8>, plane: &[u8], side: usize) {
    let (start, pitch) = (out.len(), pixels(side));
    out.resize(start + pitch * pitch, 0);
    for (lines, cells) in out[start + pitch..].chunks_exact_mut(2 * pitch).zip(plane.chunks_exact(side)) {
        lines[1..].as_chunks_mut().0.iter_mut().zip(cells).for_each(|(pair, &cell)| *pair = [cell; 2]);
        lines.copy_within(..pitch, pitch);
    }
}
