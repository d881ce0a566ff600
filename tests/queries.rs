//! The files that hold many queries on one map.

#[macro_use]
mod common;

use common::command::{Folder, Run};
use common::mazes::{self, Kind};
use common::oracle;
use fastrand::Rng;
use mazemill::pipeline::{Column, Questions, SolveOptions};
use mazemill::read::ReadOptions;
use mazemill::write::TableWriter;
use mazemill::{Answer, Maze, Moves, Preference, Query};

const MAP: &str = "...#\n.#..\n";
const MOVING_AI: &str = "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G.@\r\nST..\r\n";

fn ask(queries: impl AsRef<[u8]>, options: &str) -> Run {
    Folder::with(&[("map", &MAP), ("q", &queries)]).run(&format!("solve map --queries q {options}"))
}

#[test]
fn queries_as_people_save_them() {
    for queries in [
        "source_row,source_col,target_row,target_col\n0,0,1,3\n1,0,0,1\n",
        "0,0,1,3\n1,0,0,1",
        "start_x,start_y,goal_x,goal_y\r\n0,0,3,1\r\n0,1,1,0\r\n\r\n",
        "\u{feff}Trips for May;;;\n\nGoal Y; Goal X ;START_X;\"Start y\";note\n1;3;0;0;\"a;b\"\n;;;;\n0;1;0;1;\n",
        "# source_row source_col target_row target_col\n0.0e+00 0.0e+00 1.0e+00 3.0e+00\n1.0  0.0  0.0  1.0\n",
        ",source_row,source_col,target_row,target_col\n0,0,0,1,3\n1,1,0,0,1\n",
        "source_row,source_col,target_row,target_col\r0,0,1,3\r1,0,0,1\r",
        "```csv\nname,source_row,source_col,target_row,target_col,distance\n\"two\nlines\",0,0,1,3,NA\n5\" pipe,1,0,0,1,2\n```\n",
        "Trips\n0\t0\t1\t3\n1\t0\t0\t1\n",
    ] {
        assert_eq!(ask(queries, "").ok(), "id,distance,status\n0,4,found\n1,2,found\n", "{queries}");
    }
    ask("x1,y1,x2,y2\n0,0,1,1\n", "").fails(1, "which column is which");
    assert_eq!(ask("source_row,source_col,target_row,target_col\n", "").ok(), "id,distance,status\n");
}

