//! `mazemill show`: its text, its images, typed entry, and the player in a browser.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

#[cfg(unix)]
mod browser;
mod images;
#[cfg(unix)]
mod player;
#[cfg(unix)]
mod terminal;
mod text;

const SMALL: &str = "S..#.\n.#.#.\n.#...\n..##T\n";
const SHUT: &str = "S.#.\n..#T\n";

/// One corridor, down the first column and along the last row, with a field beside it that it does not enter.
fn corner_maze(side: usize) -> String {
    let row = |first: &str| format!("{first}#{}\n", ".".repeat(side - 2));
    format!("{}{}.{}\n{}T\n", row("S"), row(".").repeat(side - 3), "#".repeat(side - 1), ".".repeat(side - 1))
}
