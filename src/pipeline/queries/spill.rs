//! A temporary file for mazes that came through a pipe, in case a query goes back to one.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use super::maps::Found;
use crate::error::Error;
use crate::grid::Grid;
use crate::query::Map;
use crate::search::Rules;

/// Each maze is its rows, its columns and its words. An invalid one is this, the length of its message, and that.
const INVALID: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Spill(Option<BufWriter<File>>);

impl Spill {
    pub fn push(&mut self, maze: &Found) -> Result<(), Error> {
        let (head, body): ([u32; 2], &[u8]) = match maze {
            Ok(map) => ([map.grid().rows(), map.grid().cols()], bytemuck::cast_slice(map.grid().words())),
            Err(cause) => ([INVALID, cause.len() as u32], cause.as_bytes()),
        };
        let file = match &mut self.0 {
            Some(file) => file,
            none => none.insert(BufWriter::new(tempfile::tempfile().map_err(failure)?)),
        };
        file.write_all(bytemuck::bytes_of(&head)).and_then(|()| file.write_all(body)).map_err(failure)
    }

    /// Every maze that was pushed, in order.
    pub fn read_back(self, rules: Rules) -> Result<Vec<Found>, Error> {
        self.0.map_or(Ok(Vec::new()), |file| read_all(file, rules)).map_err(failure)
    }
}

fn read_all(file: BufWriter<File>, rules: Rules) -> io::Result<Vec<Found>> {
    let (mut file, mut mazes) = (BufReader::new(file.into_inner()?), Vec::new());
    file.rewind()?;
    while !file.fill_buf()?.is_empty() {
        let mut head = [0_u32; 2];
        file.read_exact(bytemuck::bytes_of_mut(&mut head))?;
        mazes.push(match head {
            [INVALID, length] => Err(io::read_to_string(file.by_ref().take(length.into()))?),
            [rows, cols] => {
                let mut grid = Grid::new(rows, cols).map_err(io::Error::other)?;
                file.read_exact(bytemuck::cast_slice_mut(grid.words_mut()))?;
                Ok(Arc::new(Map::new(grid, rules)))
            }
        });
    }
    Ok(mazes)
}

fn failure(error: io::Error) -> Error {
    Error::unusable("cannot keep the piped mazes in a temporary file", format!("{error}; set TMPDIR, or give a file"))
}
