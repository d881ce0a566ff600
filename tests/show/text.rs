//! Plain text, and the choice of what to draw.

use fastrand::Rng;
use mazemill::pipeline::pick;
use mazemill::read::ReadOptions;
use mazemill::{Moves, Point, Preference, Solver};
use proptest::prelude::*;

use crate::common::command::Folder;
use crate::common::{mazes, oracle, seeded};
use crate::{SHUT, SMALL};

fn options_for(moves: Moves) -> String {
    match moves {
        Moves::Four => "--moves 4".into(),
        Moves::Eight(corners) => format!("--moves 8 --corners {corners:?}"),
        Moves::Octile(corners) => format!("--moves octile --corners {corners:?}"),
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn text_marks_the_path_or_else_the_region_reached(seed: u64) {
        for (maze, moves) in mazes::mixed(7, 70, &mut Rng::with_seed(seed)).into_iter().zip(Moves::all()) {
            let (maze, mut steps) = (&maze, Vec::new());
            Solver::new(moves).path(maze, &mut steps);
            let (answer, _) = oracle::solve(maze, moves, Preference::default());
            prop_assert_eq!(oracle::measure(maze, moves, &steps), answer.distance());

            let (path, reached): (Vec<Point>, _) =
                (maze.source.follow(&steps).collect(), oracle::Field::new(&maze.grid, moves, &[maze.source]));
            let expected = maze.grid.points().zip(mazes::rows_of(maze).concat().into_bytes()).map(|(at, cell)| match cell {
                b'.' if path.contains(&at) => '*',
                b'.' if answer.distance().is_none() && reached.get(at).is_some() => 'o',
                cell => cell.into(),
            });
            let input = mazes::text_of(std::slice::from_ref(maze));
            let text = Folder::with(&[]).run_with_input(&format!("show {}", options_for(moves)), input).ok();
            let drawn: String = text.lines().skip(2).take(maze.grid.rows() as usize).collect();
            prop_assert_eq!(drawn, expected.collect::<String>());
        }
    }

    #[test]
    fn picking_finds_the_same_mazes_however_the_work_is_cut(
        seed: u64, job_bytes in 1..3000_usize, threads in 1..4_usize, first in 0..70_usize, count in 1..30_usize,
    ) {
        let all = mazes::mixed(60, 12, &mut Rng::with_seed(seed));
        let folder = Folder::with(&[("a", &mazes::text_of(&all[..25])), ("b", &mazes::text_of(&all[25..]))]);
        let options = with!(ReadOptions::default(), job_bytes = Some(job_bytes));
        let (inputs, ids) = (["a", "b"].map(|name| folder.path(name)), first as u64..(first + count) as u64);
        let picked = pick(&inputs, &options, ids, &mazemill::Context::new().with_threads(threads.try_into().ok())).unwrap();
        let picked: Vec<_> = picked.records.into_iter().map(|record| record.unwrap().maze).collect();
        prop_assert_eq!(picked, all.into_iter().skip(first).take(count).collect::<Vec<_>>());
    }
}

#[test]
fn picking_reads_no_further_than_it_must() {
    let folder = Folder::with(&[("mazes", &format!("{SMALL}\n").repeat(10_000))]);
    let options = with!(ReadOptions::default(), job_bytes = Some(1000));
    let (progress, reports) = std::sync::mpsc::channel();
    let context = mazemill::Context::new().on_progress(move |so_far| progress.send(so_far.done).unwrap());
    let inputs = [folder.path("mazes"), folder.path("missing")];
    let picked = pick(&inputs, &options, 100..101, &context).unwrap();
    let read = reports.try_iter().last().unwrap();
    assert!(picked.records.len() == 1 && (2500..5000).contains(&read), "{read}");
}

#[test]
fn piped_output_is_plain_text() {
    let folder = Folder::with(&[]);
    let show = |options: &str| folder.run_with_input(&format!("show {options}"), format!("{SMALL}\n{SHUT}")).ok();
    let first = "id 0\n4x5, from 0,0 to 3,4 with 4 moves\nS**#.\n.#*#.\n.#***\n..##T\ndistance 7\n";
    let second = "id 1\n2x4, from 0,0 to 1,3 with 4 moves\nSo#.\noo#T\ndistance -1: no path reaches the target\n";
    assert_eq!((show(""), show("--id 1")), (first.into(), second.into()));
    for range in ["0..2", "..=1", "0..36"] {
        assert_eq!(show(&format!("--id {range}")), format!("{first}\n{second}"));
    }
    assert_eq!(show("--id 1 --shard 2/2"), second);
    assert!(show("--field").contains("S**#9\n1#*#8\n2#***\n35##T\n"));
    assert!(show("--target 0,3").ends_with("distance -1: the target is a wall\n"));
}

#[test]
fn an_id_picks_a_query_or_a_line_of_a_scenario() {
    let map = "type octile\nheight 2\nwidth 3\nmap\n...\n@..\n";
    let scenario = "version 1\n0 a.map 3 2 0 0 1 0 1\n0 a.map 3 2 0 0 2 1 2.41421356\n";
    let pairs = "name,source_row,source_col,target_row,target_col\nout,0,0,0,2\nback,1,1,0,0\n";
    let folder = Folder::with(&[("a.map", &map), ("a.scen", &scenario), ("pairs.csv", &pairs)]);
    let back = "id 1: back\n2x3, from 1,1 to 0,0 with 4 moves\nT*.\n#S.\ndistance 2\n";
    assert_eq!(folder.run("show a.map --queries pairs.csv --id 1").ok(), back);
    let octile = "from 0,0 to 1,2 with octile moves, avoid corners\nS*.\n#.T\ndistance 2.414214\n";
    for inputs in ["a.scen", "a.map --queries a.scen"] {
        assert!(folder.run(&format!("show {inputs} --id 1 --check")).ok().ends_with(octile));
    }
    folder.run("show a.scen --id 2").fails(2, "there is no id 2");
    folder.run("show a.scen --id 0..9 -o sheet.png").fails(0, "2 queries");
}

#[test]
fn wrong_requests_say_what_to_do() {
    let folder = Folder::with(&[("mazes.txt", &format!("{SMALL}\n{SHUT}"))]);
    let requests = [
        ("--id 2", "there is no id 2; the input has 2 mazes"),
        ("--id 3..3", "the range is empty"),
        ("--id 0..401", "at most 400"),
        ("--id last", "a range such as 0..36"),
        ("--id 0..2 -o x.gif", "give --id one id"),
        ("-o x.jpg", "use .png, .gif, .html or .txt"),
        ("--check", "no stated distance"),
    ];
    for (options, words) in requests {
        folder.run(&format!("show mazes.txt {options}")).fails(2, words);
    }
    folder.run("show mazes.txt -o mazes.txt").fails(1, "also an input");
    assert_eq!(folder.names(), ["mazes.txt"]);
}

#[test]
fn an_invalid_record_keeps_its_id() {
    let folder = Folder::with(&[("mazes", &format!("{SMALL}\nS.\n?T\n\n{SHUT}"))]);
    assert!(folder.run("show mazes --id 2").ok().contains("oo#T"));
    folder.run("show mazes --id 1").fails(1, "mazes:7:1: unknown cell '?'");
    let out = folder.run("show mazes --id 0..3").fails(3, "mazes:7:1").out;
    assert_eq!(out.lines().filter(|line| line.starts_with("id")).collect::<Vec<_>>(), ["id 0", "id 2"]);
}

#[test]
fn names_are_only_text_and_stated_distances_are_checked() {
    let maze = r#"{"name": "a\u001b[2J\nb", "grid": [[1, 1]], "source": [0, 0], "target": [0, 1], "distance": 2}"#;
    let folder = Folder::with(&[("maze", &maze)]);
    let shown = folder.run("show maze").ok();
    assert!(shown.starts_with("id 0: a\\u{1b}[2J\\nb\n") && shown.ends_with("distance 1 (the input states 2)\n"));
    folder.run("show maze --check").fails(3, "id 0: distance 1, but the input states 2");
}

#[test]
fn a_drawing_is_shown_with_its_walls_and_counted_in_its_cells() {
    let folder = Folder::with(&[("in", &"+--+--+\n|S |T |\n+  +  +\n|     |\n+--+--+\n")]);
    let shown = "id 0\n2x2, from 0,0 to 0,1 with 4 moves\n#####\n#S#T#\n#*#*#\n#***#\n#####\ndistance 3\n";
    assert_eq!(folder.run("show in").ok(), shown);
    assert!(folder.run("show in --field -o out.png").err.contains("distance 3 "));
    folder.run("show in --moves 8").fails(2, "--moves 4");
}

#[test]
fn beside_queries_the_map_has_options_of_its_own() {
    let folder = Folder::with(&[("map", &"1|1\n0|1\n"), ("pairs", &"0,1,2,3\n0,0,1,1\n")]);
    assert!(
        folder.run("show map --queries pairs --header yes --map-delimiter |").ok().ends_with("S*\n#T\ndistance 2\n")
    );
    folder.run("show map --map-delimiter |").fails(2, "need a table");
}

#[test]
fn costs_are_shaded_under_the_cheapest_path() {
    let folder = Folder::with(&[("map", &"1915\n1310\n")]);
    let show = |more: &str| folder.run(&format!("show map --costs enter --source 0,0 --target 0,2 {more}")).ok();
    assert!(show("").ends_with("enter costs\nS%T;\n***#\ncells cost 1 to 9, in the order .,:;=%\ndistance 6\n"));
    for name in ["a.png", "a.gif", "a.html"] {
        show(&format!("-o {name}"));
    }
    assert!(folder.read("a.html").contains(r#""hasCosts":true"#));
}
