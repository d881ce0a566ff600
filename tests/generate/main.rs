//! `generate` and `convert`: the mazes, their labels, the promises about a whole dataset, and every format.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod convert;
mod labels;
mod layouts;
mod manifests;
mod mazes;
mod promises;
mod unsolvable;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use mazemill::dataset::{Kind, Recipe, Values};
use mazemill::pipeline::{GenerateOptions, generate};
use mazemill::{Grid, Maze, Point};

/// One generated maze. Its arrays are flat, and a text is its bytes.
struct Row {
    maze: Maze,
    split: usize,
    arrays: BTreeMap<&'static str, Vec<f64>>,
}

impl Row {
    fn distance(&self) -> f64 {
        self.arrays["distance"][0]
    }
}

fn request(kind: Kind, size: &str, count: u64) -> GenerateOptions {
    let recipe = with!(Recipe::default(), kind, size = size.parse().unwrap());
    with!(GenerateOptions::default(), recipe, count = Some(count), seed = 1)
}

fn rows(options: &GenerateOptions) -> Vec<Row> {
    let (mut rows, frame) = (Vec::new(), options.recipe.sizes().most());
    generate(options, |columns| {
        for index in 0..columns.len() {
            let mut arrays = BTreeMap::new();
            for array in columns.arrays() {
                let length: usize = array.item.shape(1).iter().product();
                let range = index * length..(index + 1) * length;
                let numbers = match array.values {
                    Values::U8(values) => floats(&values[range]),
                    Values::I32(values) => floats(&values[range]),
                    Values::F64(values) => floats(&values[range]),
                    Values::Text(texts) => floats(texts.get(index)),
                };
                arrays.insert(array.name, numbers);
            }
            let side = |name, default| arrays.get(name).map_or(default, |side: &Vec<f64>| side[0] as u32);
            let is_open = |at: Point| arrays["grid"][(at.row * frame[1] + at.col) as usize] == 1.0;
            let grid = Grid::from_fn(side("rows", frame[0]), side("cols", frame[1]), is_open).unwrap();
            let end = |name| Point::new(arrays[name][0] as u32, arrays[name][1] as u32);
            rows.push(Row { maze: Maze::new(grid, end("source"), end("target")), split: columns.split(), arrays });
        }
        Ok(ControlFlow::Continue(()))
    })
    .unwrap();
    rows
}

fn floats<T: Copy + Into<f64>>(numbers: &[T]) -> Vec<f64> {
    numbers.iter().map(|&number| number.into()).collect()
}

fn open_cells(grid: &Grid) -> impl Iterator<Item = Point> {
    grid.points().filter(|&cell| grid.is_open(cell))
}
