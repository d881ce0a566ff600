//! An input's bytes, handed out in pieces: views of a mapping, or buffers read from a stream.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memrchr};

use super::mapping::{Mapping, RELEASE_BYTES};
use crate::stream;

/// A stream that must be read out of order is kept in memory up to this size, and in a temporary file past it.
const MAX_HELD_BYTES: usize = 16 << 20;

pub(crate) enum Chunks {
    Mapped {
        map: Arc<Mapping>,
        at: usize,
    },
    /// `pending` is what has been read, and its part from `at` on is still to be handed out.
    Stream {
        reader: Box<dyn Read + Send>,
        pending: Vec<u8>,
        at: usize,
        before: Position,
        ended: bool,
    },
}

impl Chunks {
    /// Maps a file, or streams whatever cannot be mapped. `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if stream::is_standard(path) {
            return Ok(Self::stream(io::stdin()));
        }
        Ok(Mapping::new(File::open(path)?).map_or_else(Self::stream, |map| Self::Mapped { map: Arc::new(map), at: 0 }))
    }

    pub(super) fn mapping(&self) -> Option<Arc<Mapping>> {
        if let Self::Mapped { map, .. } = self { Some(Arc::clone(map)) } else { None }
    }

    /// Unpacks gzip or zstd, and turns text with a byte order mark into plain UTF-8.
    pub fn decoded(mut self) -> io::Result<Self> {
        let mut unpacked = match self.peek(4)? {
            [0x1f, 0x8b, ..] => Self::stream(flate2::read::MultiGzDecoder::new(self)),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::stream(zstd::Decoder::new(self)?)
            }
            _ => self,
        };
        Ok(match Encoding::for_bom(unpacked.peek(3)?) {
            Some(_) => {
                Self::stream(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked))
            }
            None => unpacked,
        })
    }

    /// For text whose lines end in a carriage return alone.
    pub(super) fn turn_returns_into_newlines(&mut self) {
        let text = std::mem::replace(self, Self::stream(io::empty()));
        *self = Self::stream(Newlines(text));
    }

    /// All that is left, for a format that is not read in order.
    pub fn rest(mut self) -> io::Result<Chunk> {
        let length = self.peek(MAX_HELD_BYTES)?.len();
        if self.len().is_some() || length < MAX_HELD_BYTES {
            return Ok(self.next_chunk(length));
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(self.next_chunk(length).bytes())?;
        io::copy(&mut self, &mut file)?;
        let map = Mapping::new(file).map_err(|_| io::Error::other("too large to map; split it into smaller files"))?;
        Ok(Chunk::Mapped { range: 0..map.len(), map: Arc::new(map) })
    }

    pub fn stream(reader: impl Read + Send + 'static) -> Self {
        Self::Stream { reader: Box::new(reader), pending: Vec::new(), at: 0, before: Position::default(), ended: false }
    }

    /// The length of the input, if it is known.
    pub fn len(&self) -> Option<usize> {
        match self {
            Self::Mapped { map, .. } => Some(map.len()),
            Self::Stream { .. } => None,
        }
    }

    /// Shortens a large piece of a mapping to end where its pages can be released, so that threads share few of them.
    pub(super) fn aligned(&self, size: usize) -> usize {
        match self {
            Self::Mapped { at, .. } if size >= RELEASE_BYTES => size - (at + size) % RELEASE_BYTES,
            _ => size,
        }
    }

    /// The bytes that come next: at least `least` of them, unless the input ends first.
    pub fn peek(&mut self, least: usize) -> io::Result<&[u8]> {
        match self {
            Self::Mapped { map, at } => Ok(&map[*at..]),
            Self::Stream { reader, pending, at, ended, .. } => {
                let missing = least.saturating_sub(pending.len() - *at);
                if missing > 0 && !*ended {
                    pending.drain(..std::mem::take(at));
                    pending.try_reserve_exact(missing)?;
                    *ended = Read::take(reader, missing as u64).read_to_end(pending)? < missing;
                }
                Ok(&pending[*at..])
            }
        }
    }

    /// The `length` bytes that come next, or all that are left.
    pub fn head(&mut self, length: usize) -> io::Result<&[u8]> {
        self.peek(length).map(|bytes| &bytes[..bytes.len().min(length)])
    }

    /// Passes over `length` bytes, and fails if there are fewer.
    pub fn skip(&mut self, length: u64) -> io::Result<()> {
        let skipped = match self {
            Self::Mapped { map, at } => {
                let skipped = length.min((map.len() - *at) as u64);
                *at += skipped as usize;
                skipped
            }
            Self::Stream { .. } => io::copy(&mut Read::take(self, length), &mut io::sink())?,
        };
        if skipped < length { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
    }

    /// The next `length` bytes, which must have been peeked at.
    pub fn next_chunk(&mut self, length: usize) -> Chunk {
        match self {
            Self::Mapped { map, at } => {
                *at += length;
                Chunk::Mapped { map: Arc::clone(map), range: *at - length..*at }
            }
            Self::Stream { pending, at, before, .. } => {
                // The shorter side is copied, since a large record can leave many jobs' worth behind it.
                let bytes = if *at == 0 && 2 * length >= pending.len() {
                    let rest = pending.split_off(length);
                    std::mem::replace(pending, rest)
                } else {
                    *at += length;
                    pending[*at - length..*at].to_vec()
                };
                Chunk::Buffer { before: std::mem::replace(before, before.after(&bytes)), bytes }
            }
        }
    }
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Chunks::Mapped { map, at } => {
                let length = (&map[*at..]).read(buffer)?;
                map.release(*at..*at + length);
                *at += length;
                Ok(length)
            }
            Chunks::Stream { pending, at, .. } if *at < pending.len() => {
                let length = (&pending[*at..]).read(buffer)?;
                *at += length;
                Ok(length)
            }
            Chunks::Stream { ended: true, .. } => Ok(0),
            Chunks::Stream { reader, .. } => reader.read(buffer),
        }
    }
}

