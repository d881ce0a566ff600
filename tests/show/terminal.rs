//! The commands on a real pseudo-terminal.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::common::command::Folder;
use crate::{SMALL, corner_maze};

/// Runs `mazemill WORDS` in a window of 24 rows and 80 columns, with `variables` set.
fn start(folder: &Folder, variables: &str, words: &str) -> PtySession {
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path("")).env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("TERM", "xterm");
    shell.args([
        "-c",
        &format!("stty rows 24 cols 80; {variables} exec \"$0\" {words}"),
        env!("CARGO_BIN_EXE_mazemill"),
    ]);
    spawn_command(shell, Some(60_000)).unwrap()
}

/// Waits for each prompt, and types its answer.
fn converse(session: &mut PtySession, dialogue: &[(&str, &str)]) {
    for (prompt, answer) in dialogue {
        session.exp_string(prompt).unwrap();
        session.send_line(answer).unwrap();
    }
}

/// The rest of the output, from a command that ends with `status`.
#[track_caller]
fn finish(mut session: PtySession, status: i32) -> String {
    let rest = session.exp_eof().unwrap().replace("\r\n", "\n");
    assert!(matches!(session.process().wait(), Ok(WaitStatus::Exited(_, code)) if code == status), "{rest}");
    rest
}

#[test]
fn a_typed_maze_is_solved_and_a_bad_row_is_asked_again() {
    let folder = Folder::with(&[]);
    let mut session = start(&folder, "NO_COLOR=1", "show");
    let dialogue = [
        ("Rows: ", "three"),
        ("\"three\" is not a size", "3"),
        ("Columns: ", "4"),
        ("Moves (4, 8 or octile) [4]: ", "6"),
        ("\"6\" is not a move rule", ""),
        ("Row 0: ", "S..#"),
        ("Row 1: ", "##."),
        ("this row has 3 cells, but needs 4; type it again\r\nRow 1: ", "##?#"),
        ("unknown cell '?' in column 2; use S, T, . or #\r\nRow 1: ", "T#S#"),
        ("a second source, at 1,2; there is one at 0,0 already\r\nRow 1: ", "# # . #"),
        ("Row 2: ", "...t"),
    ];
    converse(&mut session, &dialogue);
    let answer = "S**#\n##*#\n..*T\ndistance 5\npath [[0,0],[0,1],[0,2],[1,2],[2,2],[2,3]]\n";
    assert_eq!(finish(session, 0), format!("id 0\n3x4, from 0,0 to 2,3 with 4 moves\n{answer}"));
}

#[test]
fn a_typed_maze_takes_open_and_wall() {
    for (options, rows) in [
        ("--open o --wall X", ["SXT", "o.o"]),
        ("--wall . --open '#'", ["S.T", "###"]),
        ("--open 0", ["S1T", "0 0 0"]),
        ("--open 0-19 --wall 100", ["S,100,T", "19 7 0"]),
    ] {
        let folder = Folder::with(&[]);
        let mut session = start(&folder, "NO_COLOR=1", &format!("show --moves 4 {options}"));
        converse(&mut session, &[("Rows", "2"), ("Columns", "3"), ("Row 0", rows[0]), ("Row 1", rows[1])]);
        assert!(finish(session, 0).contains("S#T\n***\ndistance 4"), "{options}");
    }
}

#[test]
fn the_typed_moves_decide_whether_there_is_a_path() {
    let folder = Folder::with(&[]);
    for (moves, answer) in
        [("4", "distance -1: no path reaches the target\n"), ("8", "distance 1\npath [[0,0],[1,1]]\n")]
    {
        let mut session = start(&folder, "", "show");
        converse(&mut session, &[("Rows", "2"), ("Columns", "2"), ("Moves", moves), ("Row 0", "S#"), ("Row 1", "#T")]);
        assert!(finish(session, 0).ends_with(answer));
    }
}

#[test]
fn only_what_is_missing_is_asked() {
    let folder = Folder::with(&[]);
    let mut session = start(&folder, "", "show --moves octile --source top-left -o typed.png");
    let dialogue =
        [("Rows", "2"), ("Columns", "2"), ("Row 0", ".."), ("Row 1", ".."), ("The target", "2,2"), ("outside", "1,1")];
    converse(&mut session, &dialogue);
    assert!(finish(session, 0).contains("distance 1.414214"));
    assert_eq!(folder.names(), ["typed.png"]);
}

#[test]
fn ending_the_input_stops_the_questions() {
    let folder = Folder::with(&[]);
    let mut session = start(&folder, "", "show -o typed.png");
    session.exp_string("Rows: ").unwrap();
    session.send_control('d').unwrap();
    assert!(finish(session, 1).contains("the input ended before the maze was complete"));
    assert!(folder.names().is_empty());
}

#[test]
fn a_maze_is_in_colour_and_fits_the_window() {
    for maze in [SMALL.into(), corner_maze(30), corner_maze(700)] {
        let folder = Folder::with(&[("maze", &maze)]);
        for (variables, is_in_colour) in [("", true), ("NO_COLOR=1", false)] {
            let shown = finish(start(&folder, variables, "show maze --quiet"), 0);
            // The terminal's reader makes a character of each byte.
            let shown = String::from_utf8(shown.chars().map(|byte| byte as u8).collect()).unwrap();
            assert_eq!(shown.contains('\x1b'), is_in_colour);
            assert!(shown.contains(if is_in_colour { ";166" } else { "**" }), "no path in {shown}");
            assert!(shown.contains('S') && shown.contains('T'));
            assert!(shown.lines().count() < 24 && shown.lines().all(|line| console::measure_text_width(line) <= 80));
        }
    }
}

#[test]
fn solve_with_no_input_says_what_to_do() {
    assert!(finish(start(&Folder::with(&[]), "", "solve"), 2).contains("name a file of mazes"));
}

#[test]
fn solve_draws_a_progress_bar_unless_quiet() {
    let folder = Folder::with(&[("mazes", &format!("{SMALL}\n").repeat(20_000))]);
    let has_bar = |options: &str| {
        finish(start(&folder, "", &format!("solve mazes -o results.csv {options}")), 0).contains("/488.28 KiB")
    };
    assert!(has_bar("") && !has_bar("--quiet"));
}
