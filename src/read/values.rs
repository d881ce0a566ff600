//! What numbers stand for, as cells and as coordinates.

use super::legend::Cell;
use super::{Cause, ReadOptions};
use crate::grid::{Expected, Point};

/// The meaning of each value of a numeric grid. 1 is open and 0 is wall, unless the user turns them round.
#[derive(Clone)]
pub(super) struct Values {
    /// The first entry for a value counts.
    cells: Vec<(f64, Cell)>,
    /// Whether the user has said which value is open, as a grid with marks needs.
    pub is_stated: bool,
}

impl Values {
    pub fn new(options: &ReadOptions) -> Self {
        let marks = options.marks().into_iter().zip([Cell::Source, Cell::Target]);
        let mut cells: Vec<_> = marks.filter_map(|(mark, cell)| Some((mark?.to_digit(10)?.into(), cell))).collect();
        cells.extend(options.wall.values().map(|value| (value, Cell::Wall)));
        cells.extend(options.open.values().map(|value| (value, Cell::Floor)));
        let turned = cells.contains(&(0.0, Cell::Floor)) || cells.contains(&(1.0, Cell::Wall));
        let [open, wall] = if turned { [0.0, 1.0] } else { [1.0, 0.0] };
        cells.extend([(open, Cell::Floor), (wall, Cell::Wall)]);
        Self { cells, is_stated: options.names_zero_or_one() || options.open.values().next().is_some() }
    }

    pub fn find(&self, value: f64) -> Option<Cell> {
        // An array of single precision holds only the nearest value to the one that was named.
        let is_named =
            |named: f64| named == value || f64::from(named as f32) == value || named.is_nan() && value.is_nan();
        self.cells.iter().find(|(named, _)| is_named(*named)).map(|&(_, cell)| cell)
    }

    pub fn get(&self, value: f64) -> Result<Cell, Cause> {
        match self.find(value) {
            Some(Cell::Source | Cell::Target) if !self.is_stated => Err(Cause::WhichIsOpen),
            Some(cell) => Ok(cell),
            None => Err(Cause::UnknownValue(value.to_string())),
        }
    }

    /// The first value that means `cell`, if it is a whole number up to `largest`.
    pub fn usual(&self, cell: Cell, largest: u8) -> Option<u8> {
        self.cells.iter().map(|&(value, _)| (value as u8).min(largest)).find(|&byte| self.get(byte.into()) == Ok(cell))
    }
}

/// A number as programs and spreadsheets write it: `1`, `1.0e+00`, `1,0` or `TRUE`.
pub(super) fn parse_number(word: &[u8]) -> Option<f64> {
    match word {
        [digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        _ if let Some(truth) = parse_truth(word) => Some(truth.into()),
        _ => {
            let mut copy = [0; 64];
            let copy = copy.get_mut(..word.len())?;
            copy.iter_mut().zip(word).for_each(|(to, &from)| *to = if from == b',' { b'.' } else { from });
            str::from_utf8(copy).ok()?.parse().ok()
        }
    }
}

pub(super) fn parse_truth(word: &[u8]) -> Option<bool> {
    [false, true].into_iter().find(|&truth| word.eq_ignore_ascii_case(if truth { b"true" } else { b"false" }))
}

/// The point at a row and column, or nothing for `-1,-1`.
pub(super) fn point(row: f64, col: f64) -> Result<Option<Point>, Cause> {
    let whole = |number: f64| (f64::from(number as u32) == number).then_some(number as u32).ok_or(Cause::NotAPoint);
    if (row, col) == (-1.0, -1.0) { Ok(None) } else { Ok(Some(Point::new(whole(row)?, whole(col)?))) }
}

/// Replaces `points` with those of `[0,1]`, `(0, 1)` or `[[0,1],[2,3]]`, if it holds any.
pub(super) fn parse_points(text: &[u8], points: &mut Vec<Point>) -> Result<(), Cause> {
    let marked = points.len();
    for pair in text.split(|byte| b"[]()\"".contains(byte)) {
        let words = pair.split(|&byte| byte == b',' || byte.is_ascii_whitespace()).filter(|word| !word.is_empty());
        let mut numbers = words.map(parse_number);
        match [numbers.next(), numbers.next(), numbers.next()] {
            [None, ..] => {}
            [Some(Some(row)), Some(Some(col)), None] => points.extend(point(row, col)?),
            _ => return Err(Cause::NotAPoint),
        }
    }
    if points.len() > marked {
        points.drain(..marked);
    }
    Ok(())
}

/// The distance that a field states, or nothing if it holds one of the usual words for no value.
pub(super) fn parse_distance(field: &[u8]) -> Result<Option<Expected>, Cause> {
    let text = String::from_utf8_lossy(field);
    let text = text.trim_matches('"').trim();
    if let Ok(stated) = text.parse() {
        return Ok(Some(stated));
    } else if ["", "null", "none", "nan", "na", "n/a"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return Ok(None);
    }
    let wrong = |()| Cause::other(format_args!("the distance is {text:?}; give a number, or -1 for no path"));
    text.replace(',', ".").parse().map(Some).map_err(wrong)
}
