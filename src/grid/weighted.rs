//! Giving a grid its costs, and reading them.

use std::f64::consts::SQRT_2;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::costs::{CellCost, with_cells};
use super::{
    BadCosts, Cost, CostCells, CostKind, CostNumber, CostRule, Costs, Direction, Distance, DistanceType, Grid, Moves,
    Point,
};
use crate::simd::{InstructionSet, with_simd};

/// Costs are taken this many at a time, past the end of a row if need be.
const RUN: usize = 16;

impl Grid {
    /// A grid whose cells have these costs, in reading order. 0, NaN and infinity are walls.
    ///
    /// ```
    /// use mazemill::{Cost, CostRule, Grid, Moves, Point, Solver};
    ///
    /// let grid = Grid::with_costs(2, 3, CostRule::Enter, vec![1_u8, 9, 1, 1, 2, 1])?;
    /// let answer = Solver::new(Moves::Four).cheapest(&grid, Point::new(0, 0), &[Point::new(0, 2)], None);
    /// assert_eq!(answer.distance(), Some(Cost::Whole(5)));
    /// # Ok::<(), mazemill::BadCosts>(())
    /// ```
    ///
    /// # Panics
    /// If there is not a number for each cell.
    pub fn with_costs(rows: u32, cols: u32, rule: CostRule, cells: impl Into<CostCells>) -> Result<Self, BadCosts> {
        let mut grid = Self::default();
        grid.load_costs(InstructionSet::default(), [rows.into(), cols.into()], rule, &mut cells.into())?;
        Ok(grid)
    }

    /// As [`Self::with_costs`], for a grid that is filled again and again. It takes `cells`, and leaves an empty list
    /// there with the memory of the last ones. After an error, the walls are stale.
    pub(crate) fn load_costs(
        &mut self,
        set: InstructionSet,
        [rows, cols]: [u64; 2],
        rule: CostRule,
        cells: &mut CostCells,
    ) -> Result<(), BadCosts> {
        self.reshape(rows, cols)?;
        assert_eq!(cells.len(), self.area(), "a grid needs a cost for each cell");
        let [least, greatest] = with_cells!(&mut *cells, cells => self.open_cells_of(set, cells))?;
        let most = if cells.is_whole() { i64::MAX as f64 } else { 1e300 };
        if greatest * self.area() as f64 >= most {
            with_cells!(&*cells, cells => self.check_sum(cells, greatest))?;
        }
        let costs = self.costs.get_or_insert_with(|| Box::new(Costs::unit(CostKind { rule, is_whole: true })));
        std::mem::swap(&mut costs.cells, cells);
        (costs.rule, costs.least, costs.greatest) = (rule, least, greatest);
        if least >= 1.0 && greatest <= 1.0 {
            costs.cells.clear();
        }
        Ok(())
    }

    /// Says that the open cells each cost 1, in a run whose distances have the type that `kind` gives.
    pub fn set_unit_costs(&mut self, kind: CostKind) {
        match &mut self.costs {
            Some(costs) if costs.kind() == kind => costs.cells.clear(),
            other => *other = Some(Box::new(Costs::unit(kind))),
        }
    }

    /// The costs, unless every open cell costs 1.
    #[inline(always)]
    pub fn costs(&self) -> Option<&Costs> {
        self.costs.as_deref().filter(|costs| !costs.cells.is_empty())
    }

    /// What the values meant, if the grid was given costs. That holds even where every open cell costs 1.
    pub fn cost_kind(&self) -> Option<CostKind> {
        self.costs.as_deref().map(Costs::kind)
    }

    /// The type of number that holds the distances of this grid.
    pub fn distance_type(&self, moves: Moves) -> DistanceType {
        DistanceType::of(moves, self.cost_kind())
    }

    /// The cost of a cell, if it is open.
    #[inline]
    pub fn cost(&self, point: Point) -> Option<Cost> {
        self.is_open(point).then(|| match self.costs() {
            Some(costs) => with_cells!(&costs.cells, cells => cells[self.index(point)].to_cost()),
            None => Distance::from_steps(1).into(),
        })
    }

    /// The cost of the step from `from` in `direction`, if it is legal.
    #[inline]
    pub fn step_cost(&self, moves: Moves, from: Point, direction: Direction) -> Option<Cost> {
        let (left, entered) = (self.cost(from)?, self.cost(from.step(direction))?);
        let is_long = moves.is_octile() && direction.is_diagonal();
        let length = if is_long { SQRT_2 } else { 1.0 };
        moves.allow(self, from, direction).then(|| match self.costs().map(Costs::rule) {
            None => Distance { unit: u32::from(!is_long), diagonal: u32::from(is_long) }.into(),
            Some(CostRule::Enter) if !moves.is_octile() => entered,
            Some(CostRule::Enter) => Cost::Real(entered.to_f64() * length),
            Some(CostRule::Mean) => Cost::Real((left.to_f64() + entered.to_f64()) / 2.0 * length),
        })
    }

    /// No open cell costs less than this.
    #[inline(always)]
    pub(crate) fn least_cost(&self) -> f64 {
        self.costs().map_or(1.0, |costs| costs.least)
    }

    /// No cell costs more than this.
    #[inline(always)]
    pub(crate) fn greatest_cost(&self) -> f64 {
        self.costs().map_or(1.0, |costs| costs.greatest)
    }

