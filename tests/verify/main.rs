//! `mazemill verify`, and the scorer behind it.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
mod costs;
mod text;

use common::command::{Folder, Run};
use common::{mazes, oracle};
use fastrand::Rng;
use mazemill::score::{Prediction, Reason, Scorer};
use mazemill::{Direction, Grid, Maze, Moves, Point, Preference, Solver};

const HEADER: &str = "id,valid,optimal,exact,length,distance,reason\n";
const MAZE: &str = "S.#\n..T\n\n";

fn verify(mazes: &str, predictions: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::with(&[("mazes", &mazes), ("predictions", &predictions)]);
    folder.run(&format!("verify mazes --predictions predictions {options}"))
}

/// The row for one prediction, without its id.
fn row(maze: &str, column: &str, prediction: &str, options: &str) -> String {
    let out = verify(maze, format!("id,{column}\n0,\"{prediction}\"\n"), options).ok();
    out.strip_prefix(HEADER).unwrap().strip_prefix("0,").unwrap().trim_end().replace('"', "")
}

#[test]
fn directions_get_their_verdict_and_reason() {
    for (directions, expected) in [
        ("DRR", "1,1,1,3,3,"),
        ("r, d, r", "1,1,0,3,3,"),
        ("RLDRR", "1,0,0,5,3,longer: there is a shorter path"),
        ("RRD", "0,0,0,-1,3,wall: enters 0,2"),
        ("U", "0,0,0,-1,3,outside: leaves the grid from 0,0"),
        ("CR", "0,0,0,-1,3,diagonal: the move rule forbids the step from 0,0"),
        ("DRRL", "0,0,0,-1,3,end: does not end at the target"),
        ("", "0,0,0,-1,3,empty: there is a path"),
        ("down", "0,0,0,-1,3,malformed: directions are letters from UDLRQEZC"),
    ] {
        assert_eq!(row(MAZE, "directions", directions, ""), expected);
    }
    assert_eq!(row(MAZE, "directions", "RDR", "--prefer R"), "1,1,1,3,3,");
    assert_eq!(row(MAZE, "directions", "CR", "--moves octile"), "1,1,1,2.414214,2.414214,");
    assert_eq!(row("S#T\n", "directions", "", ""), "1,1,1,-1,-1,");
    assert_eq!(row(MAZE, "directions", "", "--target 0,0"), "1,1,1,0,0,");
    assert_eq!(row(MAZE, "directions", "", "--source 0,2 --target 0,2"), "1,1,1,-1,-1,");
}

#[test]
fn paths_get_their_verdict_and_reason() {
    let malformed = "0,0,0,-1,3,malformed: a path is a list of [row,col]";
    for (path, expected) in [
        ("[[0,0],[1,0],[1,1],[1,2]]", "1,1,1,3,3,"),
        ("[(0, 0), (0, 1), (1.0, 1.0), (1, 2)]", "1,1,0,3,3,"),
        ("[[1,0],[1,1],[1,2]]", "0,0,0,-1,3,start: does not start at the source"),
        ("[[0,0],[1,0],[1,2]]", "0,0,0,-1,3,jump: the cell after 1,0 is not beside it"),
        ("[[0,0],[-1,0],[5,5]]", "0,0,0,-1,3,outside: leaves the grid from 0,0"),
        ("[]", "0,0,0,-1,3,empty: there is a path"),
        ("[[0,0],[1,0],[1,1],[1,2]", malformed),
        ("[[0,0,1],[0]]", malformed),
        ("[[0,0],[0.5,0]]", malformed),
    ] {
        assert_eq!(row(MAZE, "path", path, ""), expected);
    }
}

#[test]
fn json_lines_in_any_order_with_some_missing() {
    let lines = r#"{"id":3,"directions":null}
{"id":0,"directions":["R","D","R"],"model":"a"}

{"ID":"1","path":[[0,0],["1","0"],[1,1],[1,2]]}"#;
    let run = verify(&(MAZE.repeat(3) + "S#T\n"), lines, "");
    assert!(run.err.contains("3 (75%) valid, 3 (75%) optimal, 2 (50%) exact") && run.err.contains("1 missing"));
    let rows = "0,1,1,0,3,3,\n1,1,1,1,3,3,\n2,0,0,0,-1,3,missing: no prediction has this id\n3,1,1,1,-1,-1,\n";
    assert_eq!(run.ok(), HEADER.to_owned() + rows);
}

