//! The costs of a grid that is being read.

use std::mem::take;

use crate::error::Cause;
use crate::grid::{BadCosts, CostCells, CostKind, Grid, Point};
use crate::read::legend::{Cell, Values};
use crate::simd::{InstructionSet, with_simd};

/// The costs so far, in reading order. They are in one list, and the others only keep their memory for later grids.
///
/// Whole costs end up in the narrowest type that holds them, whatever was read before.
#[derive(Default)]
pub(in crate::read) struct CostBuilder {
    /// Whether the input's costs are integers.
    pub is_whole: bool,
    pub bytes: Vec<u8>,
    halves: Vec<u32>,
    pub words: Vec<u64>,
    pub singles: Vec<f32>,
    pub doubles: Vec<f64>,
    /// Whether the values so far are those of a grid of 0 and 1 that the user has turned round.
    is_turned: bool,
    has_other_values: bool,
}

impl CostBuilder {
    /// Begins a grid.
    #[inline]
    pub fn start(&mut self, kind: CostKind) {
        self.is_whole = kind.is_whole;
        self.clear();
    }

    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.words.clear();
        self.singles.clear();
        self.doubles.clear();
        (self.is_turned, self.has_other_values) = (false, false);
    }

    /// Adds a cell that is no number.
    #[inline]
    pub fn push_cell(&mut self, cell: Cell) {
        self.push_whole((cell != Cell::Wall).into());
    }

    /// Adds the cell `at`, which holds `value`. `exact` is the same as an integer, which a float may round.
    #[inline]
    pub fn push_value(&mut self, values: &Values, at: Point, value: f64, exact: Option<u64>) -> Result<(), Cause> {
        self.is_turned = values.is_turned;
        if let Some(cell) = exact.map_or_else(|| values.find_named(value), |exact| values.find_named_integer(exact)) {
            self.push_cell(cell);
            return Ok(());
        }
        self.has_other_values |= value != 0.0 && value != 1.0;
        match exact {
            _ if !value.is_finite() => self.push_whole(0),
            _ if value < 0.0 => return Err(BadCosts::Negative { at, cost: value }.into()),
            _ if !self.is_whole => self.doubles.push(value),
            Some(exact) => self.push_whole(exact),
            // One that saturates is too great for any sum, and is refused with the grid.
            None if value.fract() == 0.0 => self.push_whole(value as u64),
            None => {
                return Err(Cause::other(format_args!(
                    "the cost {value} is not whole, but those of the first maze are; write one of those with a decimal point"
                )));
            }
        }
        Ok(())
    }

    #[inline]
    fn push_whole(&mut self, cost: u64) {
        match u8::try_from(cost) {
            _ if !self.is_whole => self.doubles.push(cost as f64),
            Ok(byte) if self.words.is_empty() => self.bytes.push(byte),
            _ => {
                self.words.extend(self.bytes.drain(..).map(u64::from));
                self.words.push(cost);
            }
        }
    }

    /// Takes the floats back to the single precision that their input has.
    pub fn narrow_floats(&mut self) {
        self.singles.extend(self.doubles.drain(..).map(|cost| cost as f32));
    }

    /// Gives the costs to `grid`, which has their size. If there are none, it keeps its walls and any costs of its own.
    #[inline(never)]
    pub fn finish(&mut self, set: InstructionSet, kind: CostKind, grid: &mut Grid) -> Result<(), Cause> {
        let Some(mut cells) = self.take(set) else {
            if grid.costs().is_none() {
                grid.set_unit_costs(kind);
            }
            return Ok(());
        };
        let loaded = grid.load_costs(set, [grid.rows().into(), grid.cols().into()], kind.rule, &mut cells);
        match cells {
            CostCells::U8(spare) => self.bytes = spare,
            CostCells::U32(spare) => self.halves = spare,
            CostCells::U64(spare) => self.words = spare,
            CostCells::F32(spare) => self.singles = spare,
            CostCells::F64(spare) => self.doubles = spare,
        }
        Ok(loaded?)
    }

    #[inline]
    fn take(&mut self, set: InstructionSet) -> Option<CostCells> {
        match () {
            () if self.is_turned && !self.has_other_values => None,
            () if !self.bytes.is_empty() => Some(take(&mut self.bytes).into()),
            () if !self.singles.is_empty() => Some(take(&mut self.singles).into()),
            () if !self.doubles.is_empty() => Some(take(&mut self.doubles).into()),
            () => (!self.words.is_empty()).then(|| self.take_words(set)),
        }
    }

    fn take_words(&mut self, set: InstructionSet) -> CostCells {
        self.halves.clear();
        with_simd!(set, _simd => match self.words.iter().fold(0, |bits, cost| bits | cost) {
            0..=0xff => {
                self.bytes.extend(self.words.iter().map(|&cost| cost as u8));
                take(&mut self.bytes).into()
            }
            0x100..=0xffff_ffff => {
                self.halves.extend(self.words.iter().map(|&cost| cost as u32));
                take(&mut self.halves).into()
            }
            _ => take(&mut self.words).into(),
        })
    }
}
