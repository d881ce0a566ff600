//! The distances that inputs state, and whether an answer agrees with one.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use super::{Answer, Cost, CostCells, Grid};

/// A distance that an input states, with the precision that it was written to. Negative means that there is no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    value: f64,
    decimals: u8,
    /// What a whole number past 2^53 has beyond `value`.
    excess: i16,
    /// Whether the costs that it is a sum of have single precision.
    is_single: bool,
}

impl Expected {
    /// The claim that there is no path.
    pub const NO_PATH: Self = Self::new(-1.0, 0);

    const fn new(value: f64, decimals: u8) -> Self {
        Self { value, decimals, excess: 0, is_single: false }
    }

    /// The distance that a float states, or nothing for NaN. Its precision is that of its shortest decimal form, up to
    /// six decimals.
    pub fn from_f64(value: f64) -> Option<Self> {
        const MOST_DECIMALS: u8 = 6;
        // A table may have widened a column of single precision.
        if f64::from(value as f32) == value && value.fract() != 0.0 {
            return Self::from_f32(value as f32);
        }
        Self::shortest(value, MOST_DECIMALS, |rounded| rounded == value)
    }

    /// As [`Self::from_f64`], up to six significant digits.
    pub fn from_f32(value: f32) -> Option<Self> {
        Self::shortest(value.into(), decimals_of_six_digits(value.into()), |rounded| rounded as f32 == value)
    }

    /// `value` with the fewest decimals, up to `most`, at which it `is_same` after rounding.
    fn shortest(value: f64, most: u8, is_same: impl Fn(f64) -> bool) -> Option<Self> {
        if !value.is_finite() {
            return value.is_infinite().then_some(Self::NO_PATH);
        }
        let mut forms = (0..=most).map(|decimals| {
            let scale = 10_f64.powi(decimals.into());
            Self::new((value * scale).round() / scale, decimals)
        });
        Some(forms.find(|form| is_same(form.value)).unwrap_or(Self::new(value, most)))
    }

    /// The number as stated.
    pub fn value(self) -> f64 {
        self.value
    }

    /// This distance as a claim about `grid`, whose sums are less exact if its costs are `f32`.
    #[must_use]
    pub fn for_grid(self, grid: &Grid) -> Self {
        Self { is_single: grid.costs().is_some_and(|costs| matches!(costs.cells(), CostCells::F32(_))), ..self }
    }

    /// Whether `answer` agrees, to the stated precision. A number with no decimals has not been rounded to a whole
    /// one, so 2 does not agree with 2.414214.
    pub fn matches(self, answer: impl Into<Answer<Cost>>) -> bool {
        // Moving AI's lengths were summed with √2 in single precision, which can tip their last digit.
        const SHORT_ROOT_ERROR: f64 = SQRT_2 - SQRT_2 as f32 as f64;
        // A number that went through single precision may be printed with more digits than that holds.
        let is_widened = self.decimals > 6
            && (f64::from(self.value as f32) - self.value).abs() <= 0.5 / 10_f64.powi(self.decimals.into());
        let decimals =
            if self.decimals == 0 || is_widened { decimals_of_six_digits(self.value) } else { self.decimals };
        let half_digit = 0.5 / 10_f64.powi(decimals.into());
        let Some(cost) = answer.into().distance() else { return self.value < 0.0 };
        let error = match cost {
            Cost::Steps(distance) => f64::from(distance.diagonal) * SHORT_ROOT_ERROR,
            Cost::Whole(sum) if self.decimals == 0 => return i128::from(sum) == self.whole(),
            Cost::Whole(_) => 0.0,
            Cost::Real(sum) => sum * if self.is_single { 1e-5 } else { 1e-9 },
        };
        (cost.to_f64() - self.value).abs() <= half_digit + error
    }

    fn whole(self) -> i128 {
        self.value as i128 + i128::from(self.excess)
    }
}

/// The decimals that `value` has with six significant digits, which C prints by default and single precision holds.
fn decimals_of_six_digits(value: f64) -> u8 {
    5_u8.saturating_sub((value as u64).max(1).ilog10() as u8)
}

impl From<i64> for Expected {
    fn from(steps: i64) -> Self {
        let value = steps as f64;
        Self { excess: (i128::from(steps) - value as i128) as i16, ..Self::new(value, 0) }
    }
}

impl FromStr for Expected {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(whole.into());
        }
        let value = text.parse::<f64>().ok().filter(|value| !value.is_nan()).ok_or(())?;
        if value.is_infinite() {
            return Ok(Self::NO_PATH);
        }
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let written = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64);
        let decimals = written - i64::from(exponent.parse::<i32>().map_err(drop)?);
        Ok(Self::new(value, decimals.clamp(0, f64::DIGITS.into()) as u8))
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.excess {
            0 => write!(f, "{:.*}", self.decimals.into(), self.value),
            _ => self.whole().fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Distance;

    fn octile(unit: u32, diagonal: u32) -> Answer {
        Answer::Found(Distance { unit, diagonal })
    }

    #[test]
    fn a_float_is_as_precise_as_its_shortest_form() {
        for (value, agrees) in [(2.0, false), (2.41421, true), (2.41422, false), (2.4, true), (1.0 + SQRT_2, true)] {
            let widened = f64::from(value as f32);
            for stated in [Expected::from_f64(value), Expected::from_f32(value as f32), Expected::from_f64(widened)] {
                assert_eq!(stated.unwrap().matches(octile(1, 1)), agrees, "{value}");
            }
        }
        assert_eq!(Expected::from_f32(2.41421).unwrap().to_string(), "2.41421");
        assert_eq!(Expected::from_f64(f64::NAN), None);
        assert_eq!(Expected::from_f32(f32::INFINITY), Some(Expected::NO_PATH));
    }

    #[test]
    fn a_whole_cost_is_checked_to_its_last_digit() {
        let stated: Expected = "4611686018427387905".parse().unwrap();
        assert_eq!(stated.to_string(), "4611686018427387905");
        assert_eq!(
            [0, 1, 2].map(|more| stated.matches(Answer::Found(Cost::Whole((1 << 62) + more)))),
            [false, true, false]
        );
    }

    #[test]
    fn a_whole_number_is_not_a_rounded_one() {
        assert!(!Expected::from(2).matches(octile(1, 1)));
        assert!(!Expected::from_f64(17.0).unwrap().matches(octile(0, 12)));
        assert!(!Expected::from(1_234_567).matches(octile(1_234_568, 0)));
        // 1239.002 with six digits.
        assert!("1239".parse::<Expected>().unwrap().matches(octile(1000, 169)));
    }
}
