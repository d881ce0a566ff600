use std::ops::Range;

/// The most mazes in one run. A contact sheet of this many is already thousands of pixels on a side.
const MAX_COUNT: u64 = 400;

/// Reads `N`, `A..B` or `A..=B`. `A` may be left out.
pub(super) fn parse(text: &str) -> Result<Range<u64>, String> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let range = || {
        let Some((first, end)) = text.split_once("..") else {
            return Some(number(text)?..number(text)?.checked_add(1)?);
        };
        let first = if first.is_empty() { 0 } else { number(first)? };
        Some(first..end.strip_prefix('=').map_or_else(|| number(end), |last| number(last)?.checked_add(1))?)
    };
    match range() {
        None => Err("give an id, counted from 0, or a range such as 0..36".into()),
        Some(ids) if ids.is_empty() => Err("the range is empty; its end is left out, so 0..36 is 0 to 35".into()),
        Some(ids) if ids.end - ids.start > MAX_COUNT => Err(format!("give at most {MAX_COUNT} ids at a time")),
        Some(ids) => Ok(ids),
    }
}
