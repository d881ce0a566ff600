use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::grid::{Answer, Distance};

const UNREACHABLE: u64 = u64::MAX;
const BLOCKED: u64 = u64::MAX - 1;

/// A place for each query's answer, which any thread may fill. Each starts as unreachable.
pub(crate) struct Answers(Vec<AtomicU64>);

impl Answers {
    pub fn new(count: usize) -> Self {
        Self((0..count).into_par_iter().with_min_len(1 << 16).map(|_| AtomicU64::new(UNREACHABLE)).collect())
    }

    #[inline(always)]
    pub fn set(&self, index: usize, answer: Answer) {
        let word = match answer {
            Answer::Found(Distance { unit, diagonal }) => u64::from(diagonal) << 32 | u64::from(unit),
            Answer::Unreachable => UNREACHABLE,
            Answer::Blocked => BLOCKED,
        };
        self.0[index].store(word, Relaxed);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Answer {
        match self.0[index].load(Relaxed) {
            UNREACHABLE => Answer::Unreachable,
            BLOCKED => Answer::Blocked,
            word => Answer::Found(Distance { unit: word as u32, diagonal: (word >> 32) as u32 }),
        }
    }
}
