//! Settling a record's endpoints from its marks and the user's options.

use super::format::Draft;
use super::{Cause, Endpoint, ReadOptions};
use crate::grid::{Grid, Point};

#[inline]
pub(super) fn settle(draft: &mut Draft, options: &ReadOptions) -> Result<(), Cause> {
    let maze = &mut draft.record.maze;
    let given = |endpoint: Option<Endpoint>| endpoint?.place(&maze.grid);
    maze.source = match (given(options.source), &draft.sources[..]) {
        (Some(source), _) | (None, &[source]) => source,
        (None, []) => return Err(Cause::NoEnd("source")),
        (None, &[_, second, ..]) => return Err(Cause::SecondSource(second)),
    };
    if let Some(target) = given(options.target) {
        maze.targets.clear();
        maze.targets.push(target);
    }
    if maze.targets.is_empty() {
        return Err(Cause::NoEnd("target"));
    }
    check_inside(&maze.grid, "source", maze.source)?;
    maze.targets.iter().try_for_each(|&target| check_inside(&maze.grid, "target", target))
}

#[inline]
pub(crate) fn check_inside(grid: &Grid, end: &'static str, point: Point) -> Result<(), Cause> {
    if grid.contains(point) { Ok(()) } else { Err(Cause::Outside { end, point, rows: grid.rows(), cols: grid.cols() }) }
}
