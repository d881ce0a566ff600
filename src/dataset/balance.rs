//! Ranges of distance that each get the same number of mazes.

use std::fmt;
use std::str::FromStr;

use crate::grid::{Cost, Distance};

/// Ranges of distance that do not overlap, written `2-20,22-40`. Each holds both of its bounds. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Balance(Vec<[u32; 2]>);

impl Balance {
    /// Ranges from their least and greatest distances.
    pub fn new(ranges: impl IntoIterator<Item = [u32; 2]>) -> Result<Self, String> {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_unstable();
        if let Some([least, most]) = ranges.iter().find(|[least, most]| least > most) {
            return Err(format!("the range {least}-{most} is empty; put the smaller first"));
        }
        match ranges.array_windows().find(|[[_, most], [least, _]]| least <= most) {
            Some([_, [shared, _]]) => Err(format!("two ranges hold {shared}; let each start above the last")),
            None => Ok(Self(ranges)),
        }
    }

    /// The least and the greatest distance of each range, in rising order.
    pub fn ranges(&self) -> &[[u32; 2]] {
        &self.0
    }

    /// How many groups the mazes fall in. With no ranges, they are all one group.
    pub(crate) fn groups(&self) -> usize {
        self.0.len().max(1)
    }

    /// The group of a maze with this distance, if it has one.
    pub(crate) fn group_of(&self, distance: Cost) -> Option<usize> {
        let cost = |bound: u32| Cost::from(Distance::from_steps(bound));
        let group = self.0.partition_point(|&[_, most]| cost(most) < distance);
        self.0.get(group).map_or(self.0.is_empty(), |&[least, _]| cost(least) <= distance).then_some(group)
    }
}

impl FromStr for Balance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |text: &str| {
            let (least, most) = text.split_once('-').unwrap_or((text, text));
            Some([least.trim().parse().ok()?, most.trim().parse().ok()?])
        };
        let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
        Self::new(ranges.ok_or("give ranges of distance, such as 2-20,22-40")?)
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(|[least, most]| format!("{least}-{most}"))).join(","))
    }
}
