//! Which column of a text file of queries is which, and reading rows by that.

use super::fields::{Fields, coordinate, number};
use super::{MapChoice, QueryRows, lines};
use crate::grid::{Expected, Point, Query};
use crate::read::{Cause, Fault};

const DELIMITERS: [u8; 5] = *b",;\t| ";
const ENDS: [&str; 4] = ["source_row", "source_col", "target_row", "target_col"];
/// How many lines of titles and notes may come before the header.
const MAX_TITLE_LINES: usize = 50;
/// The columns in which a scenario states the size of its map.
const SCENARIO_WIDTH: usize = 2;
const SCENARIO_HEIGHT: usize = 3;

/// A column, and what is wrong with the row's field in it.
type WrongField = (usize, String);

#[derive(Clone, Default)]
pub(super) struct Layout {
    pub delimiter: u8,
    /// The columns of [`ENDS`].
    pub ends: [usize; 4],
    pub columns: usize,
    name: Option<usize>,
    distance: Option<usize>,
    map: Option<usize>,
    maze: Option<usize>,
    pub is_scenario: bool,
}

/// Whether a file that starts with `head` is a Moving AI scenario.
pub(super) fn is_scenario(head: &[u8]) -> bool {
    let first_line = lines::first_row(head.trim_ascii_start(), b' ');
    first_line.strip_prefix(b"version").is_some_and(|version| number(version.trim_ascii()).is_some())
}

impl Layout {
    /// The layout of a file that starts with `head`, and where its first row starts.
    pub fn detect(head: &[u8]) -> Result<(Self, usize), String> {
        let lines = lines::rows(head, b',').filter(|(_, line)| !line.trim_ascii().is_empty());
        let mut lines = lines.take(MAX_TITLE_LINES);
        if is_scenario(head) {
            let rows_start = lines.next().map_or(0, |(at, line)| at + line.len());
            let delimiter = if lines.next().is_some_and(|(_, line)| line.contains(&b'\t')) { b'\t' } else { b' ' };
            // Bucket, map, width, height, then x before y for each end, and the length.
            let layout = Self {
                delimiter,
                ends: [5, 4, 7, 6],
                columns: 9,
                map: Some(1),
                distance: Some(8),
                is_scenario: true,
                ..Self::default()
            };
            return Ok((layout, rows_start));
        }
        let (mut splitters, mut before) = (DELIMITERS.map(Fields::new), Vec::new());
        for (at, line) in lines {
            for (fields, delimiter) in splitters.iter_mut().zip(DELIMITERS) {
                fields.split(line);
                if let Some(layout) = Self::from_header(fields, delimiter)? {
                    return Ok((layout, at + line.len()));
                }
                if fields.len() == 4 && fields.iter().all(|field| number(field).is_some()) {
                    let layout = Self { delimiter, ends: [0, 1, 2, 3], columns: 4, ..Self::default() };
                    return Ok((layout, first_row_without_header(fields, &before)?.unwrap_or(at)));
                }
            }
            before.push((at, line));
        }
        Err(no_header())
    }

    fn from_header(fields: &Fields, delimiter: u8) -> Result<Option<Self>, String> {
        let simplify = |field: &[u8]| {
            field
                .iter()
                .filter(|byte| byte.is_ascii_alphanumeric())
                .map(|&byte| char::from(byte.to_ascii_lowercase()))
                .collect()
        };
        // numpy.savetxt starts its header with "# ".
        let names: Vec<String> =
            fields.iter().skip(usize::from(fields.get(0) == b"#" && delimiter == b' ')).map(simplify).collect();
        let find = |wanted: &str| names.iter().position(|name| name == wanted);
        let mut ends = [None; 4];
        for (column, name) in names.iter().enumerate() {
            if let Some(end) = end_named(name)
                && let Some(first) = ends[end].replace(column)
            {
                return Err(format!("the columns {} and {name} both give {}; remove one", names[first], ENDS[end]));
            }
        }
        let [Some(a), Some(b), Some(c), Some(d)] = ends else { return Ok(None) };
        let (name, distance, map, maze) = (find("name"), find("distance"), find("map"), find("maze"));
        Ok(Some(Self {
            delimiter,
            ends: [a, b, c, d],
            columns: names.len(),
            name,
            distance,
            map,
            maze,
            is_scenario: false,
        }))
    }

    /// Whether a row is its four coordinates and nothing else.
    pub fn is_plain(&self) -> bool {
        self.columns == 4
    }

    pub fn names_maps(&self) -> bool {
        self.map.is_some()
    }

    /// Adds the row that `fields` holds, whose line starts at `offset`.
    pub fn read(&self, fields: &Fields, offset: usize, rows: &mut QueryRows) {
        let fault = |(column, cause): WrongField| Cause::other(cause).at(offset + fields.offset(column));
        match self.query(fields, rows).map_err(fault) {
            Ok((query, expected)) => {
                rows.queries.push(query);
                rows.expected.extend(self.distance.map(|_| expected));
            }
            Err(fault) => self.push_fault(fault, rows),
        }
        if let Some(column) = self.name {
            rows.names.items.extend(String::from_utf8_lossy(fields.get(column)).bytes());
            rows.names.close();
        }
    }

