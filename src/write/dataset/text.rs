//! Rows of `S`, `T`, `.` and `#`, with a title above and a blank line below.

use crate::dataset::Sample;
use crate::grid::push_cells;
use crate::simd::InstructionSet;

pub(super) fn encode<'a>(set: InstructionSet, samples: impl Iterator<Item = &'a Sample>, [out]: &mut [Vec<u8>; 1]) {
    for sample in samples {
        if !sample.name.is_empty() {
            out.extend(sample.name.bytes().chain([b'\n']));
        }
        let [rows, cols] = sample.size();
        let (cells, pitch) = (push_cells(set, &sample.maze.grid, [rows, cols + 1], *b"#.", out), cols as usize + 1);
        cells.chunks_exact_mut(pitch).for_each(|line| line[pitch - 1] = b'\n');
        sample.mark_ends(cells, pitch, *b"ST");
        out.push(b'\n');
    }
}
