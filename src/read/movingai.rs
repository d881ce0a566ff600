//! Moving AI maps: four lines of header, then the rows.

use super::format::{Draft, Format};
use super::legend::Legend;
use super::text::Text;
use super::{Cause, Fault, ReadOptions};

pub(super) struct MovingAiMap(Text);

impl MovingAiMap {
    pub fn new(head: &[u8], options: &ReadOptions) -> Option<Self> {
        let is_map = head.trim_ascii_start().starts_with(b"type ") && header(head).is_some();
        is_map.then(|| Self(Text::with_legend(Legend::of(b".GS", b"@OTW"), options)))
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
        self.0.read(bytes, at, draft)?;
        let found = (draft.record.maze.grid.rows(), draft.record.maze.grid.cols());
        if stated == (found.0.into(), found.1.into()) {
            Ok(())
        } else {
            Err(Cause::WrongHeader { stated, found }.at(start))
        }
    }
}
