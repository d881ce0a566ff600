//! The layout of HRM and TinyRecursiveModels: mazes flattened over the characters `# SGo`, or their numbers from 1.

use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::json;

use super::npy;
use crate::dataset::{Columns, Sample};
use crate::error::Error;
use crate::write::Sink;
use crate::write::number::push_distance;
use crate::write::text_field::Quoter;

pub(super) const CSV_HEADER: &str = "source,question,answer,rating\n";
pub(super) const ARRAYS: [&str; 2] = ["all__inputs.npy", "all__labels.npy"];
pub(super) const IDENTIFIERS: (&str, &[u8]) = ("identifiers.json", br#"["<blank>"]"#);

/// Wall, open, start, goal and path.
type Alphabet = [u8; 5];
const LETTERS: Alphabet = *b"# SGo";
const TOKENS: Alphabet = [1, 2, 3, 4, 5];

/// A sample, with its cells and its path as planes of 0 and 1.
struct Puzzle<'a> {
    sample: &'a Sample,
    grid: &'a [u8],
    mask: &'a [u8],
}

fn puzzles<'a: 'c, 'c>(
    samples: impl Iterator<Item = &'a Sample>,
    columns: &'c Columns,
) -> impl Iterator<Item = Puzzle<'c>> {
    samples.enumerate().map(|(index, sample)| {
        let area = sample.maze.grid.area();
        Puzzle { sample, grid: &columns.grid[index * area..][..area], mask: &columns.mask[index * area..][..area] }
    })
}

impl Puzzle<'_> {
    fn push_cells(&self, out: &mut Vec<u8>, [wall, open, start, goal, path]: Alphabet, is_answer: bool) {
        let (before, path) = (out.len(), if is_answer { path } else { open });
        let symbol = |(&cell, &mask): (&u8, &u8)| wall ^ (cell * (wall ^ open)) ^ (mask * (open ^ path));
        out.extend(self.grid.iter().zip(self.mask).map(symbol));
        self.sample.mark_ends(&mut out[before..], self.sample.maze.grid.cols() as usize, [start, goal]);
    }

    fn push_row(&self, out: &mut Vec<u8>, quoter: &mut Quoter) {
        quoter.push(out, if self.sample.name.is_empty() { b"mazemill" } else { self.sample.name.as_bytes() });
        for is_answer in [false, true] {
            out.push(b',');
            self.push_cells(out, LETTERS, is_answer);
        }
        out.push(b',');
        push_distance(out, self.sample.distance, self.sample.distance.is_some_and(|length| length.diagonal > 0));
        out.push(b'\n');
    }
}

pub(super) fn encode_csv<'a>(samples: impl Iterator<Item = &'a Sample>, columns: &Columns, [out]: &mut [Vec<u8>; 1]) {
    let mut quoter = Quoter::default();
    puzzles(samples, columns).for_each(|puzzle| puzzle.push_row(out, &mut quoter));
}

pub(super) fn encode_folder<'a>(
    samples: impl Iterator<Item = &'a Sample>,
    columns: &Columns,
    [inputs, labels, csv]: &mut [Vec<u8>; 3],
) {
    let mut quoter = Quoter::default();
    for puzzle in puzzles(samples, columns) {
        puzzle.push_cells(inputs, TOKENS, false);
        puzzle.push_cells(labels, TOKENS, true);
        puzzle.push_row(csv, &mut quoter);
    }
}

/// The files of a split that depend only on its count and on the cells of a maze. Each maze is a group of one puzzle.
pub(super) fn write_indices(
    folder: &Path,
    count: usize,
    area: usize,
    create: impl Fn(&Path) -> Result<Sink, Error>,
) -> Result<Vec<Sink>, Error> {
    let mut sinks = Vec::new();
    let arrays = [("puzzle_identifiers", count, 0), ("puzzle_indices", count + 1, 1), ("group_indices", count + 1, 1)];
    for (name, length, step) in arrays {
        let mut sink = create(&folder.join(format!("all__{name}.npy")))?;
        sink.put(&npy::header(npy::I32, &[length]))?;
        let mut writer = BufWriter::new(&mut sink);
        let written = (0..length as u32).try_for_each(|index| writer.write_all(&(index * step).to_le_bytes()));
        let written = written.and_then(|()| writer.flush());
        drop(writer);
        written.map_err(Error::io(sink.name()))?;
        sinks.push(sink);
    }
    let metadata = json!({
        "seq_len": area, "vocab_size": TOKENS.len() + 1, "pad_id": 0, "ignore_label_id": 0, "blank_identifier_id": 0,
        "num_puzzle_identifiers": 1, "total_groups": count, "mean_puzzle_examples": 1, "total_puzzles": count,
        "sets": ["all"],
    });
    let mut sink = create(&folder.join("dataset.json"))?;
    sink.put(format!("{metadata}\n").as_bytes())?;
    sinks.push(sink);
    Ok(sinks)
}
