//! Dividing a map whose cells have whole costs, under 4 or 8 moves.
//!
//! The sum of a path's cells, with both ends, is the same in each direction, and either rule's cost follows from it.
//! A table holds twice that sum less its hub's cost, so two rows add up to twice the sum through the hub.

use crate::grid::{Cost, CostRule, Grid, Moves, Point, Query};

/// The costs of a grid that can be divided.
#[derive(Clone, Copy)]
pub struct CellCosts<'a> {
    grid: &'a Grid,
    rule: CostRule,
}

impl<'a> CellCosts<'a> {
    /// Twice this fits 32 bits, and the sum of any two paths fits a lane of 64.
    const GREATEST: f64 = (1 << 28) as f64;

    pub fn of(grid: &'a Grid, moves: Moves) -> Option<Self> {
        let costs = grid.costs().filter(|costs| costs.cells().is_whole() && !moves.is_octile())?;
        (grid.greatest_cost() <= Self::GREATEST).then_some(Self { grid, rule: costs.rule() })
    }

    /// The cost of a cell, or 0 for a wall.
    #[inline]
    pub(super) fn at(self, cell: Point) -> u32 {
        self.grid.cost(cell).and_then(Cost::whole).unwrap_or(0) as u32
    }

    /// The most that a path of so many steps adds up to in a table.
    pub(super) fn most_for(self, steps: usize) -> usize {
        (2 * self.grid.greatest_cost() as usize).saturating_mul(steps + 1)
    }

    /// The cost of a query whose rows add up to `doubled`.
    #[inline]
    pub(super) fn of_query(self, Query { source, target }: Query, doubled: u64) -> Cost {
        match self.rule {
            CostRule::Enter => Cost::Whole(doubled / 2 - u64::from(self.at(source))),
            CostRule::Mean => Cost::Real((doubled - u64::from(self.at(source) + self.at(target))) as f64 / 2.0),
        }
    }
}
