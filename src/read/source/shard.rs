use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// One of several parts of a run, written `I/N` with `I` from 1. The parts' rows, joined, are the whole run's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// The only part of a run that is not split.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The part at `index`, from 0, of `count`.
    pub fn new(index: u32, count: u32) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }

    /// Which part this is, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }

    /// How many of `total` things this part has.
    pub(crate) fn size(self, total: usize) -> u64 {
        let portion = self.range(total as u64);
        portion.end - portion.start
    }

    /// This part's share of `0..total`.
    pub fn range(self, total: u64) -> Range<u64> {
        let edge = |index: u32| (u128::from(total) * u128::from(index) / u128::from(self.count)) as u64;
        edge(self.index)..edge(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = || {
            let (part, count) = text.split_once('/')?;
            Self::new(part.trim().parse::<u32>().ok()?.checked_sub(1)?, count.trim().parse().ok()?)
        };
        numbers().ok_or("give I/N, where I is from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

/// The part of the inputs that is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Portion {
    Of(Shard),
    /// All the shards before this one, whose records are counted to find its first id.
    Before(Shard),
}

impl Portion {
    pub const ALL: Self = Self::Of(Shard::WHOLE);

    pub(super) fn shard(self) -> Shard {
        let (Self::Of(shard) | Self::Before(shard)) = self;
        shard
    }

    pub(super) fn range(self, total: u64) -> Range<u64> {
        match self {
            Self::Of(shard) => shard.range(total),
            Self::Before(shard) => 0..shard.range(total).start,
        }
    }
}
