//! Esri ASCII grids: a header of keys and values, then a number for each cell from the top left, in lines of any length.

use super::fault::{Fault, offset_in};
use super::format::Format;
use super::legend::{Cell, Values};
use super::options::{ReadOptions, Units};
use super::pack::Draft;
use super::values::parse_number;
use crate::error::{Cause, Message, message};
use crate::grid::{Grid, MapFrame, Point, Position};

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
/// What Esri takes for no data where the header names nothing.
const DEFAULT_NO_DATA: f64 = -9999.0;

pub(super) struct EsriGrid {
    size: [u32; 2],
    no_data: f64,
    /// Where the cells start.
    start: usize,
    frame: Option<MapFrame>,
    values: Values,
    has_costs: bool,
    /// Whether no cell has a decimal point, or the comma that some locales write for one.
    is_whole: bool,
}

pub(super) fn is_grid(head: &[u8]) -> bool {
    let header = Header::read(head);
    header.get("ncols").is_some() && header.get("nrows").is_some()
}

struct Header {
    values: [Option<f64>; KEYS.len()],
    end: usize,
}

impl Header {
    fn read(file: &[u8]) -> Self {
        let (mut header, mut words) = (Self { values: [None; KEYS.len()], end: 0 }, words(file, 0));
        let key = |(_, word): (usize, &[u8])| KEYS.iter().position(|key| word.eq_ignore_ascii_case(key.as_bytes()));
        while let Some(key) = words.next().and_then(key)
            && let Some((at, word)) = words.next()
            && let Some(value) = number(word)
        {
            (header.values[key], header.end) = (Some(value), at + word.len());
        }
        header
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.values[KEYS.iter().position(|known| *known == key)?]
    }

    fn size(&self) -> Result<[u32; 2], Message> {
        let count = |key| self.get(key).filter(|count| *count >= 1.0 && count.fract() == 0.0).map(|count| count as u64);
        let (rows, cols) = count("nrows")
            .zip(count("ncols"))
            .ok_or("an Esri grid opens with ncols and nrows, as whole numbers above 0")?;
        Grid::check_size(rows, cols).map_err(Cause::from)?;
        Ok([rows as u32, cols as u32])
    }

    fn frame(&self, size: [u32; 2]) -> Result<MapFrame, Message> {
        let finite = |key| self.get(key).filter(|value| value.is_finite());
        let side = |key| finite("cellsize").or(finite(key)).filter(|&side| side > 0.0);
        let corner = |corner, center, side: f64| finite(corner).or(finite(center).map(|center| center - side / 2.0));
        let lacking =
            || message! { [Units = "map"] " needs xllcorner, yllcorner and a cellsize above 0 in the header" };
        let (width, height) = side("dx").zip(side("dy")).ok_or_else(lacking)?;
        let (x, y) = corner("xllcorner", "xllcenter", width)
            .zip(corner("yllcorner", "yllcenter", height))
            .ok_or_else(lacking)?;
        if (width - height).abs() > 1e-6 * width {
            return Err(
                message! { [Units = "map"] " needs square cells, but these are {width} by {height}; resample the grid" },
            );
        }
        Ok(MapFrame::new(size, width, Position { x, y }, 0.0))
    }
}

impl EsriGrid {
    pub fn new(file: &[u8], options: &ReadOptions) -> Result<Self, Message> {
        let header = Header::read(file);
        let (size, cells) = (header.size()?, &file[header.end..]);
        let is_whole = || memchr::memchr2(b'.', b',', cells).or_else(|| memchr::memchr2(b'e', b'E', cells)).is_none();
        Ok(Self {
            size,
            no_data: header.get("nodata_value").unwrap_or(DEFAULT_NO_DATA),
            start: header.end,
            frame: (options.units == Units::Map).then(|| header.frame(size)).transpose()?,
            values: Values::new(options),
            has_costs: options.costs.is_some(),
            is_whole: options.costs.is_none() || is_whole(),
        })
    }

    /// The header and the cells may print the same number of single precision with more or fewer digits.
    fn is_no_data(&self, value: f64) -> bool {
        let is_rounded = self.no_data.fract() != 0.0 || self.no_data.abs() > 1e30;
        value == self.no_data || value.is_nan() || is_rounded && (value / self.no_data - 1.0).abs() < 2e-6
    }
}

impl Format for EsriGrid {
    fn read(&self, file: &[u8], at: &mut usize, draft: &mut Draft) -> Result<(), Fault> {
        let ([rows, cols], mut words) = (self.size, words(file, self.start));
        let miscounted =
            |how| Cause::other(format!("the header says {rows} rows of {cols} cells, but there are {how}"));
        (*at, draft.record.frame) = (file.len(), self.frame);
        let mut push = |point: Point, word: &[u8]| {
            let maze = &mut draft.record.maze;
            // The grid grows as its rows come, since a header may promise any size.
            if point.col == 0 {
                let words = maze.grid.reshape(u64::from(point.row) + 1, cols.into())?;
                words[point.row as usize * cols.div_ceil(64) as usize..].fill(0);
            }
            let quoted = || String::from_utf8_lossy(&word[..word.len().min(32)]);
            let value = number(word).ok_or_else(|| Cause::other(format!("{:?} is not a number", quoted())))?;
            let is_missing = self.is_no_data(value) && self.values.find_named(value).is_none();
            let cell = if is_missing { Cell::Wall } else { self.values.get(value)? };
            maze.grid.set_open(point, cell.note(point, &mut draft.sources, &mut maze.targets));
            match self.has_costs {
                true if is_missing => draft.costs.push_cell(cell),
                true => draft.costs.push_value(&self.values, point, value, exact(word, value))?,
                false => {}
            }
            Ok::<_, Cause>(())
        };
        for point in (0..rows).flat_map(|row| (0..cols).map(move |col| Point::new(row, col))) {
            let (at, word) = words.next().ok_or_else(|| miscounted("fewer").at(file.trim_ascii_end().len()))?;
            push(point, word).map_err(|cause| cause.at(at))?;
        }
        words.next().map_or(Ok(()), |(at, _)| Err(miscounted("more").at(at)))
    }

    fn is_numeric(&self) -> bool {
        true
    }

    fn has_whole_costs(&self) -> bool {
        self.is_whole
    }
}

/// The integer that `word` is, if it is too large for `value` to hold exactly.
fn exact(word: &[u8], value: f64) -> Option<u64> {
    (value >= 2_f64.powi(53)).then(|| str::from_utf8(word).ok()?.parse().ok()).flatten()
}

/// Each word from `start` on, and its offset. DOS ends a file with the byte 26.
fn words(file: &[u8], start: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let words = file[start..].split(|&byte| byte.is_ascii_whitespace() || byte == 26).filter(|word| !word.is_empty());
    words.map(move |word| (offset_in(file, word), word))
}

/// A number, or NaN as GRASS, R and Microsoft's C library write it.
fn number(word: &[u8]) -> Option<f64> {
    const NANS: [&[u8]; 6] = [b"null", b"*", b"NA", b"nan(ind)", b"1.#QNAN", b"1.#IND"];
    let is_nan = || NANS.iter().any(|nan| word.strip_prefix(b"-").unwrap_or(word).eq_ignore_ascii_case(nan));
    parse_number(word).or_else(|| is_nan().then_some(f64::NAN))
}
