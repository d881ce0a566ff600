//! The cost from one cell of a map to every other.

use super::{Buffers, make_room, queue};
use crate::grid::{DIAGONAL, Grid, Moves, STRAIGHT};

/// The cost of a cell with no path. Read as a signed number, it is -1.
pub const FAR: u32 = u32::MAX;

/// For each cell, a bit for each way that may be taken from it.
pub fn exits(map: &Grid, moves: Moves) -> Vec<u8> {
    let of = |cell: usize| map.steps(cell, moves).map(|(next, _)| 1 << map.way(cell, next)).sum();
    (0..map.open.len()).map(|cell| if map.open[cell] == 1 { of(cell) } else { 0 }).collect()
}

/// Every cell's cost from `source`.
pub fn costs<'a>(buffers: &'a mut Buffers, map: &Grid, exits: &[u8], source: usize, moves: Moves) -> &'a [u32] {
    let Buffers { grid, queue, costs, .. } = buffers;
    costs.clear();
    costs.resize(map.open.len(), FAR);
    if moves == Moves::Octile {
        spread_octile(map, exits, source, queue, costs);
    } else {
        grid.open.clone_from(&map.open);
        grid.stride = map.stride;
        queue::search(grid, queue, moves, (source, None), |cell, depth| costs[cell] = depth as u32);
    }
    costs
}

/// Dijkstra's algorithm needs no heap here: a first-in first-out queue for each of the two step costs keeps its order.
fn spread_octile(map: &Grid, exits: &[u8], source: usize, queue: &mut Vec<u32>, costs: &mut [u32]) {
    let (offsets, room) = (map.offsets(), 4 * map.open.len());
    make_room(queue, 2 * room);
    let (mut heads, mut tails) = ([0, room], [1, room]);
    (queue[0], costs[source]) = (source as u32, 0);
    while heads != tails {
        let front = |side: usize| if heads[side] < tails[side] { costs[queue[heads[side]] as usize] } else { FAR };
        let side = usize::from(front(1) < front(0));
        let cell = queue[heads[side]] as usize;
        heads[side] += 1;
        for (way, &offset) in offsets.iter().enumerate() {
            let (next, cost) = (cell.wrapping_add_signed(offset), costs[cell] + [STRAIGHT, DIAGONAL][way / 4] as u32);
            if (exits[cell] >> way & 1 == 1) & (cost < costs[next]) {
                (costs[next], queue[tails[way / 4]]) = (cost, next as u32);
                tails[way / 4] += 1;
            }
        }
    }
}