#[test]
fn predictions_for_other_mazes_are_refused() {
    verify(MAZE, "id,directions\n1,DRR\n", "").fails(1, "id 1 has no maze; ids count from 0");
    verify(MAZE, "id,directions\n0,DRR\n0,RDR\n", "").fails(1, "id 0 appears twice");
    verify(&MAZE.repeat(2), "directions\nDRR\n", "").fails(1, "not 1 for 2");
    verify(MAZE, "id,answer\n0,DRR\n", "").fails(1, "predictions: expected directions or path");
    verify(MAZE, "id,path\n0,[[0,0]]\n", "").fails(1, "predictions:2:1: this row has 3 fields");
    verify(MAZE, "id;directions\nx;DRR\n", "").fails(1, "predictions:2:1: \"x\" is not an id");
    verify(MAZE, "{\"id\":0,\"path\":[]}\n{\"id\":", "").fails(1, "predictions:2:");
    verify(MAZE, "[[0,0],[0,1]]", "").fails(1, "predictions:1:2: expected an object");
    Folder::with(&[]).run("verify mazes").fails(2, "--predictions");
}

#[test]
fn an_invalid_maze_keeps_its_row() {
    let run = verify(&format!("{MAZE}S.T\n..\n\n{MAZE}"), "id,directions\n1,RR\n2,DRR\n", "").fails(3, "mazes:5:");
    assert!(run.out.ends_with("1,0,0,0,,,invalid: the maze cannot be read\n2,1,1,1,3,3,\n"), "{run:?}");
}

#[test]
fn what_solve_writes_is_exact_in_any_order_at_any_thread_count() {
    let mut rng = Rng::with_seed(1);
    let text = mazes::text_of(&mazes::mixed(1500, 40, &mut rng));
    for column in ["directions", "path"] {
        let solved = Folder::with(&[("in", &text)]).run(&format!("solve in --columns id,{column}")).ok();
        let in_order = verify(&text, &solved, "--threads 1").ok();
        assert_eq!(in_order.lines().filter(|row| row.split(',').nth(3) == Some("1")).count(), 1500);
        let mut rows: Vec<_> = solved.lines().collect();
        rng.shuffle(&mut rows[1..]);
        assert_eq!(verify(&text, rows.join("\n"), "--threads 3").ok(), in_order);
    }
}

fn mask_of(maze: &Maze, cells: &[Point]) -> Grid {
    Grid::from_fn(maze.grid.rows(), maze.grid.cols(), |cell| cells.contains(&cell)).unwrap()
}

/// A walk at random that visits no cell twice, and the maze that ends where it does.
fn wander(moves: Moves, rng: &mut Rng) -> (Maze, Vec<Direction>) {
    let mut maze = mazes::marked(rng.choice(mazes::KINDS).unwrap(), rng.u32(2..9), rng.u32(2..9), rng);
    let (mut steps, mut visited) = (Vec::new(), vec![maze.source]);
    for _ in 0..rng.usize(..30) {
        let (at, step) = (visited[steps.len()], rng.choice(Direction::ALL).unwrap());
        if oracle::is_legal(&maze.grid, moves, at, step) && !visited.contains(&at.step(step)) {
            steps.push(step);
            visited.push(at.step(step));
        }
    }
    maze.targets = vec![visited[steps.len()]];
    (maze, steps)
}

#[test]
fn every_form_agrees_with_the_oracle() {
    let mut rng = Rng::with_seed(2);
    for moves in Moves::all() {
        let mut scorer = Scorer::new(Solver::new(moves));
        for _ in 0..500 {
            let (maze, mut steps) = wander(moves, &mut rng);
            let (answer, preferred) = oracle::solve(&maze, moves, Preference::default());
            let mask = mask_of(&maze, &Vec::from_iter(maze.source.follow(&steps)));
            let by_mask = scorer.score(&maze, Prediction::Mask(&mask));
            assert!(by_mask.is_valid(), "{by_mask:?} {maze:?} {mask:?}");
            assert_eq!(by_mask.is_optimal(), oracle::measure(&maze, moves, &steps) == answer.distance());
            assert!(moves.is_octile() || by_mask.is_exact() == (steps == preferred));

            if rng.bool() {
                steps.insert(rng.usize(..=steps.len()), rng.choice(Direction::ALL).unwrap());
            }
            let letters = Vec::from_iter(steps.iter().map(|step| step.letter()));
            let signed = |cell: Point| [cell.row, cell.col].map(|index| i64::from(index.cast_signed()));
            let cells = Vec::from_iter(maze.source.follow(&steps).map(signed));
            let (verdict, length) =
                (scorer.score(&maze, Prediction::Directions(&letters)), oracle::measure(&maze, moves, &steps));
            assert_eq!((verdict.answer, verdict.length, verdict.is_valid()), (answer, length, length.is_some()));
            assert_eq!(verdict.is_optimal(), length == answer.distance());
            assert!(moves.is_octile() || verdict.is_exact() == (steps == preferred));
            assert_eq!(scorer.score(&maze, Prediction::Path(&cells)), verdict);
        }
    }
}

