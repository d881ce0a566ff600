//! The values of a column as text, for CSV and for JSON. Types are looked at once for a batch, in making a [`Printer`].
//!
//! A printer puts a comma after every value, so a list is `[`, its items, and a `]` in place of the last comma.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type, Int32Type, Int64Type, UInt8Type};
use arrow_array::{Array, ArrayRef, StringArray, StructArray};
use arrow_buffer::{ArrowNativeType, ScalarBuffer};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field};
use memchr::{memchr, memchr3, memchr3_iter};

use super::number::{Digits, is_short_length, push_each, push_one, push_real};
use super::text_field::{Quoter, is_formula};
use crate::error::{Error, message};
use crate::table::Style;

/// Appends the values of some rows.
pub(super) type Printer = Box<dyn FnMut(Range<usize>, &mut Vec<u8>)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Csv,
    Json,
}

pub(super) fn printer(field: &Field, array: &ArrayRef, syntax: Syntax) -> Result<Printer, Error> {
    any(array, Style::of(field), syntax).map_err(|cause| {
        let name = field.name();
        Error::Usage(message!("the column {name:?} cannot be written as text ({cause}); write Parquet"))
    })
}

/// Puts `end` in place of the comma after the last value, or after the opening bracket if there was no value.
#[inline(always)]
pub(super) fn close(out: &mut Vec<u8>, end: &[u8]) {
    out.pop_if(|last| *last == b',');
    out.extend_from_slice(end);
}

/// `"name":`
pub(super) fn json_key(name: &str) -> String {
    format!("{}:", serde_json::Value::from(name))
}

fn any(array: &ArrayRef, style: Style, syntax: Syntax) -> Result<Printer, ArrowError> {
    let mut print = non_null(array, style, syntax)?;
    let Some(present) = array.logical_nulls().filter(|present| present.null_count() > 0) else { return Ok(print) };
    let null: &[u8] = if syntax == Syntax::Json { b"null," } else { b"," };
    Ok(Box::new(move |rows, out| {
        rows.for_each(|row| if present.is_valid(row) { print(row..row + 1, out) } else { out.extend_from_slice(null) });
    }))
}

fn non_null(array: &ArrayRef, style: Style, syntax: Syntax) -> Result<Printer, ArrowError> {
    use DataType::*;
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let cast_to = |data_type: &DataType| non_null(&cast(array, data_type)?, style, syntax);
    Ok(match array.data_type() {
        UInt8 => digits(array.as_primitive::<UInt8Type>().values(), |text, value| text.number(value.into())),
        Int32 => digits(array.as_primitive::<Int32Type>().values(), |text, value| text.integer(value.into())),
        Int64 => digits(array.as_primitive::<Int64Type>().values(), |text, value| text.integer(value)),
        Int8 | Int16 | UInt16 | UInt32 => cast_to(&Int64)?,
        Float64 => floats(array.as_primitive::<Float64Type>().values(), style, syntax),
        // By way of text, 0.1 stays 0.1.
        Float16 | Float32 => non_null(&cast(&cast(array, &Utf8)?, &Float64)?, style, syntax)?,
        Boolean => {
            let flags = array.as_boolean().values().clone();
            let words = if syntax == Syntax::Json { ["false", "true"] } else { ["0", "1"] };
            each(move |row, out| out.extend_from_slice(words[usize::from(flags.value(row))].as_bytes()))
        }
        Utf8 => texts(array.as_string::<i32>().clone(), style, syntax),
        Dictionary(keys, _) if **keys == Int8 => {
            let dictionary = array.as_dictionary::<Int8Type>();
            let (keys, words) = (dictionary.keys().values().clone(), each_printed(dictionary.values(), syntax)?);
            each(move |row, out| out.extend_from_slice(&words[keys[row] as usize]))
        }
        Dictionary(_, values) => cast_to(values)?,
        nested if nested.is_nested() && syntax == Syntax::Csv => {
            in_quotes(non_null(array, style, Syntax::Json)?, nested)
        }
        List(_) | FixedSizeList(..) => lists(array, style)?,
        LargeList(item) | ListView(item) | LargeListView(item) => cast_to(&List(Arc::clone(item)))?,
        Struct(_) => objects(array.as_struct(), style)?,
        Binary if array.as_binary::<i32>().iter().flatten().flatten().any(is_control) => {
            return Err(ArrowError::CastError("its bytes are not text".into()));
        }
        // Naming any other zone takes a database of them.
        Timestamp(unit, Some(zone)) if &**zone != "+00:00" => cast_to(&Timestamp(*unit, Some("+00:00".into())))?,
        number if number.is_numeric() => non_null(&cast(array, &Utf8)?, Style::Literal, syntax)?,
        _ => cast_to(&Utf8)?,
    })
}

