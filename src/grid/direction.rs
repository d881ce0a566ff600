use std::fmt;
use std::str::FromStr;

/// One step. Diagonals take their letters from the keys around `S` on a keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up = b'U',
    Down = b'D',
    Left = b'L',
    Right = b'R',
    UpLeft = b'Q',
    UpRight = b'E',
    DownLeft = b'Z',
    DownRight = b'C',
}

impl Direction {
    /// Every direction, in the order `UDLRQEZC`.
    pub const ALL: [Self; 8] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::UpLeft, Self::UpRight, Self::DownLeft, Self::DownRight];

    /// The ASCII letter that stands for this direction.
    #[inline]
    pub const fn letter(self) -> u8 {
        self as u8
    }

    /// The place of this direction in [`Self::ALL`].
    #[inline]
    pub(crate) const fn index(self) -> usize {
        match self {
            Self::Up => 0,
            Self::Down => 1,
            Self::Left => 2,
            Self::Right => 3,
            Self::UpLeft => 4,
            Self::UpRight => 5,
            Self::DownLeft => 6,
            Self::DownRight => 7,
        }
    }

    /// The direction that `letter` stands for, in either case.
    pub fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter.to_ascii_uppercase())
    }

    /// The change in row, then the change in column.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        match self {
            Self::Up => (-1, 0),
            Self::Down => (1, 0),
            Self::Left => (0, -1),
            Self::Right => (0, 1),
            Self::UpLeft => (-1, -1),
            Self::UpRight => (-1, 1),
            Self::DownLeft => (1, -1),
            Self::DownRight => (1, 1),
        }
    }

    /// The step back.
    #[inline]
    #[must_use]
    pub const fn reverse(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::UpLeft => Self::DownRight,
            Self::UpRight => Self::DownLeft,
            Self::DownLeft => Self::UpRight,
            Self::DownRight => Self::UpLeft,
        }
    }

    /// Whether both the row and the column change.
    #[inline]
    pub const fn is_diagonal(self) -> bool {
        let (down, right) = self.offset();
        down != 0 && right != 0
    }
}

/// The order of directions that settles ties among shortest paths: the path that sorts first wins.
///
/// Directions that the text leaves out follow in the default order.
///
/// ```
/// let preference: mazemill::Preference = "rd".parse()?;
/// assert_eq!(preference.to_string(), "RDULQEZC");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preference([Direction; 8]);

impl Preference {
    /// Every direction, the most preferred first.
    #[inline]
    pub const fn order(self) -> [Direction; 8] {
        self.0
    }

    /// Whether all four straight steps come before the diagonal ones.
    pub(crate) fn puts_straight_steps_first(self) -> bool {
        !self.0[..4].iter().any(|step| step.is_diagonal())
    }

    /// The most preferred of some directions.
    #[inline]
    pub(crate) fn first_of(self, directions: impl Iterator<Item = Direction>) -> Option<Direction> {
        directions.min_by_key(|&direction| self.rank(direction))
    }

    /// The place of `direction` in the order, from 0.
    #[inline]
    pub fn rank(self, direction: Direction) -> usize {
        self.0.iter().take_while(|&&other| other != direction).count()
    }
}

impl Default for Preference {
    fn default() -> Self {
        Self(Direction::ALL)
    }
}

impl FromStr for Preference {
    type Err = String;

    fn from_str(letters: &str) -> Result<Self, String> {
        let mut named = Vec::new();
        for letter in letters.chars() {
            match u8::try_from(letter).ok().and_then(Direction::from_letter) {
                None => return Err(format!("{letter:?} is not a direction; use letters from UDLRQEZC")),
                Some(direction) if named.contains(&direction) => return Err(format!("{letter:?} appears twice")),
                Some(direction) => named.push(direction),
            }
        }
        let mut order = Direction::ALL;
        order.sort_by_key(|direction| named.iter().position(|other| other == direction).unwrap_or(usize::MAX));
        Ok(Self(order))
    }
}

impl fmt::Display for Preference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|direction| write!(f, "{}", char::from(direction.letter())))
    }
}