    fn push_fault(&self, fault: Fault, rows: &mut QueryRows) {
        rows.push_fault(fault);
        rows.expected.extend(self.distance.map(|_| None));
    }

    /// Also notes the row's map.
    fn query(&self, fields: &Fields, rows: &mut QueryRows) -> Result<(Query, Option<Expected>), WrongField> {
        let (found, columns) = (fields.len(), self.columns);
        if found > columns {
            let cause = format!("this row has {found} fields, but there are {columns} columns; remove the rest");
            return Err((columns, cause));
        }
        let coordinate = |i: usize| whole(fields, self.ends[i], ENDS[i]);
        let end = |i: usize| Ok(Point::new(coordinate(i)?, coordinate(i + 1)?));
        let query = Query { source: end(0)?, target: end(2)? };
        let expected = self.expected(fields, query)?;
        let choice = self.map_choice(fields, rows.maps.last().map(|(last, _)| last))?;
        rows.extend_run(choice, rows.queries.len() + 1);
        Ok((query, expected))
    }

    /// The distance that the row states, if any.
    #[inline]
    fn expected(&self, fields: &Fields, query: Query) -> Result<Option<Expected>, WrongField> {
        let Some(column) = self.distance.filter(|&column| !is_missing(fields.get(column))) else { return Ok(None) };
        let text = String::from_utf8_lossy(fields.get(column));
        let Ok(stated) = text.parse::<Expected>().or_else(|()| text.replace(',', ".").parse()) else {
            return Err((column, format!("the distance is {text:?}; give a number, or -1 for no path")));
        };
        let means_no_path = self.is_scenario && stated.value() == 0.0 && query.source != query.target;
        Ok(Some(if means_no_path { Expected::NO_PATH } else { stated }))
    }

    /// The row's map. It is nothing if the row names the same file as the `last`, which spares copying its path.
    #[inline]
    fn map_choice(&self, fields: &Fields, last: Option<&MapChoice>) -> Result<Option<MapChoice>, WrongField> {
        let Some(column) = self.map.filter(|&column| !fields.get(column).is_empty()) else {
            let maze = self.maze.map(|column| whole(fields, column, "the maze")).transpose()?;
            return Ok(Some(maze.map_or(MapChoice::Unstated, |id| MapChoice::Maze(id.into()))));
        };
        let size = || Ok((whole(fields, SCENARIO_HEIGHT, "the height")?, whole(fields, SCENARIO_WIDTH, "the width")?));
        let (path, size) = (String::from_utf8_lossy(fields.get(column)), self.is_scenario.then(size).transpose()?);
        let is_same = matches!(last, Some(MapChoice::File(last, last_size)) if *last == path && *last_size == size);
        Ok((!is_same).then(|| MapChoice::File(path.into_owned(), size)))
    }
}

/// The whole number in `column`, which messages call `what`.
#[inline]
fn whole(fields: &Fields, column: usize, what: &str) -> Result<u32, WrongField> {
    let field = fields.get(column);
    let cause = || match field {
        [] => format!("{what} is missing; give every column"),
        _ => format!("{what} is {:?}; give a whole number, counted from 0", String::from_utf8_lossy(field)),
    };
    number(field).and_then(coordinate).ok_or_else(|| (column, cause()))
}

/// How spreadsheets, R and numpy write a value that is not there.
fn is_missing(field: &[u8]) -> bool {
    ["", "NA", "N/A", "NaN"].iter().any(|word| field.eq_ignore_ascii_case(word.as_bytes()))
}

/// Which of [`ENDS`] a simplified column name stands for. x is the column.
fn end_named(name: &str) -> Option<usize> {
    let sides = [("source", 0), ("start", 0), ("target", 2), ("goal", 2), ("destination", 2), ("end", 2)];
    let (axis, side) = sides.into_iter().find_map(|(word, side)| Some((name.strip_prefix(word)?, side)))?;
    match axis {
        "row" | "y" => Some(side),
        "col" | "column" | "x" => Some(side + 1),
        _ => None,
    }
}

/// The lines `before` the first good row are titles, unless they hold numbers: then they are rows, and wrong ones.
fn first_row_without_header(fields: &mut Fields, before: &[(usize, &[u8])]) -> Result<Option<usize>, String> {
    for &(at, line) in before {
        fields.split(line);
        let numbers = fields.iter().filter(|field| number(field).is_some()).count();
        let is_all_figures =
            line.iter().any(u8::is_ascii_digit) && !line.iter().any(u8::is_ascii_alphabetic) && !line.starts_with(b"#");
        // A lone number is a count of the rows.
        if (is_all_figures && number(line.trim_ascii()).is_none()) || 2 * numbers >= fields.len().max(2) {
            return Ok(Some(at));
        }
        // Names that we do not know may well put x first.
        if fields.iter().filter(|&field| field != b"#").count() == 4 {
            return Err(no_header());
        }
    }
    Ok(None)
}

fn no_header() -> String {
    format!("no header that says which column is which; name them {} or start_x,start_y,goal_x,goal_y", ENDS.join(","))
}
