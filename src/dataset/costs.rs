//! The type of number in which a dataset stores its costs.

use crate::grid::{CostCells, CostKind, CostNumber, CostRule, Grid, with_cells};

/// The costs of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StoredCosts {
    pub rule: CostRule,
    pub number: CostType,
}

impl StoredCosts {
    pub fn kind(self) -> CostKind {
        CostKind { rule: self.rule, is_whole: self.number <= CostType::Int64 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CostType {
    /// A byte from 0 to 9, which text can hold in one character.
    #[default]
    Digit,
    Byte,
    Int64,
    Float32,
    Float64,
}

impl CostType {
    /// The narrowest type that holds the costs of `grid`. Floats stay floats, since that decides the type of a distance.
    pub fn of(grid: &Grid) -> Self {
        match grid.costs().map(|costs| (costs.cells(), costs.greatest)) {
            None if grid.cost_kind().is_some_and(|kind| !kind.is_whole) => Self::Float32,
            None => Self::Digit,
            Some((CostCells::F32(_), _)) => Self::Float32,
            Some((CostCells::F64(_), _)) => Self::Float64,
            Some((_, ..=9.0)) => Self::Digit,
            Some((_, ..=255.0)) => Self::Byte,
            Some(_) => Self::Int64,
        }
    }

    /// The narrowest type that holds the values of both.
    pub fn with(self, other: Self) -> Self {
        match [self.min(other), self.max(other)] {
            [Self::Int64, Self::Float32] => Self::Float64,
            [_, wider] => wider,
        }
    }
}

/// Appends the costs of `grid` in the top left of a frame of walls, which are 0, and returns the frame.
pub(crate) fn push_costs<'a, T: CostNumber>(grid: &Grid, [rows, cols]: [u32; 2], out: &'a mut Vec<T>) -> &'a mut [T] {
    let (start, pitch) = (out.len(), cols as usize);
    out.resize(start + rows as usize * pitch, 0.into());
    let frame = &mut out[start..];
    match grid.costs() {
        None => grid.for_each_open(|at| frame[at.row as usize * pitch + at.col as usize] = 1.into()),
        Some(costs) => with_cells!(costs.cells(), cells => {
            for (stored, row) in frame.chunks_exact_mut(pitch).zip(cells.chunks_exact(grid.cols() as usize)) {
                stored.iter_mut().zip(row).for_each(|(stored, &cost)| *stored = T::from_cell(cost));
            }
        }),
    }
    frame
}
