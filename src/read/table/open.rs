//! Opening a file as a table, in whichever format it has.

use std::io;
use std::sync::Arc;

use arrow_schema::DataType;

use super::delimited::{Delimited, Header, Strictness, is_scenario};
use super::json::Json;
use super::names::{Key, Keys};
use super::request::{Request, Style, Table};
use super::rows::Rows;
use super::value::number;
use super::{ipc, kept, numpy, parquet};
use crate::error::message;
use crate::read::fault::{Fault, refusal};
use crate::read::source::{self, Chunk, Chunks, HEAD_BYTES, MAX_HEAD_BYTES, Piece, RowEnds, TextSource};
use crate::read::syntax::InputFormat;

impl Table {
    /// Opens a file that can only be a table.
    pub fn open(mut chunks: Chunks, request: Request) -> io::Result<Self> {
        if let Some(format) = source::binary_format(chunks.head(HEAD_BYTES)?, request.options.format)? {
            return Self::open_binary(chunks, format, request);
        }
        source::expect_text(&mut chunks)?;
        Self::open_text(chunks, request, false)?.map_err(|_| match request.options.format {
            None | Some(InputFormat::Csv | InputFormat::Text) if request.kind.in_order.is_empty() => {
                refusal(message! { (request.kind.advice) ", in a header" })
            }
            None | Some(InputFormat::Csv | InputFormat::Text) if request.options.header.is_some() => {
                refusal(message! { "no header says which column is which; " (request.kind.advice) })
            }
            None | Some(InputFormat::Csv | InputFormat::Text) => refusal(message! {
                "no header says which column is which; " (request.kind.advice) ". If the columns are only numbered, give " [Header = "yes"]
            }),
            Some(format) => not_a_table(format),
        })
    }

    pub fn open_binary(chunks: Chunks, format: InputFormat, request: Request) -> io::Result<Self> {
        refuse_text_options(format, request)?;
        match format {
            InputFormat::Npy => numpy::open_npy(chunks, request),
            InputFormat::Npz => numpy::open_npz(chunks.rest()?, request),
            InputFormat::Parquet => parquet::open(chunks.rest()?, request),
            InputFormat::Arrow => ipc::open(chunks, request),
            _ => Err(not_a_table(format)),
        }
    }

    /// Opens JSON or delimited text, or gives the input back if it is neither.
    pub fn open_text(mut chunks: Chunks, request: Request, may_be_grids: bool) -> io::Result<Result<Self, Chunks>> {
        let (Request { kind, options, .. }, head) = (request, chunks.head(HEAD_BYTES)?);
        if let Some(json) = Json::new(head, kind, options)? {
            refuse_text_options(InputFormat::Json, request)?;
            return Self::of_json(chunks, json, request).map(Ok);
        }
        let header = match options.format {
            _ if kind.keys.has(Key::Map) && is_scenario(head, options) => Some(Header::of_scenario(head)),
            None if may_be_grids => Header::find(head, kind, options, Strictness::MaybeGrids)?,
            Some(InputFormat::Text) if may_be_grids => None,
            None | Some(InputFormat::Csv | InputFormat::Text) => Header::find(head, kind, options, Strictness::Table)?,
            Some(_) => None,
        };
        match header {
            Some(header) => Self::of_delimited(chunks, header, request).map(Ok),
            None => Ok(Err(chunks)),
        }
    }

    fn of_delimited(mut chunks: Chunks, header: Header, request: Request) -> io::Result<Self> {
        let style = match &header {
            Header { is_scenario: true, .. } => Style::Scenario { has_lengths: has_lengths(&mut chunks, header.end)? },
            Header { names, .. } if names.is_empty() => Style::Headerless,
            _ => Style::Named,
        };
        let (keys, kept) =
            (header.keys.iter().flatten().copied().collect(), kept::find(&request.options.keep, &header.names)?);
        chunks.next_chunk(header.end);
        let content = Arc::new(Delimited::new(header, kept));
        let size = head_bytes(&mut chunks, request, |text| content.job_end(text, 1, false))?;
        let head = head_of(&mut chunks, size, Rows::Delimited(Arc::clone(&content)))?;
        let text = TextSource {
            chunks,
            content,
            row_ends: RowEnds::FIELDS,
            job_end: |delimited, text, from, is_all| delimited.job_end(text, from, is_all),
        };
        let kept = request.options.keep.iter().map(|name| kept::field(name, &DataType::Utf8)).collect();
        Ok(Self { source: source::map(Box::new(text), Rows::Delimited), head, keys, kept, style })
    }

