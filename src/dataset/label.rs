//! What can be said about a maze beyond its distance.

use super::ties::Ties;
use super::{Columns, Sample, Schema};
use crate::grid::push_cells;
use crate::grid::{Direction, Distance};
use crate::keyword::keywords;
use crate::search::Solver;

keywords! {
    /// An array that a dataset can have beside its grids, endpoints and distances.
    #[derive(PartialOrd, Ord)]
    pub enum Label {
        /// The preferred shortest path, a letter a step
        Directions = "directions",
        /// The cells of that path
        Mask = "mask",
        /// Every cell's distance to the target
        Field = "field",
        /// Every cell's optimal moves, a bit each in the order UDLRQEZC
        Policy = "policy",
        /// The cells on any shortest path
        Optimal = "optimal",
        /// The number of shortest paths
        PathCount = "path_count",
    }
}

impl Label {
    /// Whether the label says anything about a maze that has a target and no source.
    pub(crate) fn needs_source(self) -> bool {
        !matches!(self, Self::Field | Self::Policy)
    }
}

/// Turns samples into columns. It owns its buffers, so keep one for each thread.
pub(crate) struct Labeller {
    solver: Solver,
    ties: Ties,
    path: Vec<Direction>,
}

impl Labeller {
    pub fn new(solver: Solver) -> Self {
        Self { solver, ties: Ties::default(), path: Vec::new() }
    }

    /// Adds a row to `columns`, which were cleared for `schema`.
    pub fn push(&mut self, schema: &Schema, sample: &Sample, columns: &mut Columns) {
        let (size, [source, target]) = (sample.size(), sample.ends());
        let frame = if schema.is_padded { schema.frame } else { size };
        push_cells(self.solver.instruction_set(), &sample.maze.grid, frame, [0, 1], &mut columns.grid);
        columns.rows.push(size[0].cast_signed());
        columns.cols.push(size[1].cast_signed());
        columns.source.extend(source);
        columns.target.extend(target);
        if schema.moves.is_octile() {
            columns.octile_distance.push(to_float(sample.distance));
        } else {
            columns.distance.push(sample.distance.map_or(-1, |distance| distance.steps().cast_signed()));
        }
        columns.name.items.extend(sample.name.bytes());
        columns.name.close();
        if schema.has(Label::Directions) || schema.has(Label::Mask) {
            self.push_path(schema, sample, frame, columns);
        }
        if schema.labels.iter().any(|label| !matches!(label, Label::Directions | Label::Mask)) {
            self.push_field(schema, sample, frame, columns);
        }
    }

    fn push_path(&mut self, schema: &Schema, sample: &Sample, frame: [u32; 2], columns: &mut Columns) {
        self.path.clear();
        let is_found = self.solver.any_path(&sample.maze, &mut self.path).distance().is_some();
        if schema.has(Label::Directions) {
            columns.directions.items.extend(self.path.iter().map(|step| step.letter()));
            columns.directions.close();
        }
        if schema.has(Label::Mask) {
            let (mask, pitch) = (push_plane(&mut columns.mask, frame, 0, []), frame[1] as usize);
            if is_found {
                sample
                    .maze
                    .source
                    .follow(&self.path)
                    .for_each(|at| mask[at.row as usize * pitch + at.col as usize] = 1);
            }
        }
    }

    fn push_field(&mut self, schema: &Schema, sample: &Sample, frame: [u32; 2], columns: &mut Columns) {
        let (set, grid) = (self.solver.instruction_set(), &sample.maze.grid);
        let field = self.solver.field(grid, &sample.maze.targets);
        if schema.has(Label::Field) && schema.moves.is_octile() {
            let plane = push_plane(&mut columns.octile_field, frame, -1.0, []);
            let mut lengths = field.octile_lengths();
            for row in plane.chunks_exact_mut(frame[1] as usize) {
                row[..grid.cols() as usize].iter_mut().zip(&mut lengths).for_each(|(cell, length)| *cell = length);
            }
        } else if schema.has(Label::Field) {
            let rows = bytemuck::cast_slice(field.steps()).chunks_exact(grid.cols() as usize);
            push_plane(&mut columns.field, frame, -1, rows);
        }
        let needs_paths = schema.has(Label::Optimal) || schema.has(Label::PathCount);
        if needs_paths || schema.has(Label::Policy) {
            self.ties.find_policy(set, grid, schema.moves, field);
        }
        if schema.has(Label::Policy) {
            push_plane(&mut columns.policy, frame, 0, self.ties.policy());
        }
        if needs_paths {
            columns.path_count.push(self.ties.follow_policy(sample.source()));
        }
        if schema.has(Label::Optimal) {
            push_plane(&mut columns.optimal, frame, 0, self.ties.optimal());
        }
    }
}

fn to_float(distance: Option<Distance>) -> f64 {
    distance.map_or(-1.0, Distance::to_f64)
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
