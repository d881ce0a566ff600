//! Conversions among the types of number that costs are held, added up and stored in.

pub(crate) trait CostNumber: Copy + PartialOrd + Default + From<u8> {
    /// A cell's cost, or any other number, that fits.
    fn from_cell(cost: impl CostNumber) -> Self;

    /// Exact for an integer.
    fn to_u64(self) -> u64;

    fn to_f64(self) -> f64;
}

macro_rules! cost_numbers {
    ($widen:ident: $($number:ty),+) => {$(
        impl CostNumber for $number {
            #[inline(always)]
            fn from_cell(cost: impl CostNumber) -> Self {
                cost.$widen() as Self
            }

            #[inline(always)]
            fn to_u64(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )+};
}
cost_numbers!(to_u64: u8, u16, u32, u64, i64);
cost_numbers!(to_f64: f32, f64);
