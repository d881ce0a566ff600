//! A prediction as one row of a table: an id, a sample, and a path in any form.

use std::io::{self, Write};

use super::entry::Form;
use super::store::Writer;
use crate::error::{Cause, Error};
use crate::read::fault::Fault;
use crate::read::json::{Cursor, member};
use crate::read::mazes::GridDecoder;
use crate::read::options::{ReadOptions, Units};
use crate::read::pack::Draft;
use crate::read::source::Job;
use crate::read::table::{Key, Keys, RecordKind, Row, Style, Table, TableContent, Value};

/// The forms in which an empty value claims that there is no path.
const PATHS: Keys = Keys::of(&[Key::Directions, Key::Path, Key::Mask]);
const ARRAYS: [(Key, Form); 3] =
    [(Key::Actions, Form::Actions), (Key::Policies, Form::Policy), (Key::Logits, Form::Classes)];
const FORMS: Keys = PATHS.union(Keys::of(&[Key::Text, Key::Actions, Key::Policies, Key::Logits]));

pub(super) const PREDICTIONS: RecordKind = RecordKind {
    keys: FORMS.union(Keys::of(&[Key::Id, Key::Sample, Key::Rows, Key::Cols])),
    is_enough: |keys| keys.has_any(FORMS),
    in_order: &[],
    unnamed: Key::Mask,
    advice: "expected directions or path, or else text, mask, actions or policies, beside an id",
};

/// How the predictions of one file are written.
pub(super) struct PredictionDecoder {
    masks: GridDecoder,
    /// Whether short paths are filled with `-1,-1`.
    is_padded: bool,
    /// Whether paths are `x,y` in a map's units.
    has_positions: bool,
}

impl PredictionDecoder {
    pub fn new(table: &mut Table, options: &ReadOptions) -> io::Result<Self> {
        let has_positions = options.units == Units::Map;
        let options = ReadOptions { instruction_set: options.instruction_set, ..ReadOptions::default() };
        Ok(Self { masks: GridDecoder::new(table, &options)?, is_padded: table.style == Style::Arrays, has_positions })
    }

    /// Copies the predictions of a job to `writer`. A row that cannot be matched with its maze is an error.
    pub fn copy(job: &Job<TableContent<Self>>, writer: &mut Writer) -> Result<(), Error> {
        let (mut rows, mut draft, mut content) = (job.rows(), Draft::default(), Vec::new());
        while let Some(row) = rows.read() {
            content.clear();
            let read = row.and_then(|row| {
                let (id, form) = (id_of(row)?, job.piece.content.decoder.read(row, &mut draft, &mut content)?);
                writer.contents.has_unused_text |= form != Form::Text && row.keys().has(Key::Text);
                Ok((id, row.get(Key::Sample)?.whole(), form))
            });
            let (id, sample, form) = read.map_err(|fault| job.failure(fault))?;
            writer.push(id, sample, form, &content)?;
        }
        job.check_intact()
    }

    /// The first of directions, a path, a mask, text and an array that is not empty.
    fn read(&self, row: Row, draft: &mut Draft, content: &mut Vec<u8>) -> Result<Form, Fault> {
        if !row.keys().has_any(FORMS) {
            return Err(Cause::other(PREDICTIONS.advice).at(row.offset()));
        }
        let (directions, path) = (row.get(Key::Directions)?.text(), row.get(Key::Path)?);
        if !matches!(directions.trim_ascii(), [] | b"[]") {
            content.extend(&*directions);
            return Ok(Form::Directions);
        } else if !path.is_missing() {
            return Ok(self.read_path(path, content));
        } else if row.get(Key::Mask)?.is_missing() {
            return read_output(row, content);
        }
        draft.clear();
        match self.masks.read(row, draft) {
            Ok(_) => Ok(Form::mask(&draft.record.maze.grid, content)),
            // Scores in place of 0 and 1 spoil every mask, and not just this one.
            Err(Fault { offset, cause: Cause::UnknownValue(value) }) => Err(Cause::other(format!(
                "unknown cell value {value}; a mask is 0 and 1, so compare scores with a threshold first"
            ))
            .at(offset)),
            Err(_) => Ok(Form::Malformed),
        }
    }

