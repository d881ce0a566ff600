//! How Nav2's map server turns a pixel into the chance that a cell is occupied.

use crate::keyword::keywords;

/// The percentage of a cell that is certainly occupied.
const OCCUPIED: u32 = 100;

keywords! {
    /// What the greys of a robot map mean.
    pub enum Mode {
        /// Between the thresholds is unknown
        Trinary = "trinary",
        /// Between the thresholds is partly occupied
        Scale = "scale",
        /// A grey is a percentage
        Raw = "raw",
    }
}

#[derive(Clone, Copy)]
pub(super) struct Occupancy {
    pub mode: Mode,
    /// Whether white is occupied, and not black.
    pub negate: bool,
    /// The thresholds. Nav2 compares in single precision.
    pub free: f32,
    pub occupied: f32,
}

impl Occupancy {
    /// 1 for a free pixel, 1 more for each percent of occupancy, and 0 if it is occupied or unknown.
    pub fn cost(self, [red, green, blue]: [u32; 3], alpha: u32, white: u32) -> u32 {
        // As GraphicsMagick makes a grey of 8 bits.
        let grey = (306 * red + 601 * green + 117 * blue) * (65_535 / white) / 1024 / 257;
        let shade = grey as f32 / 255.0;
        let chance = if self.negate { shade } else { 1.0 - shade };
        let percent = match self.mode {
            Mode::Raw => grey,
            _ if alpha < white => OCCUPIED,
            _ if chance <= self.free => 0,
            Mode::Scale if chance < self.occupied => {
                ((chance - self.free) / (self.occupied - self.free) * 100.0).round() as u32
            }
            _ => OCCUPIED,
        };
        if percent < OCCUPIED { 1 + percent } else { 0 }
    }
}
