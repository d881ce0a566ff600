//! CSV. The `csv` crates quote whatever comes from the user. Numbers never need that, and writing them directly is
//! several times as fast.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type, Int32Type, Int64Type};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::Field;

use super::number::{Digits, is_short_length, push_each};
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
    if push_short_rows(table, out).is_some() {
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

/// The end of a line, padded so that one store writes it, and its length.
type Ending = ([u8; 16], usize);

/// Writes a whole number, a distance and maybe a short word, as the default results are, with no loop over the columns.
/// For any other table it does nothing, and returns nothing.
fn push_short_rows(table: &RecordBatch, out: &mut Vec<u8>) -> Option<()> {
    let [ids, distances, rest @ ..] = table.columns() else { return None };
    if rest.len() > 1 || table.columns().iter().any(|array| array.null_count() > 0) {
        return None;
    }
    let (ids, field) = (ids.as_primitive_opt::<Int64Type>()?.values(), table.schema_ref().field(1));
    let Some(words) = rest.first() else {
        return push_distances(out, ids, field, distances, std::iter::repeat(&ending(b"\n")?));
    };
    let words = words.as_dictionary_opt::<Int8Type>()?;
    let printed = each_printed(words.values(), Syntax::Csv).ok()?;
    let endings = printed.iter().map(|word| ending(&[b",", &word[..], b"\n"].concat())).collect::<Option<Vec<_>>>()?;
    push_distances(out, ids, field, distances, words.keys().values().iter().map(|&key| &endings[key as usize]))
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
) -> Option<()> {
    if let Some(steps) = distances.as_primitive_opt::<Int32Type>() {
        push_lines(out, ids, steps.values(), endings, |line, steps| line.integer(steps.into()));
    } else {
        let lengths = distances.as_primitive_opt::<Float64Type>()?.values();
        let are_short = lengths.iter().fold(true, |all, &length| all & is_short_length(length));
        (Style::of(field) == Style::Distance && are_short).then_some(())?;
        push_lines(out, ids, lengths, endings, |line, length| line.length(length));
    }
    Some(())
}

fn push_lines<'a, T: Copy>(
    out: &mut Vec<u8>,
    ids: &[i64],
    distances: &[T],
    endings: impl Iterator<Item = &'a Ending>,
    push_distance: impl Fn(&mut Digits, T),
) {
    push_each(out, ids.iter().zip(distances).zip(endings), |line, ((&id, &distance), &(ending, length))| {
        line.integer(id);
        line.push(*b",", 1);
        push_distance(line, distance);
        line.push(ending, length);
    });
}