    fn of_json(mut chunks: Chunks, mut json: Json, request: Request) -> io::Result<Self> {
        let prologue = json.prologue(chunks.head(HEAD_BYTES)?);
        chunks.next_chunk(prologue);
        json.kept = request.options.keep.clone();
        let mut size = head_bytes(&mut chunks, request, |text| json.job_end(text, 1, false))?;
        let content = Arc::new(json);
        let (head, types) = loop {
            let head = head_of(&mut chunks, size, Rows::Json(Arc::clone(&content)))?;
            let types = kept::json_types(head.content.reader(&head), request.options.keep.len());
            match types.iter().position(Option::is_none).map(|column| &request.options.keep[column]) {
                None => break (head, types),
                Some(_) if head.text.bytes().len() == size && size < MAX_HEAD_BYTES => size *= 8,
                Some(name) => {
                    return Err(refusal(message! { [Keep] " names {name:?}, but no record has a value for that key" }));
                }
            }
        };
        let mut keys = Keys::default();
        if request.kind.keys.has(Key::Map) {
            let mut rows = head.content.reader(&head);
            while let Some(row) = rows.read() {
                keys = row.map_or(keys, |row| keys.union(row.keys()));
            }
        }
        let names = request.options.keep.iter();
        let kept = names.zip(types.iter().flatten()).map(|(name, found)| kept::field(name, found)).collect();
        let text = TextSource {
            chunks,
            content,
            row_ends: RowEnds::FIELDS,
            job_end: |json, text, from, is_all| json.job_end(text, from, is_all),
        };
        Ok(Self { source: source::map(Box::new(text), Rows::Json), head, keys, kept, style: Style::Named })
    }
}

/// Whether any row of a scenario, from `start` on, ends in a length other than 0. It is nearly always the first.
fn has_lengths(chunks: &mut Chunks, start: usize) -> io::Result<bool> {
    let mut size = HEAD_BYTES;
    loop {
        let head = chunks.head(size)?;
        let is_all = head.len() < size;
        let rows = head[start..].split_inclusive(|&byte| byte == b'\n').filter(|row| is_all || row.ends_with(b"\n"));
        let mut lengths = rows.filter_map(|row| number(row.trim_ascii_end().rsplit(u8::is_ascii_whitespace).next()?));
        match lengths.any(|length| length != 0.0) {
            false if !is_all => size *= 2,
            found => return Ok(found),
        }
    }
}

/// How much of a text to look at. The type of costs is told from all of the first record, which `end` looks for.
fn head_bytes(
    chunks: &mut Chunks,
    request: Request,
    end: impl Fn(&[u8]) -> Result<Option<usize>, Fault>,
) -> io::Result<usize> {
    let needs_more = request.options.costs.is_some() && end(chunks.head(HEAD_BYTES)?) == Ok(None);
    Ok(if needs_more { MAX_HEAD_BYTES } else { HEAD_BYTES })
}

fn head_of(chunks: &mut Chunks, size: usize, content: Rows) -> io::Result<Piece<Rows>> {
    Ok(Piece { content, text: Chunk::of(chunks.head(size)?.into()), rows: None, weight: 0 })
}

fn not_a_table(format: InputFormat) -> io::Error {
    refusal(message!("{format} is not a format of tables; give CSV, JSON, Parquet, Arrow, .npz or .npy"))
}

/// An option that says nothing about a file was meant for another.
pub(in crate::read) fn refuse_text_options(format: InputFormat, request: Request) -> io::Result<()> {
    if request.options.delimiter.is_some() || request.options.header.is_some() {
        return Err(refusal(message!(
            "this is {format}, which has no delimiter or header; leave out the option that gives one"
        )));
    }
    Ok(())
}
