//! Grids written in characters or numbers, divided by blank lines, titles or size headers.

use super::dialect::{CellSplit, Dialect};
use super::kind::LineKind;
use super::lines::{self, SIZE_NUMBERS, line_at};
use super::preamble::{self, Preamble};
use super::trimmed::Extent;
use super::{count, survey};
use crate::error::{Cause, Message, message};
use crate::read::fault::{Fault, offset_in};
use crate::read::format::Format;
use crate::read::legend::{Cell, Legend};
use crate::read::options::ReadOptions;
use crate::read::pack::{DigitRows, Draft, GridBuilder, LinePacker, MAX_ROWS, line_ending};
use crate::simd::InstructionSet;

pub(super) struct TextGrids {
    dialect: Dialect,
    set: InstructionSet,
    /// The legend of [tidied](Dialect::tidy) rows.
    tidy_legend: Legend,
    /// The widest grid that [`Self::read_same_width`] may try: 0 unless a row is just its cells, a byte each.
    plain_cols: usize,
    /// The bytes that no gap between records can start with.
    starts_record: [bool; 256],
    /// The bytes before the first record, and the count of mazes that the file states.
    prologue: usize,
    stated_count: Option<u64>,
    has_whole_costs: bool,
}

impl TextGrids {
    pub fn new(head: &[u8], options: &ReadOptions) -> Result<Self, Message> {
        let (dialect, skipped) = survey::survey(head, options)?;
        let grids = Self::of(dialect, options);
        let first = grids.skip_gap(head, skipped);
        let prologue = count::line_end(&grids.dialect, head, first).unwrap_or(skipped);
        let has_whole_costs = options.costs.is_none() || !grids.dialect.has_decimals(&head[first..]);
        Ok(Self { prologue, stated_count: count::stated(&grids.dialect, head, first), has_whole_costs, ..grids })
    }

    pub fn of(dialect: Dialect, options: &ReadOptions) -> Self {
        let dialect = dialect.with_openings();
        let is_plain = dialect.split == CellSplit::Either
            && dialect.strided.is_none()
            && dialect.legend.has_vectors
            && dialect.headers.is_none_or(|first| first.lookalike_width == 0 && first.numbers >= SIZE_NUMBERS)
            && !dialect.opens_with_size;
        // A closing `0 0`, a row of quoted empty fields, R's column names and a footer all lie between records.
        let may_open_gap = |byte: u8| {
            lines::is_separator(byte)
                || dialect.is_gap(byte)
                || b"0\">".contains(&byte)
                || byte == b'#' && dialect.is_numeric() && !(is_plain && dialect.legend.costs.is_some())
        };
        let starts_record = std::array::from_fn(|byte| !may_open_gap(byte as u8));
        Self {
            tidy_legend: dialect.legend.of_narrow_blocks(),
            dialect,
            set: options.instruction_set,
            plain_cols: if is_plain { 64 } else { 0 },
            starts_record,
            prologue: 0,
            stated_count: None,
            has_whole_costs: true,
        }
    }

    #[inline(never)]
    fn read_any(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let start = *at;
        let preamble = Preamble::read(&self.dialect, bytes, at, &mut draft.record.name);
        if *at == bytes.len() {
            return Err(preamble.without_grid().at(start));
        }
        let extent = self.dialect.is_trimmed().then(|| Extent::measure(&self.dialect, bytes, *at, &preamble));
        self.read_rows(bytes, at, &preamble, extent, draft).inspect_err(|_| {
            let is_row = |line: &[u8]| self.dialect.kind_at(line, 0) == LineKind::Row;
            *at = extent.map_or_else(|| lines::past(bytes, *at, is_row), |extent| extent.end);
        })?;
        if extent.is_some_and(|extent| extent.is_doubtful) {
            let doubt = message! {
                "spaces at the ends of some rows may be a column of floor; remove them, or keep them with " [Delimiter = "none"]
            };
            return Err(Cause::other(doubt).at(start));
        }
        preamble.check(&self.dialect, draft).map_err(|cause| cause.at(start))
    }

