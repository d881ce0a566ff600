//! Looking up what a character or a word stands for.

use super::cell::Cell;
use super::characters::{BLOCK, BYTE_ORDER_MARK, symbols};
use super::counts::Counts;
use super::values::Values;
use crate::error::Cause;
use crate::read::symbols::EMOJI_STYLE;
use crate::read::values::{parse_cost, parse_number};

/// The meaning of each character of a grid.
#[derive(Clone)]
pub(in crate::read) struct Legend {
    pub(super) cells: [Option<Cell>; 256],
    beyond_ascii: Vec<(char, Cell)>,
    /// The most common floor and wall, which are found by vector compares.
    pub floor: u8,
    pub wall: u8,
    /// Whether the floor is one byte. If not, no vector may be used.
    pub has_vectors: bool,
    /// The meanings of numbers, if the cells are numbers.
    pub values: Option<Values>,
    /// The same, if numbers are costs. They may stand among drawn cells.
    pub costs: Option<Values>,
    /// The cost of each digit, for a shuffle. Nothing if vectors cannot read the costs.
    pub digit_costs: Option<[u8; 16]>,
    /// Marks that the start of the file neither showed nor ruled out. A maze may use one for each end.
    pub(super) undecided: Vec<(char, Cell)>,
}

impl Legend {
    /// In [`Self::digit_costs`], a mark or no digit.
    pub const NO_COST: u8 = u8::MAX;

    /// A legend with no marks. The first of each list is taken to be the most common.
    pub fn of(floors: &[u8], walls: &[u8]) -> Self {
        let mut legend = Self::empty();
        floors.iter().for_each(|&floor| legend.set(floor.into(), Cell::Floor));
        walls.iter().for_each(|&wall| legend.set(wall.into(), Cell::Wall));
        let mut counts = Counts::default();
        floors.first().into_iter().chain(walls.first()).for_each(|&first| counts.set(first, 1));
        legend.with_most_common(&counts)
    }

    pub(super) fn empty() -> Self {
        let (beyond_ascii, undecided) = (Vec::new(), Vec::new());
        Self {
            cells: [None; 256],
            beyond_ascii,
            floor: 0,
            wall: 0,
            has_vectors: false,
            values: None,
            costs: None,
            digit_costs: None,
            undecided,
        }
    }

    pub(super) fn set(&mut self, symbol: char, cell: Cell) {
        if symbol.is_ascii() {
            self.cells[symbol as usize] = Some(cell).filter(|_| !matches!(symbol, '\n' | '\r' | '\0'));
        } else {
            self.beyond_ascii.insert(0, (symbol, cell));
        }
    }

    /// Notes the most common floor and wall.
    pub(super) fn with_most_common(self, counts: &Counts) -> Self {
        let most_common = |cell: Cell| {
            let is_cost = |byte: u8| self.costs.is_some() && byte.is_ascii_digit();
            let bytes = (0..=127).rev().filter(|&byte| self.get(byte) == Some(cell) && !is_cost(byte));
            bytes.max_by_key(|&byte| counts.of_byte(byte))
        };
        let floor = most_common(Cell::Floor);
        let wall = most_common(Cell::Wall).or(floor).unwrap_or_default();
        let digit_costs = self.costs.as_ref().filter(|values| floor.is_some() && !values.is_turned).map(|values| {
            std::array::from_fn(|digit| match values.find_named(digit as f64) {
                None if digit < 10 => digit as u8,
                Some(cell) if digit < 10 && !cell.is_end() => u8::from(cell == Cell::Floor),
                _ => Self::NO_COST,
            })
        });
        Self { floor: floor.unwrap_or_default(), wall, has_vectors: floor.is_some(), digit_costs, ..self }
    }

    /// The legend of rows in which each `█` has been cut down to its last byte.
    pub fn of_narrow_blocks(&self) -> Self {
        let (mut legend, block) = (self.clone(), self.cell(&BLOCK).ok());
        legend.cells[usize::from(BLOCK[2])] = block;
        if block == Some(Cell::Wall) && self.wall == self.floor {
            legend.wall = BLOCK[2];
        }
        legend
    }

    #[inline(always)]
    pub fn get(&self, byte: u8) -> Option<Cell> {
        self.cells[usize::from(byte)]
    }

    /// The meaning of one character, or of a number of any length. An empty word is a space.
    pub fn cell(&self, word: &[u8]) -> Result<Cell, Cause> {
        let word = if word.is_empty() { b" " } else { word };
        if let [byte] = word
            && let Some(cell) = self.get(*byte)
        {
            return Ok(cell);
        }
        if let Some(values) = &self.values
            && let Some(number) = parse_number(word)
        {
            return values.get(number);
        }
        if word.starts_with(BYTE_ORDER_MARK) {
            return Err(Cause::other(
                "a byte order mark within the text; if files were joined, give them as separate inputs",
            ));
        }
        let text = String::from_utf8_lossy(word);
        let symbol = text
            .trim_end_matches(EMOJI_STYLE)
            .parse::<char>()
            .map_err(|_| Cause::UnknownWord(text.chars().take(20).collect()))?;
        match (self.beyond_ascii.iter().find(|(known, _)| *known == symbol), &self.values) {
            (Some(&(_, cell)), _) => Ok(cell),
            (None, Some(values)) if !values.is_stated && symbol.is_alphabetic() => Err(Cause::WhichIsOpen),
            (None, _) => Err(Cause::UnknownCell(symbol)),
        }
    }

    /// Whether `word` is a cell. Unlike [`Self::cell`], this makes no message if it is not.
    pub fn knows(&self, word: &[u8]) -> bool {
        match (&self.values, parse_number(word)) {
            _ if self.costs.is_some() && parse_cost(word).is_some() => true,
            _ if symbols(word).nth(1).is_none() && !word.first().is_some_and(u8::is_ascii_digit) => {
                self.cell(word).is_ok()
            }
            (Some(values), Some(number)) => values.find(number).is_some(),
            _ => matches!(word, [byte] if self.get(*byte).is_some()),
        }
    }

    /// The end that `symbol` may mark, though the start of the file did not show it.
    pub fn undecided(&self, symbol: char) -> Option<Cell> {
        self.undecided.iter().find(|(mark, _)| mark.eq_ignore_ascii_case(&symbol)).map(|&(_, cell)| cell)
    }
}
