//! A grid as one value of a table: a string, rows of strings or of numbers, or cells beside `rows` and `cols`.

use std::io;

use super::json::{JsonGrids, count_strings};
use super::numbers::NumberGrids;
use super::packed::PackedGrids;
use super::strings::StringGrids;
use crate::error::Cause;
use crate::grid::Grid;
use crate::read::endpoint::Endpoint;
use crate::read::fault::{Fault, unusable};
use crate::read::legend::{Counts, symbols};
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::source::HEAD_BYTES;
use crate::read::table::{Element, Key, List, Row, Rows, Style, Table, Value};
use crate::read::values::is_decimal;

/// The keys under which a row may have its grid, the first that it has counting.
pub(super) const GRID_KEYS: [Key; 4] = [Key::Grid, Key::Maze, Key::Question, Key::Mask];

/// How the grids of one file are written.
pub(in crate::read) struct GridDecoder {
    pub(super) json: JsonGrids,
    /// For the numbers of a binary table.
    pub(super) cells: Option<NumberGrids>,
    pub(super) packed: Option<PackedGrids>,
    /// Whether strings hold a number in each byte, and not characters.
    has_byte_strings: bool,
    /// Whether a smaller grid lies in the top left of its matrix.
    is_padded: bool,
    /// Whether the cells are 0 and 1, so that someone may have meant 0 to be open.
    pub(super) is_numeric: bool,
    pub(super) has_whole_costs: bool,
}

impl GridDecoder {
    /// Chooses the legend from the first rows.
    pub fn new(table: &mut Table, options: &ReadOptions) -> io::Result<Self> {
        let mut rows = table.head.content.reader(&table.head);
        table.head.content.check_decoded()?;
        let element =
            rows.columns().and_then(|columns| GRID_KEYS.iter().find_map(|&key| columns.only(key)?.grid_element()));
        let (mut counts, mut counted, mut has_byte_strings) = (None::<Counts>, 0, false);
        if let Rows::Json(_) = table.head.content {
            count_strings(rows.text, &mut counts);
        } else if element.is_none() {
            while counted < HEAD_BYTES && rows.read().is_some() {
                let Ok((_, grid)) = grid_of(rows.last_row()) else { continue };
                let text = grid.text();
                match text.first() {
                    Some(b'[' | b'"') => count_strings(&grid.json(), &mut counts),
                    Some(_) => counts.get_or_insert_default().add(&text),
                    None => {}
                }
                has_byte_strings |= rows.columns().is_some() && text.iter().any(|&byte| byte < b'\n');
                counted += text.len();
            }
        }
        let has_whole_costs =
            options.costs.is_none() || element.map_or_else(|| !has_decimals(table), Element::is_whole);
        let is_numeric = has_byte_strings || counts.as_ref().is_none_or(|counts| counts.are_digits(options));
        let (options, packed) = match &table.style {
            Style::Tokens => (&token_options(options), None),
            Style::Records(dtype) => (options, Some(PackedGrids::new(dtype, options)?)),
            _ => (options, None),
        };
        let packed_costs = packed.as_ref().and_then(|packed| packed.costs.as_ref());
        let has_whole_costs = packed_costs.map_or(has_whole_costs, |costs| costs.element.is_whole());
        if has_byte_strings && !(table.keys.has(Key::Rows) && table.keys.has(Key::Cols)) {
            return Err(unusable("grids of bytes need the columns rows and cols"));
        }
        Ok(Self {
            json: JsonGrids::new(&counts.unwrap_or_default(), options),
            cells: element
                .or(has_byte_strings.then_some(Element::BYTE))
                .map(|element| NumberGrids::new(element, options)),
            has_byte_strings,
            has_whole_costs,
            is_padded: matches!(table.style, Style::Arrays | Style::Tokens),
            is_numeric: is_numeric && packed.is_none() && table.style != Style::Tokens,
            packed,
        })
    }

    /// Reads the grid of `row` with any marks in it, and returns the key that it was under.
    #[inline]
    pub fn read(&self, row: Row, draft: &mut Draft) -> Result<Key, Fault> {
        let ((key, grid), size) = (grid_of(row)?, stated_size(row)?);
        let read = match grid {
            Value::Missing => Err(Cause::other("no grid; give one under the key `grid`")),
            Value::Text(text) if key == Key::Question => self.json.strings.read_square(text, draft),
            Value::Text(bytes) if let Some(cells) = self.cells.as_ref().filter(|_| self.has_byte_strings) => {
                shape(size, bytes.len()).and_then(|size| cells.read(bytes, size, size.1 as usize, draft))
            }
            Value::List(list) if let Some(read) = self.read_list(list, size, draft) => read,
            Value::Text(text) if !is_json(text) => self.read_string(text, size, draft),
            _ => self.read_json(&grid.json(), size, draft),
        };
        // A mask may be larger than its maze.
        read.and_then(|()| check_size(size.filter(|_| key != Key::Mask), &draft.record.maze.grid))
            .map(|()| key)
            .map_err(|cause| row.fault(key, cause))
    }

