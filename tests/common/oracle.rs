//! The plainest possible searches. They share no logic with the engines.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use mazemill::{Answer, Corners, Direction, Distance, Grid, Maze, Moves, Point, Preference, Query};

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
