//! What the numbers of a grid stand for.

use super::cell::Cell;
use crate::read::{Cause, ReadOptions};

/// The meaning of each value of a numeric grid. 1 is open and 0 is wall, unless the user turns them round.
#[derive(Clone)]
pub(in crate::read) struct Values {
    /// The first entry for a value counts.
    cells: Vec<(f64, Cell)>,
    /// Whether the user has said which value is open, as a grid with marks needs.
    pub is_stated: bool,
}

impl Values {
    pub fn new(options: &ReadOptions) -> Self {
        let marks = options.marks().into_iter().zip([Cell::Source, Cell::Target]);
        let mut cells: Vec<_> = marks.filter_map(|(mark, cell)| Some((mark?.to_digit(10)?.into(), cell))).collect();
        cells.extend(options.wall.values().map(|value| (value, Cell::Wall)));
        cells.extend(options.open.values().map(|value| (value, Cell::Floor)));
        let turned = cells.contains(&(0.0, Cell::Floor)) || cells.contains(&(1.0, Cell::Wall));
        let [open, wall] = if turned { [0.0, 1.0] } else { [1.0, 0.0] };
        cells.extend([(open, Cell::Floor), (wall, Cell::Wall)]);
        Self { cells, is_stated: options.names_zero_or_one() || options.open.values().next().is_some() }
    }

    pub fn find(&self, value: f64) -> Option<Cell> {
        // An array of single precision holds only the nearest value to the one that was named.
        let is_named =
            |named: f64| named == value || f64::from(named as f32) == value || named.is_nan() && value.is_nan();
        self.cells.iter().find(|(named, _)| is_named(*named)).map(|&(_, cell)| cell)
    }

    pub fn get(&self, value: f64) -> Result<Cell, Cause> {
        match self.find(value) {
            Some(Cell::Source | Cell::Target) if !self.is_stated => Err(Cause::WhichIsOpen),
            Some(cell) => Ok(cell),
            None => Err(Cause::UnknownValue(value.to_string())),
        }
    }

    /// The first value that means `cell`, if it is a whole number up to `largest`.
    pub fn usual(&self, cell: Cell, largest: u8) -> Option<u8> {
        self.cells.iter().map(|&(value, _)| (value as u8).min(largest)).find(|&byte| self.get(byte.into()) == Ok(cell))
    }
}
