//! Datasets whose cells have costs.

use std::collections::HashSet;

use mazemill::dataset::{Endpoints, Kind, Label, LayoutScratch, Share, layout_hash};
use mazemill::read::{Input, ReadOptions};
use mazemill::{Corners, Cost, CostRule, Direction, Grid, Maze, Moves, Point};

use crate::common::command::Folder;
use crate::common::oracle::{CostField, is_legal, path_cost};
use crate::{Row, open_cells, request, rows};

const FORMATS: [&str; 7] = ["txt", "csv", "jsonl", "parquet", "arrow", "npz", "npy"];

fn mazes(folder: &Folder, name: &str) -> Vec<Maze> {
    let options = with!(ReadOptions::default(), costs = Some(CostRule::Enter), grids_only = true);
    Input::open(&folder.path(name), &options).unwrap().into_iter().map(|record| record.unwrap().maze).collect()
}

fn check_labels(row: &Row, moves: Moves) {
    let Maze { grid, source, targets } = &row.maze;
    let oracle = CostField::new(grid, moves, targets);
    let (left, is_near) = (|at| oracle.get(at).map_or(-1.0, Cost::to_f64), |a: f64, b: f64| (a - b).abs() < 1e-9);
    let label = |name: &str, at: Point| row.arrays[name][(at.row * 7 + at.col) as usize];
    let path: Vec<_> = row.arrays["directions"].iter().filter_map(|&step| Direction::from_letter(step as u8)).collect();
    assert!(is_near(row.distance(), left(*source)));
    assert!(is_near(row.distance(), path_cost(&row.maze, moves, &path).map_or(-1.0, Cost::to_f64)));

    let mut farthest_first = Vec::from_iter(open_cells(grid));
    farthest_first.sort_by(|&one, &other| left(other).total_cmp(&left(one)));
    let mut counts = std::collections::HashMap::from([(*source, f64::from(left(*source) > 0.0))]);
    for at in farthest_first {
        let through = |step| grid.step_cost(moves, at, step).unwrap().to_f64() + left(at.step(step));
        let is_optimal = |step| left(at) > 0.0 && is_legal(grid, moves, at, step) && is_near(through(step), left(at));
        let (bits, count) = ((0..8).filter(|&bit| is_optimal(Direction::ALL[bit])), *counts.entry(at).or_default());
        bits.clone().for_each(|bit| *counts.entry(at.step(Direction::ALL[bit])).or_default() += count);
        assert!(is_near(label("field", at), left(at)));
        assert_eq!(label("policy", at), bits.map(|bit| f64::from(1 << bit)).sum::<f64>());
        assert_eq!(label("optimal", at), f64::from(count > 0.0));
    }
    assert_eq!(row.arrays["path_count"], [counts[&targets[0]]]);
}

#[test]
fn labels_agree_with_the_oracle() {
    let ends = [Endpoints::Random, Endpoints::Corners, Endpoints::Farthest];
    for (moves, endpoints) in
        [Moves::Four, Moves::Eight(Corners::Avoid), Moves::Octile(Corners::Graze)].into_iter().zip(ends)
    {
        for rule in [CostRule::Enter, CostRule::Mean] {
            let mut options = request(Kind::Terrain, "5-7", 8);
            let recipe = &mut options.recipe;
            (recipe.other_kinds, recipe.costs, recipe.endpoints) =
                (vec![Kind::Terrain, Kind::Dfs], Some(rule), endpoints);
            (recipe.walls, recipe.unsolvable) = (Share::new(0.25), Share::new(0.25).unwrap());
            options.labels = vec![Label::Directions, Label::Field, Label::Policy, Label::Optimal, Label::PathCount];
            options.rules = moves.into();
            let rows = rows(&options);
            assert_eq!(rows.iter().filter(|row| row.distance() < 0.0).count(), 2);
            assert!(rows.iter().any(|row| row.maze.grid.costs().is_some()));
            rows.iter().for_each(|row| check_labels(row, moves));
        }
    }
}

