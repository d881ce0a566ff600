//! What the axes of each array mean.

use std::io;

use super::array::{Array, Item};
use super::member::Member;
use crate::grid::Grid;
use crate::read::fault::unusable;
use crate::read::source::HEAD_BYTES;
use crate::read::table::names::Key;
use crate::read::table::request::Style;

/// Gives every array a first axis that counts records, checks the others, and returns that count.
pub(super) fn arrange(members: &mut [(Key, Member)]) -> io::Result<(u64, Style)> {
    for (key, Member { array, .. }) in members.iter_mut().filter(|(key, _)| *key == Key::Mask) {
        *key = if holds_classes(array)? { Key::Logits } else { Key::Mask };
    }
    let is_grid = |key: Key| matches!(key, Key::Grid | Key::Mask);
    for (key, Member { array, .. }) in members.iter_mut().filter(|(key, _)| !is_grid(*key)) {
        match key {
            Key::Source | Key::Target | Key::Point | Key::Query => array.wrap(1),
            Key::Path | Key::Policies => array.wrap(2),
            Key::Actions | Key::Logits => array.wrap(1),
            _ => {
                array.wrap(0);
                array.squeeze(1);
            }
        }
    }
    let others = members.iter().filter(|(key, _)| !is_grid(*key));
    let counts: Vec<_> = others.filter_map(|(_, member)| member.array.shape.first().copied()).collect();
    let (mut count, mut style) = (counts.iter().copied().find(|&count| count != 1).unwrap_or(1), Style::Arrays);
    for (key, Member { array, .. }) in members.iter_mut().filter(|(key, _)| is_grid(*key)) {
        style = arrange_grids(array, &counts, *key == Key::Grid)?;
        count = array.shape[0];
    }
    for (key, member) in members {
        let (has_right_axes, each) = match (key, &member.array.shape[..]) {
            (Key::Grid | Key::Mask, _) => (true, "a grid"),
            (Key::Source | Key::Target | Key::Point, axes) => {
                (matches!(axes, [_, 2] | [_, 1..=1024, 2]), "a row and a column")
            }
            (Key::Query, axes) => (matches!(axes, [_, 4]), "four numbers, in the shape (Q, 4),"),
            (Key::Path, axes) => (matches!(axes, [_] | [_, _, 2]), "a list of rows and columns"),
            (Key::Actions | Key::Policies | Key::Logits, axes) => (axes.len() <= 5, "an array of up to four axes"),
            (_, axes) => (axes.len() == 1, "one value"),
        };
        member.fit(count, has_right_axes, each)?;
    }
    Ok((count, style))
}

fn arrange_grids(grids: &mut Array, other_counts: &[u64], may_be_tokens: bool) -> io::Result<Style> {
    let mut style = Style::Arrays;
    match (grids.item()?, &grids.shape.clone()[..]) {
        (Item::Record { .. }, [] | [_]) => {
            grids.wrap(0);
            return Ok(Style::Records(grids.dtype.clone()));
        }
        // Strings are a maze each, such as a drawing, only if another array counts them so.
        (Item::Text { .. }, [count]) if other_counts.contains(count) => return Ok(style),
        (Item::Record { .. } | Item::Text { .. }, _) => {
            let found = grids.dtype.descr();
            return Err(unusable(format_args!("an array of {found} is not grids; save integers, bools or floats")));
        }
        // A channel axis is dropped. `(H,W,1)` is a stack of grids one cell wide only if another array counts them so.
        (_, [_, _, _, 1]) => grids.squeeze(3),
        (_, [_, 1, _, _]) => grids.squeeze(1),
        (_, &[count, _, 1]) if count > 1 && !other_counts.contains(&count) => grids.squeeze(2),
        (_, &[_, cells]) if may_be_tokens && holds_tokens(grids)? => {
            grids.fold_rows(cells.isqrt());
            style = Style::Tokens;
        }
        _ => {}
    }
    grids.wrap(2);
    let [_, rows @ 1..=u64::MAX, cols @ 1..=u64::MAX] = grids.shape[..] else {
        return Err(unusable(format_args!("an array of shape {:?} is not grids; give (H,W) or (N,H,W)", grids.shape)));
    };
    Grid::check_size(rows, cols).map_err(unusable)?;
    Ok(style)
}

/// Whether an array that should hold masks has classes or their scores: two scores for each cell, or one of HRM's
/// tokens or a score for each of those.
fn holds_classes(array: &mut Array) -> io::Result<bool> {
    let Item::Number(element) = array.item()? else { return Ok(false) };
    let is_square = |cells: u64| (9..=Grid::MAX_SIDE.into()).contains(&cells) && cells.isqrt().pow(2) == cells;
    let scores = match array.shape[..] {
        [_, 2, _, 2..=u64::MAX] | [_, 2..=u64::MAX, _, 2] => return Ok(true),
        [1..=u64::MAX, cells] if is_square(cells) => 1,
        [1..=u64::MAX, cells, scores @ 6..=16] if is_square(cells) && cells > scores => scores as usize,
        _ => return Ok(false),
    };
    let first = Vec::from_iter(array.peek(1)?.chunks(element.bytes).map(|item| element.value(item)));
    let is_plain = first.iter().all(|&value| value == 0.0 || value == 1.0);
    Ok(match scores {
        1 => !is_plain && first.iter().all(|&token| (0.0..=5.0).contains(&token) && token.fract() == 0.0),
        _ => !is_plain || first.chunks(scores).all(|scores| scores.iter().sum::<f64>() == 1.0),
    })
}

/// Whether each row of a matrix is a square maze in HRM's tokens: 1 to 5, with 3 for the source and 4 for the target.
/// The matrix cannot be one maze of those values, since that would have a source in more than one row.
fn holds_tokens(matrix: &mut Array) -> io::Result<bool> {
    /// One row alone must be this long to be taken for a square.
    const LEAST_LONE_CELLS: u64 = 64;
    let (Item::Number(element), &[rows, cells]) = (matrix.item()?, &matrix.shape[..]) else { return Ok(false) };
    if cells.isqrt().pow(2) != cells || !(4..=Grid::MAX_SIDE.into()).contains(&cells) {
        return Ok(false);
    }
    let row_bytes = matrix.record_bytes() as usize;
    let (head, mut sources) = (matrix.peek(rows.min((HEAD_BYTES / row_bytes).max(2) as u64) as usize)?, 0);
    for row in head.chunks(row_bytes) {
        let mut counts = [0; 6];
        for token in row.chunks(element.bytes).map(|item| element.value(item)) {
            counts[if (1.0..=5.0).contains(&token) && token.fract() == 0.0 { token as usize } else { 0 }] += 1;
        }
        let [0, _, _, marked @ 0..=1, 0..=1, _] = counts else { return Ok(false) };
        sources += marked;
    }
    Ok(sources > 1 || sources == 1 && rows == 1 && cells >= LEAST_LONE_CELLS)
}
