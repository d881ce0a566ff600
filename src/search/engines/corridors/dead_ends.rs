//! Closing the dead ends of a maze, 512 rooms at a time.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::grid::Point;
use crate::search::engines::bitboard::Lanes;
use crate::search::engines::task::Task;

const BANDS: usize = 8;

/// A row of 64 rooms from each band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct BandRows {
    east: [u64; BANDS],
    south: [u64; BANDS],
    /// The sources and targets, which are never closed.
    ends: [u64; BANDS],
}

/// The ways of a maze, cut into bands of rows with one band in each lane. A room's neighbours above and below are then
/// in the same lane, so no load is out of step with the store before it.
#[derive(Clone, Default)]
pub struct DeadEnds {
    /// Down the first 64 columns, then down the next.
    slices: Vec<BandRows>,
    /// The rows in a band.
    height: usize,
}

/// Where a row of the maze is kept.
#[derive(Clone, Copy)]
pub struct RowPlace {
    slice: usize,
    band: usize,
}

impl DeadEnds {
    #[inline(always)]
    pub fn load(&mut self, task: &Task) {
        let [east, south] = task.terrain;
        let (stride, height) = (east.stride(), (east.rows() as usize).div_ceil(BANDS));
        let (east, south) = (east.words(), &south.words()[..east.words().len()]);
        self.height = height;
        self.slices.resize(height * stride, BandRows::zeroed());
        for (word, column) in self.slices.chunks_exact_mut(height).enumerate() {
            for (row, slice) in column.iter_mut().enumerate() {
                slice.ends = [0; BANDS];
                for band in 0..BANDS {
                    let at = (band * height + row) * stride + word;
                    (slice.east[band], slice.south[band]) =
                        if at < east.len() { (east[at], south[at]) } else { (0, 0) };
                }
            }
        }
        for end in task.sources.into_iter().chain(task.targets) {
            let (slice, band) = self.place(end);
            self.slices[slice].ends[band] |= 1 << (end.col % 64);
        }
    }

    /// Closes the short dead ends, if there are enough of them to repay that. No path between the ends is lost.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S) {
        /// From 12 to 32 did much the same, on depth-first and Kruskal mazes of 63 to 1023 a side.
        const ROUNDS: usize = 16;
        // Running into one dead end costs about as much as all the rounds do in one slice.
        if self.shorten(simd).reduce_sum() >= self.slices.len() as u64 {
            for _ in 1..ROUNDS {
                self.shorten(simd);
            }
        }
    }

    /// Shortens every dead end by at least one room. Returns how many words of each band had one.
    #[inline(always)]
    fn shorten<S: Simd>(&mut self, simd: S) -> u64x8<S> {
        let (mut before, mut rest) = self.slices.split_at_mut(self.height);
        let mut words = shorten_in_column(simd, before, None);
        while let Some(column) = rest.split_off_mut(..self.height) {
            words += shorten_in_column(simd, column, Some(before));
            before = column;
        }
        words
    }

    /// Where each row is, from the top. There may be more of them than the maze has.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = RowPlace> + use<> {
        let height = self.height;
        std::iter::successors(Some(RowPlace { slice: 0, band: 0 }), move |&RowPlace { slice, band }| {
            Some(if slice + 1 < height {
                RowPlace { slice: slice + 1, band }
            } else {
                RowPlace { slice: 0, band: band + 1 }
            })
        })
    }

    /// The ways east and south of the rooms in one word of a row.
    #[inline(always)]
    pub fn ways(&self, row: RowPlace, word: usize) -> [u64; 2] {
        let slice = &self.slices[word * self.height + row.slice];
        [slice.east[row.band % BANDS], slice.south[row.band % BANDS]]
    }

    /// Whether `room` has a way up, down, left and right.
    #[inline(always)]
    pub fn of_room(&self, room: Point) -> [bool; 4] {
        let has = |room: Point, plane: usize| {
            let (slice, band) = self.place(room);
            [&self.slices[slice].east, &self.slices[slice].south][plane][band] >> (room.col % 64) & 1 == 1
        };
        let above = Point::new(room.row.saturating_sub(1), room.col);
        let beside = Point::new(room.row, room.col.saturating_sub(1));
        [has(above, 1) & (room.row > 0), has(room, 1), has(beside, 0) & (room.col > 0), has(room, 0)]
    }

    #[inline(always)]
    fn place(&self, room: Point) -> (usize, usize) {
        let height = self.height as u32;
        ((room.col / 64 * height + room.row % height) as usize, (room.row / height) as usize % BANDS)
    }
}

/// Walls up each room that has a single way. `before` holds the ways in from the west.
#[inline(always)]
fn shorten_in_column<S: Simd>(simd: S, column: &mut [BandRows], mut before: Option<&mut [BandRows]>) -> u64x8<S> {
    const LAST_ROOM: u64 = 1 << 63;
    let (last, mut words) = (column.len() - 1, u64x8::splat(simd, 0));
    let mut north = u64x8::load_array_ref(simd, &column[last].south).lane_down();
    for row in 0..column.len() {
        let (east, south) =
            (u64x8::load_array_ref(simd, &column[row].east), u64x8::load_array_ref(simd, &column[row].south));
        let mut west = east << 1;
        if let Some(before) = &before {
            west |= u64x8::load_array_ref(simd, &before[row].east) >> 63;
        }
        // A room is kept if it is an end, or has two ways or more.
        let across = east | west;
        let kept =
            u64x8::load_array_ref(simd, &column[row].ends) | east & west | across & south | (across | south) & north;
        (east & kept & (kept >> 1 | LAST_ROOM)).store_array(&mut column[row].east);
        if let Some(before) = &mut before {
            (u64x8::load_array_ref(simd, &before[row].east) & (kept << 63 | !LAST_ROOM))
                .store_array(&mut before[row].east);
        }
        (south & kept).store_array(&mut column[row].south);
        match row.checked_sub(1) {
            Some(above) => (north & kept).store_array(&mut column[above].south),
            None => {
                (u64x8::load_array_ref(simd, &column[last].south) & kept.lane_up()).store_array(&mut column[last].south)
            }
        }
        words = ((across | south | north) & !kept).simd_eq(0).select(words, words + 1);
        north = south & kept;
    }
    words
}
