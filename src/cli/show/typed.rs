//! A maze typed at a terminal, one question at a time.

use std::io::{self, BufRead, Write};

use crate::cli::options::MoveArgs;
use crate::cli::report;
use crate::grid::MoveKind;
use crate::read::{Cause, Cell, Endpoint, ReadOptions, Symbols, typed_row};
use crate::{Error, Grid, Maze, Moves, Point, Solver};

/// Asks for the size, the moves unless `--moves` gave them, and the rows.
pub(super) fn ask_for_maze(moves: &MoveArgs, options: &ReadOptions) -> Result<(Maze, Solver), Error> {
    let named = moves.are_named().then(|| moves.rules(Moves::Four).map(Solver::new)).transpose()?;

    report::say("Type a maze, or press Ctrl-D to stop.");
    let rows = ask("Rows", side)?;
    let grid = ask("Columns", |text| Grid::new(rows, side(text)?).map_err(|error| error.to_string()))?;
    let solver = named.map_or_else(|| ask("Moves (4, 8 or octile) [4]", |text| solver_for(text, moves)), Ok)?;

    let mut typed = TypedRows::new(grid, options);
    let [source_mark, target_mark] = typed.marks;
    let is_named = options.open != Symbols::default() || options.wall != Symbols::default();
    let terrain = if is_named { "and the cells of --open and --wall" } else { ". open, # wall" };
    report::say(format_args!("Type each row: {source_mark} source, {target_mark} target, {terrain}."));
    let digits = (rows - 1).to_string().len();
    for row in 0..rows {
        ask(&format!("Row {row:digits$}"), |text| typed.set_row(row, text))?;
    }
    let TypedRows { grid, sources, targets, .. } = typed;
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
        match accept(String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n'])) {
            Ok(answer) => return Ok(answer),
            Err(cause) => report::say(format_args!("  {cause}")),
        }
    }
}

fn side(text: &str) -> Result<u32, String> {
    let cells = text.trim().parse().ok().filter(|cells| (1..=Grid::MAX_SIDE).contains(cells));
    cells.ok_or_else(|| format!("{text:?} is not a size; type a whole number from 1 to {}", Grid::MAX_SIDE))
}

fn solver_for(text: &str, args: &MoveArgs) -> Result<Solver, String> {
    let kind = if text.trim().is_empty() { Ok(MoveKind::Four) } else { text.trim().parse() };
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
        let point = text.trim().parse::<Endpoint>().ok().and_then(|endpoint| endpoint.place(grid));
        inside(point.ok_or("type ROW,COL counted from 0, or a corner such as top-left")?)
    })
}

/// The rows so far.
struct TypedRows<'a> {
    grid: Grid,
    options: &'a ReadOptions,
    /// The characters for the source and a target.
    marks: [char; 2],
    sources: Vec<Point>,
    targets: Vec<Point>,
}

impl<'a> TypedRows<'a> {
    fn new(grid: Grid, options: &'a ReadOptions) -> Self {
        let mark = |(given, default)| if let Some(Endpoint::Mark(mark)) = given { mark } else { default };
        let marks = [(options.source, 'S'), (options.target, 'T')].map(mark);
        Self { grid, options, marks, sources: Vec::new(), targets: Vec::new() }
    }

    /// Takes a row, with or without spaces or commas between its cells. A row that is refused changes nothing.
    fn set_row(&mut self, row: u32, text: &str) -> Result<(), String> {
        let ([source, target], cols) = (self.marks, self.grid.cols() as usize);
        let unknown = |col, word| format!("unknown cell '{word}' in column {col}; use {source}, {target}, . or #");
        let cells = typed_row(text, cols, self.options).into_iter().zip(0..);
        let cells =
            cells.map(|(cell, col)| cell.map(|cell| (Point { row, col }, cell)).map_err(|word| unknown(col, word)));
        let cells: Vec<(Point, Cell)> = cells.collect::<Result<_, _>>()?;
        if cells.len() != cols {
            let found = report::counted(cells.len() as u64, ["cell", "cells"]);
            return Err(format!("this row has {found}, but needs {cols}; type it again"));
        }
        let marked = cells.iter().filter(|(_, cell)| *cell == Cell::Source).map(|&(point, _)| point);
        if let [first, second, ..] = Vec::from_iter(self.sources.iter().copied().chain(marked))[..] {
            return Err(format!("a second source, at {second}; there is one at {first} already"));
        }
        for (point, cell) in cells {
            self.grid.set_open(point, cell.note(point, &mut self.sources, &mut self.targets));
        }
        Ok(())
    }
}
