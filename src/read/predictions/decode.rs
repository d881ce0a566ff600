//! A prediction as one row of a table: an id, and directions, a path or a mask.

use std::io::{self, Write};

use super::store::{Form, Writer};
use crate::error::{Cause, Error};
use crate::read::fault::Fault;
use crate::read::mazes::GridDecoder;
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::source::Job;
use crate::read::table::{Key, Keys, RecordKind, Row, Style, Table, TableContent, Value};

const FORMS: Keys = Keys::of(&[Key::Directions, Key::Path, Key::Mask]);

pub(super) const PREDICTIONS: RecordKind = RecordKind {
    keys: FORMS.union(Keys::of(&[Key::Id, Key::Rows, Key::Cols])),
    is_enough: |keys| keys.has_any(FORMS),
    in_order: &[],
    unnamed: Key::Mask,
    advice: "expected directions or path, beside an id",
};

/// How the predictions of one file are written.
pub(super) struct PredictionDecoder {
    masks: GridDecoder,
    /// Whether short paths are filled with `-1,-1`.
    is_padded: bool,
}

impl PredictionDecoder {
    pub fn new(table: &mut Table, options: &ReadOptions) -> io::Result<Self> {
        let options = ReadOptions { instruction_set: options.instruction_set, ..ReadOptions::default() };
        Ok(Self { masks: GridDecoder::new(table, &options)?, is_padded: table.style == Style::Arrays })
    }

    /// Copies the predictions of a job to `writer`. A row that cannot be matched with its maze is an error.
    pub fn copy(job: &Job<TableContent<Self>>, writer: &mut Writer) -> Result<(), Error> {
        let (mut rows, mut draft, mut content) = (job.rows(), Draft::default(), Vec::new());
        while let Some(row) = rows.read() {
            content.clear();
            let read =
                row.and_then(|row| Ok((id_of(row)?, job.piece.content.decoder.read(row, &mut draft, &mut content)?)));
            let (id, form) = read.map_err(|fault| job.failure(fault))?;
            writer.push(id, form, &content)?;
        }
        job.check_intact()
    }

    /// The first of directions, a path and a mask that is not empty.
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
            return Ok(if row.keys().has(Key::Directions) { Form::Directions } else { Form::Path });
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
        let mut unpadded = 0;
        let read = path.each_point(&mut |[row, col]| {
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

fn id_of(row: Row) -> Result<Option<u64>, Fault> {
    let wrong = |id: Value| Cause::other(format!("{} is not an id; give the number of the maze, from 0", id.quoted()));
    row.keys().has(Key::Id).then(|| row.read(Key::Id, |id| id.whole().ok_or_else(|| wrong(id)))).transpose()
}
