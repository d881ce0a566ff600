//! Telling an input's format from its first bytes.

use std::io;
use std::sync::Arc;

use memchr::{memchr_iter, memrchr};

use super::chunks::Chunks;
use super::csv::Csv;
use super::format::{Format, Lines, Source, refusal, unusable};
use super::image::{self, Picture};
use super::json::Json;
use super::text;
use super::{ReadOptions, table};

/// How much of an input is looked at, unless that is fewer than [`HEAD_LINES`].
const HEAD_BYTES: usize = 64 << 10;
const HEAD_LINES: usize = 8;
/// The widest row fits in this, even as `numpy.savetxt` writes it.
const MAX_HEAD_BYTES: usize = 32 << 20;

pub(super) fn open(mut chunks: Chunks, options: &ReadOptions) -> io::Result<Box<dyn Source>> {
    let head = chunks.peek(HEAD_BYTES)?;
    match head {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => return table::npy(chunks, options),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return table::npz(chunks.rest()?, options),
        [b'P', b'A', b'R', b'1', 0x15, ..] => return table::parquet(chunks.rest()?, options),
        [0x89, b'P', b'N', b'G', ..] => return Ok(Box::new(Picture::png(chunks.rest()?, options)?)),
        _ if image::is_pnm(head) => return Ok(Box::new(Picture::pnm(chunks.rest()?, options)?)),
        _ if head.len() < HEAD_BYTES && head.trim_ascii().is_empty() => return Err(unusable("the input is empty")),
        _ if head[..head.len().min(512)].contains(&0) => {
            return Err(unusable(
                "this is neither text nor a known format; give text, JSON, CSV, .npy, .npz, Parquet, PNG or PGM",
            ));
        }
        _ if ends_lines_with_returns(&head[..head.len().min(HEAD_BYTES)]) => chunks = chunks.with_returns_as_newlines(),
        _ => {}
    }
    let format = text_format(&mut chunks, options)?;
    let prologue = format.prologue(whole_lines(chunks.peek(HEAD_BYTES)?, HEAD_BYTES));
    chunks.take(prologue);
    Ok(Box::new(Lines { chunks, format }))
}

/// As Excel's "CSV (Macintosh)" does.
fn ends_lines_with_returns(head: &[u8]) -> bool {
    !head.contains(&b'\n') && head.trim_ascii().contains(&b'\r')
}

fn text_format(chunks: &mut Chunks, options: &ReadOptions) -> io::Result<Arc<dyn Format>> {
    let head = chunks.peek(HEAD_BYTES)?;
    let head = &head[..head.len().min(HEAD_BYTES)];
    if let Some(json) = Json::new(head, options)? {
        return Ok(Arc::new(json));
    } else if text::is_tokens(head) {
        return text::open(head, options).map_err(refusal);
    } else if let Some(csv) = Csv::new(head, options) {
        return Ok(Arc::new(csv));
    }
    let mut size = HEAD_BYTES;
    while size < MAX_HEAD_BYTES && lacks_lines(chunks.peek(size)?, size, HEAD_LINES) {
        size *= 2;
    }
    let head = chunks.peek(size)?;
    if lacks_lines(head, size, 1) {
        return Err(unusable("the first line is too long; a row has at most 2^20 cells"));
    }
    text::open(whole_lines(head, size), options).map_err(refusal)
}

/// Whether the input goes on to `size` bytes with fewer than `lines` line ends.
fn lacks_lines(bytes: &[u8], size: usize, lines: usize) -> bool {
    bytes.get(..size).is_some_and(|head| memchr_iter(b'\n', head).nth(lines - 1).is_none())
}

/// The lines that end within `size` bytes, or all of a shorter input.
fn whole_lines(bytes: &[u8], size: usize) -> &[u8] {
    bytes.get(..size).map_or(bytes, |head| memrchr(b'\n', head).map_or(head, |end| &head[..=end]))
}