    /// Packs plain rows with vectors, and any other row a cell at a time.
    fn read_rows(
        &self,
        bytes: &[u8],
        at: &mut usize,
        preamble: &Preamble,
        extent: Option<Extent>,
        draft: &mut Draft,
    ) -> Result<(), Fault> {
        let dialect = &self.dialect;
        *at = extent.map_or(*at, |extent| extent.start);
        let (start, first) = (*at, line_at(bytes, *at));
        let crlf = first.ends_with(b"\r\n");
        let first_len = lines::trim_end(first, lines::is_separator).len();
        let margin = dialect.margin(first);
        let strided = dialect.strided.as_ref().filter(|strided| margin == 0 && strided.cols(first_len) > SIZE_NUMBERS);
        let mut grid = GridBuilder::new(draft, self.set);
        grid.cols = extent.map_or(strided.map_or(first_len, |strided| strided.cols(first_len)), |extent| extent.cols);
        // Vectors would take a line of the next header for a row of a grid as narrow as it.
        let header_width = dialect.lookalike_width();
        // Where a size looks like a row, only the last size tells where the next one is.
        let stated_shape = || preamble.header.shapes().find(|shape| shape.1 == dialect.count_cells(first));
        let height =
            extent.map(|extent| extent.rows).or_else(|| Some(dialect.opens_with_size.then(stated_shape)??.0.max(1)));
        loop {
            let (text, most) = (&bytes[*at..], height.map_or(usize::MAX, |height| height - grid.rows));
            let length = match (strided, dialect.split) {
                _ if most == 0 || extent.is_none() && lines::ending_len(text).is_some() => break,
                _ if grid.cols <= header_width => 0,
                (Some(strided), _) if grid.cols > SIZE_NUMBERS => {
                    grid.pack(strided, &dialect.legend, text, |rest| row_ending(rest, dialect.split))
                }
                (None, CellSplit::Either) => grid.pack_lines(&dialect.legend, text, crlf, most),
                (None, CellSplit::Never) if extent.is_some() => grid.pack_lines(&dialect.legend, text, crlf, most),
                _ => 0,
            };
            *at += length;
            if length > 0 {
                continue;
            }
            if extent.is_none() && dialect.kind_at(bytes, *at) != LineKind::Row {
                break;
            }
            let line = line_at(bytes, *at);
            if self.is_closing(bytes, *at) && preamble.header.is_met(grid.rows, grid.cols) {
                break;
            }
            // A row that starts further in has an empty cell, or else the first row has.
            if dialect.margin(line) != margin {
                return Err(Cause::UnknownCell(' ').at(if dialect.margin(line) > margin { *at } else { start }));
            }
            self.push_row(&mut grid, line, *at, extent.map_or(0, |extent| extent.cols))?;
            *at += line.len();
        }
        grid.finish().map_err(|cause| cause.at(start))
    }

    /// Adds the line at `at`, a cell at a time if it cannot be tidied, and fills it with floor to `least_cols`.
    fn push_row(&self, grid: &mut GridBuilder, line: &[u8], at: usize, least_cols: usize) -> Result<(), Fault> {
        if grid.push_tidied(&self.tidy_legend, least_cols, |row| self.dialect.tidy(line, row)) {
            return Ok(());
        }
        let place = |cell: &[u8]| at + offset_in(line, cell);
        self.dialect.each_cell(line, |cell| {
            grid.push_word(&self.dialect.legend, cell).map_err(|cause| cause.at(place(cell)))
        })?;
        grid.pad(&self.dialect.legend, least_cols).and_then(|()| grid.end_row()).map_err(|cause| cause.at(at))
    }

    /// Whether the line at `at` is the `0 0` that ends a contest's input. With a row under it, it is a row too.
    fn is_closing(&self, bytes: &[u8], at: usize) -> bool {
        let line = line_at(bytes, at);
        let is_zeros = line.len() < 10 && lines::words(line).all(|word| word == b"0");
        is_zeros
            && self.dialect.may_have_headers()
            && (lines::words(line).count() == SIZE_NUMBERS || self.dialect.kind_at(line, 0) == LineKind::Header)
            && self.dialect.kind_at(bytes, at + line.len()) != LineKind::Row
    }

    #[inline(never)]
    fn skip_any_gap(&self, bytes: &[u8], mut at: usize) -> usize {
        while at < bytes.len() {
            let is_closing =
                bytes[at] == b'0' && self.dialect.legend.get(b'0') != Some(Cell::Floor) || self.dialect.is_numeric();
            match self.dialect.kind_at(bytes, at) {
                LineKind::Blank => {}
                kind if (is_closing || kind == LineKind::Header) && self.is_closing(bytes, at) => {}
                LineKind::Title if self.is_footer(&bytes[at..]) => return bytes.len(),
                _ => break,
            }
            at += line_at(bytes, at).len();
        }
        at
    }

    /// Whether all that is left are comments, as `numpy.savetxt` writes under a matrix, or MATLAB's prompt. Only the last job can end so.
    fn is_footer(&self, rest: &[u8]) -> bool {
        self.dialect.is_numeric()
            && lines::each(rest).all(|line| match self.dialect.kind_at(line, 0) {
                LineKind::Blank => true,
                LineKind::Title => line.starts_with(b"#") || line.starts_with(b">>"),
                LineKind::Header | LineKind::Row => false,
            })
    }
}

