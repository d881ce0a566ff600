//! From the costs of a grid to the numbers in the lanes, and back.
//!
//! Most sums count their own cell in full, so that a cell is lowered by adding its cost to the least of its neighbours.
//! That own part is taken off again at the end. Where that will not do, each step is priced from its two cells, which
//! takes three times as long.

use std::f64::consts::SQRT_2;
use std::hint::select_unpredictable;

use super::sum::{Sum, SumType, with_sum};
use crate::grid::{CellCost, Corners, Cost, CostCells, CostRule, Distance, Grid, Moves, Point, with_cells};

/// What the steps of one grid cost, in one type of sum.
#[derive(Clone, Copy, PartialEq)]
pub struct Weights {
    pub(super) sum_type: SumType,
    pub(super) moves: Moves,
    /// Without one, every open cell costs 1 and moves are octile.
    pub(super) rule: Option<CostRule>,
    /// Whether paths lead away from the seeds.
    pub(super) is_outward: bool,
    /// Whether each step is priced from its two cells. Only floats are.
    pub(super) prices_steps: bool,
    /// The low bits of an integer sum that hold the number of its seed.
    pub(super) seed_bits: u32,
}

impl Weights {
    /// The weights that may hold the paths of `grid`, the fastest first. If the nearest of several seeds is wanted,
    /// `seeds` says how many there are.
    #[inline]
    pub fn choices(grid: &Grid, moves: Moves, is_outward: bool, seeds: usize) -> impl Iterator<Item = Self> {
        let (costs, seed_bits) = (grid.costs(), seeds.next_power_of_two().ilog2());
        let types: &[_] = match costs {
            Some(costs) if moves.is_octile() || !costs.cells().is_whole() => match seed_bits {
                0 => &[SumType::F64],
                _ => &[],
            },
            _ => &[SumType::U16, SumType::U32, SumType::U64],
        };
        let rule = costs.map(|costs| costs.rule());
        // Taking a dear cell's own part off a float would lose a cheap path in the rounding.
        let prices_steps = Self::is_spread(grid) || (costs.is_some() && moves.is_octile());
        let all =
            types.iter().map(move |&sum_type| Self { sum_type, moves, rule, is_outward, prices_steps, seed_bits });
        all.filter(|weights| weights.is_likely_to_hold(grid))
    }

    /// Whether the costs are floats so far apart that the cheap ones may be lost in the rounding of a dear one.
    #[inline]
    pub(super) fn is_spread(grid: &Grid) -> bool {
        grid.costs().is_some_and(|costs| !costs.cells().is_whole() && costs.greatest > 1e6 * costs.least)
    }

    /// The type that the sums are kept in.
    pub fn sum_type(&self) -> SumType {
        self.sum_type
    }

    /// Whether the costs are far from the ends of a float's range, or an integer holds a path from corner to corner.
    /// A winding path may still pass [`Self::limit`].
    #[inline]
    pub(super) fn is_likely_to_hold(&self, grid: &Grid) -> bool {
        let is_within = |range: f64| grid.least_cost() * range > 1.0 && grid.greatest_cost() < range;
        match self.sum_type {
            SumType::F32 => is_within(1e30),
            SumType::F64 => is_within(1e290),
            _ => Self::span(grid) < self.longest_span(),
        }
    }

    /// The most that a straight path from corner to corner may cost.
    #[inline(always)]
    pub(super) fn span(grid: &Grid) -> f64 {
        f64::from(grid.rows() + grid.cols()) * grid.greatest_cost()
    }

    /// An integer holds a [span](Self::span) that is less than this.
    pub(super) fn longest_span(&self) -> f64 {
        with_sum!(self.sum_type, L => self.limit::<L>() / self.dearest_step::<L>(1.0))
    }

    /// Sums below this are exact. Past it an integer is cut off, its octile steps can no longer be told apart, or its
    /// half is rounded as a float, so that a cell may seem no farther than the next.
    #[inline]
    pub(super) fn limit<L: Sum>(&self) -> f64 {
        let [straight, diagonal] = L::OCTILE;
        match self.rule {
            None => L::FAR.to_f64().min((diagonal * (straight - 1)) as f64 * self.seed_scale()),
            Some(CostRule::Mean) if !L::IS_FLOAT => L::FAR.to_f64().min((1_u64 << f64::MANTISSA_DIGITS) as f64),
            _ => L::FAR.to_f64(),
        }
    }

