//! Balanced lengths, and kinds and shares that are drawn for each maze.

use std::collections::HashSet;

use mazemill::dataset::{Kind, Share};
use mazemill::pipeline::Shard;

use crate::common::command::Folder;
use crate::{Row, request, rows};

#[test]
fn every_range_of_every_split_gets_its_share() {
    let mut options = request(Kind::Dfs, "11", 200);
    (options.recipe.balance, options.splits) = ("22-40,2-4,10".parse().unwrap(), "a=0.7,b=0.3".parse().unwrap());
    options.recipe.unsolvable = Share::new(0.25).unwrap();
    let shard = |index| rows(&with!(options.clone(), shard = Shard::new(index, 2).unwrap()));
    for rows in [rows(&options), [0, 1].into_iter().flat_map(shard).collect()] {
        let counts = |rows: &[&Row]| {
            let ranges = [-1.0..=-1.0, 2.0..=4.0, 10.0..=10.0, 22.0..=40.0];
            ranges.map(|range| rows.iter().filter(|row| range.contains(&row.distance())).count())
        };
        let (a, b): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.split == 0);
        assert_eq!([counts(&a), counts(&b)], [[35; 4], [15; 4]]);
        assert!(counts(&a[..40]).iter().all(|&count| count > 0), "the ranges are spread through the file");
        assert_eq!(HashSet::<_>::from_iter(rows.iter().map(|row| format!("{:?}", row.maze))).len(), 200);
    }
}

#[test]
fn a_range_that_cannot_be_filled_is_named() {
    let folder = Folder::with(&[]);
    folder.run("generate --size 9 --count 9 --balance 2-8,90-99").fails(1, "the range 90-99 cannot be filled");
    folder.run("generate --size 9 --count 9 --balance 2-8,11").fails(1, "the range 11-11 cannot be filled");
    folder.run("generate --balance 2-8,8-9").fails(2, "two ranges hold 8");
    // Large grids use up the patience of a run in few candidates.
    let words = "--kind noise --walls 0 --size 1500 --endpoints corners --moves octile --count 2 --seed 1";
    let run = folder.run(&format!("generate {words} --balance 1-5,2000-3000 -o m.npy"));
    assert!(!run.fails(1, "the range 1-5 cannot be filled, with 0 candidates").err.contains("2000-3000"));
}

#[test]
fn shares_are_drawn_for_each_maze() {
    let (mut noise, mut loops) = (request(Kind::Noise, "30", 40), request(Kind::Dfs, "31", 40));
    noise.recipe.set_walls("10-40%".parse().ok());
    loops.recipe.set_loops("0-1".parse().unwrap());
    for (options, [least, most]) in [(noise, [540, 810]), (loops, [449, 645])] {
        let open = Vec::from_iter(rows(&options).iter().map(|row| row.maze.grid.open_cells()));
        let found = [open.iter().min().unwrap(), open.iter().max().unwrap()];
        assert!(found[0].abs_diff(least) < 45 && found[1].abs_diff(most) < 45, "{found:?}");
    }
}

#[test]
fn a_mixture_is_counted_and_made_again() {
    let folder = Folder::with(&[]);
    let words = "--kind dfs,cave,noise --size 9-10 --loops 0-1e-1 --balance 1-4,5-30 --count 90 --seed 1";
    let summary = folder.run(&format!("generate {words} -o m.txt")).err;
    for (line, names) in [("kinds: ", &["dfs", "noise", "cave"][..]), ("sizes: ", &["of 9x9", "of 10x10"])] {
        let counts = summary.lines().find_map(|text| text.strip_prefix(line)).unwrap().split(", ");
        let (counts, found): (Vec<_>, Vec<_>) = counts.map(|count| count.split_once(' ').unwrap()).unzip();
        assert_eq!((counts.iter().map(|count| count.parse::<u32>().unwrap()).sum(), &found[..]), (90, names));
    }
    folder.run("generate --manifest m.txt.manifest.json --threads 1 -o again.txt").ok();
    assert_eq!(folder.read("again.txt"), folder.read("m.txt"));
}
