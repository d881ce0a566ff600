//! Mazes that are pasted from source code or a console, in any language.
//!
//! `parser` makes a `tree` of the text, `shape` tells what each value there is, and `find` looks for the grids and the
//! ends. `change` spots code that alters a grid, and `detect` tells such a text from all others.

mod change;
mod detect;
mod find;
mod parser;
mod shape;
mod tree;

use std::io;

pub(super) use self::detect::is_literal;
use self::find::{Finding, Found, Rank};
use self::shape::{Row, Rows, is_number};
use super::blocks;
use super::fault::{Fault, refusal, unusable};
use super::format::Format;
use super::hints;
use super::legend::{Counts, Legend};
use super::options::ReadOptions;
use super::pack::{Draft, GridBuilder, StridedPacker};
use super::source::Chunks;
use super::table::Key;
use super::text::Drawing;
use super::values::{is_decimal, parse_prefixed};
use crate::error::{Cause, Setting, message};
use crate::grid::Point;
use crate::simd::InstructionSet;

/// The whole text is taken apart at once, which needs about twenty times its size.
const MAX_BYTES: usize = 8 << 20;

pub(super) struct Literal {
    mazes: Vec<Listed>,
    legend: Legend,
    /// For rows of characters that are a drawing, or side bits.
    drawing: Option<Drawing>,
    has_whole_costs: bool,
    /// Whether the user has given the source and the target, so that the text's own are not needed.
    are_ends_given: [bool; 2],
    set: InstructionSet,
}

/// A grid, and the assignments that go with it.
struct Listed {
    start: usize,
    rows: Rows,
    ends: Vec<Finding>,
}

impl Literal {
    pub fn open(chunks: &mut Chunks, options: &ReadOptions) -> io::Result<Self> {
        let text = chunks.peek(MAX_BYTES + 1)?;
        if text.len() > MAX_BYTES {
            return Err(unusable("a literal is at most 8 MiB; save the grid as JSON, CSV or .npy"));
        }
        let too_deep = || unusable(format_args!("brackets are nested more than {} deep", parser::MAX_DEPTH));
        let found = find::find(text, &parser::parse(text).ok_or_else(too_deep)?);
        let rank = found.iter().filter_map(|found| found.what.rank()).max();
        if let Some(cause) = (rank == Some(Rank::Pairs)).then(|| hints::wall_list_in(text)).flatten() {
            return Err(unusable(cause));
        }
        let mazes = list(found.into_iter().filter(|found| found.what.rank().is_none_or(|own| Some(own) == rank)));
        let first = mazes.first().ok_or_else(|| unusable("no brackets hold rows of cells"))?;
        let has_decimals =
            |row: &Row| matches!(row, Row::Cells { cells, .. } if cells.iter().any(|cell| is_decimal(cell.of(text))));
        let are_strings = first.rows.iter().flatten().all(|row| matches!(row, Row::Characters(_)));
        let (legend, counts) = legend(text, &mazes, options);
        let literal = Self {
            legend,
            drawing: (are_strings && Drawing::is_allowed(options)).then(|| Drawing::for_values(&counts, options)),
            has_whole_costs: !first.rows.iter().flatten().any(has_decimals),
            mazes,
            are_ends_given: [options.source, options.target].map(|given| given.is_some()),
            set: options.instruction_set,
        };
        if are_strings && options.cell.is_none() && options.costs.is_none() {
            blocks::refuse_doubled(&literal, text).map_err(refusal)?;
        }
        Ok(literal)
    }

    fn read_grid(&self, text: &[u8], maze: &Listed, draft: &mut Draft) -> Result<(), Fault> {
        let rows = maze.rows.as_ref().map_err(Fault::clone)?;
        let line = |row: &Row| if let Row::Characters(row) = row { Some(row.of(text)) } else { None };
        if let Some(drawing) = &self.drawing
            && let Some(lines) = rows.iter().map(line).collect::<Option<Vec<_>>>().map(|lines| lines.join(&b'\n'))
            && drawing.takes(&lines)
        {
            return drawing.read_value(&lines, draft).map_err(|cause| cause.at(maze.start));
        }
        let (mut grid, unsplit) = (GridBuilder::new(draft, self.set), StridedPacker::unsplit());
        for row in rows {
            match row {
                Row::Characters(row) => {
                    grid.push_row(&unsplit, &self.legend, row.of(text)).map_err(|cause| cause.at(row.start()))?
                }
                Row::Cells { start, cells } => {
                    for cell in cells {
                        let decimal = parse_prefixed(cell.of(text)).map(|number| number.to_string());
                        grid.push_word(&self.legend, decimal.as_ref().map_or(cell.of(text), String::as_bytes))
                            .map_err(|cause| cause.at(cell.start()))?;
                    }
                    grid.end_row().map_err(|cause| cause.at(*start))?;
                }
            }
        }
        grid.finish().map_err(|cause| cause.at(maze.start))
    }
}

