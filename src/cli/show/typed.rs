//! A maze typed at a terminal, one question at a time.

use std::io::{self, BufRead, Write};

use crate::cli::options::MoveArgs;
use crate::cli::report;
use crate::grid::MoveKind;
use crate::read::{Cause, Endpoint, ReadOptions};
use crate::{Error, Grid, Maze, Moves, Point, Solver};

/// Asks for the size, the moves unless `--moves` gave them, and the rows.
pub(super) fn ask_for_maze(moves: &MoveArgs, options: &ReadOptions) -> Result<(Maze, Solver), Error> {
    let named = moves.are_named().then(|| moves.rules(Moves::Four).map(Solver::new)).transpose()?;

    report::say("Type a maze, or press Ctrl-D to stop.");
    let rows = ask("Rows", side)?;
    let grid = ask("Columns", |text| Grid::new(rows, side(text)?).map_err(|error| error.to_string()))?;
    let solver = named.map_or_else(|| ask("Moves (4, 8 or octile) [4]", |text| solver_for(text, moves)), Ok)?;

    let mut draft = Draft::new(grid, options);
    let [source_mark, target_mark] = draft.marks;
    report::say(format_args!("Type each row: {source_mark} source, {target_mark} target, . open, # wall."));
    let digits = (rows - 1).to_string().len();
    for row in 0..rows {
        ask(&format!("Row {row:digits$}"), |text| draft.set_row(row, text))?;
    }
    let Draft { grid, sources, targets, .. } = draft;
    let source = settle(&grid, "source", options.source, sources)?[0];
    let targets = settle(&grid, "target", options.target, targets)?;
    Ok((Maze { grid, source, targets }, solver))
}

/// Asks until `accept` takes the answer, and says each time why it did not.
fn ask<T>(question: &str, mut accept: impl FnMut(&str) -> Result<T, String>) -> Result<T, Error> {
    const NAME: &str = "<stdin>";
    loop {
        let _ = write!(io::stderr(), "{question}: ");
        let mut line = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut line).map_err(Error::io(NAME))? == 0 {
            report::say("");
            return Err(Error::unusable(NAME, "the input ended before the maze was complete"));
        }
        match accept(String::from_utf8_lossy(&line).trim()) {
            Ok(answer) => return Ok(answer),
            Err(cause) => report::say(format_args!("  {cause}")),
        }
    }
}

fn side(text: &str) -> Result<u32, String> {
    let cells = text.parse().ok().filter(|cells| (1..=Grid::MAX_SIDE).contains(cells));
    cells.ok_or_else(|| format!("{text:?} is not a size; type a whole number from 1 to {}", Grid::MAX_SIDE))
}

fn solver_for(text: &str, args: &MoveArgs) -> Result<Solver, String> {
    let kind = if text.is_empty() { Ok(MoveKind::Four) } else { text.parse() };
    let kind = kind.map_err(|_| format!("{text:?} is not a move rule; type 4, 8 or octile"))?;
    args.rules(kind.with_default_corners()).map(Solver::new).map_err(|error| error.to_string())
}

/// The cells that an option gives for this `end`, or else those that were marked, or else one that is asked for.
fn settle(grid: &Grid, end: &'static str, given: Option<Endpoint>, marked: Vec<Point>) -> Result<Vec<Point>, Error> {
    let inside = |point: Point| {
        let outside = Cause::Outside { end, point, rows: grid.rows(), cols: grid.cols() };
        if grid.contains(point) { Ok(vec![point]) } else { Err(outside.to_string()) }
    };
    match given.and_then(|given| given.place(grid)).map(inside) {
        Some(Ok(cells)) => return Ok(cells),
        Some(Err(cause)) => report::say(cause),
        None if marked.is_empty() => report::say(format_args!("No {end} was marked.")),
        None => return Ok(marked),
    }
    ask(&format!("The {end} (ROW,COL)"), |text| {
        let point = text.parse::<Endpoint>().ok().and_then(|endpoint| endpoint.place(grid));
        inside(point.ok_or("type ROW,COL counted from 0, or a corner such as top-left")?)
    })
}

/// The rows so far.
struct Draft {
    grid: Grid,
    /// The characters for the source and a target.
    marks: [char; 2],
    sources: Vec<Point>,
    targets: Vec<Point>,
}

impl Draft {
    fn new(grid: Grid, options: &ReadOptions) -> Self {
        let mark = |(given, usual)| if let Some(Endpoint::Mark(mark)) = given { mark } else { usual };
        let marks = [(options.source, 'S'), (options.target, 'T')].map(mark);
        Self { grid, marks, sources: Vec::new(), targets: Vec::new() }
    }

    /// Takes a row, with or without spaces or commas between its cells. A row that is refused changes nothing.
    fn set_row(&mut self, row: u32, text: &str) -> Result<(), String> {
        let cells: Vec<char> = text.chars().filter(|&cell| !cell.is_whitespace() && cell != ',').collect();
        let [source, target] = self.marks;
        let is_known = |cell: &char| [source, target, '.', '#'].iter().any(|known| known.eq_ignore_ascii_case(cell));
        if let Some((col, cell)) = cells.iter().enumerate().find(|(_, cell)| !is_known(cell)) {
            return Err(format!("unknown cell {cell:?} in column {col}; use {source}, {target}, . or #"));
        }
        if cells.len() != self.grid.cols() as usize {
            let found = report::counted(cells.len() as u64, ["cell", "cells"]);
            return Err(format!("this row has {found}, but needs {}; type it again", self.grid.cols()));
        }
        let placed = || (0..).map(|col| Point { row, col }).zip(&cells);
        let marked = |mark: char| placed().filter(move |(_, cell)| cell.eq_ignore_ascii_case(&mark)).map(|(at, _)| at);
        let sources: Vec<Point> = self.sources.iter().copied().chain(marked(source)).collect();
        if let [first, second, ..] = sources[..] {
            return Err(format!("a second source, at {second}; there is one at {first} already"));
        }
        self.sources = sources;
        self.targets.extend(marked(target));
        placed().for_each(|(at, &cell)| self.grid.set_open(at, cell != '#'));
        Ok(())
    }
}
