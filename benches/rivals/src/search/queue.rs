//! A queue BFS with no branch for each neighbour: every neighbour is written at the tail of the queue, and the tail moves
//! on only if that neighbour was open.

use super::{Buffers, make_room};
use crate::grid::{Grid, LETTERS, Moves};

/// The ways in the order in which mazemill settles ties, UDLRQEZC.
const PREFERRED: [usize; 8] = [3, 2, 1, 0, 7, 6, 5, 4];

/// The steps from `S` to `T` in the maze `text`.
pub fn distance(Buffers { grid, queue, .. }: &mut Buffers, text: &[u8], moves: Moves) -> Option<usize> {
    grid.load(text);
    search(grid, queue, moves, (grid.source, Some(grid.target)), |_, _| ())
}

/// The letters of the preferred path. It searches from the target and keeps each depth modulo 3, which is enough to walk
/// down from the source.
pub fn route(Buffers { grid, queue, levels, .. }: &mut Buffers, text: &[u8], moves: Moves) -> Option<Vec<u8>> {
    const UNSEEN: u8 = 3;
    grid.load(text);
    levels.clear();
    levels.resize(grid.open.len(), UNSEEN);
    let ends = (grid.target, Some(grid.source));
    let steps = search(grid, queue, moves, ends, |cell, depth| levels[cell] = (depth % 3) as u8)?;
    let (offsets, order, mut cell) = (grid.offsets(), &PREFERRED[..moves.ways()], grid.source);
    let step = |depth: usize| {
        let leads_down = |&&way: &&usize| levels[cell.wrapping_add_signed(offsets[way])] == (depth % 3) as u8;
        let way = *order.iter().find(leads_down).expect("a cell one step nearer");
        cell = cell.wrapping_add_signed(offsets[way]);
        LETTERS[way]
    };
    Some((0..steps).rev().map(step).collect())
}

/// Searches from the first of `ends` and gives the depth of the second, or with no second goes everywhere. Each cell that
/// it meets becomes a wall. `visit` sees a cell and its depth.
pub(super) fn search(
    grid: &mut Grid,
    queue: &mut Vec<u32>,
    moves: Moves,
    ends: (usize, Option<usize>),
    visit: impl FnMut(usize, usize),
) -> Option<usize> {
    assert!(grid.open[ends.0] == 1, "a search starts on an open cell");
    let offsets = grid.offsets();
    match moves {
        Moves::Four => spread::<4>(&mut grid.open, offsets, queue, ends, visit),
        _ => spread::<8>(&mut grid.open, offsets, queue, ends, visit),
    }
}

fn spread<const WAYS: usize>(
    open: &mut [u8],
    offsets: [isize; 8],
    queue: &mut Vec<u32>,
    (start, goal): (usize, Option<usize>),
    mut visit: impl FnMut(usize, usize),
) -> Option<usize> {
    make_room(queue, open.len());
    let (queue, mut head, mut tail, mut depth) = (&mut queue[..], 0, 1, 0);
    (queue[0], open[start]) = (start as u32, 0);
    while goal.is_none_or(|goal| open[goal] == 1) {
        if head == tail {
            return None;
        }
        let level = std::mem::replace(&mut head, tail)..tail;
        for i in level {
            let cell = queue[i] as usize;
            visit(cell, depth);
            for &offset in &offsets[..WAYS] {
                let next = cell.wrapping_add_signed(offset);
                // SAFETY: the margin keeps `next` inside, and each open cell is queued once.
                unsafe {
                    *queue.get_unchecked_mut(tail) = next as u32;
                    tail += usize::from(std::mem::take(open.get_unchecked_mut(next)));
                }
            }
        }
        depth += 1;
    }
    Some(depth)
}
