//! A grid, prepared so that a straight run to the next wall or corner is one bit scan.

use crate::grid::{Corners, Grid, Point};

/// The rows of a grid, with a row of walls above and below and a word of them before and after each.
#[derive(Clone, Default)]
pub struct Lines {
    stride: usize,
    open: Vec<u64>,
    /// Cells where a run must stop, going back and going forward: walls, and corners that open a new way.
    stops: [Vec<u64>; 2],
    /// Cells whose run ends at a corner, going back and going forward. They are found only for a map that is kept.
    leads: [Vec<u64>; 2],
}

#[derive(Clone)]
pub struct JumpMap {
    pub corners: Corners,
    pub rows: Lines,
    pub columns: Lines,
    transposed: Grid,
}

impl JumpMap {
    pub fn new(corners: Corners) -> Self {
        Self { corners, rows: Lines::default(), columns: Lines::default(), transposed: Grid::default() }
    }

    pub fn load(&mut self, grid: &Grid) {
        grid.transpose_into(&mut self.transposed);
        self.rows.load(grid, self.corners);
        self.columns.load(&self.transposed, self.corners);
    }

    /// Spares each later search most of its runs, for a pass over the map that one search would not repay.
    pub fn prepare_for_many(&mut self) {
        self.rows.find_leads();
        self.columns.find_leads();
    }

    /// For a cell of the grid, or one next to it.
    #[inline(always)]
    pub fn is_open(&self, at: Point) -> bool {
        let bit = self.rows.bit(at.row, at.col);
        self.rows.open[bit / 64] >> (bit % 64) & 1 == 1
    }
}

impl Lines {
    fn load(&mut self, grid: &Grid, corners: Corners) {
        let stride = grid.stride() + 1;
        self.stride = stride;
        self.leads.iter_mut().for_each(Vec::clear);
        self.open.clear();
        self.open.resize((grid.rows() as usize + 2) * stride + 2, 0);
        for row in 0..grid.rows() {
            self.open[(row as usize + 1) * stride + 1..][..stride - 1].copy_from_slice(grid.row(row));
        }
        for stops in &mut self.stops {
            stops.clear();
            stops.resize(self.open.len(), u64::MAX);
        }
        let open = &self.open;
        for at in stride + 1..open.len() - stride - 1 {
            let (mut back, mut forward) = (!open[at], !open[at]);
            for side in [at - stride, at + stride] {
                let (beside, before, after) =
                    (open[side], open[side] << 1 | open[side - 1] >> 63, open[side] >> 1 | open[side + 1] << 63);
                // A run that must avoid corners stops just past a wall beside it; any other, at that wall's last cell.
                let (going_back, going_forward) = match corners {
                    Corners::Avoid => (beside & !after, beside & !before),
                    Corners::Cut | Corners::Graze => (!beside & before, !beside & after),
                };
                (back, forward) = (back | going_back, forward | going_forward);
            }
            (self.stops[0][at], self.stops[1][at]) = (back, forward);
        }
    }

    /// In an addition, each corner starts a carry that goes on as far as the next stop.
    ///
    /// ```text
    ///   cells     # . c . . # . c .
    ///   carries   . . . 1 1 1 . . 1      the cells that come to a corner, going back
    /// ```
    fn find_leads(&mut self) {
        let carries = |carry: &mut bool, (stops, open): (u64, u64)| {
            let sum;
            (sum, *carry) = (!stops | open).carrying_add(stops & open, *carry);
            Some(sum ^ !stops)
        };
        let words = |way: usize| self.stops[way].iter().copied().zip(self.open.iter().copied());
        let reversed = words(1).rev().map(|(stops, open)| (stops.reverse_bits(), open.reverse_bits()));
        self.leads =
            [words(0).scan(false, carries).collect(), reversed.scan(false, carries).map(u64::reverse_bits).collect()];
        self.leads[1].reverse();
    }

    /// False if the run from `place` in `line` is known to end at a wall.
    #[inline(always)]
    pub fn may_lead_on(&self, line: u32, place: u32, forward: bool) -> bool {
        let bit = self.bit(line, place);
        self.leads[usize::from(forward)].get(bit / 64).is_none_or(|word| word >> (bit % 64) & 1 == 1)
    }

    #[inline(always)]
    fn bit(&self, line: u32, place: u32) -> usize {
        line.wrapping_add(1) as usize * self.stride * 64 + place.wrapping_add(64) as usize
    }

    /// The steps from `place` in `line` to the next stop, and whether that is open.
    #[inline(always)]
    pub fn run(&self, line: u32, place: u32, forward: bool) -> (u32, bool) {
        let (from, stops) = (self.bit(line, place), &self.stops[usize::from(forward)]);
        let mut word = from / 64;
        let stop = if forward {
            let mut ahead = stops[word] & !1 << (from % 64);
            while ahead == 0 {
                word += 1;
                ahead = stops[word];
            }
            ahead.trailing_zeros()
        } else {
            let mut ahead = stops[word] & !(u64::MAX << (from % 64));
            while ahead == 0 {
                word -= 1;
                ahead = stops[word];
            }
            ahead.ilog2()
        };
        ((64 * word + stop as usize).abs_diff(from) as u32, self.open[word] >> stop & 1 == 1)
    }
}
