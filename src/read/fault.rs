use crate::grid::{Answer, Expected, Point, TooLarge};

/// What is wrong with a record. It carries a byte offset; lines are counted only if it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// Where in its job the record goes wrong.
    pub offset: usize,
    /// How.
    pub cause: Cause,
}

/// The ways in which a record can be wrong. Each message says what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each has its message")]
pub enum Cause {
    #[error("unknown cell {0:?}; name it with --wall or --open")]
    UnknownCell(char),
    #[error("unknown cell {0:?}; name it with --wall or --open")]
    UnknownWord(String),
    #[error("unknown cell value {0}; name it with --wall or --open")]
    UnknownValue(String),
    #[error("a grid of numbers with marks in it does not say which value is open; give --open 0 or --open 1")]
    WhichIsOpen,
    #[error("an endpoint must be two whole numbers, row and col, counted from 0")]
    NotAPoint,
    #[error("this row has {found} cells, but the first has {expected}; make them equal")]
    RaggedRow { found: usize, expected: usize },
    #[error("the header says {}x{}, but the grid is {}x{}; correct one of them", stated.0, stated.1, found.0, found.1)]
    WrongHeader { stated: (u64, u64), found: (u32, u32) },
    #[error("a header needs the rows and the columns; give both or neither")]
    ShortHeader,
    #[error("the grid has no cells; add its rows")]
    NoCells,
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("no {0}; mark one in the maze, or give --{0}")]
    NoEnd(&'static str),
    #[error("no source or target; mark them in the maze, or give --source and --target")]
    NoEnds,
    #[error("a second source, at {0}; if two mazes ran together, put a blank line between them")]
    SecondSource(Point),
    #[error("the {end} {point} is outside the {rows}x{cols} grid; {}", if point.col < *rows && point.row < *cols {
        "it would fit as x,y, but coordinates are row,col"
    } else {
        "rows and columns count from 0"
    })]
    Outside { end: &'static str, point: Point, rows: u32, cols: u32 },
    #[error("{0}")]
    Json(String),
    #[error("{0}")]
    Other(String),
    #[error("the input states {expected}, but the distance is {}", answer.distance().map_or(-1.0, |found| (found.to_f64() * 1e6).round() / 1e6))]
    Mismatch { expected: Expected, answer: Answer },
}

impl Cause {
    pub(super) fn other(words: impl ToString) -> Self {
        Self::Other(words.to_string())
    }

    #[inline]
    pub(crate) fn at(self, offset: usize) -> Fault {
        Fault { offset, cause: self }
    }
}
