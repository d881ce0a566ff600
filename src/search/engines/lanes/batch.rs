//! Small mazes side by side, one in each lane of a vector.

use bytemuck::{Zeroable, cast_mut, cast_ref};
use fearless_simd::{Simd, u16x32, u32x16, u64x8};

use super::detours::{Detours, MAX_UNFINISHED, Outcome, Plane};
use super::mirror::{self, LaneEnds};
use crate::grid::{Corners, Grid, Point};
use crate::search::engines::bitboard::Lanes;
use crate::search::engines::rule::{MoveRule, with_rule};
use crate::simd::{InstructionSet, Line, with_simd};

pub struct LaneBatch<const LANES: usize> {
    /// Lanes and rows that hold no maze are walls.
    open: Plane,
    ends: LaneEnds<Line>,
    /// The place of each maze's answer.
    ids: [usize; LANES],
    count: usize,
    /// The most rows and the most columns of any maze.
    size: Point,
}

impl<const LANES: usize> Default for LaneBatch<LANES> {
    fn default() -> Self {
        let ends = LaneEnds { rows: [Line::zeroed(); 2], cols: [Line::zeroed(); 2] };
        Self { open: [Line::zeroed(); _], ends, ids: [0; _], count: 0, size: Point::default() }
    }
}

impl<const LANES: usize> LaneBatch<LANES> {
    pub const MAX_SIDE: u32 = 512 / LANES as u32;

    /// Gives the next lane to a maze that fits and has open ends. Returns whether that was the last lane.
    #[inline(always)]
    pub fn add(&mut self, id: usize, grid: &Grid, ends: [Point; 2]) -> bool {
        let lane = self.count % LANES;
        for (line, &word) in self.open.iter_mut().zip(&grid.first_words()[..grid.rows() as usize]) {
            Self::set_lane(line, lane, word);
        }
        for ((rows, cols), end) in self.ends.rows.iter_mut().zip(&mut self.ends.cols).zip(ends) {
            Self::set_lane(rows, lane, end.row.into());
            Self::set_lane(cols, lane, end.col.into());
        }
        (self.ids[lane], self.count) = (id, lane + 1);
        self.size = Point::new(self.size.row.max(grid.rows()), self.size.col.max(grid.cols()));
        self.count == LANES
    }

    pub fn ids(&self) -> &[usize] {
        &self.ids[..self.count]
    }

    /// Makes `grid` the maze in `lane`, as it is mirrored now, and returns its ends.
    pub fn copy_maze(&self, lane: usize, grid: &mut Grid) -> [Point; 2] {
        let words = grid.reshape(self.size.row.into(), self.size.col.into()).expect("the maze is small");
        words.iter_mut().zip(&self.open).for_each(|(word, line)| *word = Self::lane(line, lane));
        let place = |lines: &[Line; 2], end: usize| Self::lane(&lines[end], lane) as u32;
        [0, 1].map(|end| Point::new(place(&self.ends.rows, end), place(&self.ends.cols, end)))
    }

    pub fn clear(&mut self) {
        self.open[..self.size.row as usize].fill(Line::zeroed());
        (self.count, self.size) = (0, Point::default());
    }

    /// Without `corners`, there are no diagonals.
    #[inline(never)]
    pub fn search(&mut self, set: InstructionSet, corners: Option<Corners>, detours: &mut Detours) -> Outcome {
        let unfinished = ((1_u64 << self.count) - 1) as u32;
        if self.count as u32 <= MAX_UNFINISHED {
            return Outcome { passes: 0, arrived: 0, unfinished, steps: Line::zeroed() };
        }
        with_rule!(corners, R => if const { LANES == 32 } {
            with_simd!(set, simd => self.search_with::<R, _, u16x32<_>>(simd, detours, unfinished))
        } else if const { LANES == 16 } {
            with_simd!(set, simd => self.search_with::<R, _, u32x16<_>>(simd, detours, unfinished))
        } else {
            with_simd!(set, simd => self.search_with::<R, _, u64x8<_>>(simd, detours, unfinished))
        })
    }

    #[inline(always)]
    fn search_with<R: MoveRule, S: Simd, V: Lanes<S>>(
        &mut self,
        simd: S,
        detours: &mut Detours,
        lanes: u32,
    ) -> Outcome {
        let LaneEnds { rows, cols } = &self.ends;
        let mut ends = LaneEnds {
            rows: [V::from_line(simd, &rows[0]), V::from_line(simd, &rows[1])],
            cols: [V::from_line(simd, &cols[0]), V::from_line(simd, &cols[1])],
        };
        let straight = if R::DIAGONALS {
            let side = self.size.row.max(self.size.col);
            self.size = Point::new(side, side);
            mirror::downward(simd, &mut self.open[..side.next_power_of_two() as usize], &mut ends)
        } else {
            mirror::down_right(simd, &mut self.open[..self.size.row as usize], &mut ends)
        };
        self.ends = LaneEnds {
            rows: [ends.rows[0].to_line(), ends.rows[1].to_line()],
            cols: [ends.cols[0].to_line(), ends.cols[1].to_line()],
        };
        detours.search::<R, S, V>(simd, &self.open[..=self.size.row as usize], ends, straight, lanes)
    }

    #[inline(always)]
    pub fn lane(line: &Line, lane: usize) -> u64 {
        match LANES {
            32 => cast_ref::<_, [u16; 32]>(line)[lane].into(),
            16 => cast_ref::<_, [u32; 16]>(line)[lane].into(),
            _ => cast_ref::<_, [u64; 8]>(line)[lane],
        }
    }

    #[inline(always)]
    fn set_lane(line: &mut Line, lane: usize, word: u64) {
        match LANES {
            32 => cast_mut::<_, [u16; 32]>(line)[lane] = word as u16,
            16 => cast_mut::<_, [u32; 16]>(line)[lane] = word as u32,
            _ => cast_mut::<_, [u64; 8]>(line)[lane] = word,
        }
    }
}
