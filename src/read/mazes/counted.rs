//! Comparing the count of mazes that a text states with the mazes that it has.

use std::io;
use std::sync::Arc;

use crate::read::fault::unusable;
use crate::read::format::Format;
use crate::read::pack::Draft;
use crate::read::source::{JobSize, Piece, Source};

/// Counts the mazes of each piece as it is handed out, so that the last shard of a file compares too.
pub(super) struct Counted<S> {
    text: S,
    stated: u64,
    found: u64,
}

impl<S> Counted<S> {
    pub fn new(text: S, stated: u64) -> Self {
        Self { text, stated, found: 0 }
    }
}

impl<S: Source<Arc<dyn Format>>> Source<Arc<dyn Format>> for Counted<S> {
    fn next(&mut self, size: JobSize) -> io::Result<Option<Piece<Arc<dyn Format>>>> {
        let Self { stated, found, .. } = *self;
        let Some(piece) = self.text.next(size)? else {
            let wrong = format!("the count of mazes at the top is {stated}, but there are {found}; is the file whole?");
            return if found == stated { Ok(None) } else { Err(unusable(wrong)) };
        };
        let (format, bytes, mut draft) = (&piece.content, piece.text.bytes(), Draft::default());
        let mut at = format.skip_gap(bytes, 0);
        while at < bytes.len() {
            draft.clear();
            draft.costs.clear();
            // An invalid maze counts too, and its job reports it.
            let _ = format.read(bytes, &mut at, &mut draft);
            (self.found, at) = (self.found + 1, format.skip_gap(bytes, at));
        }
        Ok(Some(piece))
    }

    fn extent(&self) -> Option<u64> {
        self.text.extent()
    }
}
