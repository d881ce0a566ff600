//! Dial's bucket queue, with no branch for each neighbour. A step costs the cell that it enters, so the first cost that
//! a cell is offered is final.

use super::{Buffers, make_room};
use crate::grid::{Grid, Moves};

/// A ring with more buckets than the dearest step, which costs 9.
const BUCKETS: usize = 16;

/// The least cost from `S` to `T` in the grid of digits `text`.
pub fn cost(Buffers { grid, queue, .. }: &mut Buffers, text: &[u8], moves: Moves) -> Option<usize> {
    grid.load_costs(text);
    make_room(queue, BUCKETS * grid.open.len());
    if moves == Moves::Four { search::<4>(grid, queue) } else { search::<8>(grid, queue) }
}

fn search<const WAYS: usize>(grid: &mut Grid, queue: &mut [u32]) -> Option<usize> {
    let (offsets, room, costs) = (grid.offsets(), grid.open.len(), &mut grid.open[..]);
    let mut tails: [usize; BUCKETS] = std::array::from_fn(|bucket| bucket * room);
    (queue[0], tails[0], costs[grid.source]) = (grid.source as u32, 1, 0);
    let (mut here, mut last_busy) = (0, 0);
    while here < last_busy + BUCKETS {
        let bucket = here % BUCKETS;
        for i in bucket * room..tails[bucket] {
            let cell = queue[i] as usize;
            if cell == grid.target {
                return Some(here);
            }
            for &offset in &offsets[..WAYS] {
                let next = cell.wrapping_add_signed(offset);
                // SAFETY: the margin keeps `next` inside, and a bucket has room for every cell.
                unsafe {
                    let cost = usize::from(std::mem::take(costs.get_unchecked_mut(next)));
                    let tail = &mut tails[(here + cost) % BUCKETS];
                    *queue.get_unchecked_mut(*tail) = next as u32;
                    *tail += usize::from(cost != 0);
                }
            }
            last_busy = here;
        }
        (tails[bucket], here) = (bucket * room, here + 1);
    }
    None
}
