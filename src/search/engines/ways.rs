//! A maze as rooms, and the ways between them. The rooms are those of a lattice, or simply the cells.

use super::task::Task;
use crate::grid::{Grid, Point};

#[derive(Clone, Default)]
pub struct Ways {
    /// Which rooms have a way east, and which a way south.
    pub planes: [Grid; 2],
}

impl Ways {
    /// Takes a new size, and returns the stale words of each plane.
    #[inline]
    pub fn reshape(&mut self, rows: u32, cols: u32) -> [&mut [u64]; 2] {
        let [east, south] = &mut self.planes;
        [east, south].map(|plane| plane.reshape(rows.into(), cols.into()).expect("no larger than the maze"))
    }

    /// The search between these rooms.
    #[inline]
    pub fn task(&self, sources: [Point; 2], targets: [Point; 2]) -> Task<'_> {
        Task { terrain: self.planes.each_ref(), sources, targets }
    }

    /// Makes a room of each cell.
    pub fn load_cells(&mut self, grid: &Grid) {
        let ([east, south], stride) = (self.reshape(grid.rows(), grid.cols()), grid.stride());
        for (east, row) in east.chunks_exact_mut(stride).zip(grid.words().chunks_exact(stride)) {
            for (east, pair) in east.iter_mut().zip(row.windows(2)) {
                *east = pair[0] & (pair[0] >> 1 | pair[1] << 63);
            }
            east[stride - 1] = row[stride - 1] & row[stride - 1] >> 1;
        }
        let (south, last_row) = south.split_at_mut(grid.words().len() - stride);
        for ((south, above), below) in south.iter_mut().zip(grid.words()).zip(&grid.words()[stride..]) {
            *south = above & below;
        }
        last_row.fill(0);
    }
}
