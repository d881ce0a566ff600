//! One candidate for a dataset: its walls, its endpoints, and the filters that it must pass.

use super::carve::Carver;
use super::endpoints::{self, Diagonal};
use super::identity::{maze_hash, walls_hash, with_end};
use super::terrain::Terrain;
use super::unsolvable::Disconnector;
use super::{Endpoints, Kind, Random, Recipe, Sample};
use crate::grid::{Cost, Distance, Grid, Maze, Moves, Point};
use crate::query::Components;
use crate::search::{Rules, Solver};

/// Random endpoints are searched this many times before a grid is given up: a search costs far less than new walls.
const SEARCHES: usize = 8;
/// For each search, this many pairs may be drawn to find one in this shard's portion: a hash costs less still.
const DRAWS_PER_SEARCH: usize = 32;

/// Why a candidate was not kept, in the order of the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rejection {
    OtherShard,
    NoPath,
    TooShort,
    TooLong,
    InNoRange,
    Tied,
    InPocket,
    Connected,
}

impl Rejection {
    pub const ALL: [Self; 8] = [
        Self::OtherShard,
        Self::NoPath,
        Self::TooShort,
        Self::TooLong,
        Self::InNoRange,
        Self::Tied,
        Self::InPocket,
        Self::Connected,
    ];
}

/// One of `count` disjoint portions of all possible mazes, told apart by their hashes.
#[derive(Clone, Copy)]
pub(crate) struct HashPortion {
    pub index: u32,
    pub count: u32,
}

impl HashPortion {
    /// The low half of a hash is left for the set of mazes seen, which needs it evenly spread.
    fn holds(self, maze_hash: u128) -> bool {
        (maze_hash >> 64) as u64 % u64::from(self.count) == u64::from(self.index)
    }
}

/// Makes candidates of one kind. It owns its buffers, so keep one for each thread.
pub(crate) struct Generator<'a> {
    recipe: &'a Recipe,
    /// The only mazes to make, if shards divide them.
    portion: Option<HashPortion>,
    solver: Solver,
    carver: Carver,
    terrain: Terrain,
    disconnector: Disconnector<'a>,
}

impl<'a> Generator<'a> {
    pub fn new(recipe: &'a Recipe, rules: Rules, portion: Option<HashPortion>) -> Self {
        let disconnector = Disconnector::new(recipe, rules);
        Self {
            recipe,
            portion,
            solver: Solver::new(rules),
            carver: Carver::default(),
            terrain: Terrain::default(),
            disconnector,
        }
    }

    /// About the most work that a candidate can take, in nanoseconds of a typical core.
    pub fn effort(recipe: &Recipe, moves: Moves) -> u64 {
        const LEAST: u64 = 1000;
        // For each cell: laying walls, a search on bits, a whole field, and a whole field in octile moves or with costs.
        const CARVE: f64 = 4.0;
        const SEARCH: f64 = 0.25;
        const FIELD: f64 = 2.0;
        const OCTILE: f64 = 40.0;
        let (search, field) =
            if moves.is_octile() || recipe.kind == Kind::Terrain { (OCTILE, OCTILE) } else { (SEARCH, FIELD) };
        let filter = if recipe.unique_path { field } else { 0.0 };
        let ends = match recipe.endpoints {
            Endpoints::Random => SEARCHES as f64 * (search + filter),
            Endpoints::Corners => search + filter,
            Endpoints::Farthest => 2.0 * field + filter,
        };
        let [rows, cols] = recipe.sizes().most().map(f64::from);
        ((rows * cols * (CARVE + ends)) as u64).max(LEAST)
    }

    /// Fills `sample`, and returns its group in the balance. One of the unsolvable share has no distance, and belongs to
    /// the group of the path that it lost, so that the groups are alike under both labels.
    pub fn make(&mut self, random: &mut Random, sample: &mut Sample) -> Result<usize, Rejection> {
        let maze = &mut sample.maze;
        self.carver.carve(self.recipe, random, &mut maze.grid);
        self.level(&mut maze.grid);
        if self.recipe.kind == Kind::Terrain {
            self.terrain.start(random);
        }
        let (distance, is_solvable) = match (self.recipe.has_unsolvable(), self.recipe.endpoints) {
            (false, _) => (self.place_ends(random, maze)?, true),
            (true, Endpoints::Corners) => self.label_by_walls(random, maze)?,
            (true, _) => self.label_by_ends(random, maze)?,
        };
        if self.recipe.has_unsolvable() {
            self.lay_terrain(maze);
        }
        if self.portion.is_some_and(|portion| !portion.holds(maze_hash(maze))) {
            return Err(Rejection::OtherShard);
        }
        (sample.distance, sample.kind) = (is_solvable.then_some(distance), Some(self.recipe.kind));
        self.recipe.balance.group_of(distance).ok_or(Rejection::InNoRange)
    }

    /// In a dataset with costs, gives each open cell the cost 1.
    fn level(&self, grid: &mut Grid) {
        if let Some(costs) = self.recipe.stored_costs() {
            grid.set_unit_costs(costs.kind());
        }
    }

    fn lay_terrain(&mut self, maze: &mut Maze) {
        if let Some(costs) = self.recipe.stored_costs().filter(|_| self.recipe.kind == Kind::Terrain) {
            self.terrain.lay(self.solver.instruction_set(), costs.rule, maze);
        }
    }

