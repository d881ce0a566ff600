//! Fractions, as users write them.

use std::fmt;
use std::str::FromStr;

/// A fraction from 0 to 1, written `0.25` or `25%`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Share(f64);

impl Share {
    /// The share, if `fraction` is from 0 to 1.
    pub fn new(fraction: f64) -> Option<Self> {
        (0.0..=1.0).contains(&fraction).then_some(Self(fraction))
    }

    /// The fraction.
    pub fn get(self) -> f64 {
        self.0
    }

    /// This share of `whole`, to the nearest.
    #[inline]
    pub(crate) fn of(self, whole: u64) -> u64 {
        ((self.0 * whole as f64 + 0.5) as u64).min(whole)
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
        let share = number.trim().parse().ok().and_then(|number: f64| Self::new(number / whole));
        share.ok_or("give a fraction from 0 to 1, such as 0.25, or a percentage such as 25%")
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
