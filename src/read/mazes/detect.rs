//! Telling an input's format from its first bytes.

use std::io;
use std::sync::Arc;

use memchr::{memchr_iter, memrchr};

use super::counted::Counted;
use super::grids::GridDecoder;
use super::table::MAZES;
use crate::error::message;
use crate::read::fault::{refusal, unusable};
use crate::read::format::Format;
use crate::read::image::{self, PictureMaze};
use crate::read::options::ReadOptions;
use crate::read::source::{self, Chunks, HEAD_BYTES, Opener, RowEnds, Source, TextSource};
use crate::read::syntax::InputFormat;
use crate::read::table::{Request, Table, TableContent, TableOpener, refuse_text_options};
use crate::read::text;

/// More than [`HEAD_BYTES`] of a text is looked at, if that has fewer lines than this.
const HEAD_LINES: usize = 8;
/// The widest row fits in this, even as `numpy.savetxt` writes it.
const MAX_HEAD_BYTES: usize = 32 << 20;

/// How the mazes of a job are written.
pub(super) enum Content {
    Grids(Arc<dyn Format>),
    Table(TableContent<GridDecoder>),
}

pub(super) struct MazeOpener(pub TableOpener<GridDecoder>);

impl MazeOpener {
    pub fn new(options: &ReadOptions) -> Self {
        Self(TableOpener::new(Request { kind: &MAZES, options }, GridDecoder::new))
    }
}

impl Opener for MazeOpener {
    type Content = Content;

    fn open(&mut self, mut chunks: Chunks) -> io::Result<Box<dyn Source<Content>>> {
        let (request, head) = (self.0.request(), chunks.head(HEAD_BYTES)?);
        let is_pnm = request.options.format.is_none() && image::is_pnm(head);
        let table = match source::binary_format(head, request.options.format)?.or(is_pnm.then_some(InputFormat::Pgm)) {
            Some(format @ (InputFormat::Png | InputFormat::Pgm)) => return open_picture(chunks, format, request),
            Some(format) => Table::open_binary(chunks, format, request)?,
            None => {
                source::expect_text(&mut chunks)?;
                match Table::open_text(chunks, request, true)? {
                    Ok(table) => table,
                    Err(chunks) => return open_grids(chunks, request),
                }
            }
        };
        Ok(source::map(self.0.pieces(table)?, Content::Table))
    }
}

fn refuse_to_keep(request: Request) -> io::Result<()> {
    if request.options.keep.is_empty() {
        return Ok(());
    }
    Err(refusal(message! { "this is not a table, so it has no columns; leave out " [Keep] }))
}

fn open_picture(chunks: Chunks, format: InputFormat, request: Request) -> io::Result<Box<dyn Source<Content>>> {
    refuse_text_options(format, request).and(refuse_to_keep(request))?;
    let file = chunks.rest()?;
    let weight = file.bytes().len() as u64;
    let open = if format == InputFormat::Png { PictureMaze::png } else { PictureMaze::pnm };
    Ok(source::single(Content::Grids(Arc::new(open(file.bytes(), request.options)?)), weight))
}

fn open_grids(mut chunks: Chunks, request: Request) -> io::Result<Box<dyn Source<Content>>> {
    refuse_to_keep(request)?;
    let content = text_format(&mut chunks, request.options)?;
    chunks.next_chunk(content.prologue());
    let stated = content.stated_count();
    let text = TextSource {
        chunks,
        content,
        row_ends: RowEnds::LINES,
        job_end: |format, text, from, _| Ok((text.len() > from).then(|| format.cut(text, from)).flatten()),
    };
    Ok(match stated {
        Some(stated) => source::map(Box::new(Counted::new(text, stated)), Content::Grids),
        None => source::map(Box::new(text), Content::Grids),
    })
}

fn text_format(chunks: &mut Chunks, options: &ReadOptions) -> io::Result<Arc<dyn Format>> {
    let head = chunks.head(HEAD_BYTES)?;
    if text::is_tokens(head) {
        return text::open(head, options).map_err(refusal);
    }
    let mut size = HEAD_BYTES;
    while size < MAX_HEAD_BYTES && lacks_lines(chunks.peek(size)?, size, HEAD_LINES) {
        size *= 2;
    }
    let head = chunks.peek(size)?;
    if lacks_lines(head, size, 1) {
        return Err(unusable("the first line is too long; a row has at most 2^20 cells"));
    }
    let format = text::open(whole_lines(head, size), options).map_err(refusal)?;
    // A decimal point anywhere in the first maze decides the type of the costs.
    if options.costs.is_some() && format.has_whole_costs() && format.cut(whole_lines(head, size), 0).is_none() {
        return text::open(whole_lines(chunks.peek(MAX_HEAD_BYTES)?, MAX_HEAD_BYTES), options).map_err(refusal);
    }
    Ok(format)
}

/// Whether the input goes on to `size` bytes with fewer than `lines` line ends.
fn lacks_lines(bytes: &[u8], size: usize, lines: usize) -> bool {
    bytes.get(..size).is_some_and(|head| memchr_iter(b'\n', head).nth(lines - 1).is_none())
}

/// The lines that end within `size` bytes, or all of a shorter input.
fn whole_lines(bytes: &[u8], size: usize) -> &[u8] {
    bytes.get(..size).map_or(bytes, |head| memrchr(b'\n', head).map_or(head, |end| &head[..=end]))
}
