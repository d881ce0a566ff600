//! The ways in which a record can be wrong.

use std::fmt;

use super::message::{Message, Setting, message};
use crate::grid::{Answer, BadCosts, Cost, Expected, Point, Position, TooLarge};

/// How a record is wrong.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each has its message")]
pub enum Cause {
    UnknownCell(char),
    UnknownWord(String),
    UnknownValue(String),
    WhichIsOpen,
    NotAPoint,
    NotACell(Position),
    RaggedRow { found: usize, expected: usize },
    WrongHeader { stated: (u64, u64), found: (u32, u32) },
    ShortHeader,
    NoCells,
    TooLarge(TooLarge),
    BadCosts(BadCosts),
    NoEnd(&'static str),
    NoEnds,
    SecondSource(Point),
    Outside { end: &'static str, point: Point, rows: u32, cols: u32 },
    OnWall(Point),
    DiagonalInDrawing,
    OnWater { end: &'static str, point: Point },
    Json(String),
    Other(Message),
    Mismatch { expected: Expected, answer: Answer<Cost> },
}

impl Cause {
    pub(crate) fn other(words: impl Into<Message>) -> Self {
        Self::Other(words.into())
    }
}

impl From<&Cause> for Message {
    fn from(cause: &Cause) -> Self {
        let unknown = |what: fmt::Arguments| message! { "unknown cell {what}; name it with " [Wall] " or " [Open] };
        match cause {
            Cause::UnknownCell(digit @ '0'..='9') => Cause::UnknownValue(digit.to_string()).into(),
            Cause::UnknownCell(emoji @ '\u{2600}'..) => {
                message! { (unknown(format_args!("{emoji:?}"))) ", or with " [Source] " or " [Target] " if it marks an end" }
            }
            Cause::UnknownCell(cell) => unknown(format_args!("{cell:?}")),
            Cause::UnknownWord(word) => unknown(format_args!("{word:?}")),
            Cause::UnknownValue(value) => message! {
                (unknown(format_args!("value {value}"))) ". If the values are costs, give " [Costs]
                "; if they have a bit for each side of a cell, give " [WallBits] " or " [DoorBits]
            },
            Cause::WhichIsOpen => message! {
                "a grid of numbers with marks in it does not say which value is open; give " [Open = 0] " or " [Open = 1]
            },
            Cause::NotAPoint => "an endpoint must be two whole numbers, row and col, counted from 0".into(),
            Cause::NotACell(position) => message! {
                "{position} is not a row and a column, counted from 0; for x,y on a map, give " [Units = "map"]
            },
            Cause::RaggedRow { found, expected } => {
                message!("this row has {found} cells, but the first has {expected}; make them equal")
            }
            Cause::WrongHeader { stated: (first, second), found: (rows, cols) } => {
                message!("the header says {first}x{second}, but the grid is {rows}x{cols}; correct one of them")
            }
            Cause::ShortHeader => "a header needs the rows and the columns; give both or neither".into(),
            Cause::NoCells => "the grid has no cells; add its rows".into(),
            Cause::TooLarge(size) => message!("{size}"),
            Cause::BadCosts(bad) => message! { "{bad}; if such cells are walls, name the value with " [Wall] },
            Cause::NoEnd(end) => {
                let setting = if *end == "source" { Setting::Source } else { Setting::Target };
                message! { "no {end}; mark one in the maze, or give " (setting) }
            }
            Cause::NoEnds => {
                message! { "no source or target; mark them in the maze, or give " [Source] " and " [Target] }
            }
            Cause::SecondSource(point) => {
                message!("a second source, at {point}; if two mazes ran together, put a blank line between them")
            }
            Cause::Outside { end, point, rows, cols } => {
                let advice = match point.col < *rows && point.row < *cols {
                    true => "it would fit as x,y, but coordinates are row,col",
                    false => "rows and columns count from 0",
                };
                message!("the {end} {point} is outside the {rows}x{cols} grid; {advice}")
            }
            Cause::OnWall(point) => message! { "the point {point} is on a wall; move it, or use " [Snap] },
            Cause::DiagonalInDrawing => message! { "a drawing has no diagonal steps; use " [Moves = 4] },
            Cause::OnWater { end, point } => message! {
                "the {end} {point} is on water, and only paths over land are found; give " [Open = "W"] " or " [Wall = "W"]
            },
            Cause::Json(words) => words.as_str().into(),
            Cause::Other(words) => words.clone(),
            Cause::Mismatch { expected, answer } => {
                let decimals =
                    |found: Cost| format!("{:.6}", found.to_f64()).trim_end_matches('0').trim_end_matches('.').into();
                let digits = |found: Cost| found.whole().map_or_else(|| decimals(found), |whole| whole.to_string());
                let found = answer.distance().map_or_else(|| "-1".into(), digits);
                message!("the input states {expected}, but the distance is {found}")
            }
        }
    }
}

impl From<Cause> for Message {
    fn from(cause: Cause) -> Self {
        (&cause).into()
    }
}

impl From<TooLarge> for Cause {
    fn from(size: TooLarge) -> Self {
        Self::TooLarge(size)
    }
}

impl From<BadCosts> for Cause {
    fn from(bad: BadCosts) -> Self {
        if let BadCosts::TooLarge(size) = bad { Self::TooLarge(size) } else { Self::BadCosts(bad) }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(self).fmt(f)
    }
}

impl std::error::Error for Cause {}