#[test]
fn a_mask_is_one_path_and_nothing_else() {
    let maze: Maze = "S..T\n...#".parse().unwrap();
    let mut scorer = Scorer::new(Solver::new(Moves::Four));
    for (picture, reason) in [
        ("oooo ....", None),
        ("oooo. ..... .....", None),
        ("oooo .oo.", Some(Reason::Longer)),
        ("oooo .o..", Some(Reason::Broken)),
        ("oo.o ....", Some(Reason::Broken)),
        ("oooo ...o", Some(Reason::Wall(Point::new(1, 3)))),
        (".ooo ....", Some(Reason::Start)),
        ("ooo. ....", Some(Reason::End)),
        (".... ....", Some(Reason::GaveUp)),
        ("oooo", Some(Reason::Malformed("the mask is smaller than the maze"))),
    ] {
        let rows = Vec::from_iter(picture.split(' ').map(str::as_bytes));
        let is_marked = |cell: Point| rows[cell.row as usize][cell.col as usize] == b'o';
        let mask = Grid::from_fn(rows.len() as u32, rows[0].len() as u32, is_marked).unwrap();
        assert_eq!(scorer.score(&maze, Prediction::Mask(&mask)).reason, reason, "{picture}");
    }
    // Opposite corners of an even square have one colour, so no path between them visits every cell.
    let all = Grid::from_fn(30, 30, |_| true).unwrap();
    let open = Maze::new(all.clone(), Point::new(0, 0), Point::new(29, 29));
    assert_eq!(scorer.score(&open, Prediction::Mask(&all)).reason, Some(Reason::Tangled));
}

#[test]
fn masks_come_from_an_array() {
    let header = "{'descr':'|u1','fortran_order':False,'shape':(2,2,3)}\n";
    let cells = [1, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 1];
    let masks = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &cells].concat();
    assert_eq!(
        verify(&MAZE.repeat(2), &masks, "").ok(),
        format!("{HEADER}0,1,1,1,3,3,\n1,0,0,0,-1,3,\"wall: enters 0,2\"\n")
    );
    verify(MAZE, &masks, "").fails(1, "not 2 for 1");
}

#[test]
fn overlap_counts_repeats_and_turned_layouts() {
    let (other_ends, turned, unrelated) = (".S#\n..T\n\n", "#.\nS.\nT.\n\n", "S#.\n..T\n\n");
    let (train, test) = ([MAZE, MAZE, other_ends, "S.T\n"].concat(), [turned, unrelated, MAZE].concat());
    let run = Folder::with(&[("train", &train), ("test", &test)]).run("verify train --overlap test");
    assert!(run.err.contains("2 (66.66%)"), "{run:?}");
    let header = "file,mazes,repeated_mazes,repeated_layouts,shared_mazes,shared_layouts";
    assert_eq!(run.ok(), format!("{header}\ntrain,4,1,2,2,3\ntest,3,0,1,1,2\n"));
}

