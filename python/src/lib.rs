//! The extension module `mazemill._native`. The package around it, and its stubs, are in `python/mazemill`.
//!
//! A call checks its arguments with the GIL, works without it, and takes it again to build the result. Each call has
//! threads of its own and no pool outlives it, so calls work in a forked process too.
#![expect(clippy::too_many_arguments, reason = "Python takes options as keyword arguments")]

mod array;
mod broadcast;
mod call;
mod cells;
mod ends;
mod files;
mod generate;
mod grids;
mod options;
mod results;
mod rows;
mod solve;
mod verify;
mod watch;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::error::Error;

#[pymodule(name = "_native", module = "mazemill")]
mod native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::files::Files;
    #[pymodule_export]
    use super::generate::Dataset;
    #[pymodule_export]
    use super::solve::{fields, follow, paths, solve};
    #[pymodule_export]
    use super::verify::verify;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line `words`, whose first is the program's name, and returns the exit status.
    #[pyfunction]
    fn run(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::run(words))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match &error {
            // With its number, an `OSError` becomes the matching subclass, such as `FileNotFoundError`.
            Error::Io { name, source } => match source.raw_os_error() {
                Some(number) => {
                    let message = source.to_string().replace(&format!(" (os error {number})"), "");
                    PyOSError::new_err((number, message, name.clone()))
                }
                None => PyOSError::new_err(error.to_string()),
            },
            Error::Threads(_) => PyRuntimeError::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        }
    }
}
