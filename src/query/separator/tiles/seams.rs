//! Cutting a map into tiles, along lines that bend to pass through walls.
//!
//! ```text
//!   . . # # . . . . # # .      This seam has three open cells, where a straight one would have seven. No step leads
//!   o o # # . . . # # # #      across it, so every step of the map lies within a tile and the seams around that tile.
//!   . . . # # o # # . . .
//! ```

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::grid::{Grid, Moves, Point};

/// The way in which seams follow each other: 0 is down the rows, and 1 is across the columns.
pub(super) type Axis = usize;

/// A tile, as its band on each axis. Band `n` lies between seams `n` and `n + 1`, and holds both.
pub(super) type Tile = [u32; 2];

/// The place of `cell` across the seams of `axis`, and along them.
#[inline]
pub(super) fn places(axis: Axis, cell: Point) -> [u32; 2] {
    if axis == 0 { [cell.row, cell.col] } else { [cell.col, cell.row] }
}

fn point(axis: Axis, across: u32, along: u32) -> Point {
    if axis == 0 { Point::new(across, along) } else { Point::new(along, across) }
}

pub(super) struct Seams {
    /// Seams are about this far apart. It is a power of two.
    pub side: u32,
    size: [u32; 2],
    /// For each axis, each seam from 1 on, and each place along it: the first and the last place that it covers.
    spans: [Vec<Vec<[u32; 2]>>; 2],
}

impl Seams {
    /// A seam needs some room to bend, and its place there must fit a byte.
    pub const SIDES: RangeInclusive<u32> = 4..=256;

    pub fn new(grid: &Grid, moves: Moves, side: u32) -> Self {
        let size = [grid.rows(), grid.cols()];
        let spans = [0, 1].map(|axis| {
            let seam = |number: u32| {
                let is_open = |across, along| grid.is_open(point(axis, across, along));
                cheapest_seam(is_open, Self::leeway(side, number), size[1 - axis], moves == Moves::Four)
            };
            (1..(size[axis] + side / 2) / side).into_par_iter().map(seam).collect()
        });
        Self { side, size, spans }
    }

    /// The places that a seam may cover.
    fn leeway(side: u32, number: u32) -> Range<u32> {
        let reach = side * 3 / 8;
        number * side - reach..number * side + reach
    }

    pub fn bytes(&self) -> u64 {
        self.spans.iter().flatten().map(|spans| size_of_val(&spans[..]) as u64).sum()
    }

    #[inline]
    pub fn bands(&self, axis: Axis) -> u32 {
        self.spans[axis].len() as u32 + 1
    }

    pub fn tiles(&self) -> usize {
        self.bands(0) as usize * self.bands(1) as usize
    }

    /// The tile at this index, in reading order.
    pub fn tile(&self, index: usize) -> Tile {
        [index as u32 / self.bands(1), index as u32 % self.bands(1)]
    }

    #[inline]
    pub fn index(&self, [down, across]: Tile) -> usize {
        (down * self.bands(1) + across) as usize
    }

    /// The index of the first tile that holds `cell`.
    #[inline]
    pub fn home(&self, cell: Point) -> u32 {
        let band = |axis| {
            let seam = self.nearest(axis, cell);
            seam - u32::from(!self.is_past(axis, seam, cell))
        };
        self.index([band(0), band(1)]) as u32
    }

    #[inline]
    pub fn holds(&self, tile: Tile, cell: Point) -> bool {
        (0..2).all(|axis| {
            let [across, along] = places(axis, cell);
            (self.first(axis, tile[axis], along)..=self.last(axis, tile[axis], along)).contains(&across)
        })
    }

    /// Whether `cell` is on any seam.
    #[inline]
    pub fn cover(&self, cell: Point) -> bool {
        (0..2).any(|axis| {
            let ([across, along], seam) = (places(axis, cell), self.nearest(axis, cell));
            self.span(axis, seam, along).is_some_and(|[first, last]| (first..=last).contains(&across))
        })
    }

    /// Whether `cell` is further along `axis` than a seam.
    #[inline]
    pub fn is_past(&self, axis: Axis, seam: u32, cell: Point) -> bool {
        let [across, along] = places(axis, cell);
        self.span(axis, seam, along).is_none_or(|[_, last]| across > last)
    }

