//! A maze as one row of a table.

use super::grids::{GridDecoder, check_size, grid_of, stated_size};
use super::strings::drawn_distance;
use super::tiled;
use crate::error::Cause;
use crate::grid::Point;
use crate::read::fault::Fault;
use crate::read::hints;
use crate::read::json::Cursor;
use crate::read::pack::Draft;
use crate::read::table::{Key, Keys, RecordKind, Row, RowReader, Value, whole};

pub(super) const MAZES: RecordKind = {
    use Key::*;
    RecordKind {
        keys: Keys::of(&[
            Grid, Maze, Rows, Cols, Question, Answer, Source, SourceRow, SourceCol, Target, TargetRow, TargetCol, Name,
            Distance,
        ]),
        is_enough: |keys| keys.has_any(Keys::of(&[Grid, Maze, Question])),
        in_order: &[],
        unnamed: Grid,
        advice: "no column or array is named grid; name them grid, source and target",
    }
};

/// Mazes, and the rules of the prompts that they were written in.
pub(super) const PROMPTS: RecordKind = RecordKind { keys: MAZES.keys.union(Keys::of(&[Key::Rules])), ..MAZES };

/// Reads the mazes of one job.
pub(super) struct TableMazes<'a> {
    pub rows: RowReader<'a>,
    decoder: &'a GridDecoder,
    stack: Option<Stack<'a>>,
    /// The sources and the targets of a binary table, if every row has one and they could be read all at once.
    ends: [Option<Vec<Point>>; 2],
}

/// Grids of one size, which are read with no look at their column.
struct Stack<'a> {
    bytes: &'a [u8],
    grid_bytes: usize,
    size: (u64, u64),
}

impl<'a> TableMazes<'a> {
    pub fn new(rows: RowReader<'a>, decoder: &'a GridDecoder) -> Self {
        let stack = || {
            let grids = rows.columns().filter(|columns| !columns.keys.has(Key::Rows))?.only(Key::Grid)?;
            let (element, bytes, items) = grids.as_table()?;
            let cols = if decoder.packed.is_some() { items } else { grids.inner_length()? };
            let size = (items.checked_div(cols)? as u64, cols as u64);
            (decoder.cells.as_ref()?.element == element).then_some(Stack {
                bytes,
                grid_bytes: items * element.bytes,
                size,
            })
        };
        let ends = [Key::Source, Key::Target].map(|key| rows.columns()?.points(key, rows.end));
        Self { stack: stack(), ends, rows, decoder }
    }

    /// Reads the next maze into `draft`, or gives nothing at the end.
    #[inline(always)]
    pub fn read(&mut self, draft: &mut Draft) -> Option<Result<(), Fault>> {
        let (Some(stack), Some(cells)) = (&self.stack, &self.decoder.cells) else { return self.read_row(draft) };
        let index = self.rows.next_index()?;
        let bytes = &stack.bytes[index * stack.grid_bytes..];
        let read = match &self.decoder.packed {
            Some(packed) => packed.read(bytes, draft),
            None => cells.read(bytes, stack.size, stack.size.1 as usize, draft),
        };
        Some(match (read, self.rows.last_row()) {
            (Err(cause), _) => Err(cause.at(index)),
            (Ok(()), row) if row.keys() == Keys::of(&[Key::Grid]) => Ok(()),
            (Ok(()), row) => read_fields(row, &self.ends, draft),
        })
    }

    #[inline(never)]
    fn read_row(&mut self, draft: &mut Draft) -> Option<Result<(), Fault>> {
        let (decoder, ends, text, mut has_grid) = (self.decoder, &self.ends, self.rows.text, false);
        let row = self.rows.read_with(|key, json| {
            let is_grid = matches!(key, Key::Grid | Key::Maze) && opens_rows(json);
            if is_grid && std::mem::replace(&mut has_grid, true) {
                return Err(Cause::Json("a second grid in one record; keep one".into()).at(json.at));
            }
            if is_grid { decoder.json.read(json, draft).map(|()| true) } else { Ok(false) }
        })?;
        Some(row.and_then(|row| {
            if has_grid {
                check_size(stated_size(row)?, &draft.record.maze.grid).map_err(|cause| cause.at(row.offset()))?;
            } else if let Some(object @ [b'{', ..]) = text.get(row.offset()..)
                && matches!(grid_of(row)?.1, Value::Missing)
                && let Some(read) = read_without_grid(decoder, object, draft)
            {
                read.map_err(|cause| cause.at(row.offset()))?;
            } else if decoder.read(row, draft)? == Key::Question {
                // HRM's `source` says where a maze came from.
                draft.record.expected = drawn_distance(&row.get(Key::Answer)?.text());
                return Ok(());
            }
            read_fields(row, ends, draft)
        }))
    }
}

/// Reads the JSON object that opens `text` and has no grid, or tells what it has instead.
#[cold]
fn read_without_grid(decoder: &GridDecoder, text: &[u8], draft: &mut Draft) -> Option<Result<(), Cause>> {
    let object = &text[Cursor::new(text, 0).value().ok()?];
    tiled::read(decoder, object, draft)
        .or_else(|| hints::flags_in(object).or_else(|| hints::wall_list_in(object)).map(Err))
}

/// Whether a list of rows comes next.
#[inline]
fn opens_rows(json: &mut Cursor) -> bool {
    json.peek() == Some(b'[') && matches!(json.rest()[1..].trim_ascii_start(), [b'[' | b'"', ..])
}

/// Reads all that the row says besides its grid.
#[inline]
fn read_fields(row: Row, [sources, targets]: &[Option<Vec<Point>>; 2], draft: &mut Draft) -> Result<(), Fault> {
    read_ends(row, Key::Source, sources.as_deref(), &mut draft.sources)?;
    read_ends(row, Key::Target, targets.as_deref(), &mut draft.record.maze.targets)?;
    draft.record.expected = row.read(Key::Distance, |value| value.distance())?;
    row.push_name(&mut draft.record.name)
}

/// Ends that the row gives replace any marks in the grid. `-1,-1` is none.
#[inline(always)]
fn read_ends(row: Row, key: Key, column: Option<&[Point]>, points: &mut Vec<Point>) -> Result<(), Fault> {
    if let Some(column) = column {
        points.clear();
        points.push(column[row.offset()]);
    } else if row.keys().has_point(key) {
        let marked = points.len();
        row.each_point(key, |point| {
            if point != [-1.0; 2] {
                let (row, col) = whole(point[0]).zip(whole(point[1])).ok_or(Cause::NotAPoint)?;
                points.push(Point::new(row, col));
            }
            Ok(())
        })?;
        if marked > 0 && points.len() > marked {
            points.drain(..marked);
        }
    } else if let Some(axes) = key.axes().filter(|axes| row.keys().has_any(Keys::of(axes)))
        && axes.iter().any(|&axis| row.get(axis).is_ok_and(|value| !value.is_missing()))
    {
        // Half of an end is a mistake, which this reports.
        row.point(key)?;
    }
    Ok(())
}