/// Gives each grid its ends, which may come before or after it: a maze is complete when something is assigned again.
fn list(found: impl Iterator<Item = Finding>) -> Vec<Listed> {
    let (mut mazes, mut grid, mut ends) = (Vec::new(), None, Vec::<Finding>::new());
    for finding in found {
        let key = finding.what.key();
        let is_again = key == Key::Grid || ends.iter().any(|end| end.what.key() == key);
        if let Some((start, rows)) = grid.take_if(|_| is_again) {
            mazes.push(Listed { start, rows, ends: std::mem::take(&mut ends) });
        }
        match finding.what {
            Found::Grid(_, rows) => grid = Some((finding.start, rows)),
            _ => {
                ends.retain(|end| end.what.key() != key);
                ends.push(finding);
            }
        }
    }
    match (grid, mazes.last_mut(), ends.first()) {
        (Some((start, rows)), ..) => mazes.push(Listed { start, rows, ends }),
        (None, Some(last), Some(_)) => last.ends.append(&mut ends),
        _ => {}
    }
    mazes
}

/// The end that `found` assigns, if it does. Fails with the place of an assignment that cannot be used.
fn assigned(found: &[Finding], end: Key) -> Result<Option<Vec<Point>>, usize> {
    let axes = end.axes().expect("an end has axes");
    let mine = Vec::from_iter(found.iter().filter(|found| [end, axes[0], axes[1]].contains(&found.what.key())));
    match Vec::from_iter(mine.iter().map(|found| &found.what))[..] {
        [] => Ok(None),
        [Found::Points(_, Some(points))] => Ok(Some(points.clone())),
        [&Found::Coordinate(first, Some(one)), &Found::Coordinate(second, Some(other))] if first != second => {
            Ok(Some(vec![if first == axes[0] { Point::new(one, other) } else { Point::new(other, one) }]))
        }
        _ => Err(mine[mine.len() - 1].start),
    }
}

fn legend(text: &[u8], mazes: &[Listed], options: &ReadOptions) -> (Legend, Counts) {
    let (mut counts, mut has_cells, mut are_numbers) = (Counts::default(), false, true);
    for row in mazes.iter().flat_map(|maze| &maze.rows).flatten() {
        match row {
            Row::Characters(row) => counts.add(row.of(text)),
            Row::Cells { cells, .. } => cells.iter().map(|cell| cell.of(text)).for_each(|cell| {
                let is_number = is_number(cell);
                counts.add(if is_number && cell.len() > 1 {
                    b"1"
                } else if cell.is_empty() {
                    b" "
                } else {
                    cell
                });
                (has_cells, are_numbers) = (true, are_numbers && is_number);
            }),
        }
    }
    let legend = if has_cells && (are_numbers || counts.are_digits(options)) {
        Legend::of_numbers(&counts, options, false)
    } else {
        Legend::choose(&counts, options)
    };
    (legend, counts)
}

impl Format for Literal {
    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        self.mazes.get(self.mazes.partition_point(|maze| maze.start < at)).map_or(bytes.len(), |maze| maze.start)
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let maze = &self.mazes[self.mazes.partition_point(|maze| maze.start < *at)];
        *at += 1;
        self.read_grid(bytes, maze, draft)?;
        let ends = [
            (Key::Source, Setting::Source, &mut draft.sources),
            (Key::Target, Setting::Target, &mut draft.record.maze.targets),
        ];
        for ((end, setting, points), _) in ends.into_iter().zip(self.are_ends_given).filter(|(_, is_given)| !is_given) {
            let unknown = |at| {
                Cause::other(message! { "the {setting} is not assigned one pair of plain numbers; give " (setting) })
                    .at(at)
            };
            if let Some(assigned) = assigned(&maze.ends, end).map_err(unknown)? {
                if maze.rows.iter().flatten().take(1).any(|row| row.counts_from_one(bytes)) {
                    let doubt = message! { "MATLAB and R count cells from 1; give " (setting) ", counted from 0" };
                    return Err(Cause::other(doubt).at(maze.ends[0].start));
                }
                *points = assigned;
            }
        }
        Ok(())
    }

    fn is_numeric(&self) -> bool {
        self.legend.values.is_some()
    }

    fn has_whole_costs(&self) -> bool {
        self.has_whole_costs
    }
}
