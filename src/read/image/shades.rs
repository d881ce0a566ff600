//! What each pixel stands for.

use crate::read::legend::{Cell, Values};
use crate::read::options::ReadOptions;
use crate::read::symbols::Symbols;

/// Robot maps use this grey for the unknown, so it is the lightest wall.
const LIGHTEST_WALL: u8 = 205;
/// A colour whose channels differ by this much, of 255, is neither light nor dark.
const STRONG_SPREAD: u8 = 64;

/// How a file's own values relate to the samples that its decoder gives.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// The sample of white: 255 or 65,535.
    pub white: u32,
    /// The largest value that the file can hold, which the decoder scales to white.
    pub largest: u32,
    /// Whether the largest value is black instead, as in PBM.
    pub counts_ink: bool,
}

impl Depth {
    fn own_value(self, sample: u32) -> u32 {
        let value = (sample * self.largest + self.white / 2) / self.white;
        if self.counts_ink { self.largest - value } else { value }
    }

    #[inline]
    pub fn to_byte(self, sample: u32) -> u8 {
        (if self.white > 255 { sample >> 8 } else { sample }) as u8
    }
}

/// Which of the greys that nobody has named are open.
#[derive(Clone, Copy)]
enum Unnamed {
    Light,
    /// White has been called wall, and nothing floor.
    Dark,
    /// Black has been called floor. The greys near it may be the unknown of an inverted robot map.
    None,
}

pub(super) struct Shades {
    pub depth: Depth,
    values: Values,
    colours: Vec<([u8; 3], Cell)>,
    unnamed: Unnamed,
}

impl Shades {
    pub fn new(depth: Depth, options: &ReadOptions) -> Self {
        let walls = options.wall.colours().map(|colour| (colour, Cell::Wall));
        let colours = walls.chain(options.open.colours().map(|colour| (colour, Cell::Floor))).collect();
        let shades = Self { depth, values: Values::named(options), colours, unnamed: Unnamed::Light };
        let unnamed = match [0, depth.white].map(|grey| shades.named([grey; 3])) {
            [Some(Cell::Floor), _] => Unnamed::None,
            [None, Some(Cell::Wall)] if options.open == Symbols::default() => Unnamed::Dark,
            _ => Unnamed::Light,
        };
        Self { unnamed, ..shades }
    }

    pub fn names_colours(&self) -> bool {
        !self.colours.is_empty()
    }

    /// What a pixel is, or nothing if it has a strong colour that must be named.
    pub fn cell(&self, pixel: [u32; 3]) -> Option<Cell> {
        let colour = pixel.map(|sample| self.depth.to_byte(sample));
        self.named(pixel).or_else(|| {
            if is_strong(colour) {
                return end_of(colour);
            }
            let grey = self.depth.to_byte(luma(pixel));
            let is_open = match self.unnamed {
                Unnamed::Light => grey > LIGHTEST_WALL,
                Unnamed::Dark => u8::MAX - grey > LIGHTEST_WALL,
                Unnamed::None => false,
            };
            Some(if is_open { Cell::Floor } else { Cell::Wall })
        })
    }

    fn named(&self, pixel: [u32; 3]) -> Option<Cell> {
        let colour = pixel.map(|sample| self.depth.to_byte(sample));
        match self.colours.iter().find(|(named, _)| *named == colour) {
            Some(&(_, cell)) => Some(cell),
            None if is_strong(colour) => None,
            None => self.values.find(self.depth.own_value(luma(pixel)).into()),
        }
    }

    /// The first and last of each run of 8-bit greys that are open.
    pub fn open_runs(&self) -> Vec<[u8; 2]> {
        let greys = Vec::from_iter((0..=u8::MAX).filter(|&grey| self.cell([grey.into(); 3]) == Some(Cell::Floor)));
        greys.chunk_by(|grey, next| grey + 1 == *next).map(|run| [run[0], run[run.len() - 1]]).collect()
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