    /// Whether these are the exact sums of a whole search: none is within one `step` of the limit.
    #[inline(always)]
    pub(super) fn are_exact<L: Sum>(&self, step: f64, sums: impl Iterator<Item = L>) -> bool {
        // The margin covers the rounding of 64-bit integers to floats.
        let most = L::from_cell((self.limit::<L>() - step) * (1.0 - 1e-15));
        L::IS_FLOAT || sums.fold(true, |all, sum| all & ((sum < most) | (sum == L::FAR)))
    }

    /// No step adds more than this to a sum, where no cell costs more than `greatest`.
    #[inline]
    pub(super) fn dearest_step<L: Sum>(&self, greatest: f64) -> f64 {
        greatest * self.sum_per_cost::<L>() * if self.moves.is_octile() { 1.5 } else { 1.0 }
    }

    /// No step adds less than this to a sum for each unit of its length.
    pub(super) fn cheapest_step<L: Sum>(&self, grid: &Grid) -> f64 {
        let per_cost = self.sum_per_cost::<L>();
        match self.rule {
            Some(_) => grid.least_cost() * per_cost,
            // A diagonal in whole numbers may be a little short.
            None => per_cost.min(L::OCTILE[1] as f64 * self.seed_scale() / SQRT_2),
        }
    }

    /// What a cell's cost is multiplied by in the lanes. Under `mean` it is halved where a step adds two cells, and an
    /// integer is doubled so that its half is whole.
    #[inline]
    pub(super) fn scale<L: Sum>(&self) -> L {
        let half = if self.prices_steps && self.rule == Some(CostRule::Mean) { 0.5 } else { 1.0 };
        L::from_cell(self.sum_per_cost::<L>() * half)
    }

    /// What the price of a diagonal step is multiplied by, or else what that step adds beyond its cell.
    #[inline(always)]
    pub(super) fn diagonal<L: Sum>(&self) -> L {
        let [straight, diagonal] = L::OCTILE;
        match (self.prices_steps, self.moves.is_octile()) {
            (true, is_octile) => L::from_cell(if is_octile { SQRT_2 } else { 1.0 }),
            (false, is_octile) => L::from_cell((u64::from(is_octile) * (diagonal - straight)) << self.seed_bits),
        }
    }

    /// The price of a step is the costs of its cell nearer the seeds and of its farther one, each cut down to these.
    #[inline(always)]
    pub(super) fn caps<L: Sum>(&self) -> [L; 2] {
        let cap =
            |is_entered: bool| if is_entered || self.rule == Some(CostRule::Mean) { L::FAR } else { L::default() };
        [cap(!self.is_outward), cap(self.is_outward)]
    }

    #[inline(always)]
    pub(super) fn corners(&self) -> Option<Corners> {
        self.moves.corners()
    }

    /// The part of a cell's sum that is its own `cost` and no part of its distance. It is the whole sum of a seed.
    #[inline(always)]
    pub(super) fn own_part<L: Sum>(&self, cost: L) -> L {
        match self.rule {
            _ if L::IS_FLOAT && self.prices_steps => L::default(),
            Some(CostRule::Mean) => cost / L::from_cell(2_u8),
            Some(CostRule::Enter) if self.is_outward => L::default(),
            _ => cost,
        }
    }

    /// The distance of a cell that has this `sum` and this `cost`, if it was reached.
    #[inline(always)]
    pub(super) fn distance<L: Sum>(&self, sum: L, cost: L) -> Option<Cost> {
        let rest = sum.greatest(self.own_part(cost)) - self.own_part(cost);
        let whole = if sum < L::FAR { rest.to_u64() >> self.seed_bits } else { 0 };
        let cost = match self.rule {
            _ if L::IS_FLOAT => Cost::Real(rest.to_f64()),
            Some(CostRule::Enter) => Cost::Whole(whole),
            Some(CostRule::Mean) => Cost::Real(whole.cast_signed() as f64 / 2.0),
            None => Distance::from_cost(whole, L::OCTILE).into(),
        };
        (sum < L::FAR).then_some(cost)
    }

