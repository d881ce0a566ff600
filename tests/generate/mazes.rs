//! What each kind, endpoint rule and filter makes.

use std::collections::HashMap;

use mazemill::Keyword;
use mazemill::dataset::{Endpoints, Kind, Label, Share};
use mazemill::{Direction, Grid, Moves, Point};

use crate::common::command::Folder;
use crate::common::oracle::Field;
use crate::{open_cells, plain_kinds, request, rows};

fn passages(grid: &Grid) -> usize {
    let ways = |cell: Point| [Direction::Right, Direction::Down].map(|to| grid.is_open(cell.step(to)));
    open_cells(grid).flat_map(ways).filter(|&is_open| is_open).count()
}

fn is_connected(grid: &Grid, from: Point) -> bool {
    let field = Field::new(grid, Moves::Four, &[from]);
    open_cells(grid).all(|cell| field.get(cell).is_some())
}

fn perfect_kinds() -> impl Iterator<Item = Kind> {
    plain_kinds().filter(|kind| kind.is_perfect())
}

#[test]
fn perfect_mazes_are_spanning_trees() {
    for kind in perfect_kinds() {
        for size in ["3x9", "9x3", "5-21x5-21", "12x14", "7x63", "7x64", "7x65", "9x131"] {
            for row in rows(&request(kind, size, 6)) {
                let grid = &row.maze.grid;
                let nodes = ((grid.rows() - 1) / 2 * ((grid.cols() - 1) / 2)) as usize;
                assert_eq!((open_cells(grid).count(), passages(grid)), (2 * nodes - 1, 2 * nodes - 2), "{grid:?}");
                assert!(is_connected(grid, row.maze.source), "{kind:?} {grid:?}");
            }
        }
    }
}

#[test]
fn wilson_makes_each_of_the_192_mazes_of_a_3x3_lattice_equally_often() {
    const EACH: f64 = 100.0;
    let chi_square = |kind| {
        let (mut options, mut counts) = (request(kind, "7x7", 192 * EACH as u64), HashMap::new());
        options.allow_repeats = true;
        rows(&options).iter().for_each(|row| *counts.entry(row.maze.grid.words().to_vec()).or_insert(0.0) += 1.0);
        assert_eq!(counts.len(), 192);
        counts.values().map(|count| (count - EACH) * (count - EACH) / EACH).sum::<f64>()
    };
    // With 191 degrees of freedom, chance passes this once in a thousand.
    const LIMIT: f64 = 257.1;
    assert!(chi_square(Kind::Wilson) < LIMIT);
    assert!(chi_square(Kind::Prim) > LIMIT, "the test can tell a biased generator");
}

#[test]
fn loops_open_their_share_of_the_closed_doors_and_nothing_else() {
    for (share, least, most) in [(0.25, 60, 100), (1.0, 320, 320)] {
        let mut options = request(Kind::Kruskal, "19x83", 1);
        options.recipe.loops = Share::new(share).unwrap();
        let grid = &rows(&options)[0].maze.grid;
        let opened = open_cells(grid).count() - (2 * 9 * 41 - 1);
        assert!((least..=most).contains(&opened), "{opened}");
        assert!(open_cells(grid).all(|at| at.row % 18 > 0 && at.col % 82 > 0 && (at.row | at.col) & 1 == 1));
    }
}

#[test]
fn noise_has_its_share_of_walls() {
    for (size, share) in [("31x32", 0.1), ("15x70", 0.3), ("9x9", 0.0)] {
        let mut options = request(Kind::Noise, size, 50);
        options.recipe.walls = Share::new(share);
        let cells: Vec<f64> = rows(&options).iter().flat_map(|row| row.arrays["grid"].clone()).collect();
        assert!((1.0 - cells.iter().sum::<f64>() / cells.len() as f64 - share).abs() < 0.01);
    }
}

#[test]
fn a_cave_is_its_noise_after_four_rounds_of_majority() {
    for size in ["20x20", "12x150"] {
        let [noise, cave] = [Kind::Noise, Kind::Cave].map(|kind| {
            let mut options = request(kind, size, 1);
            (options.recipe.walls, options.recipe.endpoints) = (Share::new(0.35), Endpoints::Farthest);
            rows(&options).remove(0).maze.grid
        });
        let smooth = |grid: Grid, _| {
            let around = |at: Point| Direction::ALL.map(|to| at.step(to)).into_iter().chain([at]);
            Grid::from_fn(grid.rows(), grid.cols(), |at| around(at).filter(|&at| grid.is_open(at)).count() >= 5)
                .unwrap()
        };
        assert_eq!((0..4).fold(noise, smooth), cave);
    }
}

