use std::fmt;

use bitvec::prelude::*;

use super::{Cost, Costs, Point, with_cells};

/// A rectangle of cells, one bit each: set is open, clear is wall. Open cells cost 1, unless the grid is made
/// [with costs](Self::with_costs). There may also be [walls between cells](Self::with_walls_between).
///
/// Each row starts on a new 64-bit word, with column 0 in the lowest bit, and bits past the last column are clear.
/// The storage only grows, so a grid that is filled again and again stops allocating.
pub struct Grid {
    rows: u32,
    cols: u32,
    cells: Vec<u64>,
    pub(super) costs: Option<Box<Costs>>,
    pub(super) lattice: Option<Box<Self>>,
}

/// A size past [`Grid::MAX_SIDE`] or [`Grid::MAX_CELLS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a grid of {rows}x{cols} is too large; the limits are 2^20 cells on a side and 2^31 in all")]
pub struct TooLarge {
    /// The rows that were asked for.
    pub rows: u64,
    /// The columns that were asked for.
    pub cols: u64,
}

impl Grid {
    /// The most cells on a side.
    pub const MAX_SIDE: u32 = 1 << 20;
    /// The most cells in all.
    pub const MAX_CELLS: u64 = 1 << 31;
    /// The storage never has fewer words, so that a small grid can be loaded as whole vectors.
    const MIN_WORDS: usize = 64;

    /// A grid of walls.
    pub fn new(rows: u32, cols: u32) -> Result<Self, TooLarge> {
        let mut grid = Self::default();
        grid.reshape(rows.into(), cols.into())?;
        Ok(grid)
    }

    /// A grid whose open cells are those that `is_open` accepts, asked in reading order.
    pub fn from_fn(rows: u32, cols: u32, mut is_open: impl FnMut(Point) -> bool) -> Result<Self, TooLarge> {
        let mut grid = Self::new(rows, cols)?;
        grid.points().for_each(|point| grid.set_open(point, is_open(point)));
        Ok(grid)
    }

    /// Refuses a size past the limits.
    #[inline]
    pub fn check_size(rows: u64, cols: u64) -> Result<(), TooLarge> {
        let fits = rows.max(cols) <= Self::MAX_SIDE.into() && rows * cols <= Self::MAX_CELLS;
        if fits { Ok(()) } else { Err(TooLarge { rows, cols }) }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// The number of cells, open or not.
    #[inline]
    pub fn area(&self) -> usize {
        self.rows as usize * self.cols as usize
    }

    /// The memory that the cells and their costs take.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.words())
            + self.lattice().map_or(0, Self::bytes)
            + self.costs().map_or(0, |costs| with_cells!(costs.cells(), cells => size_of_val(&cells[..])))
    }

