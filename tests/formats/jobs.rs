//! Where an input is cut, into jobs or into shards, never changes a result.

use fastrand::Rng;
use mazemill::pipeline::{self, Shard, SolveOptions};
use mazemill::read::{Input, ReadOptions};
use mazemill::table::arrow_array::{cast::AsArray, types::Int64Type};
use mazemill::{InstructionSet, Maze};

use super::arrays::npy;
use super::common::command::Folder;
use super::common::mazes::{self, Kind};
use super::{gzip, property};

/// The same mazes in every way of writing them as text. Numbers need `--open 1`.
fn spellings(mazes: &[Maze]) -> Vec<String> {
    let each = |write: &dyn Fn(&Maze, Vec<String>) -> String| {
        mazes.iter().map(|maze| write(maze, mazes::rows_of(maze))).collect::<String>()
    };
    let split = |rows: &[String], by: &str| -> Vec<String> {
        rows.iter().map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(by)).collect()
    };
    let digits = |text: String| text.replace('.', "1").replace('#', "0");
    let size = |maze: &Maze| format!("{} {}\n", maze.grid.rows(), maze.grid.cols());
    let object = |maze: &Maze, rows: &[String], comma: &str| {
        let grid = digits(split(rows, comma).join(&format!("]{comma}[")).replace(['S', 'T'], "."));
        format!("{{\"grid\":[[{grid}]],\"source\":[{}],\"target\":[{}]}}", maze.source, maze.targets[0])
    };
    vec![
        each(&|_, rows| rows.join("\r\n") + "\r\n\r\n"),
        each(&|maze, rows| size(maze) + &rows.join("\n") + "\n"),
        each(&|_, rows| format!("A title\n{}\n\n", rows.join("\n").replace('#', "█"))),
        each(&|_, rows| split(&rows, " ").join("\n") + "\n\n"),
        each(&|_, rows| digits(rows.join("\n")) + "\n\n"),
        each(&|maze, rows| size(maze) + &digits(split(&rows, " ").join(" \n")) + "\n"),
        each(&|_, rows| digits(split(&rows, ",").join("\n")).replace('0', "0.0").replace('1', "1.0") + "\n,,\n"),
        each(&|maze, rows| object(maze, &rows, ",") + "\n"),
        format!("[{}]", each(&|maze, rows| object(maze, &rows, ", ") + ",\n").trim_end_matches(",\n")),
        each(&|_, rows| format!("{{\n\"maze\": {rows:?}\n}}\n")),
        each(&|_, rows| rows.join(" \n") + "\t\n\n"),
        each(&|maze, rows| size(maze) + &split(&rows, ",").join("\n").replace('.', "") + "\n"),
        each(&|_, rows| digits(split(&rows, ",").join("\n")).replace('0', "FALSE").replace('1', "TRUE") + "\n\n"),
        "grid,name\n".to_owned() + &each(&|_, rows| rows.join("/") + ",\"a\nb\"\n"),
    ]
}

#[test]
fn every_spelling_gives_the_same_mazes_at_any_job_size() {
    let mazes = mazes::mixed(60, 140, &mut Rng::with_seed(1));
    for (spelling, text) in spellings(&mazes).iter().enumerate() {
        let sets = Vec::from_iter(InstructionSet::available());
        for (job_bytes, &instruction_set) in [None, Some(1), Some(5000)].into_iter().zip(sets.iter().cycle()) {
            let options = with!(ReadOptions::default(), open = "1".into(), job_bytes, instruction_set);
            let read = property::outcomes(text.as_bytes(), &options).unwrap();
            for (record, maze) in read.iter().zip(&mazes) {
                assert_eq!(record.as_ref().map(|record| &record.maze), Ok(maze), "{spelling} with {instruction_set}");
            }
            assert_eq!(read.len(), mazes.len());
        }
    }
}

/// Once two mazes have had one size, the next is read as a single run of bytes.
fn run_of_one_size(rows: u32, cols: u32, ending: &str, rng: &mut Rng) -> (Vec<Maze>, String) {
    let mazes: Vec<_> = (0..5).map(|_| mazes::marked(Kind::Noise(30), rows, cols, rng)).collect();
    let text = (mazes::text_of(&mazes) + &"\n".repeat(64)).replace('\n', ending);
    (mazes, text)
}

