//! Choosing among the formats that write grids as text.

use std::sync::Arc;

use super::drawing::Drawing;
use super::grids::TextGrids;
use super::movingai::{self, MovingAiMap};
use super::tokens::{Tokens, is_tokens};
use crate::error::{Error, Message, Place, Problem, Setting, message};
use crate::grid::Maze;
use crate::read::ends;
use crate::read::fault::Fault;
use crate::read::format::Format;
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::syntax::InputFormat;

/// The format that the user names, or else the one that the whole lines of `head` show.
pub(in crate::read) fn open(head: &[u8], options: &ReadOptions) -> Result<Arc<dyn Format>, Message> {
    let idle = options.delimiter.map(|_| Setting::Delimiter).or(options.header.map(|_| Setting::Header));
    let format = options.format.unwrap_or_else(|| match () {
        () if is_tokens(head) => InputFormat::Tokens,
        () if movingai::is_map(head) => InputFormat::Map,
        () if options.side_bits.is_some() && idle.is_some() => InputFormat::Text,
        () if Drawing::is_shown(head, options) => InputFormat::Drawing,
        () => InputFormat::Text,
    });
    match (format, idle) {
        (InputFormat::Text, None) if options.side_bits.is_some() => Ok(Arc::new(Drawing::new(head, options))),
        (InputFormat::Text, _) => Ok(Arc::new(TextGrids::new(head, options)?)),
        (_, Some(idle)) => Err(message! {
            (idle) " does not apply to the format {format}; leave it out, or give " [InputFormat = "text"]
        }),
        (InputFormat::Tokens, _) => Ok(Arc::new(Tokens)),
        (InputFormat::Map, _) => Ok(Arc::new(MovingAiMap::new(options))),
        (InputFormat::Drawing, _) => Ok(Arc::new(Drawing::new(head, options))),
        _ => Err(message! { "the format {format} holds no grids of text; give another " [InputFormat] }),
    }
}

/// Reads the one maze of `text`, which messages will call `name`.
pub(in crate::read) fn parse(name: &str, text: &str) -> Result<Maze, Error> {
    let (text, options) = (text.trim_start_matches('\u{feff}'), ReadOptions::default());
    let (bytes, mut draft) = (text.as_bytes(), Draft::default());
    let format = open(bytes, &options).map_err(|cause| Error::unusable(name, cause))?;
    let start = format.skip_gap(bytes, format.prologue());
    if start == bytes.len() {
        return Err(Error::unusable(name, "expected one maze, but found none"));
    }
    let mut at = start;
    let read = format.read(bytes, &mut at, &mut draft);
    read.and_then(|()| ends::settle(&mut draft, &options).map_err(|cause| cause.at(start))).map_err(
        |Fault { offset, cause }| {
            let before = &text[..text.floor_char_boundary(offset)];
            let (line, column) = (before.split('\n').count(), before.chars().rev().take_while(|&c| c != '\n').count());
            Problem { place: Place::Text { name: name.into(), line: line as u64, column: column + 1 }, cause }
        },
    )?;
    if format.skip_gap(bytes, at) < bytes.len() || format.stated_count().is_some_and(|count| count != 1) {
        return Err(Error::unusable(name, "expected one maze, but the text has or states more"));
    }
    Ok(draft.record.maze)
}