#[test]
fn terrain_is_filtered_and_split_and_never_repeats() {
    let mut options = request(Kind::Terrain, "2x3", 300);
    (options.splits, options.recipe.min_length) = ("a=0.5,b=0.5".parse().unwrap(), Some(5));
    (options.recipe.unique_path, options.labels) = (true, vec![Label::PathCount]);
    let rows = rows(&options);
    assert!(rows.iter().all(|row| row.distance() >= 5.0 && row.arrays["path_count"] == [1.0]));
    assert_eq!(HashSet::<_>::from_iter(rows.iter().map(|row| format!("{:?}", row.maze))).len(), 300);
    let layouts = [0, 1].map(|split| {
        let own = rows.iter().filter(|row| row.split == split);
        HashSet::<_>::from_iter(own.map(|row| layout_hash(&row.maze.grid, &mut LayoutScratch::default())))
    });
    assert!(layouts[0].is_disjoint(&layouts[1]) && layouts[0].len() > 20);
}

#[test]
fn every_format_holds_the_same_terrain() {
    let (folder, mut options) = (Folder::with(&[]), request(Kind::Terrain, "4-9", 12));
    options.recipe.walls = Share::new(0.1);
    let made = Vec::from_iter(rows(&options).into_iter().map(|row| row.maze));
    for format in FORMATS {
        folder.run(&format!("generate --kind terrain --size 4-9 --walls 0.1 --count 12 --seed 1 -o m.{format}")).ok();
        assert_eq!(mazes(&folder, &format!("m.{format}")), made, "{format}");
    }
    folder.run("generate --manifest m.txt.manifest.json --threads 1 -o again.txt").ok();
    assert_eq!(folder.read("again.txt"), folder.read("m.txt"));
    folder.run("solve m.npy").fails(1, "these mazes hold costs; give --costs enter or --costs mean");
    let solved = |file: &str| folder.run(&format!("solve {file} --costs enter --wall 9")).ok();
    assert_eq!(solved("m.npy"), solved("m.npz"));
}

#[test]
fn convert_keeps_costs_of_every_type() {
    for costs in ["[1,200,0],[30,40,1]", "[1,9007199254740993,0],[3,4,1]", "[1.0,2.0,0],[3,0.1,1]"] {
        let json = format!(
            "{{\"grid\":[{costs}],\"source\":[0,0],\"target\":[1,2]}}\n{{\"grid\":[[1,1]],\"source\":[0,0],\"target\":[0,1]}}\n"
        );
        let folder = Folder::with(&[("in.jsonl", &json)]);
        let kinds = |mazes: &[Maze]| Vec::from_iter(mazes.iter().map(|maze| Grid::cost_kind(&maze.grid)));
        for format in FORMATS {
            folder.run(&format!("convert in.jsonl --costs enter -o out.{format}")).ok();
            let (before, after) = (mazes(&folder, "in.jsonl"), mazes(&folder, &format!("out.{format}")));
            assert_eq!((kinds(&after), &after), (kinds(&before), &before), "{format}");
        }
    }
}

#[test]
fn what_has_no_room_for_costs_refuses_them() {
    let folder = Folder::with(&[("m.txt", &"12\n34\n")]);
    for form in ["-o x.png", "--layout hrm -o x", "--layout prompts", "--layout images -o x", "--layout searchformer"] {
        folder.run(&format!("generate --kind terrain {form}")).fails(2, "no place for the costs");
    }
    folder.run("convert m.txt --costs mean -o x.png").fails(2, "no place for the costs");
    folder.run("convert m.txt --costs mean --source 0,0 --target 1,1").fails(1, "the cost of a source or target");
    folder.run_with_input("convert --costs enter", "{\"grid\":[[1],[77]]}").fails(1, "one column");
    folder.run("generate --costs enter").fails(2, "--kind terrain");
    assert_eq!(folder.names(), ["m.txt"]);
}