    /// Writes a path as the text that the scoring threads parse.
    fn read_path(&self, path: Value, content: &mut Vec<u8>) -> Form {
        if let Value::Text(text) = path
            && !text.contains(&b'{')
        {
            content.extend(text);
            return Form::Path;
        }
        // Named axes come with y first, as the row.
        let (mut unpadded, is_y_first) = (0, self.has_positions && path.text().contains(&b'{'));
        let read = path.each_point(&mut |[row, col]| {
            let [row, col] = if is_y_first { [col, row] } else { [row, col] };
            _ = write!(content, "[{row},{col}]");
            if !self.is_padded || [row, col] != [-1.0; 2] {
                unpadded = content.len();
            }
            Ok(())
        });
        content.truncate(unpadded);
        if read.is_ok() { Form::Path } else { Form::Malformed }
    }
}

/// Reads a row that has no directions, path or mask.
fn read_output(row: Row, content: &mut Vec<u8>) -> Result<Form, Fault> {
    let keys = row.keys();
    // Silence is no claim, so empty text is never taken for an empty path.
    if keys.has(Key::Text) && !keys.has_any(PATHS) {
        let text = row.get(Key::Text)?.text();
        if push_last_message(&text, content).is_none() {
            content.clear();
            content.extend(&*text);
        }
        return Ok(Form::Text);
    }
    for (key, form) in ARRAYS {
        if !row.get(key)?.is_missing() {
            return Ok(form.array(row.get(key)?, content));
        }
    }
    Ok(match () {
        () if keys.has(Key::Directions) => Form::Directions,
        () if keys.has_any(PATHS) => Form::Path,
        () if keys.has(Key::Actions) => Form::Actions.array(Value::Missing, content),
        () => Form::Malformed,
    })
}

/// Appends what the assistant says last, if `text` is a JSON list of chat messages. One with no role is its own.
fn push_last_message(text: &[u8], out: &mut Vec<u8>) -> Option<()> {
    text.strip_prefix(b"[")?.trim_ascii_start().strip_prefix(b"{")?;
    let is_assistant =
        |role: &[u8]| matches!(role, [b'"', name @ .., b'"'] if name.trim_ascii().eq_ignore_ascii_case(b"assistant"));
    let (mut json, mut is_chat, mut last) = (Cursor::new(text, 0), None, None);
    let listed = json.each_item(|json| {
        let message = &text[json.value()?];
        let (role, content) = (member(message, "role"), member(message, "content"));
        is_chat.get_or_insert(role.or(content).is_some());
        if role.is_none_or(is_assistant) {
            last = content.or(last.filter(|_| role.is_none()));
        }
        Ok(())
    });
    listed.ok().filter(|()| is_chat == Some(true) && json.peek().is_none())?;
    match last {
        // The content of a message may be a list of parts.
        Some(parts @ [b'[', ..]) => {
            let push_part = |json: &mut Cursor| push_string(member(&parts[json.value()?], "text"), out);
            Cursor::new(parts, 0).each_item(push_part).ok()
        }
        content => push_string(content, out).ok(),
    }
}

/// Appends what a value of JSON stands for, if it is a string.
fn push_string(value: Option<&[u8]>, out: &mut Vec<u8>) -> Result<(), Fault> {
    let Some(string @ [b'"', ..]) = value else { return Ok(()) };
    Cursor::new(string, 0).unescape(out).map(drop)
}

fn id_of(row: Row) -> Result<Option<u64>, Fault> {
    let wrong = |id: Value| Cause::other(format!("{} is not an id; give the number of the maze, from 0", id.quoted()));
    row.keys().has(Key::Id).then(|| row.read(Key::Id, |id| id.whole().ok_or_else(|| wrong(id)))).transpose()
}
