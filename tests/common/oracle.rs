//! The plainest possible searches. They share no logic with the engines.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use mazemill::{
    Answer, Corners, Cost, CostCells, CostRule, Direction, Distance, Grid, Maze, Moves, Point, Preference, Query,
};

pub fn is_legal(grid: &Grid, moves: Moves, from: Point, direction: Direction) -> bool {
    let to = from.step(direction);
    let sides = [Point::new(from.row, to.col), Point::new(to.row, from.col)];
    let open_sides = sides.into_iter().filter(|&side| grid.is_open(side)).count();
    grid.is_open(to)
        && match moves.corners() {
            _ if from.row == to.row || from.col == to.col => true,
            None => false,
            Some(Corners::Cut) => true,
            Some(Corners::Graze) => open_sides >= 1,
            Some(Corners::Avoid) => open_sides == 2,
        }
}

fn after_step(distance: Distance, moves: Moves, direction: Direction) -> Distance {
    if moves.is_octile() && direction.is_diagonal() {
        Distance { diagonal: distance.diagonal + 1, ..distance }
    } else {
        Distance { unit: distance.unit + 1, ..distance }
    }
}

/// Every cell's distance to the nearest target.
pub struct Field<'a> {
    grid: &'a Grid,
    moves: Moves,
    distances: Vec<Vec<Option<Distance>>>,
}

impl<'a> Field<'a> {
    /// A queue BFS, or Dijkstra's algorithm with a heap if moves are octile.
    pub fn new(grid: &'a Grid, moves: Moves, targets: &[Point]) -> Self {
        let mut field = Self { grid, moves, distances: vec![vec![None; grid.cols() as usize]; grid.rows() as usize] };
        let seeds = targets.iter().filter(|&&target| grid.is_open(target)).map(|&target| (target, Distance::default()));
        if moves.is_octile() {
            // Positive floats sort as their bits do.
            let entry =
                |(cell, far): (Point, Distance)| Reverse((far.to_f64().to_bits(), cell, far.unit, far.diagonal));
            let mut heap: BinaryHeap<_> = seeds.map(entry).collect();
            while let Some(Reverse((_, cell, unit, diagonal))) = heap.pop() {
                heap.extend(field.settle(cell, Distance { unit, diagonal }).into_iter().map(entry));
            }
        } else {
            let mut queue: VecDeque<_> = seeds.collect();
            while let Some((cell, distance)) = queue.pop_front() {
                queue.extend(field.settle(cell, distance));
            }
        }
        field
    }

    fn settle(&mut self, cell: Point, distance: Distance) -> Vec<(Point, Distance)> {
        if self.get(cell).is_some() {
            return Vec::new();
        }
        self.distances[cell.row as usize][cell.col as usize] = Some(distance);
        let legal = Direction::ALL.into_iter().filter(|&step| is_legal(self.grid, self.moves, cell, step));
        legal.map(|step| (cell.step(step), after_step(distance, self.moves, step))).collect()
    }

    pub fn get(&self, cell: Point) -> Option<Distance> {
        self.distances[cell.row as usize][cell.col as usize]
    }

    /// The shortest path that sorts first.
    pub fn path(&self, mut at: Point, preference: Preference) -> Vec<Direction> {
        let mut path = Vec::new();
        while let Some(step) = preference.order().into_iter().find(|&step| {
            is_legal(self.grid, self.moves, at, step)
                && self.get(at.step(step)).is_some_and(|rest| Some(after_step(rest, self.moves, step)) == self.get(at))
        }) {
            path.push(step);
            at = at.step(step);
        }
        path
    }
}

pub fn solve(maze: &Maze, moves: Moves, preference: Preference) -> (Answer, Vec<Direction>) {
    if !maze.grid.is_open(maze.source) || !maze.targets.iter().any(|&target| maze.grid.is_open(target)) {
        return (Answer::Blocked, Vec::new());
    }
    let field = Field::new(&maze.grid, moves, &maze.targets);
    (field.get(maze.source).map_or(Answer::Unreachable, Answer::Found), field.path(maze.source, preference))
}

/// The length of `path`, if it is legal and ends on a target.
pub fn measure(maze: &Maze, moves: Moves, path: &[Direction]) -> Option<Distance> {
    let (mut at, mut length) = (maze.source, Distance::default());
    for &step in path {
        if !is_legal(&maze.grid, moves, at, step) {
            return None;
        }
        (at, length) = (at.step(step), after_step(length, moves, step));
    }
    maze.targets.contains(&at).then_some(length)
}

