//! `mazemill solve`, run as a user runs it.

#[macro_use]
mod common;

use std::fs;
use std::io::Read;
use std::process::Stdio;

use common::command::Folder;
use common::{mazes, oracle};
use fastrand::Rng;
use mazemill::pipeline::{self, Column, Questions, SolveOptions};
use mazemill::read::ReadOptions;
use mazemill::{InstructionSet, Moves, Preference};

fn solve(input: &str, options: &str) -> common::command::Run {
    Folder::with(&[("in", &input)]).run(&format!("solve in {options}"))
}

#[test]
fn matrices_of_0_and_1() {
    let lines = r#"
{"grid":[[1,0,1,1],[1,1,1,0],[0,1,0,1],[1,1,1,1]],"source":[0,0],"destination":[3,3]}
{"grid":[[1,0],[0,1]],"source":[0,0],"destination":[1,1]}
{"grid":[[1]],"source":[0,0],"destination":[0,0]}
{"grid":[[0]],"source":[0,0],"destination":[0,0]}"#;
    let rows = "id,distance,status\n0,6,found\n1,-1,unreachable\n2,0,found\n3,-1,blocked\n";
    assert_eq!(solve(lines, "").ok(), rows);
    assert_eq!(solve(&format!("[{}]", lines.trim().replace('\n', ",\n")), "").ok(), rows);
    assert_eq!(solve("[[1,1],\n [0,1]]", "--source top-left --target 1,1 --columns distance").ok(), "distance\n2\n");
}

#[test]
fn typed_grids_with_or_without_header_and_spaces() {
    let spaced = "S . . # .\n. # . # .\n. # . . .\n. . # # T\n";
    for body in [spaced.to_owned(), spaced.replace(' ', "")] {
        for header in ["", "4 5\n", "4\n5\n"] {
            let run = solve(&format!("{header}{body}"), "--moves 8 --columns distance,path,directions");
            assert_eq!(run.ok(), "distance,path,directions\n4,\"[[0,0],[0,1],[1,2],[2,3],[3,4]]\",RCCC\n");
        }
    }
}

#[test]
fn corner_rules() {
    for (corners, squeeze, clip) in [("cut", 1, 2), ("graze", -1, 2), ("avoid", -1, 4)] {
        let run = solve("S#\n#T\n\nS#T\n...\n", &format!("--moves 8 --corners {corners} --columns distance"));
        assert_eq!(run.ok(), format!("distance\n{squeeze}\n{clip}\n"));
    }
    assert_eq!(solve("S..\n..T\n", "--moves octile --columns distance").ok(), "distance\n2.414214\n");
}

#[test]
fn preference_settles_ties() {
    assert_eq!(solve("S..\n..T\n", "--columns directions").ok(), "directions\nDRR\n");
    assert_eq!(solve("S..\n..T\n", "--columns directions --prefer RD").ok(), "directions\nRRD\n");
}

#[test]
fn options_override_marks() {
    let columns = "--columns rows,cols,source_row,source_col,target_row,target_col,distance";
    let row =
        |options: &str| solve("S.x\n..T\n", &format!("{columns} {options}")).ok().lines().nth(1).unwrap().to_owned();
    assert_eq!(row("--source x"), "2,3,0,2,1,2,1");
    assert_eq!(row("--source bottom-left --target x"), "2,3,1,0,0,2,3");
}

#[test]
fn the_target_columns_name_the_nearest_target() {
    assert_eq!(solve("T..S.T\n", "--columns target_col,distance").ok(), "target_col,distance\n5,2\n");
}

#[test]
fn a_malformed_maze_gets_a_row_and_a_message() {
    let run = solve("S.T\n\nS.#\n.?T\n\nS..T\n", "").fails(3, "in:4:2: unknown cell '?'");
    assert_eq!(run.out, "id,distance,status\n0,2,found\n1,,invalid\n2,3,found\n");
    assert_eq!(solve("S.T\n\nS..\n.T\n", "--columns distance").fails(3, "in:4:1:").out, "distance\n2\n\"\"\n");
    solve("[[1,1,1]]", "--source 0,0 --target 2,0").fails(3, "x,y");
}

