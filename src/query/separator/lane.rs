//! The widths of integer that distances are kept in.

use bytemuck::{Pod, Zeroable, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16, u64x8};

use crate::grid::Distance;
use crate::simd::Line;

/// An integer cost, and the vector of them that fills a cache line.
pub(super) trait Lane: SimdElement + Pod + Default + Ord + Send + Sync + Into<u64> + TryFrom<u64> {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    const PER_VECTOR: usize = 64 / size_of::<Self>();
    /// Stands for this cost or any greater. Two of them add up with no overflow.
    const FAR: Self;
    /// The costs of a straight and a diagonal octile step, if the lane is wide enough to have any.
    const OCTILE: Option<[u64; 2]>;
    /// Octile costs below this are in their true order, and tell how many steps of each kind they add up.
    const OCTILE_LIMIT: u64;

    /// A cost that is known to fit.
    #[inline(always)]
    fn of(cost: u64) -> Self {
        Self::try_from(cost).unwrap_or(Self::FAR)
    }

    /// Shares `hubs` evenly among as few vectors as will hold them.
    fn groups(hubs: &[u32]) -> std::slice::Chunks<'_, u32> {
        hubs.chunks(hubs.len().div_ceil(hubs.len().div_ceil(Self::PER_VECTOR)))
    }

    /// The lanes that a group of so many hubs takes. A few take a 128-bit vector, which makes their table smaller.
    fn row_lanes(hubs: usize) -> usize {
        if hubs <= Self::PER_VECTOR / 4 { Self::PER_VECTOR / 4 } else { Self::PER_VECTOR }
    }

    fn far_line() -> Line {
        let mut line = [Line::zeroed()];
        cast_slice_mut(&mut line).fill(Self::FAR);
        line[0]
    }
}

impl Lane for u16 {
    type Vector<S: Simd> = u16x32<S>;
    const FAR: Self = Self::MAX / 2;
    const OCTILE: Option<[u64; 2]> = None;
    const OCTILE_LIMIT: u64 = 0;
}

impl Lane for u32 {
    type Vector<S: Simd> = u32x16<S>;
    const FAR: Self = Self::MAX / 2;
    const OCTILE: Option<[u64; 2]> = Some(Distance::COSTS_IN_32_BITS);
    const OCTILE_LIMIT: u64 = Distance::COSTS_IN_32_BITS[0] * (Distance::COSTS_IN_32_BITS[1] - 1);
}

impl Lane for u64 {
    type Vector<S: Simd> = u64x8<S>;
    const FAR: Self = Self::MAX / 2;
    const OCTILE: Option<[u64; 2]> = Some(Distance::RANK_COSTS);
    const OCTILE_LIMIT: u64 = Self::FAR;
}

/// What steps cost in lanes of type `L`.
#[derive(Clone, Copy)]
pub(super) struct StepCosts<L> {
    pub straight: L,
    pub diagonal: L,
    /// Costs below this are exact. Lanes never overflow, since they stop at [`Lane::FAR`].
    limit: u64,
    octile: bool,
}

impl<L: Lane> StepCosts<L> {
    pub fn new(octile: bool) -> Self {
        let ([straight, diagonal], limit) = match L::OCTILE.filter(|_| octile) {
            Some(costs) => (costs, L::OCTILE_LIMIT),
            None => ([1, 1], if octile { 0 } else { L::FAR.into() }),
        };
        Self { straight: L::of(straight), diagonal: L::of(diagonal), limit, octile }
    }

    /// The cost of the step at `way` of a cell's links.
    #[inline(always)]
    pub fn of(self, way: usize) -> L {
        if way < 4 { self.straight } else { self.diagonal }
    }

    /// Whether so many steps of the dearer kind are sure to fit.
    pub fn hold(self, steps: usize) -> bool {
        self.diagonal.into().saturating_mul(steps as u64) < self.limit
    }

    /// The distance that `cost` stands for. In lanes that hold every distance, a longer one means no path.
    #[inline(always)]
    pub fn distance(self, cost: L) -> Option<Distance> {
        let cost = Some(cost.into()).filter(|&cost| cost < self.limit)?;
        Some(match L::OCTILE {
            Some(costs) if self.octile => Distance::from_cost(cost, costs),
            _ => Distance::from_steps(cost as u32),
        })
    }
}
