//! Whether a maze has a path must not show in its walls.

use mazemill::dataset::{Endpoints, Kind, Share};
use mazemill::{Grid, Keyword, Moves};

use crate::common::oracle::Field;
use crate::{Row, open_cells, plain_kinds, request, rows};

const PATCHES: usize = 1 << 9;

fn half_unsolvable(kind: Kind, endpoints: Endpoints, loops: f64, count: u64) -> Vec<Row> {
    let mut options = request(kind, "15", count);
    (options.recipe.endpoints, options.recipe.loops) = (endpoints, Share::new(loops).unwrap());
    options.recipe.unsolvable = Share::new(0.5).unwrap();
    rows(&options)
}

/// Each 3x3 patch of a narrow grid, as nine bits. With `merges_flips`, a patch is the same as itself upside down.
fn patches(grid: &Grid, merges_flips: bool) -> Vec<usize> {
    let patch = |rows: &[u64], col: u32| {
        let [top, middle, bottom] = [0, 1, 2].map(|row| (rows[row] >> col & 7) as usize);
        let (upright, flipped) = (top << 6 | middle << 3 | bottom, bottom << 6 | middle << 3 | top);
        if merges_flips { upright.min(flipped) } else { upright }
    };
    grid.words().windows(3).flat_map(|rows| (0..grid.cols() - 2).map(move |col| patch(rows, col))).collect()
}

/// Fits naive Bayes, which is linear in the counts of patches, to half of the grids, and scores it on the others.
fn probe(examples: &[(&Grid, bool)], merges_flips: bool) -> f64 {
    let (train, test) = examples.split_at(examples.len() / 2);
    let mut counts = [[1.0_f64; PATCHES]; 2];
    for &(grid, label) in train {
        patches(grid, merges_flips).into_iter().for_each(|patch| counts[usize::from(label)][patch] += 1.0);
    }
    let totals = counts.map(|counts| counts.iter().sum::<f64>());
    let weight = |patch: usize| (counts[1][patch] / totals[1] * totals[0] / counts[0][patch]).ln();
    let weights = Vec::from_iter((0..PATCHES).map(weight));
    let guess = |grid| patches(grid, merges_flips).into_iter().map(|patch| weights[patch]).sum::<f64>() > 0.0;
    test.iter().filter(|&&(grid, label)| guess(grid) == label).count() as f64 / test.len() as f64
}

fn labelled(rows: &[Row]) -> Vec<(&Grid, bool)> {
    rows.iter().map(|row| (&row.maze.grid, row.distance() < 0.0)).collect()
}

/// With 3,000 mazes to guess, chance passes this once in 2,000 times.
const LIMIT: f64 = 0.53;
const COUNT: u64 = 6000;

#[test]
fn the_walls_do_not_tell_the_label_of_free_ends() {
    let random = plain_kinds().map(|kind| (kind, Endpoints::Random, 0.0));
    let others = [(Kind::Dfs, Endpoints::Random, 0.3), (Kind::Cave, Endpoints::Farthest, 0.0)];
    for (kind, endpoints, loops) in random.chain(others) {
        let score = probe(&labelled(&half_unsolvable(kind, endpoints, loops, COUNT)), false);
        assert!(score < LIMIT, "{kind} {endpoints} {loops}: {score}");
    }
}

#[test]
fn with_corners_the_walls_of_one_label_are_like_the_others_upside_down() {
    for (kind, loops) in
        [(Kind::Dfs, 0.0), (Kind::Prim, 0.3), (Kind::Rooms, 0.0), (Kind::Noise, 0.0), (Kind::Cave, 0.0)]
    {
        let score = probe(&labelled(&half_unsolvable(kind, Endpoints::Corners, loops, COUNT)), true);
        assert!(score < LIMIT, "{kind} {loops}: {score}");
    }
}

#[test]
fn the_probe_sees_one_door_that_was_shut() {
    let (whole, divided) =
        (rows(&request(Kind::Dfs, "15", 500)), half_unsolvable(Kind::Dfs, Endpoints::Random, 0.0, 500));
    let pairs = whole.iter().zip(&divided).flat_map(|(one, other)| [(&one.maze.grid, false), (&other.maze.grid, true)]);
    assert!(probe(&Vec::from_iter(pairs), false) > 0.6);
}

#[test]
fn a_lattice_has_two_components_whatever_its_label() {
    for (kind, loops) in [(Kind::Dfs, 0.0), (Kind::Kruskal, 0.5), (Kind::Rooms, 0.0), (Kind::Rooms, 0.5)] {
        for &(endpoints, ..) in Endpoints::CHOICES {
            for row in half_unsolvable(kind, endpoints, loops, 20) {
                let grid = &row.maze.grid;
                let first = Field::new(grid, Moves::Four, &[row.maze.source]);
                let beyond = open_cells(grid).find(|&cell| first.get(cell).is_none()).unwrap();
                let both = Field::new(grid, Moves::Four, &[row.maze.source, beyond]);
                assert!(open_cells(grid).all(|cell| both.get(cell).is_some()), "{grid:?}");
            }
        }
    }
}

#[test]
fn unsolvable_ends_are_no_farther_apart_than_the_others() {
    let mut options = request(Kind::Dfs, "21", 2000);
    options.recipe.unsolvable = Share::new(0.5).unwrap();
    let mut spans = [0.0; 2];
    for row in rows(&options) {
        let (source, target) = (row.maze.source, row.maze.targets[0]);
        let span = source.row.abs_diff(target.row) + source.col.abs_diff(target.col);
        spans[usize::from(row.distance() < 0.0)] += f64::from(span);
    }
    assert!((spans[1] / spans[0] - 1.0).abs() < 0.15, "{spans:?}");
}