#[test]
fn a_cause_that_repeats_is_named_once() {
    let run = solve(&("S.T\n\n".repeat(50_000) + &"..T\n\n".repeat(50_000)), "").fails(3, "50,000 records are invalid");
    assert_eq!(run.err.matches("--source").count(), 1);
    assert!(run.err.starts_with("in:100001:1:"), "{}", run.err);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let record = r#"{"name":"=SUM(1,\"2\")","grid":[[1]],"source":[0,0],"target":[0,0]}"#;
    assert_eq!(solve(record, "--columns name").ok(), "name\n\"'=SUM(1,\"\"2\"\")\"\n");
}

#[test]
fn check_compares_with_stated_distances() {
    let record = |distance: i32| format!(r#"{{"grid":[[1,1]],"source":[0,0],"target":[0,1],"distance":{distance}}}"#);
    assert_eq!(solve(&record(1), "--check --columns expected").ok(), "expected\n1\n");
    solve(&record(7), "--check").fails(3, "the input states 7, but the distance is 1");
    solve("S.T\n", "--check").fails(2, "no stated distance");
    solve("S.T\n", "--check --shard 1/2").fails(2, "no stated distance");
    assert_eq!(solve("S.T\n", "--check --shard 2/2 --columns id").ok(), "id\n");
}

#[test]
fn several_inputs_and_standard_input() {
    let folder = Folder::with(&[("a.txt", &"S.T\n"), ("b.txt", &"ST\n\nS#T")]);
    let rows = "id,file,distance,status\n0,a.txt,2,found\n1,<stdin>,3,found\n2,b.txt,1,found\n3,b.txt,-1,unreachable\n";
    assert_eq!(folder.run_with_input("solve a.txt - b.txt", "S..T\n").ok(), rows);
    assert_eq!(folder.run_with_input("solve", "S..T\n").ok(), "id,distance,status\n0,3,found\n");
    folder.run_with_input("solve - --queries -", "S..T\n").fails(2, "only one of the inputs can be standard input");
}

#[test]
fn the_summary_goes_to_standard_error_unless_quiet() {
    assert!(solve("S.T\n\nS#T\n", "").err.starts_with("2 mazes with 4 moves: 1 found, 1 unreachable; "));
    assert_eq!(solve("S.T\n", "--quiet").err, "");
}

#[test]
fn the_same_bytes_at_any_thread_count_and_instruction_set() {
    let mazes = mazes::mixed(1500, 90, &mut Rng::with_seed(3));
    let mut expected = String::from("id,distance,directions\n");
    for (id, maze) in mazes.iter().enumerate() {
        let (answer, path) = oracle::solve(maze, Moves::Four, Preference::default());
        let letters: String = path.iter().map(|step| char::from(step.letter())).collect();
        expected += &format!("{id},{},{letters}\n", answer.steps().map_or(-1, i64::from));
    }
    let text = mazes::text_of(&mazes);
    let folder = Folder::with(&[("in", &text)]);
    let sets = InstructionSet::available().map(|set| format!("in --simd {set}"));
    for options in ["in --threads 1", "in --threads 2", "in --threads 7", "- --threads 7"]
        .map(String::from)
        .into_iter()
        .chain(sets)
    {
        let run = folder.run_with_input(&format!("solve {options} --columns id,distance,directions"), text.clone());
        assert!(run.ok() == expected, "{options}");
    }
}

#[test]
fn the_output_is_replaced_only_by_a_complete_result() {
    let folder = Folder::with(&[("a.txt", &"S.T\n"), ("out.csv", &"old")]);
    folder.run("solve a.txt missing.txt -o out.csv").fails(1, "missing.txt");
    folder.run("solve a.txt -o ./a.txt").fails(1, "also an input");
    assert_eq!((folder.read("out.csv"), folder.read("a.txt")), ("old".into(), "S.T\n".into()));
    assert_eq!(folder.run("solve a.txt -o out.csv").ok(), "");
    assert_eq!(folder.read("out.csv"), "id,distance,status\n0,2,found\n");
    folder.run("solve a.txt -o new.csv").ok();
    assert_eq!(folder.names(), ["a.txt", "new.csv", "out.csv"]);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(mode("new.csv"), mode("a.txt"));
}

#[cfg(unix)]
#[test]
fn a_file_that_the_shell_opened_is_added_to_unless_it_is_an_input() {
    let folder = Folder::with(&[("a.txt", &"S.T\n"), ("log", &"old\n")]);
    let append = |words: &str, name: &str| {
        let file = fs::File::options().append(true).open(folder.path(name)).unwrap();
        folder.command(words).stdout(file).stderr(Stdio::null()).status().unwrap().code()
    };
    assert_eq!(
        (append("solve a.txt --columns id -o /dev/stdout", "log"), append("solve a.txt", "a.txt")),
        (Some(0), Some(1))
    );
    assert_eq!([folder.read("log"), folder.read("a.txt")], ["old\nid\n0\n", "S.T\n"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&[("in", &"S.T\n\n".repeat(500_000))]);
    let mut child = folder.command("solve in").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn wrong_usage_exits_with_2() {
    for options in ["--moves 5", "--corners cut", "--columns colour", "--prefer UU", "--source -1,0", "--threads 0"] {
        solve("S.T\n", options).fails(2, "error");
    }
}

#[test]
fn a_grid_with_no_ends_is_invalid_even_if_only_grids_are_asked_for() {
    let folder = Folder::with(&[("in", &"[[1,1]]")]);
    let read = with!(ReadOptions::default(), grids_only = true);
    let options = with!(SolveOptions::default(), read, columns = vec![Column::Name]);
    assert_eq!(pipeline::solve(&[folder.path("in")], &options, |_, _| Ok(())).unwrap().invalid, 1);
}

#[test]
fn read_options_count_whichever_call_is_given_them() {
    let folder = Folder::with(&[("in", &"S..T")]);
    let to = |target: &str| with!(ReadOptions::default(), target = target.parse().ok().filter(|_| !target.is_empty()));
    let distances = |opened: &str, solved: &str| {
        let (questions, mut all) = (Questions::open(&[folder.path("in")], None, &to(opened)).unwrap(), Vec::new());
        let gather = |table: &_, _: &_| {
            all.extend(mazemill::table::distances(table).unwrap());
            Ok(())
        };
        questions.solve(&with!(SolveOptions::default(), read = to(solved)), gather).map(|_| all).ok()
    };
    assert_eq!(
        [distances("0,1", ""), distances("", "0,1"), distances("0,1", "0,1")],
        [(); 3].map(|()| Some(vec![Some(1.0)]))
    );
    assert_eq!(distances("0,1", "0,2"), None);
}

#[test]
fn a_run_with_costs_has_one_type_of_distance() {
    let folder = Folder::with(&[("whole", &"1,4611686018427387904,1\n"), ("real", &"1,2.5,1\n")]);
    let words = "--costs enter --source 0,0 --target 0,2 --columns distance";
    let solve = |inputs: &str| folder.run_with_input(&format!("solve {inputs} {words}"), "1,0.5,1\n");
    assert_eq!(solve("whole").ok(), "distance\n4611686018427387905\n");
    assert_eq!(solve("whole real").ok(), "distance\n4611686018427387904.000000\n3.500000\n");
    assert_eq!(solve("whole real --shard 1/9").ok(), "distance\n4611686018427387904.000000\n");
    assert_eq!(solve("- whole").ok(), "distance\n1.500000\n4611686018427387904.000000\n");
    solve("whole -").fails(1, "put the floats first");
}

#[test]
fn costs_give_paths_and_are_checked_around_an_invalid_record() {
    let line =
        |grid: &str, distance| format!(r#"{{"grid":{grid},"source":[0,0],"target":[0,2],"distance":{distance}}}"#);
    let lines = [line("[[1,9,1],[1,2,1]]", 5), line("[[1,-3,1]]", 1), line("[[1,3,2]]", 4), line("[[1,0,2]]", -1)];
    let words = "solve - --costs enter --check --columns distance,directions";
    let run = Folder::with(&[]).run_with_input(words, lines.join("\n")).fails(3, "states 4, but the distance is 5");
    assert_eq!(run.fails(3, "negative").out, "distance,directions\n5,DRRU\n,\n5,RR\n-1,\n");
}
