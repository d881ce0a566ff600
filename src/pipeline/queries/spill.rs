//! A temporary file for mazes that came through a pipe, in case a query goes back to one.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use super::reader::{Found, MapRecord};
use crate::error::Error;
use crate::grid::Grid;
use crate::query::Map;
use crate::search::Rules;

#[derive(Default)]
pub(super) struct Spill {
    /// The rows, the columns and the words of each grid.
    file: Option<BufWriter<File>>,
    count: usize,
    /// The mazes that are more or less than a grid, by their place in the order. They stay in memory.
    others: Vec<(usize, Found)>,
}

impl Spill {
    pub fn push(&mut self, maze: Found) -> Result<(), Error> {
        match maze {
            Ok(record) if record.water.is_none() => self.write(record.map.grid()).map_err(failure)?,
            other => self.others.push((self.count, other)),
        }
        self.count += 1;
        Ok(())
    }

    fn write(&mut self, grid: &Grid) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(BufWriter::new(tempfile::tempfile()?)),
        };
        file.write_all(bytemuck::bytes_of(&[grid.rows(), grid.cols()]))?;
        file.write_all(bytemuck::cast_slice(grid.words()))
    }

    /// Every maze that was pushed, in order.
    pub fn read_back(self, rules: Rules) -> Result<Vec<Found>, Error> {
        let mut grids = self.file.map(rewind).transpose().map_err(failure)?;
        let mut others = self.others.into_iter().peekable();
        let maze_at = |place| match others.next_if(|other| other.0 == place) {
            Some((_, maze)) => Ok(maze),
            None => read_grid(grids.as_mut().expect("a grid was written"))
                .map(|grid| Ok(Arc::new(MapRecord { map: Map::new(grid, rules), water: None }))),
        };
        (0..self.count).map(maze_at).collect::<io::Result<_>>().map_err(failure)
    }
}

fn rewind(file: BufWriter<File>) -> io::Result<BufReader<File>> {
    let mut file = file.into_inner()?;
    file.rewind().map(|()| BufReader::new(file))
}

fn read_grid(file: &mut impl Read) -> io::Result<Grid> {
    let mut size = [0_u32; 2];
    file.read_exact(bytemuck::bytes_of_mut(&mut size))?;
    let mut grid = Grid::new(size[0], size[1]).map_err(io::Error::other)?;
    file.read_exact(bytemuck::cast_slice_mut(grid.words_mut())).map(|()| grid)
}

fn failure(error: io::Error) -> Error {
    Error::unusable("cannot keep the piped mazes in a temporary file", format!("{error}; set TMPDIR, or give a file"))
}
