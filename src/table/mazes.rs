//! Mazes and their labels as a table.

use std::mem::take;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt8Type;
use arrow_array::{ArrayRef, BinaryArray, RecordBatch, StringArray};

use super::arrays::{offsets, texts_in};
use super::{NamedArray, Number, Recycler, Style, distances_of, lists, numbers, shaped, table_of};
use crate::dataset::{CostType, Label, LabelValues, Labeller, Planes, Sample, Schema, push_costs};
use crate::error::Error;
use crate::grid::{CostNumber, DistanceType, Point, push_cells};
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
        let mut columns = self.solved()?;
        self.push_extras(&mut columns)?;
        Ok(table_of(columns))
    }

    /// The arrays of a layout, and then the mazes that they stand for.
    pub fn table_after(
        &mut self,
        arrays: impl IntoIterator<Item = (&'static str, ArrayRef)>,
    ) -> Result<RecordBatch, Error> {
        Ok(table_of(arrays.into_iter().map(|(name, array)| NamedArray::new(name, array)).chain(self.solved()?)))
    }

    /// The columns that every dataset has: the grids, their ends and their distances.
    pub fn solved(&mut self) -> Result<Vec<NamedArray>, Error> {
        let (schema, samples) = (self.schema, self.samples);
        let mut columns = vec![self.grids()?];
        for (axis, name) in ["rows", "cols"].into_iter().enumerate().filter(|_| schema.has_sizes) {
            let sides = samples.iter().map(|sample| sample.size()[axis].cast_signed());
            columns.push(NamedArray::new(name, numbers(sides.collect())));
        }
        columns.push(NamedArray::new("source", self.ends(0)?));
        columns.push(match samples.iter().any(|sample| sample.maze.targets.len() > 1) {
            true => NamedArray::new("target", self.several_targets()).styled(Style::Literal),
            false => NamedArray::new("target", self.ends(1)?),
        });
        columns.push(self.distances());
        Ok(columns)
    }

    pub fn distances(&self) -> NamedArray {
        let distances =
            distances_of(self.samples.iter().map(|sample| sample.distance), self.schema.distance_type(), None);
        NamedArray::new("distance", distances).styled(Style::Distance)
    }

    /// Adds the names and the labels, where the schema has them.
    pub fn push_extras(&mut self, columns: &mut Vec<NamedArray>) -> Result<(), Error> {
        if self.schema.has_names {
            let names = StringArray::from_iter_values(self.samples.iter().map(|sample| &sample.name));
            columns.push(NamedArray::new("name", Arc::new(names)).styled(Style::Sparse));
        }
        if self.schema.labels.is_empty() { Ok(()) } else { self.push_labels(columns) }
    }

    /// A column of the text that `write` appends for each row.
    pub fn texts(&mut self, mut write: impl FnMut(&mut Labeller, usize, &mut Vec<u8>)) -> Result<ArrayRef, Error> {
        let mut bytes = self.memory.vec();
        let lengths = Vec::from_iter((0..self.samples.len()).map(|row| {
            let start = bytes.len();
            write(self.labeller, row, &mut bytes);
            bytes.len() - start
        }));
        texts_in(self.memory.lend(bytes), lengths)
    }

    pub fn grids(&mut self) -> Result<NamedArray, Error> {
        let (cost_type, samples) = (self.schema.costs.map(|costs| costs.number), self.samples);
        if self.schema.has_drawings || samples.first().is_some_and(|sample| sample.maze.grid.lattice().is_some()) {
            // A spreadsheet would take a value that starts with `+` for a formula.
            let drawings = self.texts(|_, row, out| {
                samples[row].maze.grid.lattice().into_iter().for_each(|lattice| lattice.push_as_lattice(*b"o/", out));
                out.pop();
            });
            return Ok(NamedArray::new("grid", drawings?));
        }
        let cells = match cost_type {
            None => return Ok(NamedArray::new("grid", self.walls()?)),
            Some(CostType::Digit | CostType::Byte) => self.costs::<u8>(),
            Some(CostType::Int64) => self.costs::<i64>(),
            Some(CostType::Float32) => self.costs::<f32>(),
            Some(CostType::Float64) => self.costs::<f64>(),
        };
        // In one binary value, bytes above 9 could be taken for characters.
        let planes = if cost_type == Some(CostType::Digit) { self.planes(cells) } else { self.listed_planes(cells) };
        Ok(NamedArray::new("grid", planes?).styled(Style::Real))
    }

    fn costs<T: CostNumber + Number>(&mut self) -> ArrayRef {
        let mut cells = self.memory.vec::<T>();
        for sample in self.samples {
            push_costs(&sample.maze.grid, self.schema.frame_of(sample), &mut cells);
        }
        self.memory.numbers(cells)
    }

    fn walls(&mut self) -> Result<ArrayRef, Error> {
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
    pub fn ends(&self, which: usize) -> Result<ArrayRef, Error> {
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
        let (schema, mut values) = (self.schema, LabelValues::default());
        let wanted = || Label::CHOICES.iter().map(|choice| choice.0).filter(|&label| schema.has(label));
        for label in wanted() {
            match label {
                Label::Directions => values.letters = self.memory.vec(),
                Label::Mask => values.mask = self.memory.vec(),
                Label::Field => match schema.distance_type() {
                    DistanceType::Int32 => values.int32_field = self.memory.vec(),
                    DistanceType::Int64 => values.int64_field = self.memory.vec(),
                    DistanceType::Float64 => values.float64_field = self.memory.vec(),
                },
                Label::Policy => values.policy = self.memory.vec(),
                Label::Optimal => values.optimal = self.memory.vec(),
                Label::Actions => values.actions = self.memory.vec(),
                Label::PathCount | Label::Turns | Label::Branches | Label::Detour => {}
            }
        }
        self.samples.iter().for_each(|sample| self.labeller.push(schema, sample, &mut values));
        for label in wanted() {
            let array = match label {
                Label::Directions => {
                    texts_in(self.memory.lend(take(&mut values.letters)), values.steps.iter().copied())?
                }
                Label::Mask => self.label_planes(&mut values.mask)?,
                Label::Field => match schema.distance_type() {
                    DistanceType::Int32 => self.label_planes(&mut values.int32_field)?,
                    DistanceType::Int64 => self.label_planes(&mut values.int64_field)?,
                    DistanceType::Float64 => self.label_planes(&mut values.float64_field)?,
                },
                Label::Policy => self.label_planes(&mut values.policy)?,
                Label::Optimal => self.label_planes(&mut values.optimal)?,
                Label::PathCount => numbers(take(&mut values.path_count)),
                Label::Actions => {
                    lists(self.memory.numbers(take(&mut values.actions)), values.steps.iter().copied(), None)?
                }
                Label::Turns => numbers(take(&mut values.turns)),
                Label::Branches => numbers(take(&mut values.branches)),
                Label::Detour => numbers(take(&mut values.detour)),
            };
            let column = NamedArray::new(label.word(), array);
            columns.push(match label {
                Label::Actions => column.styled(Style::Padded),
                Label::Detour => column.styled(Style::Real),
                _ => column,
            });
        }
        Ok(())
    }

    fn label_planes<T: Number>(&mut self, cells: &mut Vec<T>) -> Result<ArrayRef, Error> {
        let cells = self.memory.numbers(take(cells));
        self.planes(cells)
    }

    /// A row for each maze, from a number for each of its cells.
    fn planes(&self, cells: ArrayRef) -> Result<ArrayRef, Error> {
        let Some(bytes) = cells.as_primitive_opt::<UInt8Type>().filter(|_| self.schema.planes == Planes::Flat) else {
            return self.listed_planes(cells);
        };
        let areas = self.samples.iter().map(|sample| sample.maze.grid.area());
        Ok(Arc::new(BinaryArray::new(offsets(bytes.len(), areas)?, bytes.values().inner().clone(), None)))
    }

    /// The same, but never as binary values.
    fn listed_planes(&self, cells: ArrayRef) -> Result<ArrayRef, Error> {
        let sizes = || self.samples.iter().map(|sample| sample.size().map(|side| side as usize));
        match self.schema.planes {
            Planes::Padded => Ok(shaped(cells, &self.schema.frame.map(|side| side as usize))),
            Planes::Flat => lists(cells, sizes().map(|[rows, cols]| rows * cols), None),
            Planes::Nested | Planes::Drawn => {
                let rows = lists(cells, sizes().flat_map(|[rows, cols]| std::iter::repeat_n(cols, rows)), None)?;
                lists(rows, sizes().map(|[rows, _]| rows), None)
            }
        }
    }
}