#[test]
fn runs_of_every_small_size() {
    let rng = &mut Rng::with_seed(4);
    for (cols, ending) in (1..=66).flat_map(|cols| [(cols, "\n"), (cols, "\r\n")]) {
        for (rows, instruction_set) in
            [2, rng.u32(3..64), 64, 65].into_iter().zip(InstructionSet::available().collect::<Vec<_>>().repeat(4))
        {
            let (mazes, text) = run_of_one_size(rows, cols, ending, rng);
            let read = property::outcomes(text.as_bytes(), &with!(ReadOptions::default(), instruction_set));
            let read: Vec<_> = read.unwrap().into_iter().map(|record| record.unwrap().maze).collect();
            assert_eq!(read, mazes, "{rows}x{cols} with {instruction_set}");
        }
    }
}

/// Tiny jobs read each maze afresh, so they know nothing of the size before.
#[test]
fn any_wrong_byte_in_a_run_of_one_size() {
    for (rows, cols, ending) in [(9, 15, "\n"), (5, 14, "\r\n"), (3, 64, "\n")] {
        let text = run_of_one_size(rows, cols, ending, &mut Rng::with_seed(5)).1.into_bytes();
        let length = (rows * cols) as usize + (rows as usize + 1) * ending.len();
        for (at, &byte) in (3 * length..4 * length).flat_map(|at| b"ST.#?\n\r \xff".iter().map(move |byte| (at, byte)))
        {
            property::check(&[&text[..at], &[byte], &text[at + 1..]].concat(), 0);
        }
    }
}

#[test]
fn titles_as_long_as_rows_do_not_make_one_job_of_a_file() {
    let text = "The maze of the day\nS.................T\n...................\n".repeat(100);
    let options = with!(ReadOptions::default(), job_bytes = Some(200));
    let mut input = Input::from_reader("in", std::io::Cursor::new(text), &options).unwrap();
    assert!(std::iter::from_fn(|| input.next_job().unwrap()).count() > 10);
}

fn seeded() -> Rng {
    Rng::with_seed(std::env::var("PROPTEST_RNG_SEED").map_or(2, |seed| seed.parse().unwrap()))
}

#[test]
fn so_does_spoilt_input() {
    let mut rng = seeded();
    for _ in 0..100 {
        let mazes = mazes::mixed(5, rng.choice([3, 6, 24]).unwrap(), &mut rng);
        let drawing = "Two cells\n+--+--+\n|S  T |\n+--+--+\n\n".repeat(3);
        let texts = spellings(&mazes).into_iter().chain([
            mazes::text_of(&mazes),
            mazes::text_of(&mazes).replace('.', " "),
            drawing,
        ]);
        for mut bytes in texts.map(String::into_bytes).chain([npy("'<i2'", true, "2,2,2", &[0; 16])]) {
            for _ in 0..rng.u8(1..5) {
                let at = rng.usize(..bytes.len());
                bytes.splice(
                    at..at + rng.usize(..2),
                    rng.choice(b"\n\n\r  ,0012#.STx[]{}\"\\+\xe2\0\0").copied().filter(|&byte| byte > 0),
                );
            }
            property::check(&bytes, rng.u8(..));
        }
    }
}

