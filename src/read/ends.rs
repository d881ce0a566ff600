//! Settling a record's endpoints from its marks, its border and the user's options.

use super::blocks::{self, CellSize};
use super::endpoint::Endpoint;
use super::gaps::two_gaps;
use super::options::ReadOptions;
use super::pack::Draft;
use crate::error::Cause;
use crate::grid::{Grid, NO_SOURCE, Point, Record};

#[inline(always)]
pub(super) fn settle(draft: &mut Draft, options: &ReadOptions) -> Result<(), Cause> {
    let maze = &mut draft.record.maze;
    if let (None, None, &[source], &[target]) = (options.source, options.target, &draft.sources[..], &maze.targets[..])
        && options.cell.is_none()
        && options.snap.is_none()
        && options.clearance.is_none()
        && maze.grid.contains(source)
        && maze.grid.contains(target)
    {
        maze.source = source;
        return Ok(());
    }
    settle_any(draft, options)
}

#[inline(never)]
fn settle_any(draft: &mut Draft, options: &ReadOptions) -> Result<(), Cause> {
    if let Some(size) = options.cell.filter(|&size| size != CellSize::ONE && !draft.is_in_cells) {
        blocks::shrink(draft, size)?;
    }
    let (source, target) = (place(options.source, &draft.record)?, place(options.target, &draft.record)?);
    let (sources, maze, frame) = (&mut draft.sources, &mut draft.record.maze, draft.record.frame.as_ref());
    let in_cells = |length: f64| frame.map_or(length, |frame| frame.in_cells(length));
    let names_mark = [options.source, options.target].iter().any(|given| matches!(given, Some(Endpoint::Mark(_))));
    if names_mark && options.source == options.target && sources.len() + maze.targets.len() == 2 {
        sources.append(&mut maze.targets);
        maze.targets.extend(sources.pop());
    }
    let is_unmarked = sources.is_empty() && maze.targets.is_empty() && !names_mark;
    if is_unmarked
        && source.and(target).is_none()
        && let Some([first, second]) = two_gaps(&maze.grid)
    {
        let reversed = source == Some(second) || target == Some(first);
        sources.push(if reversed { second } else { first });
        maze.targets.push(if reversed { first } else { second });
    }
    if let Some(target) = target {
        maze.targets.clear();
        maze.targets.push(target);
    }
    maze.source = match (source, &sources[..]) {
        (Some(source), _) | (None, &[source]) => check_inside(&maze.grid, "source", source).map(|()| source)?,
        (None, _) if options.grids_only && sources.is_empty() => NO_SOURCE,
        (None, []) if maze.targets.is_empty() => return Err(Cause::NoEnds),
        (None, []) => return Err(Cause::NoEnd("source")),
        (None, &[_, second, ..]) => return Err(Cause::SecondSource(second)),
    };
    if maze.targets.is_empty() && !options.grids_only {
        return Err(Cause::NoEnd("target"));
    }
    maze.targets.iter().try_for_each(|&target| check_inside(&maze.grid, "target", target))?;
    if let Some(radius) = options.clearance {
        maze.grid = maze.grid.with_clearance(in_cells(radius));
    }
    for end in maze.targets.iter_mut().chain([&mut maze.source]) {
        *end = options.snap.and_then(|radius| maze.grid.snap(*end, in_cells(radius))).unwrap_or(*end);
    }
    let record = &draft.record;
    let mut ends =
        [("source", &record.maze.source)].into_iter().chain(record.maze.targets.iter().map(|end| ("target", end)));
    ends.find(|(_, point)| record.is_water(**point)).map_or(Ok(()), |(end, &point)| Err(Cause::OnWater { end, point }))
}

/// The cell that the user gave for an end, unless it is a mark.
#[inline(always)]
fn place(given: Option<Endpoint>, record: &Record) -> Result<Option<Point>, Cause> {
    match (given, &record.frame) {
        (Some(given), Some(frame)) if let Some(position) = given.position() => {
            frame.cell(position).map(Some).map_err(|off| Cause::other(off.to_string()))
        }
        (Some(Endpoint::Position(position)), _) => Err(Cause::NotACell(position)),
        _ => Ok(given.and_then(|given| given.place(&record.maze.grid))),
    }
}

#[inline]
pub(crate) fn check_inside(grid: &Grid, end: &'static str, point: Point) -> Result<(), Cause> {
    if grid.contains(point) { Ok(()) } else { Err(Cause::Outside { end, point, rows: grid.rows(), cols: grid.cols() }) }
}
