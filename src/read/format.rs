use super::json::Json;
use super::movingai::MovingAiMap;
use super::text::Text;
use super::{Fault, ReadOptions};
use crate::grid::{Point, Record};

/// A way of writing many mazes, one after another.
pub(super) trait Format: Send + Sync {
    /// A place at or after `from` where one record has ended and the next has not begun, if `bytes` shows one.
    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize>;

    /// Where the next record starts, past whatever lies between records at `at`.
    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize;

    /// Reads the record at `at` into `draft`, and moves past it even if it is wrong.
    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault>;
}

/// A record as its file gives it, before its endpoints are settled.
#[derive(Default)]
pub(super) struct Draft {
    pub record: Record,
    pub sources: Vec<Point>,
}

impl Draft {
    #[inline]
    pub fn clear(&mut self) {
        self.sources.clear();
        self.record.maze.targets.clear();
        self.record.name.clear();
        self.record.expected = None;
    }
}

/// Tells the format from the first bytes of an input.
pub(super) fn detect(head: &[u8], options: &ReadOptions) -> Box<dyn Format> {
    if let Some(map) = MovingAiMap::new(head, options) {
        return Box::new(map);
    }
    match head.trim_ascii_start().first() {
        Some(b'[' | b'{') => Box::new(Json::new(head)),
        _ => Box::new(Text::new(options)),
    }
}
