//! Reading the cells of a mask as a path.
//!
//! A shortest path never touches itself, or it could be cut short there; so each of its steps is forced, and it is
//! always found. Where a longer path does touch itself, the order of its cells takes a search. That is the Hamiltonian
//! path problem, so the search has a budget. With costs and octile moves a cheapest path may touch itself too, as two
//! straight steps can cost less than one diagonal; but its cells are then in the order of their distances.
//!
//! ```text
//!   S o o .      S o o .      S o o T
//!   . . o T      . o o .      . o . .
//!                . o o T
//!   forced       searched     broken
//! ```

use super::Reason;
use crate::grid::{Direction, Grid, Maze, Moves, Point};
use crate::search::Solver;

/// The steps that a search may try: this many, and this many more for each marked cell.
const LEAST_TRIES: usize = 4096;
const TRIES_PER_CELL: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Tracer {
    /// The marked cells that the path has not visited.
    left: Grid,
    cells: Vec<Point>,
}

impl Tracer {
    /// Finds legal `steps` from the source to a target that visit each marked cell once, and no other.
    pub fn trace(
        &mut self,
        solver: &mut Solver,
        maze: &Maze,
        mask: &Grid,
        steps: &mut Vec<Direction>,
    ) -> Result<(), Reason> {
        let (moves, marked) = (solver.moves(), count_marked(&maze.grid, mask)?);
        if !mask.is_open(maze.source) {
            return Err(Reason::Start);
        }
        if !maze.targets.iter().any(|&target| mask.is_open(target)) {
            return Err(Reason::End);
        }
        if moves.is_octile() && maze.grid.costs().is_some() && self.descend(solver, maze, mask, steps) {
            return Ok(());
        }
        steps.clear();
        let left = self.left.reshape(mask.rows().into(), mask.cols().into()).expect("the mask has this size");
        left.copy_from_slice(mask.words());
        let (mut at, mut untried) = (maze.source, moves.directions());
        self.left.set_open(at, false);
        for _ in 0..LEAST_TRIES + TRIES_PER_CELL * marked {
            if steps.len() + 1 == marked && maze.targets.contains(&at) {
                return Ok(());
            }
            if let Some(step) = self.next_step(maze, moves, at, untried) {
                steps.push(step);
                (at, untried) = (at.step(step), moves.directions());
                self.left.set_open(at, false);
            } else {
                let step = steps.pop().ok_or(Reason::Broken)?;
                let tried = moves.directions().iter().take_while(|&&other| other != step).count() + 1;
                self.left.set_open(at, true);
                (at, untried) = (at.step(step.reverse()), &moves.directions()[tried..]);
            }
        }
        Err(Reason::Tangled)
    }

    /// Whether the marked cells, from the farthest to the nearest, are legal `steps` from the source to a target.
    fn descend(&mut self, solver: &mut Solver, maze: &Maze, mask: &Grid, steps: &mut Vec<Direction>) -> bool {
        let (moves, cells) = (solver.moves(), &mut self.cells);
        let field = solver.field(&maze.grid, &maze.targets);
        let distance = |cell: &Point| field.cost(*cell).map_or(f64::INFINITY, |cost| cost.to_f64());
        cells.clear();
        mask.for_each_open(|cell| cells.push(cell));
        cells.sort_unstable_by(|one, other| distance(other).total_cmp(&distance(one)));
        let step = |&[from, to]: &[Point; 2]| {
            Direction::ALL.into_iter().find(|&step| from.step(step) == to && moves.allow(&maze.grid, from, step))
        };
        steps.extend(cells.array_windows().map_while(step));
        steps.len() + 1 == cells.len() && cells[0] == maze.source && maze.targets.contains(&cells[steps.len()])
    }

    /// The first of `untried` that passes by no cell which then would have no way in and out.
    fn next_step(&self, maze: &Maze, moves: Moves, at: Point, untried: &[Direction]) -> Option<Direction> {
        let exits = |from: Point| {
            let is_exit =
                move |&step: &Direction| self.left.is_open(from.step(step)) && moves.allow(&maze.grid, from, step);
            moves.directions().iter().copied().filter(is_exit)
        };
        let can_wait = |cell: Point| exits(cell).count() + usize::from(maze.targets.contains(&cell)) >= 2;
        exits(at)
            .find(|step| untried.contains(step) && exits(at).all(|other| other == *step || can_wait(at.step(other))))
    }
}

/// The number of marked cells, if all are open.
fn count_marked(grid: &Grid, mask: &Grid) -> Result<usize, Reason> {
    let mut count = 0;
    for row in 0..mask.rows() {
        let open = if row < grid.rows() { grid.row(row) } else { &[] };
        for (index, &marked) in mask.row(row).iter().enumerate() {
            let walls = marked & !open.get(index).unwrap_or(&0);
            if walls != 0 {
                return Err(Reason::Wall(Point::new(row, index as u32 * u64::BITS + walls.trailing_zeros())));
            }
            count += marked.count_ones() as usize;
        }
    }
    Ok(count)
}
