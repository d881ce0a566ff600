use super::{Answer, Direction, Expected, Point};

/// The answers to a run of consecutive questions, column by column. Columns that nobody asked for stay empty.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The id of the first row.
    pub first_id: u64,
    /// The input that the questions came from.
    pub file: String,
    /// One for each row; `None` where the record is invalid.
    pub answers: Vec<Option<Answer>>,
    /// What was asked; `None` where the record is invalid.
    pub questions: Vec<Option<Question>>,
    /// Each row's name, in UTF-8.
    pub names: Lists<u8>,
    /// Each row's path.
    pub paths: Lists<Direction>,
}

/// What one row of a [`Table`] asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    /// The rows of the grid.
    pub rows: u32,
    /// The columns of the grid.
    pub cols: u32,
    /// Where the path starts.
    pub source: Point,
    /// Where it ends. Of several targets, this is the one that the path reaches, or else the first.
    pub target: Point,
    /// The distance that the input states.
    pub expected: Option<Expected>,
}

impl Table {
    /// Removes every row, and keeps the memory.
    pub fn clear(&mut self) {
        self.answers.clear();
        self.questions.clear();
        self.names.clear();
        self.paths.clear();
    }

    /// The memory that the rows take up.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.answers[..]) + size_of_val(&self.questions[..]) + self.names.bytes() + self.paths.bytes()
    }
}

/// A list of lists, in two allocations.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    /// Every list's items. Those after the last list belong to the next one.
    pub items: Vec<T>,
    ends: Vec<usize>,
}

impl<T> Lists<T> {
    /// Makes a list of the items that were added since the last one.
    #[inline]
    pub fn close(&mut self) {
        self.ends.push(self.items.len());
    }

    /// The list at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// Every list, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    /// Removes every list, and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.ends[..])
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}
