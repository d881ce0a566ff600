//! Hand-tuned searches.

pub mod buckets;
mod dissection;
pub mod field;
pub mod labels;
pub mod queue;

use crate::grid::Grid;

/// What one thread reuses from search to search.
#[derive(Default)]
pub struct Buffers {
    grid: Grid,
    queue: Vec<u32>,
    costs: Vec<u32>,
    levels: Vec<u8>,
}

/// Fresh zeros cost nothing until they are touched, and most of a queue never is.
fn make_room(queue: &mut Vec<u32>, len: usize) {
    if queue.len() < len {
        *queue = vec![0; len];
    }
}
