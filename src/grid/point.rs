use std::fmt;

use super::Direction;

/// A cell's place, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Cells below the top row.
    pub row: u32,
    /// Cells right of the first column.
    pub col: u32,
}

impl Point {
    /// The cell at `row`, `col`.
    #[inline]
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// The next cell in `direction`. A step off the top or the left wraps to a point that no grid contains.
    #[inline]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        let (down, right) = direction.offset();
        Self { row: self.row.wrapping_add_signed(down), col: self.col.wrapping_add_signed(right) }
    }

    /// Every cell of the path that starts here, both ends included.
    pub fn follow(self, path: &[Direction]) -> impl Iterator<Item = Self> {
        let later = path.iter().scan(self, |at, &direction| {
            *at = at.step(direction);
            Some(*at)
        });
        std::iter::once(self).chain(later)
    }

    /// The steps that `choose` takes from here, until it takes none.
    #[inline]
    pub(crate) fn walk(mut self, choose: impl Fn(Self) -> Option<Direction>) -> impl Iterator<Item = Direction> {
        std::iter::from_fn(move || choose(self).inspect(|&step| self = self.step(step)))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}
