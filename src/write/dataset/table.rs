//! JSON Lines and CSV, with a maze on each line. A point or a plane is a JSON array in both.

use std::io::Write;
use std::ops::Range;

use crate::dataset::{Columns, Item, Sample, Schema, Values};
use crate::grid::Point;
use crate::write::number::{push_distance, push_each, push_number};
use crate::write::text_field::Quoter;

pub(super) fn csv_header(schema: &Schema) -> Vec<u8> {
    let names: Vec<_> = Columns::new(schema, 0).arrays().map(|array| array.name).collect();
    (names.join(",") + "\n").into_bytes()
}

pub(super) fn encode_csv<'a>(
    schema: &Schema,
    samples: impl Iterator<Item = &'a Sample>,
    columns: &Columns,
    [out]: &mut [Vec<u8>; 1],
) {
    let (arrays, mut quoter): (Vec<_>, _) = (columns.arrays().collect(), Quoter::default());
    for line in lines(samples) {
        for array in &arrays {
            match (array.name, array.values, array.item) {
                ("grid", ..) => push_drawing(out, &columns.grid[line.cells.clone()], line.cols),
                ("distance", ..) => push_distance(out, line.sample.distance, schema.moves.is_octile()),
                ("target", ..) if line.sample.maze.targets.len() > 1 => {
                    out.push(b'"');
                    push_points(out, &line.sample.maze.targets);
                    out.push(b'"');
                }
                (_, Values::Text(texts), _) => quoter.push(out, texts.get(line.index)),
                (_, values, Item::Single) => line.push_numbers(out, values, Item::Single),
                (_, values, item) => {
                    out.push(b'"');
                    line.push_numbers(out, values, item);
                    out.push(b'"');
                }
            }
            out.push(b',');
        }
        replace_last(out, b"\n");
    }
}

pub(super) fn encode_json<'a>(
    schema: &Schema,
    samples: impl Iterator<Item = &'a Sample>,
    columns: &Columns,
    [out]: &mut [Vec<u8>; 1],
) {
    let arrays: Vec<_> = columns.arrays().map(|array| (format!("\"{}\":", array.name), array)).collect();
    for line in lines(samples) {
        out.push(b'{');
        for (key, array) in arrays.iter().filter(|(_, array)| array.name != "name" || !line.sample.name.is_empty()) {
            out.extend_from_slice(key.as_bytes());
            match (array.name, array.values) {
                ("distance", _) => push_distance(out, line.sample.distance, schema.moves.is_octile()),
                ("target", _) if line.sample.maze.targets.len() > 1 => push_points(out, &line.sample.maze.targets),
                (_, Values::Text(texts)) => {
                    let text = String::from_utf8_lossy(texts.get(line.index));
                    serde_json::to_writer(&mut *out, &text).expect("a Vec takes any bytes");
                }
                (_, values) => line.push_numbers(out, values, array.item),
            }
            out.push(b',');
        }
        replace_last(out, b"}\n");
    }
}

/// Where one maze is in the columns.
struct Line<'a> {
    sample: &'a Sample,
    index: usize,
    cells: Range<usize>,
    cols: usize,
}

fn lines<'a>(samples: impl Iterator<Item = &'a Sample>) -> impl Iterator<Item = Line<'a>> {
    samples.enumerate().scan(0, |end, (index, sample)| {
        let start = std::mem::replace(end, *end + sample.maze.grid.area());
        Some(Line { sample, index, cells: start..*end, cols: sample.maze.grid.cols() as usize })
    })
}

impl Line<'_> {
    fn push_numbers(&self, out: &mut Vec<u8>, values: Values, item: Item) {
        let (range, cols, depth) = match item {
            Item::Single => (self.index..self.index + 1, 1, 0),
            Item::Point => (2 * self.index..2 * self.index + 2, 2, 1),
            Item::Plane(_) => (self.cells.clone(), self.cols, 2),
        };
        out.extend_from_slice(&b"[["[..depth]);
        match values {
            Values::U8(values) if values[range.clone()].iter().fold(0, |all, value| all | value) < 8 => {
                push_digit_rows(out, &values[range], cols);
            }
            Values::U8(values) => push_rows(out, &values[range], cols, push_integers),
            Values::I32(values) => push_rows(out, &values[range], cols, push_integers),
            Values::F64(values) => push_rows(out, &values[range], cols, push_floats),
            Values::Text(_) => unreachable!("each format quotes text in its own way"),
        }
        out.truncate(out.len() - ROW_BREAK.len());
        out.extend_from_slice(&b"]]"[..depth]);
    }
}