/// The fast path: a small plain grid like the one before it, which is nearly every grid of a large file.
impl TextGrids {
    /// Reads a small plain grid like the last, then what `is_end` accepts.
    #[inline(always)]
    fn read_same_shape(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft, is_end: impl Fn(&[u8]) -> bool) -> bool {
        let (text, Draft { same_shape, record, sources, .. }) = (&bytes[*at..], &mut *draft);
        if let Some(length) = same_shape.text_len(&record.maze.grid)
            && same_shape.read(self.set, text, &self.dialect.legend, &mut record.maze, sources)
            && is_end(&text[length..])
        {
            *at += length;
            return true;
        }
        draft.clear();
        self.read_same_width(bytes, at, draft, is_end)
    }

    /// As above, for a grid of any height.
    #[inline(never)]
    fn read_same_width(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft, is_end: impl Fn(&[u8]) -> bool) -> bool {
        let (maze, text) = (&mut draft.record.maze, &bytes[*at..]);
        let cols = maze.grid.cols() as usize;
        if cols.wrapping_sub(1) >= self.plain_cols || maze.grid.rows() as usize > MAX_ROWS {
            return false;
        }
        let (crlf, legend) = (text.get(cols) == Some(&b'\r'), &self.dialect.legend);
        let (rows, length) = if legend.costs.is_some() {
            let rows = DigitRows { text, cols, first_row: 0, legend };
            rows.read(self.set, MAX_ROWS, |rest| line_ending(rest, crlf), draft)
        } else {
            let (sources, targets) = (&mut draft.sources, &mut maze.targets);
            let mut run = LinePacker { text, cols, crlf, legend, first_row: 0, sources, targets };
            let rows = run.pack(self.set, maze.grid.first_words_mut());
            (rows, rows * run.line_len())
        };
        if rows == 0 || !is_end(&text[length..]) {
            draft.clear();
            draft.costs.clear();
            return false;
        }
        draft.record.maze.grid.set_small_height(rows as u32);
        if legend.costs.is_none() {
            draft.same_shape.fit(&draft.record.maze.grid, if crlf { b"\r\n" } else { b"\n" }, legend);
        }
        *at += length;
        true
    }

    /// As above, under a plain size header.
    #[inline(always)]
    fn read_headed(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> bool {
        let is_end = |rest: &[u8]| lines::ending_len(rest).is_some() || lines::plain_size(rest).is_some();
        let Some((stated, length)) = lines::plain_size(&bytes[*at..]) else { return false };
        let mut end = *at + length;
        if self.read_same_shape(bytes, &mut end, draft, is_end) && preamble::fits(stated, &draft.record.maze.grid) {
            *at = end;
            return true;
        }
        draft.clear();
        draft.costs.clear();
        false
    }
}

/// The length of a line's ending, with the separator that some programs put before it.
#[inline(always)]
fn row_ending(rest: &[u8], split: CellSplit) -> Option<usize> {
    lines::ending_len(rest).or_else(|| {
        let (&first, rest) = rest.split_first()?;
        lines::ending_len(rest).filter(|_| first == b' ' || split == CellSplit::At(first)).map(|length| length + 1)
    })
}

impl Format for TextGrids {
    fn prologue(&self) -> usize {
        self.prologue
    }

    fn stated_count(&self) -> Option<u64> {
        self.stated_count
    }

    fn cut(&self, bytes: &[u8], from: usize) -> Option<usize> {
        self.dialect.cut(bytes, from)
    }

    #[inline]
    fn skip_gap(&self, bytes: &[u8], at: usize) -> usize {
        match bytes[at..] {
            [b'\n', next, ..] if self.starts_record[usize::from(next)] => at + 1,
            [next, ..] if self.starts_record[usize::from(next)] => at,
            [b'\r', b'\n', next, ..] if self.starts_record[usize::from(next)] => at + 2,
            _ => self.skip_any_gap(bytes, at),
        }
    }

    fn read(&self, bytes: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let is_read = match bytes[*at] {
            b'1'..=b'9' if self.dialect.may_have_headers() => self.read_headed(bytes, at, draft),
            _ => self.read_same_shape(bytes, at, draft, |rest| lines::ending_len(rest).is_some()),
        };
        if is_read { Ok(()) } else { self.read_any(bytes, at, draft) }
    }

    fn has_whole_costs(&self) -> bool {
        self.has_whole_costs
    }

    fn is_of_characters(&self) -> bool {
        self.dialect.delimiter().is_none()
    }

    fn is_numeric(&self) -> bool {
        self.dialect.is_numeric()
    }
}
