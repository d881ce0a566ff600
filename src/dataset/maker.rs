//! One candidate for a dataset: its walls, its endpoints, and the filters that it must pass.

use super::carve::Carver;
use super::{Endpoints, Random, Recipe, endpoints};
use crate::grid::{Direction, Distance, Field, Maze, Moves, Point};
use crate::search::Solver;

/// Random endpoints are drawn this many times before a grid is given up: a search costs far less than new walls.
const ENDPOINT_DRAWS: usize = 8;

/// Why a candidate was not kept, in the order of the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rejection {
    NoPath,
    TooShort,
    TooLong,
    Tied,
    Inseparable,
}

impl Rejection {
    pub const ALL: [Self; 5] = [Self::NoPath, Self::TooShort, Self::TooLong, Self::Tied, Self::Inseparable];
}

/// Makes candidates. It owns its buffers, so keep one for each thread.
pub(crate) struct Maker<'a> {
    recipe: &'a Recipe,
    solver: Solver,
    carver: Carver,
    path: Vec<Direction>,
    cuts: Vec<Point>,
}

impl<'a> Maker<'a> {
    pub fn new(recipe: &'a Recipe, solver: Solver) -> Self {
        Self { recipe, solver, carver: Carver::default(), path: Vec::new(), cuts: Vec::new() }
    }

    /// About the most work that a candidate can take, in nanoseconds of a typical core.
    pub fn effort(recipe: &Recipe, moves: Moves) -> u64 {
        const LEAST: u64 = 1000;
        // For each cell: laying walls, a search on bits, a whole field, and a whole field in octile moves.
        const CARVE: f64 = 4.0;
        const SEARCH: f64 = 0.25;
        const FIELD: f64 = 2.0;
        const OCTILE: f64 = 40.0;
        let (search, field) = if moves.is_octile() { (OCTILE, OCTILE) } else { (SEARCH, FIELD) };
        let filter = if recipe.unique_path { field } else { 0.0 };
        let ends = match recipe.endpoints {
            Endpoints::Random => ENDPOINT_DRAWS as f64 * (search + filter),
            Endpoints::Corners => search + filter,
            Endpoints::Farthest => 2.0 * field + filter,
        };
        let [rows, cols] = recipe.sizes().most().map(f64::from);
        ((rows * cols * (CARVE + ends)) as u64).max(LEAST)
    }

    /// Fills `maze` and returns its distance, or nothing if it was made unsolvable.
    pub fn make(&mut self, random: &mut Random, maze: &mut Maze) -> Result<Option<Distance>, Rejection> {
        self.carver.carve(self.recipe, random, &mut maze.grid);
        let mut outcome = self.place_ends(random, maze);
        if self.recipe.endpoints == Endpoints::Random {
            for _ in 1..ENDPOINT_DRAWS {
                // The draw that came closest says most about why the grid failed.
                outcome = outcome.or_else(|why| self.place_ends(random, maze).map_err(|next| why.max(next)));
            }
        }
        let distance = outcome?;
        if !random.happens(self.recipe.unsolvable) {
            return Ok(Some(distance));
        }
        let open_cells = maze.grid.open_cells();
        self.wall_off(random, maze)?;
        self.reopen(open_cells - maze.grid.open_cells(), random, maze);
        Ok(None)
    }

    fn place_ends(&mut self, random: &mut Random, maze: &mut Maze) -> Result<Distance, Rejection> {
        let Recipe { kind, min_length, max_length, unique_path, .. } = *self.recipe;
        let (grid, solver) = (&mut maze.grid, &mut self.solver);
        let mut measure = |grid: &_, [source, target]: [Point; 2]| {
            Some(([source, target], solver.search(grid, source, &[target], None).distance()?))
        };
        let found = match self.recipe.endpoints {
            Endpoints::Random => endpoints::any_cell(kind, grid, random)
                .zip(endpoints::any_cell(kind, grid, random))
                .and_then(|ends| measure(grid, ends.into())),
            Endpoints::Corners => endpoints::corners(kind, grid).and_then(|ends| measure(grid, ends)),
            Endpoints::Farthest => endpoints::farthest(kind, grid, solver, random),
        };
        let ([source, target], distance) = found.filter(|(ends, _)| ends[0] != ends[1]).ok_or(Rejection::NoPath)?;
        maze.source = source;
        maze.targets.clear();
        maze.targets.push(target);
        if min_length.is_some_and(|least| distance < Distance::from_steps(least)) {
            Err(Rejection::TooShort)
        } else if max_length.is_some_and(|most| distance > Distance::from_steps(most)) {
            Err(Rejection::TooLong)
        } else if unique_path && self.has_tie(maze) {
            Err(Rejection::Tied)
        } else {
            Ok(distance)
        }
    }

