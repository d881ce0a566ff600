use arrow_array::{ArrayRef, PrimitiveArray};
use arrow_buffer::Buffer;

use super::Number;

/// Lends vectors to tables, and takes them back once those are dropped. Planes are so large that the allocator would
/// hand each back to the system, and then take a page fault for every page of the next.
#[derive(Default)]
pub(crate) struct Recycler(Vec<Buffer>);

impl Recycler {
    /// Forgets whatever a table still holds. Call it between batches, since the caller of a run may keep every table.
    pub fn forget_kept(&mut self) {
        self.0.retain(|buffer| buffer.strong_count() == 1);
    }

    /// An empty vector, with the memory of an earlier one if any is free.
    pub fn vec<T: Number>(&mut self) -> Vec<T> {
        for index in 0..self.0.len() {
            match self.0.remove(index).into_vec() {
                Ok(mut free) => {
                    free.clear();
                    return free;
                }
                Err(other) => self.0.insert(index, other),
            }
        }
        Vec::new()
    }

    /// Lends `values`, which must have come from [`Self::vec`].
    pub fn lend<T: Number>(&mut self, values: Vec<T>) -> Buffer {
        let buffer = Buffer::from_vec(values);
        self.0.push(buffer.clone());
        buffer
    }

    /// Lends `values` as an array.
    pub fn numbers<T: Number>(&mut self, values: Vec<T>) -> ArrayRef {
        std::sync::Arc::new(PrimitiveArray::<T::Arrow>::new(self.lend(values).into(), None))
    }
}
