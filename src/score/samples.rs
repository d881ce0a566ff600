use std::collections::BTreeMap;

/// How many predictions each maze has, and how many of them are optimal.
///
/// ```
/// let mut samples = mazemill::score::Samples::default();
/// samples.add(4, 1);
/// assert_eq!([1, 4, 5].map(|k| samples.pass_at(k)), [Some(0.25), Some(1.0), None]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// How many mazes have each pair of counts.
    mazes: BTreeMap<(u64, u64), u64>,
}

impl Samples {
    /// Adds a maze. One with no predictions never passes.
    pub fn add(&mut self, predictions: u64, optimal: u64) {
        *self.mazes.entry((predictions, optimal.min(predictions))).or_default() += 1;
    }

    /// The fewest predictions of a maze that has any.
    pub fn fewest(&self) -> u64 {
        self.mazes.keys().map(|&(predictions, _)| predictions).find(|&predictions| predictions > 0).unwrap_or(0)
    }

    /// pass@k: the chance that `k` of a maze's predictions, drawn at random, hold an optimal one, as a mean over the
    /// mazes. Nothing, if `k` is more than [`Self::fewest`].
    pub fn pass_at(&self, k: u64) -> Option<f64> {
        let passes = |(&(all, optimal), &mazes): (&(u64, u64), &u64)| {
            let misses =
                (0..k.min(all)).map(|drawn| (all - optimal).saturating_sub(drawn) as f64 / (all - drawn) as f64);
            mazes as f64 * (1.0 - misses.product::<f64>())
        };
        let total = self.mazes.values().sum::<u64>() as f64;
        (1..=self.fewest()).contains(&k).then(|| self.mazes.iter().map(passes).sum::<f64>() / total)
    }
}
