//! Telling the blocks of a picture from the picture itself: the largest that account for what it shows.

use std::ops::Range;

use super::axis::{self, Lines};
use super::block::Block;
use super::lattice;
use super::tiling::{Medium, Tiling};
use crate::grid::{Grid, Point};

pub(super) struct Blocks {
    pub tiling: Tiling,
    /// Whether the walls between rooms are cells of their own, and of another size.
    pub has_thin_walls: bool,
    /// Whether lines between the tiles were left out.
    pub is_ruled: bool,
}

/// The blocks of `grid`, inside its margin. In a picture, they have at least two pixels each way.
pub(super) fn search(grid: &Grid, medium: Medium) -> Option<Blocks> {
    let (whole, (inside, is_walled)) = (Block::whole(grid), inside_margin(grid));
    if is_walled
        && medium != Medium::Characters
        && let Some(tiling) = lattice::with_thick_walls(grid, &inside, medium)
    {
        return Some(Blocks { tiling, has_thin_walls: true, is_ruled: false });
    }
    if inside != whole
        && let Some((found, spans)) = search_in(grid, &inside, medium)
        && found.tiling.size().iter().all(|&cells| cells >= if is_walled { 3 } else { 5 })
    {
        // A margin of whole cells is floor, unless it lies evenly round a walled maze.
        let margins =
            [[inside.rows.start, grid.rows() - inside.rows.end], [inside.cols.start, grid.cols() - inside.cols.end]];
        let is_even = margins.iter().all(|[before, after]| before == after && *before > 0);
        let is_cells = margins.iter().zip(&spans).all(|(margins, (lines, pitch))| {
            margins.iter().all(|&margin| lines.is_multiple(margin.into(), *pitch, lines.thickness()))
        });
        if found.has_thin_walls || !is_cells || is_walled && is_even {
            return Some(found);
        }
        return search_in(grid, &whole, medium).map_or(Some(found), |(found, _)| Some(found));
    }
    search_in(grid, &whole, medium).map(|(found, _)| found)
}

/// The part of `grid` that holds its walls, and whether that has a wall all round. A caption outside such a wall is
/// part of the margin.
pub(super) fn inside_margin(grid: &Grid) -> (Block, bool) {
    let whole = Block::whole(grid);
    let rows = Vec::from_iter(whole.rows.clone().map(|row| Block { rows: row..row + 1, ..whole.clone() }.walls(grid)));
    let mut cols = vec![0; grid.cols() as usize];
    for (index, &word) in grid.words().iter().enumerate().filter(|(_, word)| **word != u64::MAX) {
        let counts = cols[index % grid.stride() * 64..].iter_mut().take(64);
        counts.enumerate().for_each(|(bit, count)| *count += !word >> bit & 1);
    }
    let span = |counts: &[u64], share: f64| {
        let least = counts.iter().copied().max().unwrap_or(0) as f64 * share;
        let first = counts.iter().position(|&count| count as f64 > least).unwrap_or(0);
        first as u32
            ..counts.iter().rposition(|&count| count as f64 > least).map_or(counts.len(), |last| last + 1) as u32
    };
    let walled = Block { rows: span(&rows, 0.6), cols: span(&cols, 0.6) };
    let is_walled =
        has_border(grid, &walled) && 8 * (whole.walls(grid) - walled.walls(grid)) <= whole.area() - walled.area();
    (if is_walled { walled } else { Block { rows: span(&rows, 0.0), cols: span(&cols, 0.0) } }, is_walled)
}

/// Whether each side of `part` is mostly wall.
fn has_border(grid: &Grid, part: &Block) -> bool {
    let ends = |side: &Range<u32>| [side.start..side.start + 1, side.end - 1..side.end];
    let sides = [
        ends(&part.rows).map(|rows| Block { rows, ..part.clone() }),
        ends(&part.cols).map(|cols| Block { cols, ..part.clone() }),
    ];
    sides.as_flattened().iter().all(|side| 2 * side.walls(grid) > side.area())
}

