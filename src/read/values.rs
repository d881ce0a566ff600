//! Numbers, points and distances, as fields of text write them.

use super::Cause;
use crate::grid::{Expected, Point};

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
