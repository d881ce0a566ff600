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

/// A stream that must be read out of order is kept in memory up to this size, and in a temporary file past it.
const MAX_HELD_BYTES: usize = 16 << 20;

pub(crate) enum Chunks {
    Mapped { map: Arc<Mapping>, at: usize },
    Stream { reader: Box<dyn Read + Send>, pending: Vec<u8>, lines: u64, ended: bool },
}

impl Chunks {
    /// Maps a file, or streams whatever cannot be mapped, and [decodes](Self::decoded) it. `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Self::stream(io::stdin()).decoded();
        }
        match Mapping::new(File::open(path)?) {
            Ok(map) => Self::Mapped { map: Arc::new(map), at: 0 }.decoded(),
            Err(file) => Self::stream(file).decoded(),
        }
    }

    /// Unpacks gzip or zstd, and turns text with a byte order mark into plain UTF-8.
    pub fn decoded(mut self) -> io::Result<Self> {
        let mut unpacked = match self.peek(4)? {
            [0x1f, 0x8b, ..] => Self::stream(flate2::read::MultiGzDecoder::new(Remainder(self))),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::stream(zstd::Decoder::new(Remainder(self))?)
            }
            _ => self,
        };
        Ok(match Encoding::for_bom(unpacked.peek(3)?) {
            Some(_) => Self::stream(
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(Remainder(unpacked)),
            ),
            None => unpacked,
        })
    }

    /// All that is left, for a format that is not read in order.
    pub fn rest(mut self) -> io::Result<Chunk> {
        let length = self.peek(MAX_HELD_BYTES)?.len();
        if self.len().is_some() || length < MAX_HELD_BYTES {
            return Ok(self.take(length));
        }
        let mut file = tempfile::tempfile()?;
        file.write_all(self.take(length).bytes())?;
        io::copy(&mut Remainder(self), &mut file)?;
        let map = Mapping::new(file).map_err(|_| io::Error::other("too large to map; split it into smaller files"))?;
        Ok(Chunk::Mapped { range: 0..map.len(), map: Arc::new(map) })
    }

    pub fn stream(reader: impl Read + Send + 'static) -> Self {
        Self::Stream { reader: Box::new(reader), pending: Vec::new(), lines: 0, ended: false }
    }

    /// The length of the input, if it is known.
    pub fn len(&self) -> Option<usize> {
        match self {
            Self::Mapped { map, .. } => Some(map.len()),
            Self::Stream { .. } => None,
        }
    }

    /// The bytes that come next: at least `least` of them, unless the input ends first.
    pub fn peek(&mut self, least: usize) -> io::Result<&[u8]> {
        match self {
            Self::Mapped { map, at } => Ok(&map[*at..]),
            Self::Stream { reader, pending, ended, .. } => {
                let missing = least.saturating_sub(pending.len());
                if missing > 0 && !*ended {
                    pending.try_reserve(missing)?;
                    *ended = Read::take(reader, missing as u64).read_to_end(pending)? < missing;
                }
                Ok(pending)
            }
        }
    }

    /// The next `size` bytes or more, up to where `cut` says. It is given the bytes and the least place to cut them.
    pub fn next(&mut self, size: usize, cut: impl Fn(&[u8], usize) -> Option<usize>) -> io::Result<Option<Chunk>> {
        let mut least = size + size / 16 + 1;
        let end = loop {
            let whole = self.len().is_some();
            let bytes = self.peek(least)?;
            match (bytes.len() > size).then(|| cut(bytes, size)).flatten() {
                Some(end) => break end,
                None if whole || bytes.len() < least => break bytes.len(),
                None => least = 2 * bytes.len(),
            }
        };
        Ok((end > 0).then(|| self.take(end)))
    }

    /// The next `length` bytes, which must have been peeked at.
    pub fn take(&mut self, length: usize) -> Chunk {
        match self {
            Self::Mapped { map, at } => {
                *at += length;
                Chunk::Mapped { map: Arc::clone(map), range: *at - length..*at }
            }
            Self::Stream { pending, lines, .. } => {
                let rest = pending.split_off(length);
                let (bytes, lines_before) = (std::mem::replace(pending, rest), *lines);
                *lines += count_lines(&bytes);
                Chunk::Buffer { bytes, lines_before }
            }
        }
    }
}

/// What is left of an input, for a decoder.
struct Remainder(Chunks);

impl Read for Remainder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Chunks::Mapped { map, at } => {
                let length = (&map[*at..]).read(buffer)?;
                map.release(*at..*at + length);
                *at += length;
                Ok(length)
            }
            Chunks::Stream { pending, .. } if !pending.is_empty() => {
                let length = (&pending[..]).read(buffer)?;
                pending.drain(..length);
                Ok(length)
            }
            Chunks::Stream { ended: true, .. } => Ok(0),
            Chunks::Stream { reader, .. } => reader.read(buffer),
        }
    }
}

/// A piece of an input that starts at the start of a line.
pub(crate) enum Chunk {
    Mapped { map: Arc<Mapping>, range: Range<usize> },
    Buffer { bytes: Vec<u8>, lines_before: u64 },
}

impl Chunk {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped { map, range } => &map[range.clone()],
            Self::Buffer { bytes, .. } => bytes,
        }
    }

    /// Bytes that were made, and have no place in an input.
    pub fn of(bytes: Vec<u8>) -> Self {
        Self::Buffer { bytes, lines_before: 0 }
    }

    /// Says that a part will not be needed soon.
    pub fn release(&self, part: Range<usize>) {
        if let Self::Mapped { map, range } = self {
            map.release(range.start + part.start..range.start + part.end);
        }
    }

    /// Fails if the file has lost bytes of this piece, which would have been read as zeros.
    pub fn check_intact(&self) -> io::Result<()> {
        match self {
            Self::Mapped { map, range } if range.end == map.len() => map.check_length(),
            _ => Ok(()),
        }
    }

    /// The line and column of `offset` in the whole input, from 1. This may read all that comes before it.
    pub fn line_and_column(&self, offset: usize) -> (u64, usize) {
        let lines_before = match self {
            Self::Buffer { lines_before, .. } => *lines_before,
            Self::Mapped { map, range } => {
                let piece = |start: usize| start..range.start.min(start + RELEASE_BYTES);
                let pieces = (0..range.start).step_by(RELEASE_BYTES).map(piece);
                pieces.map(|range| count_lines(Self::Mapped { map: Arc::clone(map), range }.bytes())).sum()
            }
        };
        let before = &self.bytes()[..offset];
        let line = &before[memrchr(b'\n', before).map_or(0, |end| end + 1)..];
        (lines_before + count_lines(before) + 1, String::from_utf8_lossy(line).chars().count() + 1)
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        self.release(0..self.bytes().len());
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
