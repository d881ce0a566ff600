use std::hint::select_unpredictable;

use super::{Cost, Direction, Distance, DistanceType, Grid, Length, Moves, Point, Preference};

/// Every cell's distance to the nearest target.
///
/// [`Self::cost`] and [`Self::write`] read any field. The methods that count steps are for grids without costs.
#[derive(Clone, Debug, Default)]
pub struct Field {
    rows: u32,
    cols: u32,
    /// May be longer than the grid, so that it is not cleared between uses.
    pub(crate) steps: Vec<u32>,
    /// How many of each cell's steps cost √2. Empty unless moves are octile.
    pub(crate) diagonals: Vec<u32>,
    /// In place of those where cells have costs: whole sums or the bits of floats, with `u64::MAX` for no path.
    pub(crate) sums: Vec<u64>,
    are_sums_whole: bool,
    /// Whether the sums are the costs of coming from the targets, and not of going to them.
    pub(crate) is_outward: bool,
}

impl Field {
    /// The entry of [`Self::steps`] for a wall, or a cell with no path. As an `i32` it is -1.
    pub const NONE: u32 = u32::MAX;

    /// The distance from `point`, if it has a path.
    ///
    /// # Panics
    /// If the grid has costs.
    #[inline(always)]
    pub fn get(&self, point: Point) -> Option<Distance> {
        let index = self.contains(point).then(|| self.index(point))?;
        let (steps, diagonal) = (self.steps[index], self.diagonals.get(index).copied().unwrap_or(0));
        (steps != Self::NONE).then(|| Distance { unit: steps - diagonal, diagonal })
    }

    /// The cost of a shortest path from `point`, if it has one.
    #[inline(always)]
    pub fn cost(&self, point: Point) -> Option<Cost> {
        if self.sums.is_empty() {
            return self.get(point).map(Cost::Steps);
        }
        self.to_cost(self.sums[self.contains(point).then(|| self.index(point))?])
    }

    /// The number of steps on each cell's shortest path, in reading order.
    ///
    /// # Panics
    /// If the grid has costs.
    #[inline]
    pub fn steps(&self) -> &[u32] {
        &self.steps[..self.area()]
    }

    /// The length of each cell's shortest path under octile moves, or -1, in reading order.
    ///
    /// # Panics
    /// If the grid has costs.
    pub fn octile_lengths(&self) -> impl Iterator<Item = f64> {
        self.steps().iter().zip(&self.diagonals).map(|(&steps, &diagonal)| {
            let length = Distance { unit: steps.wrapping_sub(diagonal), diagonal }.to_f64();
            select_unpredictable(steps == Self::NONE, -1.0, length)
        })
    }

    /// Writes each cell's distance in reading order, with [`Length::NONE`] where it has none or one past `limit`.
    /// Returns whether they all fit `T`, which must be a float unless the distances are whole.
    #[must_use]
    pub fn write<T: Length>(&self, limit: f64, out: &mut [T]) -> bool {
        let mut most = 0;
        let real = |length: f64| if length <= limit { T::from_f64(length) } else { T::NONE };
        if !self.sums.is_empty() && self.are_sums_whole {
            let limit = (limit as u64).min(i64::MAX as u64);
            for (cell, &sum) in out.iter_mut().zip(&self.sums) {
                let is_kept = sum <= limit;
                *cell = select_unpredictable(is_kept, T::from_whole(sum), T::NONE);
                most = most.max(select_unpredictable(is_kept, sum, 0));
            }
        } else if !self.sums.is_empty() {
            // The bits that stand for no path are a NaN, which is within no limit.
            out.iter_mut().zip(&self.sums).for_each(|(cell, &sum)| *cell = real(f64::from_bits(sum)));
            return size_of::<T>() == size_of::<f64>() || out.iter().all(|cell| cell.to_f64().is_finite());
        } else if !self.diagonals.is_empty() {
            out.iter_mut().zip(self.octile_lengths()).for_each(|(cell, length)| *cell = real(length));
        } else {
            let (limit, mut most_steps) = (limit as u32, 0);
            for (cell, &steps) in out.iter_mut().zip(self.steps()) {
                let steps = if steps > limit { Self::NONE } else { steps };
                (*cell, most_steps) = (T::from_steps(steps), steps.cast_signed().max(most_steps));
            }
            most = most_steps as u64;
        }
        T::holds(most)
    }

    /// Whether `direction` from `from` begins a shortest path. `grid` and `moves` are those that gave this field.
    #[inline]
    pub fn leads_closer(&self, grid: &Grid, moves: Moves, from: Point, direction: Direction) -> bool {
        if !self.sums.is_empty() {
            return self.closer_steps(grid, moves, from).any(|step| step == direction);
        }
        let diagonal = u32::from(moves.is_octile() && direction.is_diagonal());
        let cost = Distance { unit: 1 - diagonal, diagonal };
        self.get(from.step(direction)).is_some_and(|rest| Some(rest + cost) == self.get(from))
            && moves.allow(grid, from, direction)
    }

