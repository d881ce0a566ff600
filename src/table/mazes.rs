//! Mazes and their labels as a table.

use std::mem::take;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt8Type;
use arrow_array::{ArrayRef, BinaryArray, RecordBatch, StringArray};

use super::arrays::{offsets, texts_in};
use super::{NamedArray, Number, Recycler, Style, distances_of, lists, numbers, shaped, table_of};
use crate::dataset::{Label, LabelValues, Labeller, Planes, Sample, Schema};
use crate::error::Error;
use crate::grid::{DistanceType, Point, push_cells};
use crate::keyword::Keyword;
use crate::search::Rules;

/// Some mazes of one split, and what it takes to make tables of them.
pub(crate) struct Mazes<'a> {
    pub schema: &'a Schema,
    pub samples: &'a [&'a Sample],
    /// Their place among the splits.
    pub split: usize,
    pub labeller: &'a mut Labeller,
    pub memory: &'a mut Recycler,
}

impl Mazes<'_> {
    /// Calls `make` with no mazes, to learn the columns.
    pub fn none<T>(schema: &Schema, split: usize, make: impl FnOnce(&mut Mazes) -> T) -> T {
        let (labeller, memory) = (&mut Labeller::new(Rules::new(schema.moves)), &mut Recycler::default());
        make(&mut Mazes { schema, samples: &[], split, labeller, memory })
    }

    /// A row for each maze, with the columns of the schema.
    pub fn table(&mut self) -> Result<RecordBatch, Error> {
        let (schema, samples) = (self.schema, self.samples);
        let mut columns = vec![NamedArray::new("grid", self.grids()?)];
        for (axis, name) in ["rows", "cols"].into_iter().enumerate().filter(|_| schema.has_sizes) {
            let sides = samples.iter().map(|sample| sample.size()[axis].cast_signed());
            columns.push(NamedArray::new(name, numbers(sides.collect())));
        }
        columns.push(NamedArray::new("source", self.ends(0)?));
        columns.push(match samples.iter().any(|sample| sample.maze.targets.len() > 1) {
            true => NamedArray::new("target", self.several_targets()).styled(Style::Literal),
            false => NamedArray::new("target", self.ends(1)?),
        });
        let distances =
            distances_of(samples.iter().map(|sample| sample.distance), DistanceType::of(schema.moves, None), None);
        columns.push(NamedArray::new("distance", distances).styled(Style::Distance));
        if schema.has_names {
            let names = StringArray::from_iter_values(samples.iter().map(|sample| &sample.name));
            columns.push(NamedArray::new("name", Arc::new(names)).styled(Style::Sparse));
        }
        if !schema.labels.is_empty() {
            self.push_labels(&mut columns)?;
        }
        Ok(table_of(columns))
    }

    fn grids(&mut self) -> Result<ArrayRef, Error> {
        let (set, mut cells) = (self.labeller.rules().instruction_set, self.memory.vec());
        if self.schema.planes != Planes::Drawn {
            for sample in self.samples {
                push_cells(set, &sample.maze.grid, self.schema.frame_of(sample), [0, 1], &mut cells);
            }
            let cells = self.memory.numbers(cells);
            return self.planes(cells);
        }
        for sample in self.samples {
            let [rows, cols] = sample.size();
            let drawing = push_cells(set, &sample.maze.grid, [rows, cols + 1], *b"#.", &mut cells);
            drawing.chunks_exact_mut(cols as usize + 1).for_each(|row| row[cols as usize] = b'/');
            cells.pop();
        }
        let lengths = self.samples.iter().map(|sample| sample.maze.grid.area() + sample.size()[0] as usize - 1);
        texts_in(self.memory.lend(cells), lengths)
    }

    /// The sources, or the first targets.
    fn ends(&self, which: usize) -> Result<ArrayRef, Error> {
        let ends = numbers(Vec::from_iter(self.samples.iter().map(|sample| sample.ends()[which])).into_flattened());
        match self.schema.planes {
            Planes::Flat => lists(ends, self.samples.iter().map(|_| 2), None),
            _ => Ok(shaped(ends, &[2])),
        }
    }

    /// For the formats of text, which alone can hold a point in one row and a list of them in the next.
    fn several_targets(&self) -> ArrayRef {
        let json = |sample: &&Sample| match (&sample.maze.targets[..], sample.ends()[1]) {
            (several @ [_, _, ..], _) => {
                format!("[[{}]]", Vec::from_iter(several.iter().map(Point::to_string)).join("],["))
            }
            (_, [row, col]) => format!("[{row},{col}]"),
        };
        Arc::new(StringArray::from_iter_values(self.samples.iter().map(json)))
    }

    fn push_labels(&mut self, columns: &mut Vec<NamedArray>) -> Result<(), Error> {
        let (schema, octile, mut values) = (self.schema, self.schema.moves.is_octile(), LabelValues::default());
        let wanted = || Label::CHOICES.iter().map(|choice| choice.0).filter(|&label| schema.has(label));
        for label in wanted() {
            match label {
                Label::Directions => values.letters = self.memory.vec(),
                Label::Mask => values.mask = self.memory.vec(),
                Label::Field if octile => values.octile_field = self.memory.vec(),
                Label::Field => values.field = self.memory.vec(),
                Label::Policy => values.policy = self.memory.vec(),
                Label::Optimal => values.optimal = self.memory.vec(),
                Label::PathCount => {}
            }
        }
        self.samples.iter().for_each(|sample| self.labeller.push(schema, sample, &mut values));
        for label in wanted() {
            let array = match label {
                Label::Directions => texts_in(self.memory.lend(take(&mut values.letters)), take(&mut values.steps))?,
                Label::Mask => self.label_planes(&mut values.mask)?,
                Label::Field if octile => self.label_planes(&mut values.octile_field)?,
                Label::Field => self.label_planes(&mut values.field)?,
                Label::Policy => self.label_planes(&mut values.policy)?,
                Label::Optimal => self.label_planes(&mut values.optimal)?,
                Label::PathCount => numbers(take(&mut values.path_count)),
            };
            columns.push(NamedArray::new(label.word(), array));
        }
        Ok(())
    }

    fn label_planes<T: Number>(&mut self, cells: &mut Vec<T>) -> Result<ArrayRef, Error> {
        let cells = self.memory.numbers(take(cells));
        self.planes(cells)
    }

    /// A row for each maze, from a number for each of its cells.
    fn planes(&self, cells: ArrayRef) -> Result<ArrayRef, Error> {
        let sizes = || self.samples.iter().map(|sample| sample.size().map(|side| side as usize));
        let areas = sizes().map(|[rows, cols]| rows * cols);
        match (self.schema.planes, cells.as_primitive_opt::<UInt8Type>()) {
            (Planes::Padded, _) => Ok(shaped(cells, &self.schema.frame.map(|side| side as usize))),
            (Planes::Flat, Some(bytes)) => {
                Ok(Arc::new(BinaryArray::new(offsets(bytes.len(), areas)?, bytes.values().inner().clone(), None)))
            }
            (Planes::Flat, None) => lists(cells, areas, None),
            (Planes::Nested | Planes::Drawn, _) => {
                let rows = lists(cells, sizes().flat_map(|[rows, cols]| std::iter::repeat_n(cols, rows)), None)?;
                lists(rows, sizes().map(|[rows, _]| rows), None)
            }
        }
    }
}
