//! What the numbers of a grid stand for.

use super::cell::Cell;
use crate::error::Cause;
use crate::read::options::ReadOptions;
use crate::read::symbols::ValueRange;

/// The meaning of each value of a numeric grid.
#[derive(Clone)]
pub(in crate::read) struct Values {
    /// The first entry for a value counts.
    cells: Vec<(ValueRange, Cell)>,
    /// Whether the user has said which value is open, as a grid with marks needs.
    pub is_stated: bool,
    /// Whether they have made 0 open or 1 wall, which in a grid of 0 and 1 settles the other too.
    pub is_turned: bool,
    /// How many of the entries are the user's.
    named: usize,
    /// Whether a value that has no entry is a cost.
    has_costs: bool,
}

impl Values {
    /// The marks and values that the user names. Besides those, 1 is open and 0 is wall, unless they turn these round.
    pub fn new(options: &ReadOptions) -> Self {
        let mut values = Self::named(options);
        let is_turned = values.find(0.0) == Some(Cell::Floor) || values.find(1.0) == Some(Cell::Wall);
        let [open, wall] = if is_turned { [0.0, 1.0] } else { [1.0, 0.0] };
        let marks = options.marks().into_iter().zip([Cell::Source, Cell::Target]);
        values
            .cells
            .splice(..0, marks.filter_map(|(mark, end)| Some((ValueRange::of(mark?.to_digit(10)?.into()), end))));
        let (named, has_costs) = (values.cells.len(), options.costs.is_some());
        values.cells.extend([(ValueRange::of(open), Cell::Floor), (ValueRange::of(wall), Cell::Wall)]);
        Self { is_stated: values.is_stated || has_costs, is_turned, named, has_costs, ..values }
    }

    /// Only the values that the user calls floor or wall. Of two ranges that hold a value, the narrower counts.
    pub fn named(options: &ReadOptions) -> Self {
        let walls = options.wall.ranges().map(|range| (range, Cell::Wall));
        let mut cells: Vec<_> = walls.chain(options.open.ranges().map(|range| (range, Cell::Floor))).collect();
        cells.sort_by(|(one, _), (other, _)| one.width().total_cmp(&other.width()));
        let is_stated = options.names_zero_or_one() || options.open.ranges().next().is_some();
        Self { named: cells.len(), cells, is_stated, is_turned: false, has_costs: false }
    }

    pub fn find(&self, value: f64) -> Option<Cell> {
        let by_cost = || self.has_costs.then_some(if value.is_finite() { Cell::Floor } else { Cell::Wall });
        find_in(&self.cells, value).or_else(by_cost)
    }

    /// What the user has said that `value` is.
    #[inline]
    pub fn find_named(&self, value: f64) -> Option<Cell> {
        find_in(&self.cells[..self.named], value)
    }

    /// The same for an integer, which a float may round.
    #[inline]
    pub fn find_named_integer(&self, value: u64) -> Option<Cell> {
        self.cells[..self.named].iter().find(|(range, _)| range.contains_integer(value)).map(|&(_, cell)| cell)
    }

    /// The same for an array that holds only the `nearest` value to each that was named.
    pub fn rounded(mut self, nearest: impl Fn(f64) -> f64) -> Self {
        self.cells.iter_mut().for_each(|(range, _)| *range = range.rounded(&nearest));
        self
    }

    pub fn has_named(&self) -> bool {
        self.named > 0
    }

    pub fn get(&self, value: f64) -> Result<Cell, Cause> {
        match self.find(value) {
            Some(Cell::Source | Cell::Target) if !self.is_stated => Err(Cause::WhichIsOpen),
            Some(cell) => Ok(cell),
            None => Err(Cause::UnknownValue(value.to_string())),
        }
    }

    /// The first value that means `cell`, if it is a whole number up to `largest`.
    pub fn first_byte(&self, cell: Cell, largest: u8) -> Option<u8> {
        let mut bytes = self.cells.iter().map(|(range, _)| (range.low as u8).min(largest));
        bytes.find(|&byte| self.get(byte.into()) == Ok(cell))
    }
}

#[inline]
fn find_in(cells: &[(ValueRange, Cell)], value: f64) -> Option<Cell> {
    cells.iter().find(|(range, _)| range.contains(value)).map(|&(_, cell)| cell)
}
