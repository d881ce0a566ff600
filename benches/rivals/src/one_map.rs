//! Answers a list of queries or points on one map, on every core.

use rayon::prelude::*;

use crate::grid::{DIAGONAL, Grid, Moves, STRAIGHT};
use crate::output::{self, Chunks};
use crate::search::Buffers;
use crate::search::field::{self, FAR};
use crate::search::labels::Labels;

pub fn astar(grid: &Grid, queries: &str, moves: Moves) -> Chunks {
    let solve = |[source, target]: [usize; 2]| {
        let (target_row, target_col) = grid.position(target);
        let estimate = |&cell: &usize| {
            let (row, col) = grid.position(cell);
            let (down, across) = (row.abs_diff(target_row), col.abs_diff(target_col));
            match moves {
                Moves::Four => down + across,
                Moves::Eight => down.max(across),
                Moves::Octile => STRAIGHT * down.abs_diff(across) + DIAGONAL * down.min(across),
            }
        };
        pathfinding::prelude::astar(&source, |&cell| grid.steps(cell, moves), estimate, |&cell| cell == target)
            .map(|(_, cost)| cost)
    };
    output::distances(&read_cells(grid, queries).into_par_iter().map(solve).collect::<Vec<_>>(), moves)
}

pub fn hub_distances(grid: &Grid, queries: &str, moves: Moves) -> Chunks {
    let labels = Labels::for_distances(grid, moves);
    let solve = |[source, target]: [usize; 2]| labels.distance(source, target);
    output::distances(&read_cells(grid, queries).into_par_iter().map(solve).collect::<Vec<_>>(), moves)
}

/// Distances, with the directions of any shortest path.
pub fn hub_walks(grid: &Grid, queries: &str, moves: Moves) -> Chunks {
    let labels = Labels::for_paths(grid, moves);
    output::csv("id,distance,directions", &read_cells(grid, queries), |out, id, &[source, target]| {
        let meeting = labels.meeting(source, target);
        output::push_distance(out, id, meeting.map(|meeting| meeting.distance as usize), moves);
        out.push(b',');
        if let Some(meeting) = meeting {
            labels.walk(grid, source, meeting, target, out);
        }
    })
}

/// Whole steps as int32, and octile lengths as float64. A pair with no path has -1.
pub fn matrix(grid: &Grid, points: &str, moves: Moves) -> Chunks {
    let (points, exits) = (read_cells::<1>(grid, points), field::exits(grid, moves));
    let row = |buffers: &mut Buffers, &[source]: &[usize; 1]| {
        let (costs, mut out) = (field::costs(buffers, grid, &exits, source, moves), Vec::new());
        for &[target] in &points {
            match (moves, costs[target]) {
                (Moves::Octile, FAR) => out.extend((-1.0_f64).to_le_bytes()),
                (Moves::Octile, cost) => out.extend((f64::from(cost) / STRAIGHT as f64).to_le_bytes()),
                (_, steps) => out.extend(steps.to_le_bytes()),
            }
        }
        out
    };
    let header = output::npy_header(if moves == Moves::Octile { "<f8" } else { "<i4" }, points.len());
    rayon::iter::once(header).chain(points.par_iter().map_init(Buffers::default, row)).collect()
}

/// Reads a CSV with a header, in which each line has the row and the column of `N` open cells.
fn read_cells<const N: usize>(grid: &Grid, path: &str) -> Vec<[usize; N]> {
    let text = std::fs::read_to_string(path).expect("a readable list");
    let cells = |line: &str| {
        let mut fields = line.split(',').map(|field| field.parse::<usize>().expect("a coordinate"));
        std::array::from_fn(|_| grid.cell(fields.next().expect("a row"), fields.next().expect("a column")))
    };
    text.split_once('\n').expect("a header").1.par_lines().map(cells).collect()
}
