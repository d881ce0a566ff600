use std::str::FromStr;

use super::symbols::EMOJI_STYLE;
use crate::grid::{Grid, Point, Position};

/// A way to name a source or a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// `ROW,COL`, or `X,Y` in [the map's units](super::Units::Map).
    At(Point),
    /// A corner of the grid, whatever its size.
    Corner {
        /// In the last row, or else the first.
        bottom: bool,
        /// In the last column, or else the first.
        right: bool,
    },
    /// The cell that holds this character.
    Mark(char),
    /// `X,Y` in [the map's units](super::Units::Map).
    Position(Position),
}

impl Endpoint {
    /// The cell, unless only the text or the frame of the maze can tell.
    #[inline]
    pub fn place(self, grid: &Grid) -> Option<Point> {
        let last_if = |far: bool, cells: u32| if far { cells.saturating_sub(1) } else { 0 };
        match self {
            Self::At(point) => Some(point),
            Self::Corner { bottom, right } => {
                Some(Point::new(last_if(bottom, grid.rows()), last_if(right, grid.cols())))
            }
            Self::Mark(_) | Self::Position(_) => None,
        }
    }

    /// The two numbers as x and y, if it has them.
    pub fn position(self) -> Option<Position> {
        match self {
            Self::At(Point { row, col }) => Some(Position { x: row.into(), y: col.into() }),
            Self::Position(position) => Some(position),
            Self::Corner { .. } | Self::Mark(_) => None,
        }
    }
}

impl FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(mark) = text.trim_end_matches(EMOJI_STYLE).parse() {
            return Ok(Self::Mark(mark));
        }
        let point = || {
            let (row, col) = text.trim_matches(['[', ']', '(', ')', ' ']).split_once(',')?;
            let cell = || Some(Self::At(Point::new(row.trim().parse().ok()?, col.trim().parse().ok()?)));
            let finite = |word: &str| word.trim().parse().ok().filter(|number: &f64| number.is_finite());
            cell().or_else(|| Some(Self::Position(Position { x: finite(row)?, y: finite(col)? })))
        };
        match text.to_ascii_lowercase().as_str() {
            "top-left" => Ok(Self::Corner { bottom: false, right: false }),
            "top-right" => Ok(Self::Corner { bottom: false, right: true }),
            "bottom-left" => Ok(Self::Corner { bottom: true, right: false }),
            "bottom-right" => Ok(Self::Corner { bottom: true, right: true }),
            _ => point().ok_or("give ROW,COL counted from 0, a corner such as top-left, or one character"),
        }
    }
}
