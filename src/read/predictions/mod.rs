//! Files of predicted paths: CSV, JSON Lines, or masks in a `.npy`.
//!
//! Predictions may come in any order and from a pipe, but are needed in the order of the mazes. So they are first
//! copied, unparsed, to a [`store`] that any thread can look them up in.

mod path;
mod store;
mod table;

use std::io::BufReader;
use std::path::Path;

pub(crate) use path::parse_path;
pub(crate) use store::{Entry, Lookup, Store};
use store::{Form, Writer};

use super::chunks::{Chunks, Remainder};
use super::input::name_of;
use super::{Cause, Input, ReadOptions};
use crate::error::Error;

/// Reads all the predictions in a file, whose format is told from its content. `-` is standard input.
pub(crate) fn read(path: &Path) -> Result<Store, Error> {
    let name = name_of(path);
    let mut chunks = Chunks::open(path).map_err(Error::io(&name))?;
    let head = chunks.peek(HEAD_BYTES).map_err(Error::io(&name))?;
    let head = head[..head.len().min(HEAD_BYTES)].trim_ascii_start().to_vec();
    let (bytes, mut writer) = (Remainder(chunks), Writer::new(&name));
    match head[..] {
        [] => return Err(Error::unusable(name, "the input is empty")),
        [b'{', ..] => table::read_json_lines(BufReader::new(bytes), &mut writer)?,
        [b'[', ..] => return Err(Error::unusable(name, "this is a JSON array; write one object on each line")),
        [0x93, ..] => read_masks(bytes, &mut writer)?,
        _ => table::read_csv(bytes, &head, &mut writer)?,
    }
    writer.finish()
}

const HEAD_BYTES: usize = 4096;

fn read_masks(bytes: Remainder, writer: &mut Writer) -> Result<(), Error> {
    let options = ReadOptions { grids_only: true, ..ReadOptions::default() };
    let mut input = Input::from_reader(writer.name(), bytes, &options)?;
    while let Some(job) = input.next_job()? {
        let mut records = job.records();
        while let Some(record) = records.read() {
            writer.push_mask(
                &record.map_err(|fault| job.problem_at(fault.offset, Cause::other(advise(&fault.cause))))?.maze.grid,
            )?;
        }
    }
    Ok(())
}

/// The options that a maze's reader suggests do not reach masks.
fn advise(cause: &Cause) -> String {
    let message = cause.to_string();
    format!(
        "{}; a mask is 0 and 1, so compare scores with a threshold first",
        message.split(';').next().unwrap_or_default()
    )
}