    /// Every maze gets two or more components, and ends that pass the filters. Only then does its label matter: an
    /// unsolvable one has an end moved. So the walls say nothing about the label.
    fn label_by_ends(&mut self, random: &mut Random, maze: &mut Maze) -> Result<(Cost, bool), Rejection> {
        let is_lattice = self.recipe.kind.is_on_lattice();
        if is_lattice && !self.disconnector.divide(&mut maze.grid, random) {
            return Err(Rejection::Connected);
        }
        let distance = self.place_ends(random, maze)?;
        self.level(&mut maze.grid);
        if !is_lattice && !self.disconnector.has_other_component(&maze.grid, maze.source) {
            return Err(Rejection::Connected);
        }
        let is_solvable = !random.happens(self.recipe.unsolvable);
        if !is_solvable {
            self.disconnector.move_an_end(maze, random);
        }
        Ok((distance, is_solvable))
    }

    /// Every maze has a path that passes the filters between two opposite corners, and none between the other two. Its
    /// label says which pair has the ends. So the walls of one label are mirror images of those of the other.
    fn label_by_walls(&mut self, random: &mut Random, maze: &mut Maze) -> Result<(Cost, bool), Rejection> {
        let mut corners = |diagonal| endpoints::corners(self.recipe.kind, &mut maze.grid, diagonal);
        let (ends, others) = corners(Diagonal::Falling).zip(corners(Diagonal::Rising)).ok_or(Rejection::NoPath)?;
        let is_solvable = !random.happens(self.recipe.unsolvable);
        let (joined, apart) = if is_solvable { (ends, others) } else { (others, ends) };
        if !self.disconnector.disconnect(&mut maze.grid, apart, random) {
            return Err(Rejection::Connected);
        }
        let distance = self.try_ends(maze, joined, None)?;
        set_ends(maze, ends);
        Ok((distance, is_solvable))
    }

    /// Gives `maze` ends that have a path and pass the filters.
    fn place_ends(&mut self, random: &mut Random, maze: &mut Maze) -> Result<Cost, Rejection> {
        let (kind, grid) = (self.recipe.kind, &mut maze.grid);
        match self.recipe.endpoints {
            Endpoints::Random => {
                // The draw that came closest says most about why the grid failed.
                let mut closest = Rejection::OtherShard;
                for _ in 0..SEARCHES {
                    match self.draw_ends(&maze.grid, random).and_then(|ends| self.try_ends(maze, ends, None)) {
                        Ok(distance) => return Ok(distance),
                        Err(rejection) => closest = closest.max(rejection),
                    }
                }
                Err(closest)
            }
            Endpoints::Corners => {
                let ends = endpoints::corners(kind, grid, Diagonal::Falling).ok_or(Rejection::NoPath)?;
                self.try_ends(maze, ends, None)
            }
            Endpoints::Farthest => {
                let found = endpoints::farthest(kind, grid, &mut self.solver, random);
                let (ends, distance) = found.ok_or(Rejection::NoPath)?;
                self.try_ends(maze, ends, Some(distance.into()).filter(|_| kind != Kind::Terrain))
            }
        }
    }

    /// Two random cells that make a maze of this shard's portion.
    fn draw_ends(&self, grid: &Grid, random: &mut Random) -> Result<[Point; 2], Rejection> {
        let mut cell = || endpoints::any_cell(self.recipe.kind, grid, random).ok_or(Rejection::NoPath);
        // The portion cannot be told while an end may yet be moved, or costs are yet to be laid.
        let is_settled = !self.recipe.has_unsolvable() && self.recipe.kind != Kind::Terrain;
        let Some(portion) = self.portion.filter(|_| is_settled) else {
            return Ok([cell()?, cell()?]);
        };
        let walls = walls_hash(grid);
        for _ in 0..DRAWS_PER_SEARCH {
            let ends = [cell()?, cell()?];
            if portion.holds(ends.iter().fold(walls, with_end)) {
                return Ok(ends);
            }
        }
        Err(Rejection::OtherShard)
    }

    /// Gives `maze` these ends, and applies the filters. They are searched unless their `distance` is known.
    fn try_ends(&mut self, maze: &mut Maze, ends: [Point; 2], distance: Option<Cost>) -> Result<Cost, Rejection> {
        let Recipe { min_length, max_length, unique_path, .. } = *self.recipe;
        set_ends(maze, ends);
        self.terrain.choose(ends);
        self.lay_terrain(maze);
        let distance = distance.or_else(|| self.solver.cheapest(&maze.grid, ends[0], &maze.targets, None).distance());
        let distance = distance.filter(|_| ends[0] != ends[1]).ok_or(Rejection::NoPath)?;
        if min_length.is_some_and(|least| distance < Distance::from_steps(least).into()) {
            Err(Rejection::TooShort)
        } else if max_length.is_some_and(|most| distance > Distance::from_steps(most).into()) {
            Err(Rejection::TooLong)
        } else if self.recipe.balance.group_of(distance).is_none() {
            Err(Rejection::InNoRange)
        } else if unique_path && self.has_tie(maze) {
            Err(Rejection::Tied)
        } else if self.recipe.avoids_pockets() && !self.is_in_largest_component(&maze.grid, ends[1]) {
            Err(Rejection::InPocket)
        } else {
            Ok(distance)
        }
    }

    fn is_in_largest_component(&self, grid: &Grid, cell: Point) -> bool {
        Components::new(grid, self.solver.moves().corners()).is_in_largest(grid, cell)
    }

    /// Whether some cell of a shortest path has two optimal moves.
    fn has_tie(&mut self, maze: &Maze) -> bool {
        let moves = self.solver.moves();
        if self.recipe.is_tree() && moves == Moves::Four {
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
}

fn set_ends(maze: &mut Maze, [source, target]: [Point; 2]) {
    maze.source = source;
    maze.targets.clear();
    maze.targets.push(target);
}
