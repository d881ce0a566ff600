//! A maze in each row of a table, with its labels.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, MazeFormat};
use super::store::{SplitPlan, Store, file_for_each};
use crate::dataset::{Planes, Sample, Schema};
use crate::error::{Error, Message, message};
use crate::table::Mazes;
use crate::write::{OutputFormat, TableFormat};

pub struct Table(pub OutputFormat);

impl MazeFormat for Table {
    fn name(&self) -> Message {
        format!("a .{} file", self.0.table()).into()
    }

    fn capacity(&self) -> Capacity {
        Capacity {
            labels: true,
            costs: true,
            walls_between: true,
            needs_ends: false,
            several_targets: self.0.is_text(),
            any_ends: true,
            unplanned: self.0.table() == TableFormat::Jsonl,
            ambiguous_names: self.0.table() == TableFormat::Csv,
        }
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        (schema.planes, schema.has_sizes) = match self.0.table() {
            TableFormat::Csv => (Planes::Drawn, false),
            TableFormat::Jsonl => (Planes::Nested, false),
            TableFormat::Parquet | TableFormat::Arrow => (Planes::Flat, true),
            TableFormat::Npz | TableFormat::Npy => (Planes::Padded, schema.has_sizes),
        };
        if self.0.is_text() {
            schema.write_costs_as_text();
        }
        Ok(())
    }

    fn misfit(&self, sample: &Sample) -> Option<Message> {
        let is_cut = self.0.table() == TableFormat::Npz && sample.name.ends_with('\0');
        is_cut.then(|| message! { "a name that ends in NUL; give " [DropNames] })
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        file_for_each(path, splits, self.0)
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        Ok(vec![mazes.table()?])
    }
}