    /// Writes the costs of the cells from `corner` on, in rows of `pitch`. What lies outside the grid is wall.
    #[inline(always)]
    pub(super) fn copy<L: Sum>(&self, grid: &Grid, corner: Point, pitch: usize, out: &mut [L]) {
        let (scale, width) = (self.scale::<L>(), grid.cols() as usize);
        let (rows, cols) = ((grid.rows() - corner.row) as usize, pitch.min(width - corner.col as usize));
        if cols < pitch || rows * pitch < out.len() {
            out.fill(L::FAR);
        }
        let Some(costs) = grid.costs() else {
            for (row, out) in (corner.row..grid.rows()).zip(out.chunks_exact_mut(pitch)) {
                copy_bits(grid.row(row), corner.col as usize, scale, out);
            }
            return;
        };
        with_cells!(costs.cells(), cells => {
            let cells = &cells[grid.index(corner)..];
            if pitch == width && corner.col == 0 {
                copy_costs(cells, scale, out);
            } else {
                for (row, out) in out.chunks_exact_mut(pitch).enumerate().take(rows) {
                    match (cells[row * width..][..cols].as_array::<16>(), out.as_mut_array()) {
                        // Loading a tile's whole row before any of it is stored is what turns into vector operations.
                        (Some(&whole), Some(out)) => {
                            let mut row = [L::FAR; 16];
                            copy_costs(&whole, scale, &mut row);
                            *out = row;
                        }
                        _ => copy_costs(&cells[row * width..][..cols], scale, out),
                    }
                }
            }
        });
    }

    /// The grid that [`Self::copy`] made these costs from.
    #[cold]
    pub(super) fn grid_of<L: Sum>(&self, size: Point, costs: &[L]) -> Grid {
        let (scale, open) =
            (self.scale::<L>(), costs.iter().map(|&cost| if cost < L::FAR { cost } else { L::default() }));
        let cells: CostCells = match L::IS_FLOAT {
            true => Vec::from_iter(open.map(|cost| cost.to_f64() / scale.to_f64())).into(),
            false => Vec::from_iter(open.map(|cost| cost.to_u64() / scale.to_u64())).into(),
        };
        Grid::with_costs(size.row, size.col, self.rule.unwrap_or(CostRule::Enter), cells).expect("it was a grid before")
    }

    #[inline]
    fn sum_per_cost<L: Sum>(&self) -> f64 {
        let per_cost = match self.rule {
            Some(CostRule::Mean) if !L::IS_FLOAT => 2,
            None => L::OCTILE[0],
            _ => 1,
        };
        per_cost as f64 * self.seed_scale()
    }

    #[inline]
    fn seed_scale(&self) -> f64 {
        (1_i64 << self.seed_bits) as f64
    }
}

#[inline(always)]
fn copy_costs<C: CellCost, L: Sum>(cells: &[C], scale: L, out: &mut [L]) {
    for (out, &cell) in out.iter_mut().zip(cells) {
        *out = select_unpredictable(cell == C::default(), L::FAR, L::from_cell(cell) * scale);
    }
}

/// Gives each cell of a packed row, from the column `first` on, the cost of an open cell or a wall.
#[inline(always)]
fn copy_bits<L: Sum>(words: &[u64], first: usize, open: L, out: &mut [L]) {
    /// Testing against these, and not shifting, is what turns into a few vector operations.
    const BITS: [u16; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16_384, 32_768];
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    for (col, out) in (first..).step_by(BITS.len()).zip(out.chunks_mut(BITS.len())) {
        let (bits, mut cells) = (((word(col / 64) | word(col / 64 + 1) << 64) >> (col % 64)) as u16, [open; 16]);
        for index in 0..BITS.len() {
            cells[index] = select_unpredictable(bits & BITS[index] == 0, L::FAR, open);
        }
        match out.first_chunk_mut() {
            Some(whole) => *whole = cells,
            None => out.copy_from_slice(&cells[..out.len()]),
        }
    }
}
