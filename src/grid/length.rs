//! Distances as the numbers that arrays hold.

use super::{Distance, Field};

/// A type of number for an array of distances: `i32`, `u16`, `f32` or `f64`.
pub trait Length: Copy + Into<f64> + Send + Sync + 'static {
    /// Stands for no path: -1, or 65535 for `u16`.
    const NONE: Self;
    /// The most steps that it holds, if it holds only whole numbers.
    const MOST_STEPS: Option<u32>;

    /// A number of steps that fits, or [`Field::NONE`].
    fn from_steps(steps: u32) -> Self;

    /// A number that fits.
    fn from_f64(number: f64) -> Self;

    /// A distance that fits, if there is one.
    #[inline(always)]
    fn of(distance: Option<Distance>) -> Self {
        match Self::MOST_STEPS {
            Some(_) => Self::from_steps(distance.map_or(Field::NONE, Distance::steps)),
            None => distance.map_or(Self::NONE, |distance| Self::from_f64(distance.to_f64())),
        }
    }
}

macro_rules! lengths {
    ($($number:ty: $most_steps:expr),+) => {$(
        impl Length for $number {
            const NONE: Self = Field::NONE.cast_signed() as Self;
            const MOST_STEPS: Option<u32> = $most_steps;

            #[inline(always)]
            fn from_steps(steps: u32) -> Self {
                steps.cast_signed() as Self
            }

            #[inline(always)]
            fn from_f64(number: f64) -> Self {
                number as Self
            }
        }
    )+};
}
lengths!(i32: Some(i32::MAX as u32), u16: Some(u16::MAX as u32 - 1), f32: None, f64: None);
