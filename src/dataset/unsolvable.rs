//! Making mazes that have no path.
//!
//! The walls must not give the label away, so whatever is done to the walls is done to every maze, with a path or not.

use super::{Endpoints, Random, Recipe, endpoints};
use crate::grid::{Corners, Direction, Field, Grid, Maze, Moves, Point};
use crate::search::{Rules, Solver};

/// Divides grids into components, and moves an end from one component to another.
pub(super) struct Disconnector<'a> {
    recipe: &'a Recipe,
    /// Has the cheapest moves that connect the same cells as the dataset's own.
    solver: Solver,
    path: Vec<Direction>,
    doors_on_path: Vec<Point>,
    shut: Vec<Point>,
}

impl<'a> Disconnector<'a> {
    pub fn new(recipe: &'a Recipe, rules: Rules) -> Self {
        // Only a diagonal between two walls connects more than four moves do, and a lattice has no such gap.
        let has_gaps = rules.moves.corners() == Some(Corners::Cut) && !recipe.kind.is_on_lattice();
        let moves = if has_gaps { Moves::Eight(Corners::Cut) } else { Moves::Four };
        let solver = Solver::new(Rules::new(moves).using(rules.instruction_set));
        Self { recipe, solver, path: Vec::new(), doors_on_path: Vec::new(), shut: Vec::new() }
    }

    /// Leaves no path between two cells, if it can. A lattice has doors shut; noise and caves are never changed.
    pub fn disconnect(&mut self, grid: &mut Grid, [one, other]: [Point; 2], random: &mut Random) -> bool {
        /// A maze with many loops has a great many paths, so the doors shut in a round double this often.
        const ROUNDS_PER_DOUBLING: u32 = 8;
        if !self.recipe.kind.is_on_lattice() {
            return self.solver.search(grid, one, &[other], None).distance().is_none();
        }
        self.shut.clear();
        for round in 0.. {
            self.path.clear();
            if self.solver.search(grid, one, &[other], Some(&mut self.path)).distance().is_none() {
                break;
            }
            let doors = &mut self.doors_on_path;
            doors.clear();
            doors.extend(one.follow(&self.path).filter(|&cell| is_door(grid, cell)));
            if doors.is_empty() {
                return false;
            }
            for _ in 0..2_usize.saturating_pow(round / ROUNDS_PER_DOUBLING).min(doors.len()) {
                let door = doors.swap_remove(random.below(doors.len()));
                grid.set_open(door, false);
                self.shut.push(door);
            }
            if self.recipe.is_tree() {
                break;
            }
        }
        self.reopen_needless_doors(grid, [one, other]);
        true
    }

    /// Keeps only the doors between the two components shut, so that the other loops survive.
    fn reopen_needless_doors(&mut self, grid: &mut Grid, ends: [Point; 2]) {
        for end in ends {
            if self.shut.len() > 1 {
                let field = self.solver.field(grid, &[end]);
                let is_inside = |door| {
                    let [near, far] = neighbours(door, through(door)).map(|node| field.get(node).is_some());
                    near == far
                };
                self.shut.extract_if(.., |door| is_inside(*door)).for_each(|door| grid.set_open(door, true));
            }
        }
    }

    /// Divides a lattice in two, between random nodes. That seldom cuts off a lone dead end, as a random door would.
    pub fn divide(&mut self, grid: &mut Grid, random: &mut Random) -> bool {
        /// The two nodes may be the same, or in one room.
        const DRAWS: usize = 8;
        (0..DRAWS).any(|_| {
            let nodes = [(); 2].map(|()| endpoints::any_node(grid, random));
            self.disconnect(grid, nodes, random)
        })
    }

    /// Whether some open cell has no path to `cell`, which has a neighbour.
    pub fn has_other_component(&mut self, grid: &Grid, cell: Point) -> bool {
        if self.solver.moves() == Moves::Four && shows_lone_cell(grid) {
            return true;
        }
        let steps = self.solver.field(grid, &[cell]).steps();
        steps.iter().map(|&steps| u32::from(steps != Field::NONE)).sum::<u32>() < grid.open_cells() as u32
    }

    /// Moves the source or the target to another component, which must exist.
    ///
    /// It stays as nearly as possible the same number of rows and columns from the other end, since ends that are far
    /// apart would otherwise hint at the label. With `farthest` ends it then goes to the far end of its new component.
    pub fn move_an_end(&mut self, maze: &mut Maze, random: &mut Random) {
        let Maze { grid, source, targets } = maze;
        let (kept, moved) = if random.below(2) == 0 { (*source, &mut targets[0]) } else { (targets[0], source) };
        let span = |cell: Point| cell.row.abs_diff(kept.row) + cell.col.abs_diff(kept.col);
        let (wanted, field) = (span(*moved), self.solver.field(grid, &[kept]));
        let (mut least_error, mut ties) = (u32::MAX, 0);
        grid.for_each_open(|cell| {
            let error = span(cell).abs_diff(wanted);
            let can_be_end = !self.recipe.kind.is_perfect() || cell.row & cell.col & 1 == 1;
            if error <= least_error && can_be_end && field.get(cell).is_none() {
                (ties, least_error) = (if error == least_error { ties + 1 } else { 1 }, error);
                if random.below(ties) == 0 {
                    *moved = cell;
                }
            }
        });
        if self.recipe.endpoints == Endpoints::Farthest {
            let set = self.solver.instruction_set();
            *moved = endpoints::far_end(self.recipe.kind, set, grid, self.solver.field(grid, &[*moved])).0;
        }
    }
}

/// Whether an open cell with four walls around it is quickly found. Most noise has one, which saves a search.
fn shows_lone_cell(grid: &Grid) -> bool {
    /// The first and the last bit of a word have a neighbour in another word.
    const INNER_BITS: u64 = u64::MAX >> 2 << 1;
    let stride = grid.stride();
    grid.words().windows(2 * stride + 1).any(|words| {
        let (above, row, below) = (words[0], words[stride], words[2 * stride]);
        row & !(above | below | row << 1 | row >> 1) & INNER_BITS != 0
    })
}

/// Whether a cell of a lattice lies between two nodes, with a wall on each side. Inside a room it has no such walls.
fn is_door(grid: &Grid, cell: Point) -> bool {
    let across = if through(cell) == Direction::Right { Direction::Down } else { Direction::Right };
    (cell.row ^ cell.col) & 1 == 1 && neighbours(cell, across).iter().all(|&side| !grid.is_open(side))
}

/// A direction in which a path goes through `door`.
fn through(door: Point) -> Direction {
    if door.row & 1 == 1 { Direction::Right } else { Direction::Down }
}

fn neighbours(cell: Point, direction: Direction) -> [Point; 2] {
    [cell.step(direction), cell.step(direction.reverse())]
}
