//! Packed mazes: a numpy array of records, each with a size, two ends and a bit a cell.

use super::npy;
use crate::dataset::Sample;

pub(super) fn header([rows, cols]: [u32; 2], count: usize) -> Vec<u8> {
    let ends = "('source', '<i4', (2,)), ('target', '<i4', (2,))";
    let cells = format!("('cells', '|u1', ({rows}, {}))", cols.div_ceil(8));
    npy::header(&format!("[('rows', '<u4'), ('cols', '<u4'), {ends}, {cells}]"), &[count])
}

pub(super) fn encode<'a>(frame: [u32; 2], samples: impl Iterator<Item = &'a Sample>, [out]: &mut [Vec<u8>; 1]) {
    let (height, pitch) = (frame[0] as usize, frame[1].div_ceil(8) as usize);
    for sample in samples {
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
}
