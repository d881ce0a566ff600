//! What each pixel stands for.

use super::occupancy::Occupancy;
use crate::read::legend::{Cell, Values};
use crate::read::options::ReadOptions;
use crate::read::symbols::Symbols;

/// Robot maps use this grey for the unknown, so it is the lightest wall.
const LIGHTEST_WALL: u8 = 205;
/// A colour whose channels differ by this much, of 255, is neither light nor dark.
const STRONG_SPREAD: u8 = 64;
/// How far JPEG may move each channel of a named colour, away from its edges.
const LOSSY_SHIFT: u8 = 40;

/// How a file's own values relate to the samples that its decoder gives.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// The sample of white: 255 or 65,535.
    pub white: u32,
    /// The largest value that the file can hold, which the decoder scales to white.
    pub largest: u32,
    /// Whether the largest value is black instead, as in PBM.
    pub counts_ink: bool,
    /// Whether compression has changed the colours a little.
    pub is_lossy: bool,
}

impl Depth {
    pub const BYTE: Self = Self { white: 255, largest: 255, counts_ink: false, is_lossy: false };

    fn own_value(self, sample: u32) -> u32 {
        let value = (sample * self.largest + self.white / 2) / self.white;
        if self.counts_ink { self.largest - value } else { value }
    }

    #[inline]
    pub fn to_byte(self, sample: u32) -> u8 {
        (if self.white > 255 { sample >> 8 } else { sample }) as u8
    }
}

/// What becomes of the greys that nobody has named.
#[derive(Clone, Copy)]
enum Unnamed {
    /// The light ones are open.
    Light,
    /// White has been called wall, and nothing floor.
    Dark,
    /// Black has been called floor. The greys near it may be the unknown of an inverted robot map.
    None,
    /// Each is a cost.
    Costs,
    /// A robot map's description says.
    Occupancy(Occupancy),
}

pub(super) struct Shades {
    pub depth: Depth,
    values: Values,
    colours: Vec<([u8; 3], Cell)>,
    unnamed: Unnamed,
}

impl Shades {
    pub fn new(depth: Depth, occupancy: Option<Occupancy>, options: &ReadOptions) -> Self {
        let walls = options.wall.colours().map(|colour| (colour, Cell::Wall));
        let colours = walls.chain(options.open.colours().map(|colour| (colour, Cell::Floor))).collect();
        let shades = Self { depth, values: Values::named(options), colours, unnamed: Unnamed::Light };
        let unnamed = match [0, depth.white].map(|grey| shades.named([grey; 3])) {
            _ if let Some(occupancy) = occupancy => Unnamed::Occupancy(occupancy),
            _ if options.costs.is_some() => Unnamed::Costs,
            [Some(Cell::Floor), _] => Unnamed::None,
            [None, Some(Cell::Wall)] if options.open == Symbols::default() => Unnamed::Dark,
            _ => Unnamed::Light,
        };
        Self { unnamed, ..shades }
    }

    pub fn names_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    /// Whether a pixel counts as it looks on white paper. Otherwise a transparent one holds no data.
    pub fn is_on_paper(&self) -> bool {
        !matches!(self.unnamed, Unnamed::Costs | Unnamed::Occupancy(_))
    }

    /// What a pixel is and what it costs, or nothing if it has a strong colour that must be named.
    pub fn cell(&self, [red, green, blue, alpha]: [u32; 4]) -> Option<(Cell, u32)> {
        let plain = |cell| (cell, u32::from(cell != Cell::Wall));
        let floor = |cost| (if cost == 0 { Cell::Wall } else { Cell::Floor }, cost);
        let pixel = match self.unnamed {
            Unnamed::Costs if alpha == 0 => return Some(plain(Cell::Wall)),
            Unnamed::Costs | Unnamed::Occupancy(_) => [red, green, blue],
            _ => on_white([red, green, blue, alpha], self.depth.white),
        };
        let (colour, grey) = (pixel.map(|sample| self.depth.to_byte(sample)), self.depth.to_byte(luma(pixel)));
        self.named(pixel).map(plain).or_else(|| match self.unnamed {
            Unnamed::Occupancy(occupancy) => Some(floor(occupancy.cost(pixel, alpha, self.depth.white))),
            // JPEG tints a thin dark wall with the colour beside it.
            _ if is_strong(colour) && !(self.depth.is_lossy && colour.iter().all(|&sample| sample < 112)) => {
                end_of(colour).map(plain)
            }
            Unnamed::Light => Some(floor((grey > LIGHTEST_WALL).into())),
            Unnamed::Dark => Some(floor((u8::MAX - grey > LIGHTEST_WALL).into())),
            Unnamed::None => Some(plain(Cell::Wall)),
            Unnamed::Costs => Some(floor(self.depth.own_value(luma(pixel)))),
        })
    }

    fn named(&self, pixel: [u32; 3]) -> Option<Cell> {
        let colour = pixel.map(|sample| self.depth.to_byte(sample));
        let shift = if self.depth.is_lossy { LOSSY_SHIFT } else { 0 };
        match self.colours.iter().find(|(named, _)| (0..3).all(|at| named[at].abs_diff(colour[at]) <= shift)) {
            Some(&(_, cell)) => Some(cell),
            None if is_strong(colour) => None,
            None => self.values.find(self.depth.own_value(luma(pixel)).into()),
        }
    }

    /// The cost of each 8-bit grey, with 0 for a wall.
    pub fn grey_costs(&self) -> [u8; 256] {
        std::array::from_fn(|grey| self.cell(rgba([grey as u32], 255)).map_or(0, |(_, cost)| cost as u8))
    }
}

/// The end that a strong colour marks, if its hue is within 20° of green or red.
fn end_of(colour: [u8; 3]) -> Option<Cell> {
    let [red, green, blue] = colour.map(i32::from);
    let is_hue = |main: i32, one: i32, other: i32| 3 * (one - other).abs() <= main - one.min(other);
    is_hue(green, red, blue).then_some(Cell::Source).or(is_hue(red, green, blue).then_some(Cell::Target))
}

#[inline(always)]
pub(super) fn is_strong([red, green, blue]: [u8; 3]) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) >= STRONG_SPREAD
}

/// How light a colour looks.
#[inline(always)]
pub(super) fn luma([red, green, blue]: [u32; 3]) -> u32 {
    (299 * red + 587 * green + 114 * blue) / 1000
}

/// The colour on white paper of a pixel that is grey or RGB, with or without alpha.
#[inline(always)]
pub(super) fn on_white<const CHANNELS: usize>(pixel: [u32; CHANNELS], white: u32) -> [u32; 3] {
    let alpha = pixel[CHANNELS - 1];
    let blend = |channel: usize| {
        let sample = pixel[if CHANNELS < 3 { 0 } else { channel % CHANNELS }];
        if CHANNELS.is_multiple_of(2) { (sample * alpha + white * (white - alpha)) / white } else { sample }
    };
    [blend(0), blend(1), blend(2)]
}

/// Red, green, blue and alpha, of a pixel that may lack some.
#[inline(always)]
pub(super) fn rgba<const CHANNELS: usize>(pixel: [u32; CHANNELS], white: u32) -> [u32; 4] {
    let channel = |channel: usize| pixel[if CHANNELS < 3 { 0 } else { channel % CHANNELS }];
    [channel(0), channel(1), channel(2), if CHANNELS.is_multiple_of(2) { pixel[CHANNELS - 1] } else { white }]
}
