//! Working out what can be said about a maze beyond its distance.

use super::ties::Ties;
use super::{Label, Sample, Schema};
use crate::grid::{Direction, Distance, DistanceType, Field, Length, Maze, Moves, Point};
use crate::search::{Rules, Solver};

/// The labels of consecutive mazes. Those that nobody asked for stay empty.
#[derive(Default)]
pub(crate) struct LabelValues {
    /// The directions of every path, and how many each has.
    pub letters: Vec<u8>,
    pub steps: Vec<usize>,
    pub mask: Vec<u8>,
    /// Only the one that has the type of the distances is used.
    pub int32_field: Vec<i32>,
    pub int64_field: Vec<i64>,
    pub float64_field: Vec<f64>,
    pub policy: Vec<u8>,
    pub optimal: Vec<u8>,
    pub path_count: Vec<f64>,
    pub actions: Vec<i32>,
    pub turns: Vec<i32>,
    pub branches: Vec<i32>,
    pub detour: Vec<f64>,
}

/// Works out labels. It owns its buffers, so keep one for each thread.
pub(crate) struct Labeller {
    rules: Rules,
    solver: Solver,
    ties: Ties,
    path: Vec<Direction>,
}

impl Labeller {
    pub fn new(rules: Rules) -> Self {
        Self { rules, solver: Solver::new(rules), ties: Ties::default(), path: Vec::new() }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The path that the labels of `sample` describe, if it has one.
    pub fn path(&mut self, sample: &Sample) -> Option<&[Direction]> {
        self.path.clear();
        self.solver.any_path(&sample.maze, &mut self.path).distance().map(|_| &self.path[..])
    }

    /// Adds the labels of `sample` that `schema` has.
    pub fn push(&mut self, schema: &Schema, sample: &Sample, values: &mut LabelValues) {
        let frame = schema.frame_of(sample);
        if schema.labels.iter().any(|label| !label.needs_field()) {
            self.push_path(schema, sample, frame, values);
        }
        if schema.labels.iter().any(|label| label.needs_field()) {
            self.push_field(schema, sample, frame, values);
        }
    }

    fn push_path(&mut self, schema: &Schema, sample: &Sample, frame: [u32; 2], values: &mut LabelValues) {
        let (maze, found) = (&sample.maze, self.path(sample));
        let path = found.unwrap_or_default();
        values.steps.push(path.len());
        if schema.has(Label::Directions) {
            values.letters.extend(path.iter().map(|step| step.letter()));
        }
        if schema.has(Label::Mask) {
            let (mask, pitch) = (push_plane(&mut values.mask, frame, 0, []), frame[1] as usize);
            if found.is_some() {
                maze.source.follow(path).for_each(|at| mask[at.row as usize * pitch + at.col as usize] = 1);
            }
        }
        if schema.has(Label::Actions) {
            values.actions.extend(path.iter().map(|step| step.index() as i32));
        }
        if schema.has(Label::Turns) {
            values.turns.push(found.map_or(-1, turns));
        }
        if schema.has(Label::Branches) {
            values.branches.push(found.map_or(-1, |path| branches(maze, path)));
        }
        if schema.has(Label::Detour) {
            values.detour.push(found.map_or(-1.0, |path| detour(maze, schema.moves, path)));
        }
    }

    fn push_field(&mut self, schema: &Schema, sample: &Sample, frame: [u32; 2], values: &mut LabelValues) {
        let (set, grid) = (self.solver.instruction_set(), &sample.maze.grid);
        let field = self.solver.field(grid, &sample.maze.targets);
        match schema.distance_type() {
            _ if !schema.has(Label::Field) => {}
            DistanceType::Int32 => push_distances(&mut values.int32_field, frame, sample.size(), field),
            DistanceType::Int64 => push_distances(&mut values.int64_field, frame, sample.size(), field),
            DistanceType::Float64 => push_distances(&mut values.float64_field, frame, sample.size(), field),
        }
        let needs_paths = schema.has(Label::Optimal) || schema.has(Label::PathCount);
        if needs_paths || schema.has(Label::Policy) {
            self.ties.find_policy(set, grid, schema.moves, field);
        }
        if schema.has(Label::Policy) {
            push_plane(&mut values.policy, frame, 0, self.ties.policy());
        }
        if needs_paths {
            values.path_count.push(self.ties.follow_policy(sample.source()));
        }
        if schema.has(Label::Optimal) {
            push_plane(&mut values.optimal, frame, 0, self.ties.optimal());
        }
    }
}

fn turns(path: &[Direction]) -> i32 {
    path.array_windows().filter(|[one, next]| one != next).count() as i32
}

fn branches(maze: &Maze, path: &[Direction]) -> i32 {
    let open_sides =
        |at: Point| Moves::Four.directions().iter().filter(|&&to| Moves::Four.allow(&maze.grid, at, to)).count();
    maze.source.follow(path).filter(|&at| open_sides(at) >= 3).count() as i32
}

fn detour(maze: &Maze, moves: Moves, path: &[Direction]) -> f64 {
    let direct = maze.targets.iter().map(|&target| moves.distance_without_walls(maze.source, target)).min();
    direct.filter(|_| !path.is_empty()).map_or(1.0, |direct| Distance::of_path(moves, path).to_f64() / direct.to_f64())
}

/// Appends a frame with the `field` of a grid of this size in its top left.
fn push_distances<T: Length>(out: &mut Vec<T>, frame: [u32; 2], size: [u32; 2], field: &Field) {
    let (plane, pitch) = (push_plane(out, frame, T::NONE, []), frame[1] as usize);
    let [rows, cols] = size.map(|side| side as usize);
    assert!(field.write(f64::INFINITY, &mut plane[..rows * cols]), "distances fit their own type");
    // The rows move apart, the last first.
    for row in (0..if cols < pitch { rows } else { 0 }).rev() {
        plane.copy_within(row * cols..(row + 1) * cols, row * pitch);
        plane[row * pitch..][cols..pitch].fill(T::NONE);
    }
}

/// Appends a frame of `padding` with `rows` in its top left, and returns it.
fn push_plane<'a, 'r, T: Copy + 'r>(
    out: &'a mut Vec<T>,
    [height, width]: [u32; 2],
    padding: T,
    rows: impl IntoIterator<Item = &'r [T]>,
) -> &'a mut [T] {
    let start = out.len();
    out.resize(start + height as usize * width as usize, padding);
    let plane = &mut out[start..];
    plane.chunks_exact_mut(width as usize).zip(rows).for_each(|(out, row)| out[..row.len()].copy_from_slice(row));
    plane
}