    /// Whether some cell of a shortest path has two optimal moves.
    fn has_tie(&mut self, maze: &Maze) -> bool {
        let moves = self.solver.moves();
        if self.recipe.kind.is_perfect() && self.recipe.loops.get() == 0.0 && moves == Moves::Four {
            return false;
        }
        let (field, mut at) = (self.solver.field(&maze.grid, &maze.targets), maze.source);
        loop {
            let mut optimal = moves.directions().iter().filter(|&&to| field.leads_closer(&maze.grid, moves, at, to));
            match (optimal.next(), optimal.next()) {
                (Some(&only), None) => at = at.step(only),
                (_, second) => return second.is_some(),
            }
        }
    }

    /// Opens `count` other walls, so that counting them does not tell an unsolvable maze. None touches what the more
    /// confined end can reach, so none makes a path. A tiny maze may have too few such walls.
    fn reopen(&mut self, mut count: usize, random: &mut Random, maze: &mut Maze) {
        const DRAWS_PER_WALL: usize = 400;
        let (grid, is_lattice) = (&mut maze.grid, self.recipe.kind.is_on_lattice());
        let reached =
            self.solver.field(grid, &[maze.source]).steps().iter().filter(|&&steps| steps != Field::NONE).count();
        let confined = if 2 * reached <= grid.open_cells() { maze.source } else { maze.targets[0] };
        let field = self.solver.field(grid, &[confined]);
        for _ in 0..DRAWS_PER_WALL * count {
            let cell = Point::new(random.below(grid.rows() as usize) as u32, random.below(grid.cols() as usize) as u32);
            let joins = |step: Direction| grid.is_open(cell.step(step)) && grid.is_open(cell.step(step.reverse()));
            let is_door = || {
                (cell.row ^ cell.col) & 1 == 1 && joins(if cell.row & 1 == 1 { Direction::Left } else { Direction::Up })
            };
            let is_apart = || Direction::ALL.iter().all(|&step| field.get(cell.step(step)).is_none());
            if !grid.is_open(cell) && (!is_lattice || is_door()) && is_apart() {
                grid.set_open(cell, true);
                count -= 1;
                if count == 0 {
                    return;
                }
            }
        }
    }

    /// Walls random cells of the shortest path until there is none. In a perfect maze that is one door.
    fn wall_off(&mut self, random: &mut Random, maze: &mut Maze) -> Result<(), Rejection> {
        /// An open grid has a great many paths, so the walls added in a round double this often.
        const ROUNDS_PER_DOUBLING: u32 = 8;
        let is_node = |cell: &Point| self.recipe.kind.is_perfect() && cell.row & cell.col & 1 == 1;
        for round in 0.. {
            self.path.clear();
            self.solver.path(maze, &mut self.path);
            let Some((_, inner)) = self.path.split_last() else { break };
            self.cuts.clear();
            self.cuts.extend(maze.source.follow(inner).skip(1).filter(|cell| !is_node(cell)));
            if self.cuts.is_empty() {
                return Err(Rejection::Inseparable);
            }
            for _ in 0..2_usize.saturating_pow(round / ROUNDS_PER_DOUBLING).min(self.cuts.len()) {
                maze.grid.set_open(self.cuts.swap_remove(random.below(self.cuts.len())), false);
            }
        }
        Ok(())
    }
}