    /// The preferred shortest path from `from`. `grid` and `moves` are those that gave this field.
    pub fn descend(
        &self,
        grid: &Grid,
        moves: Moves,
        preference: Preference,
        from: Point,
    ) -> impl Iterator<Item = Direction> {
        from.walk(move |at| match self.sums.is_empty() {
            true => preference.order().into_iter().find(|&to| self.leads_closer(grid, moves, at, to)),
            false => preference.first_of(self.closer_steps(grid, moves, at)),
        })
    }

    /// Every step from `from` that [leads closer](Self::leads_closer).
    #[inline]
    pub(crate) fn closer_steps(&self, grid: &Grid, moves: Moves, from: Point) -> impl Iterator<Item = Direction> {
        let step_cost = move |step: Direction| match self.is_outward && !self.sums.is_empty() {
            true => grid.step_cost(moves, from.step(step), step.reverse()),
            false => grid.step_cost(moves, from, step),
        };
        closer_steps(moves, from, step_cost, |point| self.cost(point))
    }

    /// Forgets the distances that are greater than `limit`.
    pub(crate) fn stop_at(&mut self, limit: f64) {
        let cells = (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| Point::new(row, col)));
        let near = Vec::from_iter(cells.map(|cell| self.cost(cell).filter(|cost| cost.to_f64() <= limit)));
        self.set_run(0, near.into_iter());
    }

    /// Takes the size of `grid`, for whole steps, with `slack` more entries after it. The steps are stale.
    pub(crate) fn reshape(&mut self, grid: &Grid, slack: usize) {
        (self.rows, self.cols) = (grid.rows(), grid.cols());
        self.steps.resize(self.steps.len().max(grid.area() + slack), Self::NONE);
        self.diagonals.clear();
        self.sums.clear();
    }

    /// Takes the size of `grid`, for whatever distances it has under `moves`. Each must then be set.
    pub(crate) fn start(&mut self, grid: &Grid, moves: Moves) {
        if grid.costs().is_none() {
            let mut diagonals = std::mem::take(&mut self.diagonals);
            diagonals.resize(if moves.is_octile() { grid.area() } else { 0 }, 0);
            self.reshape(grid, 0);
            self.diagonals = diagonals;
            return;
        }
        (self.rows, self.cols) = (grid.rows(), grid.cols());
        self.are_sums_whole = grid.distance_type(moves) == DistanceType::Int64;
        self.steps.clear();
        self.diagonals.clear();
        self.sums.resize(grid.area(), 0);
    }

    /// Sets the cells from the place `first` on, in reading order, to costs of the kind that this field holds.
    #[inline(always)]
    pub(crate) fn set_run(&mut self, first: usize, costs: impl Iterator<Item = Option<Cost>>) {
        let distance = |cost: Option<Cost>| cost.and_then(Cost::distance).unwrap_or(Distance::NONE);
        if !self.sums.is_empty() {
            let bits = |cost: Cost| cost.whole().unwrap_or(cost.to_f64().to_bits());
            self.sums[first..].iter_mut().zip(costs).for_each(|(sum, cost)| *sum = cost.map_or(u64::MAX, bits));
        } else if self.diagonals.is_empty() {
            self.steps[first..].iter_mut().zip(costs).for_each(|(steps, cost)| *steps = distance(cost).unit);
        } else {
            for ((steps, diagonals), cost) in
                self.steps[first..].iter_mut().zip(&mut self.diagonals[first..]).zip(costs)
            {
                (*steps, *diagonals) = (distance(cost).steps(), distance(cost).diagonal);
            }
        }
    }

    #[inline]
    pub(crate) fn index(&self, point: Point) -> usize {
        point.row as usize * self.cols as usize + point.col as usize
    }

    #[inline(always)]
    fn contains(&self, point: Point) -> bool {
        point.row < self.rows && point.col < self.cols
    }

    #[inline(always)]
    fn area(&self) -> usize {
        self.rows as usize * self.cols as usize
    }

    #[inline(always)]
    fn to_cost(&self, sum: u64) -> Option<Cost> {
        (sum != u64::MAX).then(|| if self.are_sums_whole { Cost::Whole(sum) } else { Cost::Real(f64::from_bits(sum)) })
    }
}

/// The steps from `from` that begin a shortest path, given what each costs, and what it costs to go on from each cell.
#[inline]
pub(crate) fn closer_steps(
    moves: Moves,
    from: Point,
    step_cost: impl Fn(Direction) -> Option<Cost>,
    cost: impl Fn(Point) -> Option<Cost>,
) -> impl Iterator<Item = Direction> {
    /// Equal sums of floats differ by less than this share, from the order in which they were added.
    const ROUNDING: f64 = 1e-13;
    let (here, mut totals, mut least) = (cost(from), [None; 8], None::<Cost>);
    for (total, &step) in totals.iter_mut().zip(moves.directions()) {
        let rest = cost(from.step(step)).filter(|&rest| Some(rest) < here);
        *total = rest.and_then(|rest| Some(rest + step_cost(step)?));
        least = if total.is_some_and(|total| least.is_none_or(|least| total < least)) { *total } else { least };
    }
    let most = least.map(|least| if let Cost::Real(sum) = least { Cost::Real(sum + sum * ROUNDING) } else { least });
    Direction::ALL.into_iter().zip(totals).filter(move |&(_, total)| total.is_some() && total <= most).map(|way| way.0)
}
