//! The two gaps in the border that are the ends of a maze with no marks.

use crate::grid::{Grid, Point};

/// The middle of each gap in the border in reading order, if there are just two and they are apart.
pub(super) fn two_gaps(grid: &Grid) -> Option<[Point; 2]> {
    if let Some(lattice) = grid.lattice() {
        let behind = |gap: Point| Point::new(gap.row.min(lattice.rows() - 2), gap.col.min(lattice.cols() - 2));
        return two_open_cells(lattice).map(|gaps| gaps.map(|gap| behind(gap).out_of_lattice()));
    }
    two_open_cells(grid).or_else(|| two_wide_gaps(grid))
}

/// Each must be along one side and take under half of it, or the border is no wall.
#[cold]
fn two_wide_gaps(grid: &Grid) -> Option<[Point; 2]> {
    let (rows, cols, mut gaps) = (grid.rows(), grid.cols(), Vec::new());
    for (is_row, line, length) in [(true, 0, cols), (true, rows - 1, cols), (false, 0, rows), (false, cols - 1, rows)] {
        let (cell, mut start) = (|at: u32| if is_row { Point::new(line, at) } else { Point::new(at, line) }, 0);
        if grid.is_open(cell(0)) || grid.is_open(cell(length - 1)) {
            return None;
        }
        for wall in (0..length).filter(|&at| !grid.is_open(cell(at))) {
            if wall > start {
                if 2 * (wall - start) >= length || gaps.len() == 2 {
                    return None;
                }
                gaps.push(cell(start.midpoint(wall - 1)));
            }
            start = wall + 1;
        }
    }
    gaps.sort_unstable();
    gaps.try_into().ok().filter(|_| rows.min(cols) >= 3)
}

fn two_open_cells(grid: &Grid) -> Option<[Point; 2]> {
    let (rows, cols) = (grid.rows(), grid.cols());
    if rows.min(cols) < 3 {
        return None;
    }
    let (last_word, last_cell) = (grid.stride() - 1, 1 << ((cols - 1) % 64));
    let mut gaps = (0..rows).zip(grid.words().chunks_exact(grid.stride())).flat_map(|(row, words)| {
        // Most rows have no gap at either end, and so nothing to look through.
        let step = if row == 0 || row == rows - 1 { 1 } else { cols - 1 };
        let has_gap = if step == 1 {
            words.iter().any(|&word| word != 0)
        } else {
            words[0] & 1 | words[last_word] & last_cell != 0
        };
        let is_open = move |&col: &u32| words[col as usize / 64] >> (col % 64) & 1 == 1;
        (0..if has_gap { cols } else { 0 }).step_by(step as usize).filter(is_open).map(move |col| Point { row, col })
    });
    let (first, second) = (gaps.next()?, gaps.next()?);
    let apart = first.row.abs_diff(second.row) + first.col.abs_diff(second.col) > 1;
    (apart && gaps.next().is_none()).then_some([first, second])
}
