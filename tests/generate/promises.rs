//! A dataset is reproducible, exact, free of repeats and free of leaks, or the run fails and says why.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use mazemill::dataset::{Endpoints, Kind, LayoutScratch, Share, layout_hash};
use mazemill::pipeline::{GenerateOptions, Shard, generate};
use mazemill::{Context, Error, InstructionSet, Keyword};
use twox_hash::XxHash3_128;

use crate::common::command::Folder;
use crate::common::mazes::rows_of;
use crate::{request, rows};

fn distinct(options: &GenerateOptions) -> HashSet<Vec<String>> {
    rows(options).iter().map(|row| rows_of(&row.maze)).collect()
}

/// A change here changes the datasets that people have published the seeds of.
#[test]
fn a_seed_always_gives_the_same_mazes() {
    let golden = [
        ("--kind dfs", 0x477a_03db),
        ("--kind kruskal", 0xa760_c6f5),
        ("--kind prim --endpoints corners", 0x00d3_3cce),
        ("--kind wilson --unsolvable 0.3", 0x9e69_180a),
        ("--kind division --loops 0.1 --endpoints farthest", 0x180c_2680),
        ("--kind noise --endpoints farthest", 0x3783_d858),
        ("--kind cave --shard 2/3", 0x6a69_443b),
        ("--kind rooms --split a=1,b=1", 0x364e_5af2),
        ("--layout tokens", 0xff9c_967f),
        ("--kind rooms --unsolvable 0.5 --endpoints corners", 0xa160_8bf6),
        ("--kind cave --min-length 9 --moves 8 --largest-component", 0x8325_25f4),
        ("--kind noise --unsolvable 0.5", 0x29d6_1abf),
        ("--kind noise --walls 0 --shard 2/3", 0xb8e2_d64a),
    ];
    let made = golden.map(|(words, _)| {
        let folder = Folder::with(&[]);
        let size = if words.contains("tokens") { "9-80" } else { "9-40x9-80" };
        folder.run(&format!("generate {words} --size {size} --count 30 --seed 7 -o m.txt")).ok();
        (words, XxHash3_128::oneshot(folder.read(&folder.names()[0]).as_bytes()) as u32)
    });
    assert_eq!(made, golden);
}

#[test]
fn bytes_do_not_depend_on_threads_or_instruction_set() {
    let words = "generate --kind noise --size 9-24 --count 1200 --seed 3 --endpoints farthest --unsolvable 0.1 \
                 --split a=0.7,b=0.3 --labels directions,policy";
    for extension in ["npz", "parquet", "csv"] {
        let files = |(threads, set): (usize, InstructionSet)| {
            let folder = Folder::with(&[]);
            folder.run(&format!("{words} --threads {} --simd {set} -o m.{extension}", 2 * threads + 1)).ok();
            folder.names().into_iter().map(|name| (fs::read(folder.path(&name)).unwrap(), name)).collect::<Vec<_>>()
        };
        let runs: Vec<_> = InstructionSet::available().enumerate().map(files).collect();
        assert!(runs[0].len() == 4 && runs.iter().all(|run| *run == runs[0]), "{extension}");
    }
}

#[test]
fn neighbouring_seeds_and_shards_share_no_maze() {
    let seeds = [42, 43].map(|seed| with!(request(Kind::Dfs, "15", 300), seed));
    let shards = [0, 1].map(|index| with!(seeds[0].clone(), shard = Shard::new(index, 2).unwrap()));
    assert_eq!(seeds.iter().chain(&shards).flat_map(distinct).collect::<HashSet<_>>().len(), 900);
}

#[test]
fn runs_that_select_differently_share_no_layout() {
    let layouts = |words: &str| -> HashSet<String> {
        let mazes = Folder::with(&[]).run(&format!("generate --size 21 --count 200 --seed 1 {words}")).ok();
        mazes.replace(['S', 'T'], ".").split_terminator("\n\n").map(String::from).collect()
    };
    let filters = [
        "",
        "--max-length 60",
        "--min-length 62",
        "--min-length 64",
        "--min-length 64 --moves 8",
        "--min-length 64 --endpoints farthest",
        "--unique-path",
        "--unsolvable 0.1",
        "--unsolvable 0.2",
    ];
    assert_eq!(filters.into_iter().flat_map(layouts).collect::<HashSet<_>>().len(), 200 * filters.len());
    assert!(layouts("--max-length 60 --shared-stream").intersection(&layouts("")).count() > 150);
    assert!(layouts("--kind cave --largest-component").is_disjoint(&layouts("--kind cave")));
}

