//! The layout of HRM and TinyRecursiveModels: mazes flattened over the characters `# SGo`, or their numbers from 1.

use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, StringArray};
use serde_json::json;

use super::format::{Capacity, MazeFormat, squares_with_paths};
use super::store::{FilePlan, SplitPlan, Store, file_for_each, is_split_file};
use crate::dataset::{Sample, Schema};
use crate::error::{Error, Message, message};
use crate::table::{Mazes, NamedArray, Style, flat_values, numbers, shaped, table_of, texts_in};
use crate::write::{OutputFormat, TableFormat, verbatim};

const INPUTS: &str = "all__inputs.npy";

/// Wall, open, start, goal and path.
type Alphabet = [u8; 5];
const LETTERS: Alphabet = *b"# SGo";
const TOKENS: Alphabet = [1, 2, 3, 4, 5];

pub enum Hrm {
    /// The CSV, and the arrays that their script builds from it.
    Folder,
    Csv(OutputFormat),
}

impl MazeFormat for Hrm {
    fn name(&self) -> Message {
        message! { [Layout = "hrm"] }
    }

    fn capacity(&self) -> Capacity {
        Capacity::default()
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        squares_with_paths(schema)
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], schema: &Schema) -> Result<Vec<Store>, Error> {
        if let Self::Csv(format) = *self {
            return file_for_each(path, splits, format);
        }
        let root = path.expect("a folder has a path");
        let stores = splits.iter().map(|split| folder(root, split, schema.frame_area()));
        let mut stores = stores.collect::<Result<Vec<_>, _>>()?;
        stores[0].files.push(json_file(&root.join("identifiers.json"), json!(["<blank>"]).to_string()));
        Ok(stores)
    }

    fn is_store(&self, path: &Path, root: &Path, _: &Schema) -> bool {
        if matches!(self, Self::Folder) { path.join(INPUTS).is_file() } else { is_split_file(path, root) }
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (table, area, samples) = (mazes.table()?, mazes.schema.frame_area(), mazes.samples);
        let sources = samples.iter().map(|sample| if sample.name.is_empty() { "mazemill" } else { &sample.name });
        let mut csv = vec![NamedArray::new("source", Arc::new(StringArray::from_iter_values(sources)))];
        let mut arrays = Vec::new();
        for (name, is_answer) in [("question", false), ("answer", true)] {
            let letters = spell(mazes, &table, LETTERS, is_answer);
            csv.push(NamedArray::new(name, texts_in(mazes.memory.lend(letters), samples.iter().map(|_| area))?));
            if matches!(self, Self::Folder) {
                let tokens = spell(mazes, &table, TOKENS, is_answer);
                arrays.push(table_of([NamedArray::new(name, shaped(mazes.memory.numbers(tokens), &[area]))]));
            }
        }
        csv.push(ratings(samples, &table));
        Ok([vec![table_of(csv)], arrays].concat())
    }

    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        let arrays = self.tables(mazes)?.into_iter().skip(1).map(|table| table.column(0).clone());
        mazes.table_after(["inputs", "labels"].into_iter().zip(arrays))
    }
}

/// Every cell of `table` in `alphabet`, with the paths if it `is_answer`.
fn spell(
    mazes: &mut Mazes,
    table: &RecordBatch,
    [wall, open, start, goal, path]: Alphabet,
    is_answer: bool,
) -> Vec<u8> {
    let (mut out, path) = (mazes.memory.vec(), if is_answer { path } else { open });
    let symbol = |(&cell, &mask): (&u8, &u8)| wall ^ (cell * (wall ^ open)) ^ (mask * (open ^ path));
    out.extend(flat_values(table, "grid").iter().zip(flat_values(table, "mask")).map(symbol));
    for (sample, cells) in mazes.samples.iter().zip(out.chunks_exact_mut(mazes.schema.frame_area())) {
        sample.mark_ends(cells, mazes.schema.frame[1] as usize, [start, goal]);
    }
    out
}

/// The distances. Even with octile moves, one that is whole has no decimals.
fn ratings(samples: &[&Sample], table: &RecordBatch) -> NamedArray {
    if !table["distance"].data_type().is_floating() {
        return NamedArray::new("rating", table["distance"].clone());
    }
    let text = |(sample, length): (&&Sample, &f64)| {
        format!("{length:.*}", if sample.distance.is_some_and(|distance| distance.whole().is_none()) { 6 } else { 0 })
    };
    let texts = StringArray::from_iter_values(samples.iter().zip(flat_values(table, "distance")).map(text));
    NamedArray::new("rating", Arc::new(texts)).styled(Style::Literal)
}

/// The files of one split. Each maze is a group of one puzzle.
fn folder(root: &Path, split: &SplitPlan, area: usize) -> Result<Store, Error> {
    let too_many = |_| Error::Usage(message! { [Layout = "hrm"] " numbers its mazes in 32 bits; ask for fewer" });
    let (count, last) = (split.count, i32::try_from(split.count).map_err(too_many)?);
    let folder = root.join(split.name_or_train());
    let array = |name: &str, rows| FilePlan::new(folder.join(name), TableFormat::Npy, rows);
    let metadata = json!({
        "seq_len": area, "vocab_size": TOKENS.len() + 1, "pad_id": 0, "ignore_label_id": 0, "blank_identifier_id": 0,
        "num_puzzle_identifiers": 1, "total_groups": count, "mean_puzzle_examples": 1, "total_puzzles": count,
        "sets": ["all"],
    });
    let files = vec![
        FilePlan::new(folder.with_added_extension("csv"), TableFormat::Csv, count),
        array(INPUTS, count),
        array("all__labels.npy", count),
        array("all__puzzle_identifiers.npy", count).starting_with(in_batches(std::iter::repeat_n(0, count))),
        array("all__puzzle_indices.npy", count + 1).starting_with(in_batches(0..=last)),
        array("all__group_indices.npy", count + 1).starting_with(in_batches(0..=last)),
        json_file(&folder.join("dataset.json"), format!("{metadata}\n")),
    ];
    Ok(Store::folder(folder, files))
}

/// At least one table of `indices`, and none so long that memory grows with the count.
fn in_batches(mut indices: impl Iterator<Item = i32>) -> impl Iterator<Item = RecordBatch> {
    const ROWS: usize = 1 << 16;
    let mut next = move || table_of([NamedArray::new("index", numbers(indices.by_ref().take(ROWS).collect()))]);
    std::iter::successors(Some(next()), move |last| (last.num_rows() == ROWS).then(&mut next))
}

fn json_file(path: &Path, json: String) -> FilePlan {
    FilePlan::new(path.to_owned(), OutputFormat::verbatim(None), 0).starting_with([verbatim(numbers(json.into()))])
}
