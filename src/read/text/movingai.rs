//! Moving AI maps: four lines of header, then the rows.

use super::dialect::Dialect;
use super::grids::TextGrids;
use super::lines;
use crate::error::Cause;
use crate::grid::{Grid, Point};
use crate::read::fault::Fault;
use crate::read::format::Format;
use crate::read::legend::{Legend, is_named};
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::symbols::Symbols;

/// Water can be crossed only from other water.
const WATER: u8 = b'W';

pub(super) struct MovingAiMap {
    rows: TextGrids,
    /// Whether water is still water, and has not been called floor or wall.
    has_water: bool,
}

pub(super) fn is_map(head: &[u8]) -> bool {
    head.trim_ascii_start().starts_with(b"type ") && header(head).is_some()
}

impl MovingAiMap {
    pub fn new(options: &ReadOptions) -> Self {
        let symbols = |default: &str, added: &Symbols, removed: &Symbols| -> Vec<u8> {
            let kept = default.chars().filter(|&symbol| removed.chars().all(|named| named != symbol));
            kept.chain(added.chars()).filter(char::is_ascii_graphic).map(|symbol| symbol as u8).collect()
        };
        let (floors, walls) =
            (symbols(".GSE", &options.open, &options.wall), symbols("@OTW", &options.wall, &options.open));
        let rows = TextGrids::of(Dialect::plain(Legend::of(&floors, &walls)), options);
        Self { rows, has_water: !is_named(WATER.into(), options) }
    }

    /// The water among the `rows` that `grid` was read from, if there is any.
    fn water(&self, rows: &[u8], grid: &Grid) -> Option<Box<Grid>> {
        memchr::memchr(WATER, rows).filter(|_| self.has_water)?;
        let mut water = Grid::new(grid.rows(), grid.cols()).ok()?;
        let last_rows = rows.trim_ascii_end().rsplit(|&byte| byte == b'\n');
        for (row, line) in (0..grid.rows()).rev().zip(last_rows) {
            let cells = (0..grid.cols()).zip(line.iter().filter(|&&byte| !lines::is_separator(byte)));
            cells.for_each(|(col, &cell)| water.set_open(Point::new(row, col), cell == WATER));
        }
        Some(water.into())
    }
}

/// The stated height and width, and where the rows start.
fn header(bytes: &[u8]) -> Option<((u64, u64), usize)> {
    let (mut height, mut width, mut at) = (None, None, 0);
    for line in lines::each(bytes).take(8) {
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
    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        self.rows.skip_gap(bytes, at)
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        let (stated, length) = header(&bytes[start..]).ok_or_else(|| {
            *at = bytes.len();
            Cause::other(
                "a Moving AI map opens with the lines type, height, width and map, and has no blank line in it",
            )
            .at(start)
        })?;
        *at += length;
        if *at == bytes.len() {
            return Err(Cause::NoCells.at(start));
        }
        self.rows.read(bytes, at, draft)?;
        draft.record.water = self.water(&bytes[start + length..*at], &draft.record.maze.grid);
        let found = (draft.record.maze.grid.rows(), draft.record.maze.grid.cols());
        if stated == (found.0.into(), found.1.into()) {
            Ok(())
        } else {
            Err(Cause::WrongHeader { stated, found }.at(start))
        }
    }
}
