//! What a capable Rust programmer would run in place of mazemill, and the inputs that both are timed on.
//!
//! `benches/compare.py` runs this program. It shares no code with mazemill, so it also checks mazemill's answers. To be
//! as fast as it can, it reads only what that script gives it, and panics on anything else.

mod grid;
mod many_mazes;
mod one_map;
mod output;
mod search;
mod workloads;

use std::io::{Write, stdout};
use std::process::ExitCode;

use grid::{Grid, Moves};
use search::{buckets, queue};

const USAGE: &str = "\
Inputs:
  rivals mazes KIND ROWS COLS COUNT SEED  KIND is dfs, kruskal, braid, cave, randomNN (NN% walls), costs or terrain
  rivals queries MAP COUNT SEED           Random pairs of open cells
  rivals points MAP COUNT SEED            Random open cells
Files of mazes, where MOVES is 4 or 8:
  rivals queue FILE MOVES                 Distances, by a branch-free queue BFS
  rivals routes FILE MOVES                The same, with directions
  rivals dial FILE MOVES                  Costs, by a branch-free bucket queue
One map, where MOVES may also be octile:
  rivals astar MAP QUERIES MOVES          Distances, by the pathfinding crate's A*
  rivals labels MAP QUERIES MOVES         Distances, by hub labels
  rivals walks MAP QUERIES MOVES          The same, with directions
  rivals matrix MAP POINTS MOVES          An .npy of distances, by a search from each point";

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let Some(chunks) = run(&Vec::from_iter(words.iter().map(String::as_str))) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    let mut out = stdout().lock();
    for chunk in chunks {
        out.write_all(&chunk).expect("writable output");
    }
    ExitCode::SUCCESS
}

/// `None` if the words are not a command.
fn run(words: &[&str]) -> Option<output::Chunks> {
    let number = |word: &str| word.parse::<usize>().ok();
    let unit_moves = |word| Moves::named(word).filter(|&moves| moves != Moves::Octile);
    Some(match *words {
        ["mazes", kind, rows, cols, count, seed] => workloads::mazes(
            workloads::Kind::named(kind)?,
            number(rows)?,
            number(cols)?,
            number(count)?,
            seed.parse().ok()?,
        ),
        ["queries", map, count, seed] => workloads::queries(&Grid::read(map), number(count)?, seed.parse().ok()?),
        ["points", map, count, seed] => workloads::points(&Grid::read(map), number(count)?, seed.parse().ok()?),
        ["queue", file, moves] => many_mazes::distances(file, unit_moves(moves)?, queue::distance),
        ["routes", file, moves] => many_mazes::routes(file, unit_moves(moves)?),
        ["dial", file, moves] => many_mazes::distances(file, unit_moves(moves)?, buckets::cost),
        ["astar", map, queries, moves] => one_map::astar(&Grid::read(map), queries, Moves::named(moves)?),
        ["labels", map, queries, moves] => one_map::hub_distances(&Grid::read(map), queries, Moves::named(moves)?),
        ["walks", map, queries, moves] => one_map::hub_walks(&Grid::read(map), queries, Moves::named(moves)?),
        ["matrix", map, points, moves] => one_map::matrix(&Grid::read(map), points, Moves::named(moves)?),
        _ => return None,
    })
}