/// Fails on a value that does not fit, such as bytes that are not text. Arrow's default is to make it null.
fn cast(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    cast_with_options(array, data_type, &CastOptions { safe: false, ..CastOptions::default() })
}

/// Each value of `array` as text of its own.
pub(super) fn each_printed(array: &ArrayRef, syntax: Syntax) -> Result<Vec<Vec<u8>>, ArrowError> {
    let mut print = any(array, Style::Plain, syntax)?;
    let printed = |row| {
        let mut text = Vec::new();
        print(row..row + 1, &mut text);
        text.pop();
        text
    };
    Ok((0..array.len()).map(printed).collect())
}

fn each(mut push: impl FnMut(usize, &mut Vec<u8>) + 'static) -> Printer {
    Box::new(move |rows, out| {
        for row in rows {
            push(row, out);
            out.push(b',');
        }
    })
}

fn digits<T: ArrowNativeType>(values: &ScalarBuffer<T>, push: impl Fn(&mut Digits, T) + 'static) -> Printer {
    let values = values.clone();
    Box::new(move |rows, out| {
        let push = |text: &mut Digits, &value: &T| {
            push(text, value);
            text.push(*b",", 1);
        };
        match &values[rows] {
            [only] => push_one(out, |text| push(text, only)),
            several => push_each(out, several, push),
        }
    })
}

/// Each in the fewest digits that give it back, unless it is a distance.
fn floats(values: &ScalarBuffer<f64>, style: Style, syntax: Syntax) -> Printer {
    if style == Style::Distance && values.iter().all(|&value| is_short_length(value)) {
        return digits(values, |text, value| text.length(value));
    }
    let values = values.clone();
    each(move |row, out| match values[row] {
        value if value.is_nan() => out.extend_from_slice(if syntax == Syntax::Json { b"null" } else { b"" }),
        // JSON has no word for infinity, and parsers round this to it.
        value if value.is_infinite() => out.extend_from_slice(&b"-1e999"[usize::from(value > 0.0)..]),
        value if style == Style::Distance && is_short_length(value) => push_one(out, |text| text.length(value)),
        value if style == Style::Distance => write!(out, "{value:.6}").expect("a vector takes any bytes"),
        value if style != Style::Real && f64::from(value as i32) == value => {
            push_one(out, |text| text.integer(value as i64))
        }
        value => push_real(out, value),
    })
}

fn texts(array: StringArray, style: Style, syntax: Syntax) -> Printer {
    let bytes = array.value_data();
    let are_plain = || memchr3(b',', b'"', b'\n', bytes).or_else(|| memchr(b'\r', bytes)).is_none();
    match syntax {
        Syntax::Json if style == Style::Literal => each(move |row, out| out.extend(array.value(row).as_bytes())),
        Syntax::Json if !bytes.iter().fold(false, |any, &byte| any | (byte < b' ') & (byte != b'\n')) => {
            each(move |row, out| push_json_lines(out, array.value(row).as_bytes()))
        }
        Syntax::Json => {
            each(move |row, out| serde_json::to_writer(out, array.value(row)).expect("a vector takes any bytes"))
        }
        Syntax::Csv => {
            let (are_plain, mut quoter) = (are_plain(), Quoter::default());
            let is_number = move |text: &str| {
                matches!(style, Style::Literal | Style::Kept) && text.parse::<f64>().is_ok_and(f64::is_finite)
            };
            each(move |row, out| match array.value(row) {
                text if is_formula(text.as_bytes()) && is_number(text) => out.extend(text.as_bytes()),
                text if is_formula(text.as_bytes()) || !are_plain => quoter.push(out, text.as_bytes()),
                text => out.extend(text.as_bytes()),
            })
        }
    }
}

/// A text with no control character but the line break, as serde_json writes it. That looks at one byte at a time, and
/// prompts have thousands.
fn push_json_lines(out: &mut Vec<u8>, text: &[u8]) {
    let mut done = 0;
    out.push(b'"');
    for special in memchr3_iter(b'"', b'\\', b'\n', text) {
        out.extend_from_slice(&text[done..special]);
        out.extend([b'\\', if text[special] == b'\n' { b'n' } else { text[special] }]);
        done = special + 1;
    }
    out.extend_from_slice(&text[done..]);
    out.push(b'"');
}

