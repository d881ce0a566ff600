//! An input's bytes, handed out in pieces: views of a mapping, or buffers read from a stream.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memchr::{memchr_iter, memrchr};
use memmap2::Mmap;

/// Mapped pages are given back in whole multiples of this, the most that one page fault maps.
const RELEASE_BYTES: usize = 2 << 20;

pub(crate) enum Chunks {
    Mapped { map: Arc<Mmap>, at: usize },
    Stream { reader: Box<dyn Read + Send>, pending: Vec<u8>, lines: u64, ended: bool },
}

impl Chunks {
    /// Maps a file, or streams whatever cannot be mapped. `-` is standard input.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stream(io::stdin()));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return Ok(Self::stream(file));
        }
        // SAFETY: the mapping is only read, and every parser treats its bytes as untrusted.
        Ok(match unsafe { Mmap::map(&file) } {
            Ok(map) => Self::Mapped { map: Arc::new(map), at: 0 },
            Err(_) => Self::stream(file),
        })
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
                    *ended = reader.take(missing as u64).read_to_end(pending)? < missing;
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

/// A piece of an input that starts at the start of a line.
pub(crate) enum Chunk {
    Mapped { map: Arc<Mmap>, range: Range<usize> },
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

/// Gives mapped pages back, so that resident memory does not grow with the input.
impl Drop for Chunk {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Self::Mapped { map, range } = self {
            let start = range.start / RELEASE_BYTES * RELEASE_BYTES;
            let length = (range.end / RELEASE_BYTES * RELEASE_BYTES).saturating_sub(start);
            if length > 0 {
                // SAFETY: the mapping is a read-only view of a file, so a page that is touched again reads the same.
                let _ = unsafe { map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, length) };
            }
        }
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