#[test]
fn shards_share_no_maze_where_there_are_few() {
    let folder = Folder::with(&[]);
    let kinds = Kind::CHOICES.iter().map(|(kind, ..)| format!("--kind {kind} --size 9 --count 2000"));
    let others = [
        "--size 9 --count 20000",
        "--kind wilson --size 7 --endpoints corners --count 120",
        "--size 9 --endpoints farthest --count 1000",
        "--size 7 --unsolvable 0.5 --count 2000",
        "--size 21 --loops 1 --count 2000",
        "--size 5-9 --max-length 2 --count 2000",
        "--kind noise --size 15 --walls 0 --count 2000",
        "--kind cave --size 15 --walls 0.1 --count 2000",
    ];
    for words in kinds.chain(others.map(String::from)) {
        let shard = |part| folder.run(&format!("generate {words} --seed 1 --shard {part}/4")).ok();
        let all: String = (1..=4).map(shard).collect();
        let mazes: HashSet<_> = all.split_terminator("\n\n").collect();
        assert!(words.ends_with(&format!("--count {}", mazes.len())), "{words}: {}", mazes.len());
    }
    let run = folder.run("generate --kind wilson --size 7 --endpoints corners --count 400 --shard 1/4");
    run.fails(1, "at most 192 different mazes").fails(1, "the shards need 400");
}

#[test]
fn a_length_of_the_wrong_parity_is_named() {
    let folder = Folder::with(&[]);
    let run = |words: &str| folder.run(&format!("generate --seed 1 {words}"));
    run("--min-length 11 --max-length 11").fails(1, "parity").fails(1, "is even").fails(1, "--max-length 12");
    run("--max-length 1").fails(1, "is even");
    run("--kind noise --size 5x6 --endpoints corners --min-length 10 --max-length 10").fails(1, "is odd");
    run("--kind noise --size 5x6 --endpoints corners --min-length 11 --max-length 11").ok();
    run("--min-length 11 --max-length 11 --moves 8").ok();
    run("--min-length 11 --max-length 11 --kind rooms").ok();
}

#[test]
fn a_run_reports_its_progress_and_stops_when_asked() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let listener = heard.clone();
    let context = Context::new().on_progress(move |progress| listener.lock().unwrap().push(progress));
    rows(&with!(request(Kind::Dfs, "31", 600), context));
    let heard = heard.lock().unwrap();
    assert!(heard.len() > 1 && heard.last().is_some_and(|last| (last.done, last.total) == (600, Some(600))));

    let endless = with!(request(Kind::Dfs, "31", 0), count = None);
    let stop = |_: &_, _| {
        endless.context.stop();
        Ok(ControlFlow::Continue(()))
    };
    assert!(matches!(generate(&endless, stop), Err(Error::Stopped)));
}

#[test]
fn a_run_can_take_every_maze_there_is_once_and_no_more() {
    let mut options = request(Kind::Wilson, "7x7", 192);
    options.recipe.endpoints = Endpoints::Corners;
    assert_eq!(distinct(&options).len(), 192);
    assert_eq!(distinct(&request(Kind::Wilson, "5x5", 4 * 12)).len(), 48);
    let folder = Folder::with(&[]);
    folder
        .run("generate --kind wilson --size 7 --endpoints corners --count 193")
        .fails(1, "at most 192 different mazes");
}

#[test]
fn splits_are_exact_and_share_no_layout_across_seeds_and_shards() {
    let (mut homes, mut scratch) = (HashMap::new(), LayoutScratch::default());
    for (seed, splits) in [(1, "train=0.7,valid=0.1,test=0.2"), (2, "test=20,valid=10,train=70")] {
        let (mut counts, mut unsolvable) = (HashMap::new(), 0);
        for index in 0..3 {
            let mut options = request(Kind::Kruskal, "7x7", 1000);
            (options.seed, options.splits, options.shard) =
                (seed, splits.parse().unwrap(), Shard::new(index, 3).unwrap());
            (options.recipe.unsolvable, options.recipe.min_length) = (Share::new(0.1).unwrap(), Some(6));
            let rows = rows(&options);
            assert_eq!(rows.len(), if index == 0 { 334 } else { 333 });
            for row in rows {
                let name = options.splits.names().nth(row.split).unwrap().to_owned();
                assert_eq!(*homes.entry(layout_hash(&row.maze.grid, &mut scratch)).or_insert(name.clone()), name);
                *counts.entry(name).or_insert(0) += 1;
                unsolvable += u32::from(row.distance() < 0.0);
            }
        }
        assert_eq!([counts["train"], counts["valid"], counts["test"], unsolvable], [700, 100, 200, 100]);
    }
}

