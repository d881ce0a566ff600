//! Where a drawing ends. A row of cells with no wall in it is blank, just like the line between two drawings.
//!
//! ```text
//!   +--+--+      +--+--+
//!   |S |  |      |S  T |
//!   +  +--+      +--+--+
//!            a row        a divide
//!   +--+  +      +--+--+
//!   |T    |      |T  S |
//!   +--+--+      +--+--+
//! ```

use super::kind::{is_blank, is_posts, is_title};
use crate::read::legend::{Cell, Legend};
use crate::read::text::lines::{self, indent, line_at};

/// A border has at most a way in and a way out.
const DOORS: usize = 2;

/// The bytes of one drawing, after its titles.
pub(super) struct Bounds {
    pub start: usize,
    pub end: usize,
    /// A blank line within them that may as well divide two drawings.
    pub doubt: Option<usize>,
}

#[derive(PartialEq, Eq)]
enum Blank {
    Row,
    Divide,
    Doubtful,
}

/// A drawing, or the part of one that lies between blank rows.
struct Section<'a> {
    top: &'a [u8],
    bottom: &'a [u8],
    end: usize,
    has_cells: bool,
    has_source: bool,
    /// The gaps in its left and right borders.
    side_gaps: usize,
}

impl Section<'_> {
    fn gaps(&self) -> usize {
        gaps(self.top) + gaps(self.bottom) + self.side_gaps
    }

    fn joined(self, below: Self) -> Self {
        let (has_source, side_gaps) = (self.has_source || below.has_source, self.side_gaps + below.side_gaps);
        Self { top: self.top, has_cells: true, has_source, side_gaps, ..below }
    }
}

/// Finds where one drawing ends and the next begins.
pub(super) struct Divider<'a> {
    pub legend: &'a Legend,
    pub are_ends_given: bool,
}

impl Divider<'_> {
    /// The bounds of the drawing whose titles, if it has any, are at `at`.
    pub(super) fn bounds(&self, bytes: &[u8], at: usize) -> Bounds {
        let start = lines::past(bytes, at, |line| is_blank(line) || is_title(line));
        let (mut above, mut doubt) = (self.section(bytes, start), None);
        while let Some((blank, next)) = past_blank(bytes, &above) {
            let below = self.section(bytes, next);
            let verdict = match past_blank(bytes, &below) {
                Some((_, after)) if !below.has_cells => judge_lone_posts(&above, &below, line_at(bytes, after)),
                _ => self.judge(&above, blank, &below),
            };
            match verdict {
                Blank::Row => {}
                Blank::Divide => break,
                Blank::Doubtful => doubt = doubt.or(Some(above.end)),
            }
            above = above.joined(below);
        }
        Bounds { start, end: above.end, doubt }
    }

    /// The lines from `start` to the first row of posts that no visible row of cells follows.
    fn section<'a>(&self, bytes: &'a [u8], start: usize) -> Section<'a> {
        let top = line_at(bytes, start);
        let mut part = Section { top, bottom: top, end: start, has_cells: false, has_source: false, side_gaps: 0 };
        let sides = [indent(top), top.trim_ascii_end().len().saturating_sub(1)];
        for line in lines::each(&bytes[start..]) {
            (part.bottom, part.end) = (line, part.end + line.len());
            if !is_posts(line) {
                part.has_cells = true;
                part.has_source |= line.iter().any(|&byte| self.legend.get(byte) == Some(Cell::Source));
                part.side_gaps += sides.iter().filter(|&&side| line.get(side) != Some(&b'|')).count();
                continue;
            }
            let next = line_at(bytes, part.end);
            if is_blank(next) || is_posts(next) || is_title(next) {
                break;
            }
        }
        part
    }

    /// Weighs the signs, the surest first.
    fn judge(&self, above: &Section, blank: &[u8], below: &Section) -> Blank {
        let facing = [gaps(above.bottom), gaps(below.top)];
        let is_half_closed = above.gaps() == facing[0];
        let only_face_each_other = is_half_closed && below.gaps() == facing[1];
        let have_doors = above.gaps() == DOORS && below.gaps() == DOORS;
        let are_alike = gaps(above.top) == facing[1] && gaps(below.bottom) == facing[0];
        if !above.has_cells || !below.has_cells {
            Blank::Row
        } else if above.has_source && below.has_source || facing == [0, 0] || have_doors && !only_face_each_other {
            Blank::Divide
        } else if above.has_source != below.has_source
            || lines::without_ending(blank).len() >= above.bottom.trim_ascii_end().len()
        {
            Blank::Row
        } else if are_alike {
            Blank::Divide
        } else if have_doors && !self.are_ends_given {
            Blank::Doubtful
        } else if is_half_closed && !facing.contains(&0) || facing.iter().any(|&gaps| gaps > DOORS) {
            Blank::Row
        } else {
            Blank::Doubtful
        }
    }
}

/// A row of posts between two blank lines may be the top of the next drawing, if the one above looks finished.
fn judge_lone_posts(above: &Section, lone: &Section, next_posts: &[u8]) -> Blank {
    let is_closed = gaps(above.bottom) == 0;
    let has_doors = above.gaps() == DOORS && gaps(above.bottom) < DOORS;
    if !above.has_cells || !(is_closed || has_doors) {
        Blank::Row
    } else if is_closed && gaps(lone.top) == 0 && gaps(next_posts) > 0 {
        Blank::Divide
    } else {
        Blank::Doubtful
    }
}

/// The blank line under a part and where it ends, if posts go on from there in the same columns.
fn past_blank<'a>(bytes: &'a [u8], part: &Section) -> Option<(&'a [u8], usize)> {
    let blank = line_at(bytes, part.end);
    let (next, span) = (part.end + blank.len(), |line: &[u8]| (indent(line), line.trim_ascii_end().len()));
    let posts = line_at(bytes, next);
    let lines_up = is_posts(part.bottom) && is_posts(posts) && span(part.bottom) == span(posts);
    (is_blank(blank) && lines_up).then_some((blank, next))
}

/// The places in a row of posts that have no wall.
fn gaps(posts: &[u8]) -> usize {
    posts
        .trim_ascii()
        .split(|byte| matches!(byte, b'+' | b'o'))
        .filter(|part| !part.is_empty() && is_blank(part))
        .count()
}
