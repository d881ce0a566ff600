use std::num::NonZero;
use std::str::FromStr;

/// How many pixels or characters make one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellSize {
    /// Told from where the walls begin and end. A wall that is thinner than the corridors is a cell too.
    Auto,
    /// A block of this many rows and columns.
    Fixed([NonZero<u32>; 2]),
}

impl CellSize {
    /// Each pixel or character is a cell, whatever it looks like.
    pub const ONE: Self = Self::Fixed([NonZero::<u32>::MIN; 2]);
}

impl FromStr for CellSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rows, cols) = text.split_once(['x', 'X']).unwrap_or((text, text));
        match [rows, cols].map(|side| side.trim().parse()) {
            [Ok(rows), Ok(cols)] => Ok(Self::Fixed([rows, cols])),
            _ if text.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            _ => Err("give a size such as 8 or 1x2, or auto"),
        }
    }
}