    /// Every point, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Point { row, col }))
    }

    /// The number of open cells.
    #[inline(always)]
    pub fn open_cells(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Visits every open cell, in reading order.
    #[inline]
    pub fn for_each_open(&self, mut visit: impl FnMut(Point)) {
        for row in 0..self.rows {
            for (first, &(mut word)) in (0..).step_by(64).zip(self.row(row)) {
                while word != 0 {
                    visit(Point::new(row, first + word.trailing_zeros()));
                    word &= word - 1;
                }
            }
        }
    }

    /// Whether `point` is inside the grid.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        point.row < self.rows && point.col < self.cols
    }

    /// Whether `point` is open. Everything outside the grid is wall.
    #[inline]
    pub fn is_open(&self, point: Point) -> bool {
        self.contains(point) && self.cells.view_bits::<Lsb0>()[self.bit(point)]
    }

    /// Opens or walls a cell. One that was a wall costs 1.
    ///
    /// # Panics
    /// If `point` is outside the grid.
    #[inline]
    pub fn set_open(&mut self, point: Point, open: bool) {
        assert!(self.contains(point), "the point is outside the grid");
        let bit = self.bit(point);
        self.cells.view_bits_mut::<Lsb0>().set(bit, open);
        if self.costs.is_some() {
            self.update_cost(point);
        }
        if let Some(lattice) = &mut self.lattice {
            lattice.set_open(point.in_lattice(), open);
        }
    }

    /// The number of words in a row.
    #[inline]
    pub fn stride(&self) -> usize {
        self.cols.div_ceil(u64::BITS) as usize
    }

    /// The packed rows, one after another. Kernels use these: `bitvec`'s own shifts are 40 times slower.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.cells[..self.rows as usize * self.stride()]
    }

    /// One packed row.
    #[inline]
    pub fn row(&self, row: u32) -> &[u64] {
        &self.words()[row as usize * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        let words = self.rows as usize * self.stride();
        &mut self.cells[..words]
    }

    /// The first words of the storage. Those past [`Self::words`] hold anything.
    #[inline]
    pub(crate) fn first_words(&self) -> &[u64; Self::MIN_WORDS] {
        self.cells.first_chunk().expect("the storage has a least size")
    }

    /// As [`Self::first_words`], to fill in a grid of one word a row before [`Self::set_small_height`].
    #[inline]
    pub(crate) fn first_words_mut(&mut self) -> &mut [u64; Self::MIN_WORDS] {
        self.cells.first_chunk_mut().expect("the storage has a least size")
    }

    #[inline]
    pub(crate) fn set_small_height(&mut self, rows: u32) {
        assert!(self.cols <= u64::BITS && rows as usize <= Self::MIN_WORDS, "the grid is not small");
        self.rows = rows;
    }

    /// Takes a new size and returns its words, **stale**: the caller writes each one, with no bit past the last
    /// column. If the width stays the same, so do the rows that were there. Costs, and walls between cells, are dropped.
    #[inline]
    pub(crate) fn reshape(&mut self, rows: u64, cols: u64) -> Result<&mut [u64], TooLarge> {
        Self::check_size(rows, cols)?;
        (self.rows, self.cols) = (rows as u32, cols as u32);
        if let Some(costs) = &mut self.costs {
            costs.cells.clear();
        }
        if self.lattice.is_some() {
            self.drop_lattice();
        }
        let words = rows as usize * self.stride();
        if self.cells.len() < words {
            self.grow(words);
        }
        Ok(&mut self.cells[..words])
    }

    fn storage_in_use(&self) -> &[u64] {
        &self.cells[..self.words().len().max(Self::MIN_WORDS)]
    }

    #[cold]
    fn drop_lattice(&mut self) {
        self.lattice = None;
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.cells.resize(words, 0);
    }

    #[inline]
    fn bit(&self, point: Point) -> usize {
        point.row as usize * self.stride() * u64::BITS as usize + point.col as usize
    }
}

/// A copy takes only the words in use, since the storage may have grown for a far larger grid.
impl Clone for Grid {
    fn clone(&self) -> Self {
        Self { cells: self.storage_in_use().into(), costs: self.costs.clone(), lattice: self.lattice.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        (self.rows, self.cols) = (other.rows, other.cols);
        other.storage_in_use().clone_into(&mut self.cells);
        // Otherwise each grid in a long list would keep the memory of the largest that it ever held.
        self.cells.shrink_to(4 * self.cells.len());
        self.costs.clone_from(&other.costs);
        self.lattice.clone_from(&other.lattice);
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self { rows: 0, cols: 0, cells: vec![0; Self::MIN_WORDS], costs: None, lattice: None }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols, self.words(), self.costs()) == (other.rows, other.cols, other.words(), other.costs())
            && self.lattice == other.lattice
    }
}

impl Eq for Grid {}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(drawing) = self.drawing() {
            return write!(f, "\n{drawing}");
        }
        self.points().try_for_each(|point| {
            let line_break = if point.col == 0 { "\n" } else { "" };
            match (self.costs(), self.cost(point)) {
                (Some(_), cost) => write!(f, "{line_break}{} ", cost.map_or(0.0, Cost::to_f64)),
                (None, cost) => write!(f, "{line_break}{}", if cost.is_some() { '.' } else { '#' }),
            }
        })
    }
}
