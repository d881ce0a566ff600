//! The tokens of the maze-dataset package, which name the nodes of a lattice and the open doors between them.

use std::path::Path;

use arrow_array::RecordBatch;

use super::format::{Capacity, MazeFormat, four_moves};
use super::store::{SplitPlan, Store, file_for_each};
use crate::dataset::{Kind, Labeller, Random, Recipe, Sample, Schema, maze_hash};
use crate::error::{Error, Message, message};
use crate::grid::{Maze, ODD_COLUMNS, Point, columns_before};
use crate::table::Mazes;
use crate::write::number::{Digits, push_each};
use crate::write::{Compression, OutputFormat, verbatim};

const PERFECT_KINDS: &str = "dfs, kruskal, prim, wilson or division";

pub struct Tokens(pub Option<Compression>);

impl MazeFormat for Tokens {
    fn name(&self) -> Message {
        message! { [Layout = "tokens"] }
    }

    fn capacity(&self) -> Capacity {
        Capacity { needs_ends: true, unplanned: true, ..Capacity::default() }
    }

    fn adapt(&self, schema: &mut Schema) -> Result<(), Message> {
        // A door takes about 20 bytes, and there is one for every four cells.
        schema.layout_bytes = 5;
        four_moves(schema)
    }

    fn check_recipe(&self, recipe: &Recipe) -> Result<(), Message> {
        if !recipe.kinds().all(Kind::is_perfect) || recipe.sizes().most().iter().any(|side| side % 2 == 0) {
            Err(message! { "needs odd sides, and " [Kind] " {PERFECT_KINDS}" })
        } else if !recipe.sizes().is_square() {
            Err(message! { "needs square mazes, since maze-dataset makes any other square; give " [Size] " one side" })
        } else {
            Ok(())
        }
    }

    fn misfit(&self, Sample { maze, .. }: &Sample) -> Option<Message> {
        if !is_lattice(maze) {
            return Some(message! {
                "this maze; it needs odd sides, a closed border, a wall at each even row and column, and the ends among "
                "open cells at each odd row and column, as in {PERFECT_KINDS}"
            });
        }
        let is_square = maze.grid.rows() == maze.grid.cols();
        (!is_square).then(|| "a maze that is not square, since maze-dataset would read it as a square".into())
    }

    fn stores(&self, path: Option<&Path>, splits: &[SplitPlan], _: &Schema) -> Result<Vec<Store>, Error> {
        file_for_each(path, splits, OutputFormat::verbatim(self.0))
    }

    fn tables(&self, mazes: &mut Mazes) -> Result<Vec<RecordBatch>, Error> {
        let (mut out, mut doors) = (mazes.memory.vec(), Vec::new());
        for sample in mazes.samples {
            push_tokens(mazes.labeller, sample, &mut doors, &mut out);
            out.push(b'\n');
        }
        Ok(vec![verbatim(mazes.memory.numbers(out))])
    }

    fn in_memory(&self, mazes: &mut Mazes) -> Result<RecordBatch, Error> {
        let (samples, mut doors) = (mazes.samples, Vec::new());
        let tokens = mazes.texts(|labeller, row, out| push_tokens(labeller, samples[row], &mut doors, out))?;
        mazes.table_after([("tokens", tokens)])
    }
}

fn is_lattice(Maze { grid, source, targets }: &Maze) -> bool {
    let (rows, cols) = (grid.rows(), grid.cols());
    let is_lattice_row = |row: u32| {
        let has_sides = !grid.is_open(Point::new(row, 0)) && !grid.is_open(Point::new(row, cols - 1));
        let fits = |(index, word): (usize, &u64)| match row {
            _ if row == 0 || row == rows - 1 => *word == 0,
            _ if row % 2 == 1 => !word & ODD_COLUMNS & columns_before(cols as usize, index) == 0,
            _ => word & !ODD_COLUMNS == 0,
        };
        has_sides && (0..).zip(grid.row(row)).all(fits)
    };
    let are_nodes = targets.iter().chain([source]).all(|end| end.row & end.col & 1 == 1);
    rows & cols & 1 == 1 && are_nodes && (0..rows).all(is_lattice_row)
}

fn push_tokens(labeller: &mut Labeller, sample: &Sample, doors: &mut Vec<[Point; 2]>, out: &mut Vec<u8>) {
    let maze = &sample.maze;
    list_doors(maze, doors);
    out.extend_from_slice(b"<ADJLIST_START> ");
    push_each(out, doors, |digits, &mut [one, other]| {
        push_node(digits, one);
        digits.push(*b"<--> ", 5);
        push_node(digits, other);
        digits.push(*b"; ", 2);
    });
    out.extend_from_slice(b"<ADJLIST_END> <ORIGIN_START> ");
    push_each(out, [maze.source], push_node);
    out.extend_from_slice(b"<ORIGIN_END> <TARGET_START> ");
    push_each(out, [maze.targets[0]], push_node);
    out.extend_from_slice(b"<TARGET_END>");
    if let Some(path) = labeller.path(sample) {
        out.extend_from_slice(b" <PATH_START> ");
        push_each(out, maze.source.follow(path).step_by(2), push_node);
        out.extend_from_slice(b"<PATH_END>");
    }
}

/// The nodes on the two sides of each open door. The package shuffles both, so that a model learns nothing from the
/// order; here the maze itself is the seed.
fn list_doors(maze: &Maze, doors: &mut Vec<[Point; 2]>) {
    let mut random = Random::new([maze_hash(maze) as u64, 0, 0]);
    doors.clear();
    for row in 0..maze.grid.rows() {
        let (down, right, columns) = if row % 2 == 1 { (0, 1, !ODD_COLUMNS) } else { (1, 0, ODD_COLUMNS) };
        for (index, word) in (0..).zip(maze.grid.row(row)) {
            let (mut open, reversed) = (word & columns, random.word());
            while open != 0 {
                let (col, sign) = (64 * index + open.trailing_zeros(), reversed >> open.trailing_zeros() & 1);
                let sides = [Point::new(row - down, col - right), Point::new(row + down, col + right)];
                doors.push([sides[sign as usize], sides[1 - sign as usize]]);
                open &= open - 1;
            }
        }
    }
    random.shuffle(doors);
}

#[inline(always)]
fn push_node(digits: &mut Digits, cell: Point) {
    digits.push(*b"(", 1);
    digits.number((cell.row / 2).into());
    digits.push(*b",", 1);
    digits.number((cell.col / 2).into());
    digits.push(*b") ", 2);
}
