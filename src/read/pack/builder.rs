//! Building a grid whose height is not known, by vectors or a cell at a time.

use super::digits::DigitRows;
use super::draft::Draft;
use super::lines::{LinePacker, MAX_ROWS, OVERHANG, line_ending};
use super::strided::{StridedPacker, StridedRows};
use crate::error::Cause;
use crate::grid::{Grid, Point};
use crate::read::legend::{Cell, Legend, Values, symbols};
use crate::read::values::{may_be_thousands, parse_cost};
use crate::simd::InstructionSet;

pub(in crate::read) struct GridBuilder<'a> {
    draft: &'a mut Draft,
    set: InstructionSet,
    /// The rows that are complete.
    pub rows: usize,
    /// The width. Until a row is complete it may be a guess, or 0.
    pub cols: usize,
    /// The cells so far of a row that is being filled one by one.
    col: usize,
    /// The [undecided](Legend::undecided) marks that this maze uses for each end, and how often.
    undecided: [Option<(char, usize)>; 2],
}

impl<'a> GridBuilder<'a> {
    pub fn new(draft: &'a mut Draft, set: InstructionSet) -> Self {
        Self { draft, set, rows: 0, cols: 0, col: 0, undecided: [None; 2] }
    }

    /// Makes room for more rows, and returns how many there can then be in all.
    fn grow(&mut self) -> Result<usize, Cause> {
        let ample = self.rows + MAX_ROWS;
        let room = if Grid::check_size(ample as u64, self.cols as u64).is_ok() { ample } else { self.rows + 1 };
        self.draft.record.maze.grid.reshape(room as u64, self.cols as u64)?;
        Ok(room)
    }

    /// Packs up to `most` lines of one byte a cell, and returns the bytes that they take.
    pub fn pack_lines(&mut self, legend: &Legend, text: &[u8], crlf: bool, most: usize) -> usize {
        if legend.costs.is_some() {
            return self.pack_digits(legend, text, most, |rest| line_ending(rest, crlf));
        }
        let (cols, stride) = (self.cols, self.cols.div_ceil(64));
        let Some(room) = self.grow().ok().filter(|_| cols > 0 && legend.has_vectors) else { return 0 };
        let (sources, maze) = (&mut self.draft.sources, &mut self.draft.record.maze);
        let words = &mut maze.grid.words_mut()[self.rows * stride..][..most.min(room - self.rows) * stride];
        let mut run =
            LinePacker { text, cols, crlf, legend, first_row: self.rows as u32, sources, targets: &mut maze.targets };
        let packed = match run.pack(self.set, words) {
            0 => run.pack_last(self.set, words),
            packed => packed,
        };
        self.rows += packed;
        packed * run.line_len()
    }

    /// Packs some rows that fit `packer`, and returns the bytes that they take. `gap` is as in [`StridedRows`].
    pub fn pack(
        &mut self,
        packer: &StridedPacker,
        legend: &Legend,
        text: &[u8],
        gap: impl Fn(&[u8]) -> Option<usize>,
    ) -> usize {
        if legend.costs.is_some() {
            return if packer.is_unsplit() { self.pack_digits(legend, text, MAX_ROWS, gap) } else { 0 };
        }
        let Ok(room) = self.grow() else { return 0 };
        let run = StridedRows { text, cols: self.cols, first_row: self.rows, legend, gap };
        let (packed, length) = packer.pack(self.set, &run, room, self.draft);
        self.rows += packed;
        length
    }

    /// As [`Self::pack`], for up to `most` rows with a digit for the cost of each cell.
    fn pack_digits(
        &mut self,
        legend: &Legend,
        text: &[u8],
        most: usize,
        gap: impl Fn(&[u8]) -> Option<usize>,
    ) -> usize {
        let Ok(room) = self.grow() else { return 0 };
        let rows = DigitRows { text, cols: self.cols, first_row: self.rows, legend };
        let (packed, length) = rows.read(self.set, most.min(room - self.rows), gap, self.draft);
        self.rows += packed;
        length
    }

    /// Adds the row that `tidy` writes as a byte a cell, filled with spaces to `least_cols`. Returns whether it fitted.
    pub fn push_tidied(&mut self, legend: &Legend, least_cols: usize, tidy: impl FnOnce(&mut Vec<u8>) -> bool) -> bool {
        let mut row = std::mem::take(&mut self.draft.scratch);
        let is_packed = tidy(&mut row) && {
            row.resize(row.len().max(least_cols), b' ');
            if self.rows == 0 {
                self.cols = row.len();
            }
            let fits = row.len() == self.cols;
            row.extend_from_slice(&[b'\n'; OVERHANG]);
            fits && self.pack_lines(legend, &row, false, 1) > 0
        };
        self.draft.scratch = row;
        is_packed
    }