/// The blocks of one part, with the lines and the pitch of its rows and of its columns.
fn search_in(grid: &Grid, part: &Block, medium: Medium) -> Option<(Blocks, [(Lines, f64); 2])> {
    let (edges, is_picture) = (part.edges(grid), medium != Medium::Characters);
    for places in axis::places(&edges, medium) {
        let mut gaps =
            Vec::from_iter(places.iter().flat_map(|places| places.array_windows().map(|[at, next]| next - at)));
        gaps.push(0);
        gaps.sort_unstable();
        gaps.dedup();
        // Text often has thin walls across only, as in `#   #   #`.
        for gaps in
            gaps.into_iter().rev().flat_map(|gap| [[gap, gap], [0, gap]].into_iter().take(2 - usize::from(is_picture)))
        {
            let lines = [0, 1].map(|side| Lines::join(&edges[side], &places[side], gaps[side], medium));
            let Some(pitches) = pitches(&lines, gaps) else { continue };
            if is_picture && (0..2).any(|side| pitches[side] < 2.0 || lines[side].share_of(&edges[side]) < 0.5) {
                continue;
            }
            let found = cut(
                grid,
                [lines[0].all(pitches[0], part.rows.start), lines[1].all(pitches[1], part.cols.start)],
                medium,
            );
            if found.tiling.mixed_cell(grid).is_none() {
                let [rows, cols] = lines;
                return Some((found, [(rows, pitches[0]), (cols, pitches[1])]));
            }
        }
    }
    None
}

/// The pitch of the rows and of the columns. Where one has few lines to go by, cells are square if they can be.
fn pitches(lines: &[Lines; 2], gaps: [u32; 2]) -> Option<[f64; 2]> {
    let [rows, cols] = lines;
    if gaps != [0, 0] && rows.thickness().max(cols.thickness()) == 0 {
        return None;
    }
    let is_unsure = gaps == [0, 0] && (rows.are_few() || cols.are_few());
    match is_unsure.then(|| rows.pitch([rows.spaces(), cols.spaces()].concat())).flatten() {
        Some(pitch) if pitch >= 2.0 => Some([pitch; 2]),
        _ => Some([rows.pitch(rows.spaces())?, cols.pitch(cols.spaces())?]),
    }
}

/// Cuts along `lines`. They are cells too if they say something that the tiles on both sides of them do not.
fn cut(grid: &Grid, lines: [Vec<Range<u32>>; 2], medium: Medium) -> Blocks {
    let tiles = Tiling::new(lines.each_ref().map(|lines| axis::tiles(lines)), medium);
    if lines.iter().flatten().all(Range::is_empty) {
        return Blocks { tiling: tiles, has_thin_walls: false, is_ruled: false };
    }
    // Whether some piece of line is wall or open, and whether one is so between two tiles that are not.
    let (mut has, mut has_alone, mut is_thick) = ([false; 2], [false; 2], false);
    let cells = tiles.cells(grid);
    for cell in cells.points() {
        for next in [Point::new(cell.row + 1, cell.col), Point::new(cell.row, cell.col + 1)] {
            let Some((one, other)) = cells.contains(next).then(|| (tiles.block(cell), tiles.block(next))) else {
                continue;
            };
            let piece = match next.row == cell.row {
                true => Block { cols: one.cols.end..other.cols.start, ..other },
                false => Block { rows: one.rows.end..other.rows.start, ..other },
            };
            if piece.area() > 0 {
                let is_open = piece.core().count(grid) > piece.core().walls(grid);
                has[usize::from(is_open)] = true;
                has_alone[usize::from(is_open)] |= cells.is_open(cell) != is_open && cells.is_open(next) != is_open;
                is_thick |= 3 * piece.area() > 2 * one.area();
            }
        }
    }
    let are_cells = medium == Medium::Characters || is_thick || cells.open_cells() == 0;
    let has_thin_walls = are_cells || has == [true; 2] && has_alone != [false; 2];
    let tiling =
        if has_thin_walls { Tiling::new(lines.map(|lines| axis::tiles_and_lines(&lines)), medium) } else { tiles };
    Blocks { tiling, has_thin_walls, is_ruled: !has_thin_walls && has_alone != [false; 2] }
}
