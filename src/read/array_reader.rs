//! Grids from matrices of numbers that are already in memory.

use std::mem;

use super::ReadOptions;
use super::mazes::NumberGrids;
use super::pack::Draft;
use super::side_bits::SideBits;
use super::table::Element;
use crate::error::{Cause, Error};
use crate::grid::{BadCosts, CostKind, Grid, Point};
use crate::simd::InstructionSet;

/// Packs matrices of numbers into grids, as those of a `.npy` file are packed: 1 is open and 0 is wall, unless the
/// options name other values or take them for costs. It owns its buffers, so keep one for each thread.
///
/// ```
/// use mazemill::Grid;
/// use mazemill::read::{ArrayReader, ReadOptions};
///
/// let (mut reader, mut grid) = (ArrayReader::new("|u1", &ReadOptions::default())?, Grid::default());
/// assert!(reader.read(&[1, 1, 0, 0, 1, 1], [2, 3], &mut grid).is_ok());
/// assert_eq!(grid.open_cells(), 4);
/// assert_eq!(reader.read(&[1, 7], [1, 2], &mut grid).unwrap_err().0.col, 1);
/// # Ok::<(), mazemill::Error>(())
/// ```
pub struct ArrayReader {
    cells: NumberGrids,
    item_bytes: usize,
    costs: Option<CostKind>,
    side_bits: Option<SideBits>,
    set: InstructionSet,
    draft: Draft,
}

impl ArrayReader {
    /// A reader of bools, integers or floats, whose type is written as numpy writes it: `|b1`, `<i8` or `>f4`.
    pub fn new(dtype: &str, options: &ReadOptions) -> Result<Self, Error> {
        let element = dtype.parse().ok().and_then(|name| Element::of(&name));
        let element =
            element.ok_or_else(|| Error::usage(format!("{dtype} is not a type of bool, integer or float")))?;
        let options = &options.for_cells()?;
        let cells = NumberGrids::new(element, options);
        let costs = options.costs.map(|rule| CostKind { rule, is_whole: element.is_whole() });
        Ok(Self {
            cells,
            item_bytes: element.bytes,
            costs,
            side_bits: options.side_bits,
            set: options.instruction_set,
            draft: Draft::default(),
        })
    }

    /// What the numbers mean, if they are [costs](ReadOptions::costs).
    pub fn cost_kind(&self) -> Option<CostKind> {
        self.costs.filter(|_| self.side_bits.is_none())
    }

    /// Fills `grid` from the first rows × columns numbers of `items`, in reading order. Fails with the first cell that
    /// cannot be read, and why.
    ///
    /// # Panics
    /// If `items` is shorter than the matrix.
    #[inline]
    pub fn read(&mut self, items: &[u8], size: [usize; 2], grid: &mut Grid) -> Result<(), (Point, Cause)> {
        self.pack(items, size, grid).or_else(|cause| self.read_again(items, size, grid, cause))?;
        self.side_bits.map_or(Ok(()), |bits| bits.decode_costs(grid))
    }

    #[inline]
    fn pack(&mut self, items: &[u8], [rows, cols]: [usize; 2], grid: &mut Grid) -> Result<(), Cause> {
        Grid::check_size(rows as u64, cols as u64)?;
        assert!(items.len() >= rows * cols * self.item_bytes, "the matrix is shorter than its size");
        self.draft.clear();
        if let Some(kind) = self.costs {
            self.draft.costs.start(kind);
        }
        mem::swap(grid, &mut self.draft.record.maze.grid);
        let packed = self.cells.read(items, (rows as u64, cols as u64), cols, &mut self.draft);
        mem::swap(grid, &mut self.draft.record.maze.grid);
        packed.and_then(|()| self.costs.map_or(Ok(()), |kind| self.draft.costs.finish(self.set, kind, grid)))
    }

    #[cold]
    fn read_again(
        &mut self,
        items: &[u8],
        [rows, cols]: [usize; 2],
        grid: &mut Grid,
        cause: Cause,
    ) -> Result<(), (Point, Cause)> {
        match cause {
            Cause::TooLarge(_) | Cause::NoCells => return Err((Point::default(), cause)),
            Cause::BadCosts(BadCosts::Negative { at, .. } | BadCosts::Overflow { greatest: at }) => {
                return Err((at, cause));
            }
            _ => {}
        }
        let items = &items[..rows * cols * self.item_bytes];
        let index =
            items.chunks_exact(self.item_bytes).position(|item| self.pack(item, [1, 1], grid).is_err()).unwrap_or(0);
        Err((Point::new((index / cols) as u32, (index % cols) as u32), cause))
    }
}