#[test]
fn an_endless_run_keeps_its_share_of_unsolvable_mazes_and_can_be_stopped() {
    let mut options = with!(request(Kind::Noise, "6x6", 0), count = None);
    options.recipe.unsolvable = Share::new(0.5).unwrap();
    let mut mazes = 0;
    let report = generate(&options, |table, _| {
        mazes += table.num_rows() as u64;
        Ok(if mazes < 3000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    assert!(report.is_ok_and(|report| report.mazes() == mazes && report.unsolvable.abs_diff(mazes / 2) <= 5));
}

#[test]
fn a_request_that_cannot_be_met_says_why_and_leaves_the_old_output() {
    let folder = Folder::with(&[("m.npz", &"old")]);
    let run = folder.run("generate --kind noise --walls 0 --size 200 --endpoints corners --max-length 9 -o m.npz");
    run.fails(1, "0 passed").fails(1, "were too long").fails(1, "raise --max-length");
    let run =
        folder.run("generate --kind noise --walls 0 --size 200 --endpoints corners --count 2 --layout hrm -o a/b");
    run.fails(1, "1 were kept").fails(1, "were repeats");
    folder.run("generate --size 9 --min-length 500 -o m.npz").fails(1, "no candidate can pass");
    assert_eq!((folder.names(), folder.read("m.npz")), (vec!["m.npz".into()], "old".into()));
}

#[test]
fn options_that_make_no_sense_are_wrong_usage() {
    let folder = Folder::with(&[]);
    for (words, message) in [
        ("--size 3x3", "at least 3x5"),
        ("--size 0", "1 or more"),
        ("--size 9-5", "is empty"),
        ("--size 99999x99999", "too large"),
        ("--walls 0.2", "--walls is for noise"),
        ("--kind cave --loops 0.1", "--loops is not for"),
        ("--kind noise --walls 30", "from 0 to 1"),
        ("--min-length 9 --max-length 8", "is above"),
        ("--split a=0.5,b=0.4 -o m.txt", "add up to 0.9"),
        ("--split a=1,A=1 -o m.txt", "appears twice"),
        ("--split ../a=1 -o m.txt", "file name"),
        ("--split a=1,b=1", "name them with -o"),
        ("--split a=1,b=1 -o .", "name them with -o"),
        ("--labels mask -o m.npy", "no place for --labels"),
        ("-o m.xlsx", "not a format"),
        ("--count 2 -o m.png", "holds one maze"),
        ("--layout hrm --size 9x11 -o d", "square"),
        ("--layout tokens --kind noise", "needs odd sides"),
        ("--layout easy-to-hard --split train=1,dev=1 -o d", "no split called dev"),
        ("--layout neural-astar --moves 4 -o m.npz", "8 moves"),
        ("--layout neural-astar --unsolvable 0.5 -o m.npz", "leave out --unsolvable"),
    ] {
        folder.run(&format!("generate {words}")).fails(2, message);
    }
    assert!(folder.names().is_empty(), "{:?}", folder.names());
}

#[test]
fn the_summary_has_a_histogram_of_lengths() {
    let run = Folder::with(&[]).run("generate --kind wilson --size 5 --count 48 --seed 1");
    let bar = |length: usize| "█".repeat(length);
    let histogram =
        format!("lengths 2 to 6, mean 3.3\n    2 {} 24\n    4 {}▊ 16\n    6 {}▍ 8\n", bar(40), bar(26), bar(13));
    assert!(run.err.starts_with(&histogram), "{}", run.err);
}

#[test]
fn a_small_split_is_waited_for_and_counts_add_up() {
    let folder = Folder::with(&[]);
    folder.run("generate --size 9 --split a=30,b=2 --seed 1 -o m.txt").ok();
    assert_eq!([folder.read("m-a.txt"), folder.read("m-b.txt")].map(|text| text.matches('S').count()), [30, 2]);
    folder
        .run(
            "generate --size 151 --moves octile --unique-path --count 100 --split train=.99,test=.01 --seed 2 -o q.npy",
        )
        .ok();
}

#[test]
fn nothing_stale_is_left_to_mislead() {
    let folder = Folder::with(&[("other.txt", &"S.T\n")]);
    folder.run("generate --size 9 --split train=5,test=5 --seed 1 --layout hrm -o h").ok();
    folder.run("generate --size 9 --count 10 --seed 1 --layout hrm -o h").fails(1, "another run left this split");
    folder.run("generate --seed 1 -o m.npz").ok();
    folder.run("convert other.txt -o m.npz").ok();
    assert!(!folder.path("m.npz.manifest.json").exists());
}
