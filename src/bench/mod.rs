//! Measuring this machine's throughput, beside a plain queue BFS whose answers are checked.

mod machine;
mod measure;
mod plain;
mod results;
mod suite;
mod table;

pub use machine::Machine;
pub use measure::{Case, measure};
pub use results::{Change, Measurement, Results, Timing};
pub use suite::Suite;
pub use table::table;
