//! Dividing a dataset so that no wall layout is in two parts.

use std::fmt;
use std::str::FromStr;

use super::{LayoutScratch, Share, layout_hash};
use crate::grid::Grid;

/// Named shares of a dataset, written `train=0.8,test=0.2` or, in whole numbers, `train=800,test=200`.
///
/// A layout's split follows from its hash and the shares alone, whatever the seed, the shard or the order of the names.
/// The default is one split with no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Splits(Vec<NamedShare>);

#[derive(Clone, Debug, PartialEq)]
struct NamedShare {
    name: String,
    weight: f64,
    /// With the splits in order of name, the share that comes before this one and the share that ends with it.
    edges: [Share; 2],
}

impl Splits {
    /// Splits with these names, whose weights add up to 1 or are all whole numbers.
    pub fn new(weights: impl IntoIterator<Item = (String, f64)>) -> Result<Self, String> {
        let mut splits: Vec<_> =
            weights.into_iter().map(|(name, weight)| NamedShare { name, weight, edges: Default::default() }).collect();
        let mut by_name: Vec<_> = splits.iter_mut().collect();
        by_name.sort_by_key(|split| split.name.to_lowercase());
        let total = checked_total(&by_name)?;
        let mut before = 0.0;
        for split in by_name {
            split.edges =
                [before, before + split.weight].map(|sum| Share::new(sum / total).expect("part of the total"));
            before += split.weight;
        }
        Ok(Self(splits))
    }

    /// The names, in the order given.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|split| split.name.as_str())
    }

    /// The mazes that these add up to, if they are given as counts and not as shares.
    pub fn count(&self) -> Option<u64> {
        Some(self.0.iter().map(|split| split.weight).sum::<f64>().round() as u64).filter(|&total| total > 1)
    }

    /// Whether these are more than the default.
    pub fn are_named(&self) -> bool {
        !self.0[0].name.is_empty()
    }

    /// The place of the split that the layout of `grid` belongs to.
    pub(crate) fn split_of(&self, grid: &Grid, scratch: &mut LayoutScratch) -> usize {
        const BUCKETS: u64 = 1 << 48;
        if self.0.len() == 1 {
            return 0;
        }
        let bucket = layout_hash(grid, scratch) as u64 % BUCKETS;
        self.ranges(BUCKETS).position(|[start, end]| (start..end).contains(&bucket)).expect("the ranges tile")
    }

    /// Which of `count` mazes each split takes, if they were sorted by split. The ranges tile `0..count`.
    pub(crate) fn ranges(&self, count: u64) -> impl Iterator<Item = [u64; 2]> {
        self.0.iter().map(move |split| split.edges.map(|edge| edge.of(count)))
    }
}

/// The sum of the weights, if the splits are sound. They must be sorted by name.
fn checked_total(splits: &[&mut NamedShare]) -> Result<f64, String> {
    /// Shares such as thirds cannot be written exactly.
    const TOLERANCE: f64 = 1e-6;
    for (index, NamedShare { name, weight, .. }) in splits.iter().enumerate() {
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter)) {
            return Err(format!("{name:?} cannot be part of a file name; use letters, digits, _ and -"));
        } else if index > 0 && splits[index - 1].name.to_lowercase() == name.to_lowercase() {
            return Err(format!("{name} appears twice"));
        } else if !(f64::MIN_POSITIVE..=u64::MAX as f64).contains(weight) {
            return Err(format!("{name} needs a share above 0"));
        }
    }
    let total: f64 = splits.iter().map(|split| split.weight).sum();
    let are_counts = !splits.is_empty() && splits.iter().all(|split| split.weight.fract() == 0.0);
    if !are_counts && (total - 1.0).abs() > TOLERANCE {
        return Err(format!("the shares add up to {}; make that 1", total as f32));
    }
    Ok(total)
}

impl Default for Splits {
    fn default() -> Self {
        let edges = [0.0, 1.0].map(|edge| Share::new(edge).expect("a share"));
        Self(vec![NamedShare { name: String::new(), weight: 1.0, edges }])
    }
}

impl FromStr for Splits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |text: &str| {
            let (name, weight) = text.split_once('=')?;
            let weight = weight.trim().parse().or_else(|_| weight.parse().map(Share::get)).ok()?;
            Some((name.trim().to_owned(), weight))
        };
        let splits: Option<Vec<_>> = text.split(',').map(split).collect();
        Self::new(splits.ok_or("give NAME=SHARE for each split, such as train=0.8,test=0.2")?)
    }
}

impl fmt::Display for Splits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let splits: Vec<_> = self.0.iter().map(|split| format!("{}={}", split.name, split.weight)).collect();
        f.write_str(&splits.join(","))
    }
}
