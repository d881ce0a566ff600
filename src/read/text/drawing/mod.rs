//! Text with [walls between its cells](crate::Grid::with_walls_between): drawings, and bits for the sides of each cell.

mod bits;
mod bounds;
mod boxes;
mod kind;
mod posts;

use self::bounds::{Bounds, Divider};
use self::kind::{is_blank, is_posts, is_title};
use super::lines::{self, line_at};
use super::title::reads_as_title;
use crate::error::Cause;
use crate::read::fault::Fault;
use crate::read::format::Format;
use crate::read::legend::{Counts, Legend};
use crate::read::options::ReadOptions;
use crate::read::pack::Draft;
use crate::read::side_bits::SideBits;

#[derive(Clone, Copy)]
enum Style {
    Posts,
    Boxes,
    Bits(SideBits),
}

pub(in crate::read) struct Drawing {
    style: Style,
    legend: Legend,
    are_ends_given: bool,
}

fn body(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines::each(head).filter(|line| !is_blank(line) && (boxes::is_border(line) || !is_title(line)))
}

impl Drawing {
    /// Whether the user has left the characters of drawings to mean what they do there.
    pub fn is_allowed(options: &ReadOptions) -> bool {
        !options.wall.chars().any(|wall| matches!(wall, '+' | '-' | 'o') || boxes::arms(wall) != 0)
    }

    /// Whether an input opens with a drawing.
    pub fn is_shown(head: &[u8], options: &ReadOptions) -> bool {
        let is_top = |line| is_posts(line) && head.contains(&b'-') || boxes::is_border(line);
        options.side_bits.is_some() || Self::is_allowed(options) && body(head).next().is_some_and(is_top)
    }

    pub fn new(head: &[u8], options: &ReadOptions) -> Self {
        let mut counts = Counts::default();
        body(head).filter(|line| !is_posts(line)).for_each(|line| counts.add(line));
        let drawn = if body(head).next().is_some_and(boxes::is_border) { Style::Boxes } else { Style::Posts };
        Self { style: options.side_bits.map_or(drawn, Style::Bits), ..Self::for_values(&counts, options) }
    }

    /// For the grids of a table, whose characters have these `counts`.
    pub fn for_values(counts: &Counts, options: &ReadOptions) -> Self {
        let (style, legend) = (options.side_bits.map_or(Style::Posts, Style::Bits), Legend::drawn(counts, options));
        Self { style, legend, are_ends_given: options.source.is_some() && options.target.is_some() }
    }

    /// Whether a grid that starts with this text is for [`Self::read_value`].
    #[inline]
    pub fn takes(&self, text: &[u8]) -> bool {
        let until = |ends: &[u8]| text.split(|byte| ends.contains(byte)).next().unwrap_or(text);
        match (self.style, text.first()) {
            (Style::Bits(_), _) => true,
            (_, Some(b'+' | b'o')) => is_posts(until(b"/\n\"")) && until(b"]").contains(&b'-'),
            (_, Some(0xe2)) => boxes::is_border(until(b"/\n\"")),
            _ => false,
        }
    }

    /// Reads one grid of a table, whose rows are joined by `/` or by line breaks.
    #[cold]
    pub fn read_value(&self, text: &[u8], draft: &mut Draft) -> Result<(), Cause> {
        let text = Vec::from_iter(text.iter().map(|&byte| if byte == b'/' { b'\n' } else { byte }));
        let is_boxes = matches!(self.style, Style::Posts) && boxes::is_border(line_at(&text, 0));
        self.read_lines(if is_boxes { Style::Boxes } else { self.style }, &text, 0, draft).map_err(|fault| fault.cause)
    }

    fn read_lines(&self, style: Style, text: &[u8], start: usize, draft: &mut Draft) -> Result<(), Fault> {
        match (style, text.trim_ascii_end()) {
            (Style::Posts, text) => posts::read(&self.legend, text, start, draft),
            (Style::Boxes, text) => boxes::read(&self.legend, text, start, draft),
            (Style::Bits(bits), text) => bits::read(bits, text, start, draft),
        }
    }

    /// The bounds of the maze whose titles, if it has any, are at `at`.
    fn bounds(&self, bytes: &[u8], at: usize) -> Bounds {
        let start = match self.style {
            Style::Posts => {
                return Divider { legend: &self.legend, are_ends_given: self.are_ends_given }.bounds(bytes, at);
            }
            Style::Boxes => lines::past(bytes, at, |line| is_blank(line) || line.is_ascii() && is_title(line)),
            Style::Bits(_) => lines::past(bytes, at, is_blank),
        };
        Bounds { start, end: lines::past(bytes, start, |line| !is_blank(line)), doubt: None }
    }
}

impl Format for Drawing {
    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        // A blank line is judged by all of the drawing above it and by what lies below, so a drawing is known to have
        // ended only when the next is complete.
        let mut last = self.bounds(bytes, 0);
        loop {
            let next = self.bounds(bytes, last.end);
            memchr::memchr(b'\n', &bytes[next.end..])?;
            // What raised a doubt may lie below the drawing, and must stay in its job.
            if last.end >= from && last.doubt.is_none() {
                return Some(last.end);
            }
            last = next;
        }
    }

    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        lines::past(bytes, at, is_blank)
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let (titles, Bounds { start, end, doubt }) = (*at, self.bounds(bytes, *at));
        *at = end;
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
        self.read_lines(self.style, &bytes[start..end], start, draft)
    }
}
