use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::grid::{Answer, Distance};

/// A distance is kept with its bits flipped, so that fresh memory holds this.
const UNSET: u64 = 0;
const UNREACHABLE: u64 = 1;
const BLOCKED: u64 = 2;

/// A place for each query's answer, which any thread may fill. One that is never set reads as unreachable.
pub(crate) struct Answers(Vec<AtomicU64>);

impl Answers {
    pub fn new(count: usize) -> Self {
        Self(vec![UNSET; count].into_iter().map(AtomicU64::new).collect())
    }

    #[inline(always)]
    pub fn set(&self, index: usize, answer: Answer) {
        let word = match answer {
            Answer::Found(Distance { unit, diagonal }) => !(u64::from(diagonal) << 32 | u64::from(unit)),
            Answer::Unreachable => UNREACHABLE,
            Answer::Blocked => BLOCKED,
        };
        self.0[index].store(word, Relaxed);
    }

    #[inline(always)]
    pub(super) fn is_set(&self, index: usize) -> bool {
        self.0[index].load(Relaxed) != UNSET
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Answer {
        match self.0[index].load(Relaxed) {
            UNSET | UNREACHABLE => Answer::Unreachable,
            BLOCKED => Answer::Blocked,
            word => Answer::Found(Distance { unit: !word as u32, diagonal: (!word >> 32) as u32 }),
        }
    }
}
