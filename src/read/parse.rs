//! One maze from a string.

use std::str::FromStr;

use super::text;
use crate::error::Error;
use crate::grid::Maze;

/// What messages call the string.
const NAME: &str = "<string>";

/// Reads one maze in any text format. JSON and CSV tables need the feature `files`.
impl FromStr for Maze {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let maze = text::parse(NAME, text);
        #[cfg(feature = "files")]
        let maze = maze.or_else(|_| parse_as_input(text));
        maze
    }
}

#[cfg(feature = "files")]
fn parse_as_input(text: &str) -> Result<Maze, Error> {
    let input = super::Input::from_reader(NAME, std::io::Cursor::new(text.to_owned()), &Default::default())?;
    match <[_; 1]>::try_from(input.read_all()?) {
        Ok([record]) => Ok(record.maze),
        Err(records) => Err(Error::unusable(NAME, format!("expected one maze, but found {}", records.len()))),
    }
}