#[test]
fn a_dataset_made_with_other_moves_is_pointed_out() {
    let maze = r#"{"grid":[[1,1],[1,1]],"source":[0,0],"target":[1,1],"distance":1}"#;
    let folder = Folder::with(&[("m", &maze), ("p", &r#"{"id":0,"directions":[],"path":[[0,0],[1,1]]}"#)]);
    folder.run("verify m --predictions p").fails(3, "give the --moves");
    assert!(folder.run("verify m --predictions p --moves 8").ok().ends_with("\n0,1,1,1,1,1,\n"));
}

#[test]
fn one_ragged_or_huge_prediction_spoils_only_its_own_row() {
    let paths = ["[[0,0],[1]]", "[[0,0],[99999999999999999999,0]]", "[[0,0],[1e300,0]]", "[[0,0],[[1,0]],7]"];
    for path in paths {
        let lines = format!("{{\"id\":0,\"path\":{path}}}\n{{\"id\":1,\"path\":[[0,0],[1,0],[1,1],[1,2]]}}\n");
        let out = verify(&MAZE.repeat(2), lines, "--columns optimal,reason").ok();
        assert!(out.starts_with("optimal,reason\n0,\"malformed: ") && out.ends_with("\n1,\n"), "{path}: {out}");
    }
    let masks = "{\"mask\":[[1,0,0],[1]]}\n{\"mask\":[[1,0,0],[1,1,1]]}\n";
    assert_eq!(verify(&MAZE.repeat(2), masks, "--columns optimal").ok(), "optimal\n0\n1\n");
}

#[test]
fn columns_are_kept_from_the_predictions_or_else_from_the_mazes() {
    let maze = |level: &str| format!(r#"{{"grid":["S.T"],"level":"{level}","note":"maze"}}"#) + "\n";
    let (mazes, predictions) =
        (["easy", "fair", "hard"].map(maze).concat(), "id,directions,note\n2,RR,-1.5\n0,L,=A1\n");
    let rows = "optimal,level,note\n0,easy,'=A1\n0,fair,\n1,hard,-1.5\n";
    assert_eq!(verify(&mazes, predictions, "--columns optimal --keep level,note").ok(), rows);
    verify(&mazes, predictions, "--keep colour").fails(1, "--keep names \"colour\"");
    verify(&mazes, predictions, "--keep id").fails(2, "two columns called \"id\"");
}

#[test]
fn every_run_reports_its_progress_and_can_be_stopped() {
    use mazemill::pipeline::{self, ConvertOptions, Destination, SolveOptions, VerifyOptions};
    use mazemill::{Context, Error};
    let folder = Folder::with(&[("mazes", &MAZE), ("predictions", &"id,directions\n0,DRR\n")]);
    let [mazes, predictions, out] = ["mazes", "predictions", "out.npz"].map(|name| folder.path(name));
    let destination = Destination { path: Some(out.clone()), ..Destination::default() };
    let runs: [&dyn Fn(Context) -> Result<(), Error>; 4] = [
        &|context| pipeline::solve(&[&mazes], &with!(SolveOptions::default(), context), |_, _| Ok(())).map(drop),
        &|context| {
            pipeline::verify(&mazes, &predictions, &with!(VerifyOptions::default(), context), |_, _| Ok(())).map(drop)
        },
        &|context| pipeline::overlap([&mazes, &mazes], &Default::default(), &context).map(drop),
        &|context| {
            pipeline::convert(std::slice::from_ref(&mazes), &with!(ConvertOptions::default(), context), &destination)
                .map(drop)
        },
    ];
    for run in runs {
        let context = Context::new();
        let stopper = context.clone();
        assert!(matches!(run(context.on_progress(move |_| stopper.stop())), Err(Error::Stopped)));
    }
    assert!(!out.exists());
}

#[test]
fn octile_labels_and_octile_solutions_are_both_exact() {
    let folder = Folder::with(&[]);
    folder.run("generate --kind cave --size 21 --count 50 --seed 1 --moves octile --labels directions -o m.csv").ok();
    folder.run("solve m.csv --moves octile --columns id,directions -o solved.csv").ok();
    for predictions in ["m.csv", "solved.csv"] {
        let scores = folder.run(&format!("verify m.csv --moves octile --predictions {predictions} --columns exact"));
        assert_eq!(scores.ok(), format!("exact\n{}", "1\n".repeat(50)));
    }
}

#[test]
fn actions_and_policies_say_how_far_they_came() {
    let scored = |column: &str, value: &str, options: &str| {
        let options = format!("--columns prefix,remaining,reason {options}");
        let out = verify(MAZE, format!("{{\"{column}\":{value}}}"), &options).ok();
        out.lines().nth(1).unwrap().replace('"', "")
    };
    assert_eq!(scored("actions", "[1,3,3,4,0]", ""), "3,0,");
    assert_eq!(scored("actions", "\"2 1 1\"", "--order URDL"), "3,0,");
    assert_eq!(scored("actions", "[[0,9,0,0],[0,0,0,1],[-2,-2,-2,-1e-3],[0,0,0,0]]", ""), "3,0,");
    assert_eq!(scored("actions", "[3,3,1]", ""), "1,2,wall: enters 0,2");
    assert_eq!(scored("actions", "[-1]", ""), "0,3,empty: there is a path");
    assert_eq!(scored("policies", "[[3,1,0],[0,3,0]]", ""), "3,0,");
    assert_eq!(scored("policies", "[[3,1,0],[0,2,0]]", ""), "4,3,loop: returns to 0,0");
    assert_eq!(scored("policies", "[[1,1,0],[-1,2,0]]", ""), "1,2,end: does not end at the target");
    assert_eq!(scored("policies", "[[0,0,0],[0,0,0]]", ""), "0,3,outside: leaves the grid from 0,0");
    for wrong in ["[[3,1],[0,3]]", "[[3,1,0],[0,3]]", "[[3,1,0],0,3,0]", "[[[[[[1]]]]]]", "[[]]", "null", "{}"] {
        assert!(scored("policies", wrong, "").starts_with("0,3,malformed: "), "{wrong}");
    }
}
