//! The extension module `mazemill._native`. The package around it, and its stubs, are in `python/mazemill`.
//!
//! A call checks its arguments with the GIL, works without it, and takes it again to build the result. Each call has
//! threads of its own and no pool outlives it, so calls work in a forked process too.
#![expect(clippy::too_many_arguments, reason = "Python takes options as keyword arguments")]

mod array;
mod arrow;
mod batches;
mod broadcast;
mod call;
mod columns;
mod ends;
mod errors;
mod files;
mod generate;
mod grids;
mod map;
mod options;
mod results;
mod solve;
mod steps;
mod verify;
mod watch;

use pyo3::prelude::*;

/// Any Python object.
type Object<'py> = Bound<'py, PyAny>;

#[pymodule(name = "_native", module = "mazemill")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::arrow::Stream;
    #[pymodule_export]
    use super::errors::{EndsOnWallsWarning, InvalidRecordWarning};
    #[pymodule_export]
    use super::files::{Files, in_natural_order, is_part};
    #[pymodule_export]
    use super::generate::{Dataset, palette, symbols};
    #[pymodule_export]
    use super::map::Map;
    #[pymodule_export]
    use super::solve::{fields, paths, solve};
    #[pymodule_export]
    use super::steps::{follow, masks};
    #[pymodule_export]
    use super::verify::{pass_at_k, rewards, verify};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line `words`, whose first is the program's name, and returns the exit status.
    #[pyfunction]
    fn run(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| mazemill::cli::run(words))
    }
}
