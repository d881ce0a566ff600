//! Files of predicted paths: CSV, JSON Lines, or masks in a `.npy`.
//!
//! Predictions may come in any order and from a pipe, but are needed in the order of the mazes. So they are first
//! copied, unparsed, to a [`store`] that any thread can look them up in.

mod path;
mod store;
mod table;

use std::io::{self, BufReader, Read};
use std::path::Path;

pub(crate) use path::parse_path;
pub(crate) use store::{Entry, Lookup, Store};
use store::{Form, Writer};

use super::chunks::{Chunk, Chunks};
use super::input::name_of;
use super::{Input, ReadOptions};
use crate::error::Error;

/// Reads all the predictions in a file, whose format is told from its content. `-` is standard input.
pub(crate) fn read(path: &Path) -> Result<Store, Error> {
    let name = name_of(path);
    let mut chunks = Chunks::open(path).map_err(Error::io(&name))?;
    let head = chunks.peek(HEAD_BYTES).map_err(Error::io(&name))?;
    let head = head[..head.len().min(HEAD_BYTES)].trim_ascii_start().to_vec();
    let (bytes, mut writer) = (Bytes { chunks, chunk: None, at: 0 }, Writer::new(&name));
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

fn read_masks(bytes: Bytes, writer: &mut Writer) -> Result<(), Error> {
    let options = ReadOptions { grids_only: true, ..ReadOptions::default() };
    let mut input = Input::from_reader(writer.name(), bytes, &options)?;
    while let Some(job) = input.next_job()? {
        let mut records = job.records();
        while let Some(record) = records.read() {
            writer.push_mask(&record.map_err(|fault| job.explain(&fault))?.maze.grid)?;
        }
    }
    Ok(())
}

/// An input as a plain stream.
struct Bytes {
    chunks: Chunks,
    chunk: Option<Chunk>,
    at: usize,
}

impl Read for Bytes {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        const CHUNK_BYTES: usize = 1 << 20;
        if self.chunk.as_ref().is_none_or(|chunk| self.at == chunk.bytes().len()) {
            (self.chunk, self.at) = (self.chunks.next(CHUNK_BYTES, |_, from| Some(from))?, 0);
        }
        let length = self.chunk.as_ref().map_or(&[][..], |chunk| &chunk.bytes()[self.at..]).read(out)?;
        self.at += length;
        Ok(length)
    }
}
