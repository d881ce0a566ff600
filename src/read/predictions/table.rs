//! Predictions as rows of an id, and directions or a path.

use std::io::{BufRead, Read};

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::path::whole_number;
use super::{Form, Writer};
use crate::error::{Cause, Error, Place, Problem};

const NO_PREDICTION: &str = "expected directions or path, beside an id";

pub(super) fn read_csv(bytes: impl Read, head: &[u8], writer: &mut Writer) -> Result<(), Error> {
    let delimiter = head.iter().copied().find(|byte| b",;\t\n".contains(byte)).filter(|&byte| byte != b'\n');
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter.unwrap_or(b',')).flexible(true).from_reader(bytes);
    let name = writer.name().to_owned();
    let header = reader.byte_headers().map_err(|error| Error::unusable(&name, error.to_string()))?.clone();
    let column =
        |wanted: &str| header.iter().position(|name| name.trim_ascii().eq_ignore_ascii_case(wanted.as_bytes()));
    let (id, directions, path) = (column("id"), column("directions"), column("path"));
    if directions.or(path).is_none() {
        return Err(problem(&name, 1, 1, format_args!("{NO_PREDICTION}, in the header")));
    }
    let mut row = csv::ByteRecord::new();
    while reader.read_byte_record(&mut row).map_err(|error| Error::unusable(&name, error.to_string()))? {
        let line = row.position().map_or(0, csv::Position::line);
        if id.is_some() && row.iter().all(|field| field.trim_ascii().is_empty()) {
            continue;
        }
        if row.len() != header.len() {
            let (found, expected) = (row.len(), header.len());
            let cause = format!("this row has {found} fields, but the header has {expected}; put a path in quotes");
            return Err(problem(&name, line, 1, cause));
        }
        let id = id.map(|column| parse_id(&row[column], &name, line)).transpose()?;
        let (form, text) = choose(directions.map(|column| &row[column]), path.map(|column| &row[column]));
        writer.push(id, form, text)?;
    }
    Ok(())
}

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow, alias = "ID", alias = "Id")]
    id: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "even_if_null", alias = "DIRECTIONS", alias = "Directions")]
    directions: Option<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "even_if_null", alias = "PATH", alias = "Path")]
    path: Option<&'a RawValue>,
}

fn even_if_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(value).map(Some)
}

pub(super) fn read_json_lines(mut bytes: impl BufRead, writer: &mut Writer) -> Result<(), Error> {
    let (name, mut text, mut strings) = (writer.name().to_owned(), Vec::new(), [const { String::new() }; 3]);
    for number in 1.. {
        text.clear();
        if bytes.read_until(b'\n', &mut text).map_err(Error::io(&name))? == 0 {
            break;
        }
        if text.trim_ascii().is_empty() {
            continue;
        }
        let line: Line = serde_json::from_slice(text.trim_ascii_end()).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
            problem(&name, number, error.column(), format_args!("{cause}; write one JSON object on each line"))
        })?;
        if line.directions.or(line.path).is_none() {
            return Err(problem(&name, number, 1, NO_PREDICTION));
        }
        let [id, directions, path] = &mut strings;
        let id = line.id.map(|value| parse_id(text_of(value, id), &name, number)).transpose()?;
        let (form, text) = choose(
            line.directions.map(|value| text_of(value, directions)),
            line.path.map(|value| text_of(value, path)),
        );
        writer.push(id, form, text)?;
    }
    Ok(())
}

/// A value as a CSV field would hold it: a string's content, nothing for null, and anything else as it stands.
fn text_of<'a>(value: &'a RawValue, string: &'a mut String) -> &'a [u8] {
    let (json, mut parser) = (value.get(), serde_json::Deserializer::from_str(value.get()));
    match json {
        "null" => b"",
        _ if json.starts_with('"') && String::deserialize_in_place(&mut parser, string).is_ok() => string.as_bytes(),
        _ => json.as_bytes(),
    }
}

/// The directions, unless they are empty and there is a path too.
fn choose<'a>(directions: Option<&'a [u8]>, path: Option<&'a [u8]>) -> (Form, &'a [u8]) {
    match (directions.map(<[u8]>::trim_ascii), path) {
        (None | Some([] | b"[]"), Some(path @ [_, ..])) | (None, Some(path)) => (Form::Path, path),
        _ => (Form::Directions, directions.unwrap_or_default()),
    }
}

fn parse_id(text: &[u8], name: &str, line: u64) -> Result<u64, Error> {
    whole_number(text.trim_ascii()).and_then(|id| u64::try_from(id).ok()).ok_or_else(|| {
        let found = String::from_utf8_lossy(&text[..text.len().min(40)]);
        problem(name, line, 1, format_args!("{found:?} is not an id; give the number of the maze, from 0"))
    })
}

fn problem(name: &str, line: u64, column: usize, cause: impl ToString) -> Error {
    Problem { place: Place::Text { name: name.into(), line, column }, cause: Cause::other(cause.to_string()) }.into()
}
