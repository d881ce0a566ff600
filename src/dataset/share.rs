//! Fractions, as users write them.

use std::fmt;
use std::str::FromStr;

use super::Random;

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

/// One [`Share`], or a range to draw each maze's from, written `0.3-0.5`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShareRange {
    least: Share,
    most: Share,
}

impl ShareRange {
    /// The range, unless it is empty.
    pub fn new(least: Share, most: Share) -> Option<Self> {
        (least <= most).then_some(Self { least, most })
    }

    /// The least share and the greatest.
    pub fn bounds(self) -> [Share; 2] {
        [self.least, self.most]
    }

    /// The range from `least`, which is only that unless `most` is above it.
    pub(super) fn up_to(least: Share, most: Option<Share>) -> Self {
        Self { least, most: most.filter(|&most| most > least).unwrap_or(least) }
    }

    /// The greatest share, if there is a choice.
    pub(super) fn top(self) -> Option<Share> {
        Some(self.most).filter(|&most| most > self.least)
    }

    pub(super) fn draw(self, random: &mut Random) -> Share {
        const STEPS: usize = 1 << 30;
        let Some(Share(most)) = self.top() else { return self.least };
        Share(self.least.0 + (most - self.least.0) * (random.below(STEPS) as f64 / STEPS as f64))
    }
}

impl From<Share> for ShareRange {
    fn from(share: Share) -> Self {
        Self { least: share, most: share }
    }
}

impl FromStr for ShareRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A minus may also be that of an exponent.
        let range = |(dash, _)| {
            let (least, most) = (&text[..dash], &text[dash + 1..]);
            let sign = if most.ends_with('%') && !least.contains('%') { "%" } else { "" };
            Self::new(format!("{least}{sign}").parse().ok()?, most.parse().ok()?)
        };
        let parsed = text.parse::<Share>().map(Self::from).ok().or_else(|| text.match_indices('-').find_map(range));
        parsed.ok_or("give a fraction from 0 to 1, such as 0.25, a percentage such as 25%, or a range such as 0.3-0.5")
    }
}

impl fmt::Display for ShareRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.least.fmt(f).and_then(|()| self.top().map_or(Ok(()), |most| write!(f, "-{most}")))
    }
}
