//! Settling a record's endpoints from its marks, its border and the user's options.

use super::blocks::{self, CellSize};
use super::options::{Endpoint, ReadOptions};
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

#[inline]
pub(crate) fn check_inside(grid: &Grid, end: &'static str, point: Point) -> Result<(), Cause> {
    if grid.contains(point) { Ok(()) } else { Err(Cause::Outside { end, point, rows: grid.rows(), cols: grid.cols() }) }
}
