//! `generate` and `convert`: the mazes, their labels, the promises about a whole dataset, and every format.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod convert;
mod labels;
mod layouts;
mod learning;
mod manifests;
mod mazes;
mod mixtures;
mod promises;
mod terrain;
mod unsolvable;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use mazemill::dataset::{Kind, Recipe};
use mazemill::pipeline::{GenerateOptions, generate};
use mazemill::table::arrow_array::cast::AsArray;
use mazemill::table::arrow_array::types::Float64Type;
use mazemill::table::arrow_schema::DataType;
use mazemill::table::dense;
use mazemill::{CostRule, Grid, Keyword, Maze, Point};

/// One generated maze. Its arrays are flat, and a text is its bytes.
struct Row {
    maze: Maze,
    split: usize,
    arrays: BTreeMap<String, Vec<f64>>,
}

impl Row {
    fn distance(&self) -> f64 {
        self.arrays["distance"][0]
    }
}

/// The kinds whose open cells each cost 1.
fn plain_kinds() -> impl Iterator<Item = Kind> {
    Kind::CHOICES.iter().map(|choice| choice.0).filter(|&kind| kind != Kind::Terrain)
}

fn request(kind: Kind, size: &str, count: u64) -> GenerateOptions {
    let recipe = with!(Recipe::default(), kind, size = size.parse().unwrap());
    with!(GenerateOptions::default(), recipe, count = Some(count), seed = 1)
}

fn rows(options: &GenerateOptions) -> Vec<Row> {
    let (mut rows, frame) = (Vec::new(), options.recipe.sizes().most());
    generate(options, |table, split| {
        for index in 0..table.num_rows() {
            let mut arrays = BTreeMap::new();
            for (field, array) in table.schema_ref().fields().iter().zip(table.columns()) {
                let (values, _) = dense(field, &array.slice(index, 1)).unwrap();
                let values = values.as_list_opt::<i32>().map_or(values.clone(), |lists| lists.value(0));
                let numbers = match values.as_string_opt::<i32>() {
                    Some(texts) => floats(texts.value(0).as_bytes()),
                    None => floats(
                        arrow_cast::cast(&values, &DataType::Float64).unwrap().as_primitive::<Float64Type>().values(),
                    ),
                };
                arrays.insert(field.name().clone(), numbers);
            }
            let side = |name: &str, default| arrays.get(name).map_or(default, |side: &Vec<f64>| side[0] as u32);
            let (size, recipe) = ([side("rows", frame[0]), side("cols", frame[1])], &options.recipe);
            let cost = |at: Point| arrays["grid"][(at.row * frame[1] + at.col) as usize] as u8;
            let mut grid = Grid::from_fn(size[0], size[1], |at| cost(at) == 1).unwrap();
            if recipe.kinds().any(|kind| kind == Kind::Terrain) {
                let (rule, costs) = (recipe.costs.unwrap_or(CostRule::Enter), Vec::from_iter(grid.points().map(cost)));
                grid = Grid::with_costs(size[0], size[1], rule, costs).unwrap();
            }
            let end = |name: &str| Point::new(arrays[name][0] as u32, arrays[name][1] as u32);
            rows.push(Row { maze: Maze::new(grid, end("source"), end("target")), split, arrays });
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
