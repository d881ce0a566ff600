use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use super::{Answer, Maze};

/// A maze, with what its file says about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The maze.
    pub maze: Maze,
    /// Its title, or nothing.
    pub name: String,
    /// The distance that the file states.
    pub expected: Option<Expected>,
}

/// A distance that an input states, with the precision that it was written to. Negative means that there is no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expected {
    value: f64,
    decimals: u8,
}

impl Expected {
    /// The claim that there is no path.
    pub const NO_PATH: Self = Self { value: -1.0, decimals: 0 };

    /// The number as stated.
    pub fn value(self) -> f64 {
        self.value
    }

    /// Whether `answer` agrees, to the stated precision.
    pub fn matches(self, answer: Answer) -> bool {
        // Moving AI's lengths were summed with √2 in single precision, which can tip their last digit.
        const SHORT_ROOT_ERROR: f64 = SQRT_2 - SQRT_2 as f32 as f64;
        let half_digit = 0.5 / 10_f64.powi(self.decimals.into());
        answer.distance().map_or(self.value < 0.0, |distance| {
            (distance.to_f64() - self.value).abs() <= half_digit + f64::from(distance.diagonal) * SHORT_ROOT_ERROR
        })
    }
}

impl From<i64> for Expected {
    fn from(steps: i64) -> Self {
        Self { value: steps as f64, decimals: 0 }
    }
}

impl FromStr for Expected {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let value = text.parse::<f64>().ok().filter(|value| !value.is_nan()).ok_or(())?;
        if value.is_infinite() {
            return Ok(Self::NO_PATH);
        }
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let written = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64);
        let decimals = written - i64::from(exponent.parse::<i32>().map_err(drop)?);
        Ok(Self { value, decimals: decimals.clamp(0, f64::DIGITS.into()) as u8 })
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.*}", self.decimals.into(), self.value)
    }
}
