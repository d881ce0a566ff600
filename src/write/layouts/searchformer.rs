//! The tokens of Searchformer: a maze, each step that A* takes on it, and the path. `x` is a column and `y` a row.
//!
//! The tokens leave out the size of the maze, so the column `maze` is there to read it back from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, MazeFormat, four_moves};
use super::store::{SplitPlan, Store, file_for_each};
use super::text::drawings;
use crate::dataset::{Planes, Schema};
use crate::error::{Error, Message, message};
use crate::grid::Direction::{self, Down, Left, Right, Up};
use crate::grid::{Maze, Moves, Point};
use crate::table::{Mazes, NamedArray, table_of};
use crate::write::OutputFormat;
use crate::write::number::{Digits, push_each, push_one};

/// The order in which their A* makes the children of a cell.
const CHILDREN: [Direction; 4] = [Down, Up, Left, Right];

pub struct Searchformer(pub OutputFormat);

impl MazeFormat for Searchformer {
    fn name(&self) -> Message {
        message! { [Layout = "searchformer"] }
    }

    fn capacity(&self) -> Capacity {
        Capacity::of_tasks(self.0)
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        // An open cell is created and closed, in about 20 bytes each time.
        (schema.planes, schema.layout_bytes) = (Planes::Nested, 64);
        four_moves(schema)
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        file_for_each(path, splits, self.0)
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (samples, mut search, mut ends) = (mazes.samples, AStar::default(), vec![0]);
        let prompt = mazes.texts(|_, row, out| push_prompt(&samples[row].maze, out))?;
        let trace = mazes.texts(|_, row, out| {
            search.trace(&samples[row].maze, out);
            ends.push(search.plans.len());
        })?;
        let plan = mazes.texts(|_, row, out| {
            let cells = &search.plans[ends[row]..ends[row + 1]];
            push_each(out, cells.iter().rev(), |digits, &cell| push_tokens(digits, *b"plan ", cell));
            out.pop_if(|last| *last == b' ');
        })?;
        let texts = [("prompt", prompt), ("trace", trace), ("plan", plan), ("maze", drawings(mazes)?)];
        let mut columns = Vec::from(texts.map(|(name, array)| NamedArray::new(name, array)));
        columns.push(mazes.distances());
        mazes.push_extras(&mut columns)?;
        Ok(vec![table_of(columns)])
    }
}

fn push_prompt(Maze { grid, source, targets }: &Maze, out: &mut Vec<u8>) {
    push_one(out, |digits| push_tokens(digits, *b"start ", *source));
    push_one(out, |digits| push_tokens(digits, *b"goal ", targets[0]));
    let walls = grid.points().filter(|&cell| !grid.is_open(cell));
    push_each(out, walls, |digits, cell| push_tokens(digits, *b"wall ", cell));
    out.pop();
}

/// A word, `x` and `y`, each with a space after it.
#[inline(always)]
fn push_tokens<const N: usize>(digits: &mut Digits, word: [u8; N], cell: Point) {
    digits.push(word, N);
    for place in [cell.col, cell.row] {
        digits.number(place.into());
        digits.push(*b" ", 1);
    }
}

/// A* with the Manhattan bound. Of equal totals it takes the first cell in reading order.
#[derive(Default)]
struct AStar {
    /// For each cell, the fewest steps from the source so far, and the last of those steps.
    reached: Vec<(u32, Direction)>,
    /// Each cell after its steps plus its bound. One that has since been reached sooner is passed over.
    open: BinaryHeap<Reverse<(u32, Point)>>,
    /// The cells of every path so far, each from its target back.
    plans: Vec<Point>,
}

impl AStar {
    fn trace(&mut self, Maze { grid, source, targets }: &Maze, out: &mut Vec<u8>) {
        let bound = |cell| Moves::Four.distance_without_walls(cell, targets[0]).steps();
        self.reached.clear();
        self.reached.resize(grid.area(), (u32::MAX, Up));
        self.reached[grid.index(*source)].0 = 0;
        self.open.clear();
        self.open.push(Reverse((bound(*source), *source)));
        push_event(out, *b"create ", *source, [0, bound(*source)]);
        while let Some(Reverse((total, cell))) = self.open.pop() {
            let steps = self.reached[grid.index(cell)].0;
            if total > steps + bound(cell) {
                continue;
            }
            push_event(out, *b"close ", cell, [steps, bound(cell)]);
            if cell == targets[0] {
                let parent = |&at: &Point| (at != *source).then(|| at.step(self.reached[grid.index(at)].1.reverse()));
                self.plans.extend(std::iter::successors(Some(cell), parent));
                break;
            }
            for (step, child) in CHILDREN.map(|step| (step, cell.step(step))) {
                if grid.is_open(child) && steps + 1 < self.reached[grid.index(child)].0 {
                    self.reached[grid.index(child)] = (steps + 1, step);
                    self.open.push(Reverse((steps + 1 + bound(child), child)));
                    push_event(out, *b"create ", child, [steps + 1, bound(child)]);
                }
            }
        }
        out.pop();
    }
}

/// A word and a cell, then the cell's steps and its bound.
fn push_event<const N: usize>(out: &mut Vec<u8>, word: [u8; N], cell: Point, costs: [u32; 2]) {
    push_one(out, |digits| {
        push_tokens(digits, word, cell);
        for cost in costs {
            digits.push(*b"c", 1);
            digits.number(cost.into());
            digits.push(*b" ", 1);
        }
    });
}
