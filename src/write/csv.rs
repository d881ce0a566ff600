//! CSV. The `csv` crates quote whatever comes from the user. Numbers never need that, and writing them directly is
//! several times as fast.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_schema::Field;

use super::number::{Digits, is_short_length, push_each, push_one};
use super::printer::{Syntax, close, each_printed, printer};
use super::text_field::is_formula;
use crate::error::Error;
use crate::table::{Style, spread_names};

pub(super) fn header(table: &RecordBatch) -> Vec<u8> {
    let names = table.schema_ref().fields().iter().flat_map(|field| {
        let spread = spread_names(field).and_then(|names| serde_json::from_str(names).ok());
        spread.unwrap_or_else(|| vec![field.name().clone()])
    });
    let as_text = |name: String| if is_formula(name.as_bytes()) { format!("'{name}") } else { name };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(names.map(as_text)).expect("a vector takes any bytes");
    writer.into_inner().expect("a vector takes any bytes")
}

pub(super) fn push_rows(table: &RecordBatch, out: &mut Vec<u8>) -> Result<(), Error> {
    if push_plain_results(table, out).is_some() {
        return Ok(());
    }
    let mut columns = Vec::new();
    for (field, array) in table.schema_ref().fields().iter().zip(table.columns()) {
        let spread = array.as_fixed_size_list_opt().filter(|_| spread_names(field).is_some());
        let (values, fields) = spread.map_or((array, 1), |list| (list.values(), list.value_length() as usize));
        columns.push((printer(field, values, Syntax::Csv)?, fields));
    }
    for row in 0..table.num_rows() {
        let start = out.len();
        columns.iter_mut().for_each(|(print, fields)| print(row * *fields..(row + 1) * *fields, out));
        // Readers skip an empty line, so a lone empty field is quoted.
        let is_empty = out.len() <= start + 1;
        close(out, if is_empty { b"\"\"\n" } else { b"\n" });
    }
    Ok(())
}

/// What follows a distance, padded so that one store writes it, and its length.
type Ending = ([u8; 16], usize);

/// Writes a whole number, a distance, and maybe a short word or a text that needs no quotes, as the usual results are,
/// with no loop over the columns. For any other table it does nothing, and returns nothing.
fn push_plain_results(table: &RecordBatch, out: &mut Vec<u8>) -> Option<()> {
    let [ids, distances, rest @ ..] = table.columns() else { return None };
    if table.columns().iter().any(|array| array.null_count() > 0) {
        return None;
    }
    let ids = ids.as_primitive_opt::<Int64Type>()?.values();
    let texts = rest.last().and_then(|last| last.as_string_opt::<i32>());
    let end: &[u8] = match texts {
        Some(texts) => is_alphanumeric(texts.value_data()).then_some(b",")?,
        None => b"\n",
    };
    let field = table.schema_ref().field(1);
    let words = match &rest[..rest.len() - usize::from(texts.is_some())] {
        [] => return push_distances(out, ids, field, distances, std::iter::repeat(&ending(end)?), texts),
        [words] => words.as_dictionary_opt::<Int8Type>()?,
        _ => return None,
    };
    let printed = each_printed(words.values(), Syntax::Csv).ok()?;
    let endings = printed.iter().map(|word| ending(&[b",", &word[..], end].concat())).collect::<Option<Vec<_>>>()?;
    push_distances(out, ids, field, distances, words.keys().values().iter().map(|&key| &endings[key as usize]), texts)
}

fn is_alphanumeric(text: &[u8]) -> bool {
    text.iter().fold(true, |all, byte| all & byte.is_ascii_alphanumeric())
}

fn ending(text: &[u8]) -> Option<Ending> {
    let mut padded = [0; 16];
    padded.get_mut(..text.len())?.copy_from_slice(text);
    Some((padded, text.len()))
}

fn push_distances<'a>(
    out: &mut Vec<u8>,
    ids: &[i64],
    field: &Field,
    distances: &ArrayRef,
    endings: impl Iterator<Item = &'a Ending>,
    texts: Option<&StringArray>,
) -> Option<()> {
    if let Some(steps) = distances.as_primitive_opt::<Int32Type>() {
        push_lines(out, ids, steps.values(), endings, texts, |line, steps| line.integer(steps.into()));
    } else if let Some(costs) = distances.as_primitive_opt::<Int64Type>() {
        push_lines(out, ids, costs.values(), endings, texts, |line, cost| line.integer(cost));
    } else {
        let lengths = distances.as_primitive_opt::<Float64Type>()?.values();
        let are_short = lengths.iter().fold(true, |all, &length| all & is_short_length(length));
        (Style::of(field) == Style::Distance && are_short).then_some(())?;
        push_lines(out, ids, lengths, endings, texts, |line, length| line.length(length));
    }
    Some(())
}

fn push_lines<'a, T: Copy>(
    out: &mut Vec<u8>,
    ids: &[i64],
    distances: &[T],
    endings: impl Iterator<Item = &'a Ending>,
    texts: Option<&StringArray>,
    push_distance: impl Fn(&mut Digits, T) + Copy,
) {
    let rows = ids.iter().zip(distances).zip(endings);
    let Some(texts) = texts else {
        return push_each(out, rows, |line, row| push_numbers(line, row, push_distance));
    };
    for (row, span) in rows.zip(texts.value_offsets().array_windows()) {
        push_one(out, |line| push_numbers(line, row, push_distance));
        push_text(out, texts.value_data(), span.map(|offset| offset as usize));
        out.push(b'\n');
    }
}

#[inline(always)]
fn push_numbers<T: Copy>(
    line: &mut Digits,
    ((&id, &distance), &(ending, length)): ((&i64, &T), &Ending),
    push_distance: impl Fn(&mut Digits, T),
) {
    line.integer(id);
    line.push(*b",", 1);
    push_distance(line, distance);
    line.push(ending, length);
}

/// A short text goes in with one store of fixed size, where any other copy is a call that branches on its length.
#[inline(always)]
fn push_text(out: &mut Vec<u8>, bytes: &[u8], [start, end]: [usize; 2]) {
    let length = out.len() + end - start;
    match bytes[start..].first_chunk::<64>().filter(|chunk| end - start <= chunk.len()) {
        Some(chunk) => out.extend_from_slice(chunk),
        None => out.extend_from_slice(&bytes[start..end]),
    }
    out.truncate(length);
}
