use std::fmt;

use super::{Direction, Distance, Grid, Point};
use crate::keyword::keywords;

/// Which steps are legal, and what they cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Moves {
    /// Up, down, left and right.
    #[default]
    Four,
    /// Diagonals too, each one step.
    Eight(Corners),
    /// Diagonals too, each costing √2.
    Octile(Corners),
}

keywords! {
    /// A move rule as users name it, without its corner rule.
    pub enum MoveKind {
        /// Up, down, left and right
        Four = "4",
        /// Diagonals too, each one step
        Eight = "8",
        /// Diagonals too, each costing √2
        Octile = "octile",
    }
}

impl MoveKind {
    /// This rule with its default corners: cut for 8 moves, and avoid for octile.
    pub fn with_default_corners(self) -> Moves {
        match self {
            Self::Four => Moves::Four,
            Self::Eight => Moves::Eight(Corners::Cut),
            Self::Octile => Moves::Octile(Corners::Avoid),
        }
    }
}

keywords! {
    /// How many of the two cells beside a diagonal step must be open.
    pub enum Corners {
        /// Neither side cell need be open.
        Cut = "cut",
        /// One side cell must be open.
        Graze = "graze",
        /// Both side cells must be open.
        Avoid = "avoid",
    }
}

impl Corners {
    /// Every corner rule.
    pub const ALL: [Self; 3] = [Self::Cut, Self::Graze, Self::Avoid];

    /// Whether a diagonal may pass between two side cells, given whether each is open.
    #[inline]
    pub const fn allow(self, one_side: bool, other_side: bool) -> bool {
        // The rules are declared in order of how many open cells they need.
        one_side as u8 + other_side as u8 >= self as u8
    }
}

impl Moves {
    /// Every move rule.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Four].into_iter().chain(Corners::ALL.map(Self::Eight)).chain(Corners::ALL.map(Self::Octile))
    }

    /// The name that users give this rule, apart from its corners.
    pub fn kind(self) -> MoveKind {
        match self {
            Self::Four => MoveKind::Four,
            Self::Eight(_) => MoveKind::Eight,
            Self::Octile(_) => MoveKind::Octile,
        }
    }

    /// The corner rule, if there are diagonals.
    #[inline]
    pub const fn corners(self) -> Option<Corners> {
        match self {
            Self::Four => None,
            Self::Eight(corners) | Self::Octile(corners) => Some(corners),
        }
    }

    /// This rule with other corners, if any are given. Nothing, if they are given for a rule with no diagonals.
    pub fn with_corners(self, corners: Option<Corners>) -> Option<Self> {
        match (self, corners) {
            (_, None) => Some(self),
            (Self::Four, Some(_)) => None,
            (Self::Eight(_), Some(corners)) => Some(Self::Eight(corners)),
            (Self::Octile(_), Some(corners)) => Some(Self::Octile(corners)),
        }
    }

    /// Whether diagonals cost √2.
    #[inline]
    pub const fn is_octile(self) -> bool {
        matches!(self, Self::Octile(_))
    }

    /// The directions that exist under this rule, in the order `UDLRQEZC`.
    #[inline]
    pub fn directions(self) -> &'static [Direction] {
        &Direction::ALL[..if self == Self::Four { 4 } else { 8 }]
    }

    /// The distance between two cells of a grid that has no walls.
    #[inline(always)]
    pub fn distance_without_walls(self, from: Point, to: Point) -> Distance {
        let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        match self {
            Self::Four => Distance::from_steps(rows + cols),
            Self::Eight(_) => Distance::from_steps(rows.max(cols)),
            Self::Octile(_) => Distance { unit: rows.abs_diff(cols), diagonal: rows.min(cols) },
        }
    }

    /// Whether the step from `from` in `direction` is legal in `grid`.
    #[inline]
    pub fn allow(self, grid: &Grid, from: Point, direction: Direction) -> bool {
        let to = from.step(direction);
        let passes = |corners: Corners| {
            corners.allow(grid.is_open(Point::new(from.row, to.col)), grid.is_open(Point::new(to.row, from.col)))
        };
        grid.is_open(to)
            && (!direction.is_diagonal() || self.corners().is_some_and(passes))
            && !grid.has_wall_between(from, direction)
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Four => write!(f, "4 moves"),
            Self::Eight(corners) => write!(f, "8 moves, {corners} corners"),
            Self::Octile(corners) => write!(f, "octile moves, {corners} corners"),
        }
    }
}
