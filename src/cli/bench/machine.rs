use std::fmt;

use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::simd::InstructionSet;

/// What a measurement ran on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's name, or its architecture where the system gives none.
    pub cpu: String,
    /// The cores that this process may use.
    pub cores: usize,
    /// The operating system.
    pub system: String,
    /// The instruction set that was used.
    pub instruction_set: String,
    /// The version of mazemill.
    pub version: String,
}

impl Machine {
    /// This machine, using `set`.
    pub fn this(set: InstructionSet) -> Self {
        let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        Self {
            cpu: model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).into(),
            cores: Context::new().threads(),
            system: std::env::consts::OS.into(),
            instruction_set: set.to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, cores, system, instruction_set, version } = self;
        write!(f, "mazemill {version} on {cpu}, {cores} cores, {instruction_set}, {system}")
    }
}
