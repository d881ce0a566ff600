//! Labels against the oracle, for every move rule and instruction set.

use mazemill::Keyword;
use mazemill::dataset::{Endpoints, Kind, Label, Share};
use mazemill::{Direction, Distance, InstructionSet, Moves, Point, Preference};

use crate::common::command::Folder;
use crate::common::oracle::{Field, is_legal, measure};
use crate::{Row, open_cells, request, rows};

fn check(row: &Row, frame: [u32; 2], moves: Moves, preference: Preference) {
    let (grid, source) = (&row.maze.grid, row.maze.source);
    let (to_target, to_source) = (Field::new(grid, moves, &row.maze.targets), Field::new(grid, moves, &[source]));
    let plane = |value: &dyn Fn(Point) -> f64, padding: f64| -> Vec<f64> {
        let cells = (0..frame[0]).flat_map(|row| (0..frame[1]).map(move |col| Point { row, col }));
        cells.map(|cell| if grid.is_open(cell) { value(cell) } else { padding }).collect()
    };
    let is_optimal = |from: Point, step: Direction| {
        let diagonal = u32::from(moves.is_octile() && step.is_diagonal());
        let through = |rest| Some(rest + Distance { unit: 1 - diagonal, diagonal }) == to_target.get(from);
        is_legal(grid, moves, from, step) && to_target.get(from.step(step)).is_some_and(through)
    };
    let policy = |at| (0..8).filter(|&bit| is_optimal(at, Direction::ALL[bit])).map(|bit| f64::from(1 << bit)).sum();
    let is_on_a_path =
        |at| to_source.get(at).zip(to_target.get(at)).is_some_and(|(a, b)| Some(a + b) == to_target.get(source));
    assert_eq!(row.arrays["field"], plane(&|at| to_target.get(at).map_or(-1.0, Distance::to_f64), -1.0));
    assert_eq!(row.arrays["policy"], plane(&policy, 0.0));
    assert_eq!(row.arrays["optimal"], plane(&|at| is_on_a_path(at).into(), 0.0));

    let path: Vec<_> = row.arrays["directions"].iter().filter_map(|&step| Direction::from_letter(step as u8)).collect();
    assert_eq!(measure(&row.maze, moves, &path), to_target.get(source));
    assert!(moves.is_octile() || path == to_target.path(source, preference));
    let is_on_the_path = |at| !path.is_empty() && source.follow(&path).any(|cell| cell == at);
    assert_eq!(row.arrays["mask"], plane(&|at| is_on_the_path(at).into(), 0.0));

    let place = |step| Direction::ALL.iter().position(|other| other == step).unwrap() as f64;
    assert_eq!(row.arrays["actions"], Vec::from_iter(path.iter().map(place)));
    let or_none = |value: f64| [if path.is_empty() { -1.0 } else { value }];
    assert_eq!(row.arrays["turns"], or_none(path.chunk_by(PartialEq::eq).count() as f64 - 1.0));
    let sides = |at| Direction::ALL.into_iter().filter(|&step| is_legal(grid, Moves::Four, at, step)).count();
    assert_eq!(row.arrays["branches"], or_none(source.follow(&path).filter(|&at| sides(at) > 2).count() as f64));
    let direct = moves.distance_without_walls(source, row.maze.targets[0]).to_f64();
    assert!((row.arrays["detour"][0] - or_none(row.distance() / direct)[0]).abs() < 1e-12);

    let mut nearest_first: Vec<_> = open_cells(grid).filter(|&at| is_on_a_path(at)).collect();
    nearest_first.sort_by_key(|&at| to_target.get(at));
    let mut counts = std::collections::HashMap::new();
    for at in nearest_first {
        let onward = Direction::ALL.into_iter().filter(|&step| is_optimal(at, step)).map(|step| counts[&at.step(step)]);
        counts.insert(at, onward.sum::<f64>().max(1.0));
    }
    assert_eq!(row.arrays["path_count"], [counts.get(&source).copied().unwrap_or(0.0)]);
}

#[test]
fn every_label_agrees_with_the_oracle() {
    let preference = "RCD".parse().unwrap();
    for (moves, set) in Moves::all().flat_map(|moves| InstructionSet::available().map(move |set| (moves, set))) {
        for (kind, size) in
            [(Kind::Noise, "1-12x5-12"), (Kind::Noise, "6x60-70"), (Kind::Dfs, "19"), (Kind::Rooms, "14")]
        {
            let mut options = request(kind, size, 8);
            options.recipe.unsolvable = Share::new(0.125).unwrap();
            options.labels = Label::CHOICES.iter().map(|choice| choice.0).collect();
            options.rules = mazemill::Rules::new(moves).prefer(preference).using(set);
            rows(&options).iter().for_each(|row| check(row, options.recipe.sizes().most(), moves, preference));
        }
    }
}

#[test]
fn paths_across_an_empty_grid_number_a_binomial_coefficient() {
    let mut options = request(Kind::Noise, "26x26", 1);
    (options.recipe.walls, options.recipe.endpoints) = (Share::new(0.0), Endpoints::Corners);
    options.labels = vec![Label::PathCount];
    assert_eq!(rows(&options)[0].arrays["path_count"], [126_410_606_437_752.0]);
}

#[test]
fn a_count_past_the_largest_float_is_still_json() {
    let words = "generate --kind noise --walls 0 --size 520 --endpoints corners --labels path_count --format jsonl";
    assert!(Folder::with(&[]).run(words).ok().ends_with("\"distance\":1038,\"path_count\":1e999}\n"));
}
