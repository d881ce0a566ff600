//! Reading a path from one lane of a settled table.

use std::f64::consts::SQRT_2;
use std::hint::select_unpredictable;

use super::sum::{Lanes, Sum};
use super::weights::Weights;
use crate::grid::{Corners, CostRule, Direction, Point, Preference};

pub(super) struct Walk<'a, L: Sum> {
    pub weights: &'a Weights,
    pub sums: &'a [L::BatchLanes],
    pub lane: usize,
    /// The lane's own record.
    pub costs: &'a [L],
    pub cols: usize,
}

impl<L: Sum> Walk<'_, L> {
    /// Appends the preferred path between two ends, of which the second is the seed.
    #[inline(always)]
    pub fn follow(&self, ends: [Point; 2], preference: Preference, path: &mut Vec<Direction>) {
        match self.weights.corners() {
            None => self.follow_with::<4>(ends, Corners::Cut, preference, path),
            Some(corners) => self.follow_with::<8>(ends, corners, preference, path),
        }
    }

    /// The cost of a path of floats, in full precision.
    pub fn price(&self, source: Point, path: &[Direction]) -> f64 {
        let cost = |cell: Point| self.costs[cell.row as usize * self.cols + cell.col as usize].to_f64();
        let left_share = if self.weights.rule == Some(CostRule::Mean) { 0.5 } else { 0.0 };
        let lengths = [1.0, if self.weights.moves.is_octile() { SQRT_2 } else { 1.0 }];
        let steps = path.iter().scan(source, |at, &step| {
            let left = std::mem::replace(at, at.step(step));
            Some((cost(left) * left_share + cost(*at) * (1.0 - left_share)) * lengths[usize::from(step.is_diagonal())])
        });
        steps.fold(0.0, |sum, step| sum + step) / self.weights.scale::<L>().to_f64()
    }

    #[inline(never)]
    fn follow_with<const MOVES: usize>(
        &self,
        [mut at, target]: [Point; 2],
        corners: Corners,
        preference: Preference,
        path: &mut Vec<Direction>,
    ) {
        let (diagonal, caps, cols) = (self.weights.diagonal::<L>(), self.weights.caps::<L>(), self.cols);
        let (prices_steps, last) = (
            L::IS_FLOAT && self.weights.prices_steps,
            Point::new((self.costs.len() / cols) as u32 - 1, cols as u32 - 1),
        );
        let (sums, mut ranks) = (&self.sums[..self.costs.len()], [0; 8]);
        for (rank, step) in preference.order().into_iter().enumerate() {
            ranks[step.index()] = rank;
        }
        while at != target {
            let here = at.row as usize * cols + at.col as usize;
            // A step off the grid stays in its row or column, and is not legal.
            let fits = [at.row > 0, at.row < last.row, at.col > 0, at.col < last.col];
            let moves = [cols.wrapping_neg(), cols, usize::MAX, 1];
            let (mut offers, mut is_open) = ([L::FAR; MOVES], [false; MOVES]);
            for way in 0..MOVES {
                let (vertical, horizontal) = if way < 4 { (way, way) } else { (way / 2 % 2, 2 + way % 2) };
                let is_inside = fits[vertical] & fits[horizontal];
                let offset = if way < 4 { moves[way] } else { moves[vertical].wrapping_add(moves[horizontal]) };
                let there = here.wrapping_add(select_unpredictable(is_inside, offset, 0));
                let (sum, cost) = (sums[there].as_ref()[self.lane % L::BatchLanes::COUNT], self.costs[there]);
                is_open[way] = is_inside & (cost < L::FAR);
                let offer = if prices_steps {
                    let step = cost.least(caps[0]) + self.costs[here].least(caps[1]);
                    (sum + if way < 4 { step } else { step * diagonal }).greatest(sum * L::RAISE)
                } else if way < 4 {
                    sum
                } else {
                    sum + diagonal
                };
                let passes = way < 4 || corners.allow(is_open[vertical], is_open[horizontal]);
                offers[way] = select_unpredictable(is_open[way] & passes, offer, L::FAR);
            }
            let least = offers.into_iter().fold(L::FAR, L::least);
            let ways = (0..MOVES).fold(0_u32, |ways, way| ways | u32::from(offers[way] == least) << ranks[way]);
            let step = preference.order()[ways.trailing_zeros() as usize];
            path.push(step);
            at = at.step(step);
        }
    }
}
