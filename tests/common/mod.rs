//! What the test suites share: the oracle, mazes to try it on, and a way to run the command.
#![allow(dead_code, reason = "each suite uses its own part")]

#[cfg(feature = "cli")]
pub mod command;
pub mod mazes;
pub mod oracle;
#[macro_use]
mod with;

use proptest::test_runner::{Config, RngSeed};

/// The same `cases` at every run, unless `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> Config {
    let usual = Config::default();
    let rng_seed = if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 50, ..usual }
}
