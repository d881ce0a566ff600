//! The cost of each cell of a grid.

use super::{Cost, CostKind, CostNumber, CostRule, Point, TooLarge};

/// A number for each cell, in reading order. 0, NaN and infinity are walls.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum CostCells {
    U8(Vec<u8>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// Runs the expression on the vector inside [`CostCells`], whatever its type.
macro_rules! with_cells {
    ($all:expr, $cells:ident => $body:expr) => {
        match $all {
            $crate::grid::CostCells::U8($cells) => $body,
            $crate::grid::CostCells::U32($cells) => $body,
            $crate::grid::CostCells::U64($cells) => $body,
            $crate::grid::CostCells::F32($cells) => $body,
            $crate::grid::CostCells::F64($cells) => $body,
        }
    };
}
pub(crate) use with_cells;

impl CostCells {
    /// Whether the type is an integer.
    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::F32(_) | Self::F64(_))
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        with_cells!(self, cells => cells.len())
    }

    /// Whether there are no cells.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes every cell, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        with_cells!(self, cells => cells.clear());
    }
}

impl Default for CostCells {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

/// A type of number that [`CostCells`] hold.
pub(crate) trait CellCost: CostNumber {
    /// 1 for an open cell, and 0 for a wall.
    fn plain(is_open: bool) -> Self {
        u8::from(is_open).into()
    }

    fn to_cost(self) -> Cost;

    /// Makes NaN and infinity 0, and returns the least cost above 0 and the greatest. If a cost is negative, it returns
    /// its place instead.
    fn clean(cells: &mut [Self]) -> Result<[f64; 2], usize>;
}

macro_rules! cell_costs {
    ($($number:ty: $cells:ident, $cost:ident, $bits:ty;)+) => {$(
        impl CellCost for $number {
            #[inline(always)]
            fn to_cost(self) -> Cost {
                Cost::$cost(self.into())
            }

            #[inline(always)]
            fn clean(cells: &mut [Self]) -> Result<[f64; 2], usize> {
                let is_negative = |cost: &Self| (*cost < Self::default()) & (*cost >= Self::MIN);
                if cells.iter().fold(false, |any, cost| any | is_negative(cost)) {
                    return Err(cells.iter().take_while(|cost| !is_negative(cost)).count());
                }
                // Floats that are not negative order as their bits do. Less 1, a wall wraps round to the greatest.
                let (mut below_least, mut greatest) = (<$bits>::MAX, 0);
                for bits in bytemuck::cast_slice_mut::<_, $bits>(cells) {
                    *bits = if *bits <= bytemuck::cast(Self::MAX) { *bits } else { 0 };
                    (below_least, greatest) = (below_least.min(bits.wrapping_sub(1)), greatest.max(*bits));
                }
                let range = [below_least.wrapping_add(1), greatest];
                Ok(range.map(|bits| if greatest == 0 { 1.0 } else { bytemuck::cast::<_, Self>(bits).to_f64() }))
            }
        }

        impl From<Vec<$number>> for CostCells {
            fn from(cells: Vec<$number>) -> Self {
                Self::$cells(cells)
            }
        }
    )+};
}
cell_costs! {
    u8: U8, Whole, u8;
    u32: U32, Whole, u32;
    u64: U64, Whole, u64;
    f32: F32, Real, u32;
    f64: F64, Real, u64;
}

/// Why some numbers cannot be the costs of a grid.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BadCosts {
    /// The grid is past a limit.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// A cost is below 0.
    #[error("the cell {at} has the negative cost {cost}")]
    #[expect(missing_docs, reason = "the names say it all")]
    Negative { at: Point, cost: f64 },
    /// A path might cost more than a distance can hold: 2^63 for whole costs, and 1e300 for others.
    #[error("the costs add up to more than a distance can hold, and the greatest is at {greatest}")]
    #[expect(missing_docs, reason = "the name says it all")]
    Overflow { greatest: Point },
}

/// The costs of a grid's cells. A wall has 0, and no sum along a path can overflow.
#[derive(Clone, Debug)]
pub struct Costs {
    pub(super) rule: CostRule,
    /// Empty where every open cell costs 1.
    pub(super) cells: CostCells,
    /// No open cell costs less than this.
    pub(crate) least: f64,
    /// No cell costs more than this.
    pub(crate) greatest: f64,
}

impl Costs {
    /// What a step costs.
    #[inline]
    pub fn rule(&self) -> CostRule {
        self.rule
    }

    /// The number for each cell, in reading order, with 0 for a wall.
    #[inline]
    pub fn cells(&self) -> &CostCells {
        &self.cells
    }

    /// The rule, and whether the cells are integers.
    pub fn kind(&self) -> CostKind {
        CostKind { rule: self.rule, is_whole: self.cells.is_whole() }
    }
}

impl PartialEq for Costs {
    fn eq(&self, other: &Self) -> bool {
        let cost = |costs: &Self, index: usize| with_cells!(&costs.cells, cells => cells[index].to_cost());
        (self.kind(), self.cells.len()) == (other.kind(), other.cells.len())
            && (0..self.cells.len()).all(|index| cost(self, index) == cost(other, index))
    }
}
