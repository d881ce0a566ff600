//! One maze from a string.

use std::io::Cursor;
use std::str::FromStr;

use super::{Input, ReadOptions, text};
use crate::error::Error;
use crate::grid::{Maze, Record};

/// What messages call the string.
const NAME: &str = "<string>";

/// Reads one maze in any text format.
impl FromStr for Maze {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text::parse(NAME, text).or_else(|_| parse_as_input(text))
    }
}

/// JSON and tables need the readers of whole inputs.
fn parse_as_input(text: &str) -> Result<Maze, Error> {
    let input = Input::from_reader(NAME, Cursor::new(text.to_owned()), &ReadOptions::default())?;
    match <[Record; 1]>::try_from(input.read_all()?) {
        Ok([record]) => Ok(record.maze),
        Err(records) => Err(Error::unusable(NAME, format!("expected one maze, but found {}", records.len()))),
    }
}
