//! How many mazes each split is still to get, in each range of distance, with a path and without.

use crate::dataset::{Recipe, Splits};
use crate::pipeline::Shard;

/// A class may run this many mazes ahead of its share. Any more, and the class that passes
/// more easily would bunch at the start of the file; any fewer wastes candidates.
const MAX_LEAD: f64 = 4.0;

pub(super) struct Quota {
    /// The solvable mazes of each group of the balance, then the unsolvable ones.
    classes: Vec<Class>,
    taken: u64,
}

struct Class {
    wanted: u64,
    taken: u64,
    share: f64,
}

impl Quota {
    /// One for each split. The whole run's mazes are sorted by split and class, and go to the shards in turn.
    pub fn of_splits(splits: &Splits, count: Option<u64>, recipe: &Recipe, shard: Shard) -> Vec<Self> {
        let (unsolvable, groups) = (recipe.unsolvable, recipe.balance.groups() as u64);
        let Some(count) = count else {
            let shares = [1.0 - unsolvable.get(), unsolvable.get()].map(|share| share / groups as f64);
            let classes = || shares.into_iter().flat_map(|share| (0..groups).map(move |_| (u64::MAX, share)));
            return splits.names().map(|_| Self::new(classes())).collect();
        };
        let quota = |[start, end]: [u64; 2]| {
            let (before, mut next) = (unsolvable.of(start), start);
            let without = (unsolvable.of(end) - before).min(end - start);
            // The mazes of each label go to the groups in turn, from one split to the next.
            let labels = [[start - before, end - before - without], [before, before + without]];
            let sizes = labels.into_iter().flat_map(|mazes| (0..groups).map(move |group| dealt(mazes, group, groups)));
            let wanted = Vec::from_iter(sizes.map(|size| {
                next += size;
                dealt([next - size, next], shard.index().into(), shard.count().into())
            }));
            let all = wanted.iter().sum::<u64>().max(1);
            Self::new(wanted.into_iter().map(|wanted| (wanted, wanted as f64 / all as f64)))
        };
        splits.ranges(count).map(quota).collect()
    }

    fn new(classes: impl Iterator<Item = (u64, f64)>) -> Self {
        Self { classes: classes.map(|(wanted, share)| Class { wanted, taken: 0, share }).collect(), taken: 0 }
    }

    pub fn wanted(&self) -> u64 {
        self.classes.iter().map(|class| class.wanted).fold(0, u64::saturating_add)
    }

    pub fn is_met(&self) -> bool {
        self.taken == self.wanted()
    }

    /// Whether a maze of this group and label would be taken now.
    pub fn has_room(&self, group: usize, is_unsolvable: bool) -> bool {
        let Class { wanted, taken, share } = self.classes[self.class_of(group, is_unsolvable)];
        taken < wanted && (taken as f64) < share * self.taken as f64 + MAX_LEAD
    }

    /// Counts a maze, if there is room for it now.
    pub fn take(&mut self, group: usize, is_unsolvable: bool) -> bool {
        let (has_room, class) = (self.has_room(group, is_unsolvable), self.class_of(group, is_unsolvable));
        self.classes[class].taken += u64::from(has_room);
        self.taken += u64::from(has_room);
        has_room
    }

    fn class_of(&self, group: usize, is_unsolvable: bool) -> usize {
        usize::from(is_unsolvable) * self.classes.len() / 2 + group
    }
}

/// How many of the numbers from `start` to `end` fall to `hand`, when all are dealt to `hands` in turn.
fn dealt([start, end]: [u64; 2], hand: u64, hands: u64) -> u64 {
    let before = |number: u64| number.saturating_sub(hand).div_ceil(hands);
    before(end) - before(start)
}
