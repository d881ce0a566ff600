//! A temporary file for mazes that came through a pipe, in case a query goes back to one.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::sync::Arc;

use super::reader::{Found, MapRecord};
use crate::error::Error;
use crate::grid::{CellCost, CostCells, CostKind, Grid, with_cells};
use crate::query::Map;
use crate::search::Rules;

/// The forms of a grid in the file.
const WORDS: u32 = 0;
const COSTS: u32 = 1;
const LATTICE: u32 = 2;

/// What the costs of a grid mean, and no cells of their type.
type Kind = Option<(CostKind, CostCells)>;

#[derive(Default)]
pub(super) struct Spill {
    /// The rows, the columns and the form of each grid, and then its costs or its words.
    file: Option<BufWriter<File>>,
    count: usize,
    /// What the costs of the grids in the file are like, from each place on where that changes.
    kinds: Vec<(usize, Kind)>,
    /// The mazes that are more or less than a grid, by their place in the order. They stay in memory.
    others: Vec<(usize, Found)>,
}

impl Spill {
    pub fn push(&mut self, maze: Found) -> Result<(), Error> {
        match maze {
            Ok(record) if record.water.is_none() && record.map.frame().is_none() => {
                self.write(record.map.grid()).map_err(failure)?
            }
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
        let cells = grid.costs().map(|costs| with_cells!(costs.cells(), cells => CostCells::from(cells[..0].to_vec())));
        let kind = grid.cost_kind().map(|kind| (kind, cells.unwrap_or_default()));
        if self.kinds.last().is_none_or(|last| last.1 != kind) {
            self.kinds.push((self.count, kind));
        }
        let (form, grid) = grid
            .lattice()
            .map_or((if grid.costs().is_some() { COSTS } else { WORDS }, grid), |lattice| (LATTICE, lattice));
        file.write_all(bytemuck::bytes_of(&[grid.rows(), grid.cols(), form]))?;
        file.write_all(match grid.costs() {
            Some(costs) => with_cells!(costs.cells(), cells => bytemuck::cast_slice(cells)),
            None => bytemuck::cast_slice(grid.words()),
        })
    }

    /// Every maze that was pushed, in order.
    pub fn read_back(self, rules: Rules) -> Result<Vec<Found>, Error> {
        let mut grids = self.file.map(rewind).transpose().map_err(failure)?;
        let mut others = self.others.into_iter().peekable();
        let kind_at = |place| &self.kinds[self.kinds.partition_point(|kind| kind.0 <= place) - 1].1;
        let maze_at = |place| match others.next_if(|other| other.0 == place) {
            Some((_, maze)) => Ok(maze),
            None => read_grid(grids.as_mut().expect("a grid was written"), kind_at(place))
                .map(|grid| Ok(Arc::new(MapRecord { map: Map::new(grid, rules), water: None }))),
        };
        (0..self.count).map(maze_at).collect::<io::Result<_>>().map_err(failure)
    }
}

fn rewind(file: BufWriter<File>) -> io::Result<BufReader<File>> {
    let mut file = file.into_inner()?;
    file.rewind().map(|()| BufReader::new(file))
}

fn read_grid(file: &mut impl Read, kind: &Kind) -> io::Result<Grid> {
    let mut head = [0_u32; 3];
    file.read_exact(bytemuck::bytes_of_mut(&mut head))?;
    let [rows, cols, form] = head;
    if let (COSTS, Some((kind, mut costs))) = (form, kind.clone()) {
        with_cells!(&mut costs, cells => {
            cells.resize(rows as usize * cols as usize, CellCost::plain(false));
            file.read_exact(bytemuck::cast_slice_mut(cells))?;
        });
        return Grid::with_costs(rows, cols, kind.rule, costs).map_err(io::Error::other);
    }
    let mut grid = Grid::new(rows, cols).map_err(io::Error::other)?;
    file.read_exact(bytemuck::cast_slice_mut(grid.words_mut()))?;
    let mut grid = if form == LATTICE { Grid::with_walls_between(grid) } else { grid };
    kind.iter().for_each(|&(kind, _)| grid.set_unit_costs(kind));
    Ok(grid)
}

fn failure(error: io::Error) -> Error {
    Error::unusable("cannot keep the piped mazes in a temporary file", format!("{error}; set TMPDIR, or give a file"))
}