    /// Reads a list as it lies in its column. Gives nothing for an uneven one, whose fault is told as for JSON.
    #[inline]
    fn read_list(&self, list: List, size: Option<(u64, u64)>, draft: &mut Draft) -> Option<Result<(), Cause>> {
        if let Some(Value::Text(_)) = list.iter().next() {
            let rows = list.iter().map(|row| if let Value::Text(row) = row { row } else { &[] });
            return Some(self.json.strings.read_rows(rows, draft));
        }
        let (items, cols) = list.flattened().map_or((list, None), |(items, cols)| (items, Some(cols)));
        let (cells, (element, bytes)) = self.cells.as_ref().zip(items.numbers())?;
        if let Some(packed) = &self.packed {
            return Some(packed.read(bytes, draft));
        }
        let held = match cols {
            _ if element != cells.element => return None,
            Some(cols) => Ok((list.len as u64, cols as u64)),
            None => shape(size, list.len),
        };
        Some(held.and_then(|held| match size.filter(|_| self.is_padded).unwrap_or(held) {
            (rows, cols) if rows > held.0 || cols > held.1 => {
                Err(Cause::other(format!("rows and cols say {rows}x{cols}, which is more than the grid holds")))
            }
            size => cells.read(bytes, size, held.1 as usize, draft),
        }))
    }

    fn read_string(&self, text: &[u8], size: Option<(u64, u64)>, draft: &mut Draft) -> Result<(), Cause> {
        let strings: &StringGrids = &self.json.strings;
        let text = if strings.legend.get(b' ').is_none() { text.trim_ascii() } else { text };
        match size {
            Some((2.., _)) if memchr::memchr2(b'/', b'\n', text).is_none() => {
                let count = if text.is_ascii() { text.len() } else { symbols(text).count() };
                strings.read_flat(text, shape(size, count)?.1 as usize, draft)
            }
            _ => strings.read(text, draft),
        }
    }

    pub(super) fn read_json(&self, json: &[u8], size: Option<(u64, u64)>, draft: &mut Draft) -> Result<(), Cause> {
        match json.strip_prefix(b"[").map(<[u8]>::trim_ascii_start) {
            Some(items) if !items.contains(&b'"') && items.contains(&b'#') => {
                Err(Cause::other("the strings of this grid have no quotes; save the table as JSON Lines or Parquet"))
            }
            Some(items @ [first, ..]) if !b"[]\"{".contains(first) => {
                let words = items.trim_ascii_end().strip_suffix(b"]").unwrap_or(items).split(|&byte| byte == b',');
                self.json.read_flat(words.clone(), shape(size, words.count())?.1 as usize, draft)
            }
            _ => self.json.read_whole(json, draft),
        }
    }
}

/// Whether the first grid of a table is a list of numbers in text, of which one has a decimal point.
fn has_decimals(table: &Table) -> bool {
    let mut rows = table.head.content.reader(&table.head);
    let grid = rows.read().and_then(|row| grid_of(row.ok()?).ok()).map(|(_, grid)| grid.text()).unwrap_or_default();
    grid.starts_with(b"[") && grid.split(|byte| b"[],".contains(byte) || byte.is_ascii_whitespace()).any(is_decimal)
}

fn is_json(text: &[u8]) -> bool {
    matches!(text, [b'[', ..] | [b'"', .., b'"'])
}

#[inline]
pub(super) fn grid_of(row: Row<'_>) -> Result<(Key, Value<'_>), Fault> {
    for key in GRID_KEYS {
        match row.get(key)? {
            Value::Missing => {}
            grid => return Ok((key, grid)),
        }
    }
    Ok((Key::Grid, Value::Missing))
}

#[inline]
pub(super) fn stated_size(row: Row) -> Result<Option<(u64, u64)>, Fault> {
    if !row.keys().has(Key::Rows) {
        return Ok(None);
    }
    Ok(row.get(Key::Rows)?.whole().zip(row.get(Key::Cols)?.whole()))
}

/// The stated size, if it fits a grid of `count` cells that follow each other with nothing between the rows.
#[inline]
fn shape(size: Option<(u64, u64)>, count: usize) -> Result<(u64, u64), Cause> {
    match size {
        Some((rows, cols)) if rows.checked_mul(cols) == Some(count as u64) => Ok((rows, cols)),
        Some((rows, cols)) => {
            Err(Cause::other(format!("rows and cols say {rows}x{cols}, but the grid has {count} cells")))
        }
        None => Err(Cause::other("the grid is one list of cells; give a list of rows, or add rows and cols")),
    }
}

/// Refuses a stated size that is neither the grid's, nor that of the rooms between its walls.
#[inline]
pub(super) fn check_size(size: Option<(u64, u64)>, grid: &Grid) -> Result<(), Cause> {
    let (found_rows, found_cols) = (u64::from(grid.rows()), u64::from(grid.cols()));
    let rooms = (found_rows % 2 == 1 && found_cols % 2 == 1).then_some((found_rows / 2, found_cols / 2));
    match size {
        Some((rows, cols)) if (rows, cols) != (found_rows, found_cols) && size != rooms => Err(Cause::other(format!(
            "rows and cols say {rows}x{cols}, but the grid is {found_rows}x{found_cols}; correct them, or rename them"
        ))),
        _ => Ok(()),
    }
}

/// What HRM's tokens mean, unless the user says otherwise.
fn token_options(options: &ReadOptions) -> ReadOptions {
    let ReadOptions { open, wall, .. } = ReadOptions::default();
    if (&options.open, &options.wall) != (&open, &wall) {
        return options.clone();
    }
    let [source, target] = ['3', '4'].map(|mark| Some(Endpoint::Mark(mark)));
    ReadOptions { wall: "1".into(), open: "2,5".into(), source, target, ..options.clone() }
}