struct Newlines(Chunks);

impl Read for Newlines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        buffer[..length].iter_mut().for_each(|byte| *byte = if *byte == b'\r' { b'\n' } else { *byte });
        Ok(length)
    }
}

/// A piece of an input.
pub(crate) enum Chunk {
    Mapped { map: Arc<Mapping>, range: Range<usize> },
    Buffer { bytes: Vec<u8>, before: Position },
}

impl Chunk {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped { map, range } => &map[range.clone()],
            Self::Buffer { bytes, .. } => bytes,
        }
    }

    /// The same bytes, for the thread that is about to read them all.
    pub fn load(&self) -> &[u8] {
        // A longer piece is one large record, whose reader may never come to its end.
        if let Self::Mapped { map, range } = self
            && range.len() <= 2 * RELEASE_BYTES
        {
            map.touch(range.clone());
        }
        self.bytes()
    }

    /// Bytes that were made, and have no place in an input.
    pub fn of(bytes: Vec<u8>) -> Self {
        Self::Buffer { bytes, before: Position::default() }
    }

    /// Says that a part will not be needed soon.
    pub fn release(&self, part: Range<usize>) {
        if let Self::Mapped { map, range } = self {
            map.release(range.start + part.start..range.start + part.end);
        }
    }

    /// The line and column of `offset` in the whole input, from 1. This may read all that comes before it.
    pub fn line_and_column(&self, offset: usize) -> (u64, usize) {
        let before = match self {
            Self::Buffer { before, .. } => *before,
            Self::Mapped { map, range } => {
                let piece = |start: usize| start..range.start.min(start + RELEASE_BYTES);
                let pieces = (0..range.start).step_by(RELEASE_BYTES).map(piece);
                pieces.fold(Position::default(), |place, range| {
                    place.after(Self::Mapped { map: Arc::clone(map), range }.bytes())
                })
            }
        };
        let Position { line, column } = before.after(&self.bytes()[..offset.min(self.bytes().len())]);
        (line + 1, column + 1)
    }
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        self.load()
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // A long piece ends just inside the next one's pages. If that was done first, it has released them already,
        // and what this one mapped again would stay. If not, it loses only pages that it has passed.
        let length = self.bytes().len();
        self.release(0..if length > RELEASE_BYTES / 2 { length + RELEASE_BYTES } else { length });
    }
}

/// Reads a part of a file, and releases its pages as it goes.
pub(in crate::read) struct Window {
    file: Arc<Chunk>,
    range: Range<usize>,
}

impl Window {
    pub fn new(file: &Arc<Chunk>, start: u64, length: u64) -> io::Result<Self> {
        let end = start
            .checked_add(length)
            .filter(|&end| end <= file.bytes().len() as u64)
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Self { file: Arc::clone(file), range: start as usize..end as usize })
    }
}

impl Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&self.file.bytes()[self.range.clone()]).read(buffer)?;
        self.file.release(self.range.start..self.range.start + length);
        self.range.start += length;
        Ok(length)
    }
}

/// A line and a column of characters, from 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    line: u64,
    column: usize,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Self {
        let (column, last_line) = memrchr(b'\n', bytes).map_or((self.column, bytes), |end| (0, &bytes[end + 1..]));
        // Sums of a byte each are made a vector at a time. In an array, all the bytes may be one line.
        let starts = |bytes: &[u8]| bytes.iter().map(|byte| u8::from(!(0x80..0xc0).contains(byte))).sum::<u8>();
        let characters: usize = last_line.chunks(128).map(|bytes| usize::from(starts(bytes))).sum();
        Self { line: self.line + memchr_iter(b'\n', bytes).count() as u64, column: column + characters }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn no_page_stays_when_pieces_end_out_of_order() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&vec![b'.'; 2 * RELEASE_BYTES]).unwrap();
        let mut chunks = Chunks::open(file.path()).unwrap();
        let pieces = [chunks.next_chunk(RELEASE_BYTES + 100), chunks.next_chunk(RELEASE_BYTES - 100)];
        for piece in pieces.into_iter().rev() {
            assert!(!piece.bytes().contains(&b'#'));
        }
        let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
        let mut lines = maps.lines().skip_while(|line| !line.ends_with(file.path().to_str().unwrap()));
        assert!(lines.find(|line| line.starts_with("Rss:")).unwrap().ends_with(" 0 kB"));
    }
}