#[test]
fn rooms_are_connected_and_open() {
    for row in rows(&request(Kind::Rooms, "9-41x9-81", 30)) {
        let grid = &row.maze.grid;
        assert!(is_connected(grid, row.maze.source) && passages(grid) > open_cells(grid).count(), "{grid:?}");
    }
}

#[test]
fn ends_are_distinct_and_open_and_exactly_the_asked_share_has_no_path() {
    for kind in plain_kinds() {
        for (&endpoints, moves) in Endpoints::CHOICES.iter().map(|choice| &choice.0).cycle().zip(Moves::all()) {
            let mut options = request(kind, "11-17", 20);
            (options.recipe.endpoints, options.recipe.unsolvable) = (endpoints, Share::new(0.25).unwrap());
            options.rules = moves.into();
            let rows = rows(&options);
            assert_eq!((rows.len(), rows.iter().filter(|row| row.distance() < 0.0).count()), (20, 5));
            for row in rows {
                let (grid, source, target) = (&row.maze.grid, row.maze.source, row.maze.targets[0]);
                assert!(source != target && grid.is_open(source) && grid.is_open(target));
                let distance = Field::new(grid, moves, &[target]).get(source);
                assert_eq!(row.distance(), distance.map_or(-1.0, |distance| distance.to_f64()), "{kind:?} {moves}");
            }
        }
    }
}

#[test]
fn ends_are_found_among_very_few_open_cells() {
    let mut options = request(Kind::Noise, "3x70", 20);
    options.recipe.walls = Share::new(0.98);
    assert!(rows(&options).iter().all(|row| row.distance() > 0.0 && row.maze.grid.is_open(row.maze.source)));
}

#[test]
fn corners_are_the_corners() {
    for (kind, ends) in [(Kind::Noise, [(0, 0), (8, 69)]), (Kind::Dfs, [(1, 1), (7, 67)])] {
        let mut options = request(kind, "9x70", 5);
        (options.recipe.endpoints, options.recipe.walls) =
            (Endpoints::Corners, Share::new(0.2).filter(|_| !kind.is_perfect()));
        for row in rows(&options) {
            assert_eq!([row.maze.source, row.maze.targets[0]], ends.map(|(row, col)| Point::new(row, col)));
        }
    }
}

#[test]
fn farthest_ends_of_a_perfect_maze_span_its_longest_path() {
    for kind in perfect_kinds() {
        let mut options = request(kind, "9x15", 5);
        options.recipe.endpoints = Endpoints::Farthest;
        for row in rows(&options) {
            let grid = &row.maze.grid;
            let reach = |from| {
                let field = Field::new(grid, Moves::Four, &[from]);
                open_cells(grid).map(|cell| field.get(cell).unwrap().steps()).max()
            };
            assert_eq!(open_cells(grid).filter_map(reach).max(), Some(row.distance() as u32));
        }
    }
}

#[test]
fn filters_hold_and_never_shrink_the_count() {
    for moves in Moves::all() {
        let mut options = request(Kind::Noise, "12x12", 40);
        (options.recipe.min_length, options.recipe.max_length, options.recipe.unique_path) = (Some(8), Some(10), true);
        (options.labels, options.rules) = (vec![Label::PathCount], moves.into());
        let rows = rows(&options);
        assert_eq!(rows.len(), 40);
        assert!(rows.iter().all(|row| (8.0..=10.0).contains(&row.distance()) && row.arrays["path_count"] == [1.0]));
    }
}

#[test]
fn neural_astar_goals_lie_in_the_largest_component() {
    let folder = Folder::with(&[]);
    let goals_in_pockets = |words: &str| {
        let mazes =
            folder.run(&format!("generate --kind noise --walls 0.6 --size 12 --count 60 --seed 1 {words}")).ok();
        let is_in_pocket = |maze: &mazemill::Maze| {
            let size = |cell| {
                let field = Field::new(&maze.grid, Moves::Eight(mazemill::Corners::Cut), &[cell]);
                open_cells(&maze.grid).filter(|&other| field.get(other).is_some()).count()
            };
            Some(size(maze.targets[0])) < open_cells(&maze.grid).map(size).max()
        };
        mazes.split_terminator("\n\n").filter(|maze| is_in_pocket(&maze.parse().unwrap())).count()
    };
    assert!(goals_in_pockets("--moves 8") > 0);
    assert_eq!(goals_in_pockets("--moves 8 --largest-component -o -"), 0);

    goals_in_pockets("--layout neural-astar -o generated.npz");
    goals_in_pockets("--moves 8 --largest-component -o m.txt");
    folder.run("convert m.txt --layout neural-astar -o converted.npz").ok();
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert!(bytes("generated.npz") == bytes("converted.npz"));
}
