//! A run of labelled mazes as plain named arrays. Every table and array format is written from these.

use super::Label;
use crate::grid::{Lists, Moves};

/// What holds for every row of a dataset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub moves: Moves,
    pub labels: Vec<Label>,
    /// The most rows and columns of any grid.
    pub frame: [u32; 2],
    /// Whether every plane fills the frame. If not, each has the size of its own grid.
    pub is_padded: bool,
    /// Whether there are `rows` and `cols` arrays.
    pub has_sizes: bool,
    pub has_names: bool,
}

impl Schema {
    pub fn has(&self, label: Label) -> bool {
        self.labels.contains(&label)
    }

    pub fn frame_area(&self) -> usize {
        self.frame[0] as usize * self.frame[1] as usize
    }
}

/// Consecutive mazes of one split, column by column.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    schema: Schema,
    split: usize,
    pub(crate) grid: Vec<u8>,
    pub(crate) rows: Vec<i32>,
    pub(crate) cols: Vec<i32>,
    pub(crate) source: Vec<i32>,
    pub(crate) target: Vec<i32>,
    pub(crate) distance: Vec<i32>,
    pub(crate) octile_distance: Vec<f64>,
    pub(crate) name: Lists<u8>,
    pub(crate) directions: Lists<u8>,
    pub(crate) mask: Vec<u8>,
    pub(crate) field: Vec<i32>,
    pub(crate) octile_field: Vec<f64>,
    pub(crate) policy: Vec<u8>,
    pub(crate) optimal: Vec<u8>,
    pub(crate) path_count: Vec<f64>,
}

/// One named array of [`Columns`].
#[derive(Clone, Copy, Debug)]
pub struct Array<'a> {
    /// Its name in files and in Python.
    pub name: &'static str,
    /// What it holds for each maze.
    pub item: Item,
    /// The items, one after another, in C order.
    pub values: Values<'a>,
}

/// What an [`Array`] holds for each maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// One number, or one text.
    Single,
    /// A row and a column.
    Point,
    /// A number for each cell of this many rows and columns. A smaller grid is padded below and right, as if by walls.
    Plane([u32; 2]),
}

/// The numbers or texts of an [`Array`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Values<'a> {
    U8(&'a [u8]),
    I32(&'a [i32]),
    F64(&'a [f64]),
    /// In UTF-8.
    Text(&'a Lists<u8>),
}

impl Item {
    /// The shape of an array of `count` such items.
    pub fn shape(self, count: usize) -> Vec<usize> {
        match self {
            Self::Single => vec![count],
            Self::Point => vec![count, 2],
            Self::Plane([rows, cols]) => vec![count, rows as usize, cols as usize],
        }
    }
}

impl Columns {
    /// No rows yet, with the arrays of `schema`.
    pub(crate) fn new(schema: &Schema, split: usize) -> Self {
        Self { schema: schema.clone(), split, ..Self::default() }
    }

    /// The number of mazes.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no mazes.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Which split these are in, as an index into [`Splits::names`](super::Splits::names).
    pub fn split(&self) -> usize {
        self.split
    }

    /// Every array. All the columns of a run have the same names, types and items, in the same order.
    pub fn arrays(&self) -> impl Iterator<Item = Array<'_>> {
        use Item::{Point, Single};
        use Values::{F64, I32, Text, U8};
        let (schema, plane) = (&self.schema, Item::Plane(self.schema.frame));
        let (distance, field) = match schema.moves.is_octile() {
            true => (F64(&self.octile_distance), F64(&self.octile_field)),
            false => (I32(&self.distance), I32(&self.field)),
        };
        let arrays = [
            (true, "grid", plane, U8(&self.grid)),
            (schema.has_sizes, "rows", Single, I32(&self.rows)),
            (schema.has_sizes, "cols", Single, I32(&self.cols)),
            (true, "source", Point, I32(&self.source)),
            (true, "target", Point, I32(&self.target)),
            (true, "distance", Single, distance),
            (schema.has_names, "name", Single, Text(&self.name)),
            (schema.has(Label::Directions), "directions", Single, Text(&self.directions)),
            (schema.has(Label::Mask), "mask", plane, U8(&self.mask)),
            (schema.has(Label::Field), "field", plane, field),
            (schema.has(Label::Policy), "policy", plane, U8(&self.policy)),
            (schema.has(Label::Optimal), "optimal", plane, U8(&self.optimal)),
            (schema.has(Label::PathCount), "path_count", Single, F64(&self.path_count)),
        ];
        arrays.into_iter().filter_map(|(is_there, name, item, values)| is_there.then_some(Array { name, item, values }))
    }

    /// The number of cells in each maze's own grid.
    pub(crate) fn areas(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().zip(&self.cols).map(|(&rows, &cols)| rows as usize * cols as usize)
    }

    /// Removes every row, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        [&mut self.grid, &mut self.mask, &mut self.policy, &mut self.optimal].into_iter().for_each(Vec::clear);
        [&mut self.rows, &mut self.cols, &mut self.source, &mut self.target].into_iter().for_each(Vec::clear);
        [&mut self.distance, &mut self.field].into_iter().for_each(Vec::clear);
        [&mut self.octile_distance, &mut self.octile_field, &mut self.path_count].into_iter().for_each(Vec::clear);
        [&mut self.name, &mut self.directions].into_iter().for_each(Lists::clear);
    }
}