/// Four short records in each layout whose records are told apart by brackets and quotes. Record `i` is `i + 2` wide.
fn nested_spellings() -> Vec<String> {
    let each = |write: &dyn Fn(String) -> String, between: &str| {
        (0..4).map(|floors| write(format!("S{}T", ".".repeat(floors)))).collect::<Vec<_>>().join(between)
    };
    let digits = |row: String| format!("[{}]", vec!["1"; row.len()].join(","));
    vec![
        format!("[{}]", each(&|row| format!(r#"{{"grid":["{row}"],"goal":[0,1]}}"#), ",")),
        format!("[\n{}\n]\n", each(&|row| format!(r#" {{"name":"\"]","grid":"{row}","more":{{}}}}"#), ",\n")),
        format!("[{}]", each(&|row| format!(r#"["{row}","{}"]"#, ".".repeat(row.len())), ",")),
        format!("[{}]", each(&|row| format!("[{0},{0}]", digits(row)), ", ")),
        each(&|row| format!("{{\n \"grid\": [\n  \"{row}\"\n ]\n}}"), "\n"),
        format!("grid,goal,name\n{}", each(&|row| format!("{row},\"[0,1]\",a\n"), "")),
    ]
}

const STRUCTURE: &[u8] = b"[]{}\",:\\\n";

#[test]
fn no_slip_of_one_bracket_or_quote_moves_a_record_to_another_id() {
    for text in nested_spellings().into_iter().map(String::into_bytes) {
        // The first bytes tell the format, and a line of CSV that is added or lost is a record.
        let is_csv = text.starts_with(b"grid");
        let marks = if is_csv { b"\"," } else { STRUCTURE };
        for at in (if is_csv { 15 } else { 7 }..text.len()).filter(|&at| !is_csv || text[at] != b'\n') {
            let slips = marks.iter().flat_map(|&mark| [(0, Some(mark)), (1, Some(mark))]).chain([(1, None)]);
            for (removed, added) in slips {
                let mut bytes = text.clone();
                bytes.splice(at..at + removed, added);
                let [whole, cut] = [None, Some(1)].map(|job_bytes| {
                    property::outcomes(&bytes, &with!(ReadOptions::default(), grids_only = true, job_bytes))
                });
                assert_eq!(whole, cut, "{}", bytes.escape_ascii());
                let Ok(records) = whole else { continue };
                let is_in_place = |id: usize| records[id].as_ref().is_ok_and(|it| it.maze.grid.cols() == id as u32 + 2);
                let is_right = records.len() == 4 && (0..4).filter(|&id| is_in_place(id)).count() >= 3;
                assert!(is_right, "{}: {records:?}", bytes.escape_ascii());
            }
        }
    }
}

#[test]
fn many_such_slips_give_one_outcome_at_any_job_size() {
    let mut rng = seeded();
    for text in nested_spellings().iter().cycle().take(6000) {
        let mut bytes = text.clone().into_bytes();
        for _ in 0..rng.u8(2..6) {
            let at = rng.usize(..=bytes.len());
            let end = bytes.len().min(at + rng.choice([0, 1, 1, 4, 40]).unwrap());
            bytes.splice(at..end, rng.choice(STRUCTURE).copied().filter(|_| rng.u8(..4) > 0));
        }
        property::check(&bytes, rng.u8(..));
    }
}

#[test]
fn shards_join_into_the_whole_run() {
    let mazes = mazes::mixed(300, 20, &mut Rng::with_seed(3));
    let text = mazes::text_of(&mazes) + "S?T\n";
    let folder =
        Folder::with(&[("a", &text), ("b", &gzip(text.as_bytes())), ("c", &"ST"), ("d", &spellings(&mazes)[8])]);
    let whole = folder.run("solve a b c d").out;
    for count in [2, 7] {
        let parts: Vec<_> =
            (1..=count).map(|part| folder.run(&format!("solve a b c d --shard {part}/{count}")).out).collect();
        let rows: Vec<_> = parts.iter().map(|part| part.split_once('\n').unwrap().1).collect();
        assert!(rows.iter().all(|rows| !rows.is_empty()) && rows.concat() == whole.split_once('\n').unwrap().1);
    }
    folder.run_with_input("solve - --shard 1/2", "ST").fails(2, "--shard needs files");

    let (inputs, shard) = ([folder.path("a")], Shard::new(1, 2));
    let summary =
        pipeline::solve(&inputs, &with!(SolveOptions::default(), shard, first_id = Some(1000)), |table, summary| {
            assert_eq!(table["id"].as_primitive::<Int64Type>().values().last(), Some(&(999 + summary.rows() as i64)));
            Ok(())
        });
    assert_eq!(
        summary.unwrap().rows(),
        pipeline::count(&inputs, &ReadOptions::default(), shard.unwrap(), &mazemill::Context::new()).unwrap()
    );
}