/// JSON as a field of CSV.
fn in_quotes(mut print: Printer, mut data_type: &DataType) -> Printer {
    while let DataType::List(item) | DataType::FixedSizeList(item, _) = data_type {
        data_type = item.data_type();
    }
    let (has_quotes, mut json, mut quoter) = (!data_type.is_numeric(), Vec::new(), Quoter::default());
    each(move |row, out| {
        if has_quotes {
            json.clear();
            print(row..row + 1, &mut json);
            quoter.push(out, &json[..json.len() - 1]);
        } else {
            out.push(b'"');
            print(row..row + 1, out);
            close(out, b"\"");
        }
    })
}

fn objects(array: &StructArray, style: Style) -> Result<Printer, ArrowError> {
    let members = array.fields().iter().zip(array.columns());
    let members = members.map(|(field, array)| Ok((json_key(field.name()), any(array, style, Syntax::Json)?)));
    let mut members = members.collect::<Result<Vec<_>, ArrowError>>()?;
    Ok(each(move |row, out| {
        out.push(b'{');
        for (key, print) in &mut members {
            out.extend(key.as_bytes());
            print(row..row + 1, out);
        }
        close(out, b"}");
    }))
}

fn lists(array: &ArrayRef, style: Style) -> Result<Printer, ArrowError> {
    let Some(list) = array.as_fixed_size_list_opt() else {
        let (list, offsets) = (array.as_list::<i32>(), array.as_list::<i32>().offsets().clone());
        return lists_of(list.values(), style, move |row| offsets[row] as usize..offsets[row + 1] as usize);
    };
    let are_unsigned = |numbers: &[i32]| numbers.iter().fold(0, |all, number| all | number) >= 0;
    let (items, length) = (list.values(), list.value_length() as usize);
    match items.as_primitive_opt::<Int32Type>() {
        Some(numbers) if length == 2 && items.null_count() == 0 && are_unsigned(numbers.values()) => {
            Ok(points(numbers.values().clone()))
        }
        _ => lists_of(items, style, move |row| row * length..(row + 1) * length),
    }
}

fn lists_of(
    items: &ArrayRef,
    style: Style,
    span: impl Fn(usize) -> Range<usize> + 'static,
) -> Result<Printer, ArrowError> {
    let bytes =
        items.as_primitive_opt::<UInt8Type>().filter(|bytes| bytes.null_count() == 0).map(|bytes| bytes.values());
    if let Some(cells) = bytes.filter(|bytes| bytes.iter().fold(0, |all, byte| all | byte) < 8).cloned() {
        return Ok(Box::new(move |rows, out| push_digit_lists(out, &cells, rows, &span)));
    }
    let mut print = any(items, style, Syntax::Json)?;
    Ok(each(move |row, out| {
        out.push(b'[');
        print(span(row), out);
        close(out, b"]");
    }))
}

/// The cells of paths are most of their bytes, and are too short to print as two lists each.
fn points(numbers: ScalarBuffer<i32>) -> Printer {
    Box::new(move |rows, out| {
        push_each(out, &numbers.as_chunks().0[rows], |text, &[row, col]| {
            text.push(*b"[", 1);
            text.number(row.cast_unsigned().into());
            text.push(*b",", 1);
            text.number(col.cast_unsigned().into());
            text.push(*b"],", 2);
        });
    })
}

/// Lists of numbers of one digit, such as the rows of a grid. Every place is known ahead, so they go sixteen at a time.
fn push_digit_lists(out: &mut Vec<u8>, digits: &[u8], rows: Range<usize>, span: impl Fn(usize) -> Range<usize>) {
    const BLOCK: usize = 16;
    let text_length = |row| (2 * span(row).len()).max(1) + 2;
    let with_comma = |digit: u8| (u16::from(digit) + u16::from_le_bytes(*b"0,")).to_le_bytes();
    let mut at = out.len();
    out.resize(at + rows.clone().map(text_length).sum::<usize>(), b'[');
    for row in rows {
        let (list, text) = (&digits[span(row)], &mut out[at..][..text_length(row)]);
        let pairs = text[1..].as_chunks_mut().0;
        if let Some(last) = list.len().checked_sub(BLOCK) {
            for start in (0..list.len()).step_by(BLOCK).map(|start| start.min(last)) {
                let block: &[u8; BLOCK] = list[start..].first_chunk().expect("a whole block");
                let mut wide = [[0; 2]; BLOCK];
                wide.iter_mut().zip(block).for_each(|(pair, &digit)| *pair = with_comma(digit));
                *pairs[start..].first_chunk_mut().expect("a whole block") = wide;
            }
        } else {
            pairs.iter_mut().zip(list).for_each(|(pair, &digit)| *pair = with_comma(digit));
        }
        *text.last_chunk_mut().expect("a list has brackets") = *b"],";
        at += text.len();
    }
}
