//! What every text format of mazes has in common.

use super::fault::Fault;
use super::pack::Draft;

/// A way of writing many mazes, one after another.
pub(super) trait Format: Send + Sync {
    /// How many bytes at the start of the input come before any record.
    fn prologue(&self) -> usize {
        0
    }

    /// How many records the input says that it has.
    fn stated_count(&self) -> Option<u64> {
        None
    }

    /// A place at or after `from` where one record has ended and the next has not begun, if `bytes` shows one.
    /// `bytes` starts at such a place.
    fn cut(&self, _bytes: &[u8], _from: usize) -> Option<usize> {
        None
    }

    /// Where the next record starts, past whatever lies between records at `at`.
    fn skip_gap(&self, _bytes: &[u8], at: usize) -> usize {
        at
    }

    /// Reads the record at `at` into `draft`, and moves past it even if it is wrong.
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault>;

    /// Whether cells are numbers, so that someone may have meant 0 to be open.
    fn is_numeric(&self) -> bool {
        false
    }

    /// Whether cells are characters that someone has laid out to be looked at.
    fn is_of_characters(&self) -> bool {
        false
    }

    /// Whether the values are integers, if they are taken for costs.
    fn has_whole_costs(&self) -> bool {
        true
    }
}
