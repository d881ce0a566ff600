//! Distances as the numbers that arrays hold.

use super::{Cost, Field};

/// A type of number for an array of distances: `u16`, `i32`, `i64`, `f32` or `f64`.
pub trait Length: Copy + Send + Sync + 'static {
    /// Stands for no path: -1, or 65535 for `u16`.
    const NONE: Self;
    /// The greatest distance that it holds, if it holds only whole numbers.
    const MOST: Option<u64>;

    /// A number of steps that fits, or [`Field::NONE`].
    fn from_steps(steps: u32) -> Self;

    /// A whole number that fits.
    fn from_whole(number: u64) -> Self;

    /// A number that fits.
    fn from_f64(number: f64) -> Self;

    /// The nearest float.
    fn to_f64(self) -> f64;

    /// Whether a whole distance fits.
    #[inline(always)]
    fn holds(distance: u64) -> bool {
        Self::MOST.is_none_or(|most| distance <= most)
    }

    /// A cost that fits, if there is one.
    #[inline(always)]
    fn of(cost: Option<Cost>) -> Self {
        match (cost, Self::MOST) {
            (None, _) => Self::NONE,
            (Some(Cost::Steps(distance)), Some(_)) => Self::from_steps(distance.steps()),
            (Some(Cost::Whole(sum)), _) => Self::from_whole(sum),
            (Some(cost), _) => Self::from_f64(cost.to_f64()),
        }
    }
}

macro_rules! lengths {
    ($($number:ty: $most:expr;)+) => {$(
        impl Length for $number {
            const NONE: Self = Field::NONE.cast_signed() as Self;
            const MOST: Option<u64> = $most;

            #[inline(always)]
            fn from_steps(steps: u32) -> Self {
                steps.cast_signed() as Self
            }

            #[inline(always)]
            fn from_whole(number: u64) -> Self {
                number.cast_signed() as Self
            }

            #[inline(always)]
            fn from_f64(number: f64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )+};
}
lengths! {
    u16: Some(u16::MAX as u64 - 1);
    i32: Some(i32::MAX as u64);
    i64: Some(i64::MAX as u64);
    f32: None;
    f64: None;
}
