//! Rows of [side bits](SideBits): a hex digit for each cell, or numbers that stand apart.

use crate::error::Cause;
use crate::grid::{Grid, Point};
use crate::read::fault::{Fault, offset_in};
use crate::read::pack::Draft;
use crate::read::side_bits::SideBits;
use crate::read::text::lines;
use crate::read::values::{parse_number, parse_prefixed, whole};

/// Reads the rows of `text`, which starts at `start`.
pub(super) fn read(bits: SideBits, text: &[u8], start: usize, draft: &mut Draft) -> Result<(), Fault> {
    let is_split = lines::each(text).any(|line| line.trim_ascii().iter().any(|byte| b" \t,;".contains(byte)));
    // A spreadsheet may quote each field, and add empty rows.
    let is_gap = |byte: &u8| b" \t,;\"".contains(byte);
    let rows_of = |text| lines::each(text).filter(|line| !line.trim_ascii().iter().all(is_gap));
    let words = |line| {
        let line: &[u8] = <[u8]>::trim_ascii(line);
        let words = line.chunk_by(move |one, next| is_split && !is_gap(one) && !is_gap(next));
        words.filter(move |word| !is_gap(&word[0]))
    };
    let place = |word: &[u8]| start + offset_in(text, word);
    let (values, cols, mut rows) = (&mut draft.scratch, rows_of(text).next().map_or(0, |line| words(line).count()), 0);
    values.clear();
    for line in rows_of(text) {
        rows += 1;
        Grid::check_size(rows, cols as u64).map_err(|size| Cause::from(size).at(start))?;
        let before = values.len();
        for word in words(line) {
            let unknown =
                || format!("{:?} is not a number from 0 to 15, or one hex digit", String::from_utf8_lossy(word));
            values.push(value_of(word).ok_or_else(|| Cause::other(unknown()).at(place(word)))?);
        }
        if values.len() - before != cols {
            return Err(Cause::RaggedRow { found: values.len() - before, expected: cols }.at(place(line)));
        }
    }
    if values.is_empty() {
        return Err(Cause::NoCells.at(start));
    }
    let index = |cell: Point| cell.row as usize * cols + cell.col as usize;
    draft.record.maze.grid = bits
        .decode([rows as u32, cols as u32], |cell| values[index(cell)].into())
        .map_err(|(cell, cause)| cause.at(lines::each(text).flat_map(words).nth(index(cell)).map_or(start, place)))?;
    Ok(())
}

fn value_of(word: &[u8]) -> Option<u8> {
    match word {
        [digit] => char::from(*digit).to_digit(16).map(|value| value as u8),
        // `numpy.savetxt` writes whole numbers as floats.
        _ => {
            let value = parse_prefixed(word).map(f64::from).or_else(|| parse_number(word))?;
            whole(value).filter(|&value| value < 16)
        }
    }
}
