use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::ops::Add;

use super::{Direction, Moves};

/// The exact length of a path: `unit + diagonal × √2`. Comparisons are exact too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Distance {
    /// Steps that cost 1. With 4 or 8 moves, that is all of them.
    pub unit: u32,
    /// Steps that cost √2.
    pub diagonal: u32,
}

impl Distance {
    /// Stands for no path in long lists, where an `Option` would be half as large again.
    pub(crate) const NONE: Self = Self { unit: u32::MAX, diagonal: 0 };

    /// The length of `unit` steps that each cost 1.
    #[inline]
    pub const fn from_steps(unit: u32) -> Self {
        Self { unit, diagonal: 0 }
    }

    /// The length of a path, whatever its cells cost.
    pub(crate) fn of_path(moves: Moves, path: &[Direction]) -> Self {
        let diagonal = if moves.is_octile() { path.iter().filter(|step| step.is_diagonal()).count() as u32 } else { 0 };
        Self { unit: path.len() as u32 - diagonal, diagonal }
    }

    /// The number of steps, whatever they cost.
    #[inline]
    pub const fn steps(self) -> u32 {
        self.unit + self.diagonal
    }

    /// The length as a number.
    #[inline]
    pub fn to_f64(self) -> f64 {
        f64::from(self.unit) + f64::from(self.diagonal) * SQRT_2
    }

    /// Whole-number costs for the two kinds of step. Their ratio is a convergent of √2, so no fraction with a smaller
    /// denominator lies between the two, and a path has too few steps to reach that denominator.
    pub(crate) const RANK_COSTS: [u64; 2] = [3_166_815_962, 4_478_554_083];

    /// A smaller convergent, for sums in 32 bits.
    pub(crate) const COSTS_IN_32_BITS: [u64; 2] = [33_461, 47_321];

    /// An integer that orders lengths exactly.
    #[inline]
    pub(crate) const fn rank(self) -> u64 {
        let [unit, diagonal] = Self::RANK_COSTS;
        (self.unit as u64 * unit).saturating_add((self.diagonal as u64).saturating_mul(diagonal))
    }

    #[inline]
    pub(crate) fn from_rank(rank: u64) -> Self {
        Self::from_cost(rank, Self::RANK_COSTS)
    }

    /// The steps that add up to `cost`, where each kind costs its part of a convergent of √2 and there are fewer
    /// diagonals than the cost of a unit. For a convergent, `diagonal² = 2 × unit² ± 1`, so modulo `unit` the cost of a
    /// diagonal is its own inverse, or minus that.
    #[inline(always)]
    pub(crate) fn from_cost(cost: u64, [unit, diagonal]: [u64; 2]) -> Self {
        let excess = diagonal - unit;
        let inverse = if excess * excess % unit == 1 { excess } else { unit - excess };
        let diagonals = cost % unit * inverse % unit;
        Self { unit: ((cost - diagonals * diagonal) / unit) as u32, diagonal: diagonals as u32 }
    }
}

impl Add for Distance {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { unit: self.unit + other.unit, diagonal: self.diagonal + other.diagonal }
    }
}

impl Ord for Distance {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Distance {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
