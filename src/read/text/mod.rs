//! Grids written in characters or numbers, divided by blank lines, titles or size headers.

mod cut;
mod dialect;
mod drawing;
mod fast_path;
mod kind;
mod labels;
mod lines;
mod movingai;
mod preamble;
mod survey;
mod tidy;
mod title;
mod tokens;
mod trimmed;

use self::dialect::{Dialect, Split};
pub(super) use self::drawing::Drawing;
use self::kind::{Kind, Openings};
pub(super) use self::lines::line_at;
pub(super) use self::movingai::MovingAiMap;
use self::preamble::Preamble;
pub(super) use self::tokens::Tokens;
use self::trimmed::Extent;
use super::format::{Draft, Format};
use super::legend::{Cell, Legend};
use super::pack::GridBuilder;
use super::{Fault, ReadOptions};
use crate::simd::InstructionSet;

/// The numbers in a size, and in a closing `0 0`.
const SIZE_NUMBERS: usize = 2;

pub(super) struct Text {
    dialect: Dialect,
    set: InstructionSet,
    /// The legend of [tidied](Dialect::tidy) rows.
    tidy_legend: Legend,
    /// The widest grid that [`Self::read_same_width`] may try: 0 unless a row is just its cells, a byte each.
    plain_cols: usize,
    /// The bytes that no gap between records can start with.
    starts_record: [bool; 256],
}

impl Text {
    pub fn new(head: &[u8], options: &ReadOptions) -> Self {
        Self::of(survey::survey(head, options), options)
    }

    fn of(dialect: Dialect, options: &ReadOptions) -> Self {
        let dialect = Dialect { openings: Openings::of(&dialect), ..dialect };
        let is_plain = dialect.split == Split::Either
            && dialect.strided.is_none()
            && dialect.legend.has_vectors
            && dialect.lookalikes().is_none();
        // A closing `0 0`, a row of quoted empty fields, R's column names and a footer of numpy's all lie between records.
        let may_open_gap =
            |byte: u8| lines::is_separator(byte) || b"0\"".contains(&byte) || byte == b'#' && dialect.is_numeric();
        let starts_record = std::array::from_fn(|byte| !may_open_gap(byte as u8));
        Self {
            tidy_legend: dialect.legend.of_narrow_blocks(),
            dialect,
            set: options.instruction_set,
            plain_cols: if is_plain { 64 } else { 0 },
            starts_record,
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
            *at = extent.map_or(*at, |extent| extent.end);
            while extent.is_none() && self.dialect.kind_at(bytes, *at) == Kind::Row {
                *at += line_at(bytes, *at).len();
            }
        })?;
        preamble.check(&self.dialect, &draft.record.maze.grid).map_err(|cause| cause.at(start))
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
        let strided = dialect.strided.as_ref().filter(|strided| strided.cols(first_len) > SIZE_NUMBERS);
        let mut grid = GridBuilder::new(draft, self.set);
        grid.cols = extent.map_or(strided.map_or(first_len, |strided| strided.cols(first_len)), |extent| extent.cols);
        // Vectors would take a line of the next header for a row of a grid as narrow as it.
        let header_width = dialect.lookalikes().map_or(0, |lookalikes| lookalikes.width);
        loop {
            let (text, most) = (&bytes[*at..], extent.map_or(usize::MAX, |extent| extent.rows - grid.rows));
            let length = match (strided, dialect.split) {
                _ if most == 0 || extent.is_none() && lines::ending_len(text).is_some() => break,
                _ if grid.cols <= header_width => 0,
                (Some(strided), _) if grid.cols > SIZE_NUMBERS => {
                    grid.pack(strided, &dialect.legend, text, |rest| row_ending(rest, dialect.split))
                }
                (None, Split::Either) => grid.pack_lines(&dialect.legend, text, crlf, most),
                (None, Split::Never) if extent.is_some() => grid.pack_lines(&dialect.legend, text, crlf, most),
                _ => 0,
            };
            *at += length;
            if length > 0 {
                continue;
            }
            if extent.is_none() && dialect.kind_at(bytes, *at) != Kind::Row {
                break;
            }
            let line = line_at(bytes, *at);
            if self.is_closing(line) && preamble.header.is_met(grid.rows, grid.cols) {
                break;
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
        let place = |cell: &[u8]| at + (cell.as_ptr().addr() - line.as_ptr().addr());
        self.dialect.each_cell(line, |cell| {
            grid.push_word(&self.dialect.legend, cell).map_err(|cause| cause.at(place(cell)))
        })?;
        grid.pad(least_cols).and_then(|()| grid.end_row()).map_err(|cause| cause.at(at))
    }

    /// Whether a line is the `0 0` that ends a contest's input.
    fn is_closing(&self, line: &[u8]) -> bool {
        let is_zeros = line.len() < 10 && lines::words(line).all(|word| word == b"0");
        is_zeros
            && self.dialect.may_have_headers()
            && (lines::words(line).count() == SIZE_NUMBERS || self.dialect.kind_at(line, 0) == Kind::Header)
    }

    #[inline(never)]
    fn skip_any_gap(&self, bytes: &[u8], mut at: usize) -> usize {
        while at < bytes.len() {
            let is_closing =
                bytes[at] == b'0' && self.dialect.legend.get(b'0') != Some(Cell::Floor) || self.dialect.is_numeric();
            match self.dialect.kind_at(bytes, at) {
                Kind::Blank => {}
                kind if (is_closing || kind == Kind::Header) && self.is_closing(line_at(bytes, at)) => {}
                Kind::Title if self.is_footer(&bytes[at..]) => return bytes.len(),
                _ => break,
            }
            at += line_at(bytes, at).len();
        }
        at
    }

    /// Whether all that is left are comments, as `numpy.savetxt` writes under a matrix. Only the last job can end so.
    fn is_footer(&self, rest: &[u8]) -> bool {
        self.dialect.is_numeric()
            && lines::each(rest).all(|line| match self.dialect.kind_at(line, 0) {
                Kind::Blank => true,
                Kind::Title => line.starts_with(b"#"),
                Kind::Header | Kind::Row => false,
            })
    }
}

/// The length of a line's ending, with the separator that some programs put before it.
#[inline(always)]
fn row_ending(rest: &[u8], split: Split) -> Option<usize> {
    lines::ending_len(rest).or_else(|| {
        let (&first, rest) = rest.split_first()?;
        lines::ending_len(rest).filter(|_| first == b' ' || split == Split::At(first)).map(|length| length + 1)
    })
}

impl Format for Text {
    fn prologue(&self, head: &[u8]) -> usize {
        preamble::count_len(&self.dialect, head, self.skip_gap(head, 0))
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

    fn is_numeric(&self) -> bool {
        self.dialect.is_numeric()
    }
}
