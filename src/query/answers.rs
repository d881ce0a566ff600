use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::prepared::Prepared;
use crate::grid::{Answer, Cost, Distance, DistanceType};
use crate::memory::ready_vec;

/// A cost is kept with its bits flipped, so that it is none of these.
const UNSET: u64 = 0;
const UNREACHABLE: u64 = 1;
const BLOCKED: u64 = 2;

/// A place for each query's answer, which any thread may fill. One that is never set reads as unreachable.
///
/// A cost may take a whole word, so only the query's map can tell which kind it is.
pub(crate) struct Answers(Vec<AtomicU64>);

impl Answers {
    pub fn new(count: usize) -> Self {
        let mut words = ready_vec(count);
        words.resize_with(count, || AtomicU64::new(UNSET));
        Self(words)
    }

    #[inline(always)]
    pub fn set(&self, index: usize, answer: impl Into<Answer<Cost>>) {
        let word = match answer.into() {
            Answer::Found(Cost::Steps(Distance { unit, diagonal })) => !(u64::from(diagonal) << 32 | u64::from(unit)),
            Answer::Found(Cost::Whole(sum)) => !sum,
            Answer::Found(Cost::Real(sum)) => !sum.to_bits(),
            Answer::Unreachable => UNREACHABLE,
            Answer::Blocked => BLOCKED,
        };
        self.0[index].store(word, Relaxed);
    }

    /// Sets the answer at `index` to that of `other` at `place`.
    #[inline(always)]
    pub fn copy(&self, index: usize, other: &Self, place: usize) {
        self.0[index].store(other.0[place].load(Relaxed), Relaxed);
    }

    #[inline(always)]
    pub(super) fn is_set(&self, index: usize) -> bool {
        self.0[index].load(Relaxed) != UNSET
    }

    /// The answers to some queries on `map`.
    #[inline(always)]
    pub(super) fn on(&self, map: &Prepared, numbers: Range<usize>) -> impl Iterator<Item = Answer<Cost>> {
        let sums = map.grid.costs().map(|_| map.grid.distance_type(map.rules.moves));
        self.0[numbers].iter().map(move |word| match (word.load(Relaxed), sums) {
            (UNSET | UNREACHABLE, _) => Answer::Unreachable,
            (BLOCKED, _) => Answer::Blocked,
            (word, None) => Answer::Found(Distance { unit: !word as u32, diagonal: (!word >> 32) as u32 }.into()),
            (word, Some(DistanceType::Int64)) => Answer::Found(Cost::Whole(!word)),
            (word, Some(_)) => Answer::Found(Cost::Real(f64::from_bits(!word))),
        })
    }
}
