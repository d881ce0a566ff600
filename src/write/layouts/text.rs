//! Rows of `S`, `T`, `.` and `#`, with a title above and a blank line below.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, FilePlan, MazeFormat, SplitPlan, Store, file_for_each};
use crate::dataset::Schema;
use crate::error::{Error, Message};
use crate::grid::push_cells;
use crate::table::Mazes;
use crate::write::{Compression, OutputFormat, verbatim};

pub struct Text(pub Option<Compression>);

impl MazeFormat for Text {
    fn name(&self) -> Message {
        "text".into()
    }

    fn capacity(&self) -> Capacity {
        Capacity { several_targets: true, unplanned: true, ambiguous_names: true, ..Capacity::default() }
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        file_for_each(path, splits, |path, count| FilePlan::new(path, OutputFormat::verbatim(self.0), count))
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (set, mut out) = (mazes.labeller.rules().instruction_set, mazes.memory.vec());
        for sample in mazes.samples {
            if !sample.name.is_empty() {
                out.extend(sample.name.bytes().chain([b'\n']));
            }
            let [rows, cols] = sample.size();
            let (cells, pitch) =
                (push_cells(set, &sample.maze.grid, [rows, cols + 1], *b"#.", &mut out), cols as usize + 1);
            cells.chunks_exact_mut(pitch).for_each(|line| line[pitch - 1] = b'\n');
            sample.mark_ends(cells, pitch, *b"ST");
            out.push(b'\n');
        }
        Ok(vec![verbatim(mazes.memory.numbers(out))])
    }
}
