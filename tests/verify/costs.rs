//! Mazes whose cells have costs.

use fastrand::Rng;
use mazemill::score::{Prediction, Reason, Scorer};
use mazemill::{CostCells, CostRule, Grid, Maze, Moves, Point, Solver};

use super::{mask_of, row, wander};
use crate::common::oracle;

#[test]
fn the_cheapest_path_is_optimal_and_not_the_shortest() {
    let (whole, floats) = ("1,9,1\n1,2,1\n", "1,9,1\n1,2.5,1\n");
    let options = "--costs enter --source 0,0 --target 0,2";
    assert_eq!(row(whole, "directions", "DRRU", options), "1,1,1,5,5,");
    assert_eq!(row(whole, "text", "right right", options), "1,0,0,10,5,longer: there is a shorter path");
    assert_eq!(row(floats, "directions", "DRRU", options), "1,1,1,5.500000,5.500000,");
}

#[test]
fn whole_costs_are_compared_exactly_and_never_overflow() {
    let grid = Grid::with_costs(2, 2, CostRule::Enter, vec![1, (1 << 61) + 1, 1 << 61, 1_u64]).unwrap();
    let (maze, mut scorer) =
        (Maze::new(grid, Point::new(0, 0), Point::new(1, 1)), Scorer::new(Solver::new(Moves::Four)));
    let mut reason = |letters: &str| scorer.score(&maze, Prediction::Directions(letters.as_bytes())).reason;
    assert_eq!([reason("DR"), reason("RD")], [None, Some(Reason::Longer)]);
    assert!(matches!(reason("DUDUDUDUDR"), Some(Reason::Malformed(_))));
}

#[test]
fn paths_masks_and_what_remains_agree_with_the_oracle() {
    let mut rng = Rng::with_seed(5);
    for moves in Moves::all() {
        let (mut scorer, mut solver) = (Scorer::new(Solver::new(moves)), Solver::new(moves));
        scorer.find_remaining(true);
        for round in 0..200 {
            let (mut maze, steps) = wander(moves, &mut rng);
            let costs = Vec::from_iter(maze.grid.points().map(|at| u8::from(maze.grid.is_open(at)) * rng.u8(1..10)));
            let cells: CostCells = match round % 3 {
                0 => costs.into(),
                1 => Vec::from_iter(costs.iter().map(|&cost| f32::from(cost).powi(3) / 10.0)).into(),
                _ => Vec::from_iter(costs.iter().map(|&cost| f64::from(cost).powi(3) / 10.0)).into(),
            };
            let rule = rng.choice([CostRule::Enter, CostRule::Mean]).unwrap();
            maze.grid = Grid::with_costs(maze.grid.rows(), maze.grid.cols(), rule, cells).unwrap();
            let (grid, field) = (&maze.grid, oracle::CostField::new(&maze.grid, moves, &maze.targets));
            let (least, cost) = (field.get(maze.source), oracle::path_cost(&maze, moves, &steps));

            let letters = Vec::from_iter(steps.iter().map(|step| step.letter()));
            let verdict = scorer.score(&maze, Prediction::Directions(&letters));
            assert!(oracle::agree(grid, verdict.least_cost, least) && oracle::agree(grid, verdict.cost, cost));
            assert_eq!(verdict.is_optimal(), oracle::agree(grid, cost, least), "{maze:?}");

            if let Some(end) = maze.source.follow(&steps).nth(steps.len() / 2).filter(|_| steps.len() > 1) {
                let half = scorer.score_another(&maze, Prediction::Directions(&letters[..steps.len() / 2]));
                assert!(half.prefix as usize == steps.len() / 2 && oracle::agree(grid, half.remaining, field.get(end)));
            }

            let mut cheapest = Vec::new();
            solver.cheapest(grid, maze.source, &maze.targets, Some(&mut cheapest));
            let mask = mask_of(&maze, &Vec::from_iter(maze.source.follow(&cheapest)));
            assert!(scorer.score_another(&maze, Prediction::Mask(&mask)).is_optimal(), "{maze:?}");
        }
    }
}
