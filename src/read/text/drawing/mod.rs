//! Drawings with walls between their cells. Each is read as a grid in which walls and posts are cells too.
//!
//! ```text
//!   +--+--+      #####
//!   |S |T |      #S#T#
//!   +  +  +  ->  #.#.#
//!   |     |      #...#
//!   +--+--+      #####
//! ```

mod bounds;
mod kind;

use self::bounds::{Bounds, Divider};
use self::kind::{is_blank, is_posts, is_title};
use super::lines::{self, line_at};
use super::title::reads_as_title;
use crate::error::Cause;
use crate::grid::{Direction, Grid, Point};
use crate::read::ends::{self, NO_SOURCE};
use crate::read::fault::Fault;
use crate::read::format::Format;
use crate::read::legend::{Cell, Counts, Legend};
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;

pub(super) struct Drawing {
    legend: Legend,
    options: ReadOptions,
}

fn body(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines::each(head).filter(|line| !is_blank(line) && !is_title(line))
}

impl Drawing {
    /// Whether an input opens with a drawing.
    pub fn is_shown(head: &[u8], options: &ReadOptions) -> bool {
        let is_named = options.wall.chars().any(|wall| matches!(wall, '+' | '-' | 'o'));
        body(head).next().is_some_and(is_posts) && !is_named && head.contains(&b'-')
    }

    pub fn new(head: &[u8], options: &ReadOptions) -> Self {
        let mut counts = Counts::default();
        body(head).filter(|line| !is_posts(line)).for_each(|line| counts.add(line));
        Self { legend: Legend::drawn(&counts, options), options: options.clone() }
    }

    fn divider(&self) -> Divider<'_> {
        Divider { legend: &self.legend, are_ends_given: self.options.source.is_some() && self.options.target.is_some() }
    }

    /// Reads rows of posts and rows of cells in turn, with marks at their places among the walls.
    fn read_lines(&self, text: &[u8], start: usize, draft: &mut Draft) -> Result<(), Fault> {
        let first = line_at(text, 0).trim_ascii_end();
        let indent = lines::indent(first);
        let Some(pitch) =
            first.iter().skip(indent + 1).position(|byte| *byte == first[indent]).filter(|_| is_posts(first))
        else {
            return Err(Cause::other("a drawing starts with a row of posts and walls, such as +--+--+").at(start));
        };
        let (pitch, rows) = (pitch + 1, text.split_inclusive(|&byte| byte == b'\n').count());
        if pitch < 2 || !(first.len() - indent - 1).is_multiple_of(pitch) || rows < 3 || rows.is_multiple_of(2) {
            return Err(
                Cause::other("a drawing needs evenly spaced posts, above and below every row of cells").at(start)
            );
        }
        let (sources, maze) = (&mut draft.sources, &mut draft.record.maze);
        let cols = 2 * ((first.len() - indent) / pitch) + 1;
        maze.grid.reshape(rows as u64, cols as u64).map_err(|size| Cause::from(size).at(start))?.fill(0);
        let mut at = start;
        for (row, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
            let drawn = line.trim_ascii_end();
            if drawn.len() > first.len()
                || !is_blank(&drawn[..indent.min(drawn.len())])
                || row % 2 == 0 && drawn.len() < first.len()
            {
                return Err(Cause::other("this line does not line up with the first of the drawing").at(at));
            }
            for col in 0..cols {
                let from = (indent + col / 2 * pitch + col % 2).min(drawn.len());
                let part = &drawn[from..(from + if col % 2 == 0 { 1 } else { pitch - 1 }).min(drawn.len())];
                let point = Point::new(row as u32, col as u32);
                let cell = self.cell(point, part.trim_ascii()).map_err(|cause| cause.at(at + from))?;
                maze.grid.set_open(point, cell.note(point, sources, &mut maze.targets));
            }
            at += line.len();
        }
        Ok(())
    }

    fn cell(&self, point: Point, part: &[u8]) -> Result<Cell, Cause> {
        match (point.row % 2, point.col % 2, part) {
            (0, 0, b"+" | b"o" | b"-" | b"|" | b"") | (1, 0, b"|") => Ok(Cell::Wall),
            (_, _, b"") => Ok(Cell::Floor),
            (0, 1, _) if part.iter().all(|&byte| byte == b'-') => Ok(Cell::Wall),
            (1, 1, _) => self.legend.cell(part),
            _ => Err(Cause::other("only walls go between the cells of a drawing; put marks inside cells")),
        }
    }

    /// Settles the endpoints among cells, as the user counts them.
    fn settle(&self, draft: &mut Draft) -> Result<(), Cause> {
        let (sources, maze) = (&mut draft.sources, &mut draft.record.maze);
        let (rows, cols) = (maze.grid.rows(), maze.grid.cols());
        let is_unmarked = sources.is_empty() && maze.targets.is_empty();
        if let Some([first, second]) = ends::two_gaps(&maze.grid).filter(|_| is_unmarked) {
            sources.push(first);
            maze.targets.push(second);
        }
        for end in sources.iter_mut().chain(&mut maze.targets) {
            *end = Point::new(end.row.min(rows - 2) / 2, end.col.min(cols - 2) / 2);
        }
        let drawn = std::mem::replace(&mut maze.grid, Grid::new(rows / 2, cols / 2)?);
        let settled = ends::settle(draft, &self.options);
        let (sources, maze) = (&mut draft.sources, &mut draft.record.maze);
        maze.grid = drawn;
        settled?;
        sources.clear();
        sources.extend(Some(maze.source).filter(|&source| source != NO_SOURCE));
        for end in sources.iter_mut().chain(&mut maze.targets) {
            *end = Point::new(2 * end.row, 2 * end.col).step(Direction::Down).step(Direction::Right);
        }
        Ok(())
    }
}

impl Format for Drawing {
    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        // A blank line is judged by all of the drawing above it and by what lies below, so a drawing is known to have
        // ended only when the next is complete.
        let mut last = self.divider().bounds(bytes, 0);
        loop {
            let next = self.divider().bounds(bytes, last.end);
            memchr::memchr(b'\n', &bytes[next.end..])?;
            // What raised a doubt may lie below the drawing, and must stay in its job.
            if last.end >= from && last.doubt.is_none() {
                return Some(last.end);
            }
            last = next;
        }
    }

    fn skip_gap(&self, bytes: &[u8], mut at: usize) -> usize {
        while at < bytes.len() && is_blank(line_at(bytes, at)) {
            at += line_at(bytes, at).len();
        }
        at
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let (titles, Bounds { start, end, doubt }) = (*at, self.divider().bounds(bytes, *at));
        (*at, draft.record.is_drawing) = (end, true);
        if let Some(title) = lines::each(&bytes[titles..start]).find(|line| reads_as_title(line)) {
            draft.record.name.push_str(&String::from_utf8_lossy(title.trim_ascii()));
        }
        if start == end {
            return Err(Cause::NoCells.at(titles));
        }
        if let Some(blank) = doubt {
            return Err(Cause::other(
                "this blank line may be a row of cells or may divide two drawings; fill a row with spaces, or divide with a second blank line",
            )
            .at(blank));
        }
        self.read_lines(bytes[start..end].trim_ascii_end(), start, draft)?;
        self.settle(draft).map_err(|cause| cause.at(start))
    }

    fn is_drawing(&self) -> bool {
        true
    }
}
