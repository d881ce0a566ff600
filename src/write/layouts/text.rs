//! Rows of `S`, `T`, `.` and `#`, with a title above and a blank line below.
//!
//! Costs take the place of `.`: a digit for each cell or, if some need more, numbers between commas.

use std::path::Path;

use arrow_array::{ArrayRef, RecordBatch};

use super::format::{Capacity, MazeFormat, WRITE_A_TABLE};
use super::store::{SplitPlan, Store, file_for_each};
use crate::dataset::{CostType, Sample, Schema, push_costs};
use crate::error::{Error, Message, message};
use crate::grid::{Cost, Grid, push_cells};
use crate::simd::InstructionSet;
use crate::table::Mazes;
use crate::write::number::{push_one, push_real};
use crate::write::{Compression, OutputFormat, verbatim};

pub struct Text(pub Option<Compression>);

impl MazeFormat for Text {
    fn name(&self) -> Message {
        "text".into()
    }

    fn capacity(&self) -> Capacity {
        Capacity {
            costs: true,
            walls_between: true,
            several_targets: true,
            unplanned: true,
            ambiguous_names: true,
            ..Capacity::default()
        }
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        schema.write_costs_as_text();
        Ok(())
    }

    fn misfit(&self, sample: &Sample) -> Option<Message> {
        let mut costs = sample.marked_ends(*b"ST").map(|(end, _)| sample.maze.grid.cost(end));
        (sample.maze.grid.costs().is_some() && costs.any(|cost| cost != Some(Cost::Whole(1))))
            .then(|| message!("the cost of a source or target, since its mark costs 1; {WRITE_A_TABLE}"))
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        file_for_each(path, splits, OutputFormat::verbatim(self.0))
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (set, mut out) = (mazes.labeller.rules().instruction_set, mazes.memory.vec());
        for sample in mazes.samples {
            if !sample.name.is_empty() {
                out.extend(sample.name.bytes().chain([b'\n']));
            }
            match mazes.schema.costs.map(|costs| costs.number) {
                _ if let Some(lattice) = sample.maze.grid.lattice() => push_lattice(sample, lattice, &mut out),
                None => push_drawing(set, sample, &mut out),
                Some(CostType::Digit) => push_digits(sample, &mut out),
                // Without a comma a number is a row of digits, and with one it has an empty cell beside it.
                Some(_) if sample.size()[1] == 1 => {
                    let cause =
                        message!("it cannot hold a maze of one column unless all costs are digits; {WRITE_A_TABLE}");
                    return Err(Error::unusable("text", cause));
                }
                Some(CostType::Byte | CostType::Int64) => push_numbers(sample, false, &mut out),
                Some(CostType::Float32 | CostType::Float64) => push_numbers(sample, true, &mut out),
            }
            out.push(b'\n');
        }
        Ok(vec![verbatim(mazes.memory.numbers(out))])
    }
}

/// A column of the mazes as text, with a line break between rows.
pub(super) fn drawings(mazes: &mut Mazes) -> Result<ArrayRef, Error> {
    let samples = mazes.samples;
    mazes.texts(|labeller, row, out| {
        push_drawing(labeller.rules().instruction_set, samples[row], out);
        out.pop();
    })
}

fn push_drawing(set: InstructionSet, sample: &Sample, out: &mut Vec<u8>) {
    let [rows, cols] = sample.size();
    mark_lines(sample, push_cells(set, &sample.maze.grid, [rows, cols + 1], *b"#.", out));
}

fn push_lattice(sample: &Sample, lattice: &Grid, out: &mut Vec<u8>) {
    let (start, pitch) = (out.len(), lattice.cols() as usize + 1);
    lattice.push_as_lattice(*b"+\n", out);
    for (end, mark) in sample.marked_ends(*b"ST") {
        let room = end.in_lattice();
        out[start + room.row as usize * pitch + room.col as usize] = mark;
    }
}

fn push_digits(sample: &Sample, out: &mut Vec<u8>) {
    let [rows, cols] = sample.size();
    let cells = push_costs(&sample.maze.grid, [rows, cols + 1], out);
    cells.iter_mut().for_each(|cell| *cell = if *cell == 0 { b'#' } else { b'0' + *cell });
    mark_lines(sample, cells);
}

/// Marks the ends among `cells`, and makes a line break of the spare cell after each row.
fn mark_lines(sample: &Sample, cells: &mut [u8]) {
    let pitch = sample.size()[1] as usize + 1;
    cells.chunks_exact_mut(pitch).for_each(|line| line[pitch - 1] = b'\n');
    sample.mark_ends(cells, pitch, *b"ST");
}

/// Real numbers all have a point or an exponent, since that tells a reader their type.
fn push_numbers(sample: &Sample, are_real: bool, out: &mut Vec<u8>) {
    let (maze, mut marks) = (&sample.maze, vec![0; sample.maze.grid.area()]);
    sample.mark_ends(&mut marks, maze.grid.cols() as usize, *b"ST");
    for (at, mark) in maze.grid.points().zip(marks) {
        match maze.grid.cost(at).map(|cost| (cost, cost.whole().filter(|_| !are_real))) {
            _ if mark != 0 => out.push(mark),
            None => out.push(b'#'),
            Some((_, Some(whole))) => push_one(out, |digits| digits.number(whole)),
            Some((cost, None)) => push_real(out, cost.to_f64()),
        }
        out.push(if at.col + 1 < maze.grid.cols() { b',' } else { b'\n' });
    }
}
