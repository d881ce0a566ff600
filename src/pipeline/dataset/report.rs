use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::dataset::{Kind, Sample, Splits};

/// What a dataset holds so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The mazes in each split.
    pub counts: Vec<u64>,
    /// The mazes with no path.
    pub unsolvable: u64,
    /// The lengths of the others, rounded down.
    pub lengths: Histogram,
    /// The mazes of each size, by rows and columns.
    pub sizes: BTreeMap<[u32; 2], u64>,
    /// The mazes of each kind, if they were generated.
    pub kinds: BTreeMap<Kind, u64>,
    /// The candidates that were drawn.
    pub candidates: u64,
    /// The candidates that were dropped as repeats.
    pub repeats: u64,
    /// The distances that the input states and the format has no place for.
    pub dropped_distances: u64,
    /// The files or folders that were written, once the run is over.
    pub outputs: Vec<PathBuf>,
}

impl Report {
    pub(super) fn new(splits: &Splits) -> Self {
        Self { counts: vec![0; splits.names().len()], ..Self::default() }
    }

    /// The mazes in all splits.
    pub fn mazes(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub(super) fn add(&mut self, samples: &[Sample]) {
        for sample in samples {
            self.counts[sample.split] += 1;
            *self.sizes.entry(sample.size()).or_default() += 1;
            sample.kind.into_iter().for_each(|kind| *self.kinds.entry(kind).or_default() += 1);
            match sample.distance {
                Some(distance) => *self.lengths.0.entry(distance.to_f64() as i64 as u64).or_default() += 1,
                None => self.unsolvable += 1,
            }
        }
    }
}

/// How many paths have each length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    /// The least and the greatest length, if there is any.
    pub fn range(&self) -> Option<[u64; 2]> {
        Some([*self.0.keys().next()?, *self.0.keys().next_back()?])
    }

    /// The mean length.
    pub fn mean(&self) -> f64 {
        let sum: f64 = self.0.iter().map(|(&length, &count)| length as f64 * count as f64).sum();
        sum / self.0.values().sum::<u64>() as f64
    }

    /// At most `most` bins of one width, each as its least length, its greatest and its count.
    pub fn bins(&self, most: u64) -> impl Iterator<Item = ([u64; 2], u64)> {
        self.range().into_iter().flat_map(move |[least, greatest]| {
            // Where lengths are all even, bins of odd width would hold one more and one fewer of them by turns.
            let step = if self.0.keys().all(|length| length % 2 == least % 2) { 2 } else { 1 };
            let width = ((greatest - least) / step + 1).div_ceil(most) * step;
            (least..=greatest).step_by(width as usize).map(move |first| {
                let last = first.saturating_add(width - step).min(greatest);
                ([first, last], self.0.range(first..=last).map(|(_, count)| count).sum())
            })
        })
    }
}
