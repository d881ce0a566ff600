/// A list of lists, in two allocations.
#[derive(Clone, Debug, PartialEq, Eq)]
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

    /// Adds the lists of `more` after these.
    pub fn append(&mut self, mut more: Self) {
        if self.ends.is_empty() && self.items.is_empty() {
            return *self = more;
        }
        self.ends.extend(more.ends.iter().map(|end| end + self.items.len()));
        self.items.append(&mut more.items);
    }

    /// Removes every list, and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.ends[..])
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}
