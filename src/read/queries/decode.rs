//! A query as one row of a table.

use std::io;

use super::plain::PlainLayout;
use super::rows::{MapChoice, QueryRows};
use crate::error::Cause;
use crate::grid::{Expected, Point, Position, Query};
use crate::memory::ready_vec;
use crate::read::fault::Fault;
use crate::read::options::{ReadOptions, Units};
use crate::read::points::position;
use crate::read::table::{Columns, Key, Keys, RecordKind, Row, RowReader, Rows, Style, Table, whole};
use crate::simd::InstructionSet;

const COORDINATES: [Key; 4] = [Key::SourceRow, Key::SourceCol, Key::TargetRow, Key::TargetCol];
const ENDS: Keys = Keys::of(&COORDINATES).union(Keys::of(&[Key::Source, Key::Target, Key::Query]));

pub(super) const QUERIES: RecordKind = RecordKind {
    keys: ENDS.union(Keys::of(&[Key::Name, Key::Distance, Key::Map, Key::Maze])),
    is_enough: |keys| keys.has(Key::Query) || keys.has_point(Key::Source) && keys.has_point(Key::Target),
    in_order: &COORDINATES,
    unnamed: Key::Query,
    advice: "name the columns source_row,source_col,target_row,target_col or start_x,start_y,goal_x,goal_y",
};

/// Queries in the frames of their maps.
pub(super) const POSITION_QUERIES: RecordKind = RecordKind {
    in_order: &[Key::SourceCol, Key::SourceRow, Key::TargetCol, Key::TargetRow],
    advice: "in a map's units, name the columns source_x,source_y,target_x,target_y",
    ..QUERIES
};

/// How the queries of one file are written.
pub(super) struct QueryDecoder {
    /// If a row of text is four numbers and nothing else.
    plain: Option<PlainLayout>,
    is_scenario: bool,
    has_positions: bool,
    states_distances: bool,
}

impl QueryDecoder {
    pub fn new(table: &mut Table, options: &ReadOptions) -> io::Result<Self> {
        let plain = || {
            let Rows::Delimited(text) = &table.head.content else { return None };
            let [a, b, c, d] = COORDINATES.map(|key| text.keys.iter().position(|&held| held == Some(key)));
            (text.keys.len() == 4).then_some(PlainLayout { delimiter: text.delimiter, columns: [a?, b?, c?, d?] })
        };
        let has_positions = options.units == Units::Map;
        let is_scenario = matches!(table.style, Style::Scenario { .. });
        Ok(Self {
            plain: plain().filter(|_| !has_positions),
            has_positions,
            is_scenario,
            states_distances: table.style != Style::Scenario { has_lengths: false },
        })
    }

    pub fn read(&self, mut reader: RowReader, set: InstructionSet) -> QueryRows {
        let mut rows = QueryRows::default();
        if let Some(queries) =
            reader.columns().filter(|_| !self.has_positions).and_then(|columns| read_columns(columns, reader.end))
        {
            rows.queries = queries;
        } else {
            let lines = || memchr::memchr_iter(b'\n', reader.text).count() + 1;
            rows.queries = ready_vec(if reader.text.is_empty() { reader.end } else { lines() });
            let mut name = String::new();
            loop {
                if let Some(plain) = &self.plain {
                    reader.at += plain.read(set, &reader.text[reader.at..], &mut rows.queries);
                }
                let Some(read) = reader.read().map(|row| self.read_row(row?, &mut rows)) else { break };
                let named = reader.last_row().push_name(&mut name);
                match read.and_then(|read| named.map(|()| read)) {
                    Ok((query, expected)) => rows.push(query, expected),
                    Err(fault) => rows.push_fault(fault),
                }
                if self.has_positions {
                    let is_valid = rows.queries.last() != Some(&QueryRows::INVALID);
                    let ends = is_valid.then(|| positions(reader.last_row()).ok()).flatten();
                    rows.positions.push(ends.unwrap_or([Position { x: f64::NAN, y: f64::NAN }; 2]));
                }
                rows.name_last(&name);
                name.clear();
            }
        }
        rows.finish();
        rows
    }

    /// Also notes the row's map.
    #[inline]
    fn read_row(&self, row: Row, rows: &mut QueryRows) -> Result<(Query, Option<Expected>), Fault> {
        let query = if self.has_positions {
            positions(row).map(|_| Query { source: Point::default(), target: Point::default() })?
        } else if row.keys().has(Key::Query) && !row.keys().has_point(Key::Source) {
            row.read(Key::Query, |value| match value.numbers().map(|numbers| numbers.map(whole)) {
                Some([Some(a), Some(b), Some(c), Some(d)]) => {
                    Ok(Query { source: Point::new(a, b), target: Point::new(c, d) })
                }
                _ => {
                    Err(Cause::other(format!("the row is {}; give four whole numbers, counted from 0", value.quoted())))
                }
            })?
        } else {
            Query { source: row.point(Key::Source)?, target: row.point(Key::Target)? }
        };
        let expected = row.read(Key::Distance, |value| value.distance())?.filter(|_| self.states_distances);
        let means_no_path =
            |stated: Expected| self.is_scenario && stated.value() == 0.0 && query.source != query.target;
        let choice = self.map_choice(row, rows.maps.last().map(|(last, _)| last))?;
        rows.extend_run(choice, rows.queries.len() + 1);
        Ok((query, expected.map(|stated| if means_no_path(stated) { Expected::NO_PATH } else { stated })))
    }

    /// The row's map. It is nothing if the row names the same file as the `last`, which spares copying its path.
    #[inline]
    fn map_choice(&self, row: Row, last: Option<&MapChoice>) -> Result<Option<MapChoice>, Fault> {
        let path = row.get(Key::Map)?.text();
        if path.trim_ascii().is_empty() {
            let maze = row.keys().has(Key::Maze).then(|| row.whole(Key::Maze)).transpose()?;
            return Ok(Some(maze.map_or(MapChoice::Unstated, MapChoice::Maze)));
        }
        let size = self.is_scenario.then(|| Ok((row.whole(Key::Rows)?, row.whole(Key::Cols)?))).transpose()?;
        let path = String::from_utf8_lossy(path.trim_ascii());
        let is_same = matches!(last, Some(MapChoice::File(last, last_size)) if *last == path && *last_size == size);
        Ok((!is_same).then(|| MapChoice::File(path.into_owned(), size)))
    }
}

fn positions(row: Row) -> Result<[Position; 2], Fault> {
    if !row.keys().has(Key::Query) || row.keys().has_point(Key::Source) {
        return Ok([position(row, Key::Source)?, position(row, Key::Target)?]);
    }
    row.read(Key::Query, |value| match value.numbers() {
        Some([a, b, c, d]) => Ok([Position { x: a, y: b }, Position { x: c, y: d }]),
        None => Err(Cause::other(format!("the row is {}; give x and y of each end", value.quoted()))),
    })
}

/// Reads `count` rows a column at a time, if they are nothing but coordinates and all of those are right.
fn read_columns(columns: &Columns, count: usize) -> Option<Vec<Query>> {
    if columns.keys == Keys::of(&[Key::Query]) {
        let query = |&[a, b, c, d]: &[u32; 4]| Query { source: Point::new(a, b), target: Point::new(c, d) };
        return Some(columns.whole_numbers(Key::Query, 4, count)?.as_chunks().0.iter().map(query).collect());
    }
    let ends = |key| columns.keys.is_within(ENDS).then(|| columns.points(key, count)).flatten();
    Some(
        ends(Key::Source)?.iter().zip(&ends(Key::Target)?).map(|(&source, &target)| Query { source, target }).collect(),
    )
}
