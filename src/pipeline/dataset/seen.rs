//! The set of mazes that a run has kept.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hasher};

/// An endless run remembers between this many mazes and twice as many. It is the most that fits a table of 2^22 slots.
pub(super) const WINDOW: usize = 7 << 19;

type Hashes = HashSet<u64, BuildHasherDefault<Unchanged>>;

/// The mazes that a run has kept, by 64 bits of their hash. Two that collide cost a candidate, never a repeat.
pub(super) struct Seen {
    recent: Hashes,
    /// Only in an endless run.
    earlier: Option<Hashes>,
}

impl Seen {
    pub fn new(is_endless: bool) -> Self {
        Self { recent: Hashes::default(), earlier: is_endless.then(Hashes::default) }
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.recent.contains(&hash) || self.earlier.as_ref().is_some_and(|earlier| earlier.contains(&hash))
    }

    pub fn insert(&mut self, hash: u64) {
        if let Some(earlier) = self.earlier.as_mut().filter(|_| self.recent.len() == WINDOW) {
            std::mem::swap(earlier, &mut self.recent);
            self.recent.clear();
        }
        self.recent.insert(hash);
    }
}

/// The keys are hashes already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("the keys are u64");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
