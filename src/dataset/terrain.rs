//! Rolling ground, with costs from 1 to 9.
//!
//! The ends cost 1, as marks in text do, so every format can hold the same maze. Other ends get unrelated ground:
//! otherwise two mazes that differ in a few cells could fall in different splits.

use super::Random;
use crate::grid::{CostCells, CostRule, Maze, Point};
use crate::simd::InstructionSet;

/// A height is drawn for every fourth cell of every fourth row, and the ground slopes evenly between them.
pub(super) const SPACING: usize = 4;
const GREATEST_COST: usize = 9;

#[derive(Default)]
pub(super) struct Terrain {
    /// The candidate's own number, and its ends.
    key: [u64; 3],
    heights: Vec<u8>,
    /// The ground under one row of cells, at each column of heights.
    section: Vec<u16>,
    cells: CostCells,
}

impl Terrain {
    /// Starts on a new candidate.
    pub fn start(&mut self, random: &mut Random) {
        self.key[0] = random.word();
    }

    /// Chooses the ground that goes with these ends.
    pub fn choose(&mut self, ends: [Point; 2]) {
        self.key[1..].copy_from_slice(&ends.map(|end| u64::from(end.row) << 32 | u64::from(end.col)));
    }

    /// Gives the open cells of `maze` the costs of the chosen ground.
    pub fn lay(&mut self, set: InstructionSet, rule: CostRule, maze: &mut Maze) {
        let (grid, mut random) = (&mut maze.grid, Random::new(self.key));
        let (rows, cols) = (grid.rows() as usize, grid.cols() as usize);
        let pitch = cols.div_ceil(SPACING) + 1;
        let words = ((rows.div_ceil(SPACING) + 1) * pitch).div_ceil(size_of::<u64>());
        self.heights.clear();
        self.heights.extend((0..words).flat_map(|_| random.word().to_le_bytes()));

        let mut cells = if let CostCells::U8(cells) = std::mem::take(&mut self.cells) { cells } else { Vec::new() };
        cells.clear();
        for row in 0..rows {
            let (above, below) = self.heights[row / SPACING * pitch..][..2 * pitch].split_at(pitch);
            self.section.clear();
            self.section.extend(above.iter().zip(below).map(|(&one, &other)| slope([one.into(), other.into()], row)));
            let costs = |&pair: &[u16; 2]| std::array::from_fn::<_, SPACING, _>(|col| cost_at(slope(pair, col)));
            cells.extend(self.section.array_windows().flat_map(costs));
            cells.truncate((row + 1) * cols);
            for (run, word) in cells[row * cols..].chunks_mut(64).zip(grid.row(row as u32)) {
                run.iter_mut().enumerate().for_each(|(bit, cell)| *cell *= (word >> bit & 1) as u8);
            }
        }
        maze.targets.iter().chain([&maze.source]).for_each(|&end| cells[grid.index(end)] = 1);
        self.cells = cells.into();
        grid.load_costs(set, [rows as u64, cols as u64], rule, &mut self.cells).expect("small costs always fit");
    }
}

/// The height at `place` between two that were drawn, times [`SPACING`].
#[inline(always)]
fn slope([before, after]: [u16; 2], place: usize) -> u16 {
    let past = (place % SPACING) as u16;
    before * (SPACING as u16 - past) + after * past
}

#[inline(always)]
fn cost_at(height: u16) -> u8 {
    1 + (usize::from(height) * GREATEST_COST / (256 * SPACING * SPACING)) as u8
}