/// Every query among `ends`, with its answer: one field serves all the queries to an end.
pub fn all_pairs(grid: &Grid, moves: Moves, ends: &[Point]) -> (Vec<Query>, Vec<Answer>) {
    let mut pairs = Vec::new();
    for &target in ends {
        let field = Field::new(grid, moves, &[target]);
        let answer = |source| {
            if grid.is_open(source) && grid.is_open(target) { field.get(source).into() } else { Answer::Blocked }
        };
        pairs.extend(ends.iter().map(|&source| (Query { source, target }, answer(source))));
    }
    pairs.into_iter().unzip()
}

/// What a legal step costs, on a grid with costs or without.
fn step_cost(grid: &Grid, moves: Moves, from: Point, step: Direction) -> Cost {
    let [left, entered] = [from, from.step(step)].map(|cell| grid.cost(cell).unwrap());
    let length = if moves.is_octile() && step.is_diagonal() { std::f64::consts::SQRT_2 } else { 1.0 };
    match (grid.cost_kind().map(|kind| kind.rule), entered.whole()) {
        (Some(CostRule::Mean), _) => Cost::Real((left.to_f64() + entered.to_f64()) / 2.0 * length),
        (_, Some(whole)) if !moves.is_octile() => Cost::Whole(whole),
        _ => Cost::Real(entered.to_f64() * length),
    }
}

/// The cost of going from each cell to the nearest target, by Dijkstra's algorithm.
pub struct CostField<'a> {
    grid: &'a Grid,
    moves: Moves,
    costs: Vec<Vec<Option<Cost>>>,
}

impl<'a> CostField<'a> {
    pub fn new(grid: &'a Grid, moves: Moves, targets: &[Point]) -> Self {
        let mut costs = vec![vec![None; grid.cols() as usize]; grid.rows() as usize];
        let is_whole = grid.cost_kind().is_none_or(|kind| kind.is_whole && kind.rule == CostRule::Enter);
        let is_whole = is_whole && !moves.is_octile();
        // Positive floats sort as their bits do, and 0 is the same in both.
        let mut heap = BinaryHeap::from_iter(targets.iter().map(|&target| Reverse((0, target))));
        while let Some(Reverse((key, cell))) = heap.pop() {
            if grid.is_open(cell) && costs[cell.row as usize][cell.col as usize].is_none() {
                let cost = if is_whole { Cost::Whole(key) } else { Cost::Real(f64::from_bits(key)) };
                costs[cell.row as usize][cell.col as usize] = Some(cost);
                for step in Direction::ALL.into_iter().filter(|&step| is_legal(grid, moves, cell, step)) {
                    let more = step_cost(grid, moves, cell.step(step), step.reverse());
                    let key = more.whole().map_or((cost.to_f64() + more.to_f64()).to_bits(), |more| key + more);
                    heap.push(Reverse((key, cell.step(step))));
                }
            }
        }
        Self { grid, moves, costs }
    }

    pub fn get(&self, cell: Point) -> Option<Cost> {
        self.costs[cell.row as usize][cell.col as usize]
    }

    /// The cheapest path that sorts first. The costs must be whole.
    pub fn path(&self, mut at: Point, preference: Preference) -> Vec<Direction> {
        let (grid, moves, mut path) = (self.grid, self.moves, Vec::new());
        while let Some(step) = preference.order().into_iter().find(|&step| {
            is_legal(grid, moves, at, step)
                && self
                    .get(at.step(step))
                    .is_some_and(|rest| Some(rest + step_cost(grid, moves, at, step)) == self.get(at))
        }) {
            path.push(step);
            at = at.step(step);
        }
        path
    }
}

pub fn cheapest(maze: &Maze, moves: Moves) -> Answer<Cost> {
    if !maze.grid.is_open(maze.source) || !maze.targets.iter().any(|&target| maze.grid.is_open(target)) {
        return Answer::Blocked;
    }
    CostField::new(&maze.grid, moves, &maze.targets).get(maze.source).into()
}

/// The cost of `path`, if it is legal and ends on a target.
pub fn path_cost(maze: &Maze, moves: Moves, path: &[Direction]) -> Option<Cost> {
    let steps = maze.source.follow(path).zip(path).map(|(at, &step)| step_cost(&maze.grid, moves, at, step));
    measure(maze, moves, path).map(|_| steps.fold(Cost::Whole(0), |sum, step| sum + step))
}

/// Whether two costs on `grid` are the same: exactly if they are whole, and otherwise within the stated tolerance.
pub fn agree(grid: &Grid, found: Option<Cost>, expected: Option<Cost>) -> bool {
    let is_single = grid.costs().is_some_and(|costs| matches!(costs.cells(), CostCells::F32(_)));
    match (found, expected) {
        (Some(found), Some(Cost::Real(expected))) => {
            (found.to_f64() - expected).abs() <= expected * if is_single { 1e-5 } else { 1e-9 }
        }
        _ => found.map(Cost::whole) == expected.map(Cost::whole),
    }
}
