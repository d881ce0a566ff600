//! The types of number that costs are added up in.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, f64x2, f64x8, u16x8, u16x16, u16x32, u32x4, u32x16, u64x2, u64x8};

use crate::grid::{CostNumber, Distance};

/// A type of number to add costs up in. Narrower integers come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum SumType {
    U16,
    U32,
    U64,
    F32,
    F64,
}

/// Runs the expression with the [`Sum`] that a [`SumType`] names.
macro_rules! with_sum {
    ($type:expr, $sum:ident => $body:expr) => {
        with_sum!($type, $sum => $body; U16 u16, U32 u32, U64 u64, F32 f32, F64 f64)
    };
    ($type:expr, $sum:ident => $body:expr; $($name:ident $number:ty),+) => {
        match $type {$(
            $crate::search::engines::relax::SumType::$name => {
                type $sum = $number;
                $body
            }
        )+}
    };
}
pub(super) use with_sum;

pub(super) trait Sum:
    CostNumber + Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The lanes for a batch, which can fill any number.
    type BatchLanes: Lanes<Self>;
    /// The lanes for tiles. More would be left empty, or would be given tiles before their turn.
    type TileLanes: Lanes<Self>;
    /// The 128 bits that every CPU shuffles well.
    type Block<S: Simd>: SimdBase<S, Element = Self>;

    /// The cost of a wall, and the sum of a cell that is not reached. Two of them add up with no overflow.
    const FAR: Self;
    const IS_FLOAT: bool;
    /// For an integer, the costs of a straight and a diagonal octile step. Their ratio is a convergent of √2.
    const OCTILE: [u64; 2];

    /// For a float, the least factor that raises any sum. A step too small to change a sum multiplies it by this, so
    /// that a path can always be walked back down.
    const RAISE: Self;

    #[inline(always)]
    fn greatest(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }
}

/// A sum for each lane, at rest in memory. Every CPU has as many, so each adds floats in the same order.
pub(super) trait Lanes<L: Sum>: Pod + AsRef<[L]> + AsMut<[L]> {
    /// The same in registers.
    type Vector<S: Simd>: SimdBase<S, Element = L>;

    const COUNT: usize = size_of::<Self>() / size_of::<L>();
}

macro_rules! lanes {
    ($([$sum:ty; $count:literal] $vector:ident),+) => {$(
        impl Lanes<$sum> for [$sum; $count] {
            type Vector<S: Simd> = $vector<S>;
        }
    )+};
}
lanes!([u16; 16] u16x16, [u16; 32] u16x32, [u32; 16] u32x16, [u64; 8] u64x8, [f32; 16] f32x16, [f64; 8] f64x8);

macro_rules! sums {
    ($($sum:ty: [$batch:literal, $tiles:literal] $block:ident, $far:expr, $is_float:literal, $octile:expr, $raise:expr;)+) => {$(
        impl Sum for $sum {
            type BatchLanes = [Self; $batch];
            type TileLanes = [Self; $tiles];
            type Block<S: Simd> = $block<S>;
            const FAR: Self = $far;
            const IS_FLOAT: bool = $is_float;
            const OCTILE: [u64; 2] = $octile;
            const RAISE: Self = $raise;
        }
    )+};
}
sums! {
    u16: [32, 16] u16x8, u16::MAX / 2, false, [169, 239], 1;
    u32: [16, 16] u32x4, u32::MAX / 2, false, Distance::COSTS_IN_32_BITS, 1;
    u64: [8, 8] u64x2, u64::MAX / 2, false, [1_136_689, 1_607_521], 1;
    f32: [16, 16] f32x4, f32::INFINITY, true, [1, 1], 1.0 + f32::EPSILON;
    f64: [8, 8] f64x2, f64::INFINITY, true, [1, 1], 1.0 + f64::EPSILON;
}