const ROW_BREAK: &[u8; 3] = b"],[";

/// Appends each row, and a break after it. `push_row` leaves a comma after every number.
fn push_rows<T>(out: &mut Vec<u8>, values: &[T], cols: usize, push_row: impl Fn(&mut Vec<u8>, &[T])) {
    for row in values.chunks_exact(cols) {
        push_row(out, row);
        replace_last(out, ROW_BREAK);
    }
}

/// As [`push_rows`], for numbers of one digit. Every place is known ahead, so they go sixteen at a time.
fn push_digit_rows(out: &mut Vec<u8>, digits: &[u8], cols: usize) {
    const BLOCK: usize = 16;
    let (start, pitch) = (out.len(), 2 * cols - 1 + ROW_BREAK.len());
    let with_comma = |digit: u8| (u16::from(digit) + u16::from_le_bytes(*b"0,")).to_le_bytes();
    out.resize(start + digits.len() / cols * pitch, 0);
    for (row, text) in digits.chunks_exact(cols).zip(out[start..].chunks_exact_mut(pitch)) {
        let pairs = text.as_chunks_mut().0;
        if let Some(last) = cols.checked_sub(BLOCK) {
            for at in (0..cols).step_by(BLOCK).map(|at| at.min(last)) {
                let block: &[u8; BLOCK] = row[at..].first_chunk().expect("a whole block");
                let mut wide = [[0; 2]; BLOCK];
                for (pair, &digit) in wide.iter_mut().zip(block) {
                    *pair = with_comma(digit);
                }
                *pairs[at..].first_chunk_mut().expect("a whole block") = wide;
            }
        } else {
            pairs.iter_mut().zip(row).for_each(|(pair, &digit)| *pair = with_comma(digit));
        }
        *text.last_chunk_mut().expect("a row ends in a break") = *ROW_BREAK;
    }
}

/// A list of points, for the several targets that the columns have no room for.
fn push_points(out: &mut Vec<u8>, points: &[Point]) {
    out.extend_from_slice(b"[[");
    for point in points {
        push_rows(out, &[point.row, point.col].map(u32::cast_signed), 2, push_integers);
    }
    out.truncate(out.len() - ROW_BREAK.len());
    out.extend_from_slice(b"]]");
}

fn push_integers<T: Copy + Into<i32>>(out: &mut Vec<u8>, numbers: &[T]) {
    push_each(out, numbers, |digits, &number| {
        digits.push(*b"-", usize::from(number.into() < 0));
        digits.number(number.into().unsigned_abs().into());
        digits.push(*b",", 1);
    });
}

/// Each in the fewest digits that give it back.
fn push_floats(out: &mut Vec<u8>, numbers: &[f64]) {
    for &number in numbers {
        if number.is_infinite() {
            // JSON has no word for it, and parsers round this to it.
            out.extend_from_slice(b"1e999");
        } else if f64::from(number as i32) == number {
            out.extend((number < 0.0).then_some(b'-'));
            push_number(out, number.abs() as u64);
        } else {
            serde_json::to_writer(out.by_ref(), &number).expect("a Vec takes any bytes");
        }
        out.push(b',');
    }
}

/// Rows of `.` and `#`, joined by `/`.
fn push_drawing(out: &mut Vec<u8>, cells: &[u8], cols: usize) {
    let start = out.len();
    for row in cells.chunks_exact(cols) {
        out.extend_from_slice(row);
        out.push(2);
    }
    out.pop();
    out[start..].iter_mut().for_each(|cell| *cell = if *cell == 0 { b'#' } else { *cell + (b'.' - 1) });
}

fn replace_last(out: &mut Vec<u8>, with: &[u8]) {
    out.pop();
    out.extend_from_slice(with);
}
