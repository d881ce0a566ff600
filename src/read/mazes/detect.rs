//! Telling an input's format from its first bytes.

use std::io;
use std::path::Path;
use std::sync::Arc;

use memchr::{memchr_iter, memrchr};

use super::counted::Counted;
use super::grids::GridDecoder;

use crate::error::{Error, message};
use crate::read::blocks;
use crate::read::esri::{self, EsriGrid};
use crate::read::fault::{refusal, unusable};
use crate::read::format::Format;
use crate::read::hints;
use crate::read::image::{self, PictureMaze};
use crate::read::legend::is_named;
use crate::read::literal::{self, Literal};
use crate::read::options::{ReadOptions, Units};
use crate::read::source::{
    self, Chunk, Chunks, HEAD_BYTES, MAX_HEAD_BYTES, Opener, Piece, RowEnds, Source, TextSource,
};
use crate::read::syntax::InputFormat;
use crate::read::table::{RecordKind, Request, Table, TableContent, TableOpener, refuse_text_options};
use crate::read::text;

/// More than [`HEAD_BYTES`] of a text is looked at, if that has fewer lines than this.
const HEAD_LINES: usize = 8;

/// How the mazes of a job are written.
pub(super) enum Content {
    Grids(Arc<dyn Format>),
    Table(TableContent<GridDecoder>),
}

pub(super) struct MazeOpener(pub TableOpener<GridDecoder>);

impl MazeOpener {
    pub fn new(kind: &'static RecordKind, options: &ReadOptions) -> Result<Self, Error> {
        Ok(Self(TableOpener::new(Request { kind, options: &options.for_cells()? }, GridDecoder::new)))
    }
}

impl Opener for MazeOpener {
    type Content = Content;

    fn open(&mut self, mut chunks: Chunks, path: &Path) -> io::Result<Box<dyn Source<Content>>> {
        use InputFormat::{Bmp, Esri, Jpeg, Pgm, Png, Ros};

        let (request, head) = (self.0.request(), chunks.head(HEAD_BYTES)?);
        let format = source::binary_format(head, request.options.format)?.or_else(|| match request.options.format {
            None if image::is_pnm(head) => Some(Pgm),
            None if esri::is_grid(head) => Some(Esri),
            None if image::is_robot_map(head) => Some(Ros),
            stated => stated.filter(|stated| matches!(stated, Esri | Ros)),
        });
        check_units(format, request.options)?;
        let table = match format {
            Some(format @ (Png | Pgm | Bmp | Jpeg | Ros | Esri)) => return open_single(chunks, path, format, request),
            Some(format) => Table::open_binary(chunks, format, request)?,
            None => {
                source::expect_text(&mut chunks)?;
                if literal::is_literal(chunks.head(HEAD_BYTES)?, request.options) {
                    return open_literal(chunks, request);
                }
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

fn check_units(format: Option<InputFormat>, options: &ReadOptions) -> io::Result<()> {
    match (options.units, format) {
        (Units::Cells, _) => Ok(()),
        _ if options.cell.is_some() => {
            Err(refusal(message! { "a map's frame says what a cell is; leave out " [Cell] }))
        }
        (_, Some(InputFormat::Esri | InputFormat::Ros)) => Ok(()),
        _ => Err(refusal(message! { [Units = "map"] " needs a frame; give the YAML of a robot map, or an Esri grid" })),
    }
}

/// Opens a format that has one maze in a file.
fn open_single(
    chunks: Chunks,
    path: &Path,
    format: InputFormat,
    request: Request,
) -> io::Result<Box<dyn Source<Content>>> {
    refuse_text_options(format, request).and(refuse_to_keep(request))?;
    let (file, options) = (chunks.rest()?, request.options);
    let weight = file.bytes().len() as u64;
    let picture = match format {
        InputFormat::Esri => {
            let content = Content::Grids(Arc::new(EsriGrid::new(file.bytes(), options).map_err(refusal)?));
            return Ok(source::single(Piece { content, text: file, rows: None, weight }));
        }
        InputFormat::Ros => PictureMaze::of_robot_map(file.bytes(), path, options)?,
        _ => PictureMaze::new(file.bytes(), format, options)?,
    };
    // The text of a picture is one byte, for a reader to move past.
    Ok(source::single(Piece {
        text: Chunk::of(vec![0]),
        ..Piece::of_rows(Content::Grids(Arc::new(picture)), 0..1, weight)
    }))
}

fn open_literal(mut chunks: Chunks, request: Request) -> io::Result<Box<dyn Source<Content>>> {
    refuse_text_options(InputFormat::Literal, request).and(refuse_to_keep(request))?;
    refuse_printout(chunks.head(HEAD_BYTES)?)?;
    let content = Arc::new(Literal::open(&mut chunks, request.options)?);
    Ok(pieces(chunks, content))
}

fn open_grids(mut chunks: Chunks, request: Request) -> io::Result<Box<dyn Source<Content>>> {
    refuse_to_keep(request)?;
    let head = chunks.head(HEAD_BYTES)?;
    refuse_printout(head).and(refuse_flags(head, request.options))?;
    let content = text_format(&mut chunks, request.options)?;
    Ok(pieces(chunks, content))
}

fn refuse_printout(head: &[u8]) -> io::Result<()> {
    hints::printout_in(head).map_or(Ok(()), |cause| Err(refusal(cause.into())))
}

/// Refuses a table that has a row for each cell, and a column for each of its sides.
fn refuse_flags(head: &[u8], options: &ReadOptions) -> io::Result<()> {
    let header =
        head.split(|&byte| byte == b'\n').next().filter(|line| line.iter().filter(|&&byte| byte == b',').count() > 3);
    let may_be_cells = "NWnw".chars().any(|side| is_named(side, options)) || options.format.is_some();
    header.filter(|_| !may_be_cells).and_then(hints::flags_in).map_or(Ok(()), |cause| Err(refusal(cause.into())))
}

fn pieces(mut chunks: Chunks, content: Arc<dyn Format>) -> Box<dyn Source<Content>> {
    chunks.next_chunk(content.prologue());
    let stated = content.stated_count();
    let text = TextSource {
        chunks,
        content,
        row_ends: RowEnds::LINES,
        job_end: |format, text, from, _| Ok((text.len() > from).then(|| format.cut(text, from)).flatten()),
    };
    match stated {
        Some(stated) => source::map(Box::new(Counted::new(text, stated)), Content::Grids),
        None => source::map(Box::new(text), Content::Grids),
    }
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
    if options.cell.is_none() && options.costs.is_none() && format.is_of_characters() {
        blocks::refuse_doubled(&*format, whole_lines(head, size)).map_err(refusal)?;
    }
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
