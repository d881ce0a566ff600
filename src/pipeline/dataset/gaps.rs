//! The ends of an unmarked maze. `solve` takes them from two gaps in its border, but grids that are read alone lack them.

use crate::dataset::Sample;
use crate::grid::{Grid, Point};
use crate::read::{Endpoint, ReadOptions};

/// Gives `sample` the ends that `solve` would find for it under `read`.
pub(super) fn fill_ends(sample: &mut Sample, read: &ReadOptions) {
    let (source, target) = (sample.source(), sample.maze.targets.first().copied());
    let is_unmarked =
        |end: Option<Point>, given| !matches!((end, given), (Some(_), None) | (_, Some(Endpoint::Mark(_))));
    if source.and(target).is_none()
        && is_unmarked(source, read.source)
        && is_unmarked(target, read.target)
        && let Some(mut gaps) = gaps(&sample.maze.grid)
    {
        if source == Some(gaps[1]) || target == Some(gaps[0]) {
            gaps.reverse();
        }
        sample.maze.source = source.unwrap_or(gaps[0]);
        sample.maze.targets.extend(target.is_none().then_some(gaps[1]));
    }
}

/// The open cells of the border in reading order, if there are just two and they are apart.
fn gaps(grid: &Grid) -> Option<[Point; 2]> {
    let last = Point::new(grid.rows() - 1, grid.cols() - 1);
    if last.row.min(last.col) < 2 {
        return None;
    }
    let edge = |row| (0..=last.col).map(move |col| Point { row, col });
    let sides = (1..last.row).flat_map(|row| [0, last.col].map(|col| Point { row, col }));
    let mut open = edge(0).chain(sides).chain(edge(last.row)).filter(|&cell| grid.is_open(cell));
    let (one, other) = (open.next()?, open.next()?);
    (open.next().is_none() && one.row.abs_diff(other.row) + one.col.abs_diff(other.col) > 1).then_some([one, other])
}
