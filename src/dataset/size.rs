//! The sizes of generated grids.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Random;
use crate::grid::Grid;

/// The size of the grids to make, walls included, or a range to draw each one's size from.
///
/// ```
/// use mazemill::dataset::Size;
///
/// assert_eq!("21x31".parse(), Size::new(21..=21, 31..=31));
/// assert_eq!("11-21x31-41".parse(), Size::new(11..=21, 31..=41));
/// assert_eq!("11-31".parse(), Size::square(11..=31));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    rows: Side,
    /// Without a side of its own, the grid is square.
    cols: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Side {
    least: u32,
    most: u32,
    step: u32,
}

impl Size {
    /// Rows and columns that are drawn apart.
    pub fn new(rows: RangeInclusive<u32>, cols: RangeInclusive<u32>) -> Result<Self, String> {
        Self { rows: Side::new(rows)?, cols: Some(Side::new(cols)?) }.within_limits()
    }

    /// Squares.
    pub fn square(sides: RangeInclusive<u32>) -> Result<Self, String> {
        Self { rows: Side::new(sides)?, cols: None }.within_limits()
    }

    fn within_limits(self) -> Result<Self, String> {
        let [rows, cols] = self.most();
        Grid::check_size(rows.into(), cols.into()).map(|()| self).map_err(|error| error.to_string())
    }

    /// The fewest rows and columns.
    pub fn least(self) -> [u32; 2] {
        [self.rows.least, self.cols.unwrap_or(self.rows).least]
    }

    /// The most rows and columns.
    pub fn most(self) -> [u32; 2] {
        [self.rows.most, self.cols.unwrap_or(self.rows).most]
    }

    /// Whether every grid has as many rows as columns.
    pub(crate) fn is_square(self) -> bool {
        self.cols.is_none_or(|cols| self.choices() == 1 && cols.least == self.rows.least)
    }

    /// How many different sizes there are.
    pub(crate) fn choices(self) -> u64 {
        self.rows.choices() as u64 * self.cols.map_or(1, Side::choices) as u64
    }

    /// The remainder of rows plus columns over 2, if it is the same for every size.
    pub(crate) fn parity(self) -> Option<u32> {
        (self.cols.is_none() || self.choices() == 1).then(|| self.least().iter().sum::<u32>() % 2)
    }

    /// Leaves the even sides out of each range.
    pub(super) fn odd(self) -> Self {
        let odd = |side: Side| match side.least < side.most {
            true => Side { least: side.least | 1, most: (side.most - 1) | 1, step: 2 },
            false => side,
        };
        Self { rows: odd(self.rows), cols: self.cols.map(odd) }
    }

    pub(super) fn draw(self, random: &mut Random) -> [u32; 2] {
        let mut draw = |side: Side| match side.choices() {
            1 => side.least,
            choices => side.least + side.step * random.below(choices) as u32,
        };
        let rows = draw(self.rows);
        [rows, self.cols.map_or(rows, draw)]
    }
}

impl Side {
    fn choices(self) -> usize {
        if self.least < self.most { ((self.most - self.least) / self.step + 1) as usize } else { 1 }
    }

    fn new(range: RangeInclusive<u32>) -> Result<Self, String> {
        match range.into_inner() {
            (0, _) => Err("a side must be 1 or more".into()),
            (least, most) if least > most => Err(format!("the range {least}-{most} is empty; put the smaller first")),
            (least, most) => Ok(Self { least, most, step: 1 }),
        }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::square(31..=31).expect("within the limits")
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORMS: &str = "give ROWSxCOLS such as 31x31, or a range such as 11-31 (squares) or 11-21x31-41";
        let text = text.replace("..=", "-").replace("..", "-").replace(['X', '×'], "x");
        let numbers: Result<Vec<u32>, _> = text.split(['x', '-']).map(|number| number.trim().parse()).collect();
        let signs: String = text.matches(['x', '-']).collect();
        match (signs.as_str(), &numbers.map_err(|_| FORMS)?[..]) {
            ("", &[side]) => Self::square(side..=side),
            ("-", &[least, most]) => Self::square(least..=most),
            ("x", &[rows, cols]) => Self::new(rows..=rows, cols..=cols),
            ("-x", &[least, most, cols]) => Self::new(least..=most, cols..=cols),
            ("x-", &[rows, least, most]) => Self::new(rows..=rows, least..=most),
            ("-x-", &[top, bottom, left, right]) | ("x-x", &[top, left, bottom, right]) => {
                Self::new(top..=bottom, left..=right)
            }
            _ => Err(FORMS.into()),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cols {
            None if self.rows.least < self.rows.most => write!(f, "{}", self.rows),
            cols => write!(f, "{}x{}", self.rows, cols.unwrap_or(self.rows)),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.least < self.most { write!(f, "{}-{}", self.least, self.most) } else { write!(f, "{}", self.least) }
    }
}
