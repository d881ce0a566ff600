//! The ends that green and red mark.

use std::collections::VecDeque;

use crate::error::{Message, message};
use crate::grid::{Direction, Grid, Point};
use crate::read::blocks::Tiling;
use crate::read::options::ReadOptions;

/// More red pixels than this are a painted area, and would take far more memory as targets than the picture does.
const MAX_TARGETS: usize = 1 << 20;

/// The pixels that are green, or red, or of a colour that must be named.
pub(super) struct Paint {
    pub pixels: Grid,
    count: usize,
    /// The first pixel in reading order, and its colour.
    first: (Point, [u8; 3]),
    last: Point,
    /// The leftmost and rightmost columns.
    cols: [u32; 2],
    /// Whether no row between the first and the last is empty or has a gap.
    is_unbroken: bool,
}

impl Paint {
    pub fn new(picture: &Grid, first: Point, colour: [u8; 3]) -> Self {
        let pixels = Grid::new(picture.rows(), picture.cols()).expect("the picture has this size");
        Self { pixels, count: 0, first: (first, colour), last: first, cols: [first.col; 2], is_unbroken: true }
    }

    /// Adds a pixel. They come in reading order.
    pub fn add(&mut self, point: Point) {
        self.is_unbroken &= match point.row - self.last.row {
            0 => point.col <= self.last.col + 1,
            rows => rows == 1,
        };
        self.pixels.set_open(point, true);
        (self.count, self.last) = (self.count + 1, point);
        self.cols = [self.cols[0].min(point.col), self.cols[1].max(point.col)];
    }

    /// The same paint on the cells of `tiling`, of which `cells` has the size.
    pub fn on_cells(&self, tiling: &Tiling, cells: &Grid) -> Option<Self> {
        // A mark may be a small dot or spill over its cell, so it is where most of the paint is. A cell's middle counts most.
        let in_core = |cell| tiling.block(cell).core().count(&self.pixels);
        let amounts = || cells.points().map(|cell| (cell, tiling.block(cell).count(&self.pixels) + 4 * in_core(cell)));
        let most = amounts().map(|(_, amount)| amount).max().filter(|&most| most > 0)?;
        let mut marked = Vec::from_iter(amounts().filter(|&(_, amount)| 2 * amount > most).map(|(cell, _)| cell));
        if marked.len() > 2 {
            // It may be a drawn path, which leaves little paint where it crosses a thin cell.
            marked.extend(cells.points().filter(|&cell| in_core(cell) > 0));
            marked.sort_unstable();
            marked.dedup();
        }
        let mut paint = Self::new(cells, marked[0], self.first.1);
        marked.into_iter().for_each(|cell| paint.add(cell));
        Some(paint)
    }

    /// The middle of the pixels, if they are one patch like a square or a disc, and not a line or a wall.
    fn middle(&self) -> Option<Point> {
        let (top, [left, right]) = (self.first.0.row, self.cols);
        let (height, width) = ((self.last.row - top + 1) as usize, (right - left + 1) as usize);
        let is_compact = 2 * self.count > height * width && height.max(width) <= 2 * height.min(width);
        let middle = Point::new(top.midpoint(self.last.row), left.midpoint(right));
        (self.is_unbroken && is_compact && self.pixels.is_open(middle)).then_some(middle)
    }

    /// Whether the pixels all hang together and touch `other`, as those of a path that is drawn from there do.
    fn leads_from(&self, other: &Self) -> bool {
        let around = |point: Point| Direction::ALL.map(|step| point.step(step));
        let (mut unseen, mut waiting) = (self.pixels.clone(), VecDeque::from([self.first.0]));
        let (mut joined, mut touches) = (0, false);
        unseen.set_open(self.first.0, false);
        while let Some(point) = waiting.pop_front() {
            joined += 1;
            for next in around(point) {
                touches |= other.pixels.is_open(next);
                if unseen.is_open(next) {
                    unseen.set_open(next, false);
                    waiting.push_back(next);
                }
            }
        }
        touches && joined == self.count
    }

    pub fn unnamed(&self) -> Message {
        unnamed_colour(self.first.0, self.first.1)
    }
}

/// The source, if one is marked, and the targets.
pub(super) fn find(paints: &[Option<Paint>; 2], options: &ReadOptions) -> Result<(Vec<Point>, Vec<Point>), Message> {
    let [green, red] = paints;
    let source = green.as_ref().map(|green| green.middle().ok_or_else(|| green.unnamed())).transpose()?;
    // With no red to go with it, a patch that the path does not start from may be a wall.
    if let Some(green) = green.as_ref().filter(|green| red.is_none() && green.count > 1)
        && options.source.and_then(|given| given.place(&green.pixels)).is_some_and(|given| !green.pixels.is_open(given))
    {
        return Err(green.unnamed());
    }
    let mut targets = Vec::new();
    if let Some(red) = red {
        let given = options.target.and_then(|target| target.place(&red.pixels));
        // Red may be a wall or a drawn path too.
        let is_target = match green {
            Some(green) => red.middle().is_some() || !red.leads_from(green),
            None => red.middle().is_some() && given.is_none_or(|given| red.pixels.is_open(given)),
        };
        if !is_target {
            return Err(red.unnamed());
        }
        match given {
            Some(_) => {}
            None if red.count > MAX_TARGETS => {
                return Err(message! { "too much is red to be targets: " (red.unnamed()) });
            }
            None => red.pixels.for_each_open(|point| targets.push(point)),
        }
    }
    Ok((Vec::from_iter(source), targets))
}

#[cold]
pub(super) fn unnamed_colour(point: Point, [red, green, blue]: [u8; 3]) -> Message {
    let colour = format!("#{red:02x}{green:02x}{blue:02x}");
    message! {
        "pixel {point} has the colour {colour}, which is neither light nor dark; give " [Open = colour] " or " [Wall = colour]
    }
}