    /// The place of a cell in reading order.
    #[inline(always)]
    pub(crate) fn index(&self, point: Point) -> usize {
        point.row as usize * self.cols() as usize + point.col as usize
    }

    /// Gives a cell the cost that goes with its bit: 0 if it has become a wall, and 1 if it has been opened.
    #[cold]
    pub(super) fn update_cost(&mut self, point: Point) {
        let (index, is_open) = (self.index(point), self.is_open(point));
        let Some(costs) = self.costs.as_deref_mut().filter(|costs| !costs.cells.is_empty()) else { return };
        with_cells!(&mut costs.cells, cells => if is_open != (cells[index].to_f64() > 0.0) {
            cells[index] = CellCost::plain(is_open);
        });
        if is_open {
            (costs.least, costs.greatest) = (costs.least.min(1.0), costs.greatest.max(1.0));
        }
    }

    /// The costs of `part`, which is the cells from `corner` on, with walls where it has them.
    pub(super) fn costs_of_part(&self, part: &Self, corner: Point) -> Option<Box<Costs>> {
        self.costs_at(part, |at| Point::new(corner.row + at.row, corner.col + at.col))
    }

    /// This grid, where each open cell costs what the cell of `other` at its `place` does. That cell must be open.
    pub(crate) fn with_costs_from(mut self, other: &Self, place: impl Fn(Point) -> Point) -> Self {
        self.costs = other.costs_at(&self, place);
        self
    }

    fn costs_at(&self, part: &Self, place: impl Fn(Point) -> Point) -> Option<Box<Costs>> {
        let Some(costs) = self.costs() else { return self.costs.clone() };
        let index = |at: Point| self.index(place(at));
        let cells = with_cells!(&costs.cells, cells => {
            Vec::from_iter(part.points().map(|at| if part.is_open(at) { cells[index(at)] } else { CellCost::plain(false) })).into()
        });
        Some(Box::new(Costs { cells, ..*costs }))
    }

    /// Opens the cells that have a cost, makes the other costs 0, and returns the least and the greatest.
    fn open_cells_of<C: CellCost>(&mut self, set: InstructionSet, cells: &mut Vec<C>) -> Result<[f64; 2], BadCosts> {
        let (area, cols, stride) = (cells.len(), self.cols() as usize, self.stride());
        cells.extend([C::default(); 64]);
        let words = self.words_mut();
        let range = with_simd!(set, simd => {
            let range = C::clean(&mut cells[..area.next_multiple_of(RUN)]);
            match cols {
                0 => {}
                1..=RUN => pack_open::<_, _, 1>(simd, cells, cols, words, 1),
                17..=32 => pack_open::<_, _, 2>(simd, cells, cols, words, 1),
                _ => pack_open::<_, _, 4>(simd, cells, cols, words, stride),
            }
            range
        });
        cells.truncate(area);
        range.map_err(|index| BadCosts::Negative { at: self.point_at(index), cost: cells[index].to_f64() })
    }

    /// A shortest path enters no cell twice, so it is enough that all the costs together fit.
    #[cold]
    fn check_sum<C: CellCost>(&self, cells: &[C], greatest: f64) -> Result<(), BadCosts> {
        let fits = match cells[0].to_cost() {
            Cost::Whole(_) => cells.iter().map(|cost| u128::from(cost.to_u64())).sum::<u128>() <= i64::MAX as u128,
            _ => cells.iter().map(|cost| cost.to_f64()).sum::<f64>() <= 1e300,
        };
        let place = || self.point_at(cells.iter().position(|cost| cost.to_f64() == greatest).unwrap_or(0));
        if fits { Ok(()) } else { Err(BadCosts::Overflow { greatest: place() }) }
    }

    fn point_at(&self, index: usize) -> Point {
        Point::new((index / self.cols() as usize) as u32, (index % self.cols() as usize) as u32)
    }
}

/// Sets the bit of each cell that has a cost. So many `RUNS` cover a word of a row.
#[inline(always)]
fn pack_open<S: Simd, C: CellCost, const RUNS: usize>(
    simd: S,
    cells: &[C],
    cols: usize,
    words: &mut [u64],
    stride: usize,
) {
    let last_cells = u64::MAX >> (cols.wrapping_neg() % 64);
    for (row, words) in words.chunks_exact_mut(stride).enumerate() {
        for (index, word) in words.iter_mut().enumerate() {
            let mut bits = 0;
            for (number, run) in cells[row * cols + 64 * index..][..RUNS * RUN].as_chunks::<RUN>().0.iter().enumerate()
            {
                let mut is_open = [0; RUN];
                is_open.iter_mut().zip(run).for_each(|(is_open, &cost)| *is_open = u8::from(cost != C::default()));
                bits |= u8x16::load_array(simd, is_open).simd_ne(0).to_bitmask() << (RUN * number);
            }
            *word = bits & if index + 1 == stride { last_cells } else { !0 };
        }
    }
}

impl Costs {
    fn unit(CostKind { rule, is_whole }: CostKind) -> Self {
        let cells = if is_whole { CostCells::U8(Vec::new()) } else { CostCells::F64(Vec::new()) };
        Self { rule, cells, least: 1.0, greatest: 1.0 }
    }
}