    /// The first and the last corner of a rectangle around `tile`.
    pub fn bounds(&self, tile: Tile) -> [Point; 2] {
        let [rows, cols] = [0, 1].map(|axis| {
            let (band, other) = (tile[1 - axis], 1 - axis);
            let start = if band == 0 { 0 } else { Self::leeway(self.side, band).start };
            let end =
                if band + 1 == self.bands(other) { self.size[other] } else { Self::leeway(self.side, band + 1).end };
            (start..end).fold([u32::MAX, 0], |[first, last], along| {
                [first.min(self.first(axis, tile[axis], along)), last.max(self.last(axis, tile[axis], along))]
            })
        });
        [0, 1].map(|end| Point::new(rows[end], cols[end]))
    }

    /// The cells of one seam, open or not.
    pub fn cells(&self, axis: Axis, seam: u32) -> impl Iterator<Item = Point> {
        let spans = (0..).zip(&self.spans[axis][seam as usize - 1]);
        spans.flat_map(move |(along, &[first, last])| (first..=last).map(move |across| point(axis, across, along)))
    }

    /// The only seam of `axis` that `cell` can be on, or 0.
    #[inline]
    fn nearest(&self, axis: Axis, cell: Point) -> u32 {
        ((places(axis, cell)[0] + self.side / 2) >> self.side.ilog2()).min(self.bands(axis) - 1)
    }

    #[inline]
    fn span(&self, axis: Axis, seam: u32, along: u32) -> Option<[u32; 2]> {
        self.spans[axis].get((seam as usize).wrapping_sub(1)).map(|spans| spans[along as usize])
    }

    #[inline]
    fn first(&self, axis: Axis, band: u32, along: u32) -> u32 {
        self.span(axis, band, along).map_or(0, |[first, _]| first)
    }

    #[inline]
    fn last(&self, axis: Axis, band: u32, along: u32) -> u32 {
        self.span(axis, band + 1, along).map_or(self.size[axis] - 1, |[_, last]| last)
    }
}

/// The spans of the seam within `leeway` that has the fewest open cells. Each overlaps the one before it. If the seam
/// `may_slant`, which lets diagonal steps through, they need only touch at a corner.
fn cheapest_seam(
    is_open: impl Fn(u32, u32) -> bool,
    leeway: Range<u32>,
    length: u32,
    may_slant: bool,
) -> Vec<[u32; 2]> {
    /// A cost is kept above a byte, which tells where the span before ended.
    const WALL: u64 = 1 << u8::BITS;
    /// Walls cost a little too, which keeps seams short.
    const OPEN: u64 = 16 * WALL;
    let width = leeway.len();
    let (mut costs, mut before, mut own) = (vec![0_u64; width], vec![0; width], vec![0; width]);
    let mut origins = Vec::with_capacity(width * length as usize);
    for along in 0..length {
        for (place, across) in leeway.clone().enumerate() {
            own[place] = if is_open(across, along) { OPEN } else { WALL };
            before[place] = costs[place] / WALL * WALL + place as u64;
        }
        let (slant, mut least) = (usize::from(may_slant), u64::MAX);
        for place in 0..width {
            let beside = before[place.saturating_sub(slant)].min(before[(place + slant).min(width - 1)]);
            least = least.min(before[place].min(beside)) + own[place];
            costs[place] = least;
        }
        for place in (0..width - 1).rev() {
            least = costs[place].min(least + own[place]);
            costs[place] = least;
        }
        origins.extend(costs.iter().map(|&cost| cost as u8));
    }
    let mut end = (0..width).min_by_key(|&place| costs[place]).unwrap_or(0) as u32;
    let mut spans = vec![[0; 2]; length as usize];
    for (span, origins) in spans.iter_mut().zip(origins.chunks(width)).rev() {
        let (origin, slant) = (u32::from(origins[end as usize]), u32::from(may_slant));
        let start = end.clamp(origin.saturating_sub(slant), origin + slant);
        *span = [leeway.start + start.min(end), leeway.start + start.max(end)];
        end = origin;
    }
    spans
}
