//! Queries on more mazes than are held at once.

#[macro_use]
mod common;

use std::num::NonZero;

use common::command::Folder;
use common::{mazes, oracle};
use fastrand::Rng;
use mazemill::pipeline::{Column, Questions, SolveOptions, Summary};
use mazemill::read::ReadOptions;
use mazemill::write::TableWriter;
use mazemill::{Corners, Error, Maze, Moves, Preference};

const HEADER: &str = "source_row,source_col,target_row,target_col,maze\n";
const COUNT: usize = 150;
const INVALID: [usize; 3] = [50, 51, 120];

/// Mazes in the files `a` and `b`, some of them invalid.
fn two_files(rng: &mut Rng) -> (Vec<Maze>, Folder) {
    let all = mazes::mixed(COUNT, 20, rng);
    let text = |id: usize| if INVALID.contains(&id) { "S..\n.?T\n\n".into() } else { mazes::text_of(&all[id..=id]) };
    let [a, b] = [0..70, 70..COUNT].map(|ids| String::from_iter(ids.map(text)));
    (all, Folder::with(&[("a", &a), ("b", &b)]))
}

/// The rows and the summary. Tiny jobs make a tiny window.
fn solve(folder: &Folder, options: &SolveOptions, job_bytes: Option<usize>) -> Result<(String, Summary), Error> {
    let (read, mut writer) = (with!(ReadOptions::default(), job_bytes), TableWriter::create(folder.path("out.csv"))?);
    let questions = Questions::open(&[folder.path("a"), folder.path("b")], Some(&folder.path("q")), &read)?;
    let summary = questions.write(options, &mut writer)?;
    writer.finish()?;
    Ok((folder.read("out.csv").split_once('\n').unwrap().1.into(), summary))
}

#[test]
fn every_order_agrees_with_the_oracle() {
    let rng = &mut Rng::with_seed(1);
    let (all, folder) = two_files(rng);
    let ascending = Vec::from_iter((0..COUNT + 2).flat_map(|id| vec![id; [1, 0, 3, 2, 0, 20][id % 6]]));
    let mut shuffled = ascending.clone();
    rng.shuffle(&mut shuffled);
    let back_at_last = [&ascending[..], &[0]].concat();
    let in_turn = Vec::from_iter(0..COUNT);
    for (ids, header) in [(in_turn, ""), (ascending, HEADER), (shuffled, HEADER), (back_at_last, HEADER)] {
        let (mut text, mut asked) = (header.to_owned(), Vec::new());
        for (row, &id) in ids.iter().enumerate() {
            let grid = &all[id % COUNT].grid;
            let (source, target, is_malformed) = (mazes::point(grid, rng), mazes::point(grid, rng), row % 37 == 9);
            let maze = if header.is_empty() { String::new() } else { format!(",{id}") };
            text += &if is_malformed { format!("0,x,0,0{maze}\n") } else { format!("{source},{target}{maze}\n") };
            let is_valid = !is_malformed && id < COUNT && !INVALID.contains(&id);
            asked.push(is_valid.then(|| Maze::new(grid.clone(), source, target)));
        }
        std::fs::write(folder.path("q"), text).unwrap();
        let (four, octile) = (Moves::Four, Moves::Octile(Corners::Avoid));
        for (moves, column) in [(four, Column::Distance), (four, Column::Directions), (octile, Column::Distance)] {
            let row = |(id, maze): (usize, &Option<Maze>)| {
                let Some(maze) = maze else { return format!("{id},,invalid\n") };
                let (answer, path) = oracle::solve(maze, moves, Preference::default());
                let value = match answer.distance() {
                    _ if column == Column::Directions => path.iter().map(|step| char::from(step.letter())).collect(),
                    Some(distance) => format!("{:.*}", if moves == octile { 6 } else { 0 }, distance.to_f64()),
                    None => "-1".into(),
                };
                format!("{id},{value},{}\n", answer.status())
            };
            let expected = String::from_iter(asked.iter().enumerate().map(row));
            let options = |threads, shard: &str| {
                with!(
                    SolveOptions::default(),
                    rules = moves.into(),
                    columns = vec![Column::Id, column, Column::Status],
                    context = mazemill::Context::new().with_threads(NonZero::new(threads)),
                    shard = shard.parse().ok()
                )
            };
            let whole = solve(&folder, &options(2, ""), None).unwrap();
            assert_eq!(whole.0, expected);
            for (threads, job_bytes) in [(1, 1), (3, 200)] {
                assert_eq!(solve(&folder, &options(threads, ""), Some(job_bytes)).unwrap(), whole);
            }
            let shards = ["1/3", "2/3", "3/3"].map(|shard| solve(&folder, &options(2, shard), Some(50)).unwrap().0);
            assert_eq!(shards.concat(), expected);
        }
    }
}

#[test]
fn queries_in_turn_must_match_the_mazes() {
    let (_, folder) = two_files(&mut Rng::with_seed(2));
    for (count, words) in [(3, "fewer"), (COUNT - 1, "fewer"), (COUNT + 1, "more")] {
        std::fs::write(folder.path("q"), "0,0,0,1\n".repeat(count)).unwrap();
        let error = solve(&folder, &SolveOptions::default(), Some(1)).unwrap_err().to_string();
        assert!(error.contains(&format!("{words} queries than the {COUNT} mazes")), "{error}");
    }
}

const THREE: &str = "...\n...\n\n.#.\n...\n\n.#.\n.#.\n\n";

#[test]
fn a_query_can_go_back_in_a_pipe() {
    let mazes = format!("{0}...\n.?.\n\n{0}", THREE.repeat(20_000));
    let queries = [119_999, 2, 60_000, 60_001, 1, 120_001, 120_000].map(|id| format!("0,0,0,2,{id}\n")).concat();
    let folder = Folder::with(&[("q", &format!("{HEADER}{queries}"))]);
    let run = folder.run_with_input("solve - --queries q --threads 1 --columns distance", mazes);
    let run = run.fails(3, "q:4:1: maze 60000, in <stdin>: unknown cell").fails(3, "the input has 120001");
    assert_eq!(run.out, "distance\n4\n-1\n\"\"\n2\n4\n\"\"\n-1\n");
}

/// Holding these mazes would take 360 MB.
#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_follow_the_number_of_mazes() {
    const MAZES: usize = 600_000;
    /// From 0,0 to 0,2 in each of the three mazes.
    const DISTANCES: [&str; 3] = ["2\n", "4\n", "-1\n"];
    let ids = || (0..MAZES).step_by(7).flat_map(|id| [id, id]);
    let ascending = HEADER.to_owned() + &String::from_iter(ids().map(|id| format!("0,0,0,2,{id}\n")));
    let folder = Folder::with(&[
        ("mazes", &THREE.repeat(MAZES / 3)),
        ("in_turn", &"0,0,0,2\n".repeat(MAZES)),
        ("ascending", &ascending),
    ]);
    let by_id = String::from_iter(ids().map(|id| DISTANCES[id % 3]));
    for (queries, expected) in [("in_turn", DISTANCES.concat().repeat(MAZES / 3)), ("ascending", by_id)] {
        for (before, input) in [("", "mazes"), ("cat mazes |", "-")] {
            let solve = format!("solve {input} --queries {queries} --threads 1 --columns distance");
            // Each arena of glibc reserves 64 MB of addresses, used or not.
            let out = folder
                .run_script(&format!("{before} (ulimit -d 120000; export MALLOC_ARENA_MAX=1; exec \"$0\" {solve})"))
                .ok();
            assert!(out.strip_prefix("distance\n") == Some(&expected), "{solve}");
        }
    }
}
