//! Every form of prediction, read as steps from the source.

use super::answer::{Grammar, Parser, Said};
use super::tensor::shrink_picture;
use super::trace::Tracer;
use super::{ActionOrder, Conventions, Reason, Tensor};
use crate::grid::{Direction, Grid, Maze, Point};
use crate::search::Solver;

/// A predicted path. An empty one claims that there is no path, unless it is the moves from a cell to itself, or text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Prediction<'a> {
    /// A letter for each step, in either case. Spaces, commas, brackets and quotes between them are ignored.
    Directions(&'a [u8]),
    /// The row and column of every cell, both ends included.
    Path(&'a [[i64; 2]]),
    /// A grid whose open cells are those of the path, both ends included. It may be padded below and to the right, or
    /// be a picture of easy-to-hard's.
    Mask(&'a Grid),
    /// A language model's text, of which only the final answer counts.
    Text(&'a [u8]),
    /// `(L,)` [actions](ActionOrder), ended by any value that is no move, or `(L,A)` scores for them.
    Actions(Tensor<'a>),
    /// An `(H,W)` action for each cell or `(A,H,W)` scores for them, which are followed from the source.
    Policy(Tensor<'a>),
    /// A class for each cell: `(2,H,W)` scores for a mask, HRM's `(H×W,)` tokens, or `(H×W,V)` scores for those.
    Classes(Tensor<'a>),
    /// Something that failed before it could be scored.
    Failed(Reason),
}

/// What a prediction comes to.
#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// The steps are a path.
    Path,
    /// The steps are followed by this fault. One among them would come first.
    Faulty(Reason),
    NoPath,
    Distance(f64),
}

/// Reads predictions, and keeps the buffers for that.
#[derive(Clone, Default)]
pub(super) struct Reader {
    pub conventions: Conventions,
    /// The steps of the last prediction.
    pub steps: Vec<Direction>,
    parser: Parser,
    tracer: Tracer,
    /// A mask on its way from what a network emits.
    masks: [Grid; 2],
}

impl Reader {
    /// `shortest` is the steps of a shortest path, if there is one.
    pub fn read(
        &mut self,
        solver: &mut Solver,
        maze: &Maze,
        shortest: Option<u32>,
        prediction: Prediction,
    ) -> Result<Claim, Reason> {
        let Self { conventions, steps, parser, tracer, masks: [classes, cells] } = self;
        let order = conventions.order.unwrap_or_else(|| ActionOrder::of(solver.moves()));
        steps.clear();
        match prediction {
            Prediction::Directions(letters) => read_letters(letters, steps)?,
            Prediction::Actions(actions) => actions.read_actions(order, steps)?,
            Prediction::Policy(policy) => match policy.follow_policy(maze, order, cells, steps) {
                Err(looped @ Reason::Loop(_)) => return Ok(Claim::Faulty(looped)),
                followed => followed?,
            },
            Prediction::Path(cells) => return read_cells(maze, *conventions, cells, steps),
            Prediction::Mask(mask) => return read_mask(solver, maze, *conventions, mask, (tracer, cells), steps),
            Prediction::Classes(tensor) => {
                tensor.read_mask(&maze.grid, shortest == Some(1), classes)?;
                return read_mask(solver, maze, *conventions, classes, (tracer, cells), steps);
            }
            Prediction::Text(text) => {
                let (has_diagonals, asks_distance) = (solver.moves().corners().is_some(), conventions.asks_distance);
                match parser.parse(text, Grammar { has_diagonals, asks_distance })? {
                    Said::Moves => std::mem::swap(steps, &mut parser.reply.steps),
                    said @ (Said::Cells | Said::Nodes) => {
                        let counts_nodes = conventions.counts_nodes || said == Said::Nodes;
                        let conventions = Conventions { counts_nodes, ..*conventions };
                        return read_cells(maze, conventions, &parser.reply.cells, steps);
                    }
                    Said::Distance(distance) => return Ok(Claim::Distance(distance)),
                    Said::NoPath => return Ok(Claim::NoPath),
                }
            }
            Prediction::Failed(reason) => return Err(reason),
        }
        // Moves that reach a target at two cells each cannot also reach it at one.
        let end_in_nodes = || steps.iter().fold(maze.source, |at, &step| at.step(step).step(step));
        if conventions.counts_nodes && maze.targets.contains(&end_in_nodes()) {
            double(steps);
        }
        Ok(if steps.is_empty() && shortest != Some(0) { Claim::NoPath } else { Claim::Path })
    }
}

fn read_letters(letters: &[u8], steps: &mut Vec<Direction>) -> Result<(), Reason> {
    for &letter in letters {
        match Direction::from_letter(letter) {
            Some(step) => steps.push(step),
            None if letter.is_ascii_whitespace() || b",[]\"'".contains(&letter) => {}
            None => return Err(Reason::Malformed("directions are letters from UDLRQEZC")),
        }
    }
    Ok(())
}

fn read_cells(
    maze: &Maze,
    conventions: Conventions,
    cells: &[[i64; 2]],
    steps: &mut Vec<Direction>,
) -> Result<Claim, Reason> {
    let Some(&first) = cells.first() else { return Ok(Claim::NoPath) };
    let starts_at = |cell: [u32; 2]| first == cell.map(|index| i64::from(index) + i64::from(conventions.base));
    let Point { row, col } = maze.source;
    let cells_a_step = match () {
        () if starts_at([row, col]) => 1,
        () if conventions.counts_nodes && row & col & 1 == 1 && starts_at([row / 2, col / 2]) => 2,
        () => return Err(Reason::Start),
    };
    for &[[row, col], next] in cells.array_windows() {
        let leads_there = |step: &Direction| {
            let (down, right) = step.offset();
            [row + i64::from(down), col + i64::from(right)] == next
        };
        let Some(step) = Direction::ALL.into_iter().find(leads_there) else {
            return Ok(Claim::Faulty(Reason::Jump(steps.iter().fold(maze.source, |at, &step| at.step(step)))));
        };
        steps.extend(std::iter::repeat_n(step, cells_a_step));
    }
    Ok(Claim::Path)
}

fn read_mask(
    solver: &mut Solver,
    maze: &Maze,
    conventions: Conventions,
    mask: &Grid,
    (tracer, cells): (&mut Tracer, &mut Grid),
    steps: &mut Vec<Direction>,
) -> Result<Claim, Reason> {
    if mask.rows() < maze.grid.rows() || mask.cols() < maze.grid.cols() {
        return Err(Reason::Malformed("the mask is smaller than the maze"));
    }
    let is_empty = |mask: &Grid| mask.words().iter().all(|&word| word == 0);
    let mask = match maze.targets[..] {
        _ if shrink_picture(maze, mask, cells) => cells,
        [target] if conventions.omits_target && maze.grid.is_open(target) && !is_empty(mask) => {
            cells.clone_from(mask);
            cells.set_open(target, true);
            cells
        }
        _ => mask,
    };
    if is_empty(mask) { Ok(Claim::NoPath) } else { tracer.trace(solver, maze, mask, steps).map(|()| Claim::Path) }
}

/// Takes each step twice.
fn double(steps: &mut Vec<Direction>) {
    steps.extend_from_within(..);
    (0..steps.len()).rev().for_each(|index| steps[index] = steps[index / 2]);
}