#[test]
fn queries_as_arrays() {
    let npy = |descr: &str, fortran: &str, data: &[u8]| {
        let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': (2, 4), }}\n");
        [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
    };
    let (by_row, by_column) = ([0, 0, 1, 3, 1, 0, 0, 1], [0, 1, 0, 0, 1, 0, 3, 1]);
    for array in [
        npy("<i8", "False", by_row.map(i64::to_le_bytes).as_flattened()),
        npy(">u2", "True", by_column.map(u16::to_be_bytes).as_flattened()),
        npy("<f4", "False", by_row.map(|value| (value as f32).to_le_bytes()).as_flattened()),
    ] {
        assert_eq!(ask(&array, "--columns distance").ok(), "distance\n4\n2\n");
        ask(&array[..array.len() - 1], "").fails(1, "cut off");
    }
    ask(npy("|i1", "False", &[0, 0, 1, 3, 0, 255, 0, 0]), "").fails(3, "q[1]: the row is \"[0,-1,");
}

#[test]
fn no_row_is_dropped() {
    assert_eq!(ask("0 0 1\n0,0,0,2\n", "--columns status").fails(3, "q:1:1").out, "status\ninvalid\nfound\n");
    let run = ask("0,0,1\n0,0,0,2\n0,x,0,0\n0,0,3,1\n0,0,0,3\n\"0,0,0,0\n-1,0,0,0\n0,0,0,0,0\n0,1,0,1\n", "");
    let statuses: Vec<_> = run.out.lines().skip(1).map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(
        statuses,
        ["invalid", "found", "invalid", "invalid", "blocked", "invalid", "invalid", "invalid", "found"]
    );
    run.fails(3, "q:3:3: source_col is \"x\"")
        .fails(3, "q:4:1: the target 3,1 is outside the 2x4 grid; it would fit as x,y");
}

#[test]
fn names_paths_and_stated_distances() {
    let queries =
        "name,source_row,source_col,target_row,target_col,distance\n\"a, b\",0,0,1,3,4\nbad,0,0,9,9,\n=c,1,0,0,1,3\n";
    let run = ask(queries, "--check --columns name,rows,target_col,distance,expected,directions");
    assert_eq!(
        run.out,
        "name,rows,target_col,distance,expected,directions\n\"a, b\",2,3,4,4,RRDR\nbad,,,,,\n'=c,2,1,2,3,UR\n"
    );
    run.fails(3, "q:4:1: the input states 3, but the distance is 2");
}

#[test]
fn queries_on_several_maps() {
    let header = "source_row,source_col,target_row,target_col";
    let solve = |queries: String, inputs: &str| {
        let folder =
            Folder::with(&[("two", &format!("{MAP}\n.#\n..\n")), ("a", &MAP), ("b", &"..\n..\n"), ("q", &queries)]);
        folder.run(&format!("solve {inputs} --queries q --columns distance"))
    };
    assert_eq!(solve("0,0,1,1\n0,0,1,1\n".into(), "two").ok(), "distance\n-1\n2\n");
    let run = solve(format!("map,{header}\nnone,0,0,1,1\nb,0,0,1,1\n"), "").fails(3, "q:2:1: cannot find the map none");
    assert_eq!(run.out, "distance\n\"\"\n2\n");
    solve("0,0,1,1\n".into(), "two").fails(1, "fewer queries");
    solve("0,0,1,1\n".repeat(3), "two").fails(1, "more queries");
    let run =
        solve(format!("{header},maze\n0,0,1,1,1\n0,0,1,1,2\n0,0,1,3,0\n0,0,0,0,1\n"), "two").fails(3, "no maze 2");
    assert_eq!(run.out, "distance\n2\n\"\"\n4\n0\n");
    assert_eq!(solve(format!("map,{header}\nb,0,0,1,1\na,0,0,1,3\nb,0,0,0,1\n"), "").ok(), "distance\n2\n4\n1\n");
}

#[test]
fn scenarios() {
    let tabs = "version 1\n0\tmaps/far away/m.map\t4\t2\t0\t0\t3\t1\t4\n\n0\tm.map\t4\t2\t0\t1\t3\t0\t0\n";
    let spaces = "version 1.0\n0 m.map 4 2 0 1 1 0 2.00\n";
    let folder = Folder::with(&[
        ("m.map", &MOVING_AI),
        ("a.scen", &tabs),
        ("b.scen", &spaces),
        ("c.scen", &spaces.replace("4 2", "2 4")),
    ]);
    let rows = "id,file,distance,status\n0,a.scen,4.000000,found\n1,a.scen,-1,blocked\n2,b.scen,2.000000,found\n";
    assert_eq!(folder.run("solve a.scen b.scen --check").ok(), rows);
    assert_eq!(
        folder.run("solve m.map --queries b.scen --corners cut --columns distance").ok(),
        "distance\n1.414214\n"
    );
    assert_eq!(
        folder.run_with_input("solve m.map --queries - --columns distance", spaces).ok(),
        "distance\n2.000000\n"
    );
    assert_eq!(folder.run("solve b.scen --check --shard 2/2 --columns id").ok(), "id\n");
    folder.run("solve a.scen --format csv -o m.map").fails(1, "also a map");
    assert_eq!(folder.read("m.map"), MOVING_AI);
    folder.run("solve c.scen").fails(1, "should be 2 wide and 4 high");
}

#[test]
fn long_lists_give_the_same_bytes_on_any_threads_and_in_shards() {
    let rng = &mut Rng::with_seed(5);
    let maze = mazes::marked(Kind::Noise(30), 40, 130, rng);
    let (queries, answers) =
        oracle::all_pairs(&maze.grid, Moves::Four, &Vec::from_iter((0..300).map(|_| mazes::point(&maze.grid, rng))));
    let text: String = queries.iter().map(|query| format!("{},{}\n", query.source, query.target)).collect();
    let row =
        |(id, answer): (usize, &Answer)| format!("{id},{},{}\n", answer.steps().map_or(-1, i64::from), answer.status());
    let expected: String = answers.iter().enumerate().map(row).collect();
    // Half of these share their targets, and half their sources.
    let shared = Vec::from_iter(
        queries[..600]
            .iter()
            .copied()
            .chain(queries[..600].iter().map(|query| Query { source: query.target, target: query.source })),
    );
    let short: String = shared.iter().map(|query| format!("{},{}\n", query.source, query.target)).collect();
    let folder =
        Folder::with(&[("map", &mazes::text_of(std::slice::from_ref(&maze))), ("q", &text), ("short", &short)]);
    let body = |options: &str| folder.run(&format!("solve map {options}")).ok().split_once('\n').unwrap().1.to_owned();
    assert!(["1", "2", "7"].iter().all(|threads| body(&format!("--queries q --threads {threads}")) == expected));
    assert!((1..=3).map(|part| body(&format!("--queries q --shard {part}/3"))).collect::<String>() == expected);
    for (query, row) in shared.iter().zip(body("--queries short --columns id,directions").lines()) {
        let (_, path) = oracle::solve(
            &Maze::new(maze.grid.clone(), query.source, query.target),
            Moves::Four,
            Preference::default(),
        );
        assert!(row.split_once(',').unwrap().1.bytes().eq(path.iter().map(|step| step.letter())));
    }
}

#[test]
fn where_jobs_are_cut_changes_nothing() {
    let row = |i: u32| format!("\"row\r\n{i}, \"\"quoted\"\"\",0,{},1,3\r\n", i % 5);
    let queries =
        String::from("name,source_row,source_col,target_row,target_col\r\n") + &String::from_iter((0..300).map(row));
    let folder = Folder::with(&[("map", &MAP), ("q", &queries)]);
    let [whole, cut] = [None, Some(1)].map(|job_bytes| {
        let read = with!(ReadOptions::default(), job_bytes);
        let options = with!(SolveOptions::default(), read, columns = vec![Column::Id, Column::Name, Column::Distance]);
        let mut writer = TableWriter::create(folder.path("out.csv")).unwrap();
        let questions = Questions::open(&[folder.path("map")], Some(&folder.path("q")), &options.read).unwrap();
        let summary = questions.write(&options, &mut writer).unwrap();
        writer.finish().unwrap();
        (summary, folder.read("out.csv"))
    });
    assert_eq!((whole.0.found, whole.0.blocked, whole.0.invalid), (180, 60, 60));
    assert_eq!(whole, cut);
}

#[test]
fn kept_columns_stay_with_their_rows() {
    let row = |id: u32| format!("0,0,0,{},order {id}\n", if id == 70 { 9 } else { id % 3 });
    let queries =
        String::from("source_row,source_col,target_row,target_col,order\n") + &String::from_iter((0..200).map(row));
    let folder =
        Folder::with(&[("map", &"...\n"), ("q.csv", &queries), ("m.jsonl", &r#"{"grid":["S.T"],"tag":"007"}"#)]);
    for (column, cells) in [("distance", ["0", "1", "2"]), ("directions", ["", "R", "RR"])] {
        let row = |id: usize| format!("{},order {id}\n", if id == 70 { "" } else { cells[id % 3] });
        let run = folder.run(&format!("solve map --queries q.csv --columns {column} --keep order")).fails(3, "outside");
        assert_eq!(run.out, format!("{column},order\n{}", String::from_iter((0..200).map(row))));
    }
    assert_eq!(folder.run("solve m.jsonl --columns distance --keep tag").ok(), "distance,tag\n2,007\n");
    folder.run("solve map --queries q.csv --keep colour").fails(1, "--keep names \"colour\"");
}

#[test]
fn an_end_on_water_gets_a_message() {
    let map = "type octile\nheight 1\nwidth 4\nmap\n..W@\n";
    let folder = Folder::with(&[("a.map", &map), ("q.csv", &"0,0,0,1\n0,0,0,2\n0,0,0,3\n")]);
    let run = folder.run("solve a.map --queries q.csv").fails(3, "q.csv:2:1: the target 0,2 is on water");
    assert!(run.err.contains("--open W"));
    assert_eq!(run.out, "id,distance,status\n0,1,found\n1,,invalid\n2,-1,blocked\n");
}

#[test]
fn progress_moves_while_a_block_is_answered_and_never_goes_back() {
    let rng = &mut Rng::with_seed(6);
    let maze = mazes::marked(Kind::Noise(30), 90, 200, rng);
    let mut row = || format!("{},{}\n", mazes::point(&maze.grid, rng), mazes::point(&maze.grid, rng));
    let queries = String::from_iter((0..500).map(|_| row()));
    let folder = Folder::with(&[("map", &mazes::text_of(std::slice::from_ref(&maze))), ("q", &queries)]);
    let (progress, reports) = std::sync::mpsc::channel();
    let context = mazemill::Context::new().with_threads(std::num::NonZero::new(1));
    let options =
        with!(SolveOptions::default(), context = context.on_progress(move |at| progress.send(at.done).unwrap()));
    let questions = Questions::open(&[folder.path("map")], Some(&folder.path("q")), &options.read).unwrap();
    questions.solve(&options, |_, _| Ok(())).unwrap();
    let done = Vec::from_iter(reports.try_iter());
    assert!(
        done.is_sorted() && done[0] < done[done.len() - 1] && done.last() == Some(&(queries.len() as u64)),
        "{done:?}"
    );
}

#[test]
fn queries_with_costs_take_the_type_of_their_maps() {
    let (pair, named) = ("source_row,source_col,target_row,target_col", "0,0,0,2,whole\n0,2,0,0,real\n");
    let folder = Folder::with(&[
        ("whole", &"1,9,3\n"),
        ("real", &"1,2.5,1\n"),
        ("q.csv", &format!("{pair},distance\n0,0,0,2,12\n0,2,0,0,10\n")),
        ("named.csv", &format!("{pair},map\n{named}")),
    ]);
    let solve = |words: &str| folder.run(&format!("solve {words} --costs enter --columns distance")).ok();
    assert_eq!(solve("whole --queries q.csv --check"), "distance\n12\n10\n");
    assert_eq!(solve("whole real --queries q.csv"), "distance\n12.000000\n3.500000\n");
    assert_eq!(solve("--queries named.csv"), "distance\n12.000000\n3.500000\n");
}
