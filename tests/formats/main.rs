//! Every input format, and what happens when inputs and outputs go wrong.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod arrays;
mod between;
mod cells;
mod costs;
#[cfg(unix)]
mod faults;
mod jobs;
mod json;
#[cfg(target_os = "linux")]
mod limits;
mod literals;
mod maps;
#[path = "../fuzz/pasted.rs"]
mod pasted;
mod pictures;
#[path = "../fuzz/property.rs"]
mod property;
mod spoilt;
#[path = "../fuzz/table_property.rs"]
mod table_property;
mod tables;
mod text;

use common::command::{Folder, Run};

const CORNERS: &str = "--source top-left --target bottom-right";

fn solve(input: impl AsRef<[u8]>, options: &str) -> Run {
    Folder::with(&[("in", &input)]).run(&format!("solve in {options}"))
}

/// Asserts the rows of a clean run, with `;` between them. The only column is the distance, unless others are named.
#[track_caller]
fn assert_rows(input: impl AsRef<[u8]>, options: &str, expected: &str) {
    let columns = if options.contains("--columns") { "" } else { "--columns distance" };
    let run = solve(&input, &format!("{options} {columns}"));
    let rows = run.out.lines().skip(1).collect::<Vec<_>>().join(";");
    assert_eq!((run.status, &*rows), (0, expected), "{} {options}: {}", input.as_ref().escape_ascii(), run.err);
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    std::io::copy(&mut flate2::read::GzEncoder::new(bytes, flate2::Compression::fast()), &mut packed).unwrap();
    packed
}
