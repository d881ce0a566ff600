//! What a path costs, on any grid.

use std::cmp::Ordering;
use std::ops::Add;

use super::{Answer, Distance, Moves};
use crate::keyword::keywords;

keywords! {
    /// What a step costs where cells have costs. With octile moves, a diagonal costs √2 times as much.
    pub enum CostRule {
        /// A step costs the cell that it enters, so the source is free
        Enter = "enter",
        /// A step costs the mean of its two cells
        Mean = "mean",
    }
}

/// What the values of a grid with costs mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CostKind {
    /// What a step costs.
    pub rule: CostRule,
    /// Whether the values are integers. Their type decides: a float is not whole, whatever its value.
    pub is_whole: bool,
}

/// The type of number that holds the distances of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DistanceType {
    /// Steps, with 4 or 8 moves.
    Int32,
    /// Whole costs under [`CostRule::Enter`], with 4 or 8 moves.
    Int64,
    /// All else.
    Float64,
}

impl DistanceType {
    /// The type for these moves, on grids with such costs or with none.
    pub fn of(moves: Moves, costs: Option<CostKind>) -> Self {
        match (moves.is_octile(), costs) {
            (false, None) => Self::Int32,
            (false, Some(CostKind { rule: CostRule::Enter, is_whole: true })) => Self::Int64,
            _ => Self::Float64,
        }
    }
}

/// The cost of a path. Costs compare by their values, exactly unless one is [`Self::Real`].
#[derive(Clone, Copy, Debug)]
pub enum Cost {
    /// Every open cell costs 1.
    Steps(Distance),
    /// An exact sum of whole costs. It fits an `i64`.
    Whole(u64),
    /// Within 1e-9 of the true sum relatively, or 1e-5 if the cells are `f32`.
    Real(f64),
}

impl Cost {
    /// The cost as a number.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Steps(distance) => distance.to_f64(),
            Self::Whole(sum) => sum as f64,
            Self::Real(sum) => sum,
        }
    }

    /// The cost as an integer, if it is an exact one.
    #[inline]
    pub fn whole(self) -> Option<u64> {
        match self {
            Self::Steps(Distance { unit, diagonal: 0 }) => Some(unit.into()),
            Self::Whole(sum) => Some(sum),
            Self::Steps(_) | Self::Real(_) => None,
        }
    }

    /// The steps of the path, if every open cell costs 1.
    #[inline]
    pub fn distance(self) -> Option<Distance> {
        if let Self::Steps(distance) = self { Some(distance) } else { None }
    }
}

impl Default for Cost {
    fn default() -> Self {
        Distance::default().into()
    }
}

impl From<Distance> for Cost {
    #[inline]
    fn from(distance: Distance) -> Self {
        Self::Steps(distance)
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if let (Self::Steps(first), Self::Steps(second)) = (self, other) {
            return Self::Steps(first + second);
        }
        // A walk that goes round in circles may cost more than any shortest path can.
        let whole = self.whole().zip(other.whole()).and_then(|(first, second)| first.checked_add(second));
        whole.filter(|&sum| i64::try_from(sum).is_ok()).map_or(Self::Real(self.to_f64() + other.to_f64()), Self::Whole)
    }
}

impl PartialOrd for Cost {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.distance().zip(other.distance()), self.whole().zip(other.whole())) {
            (Some((first, second)), _) => first.partial_cmp(&second),
            (_, Some((first, second))) => first.partial_cmp(&second),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }
}

impl PartialEq for Cost {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl From<Answer> for Answer<Cost> {
    #[inline(always)]
    fn from(answer: Answer) -> Self {
        answer.map(Cost::Steps)
    }
}

impl From<Answer> for Option<Answer<Cost>> {
    #[inline(always)]
    fn from(answer: Answer) -> Self {
        Some(answer.into())
    }
}
