//! Working out what can be said about a maze beyond its distance.

use super::ties::Ties;
use super::{Label, Sample, Schema};
use crate::grid::Direction;
use crate::search::{Rules, Solver};

/// The labels of consecutive mazes. Those that nobody asked for stay empty.
#[derive(Default)]
pub(crate) struct LabelValues {
    /// The directions of every path, and how many each has.
    pub letters: Vec<u8>,
    pub steps: Vec<usize>,
    pub mask: Vec<u8>,
    pub field: Vec<i32>,
    pub octile_field: Vec<f64>,
    pub policy: Vec<u8>,
    pub optimal: Vec<u8>,
    pub path_count: Vec<f64>,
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

    /// Adds the labels of `sample` that `schema` has.
    pub fn push(&mut self, schema: &Schema, sample: &Sample, values: &mut LabelValues) {
        let frame = schema.frame_of(sample);
        if schema.has(Label::Directions) || schema.has(Label::Mask) {
            self.push_path(schema, sample, frame, values);
        }
        if schema.labels.iter().any(|label| !matches!(label, Label::Directions | Label::Mask)) {
            self.push_field(schema, sample, frame, values);
        }
    }

    fn push_path(&mut self, schema: &Schema, sample: &Sample, frame: [u32; 2], values: &mut LabelValues) {
        self.path.clear();
        let is_found = self.solver.any_path(&sample.maze, &mut self.path).distance().is_some();
        if schema.has(Label::Directions) {
            values.letters.extend(self.path.iter().map(|step| step.letter()));
            values.steps.push(self.path.len());
        }
        if schema.has(Label::Mask) {
            let (mask, pitch) = (push_plane(&mut values.mask, frame, 0, []), frame[1] as usize);
            if is_found {
                sample
                    .maze
                    .source
                    .follow(&self.path)
                    .for_each(|at| mask[at.row as usize * pitch + at.col as usize] = 1);
            }
        }
    }

    fn push_field(&mut self, schema: &Schema, sample: &Sample, frame: [u32; 2], values: &mut LabelValues) {
        let (set, grid) = (self.solver.instruction_set(), &sample.maze.grid);
        let field = self.solver.field(grid, &sample.maze.targets);
        if schema.has(Label::Field) && schema.moves.is_octile() {
            let plane = push_plane(&mut values.octile_field, frame, -1.0, []);
            let mut lengths = field.octile_lengths();
            for row in plane.chunks_exact_mut(frame[1] as usize) {
                row[..grid.cols() as usize].iter_mut().zip(&mut lengths).for_each(|(cell, length)| *cell = length);
            }
        } else if schema.has(Label::Field) {
            let rows = bytemuck::cast_slice(field.steps()).chunks_exact(grid.cols() as usize);
            push_plane(&mut values.field, frame, -1, rows);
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
