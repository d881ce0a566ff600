//! How many mazes each split is still to get, with a path and without.

use crate::dataset::{Share, Splits};
use crate::pipeline::Shard;

/// The solvable or the unsolvable class may run this many mazes ahead of its share. Any more, and the class that passes
/// more easily would bunch at the start of the file; any fewer wastes candidates.
const MAX_LEAD: f64 = 4.0;

/// Each pair is for solvable mazes, then unsolvable ones.
pub(super) struct Quota {
    wanted: [u64; 2],
    taken: [u64; 2],
    shares: [f64; 2],
}

impl Quota {
    /// One for each split. The whole run's mazes are sorted by split and class, and go to the shards in turn.
    pub fn of_splits(splits: &Splits, count: Option<u64>, unsolvable: Share, shard: Shard) -> Vec<Self> {
        let Some(count) = count else {
            let shares = [1.0 - unsolvable.get(), unsolvable.get()];
            return splits.names().map(|_| Self { wanted: [u64::MAX; 2], taken: [0; 2], shares }).collect();
        };
        let own = |mazes: u64| mazes.saturating_sub(shard.index().into()).div_ceil(shard.count().into());
        let quota = |[start, end]: [u64; 2]| {
            let middle = end - (unsolvable.of(end) - unsolvable.of(start)).min(end - start);
            let wanted = [own(middle) - own(start), own(end) - own(middle)];
            let shares = wanted.map(|class| class as f64 / (wanted[0] + wanted[1]).max(1) as f64);
            Self { wanted, taken: [0; 2], shares }
        };
        splits.ranges(count).map(quota).collect()
    }

    pub fn wanted(&self) -> u64 {
        self.wanted[0].saturating_add(self.wanted[1])
    }

    pub fn is_met(&self) -> bool {
        self.taken == self.wanted
    }

    /// Counts a maze, if there is room for it now.
    pub fn take(&mut self, is_unsolvable: bool) -> bool {
        let class = usize::from(is_unsolvable);
        let due = self.shares[class] * (self.taken[0] + self.taken[1]) as f64;
        let has_room = self.taken[class] < self.wanted[class] && (self.taken[class] as f64) < due + MAX_LEAD;
        self.taken[class] += u64::from(has_room);
        has_room
    }
}