    /// Adds the cell that `word` stands for to the present row.
    pub fn push_word(&mut self, legend: &Legend, word: &[u8]) -> Result<(), Cause> {
        if let Some(values) = &legend.costs
            && let Some((value, exact)) = parse_cost(word)
        {
            return self.push_cost(values, word, value, exact);
        }
        let cell = legend.cell(word).or_else(|cause| {
            let Cause::UnknownCell(symbol) = cause else { return Err(cause) };
            let (Some(cell), mark) = (legend.undecided(symbol), symbol.to_ascii_uppercase()) else { return Err(cause) };
            let (used, count) = self.undecided[usize::from(cell == Cell::Target)].get_or_insert((mark, 0));
            *count += 1;
            if *used == mark { Ok(cell) } else { Err(cause) }
        })?;
        self.push_plain(legend, cell)
    }

    fn push_cost(&mut self, values: &Values, word: &[u8], value: f64, exact: Option<u64>) -> Result<(), Cause> {
        if may_be_thousands(word) && word[0] != b'0' {
            let word = word.escape_ascii();
            return Err(Cause::other(format_args!(
                "the comma in {word} may divide thousands; remove it, or write a point"
            )));
        }
        self.draft.costs.push_value(values, Point::new(self.rows as u32, self.col as u32), value, exact)?;
        self.push(values.get(value)?)
    }

    /// Adds a cell that is no number, and so costs 1 if it is open.
    #[inline]
    fn push_plain(&mut self, legend: &Legend, cell: Cell) -> Result<(), Cause> {
        if legend.costs.is_some() {
            self.draft.costs.push_cell(cell);
        }
        self.push(cell)
    }

    /// Adds a cell to the present row.
    #[inline]
    pub fn push(&mut self, cell: Cell) -> Result<(), Cause> {
        let (row, col) = (self.rows, self.col);
        self.col += 1;
        if row == 0 {
            self.cols = self.col;
        }
        if col < self.cols {
            let (sources, maze) = (&mut self.draft.sources, &mut self.draft.record.maze);
            if col % 64 == 0 {
                maze.grid.reshape(row as u64 + 1, self.cols as u64)?;
            }
            let word = &mut maze.grid.words_mut()[row * self.cols.div_ceil(64) + col / 64];
            let open = cell.note(Point::new(row as u32, col as u32), sources, &mut maze.targets);
            *word = *word & !(!0 << (col % 64)) | u64::from(open) << (col % 64);
        }
        Ok(())
    }

    /// Fills the present row with floor up to `cols`.
    pub fn pad(&mut self, legend: &Legend, cols: usize) -> Result<(), Cause> {
        (self.col..cols).try_for_each(|_| self.push_plain(legend, Cell::Floor))
    }

    pub fn end_row(&mut self) -> Result<(), Cause> {
        match std::mem::take(&mut self.col) {
            0 if self.rows == 0 => return Err(Cause::NoCells),
            found if found != self.cols => return Err(Cause::RaggedRow { found, expected: self.cols }),
            _ => self.rows += 1,
        }
        Ok(())
    }

    /// Adds a whole row of characters. `unsplit` is [`StridedPacker::unsplit`].
    pub fn push_row(&mut self, unsplit: &StridedPacker, legend: &Legend, row: &[u8]) -> Result<(), Cause> {
        if self.rows == 0 {
            self.cols = row.len();
        }
        if self.pack(unsplit, legend, row, |rest| rest.is_empty().then_some(0)) > 0 {
            return Ok(());
        }
        symbols(row).try_for_each(|symbol| self.push_word(legend, symbol))?;
        self.end_row()
    }

    pub fn finish(self) -> Result<(), Cause> {
        let maze = &mut self.draft.record.maze;
        // A mark that was undecided must stand alone for its end, and A and B go only with each other.
        let is_paired = self.undecided[0].is_some() == self.undecided[1].is_some_and(|(mark, _)| mark == 'B');
        for (used, all) in self.undecided.into_iter().zip([self.draft.sources.len(), maze.targets.len()]) {
            if let Some((mark, _)) = used.filter(|&(_, count)| count != all || !is_paired) {
                return Err(Cause::UnknownCell(mark));
            }
        }
        maze.grid.reshape(self.rows as u64, self.cols as u64)?;
        if self.rows == 0 { Err(Cause::NoCells) } else { Ok(()) }
    }
}
