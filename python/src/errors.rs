//! Exceptions and warnings, worded with Python's keywords.

use std::ffi::CString;
use std::{fmt, io};

use mazemill::{Error, Message, Setting};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::{PyTypeInfo, create_exception};

create_exception!(
    mazemill,
    InvalidRecordWarning,
    PyUserWarning,
    "Some records could not be read. Their rows have the status \"invalid\" and the distance -2."
);
create_exception!(
    mazemill,
    EndsOnWallsWarning,
    PyUserWarning,
    "The ends all lie on 0, which is wall, so 0 may have been meant to be open. Giving `open` settles it."
);

/// An argument, or an item of one: `grids` or `grids[3]`.
#[derive(Clone, Copy)]
pub(crate) struct Argument(pub &'static str, pub Option<usize>);

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        self.1.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

impl Argument {
    pub fn error(self, cause: impl fmt::Display) -> Error {
        Error::usage(format!("{self}: {cause}"))
    }

    pub fn exception(self, cause: impl fmt::Display) -> PyErr {
        exception(self.error(cause))
    }
}

/// The exception that Python raises for `error`.
pub(crate) fn exception(error: Error) -> PyErr {
    let words = worded(&error.message());
    match error {
        // By its number or its kind, an `OSError` becomes the matching subclass, such as `FileNotFoundError`.
        Error::Io { name, source } => match source.raw_os_error() {
            Some(number) => {
                let cause = source.to_string().replace(&format!(" (os error {number})"), "");
                // The last is `winerror`, from which Python finds the errno on Windows. Elsewhere it is ignored.
                PyOSError::new_err((number, cause, name, number))
            }
            None => io::Error::new(source.kind(), words).into(),
        },
        Error::Threads(_) => PyRuntimeError::new_err(words),
        _ => PyValueError::new_err(words),
    }
}

/// An empty vector with room for `count` items, or `MemoryError`. An array that repeats one item can be of any length.
pub(crate) fn room_for<T>(count: usize, what: &str) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| PyMemoryError::new_err(format!("no room for {count} {what}")))?;
    Ok(items)
}

/// `message`, with its settings as keyword arguments.
pub(crate) fn worded(message: &Message) -> String {
    message.worded(keyword)
}

/// As [`worded`], for a call that takes its mazes from memory.
pub(crate) fn worded_for_arrays(message: &Message) -> String {
    message.worded(|setting, value| match setting {
        Setting::Source | Setting::Target => keyword(setting, value).replacen('=', "s=", 1),
        Setting::Queries => format!("solve_file({}...)", keyword(setting, None)),
        _ => keyword(setting, value),
    })
}

fn keyword(setting: Setting, value: Option<&str>) -> String {
    use Setting::{AllowRepeats, Columns, Header, Keep, Labels, MapHeader, SharedStream, UniquePath};
    let value = match (setting, value) {
        (AllowRepeats | SharedStream | UniquePath, _) | (Header | MapHeader, Some("yes")) => "True".into(),
        (Header | MapHeader, Some("no")) => "False".into(),
        (_, None) => String::new(),
        (Columns | Keep | Labels, Some(list)) => format!("{:?}", Vec::from_iter(list.split(','))),
        (_, Some(number)) if number.parse::<f64>().is_ok() => number.into(),
        // The command's advice has a shell's quotes where it needs them.
        (_, Some(word)) => format!("{:?}", word.trim_matches('\'')),
    };
    format!("{setting}={value}")
}

/// Warns, at the line of Python that is `depth` calls up.
pub(crate) fn warn<Category: PyTypeInfo>(py: Python<'_>, words: &str, depth: i32) -> PyResult<()> {
    PyErr::warn(py, &Category::type_object(py), &CString::new(words.replace('\0', "\\0"))?, depth)
}

/// Warns that 0 may have been meant to be open. `finding` says what lies on it.
pub(crate) fn warn_of_ends_on_zero(py: Python<'_>, finding: &str, depth: i32) -> PyResult<()> {
    warn::<EndsOnWallsWarning>(py, &format!("{finding} on 0, which is wall; if 0 is open, give open=0"), depth)
}
