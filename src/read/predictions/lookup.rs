//! One thread's view of the store: the predictions for a stretch of ids, in order.

use std::ops::Range;

use super::entry::Unpacker;
use super::store::{Item, Store};
use crate::error::Error;
use crate::grid::MapFrame;
use crate::score::Prediction;

#[derive(Default)]
pub(crate) struct Lookup {
    /// The ids whose predictions are all in `items`.
    ids: Range<u64>,
    items: Vec<Item>,
    bytes: Vec<u8>,
    unpacker: Unpacker,
}

impl Lookup {
    /// Where the predictions for maze `id` are, for [`Self::get`]. This is quickest when ids ascend.
    pub fn find(&mut self, store: &Store, id: u64) -> Result<Range<usize>, Error> {
        if !self.ids.contains(&id) {
            self.ids = store.load(id, &mut self.bytes, &mut self.items)?;
        }
        let start = self.items.partition_point(|item| item.id < id);
        Ok(start..start + self.items[start..].iter().take_while(|item| item.id == id).count())
    }

    /// With a `frame`, a path is positions in it.
    #[inline]
    pub fn get(&mut self, index: usize, frame: Option<&MapFrame>) -> (&Item, Prediction<'_>) {
        let item = &self.items[index];
        (item, self.unpacker.unpack(item.form, &self.bytes[item.content.clone()], frame))
    }
}
