//! Moving AI maps: four lines of header, then the rows.

use super::Text;
use super::dialect::Dialect;
use crate::read::format::{Draft, Format};
use crate::read::legend::Legend;
use crate::read::{Cause, Fault, ReadOptions, Symbols};

pub(in crate::read) struct MovingAiMap(Text);

impl MovingAiMap {
    pub fn new(head: &[u8], options: &ReadOptions) -> Option<Self> {
        let is_map = head.trim_ascii_start().starts_with(b"type ") && header(head).is_some();
        let symbols = |usual: &str, added: &Symbols, removed: &Symbols| -> Vec<u8> {
            let kept = usual.chars().filter(|&symbol| removed.chars().all(|named| named != symbol));
            kept.chain(added.chars()).filter(char::is_ascii_graphic).map(|symbol| symbol as u8).collect()
        };
        is_map.then(|| {
            let (floors, walls) =
                (symbols(".GS", &options.open, &options.wall), symbols("@OTW", &options.wall, &options.open));
            Self(Text::of(Dialect::plain(Legend::of(&floors, &walls)), options))
        })
    }
}

/// The stated height and width, and where the rows start.
fn header(bytes: &[u8]) -> Option<((u64, u64), usize)> {
    let (mut height, mut width, mut at) = (None, None, 0);
    for line in bytes.split_inclusive(|&byte| byte == b'\n').take(8) {
        at += line.len();
        let mut words = str::from_utf8(line).ok()?.split_ascii_whitespace();
        match words.next() {
            Some("height") => height = words.next()?.parse().ok(),
            Some("width") => width = words.next()?.parse().ok(),
            Some("map") => return Some(((height?, width?), at)),
            _ => {}
        }
    }
    None
}

impl Format for MovingAiMap {
    fn cut(&self, _: &[u8], _: usize) -> Option<usize> {
        None
    }

    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        self.0.skip_gap(bytes, at)
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        let (stated, length) = header(&bytes[start..]).unwrap_or_default();
        *at += length;
        if *at == bytes.len() {
            return Err(Cause::NoCells.at(start));
        }
        self.0.read(bytes, at, draft)?;
        let found = (draft.record.maze.grid.rows(), draft.record.maze.grid.cols());
        if stated == (found.0.into(), found.1.into()) {
            Ok(())
        } else {
            Err(Cause::WrongHeader { stated, found }.at(start))
        }
    }
}
