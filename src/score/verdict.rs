use std::fmt;

use crate::grid::{Answer, Cost, Distance, MapFrame, Point};

/// How good a prediction is. One that is exact is also optimal, and one that is optimal is also valid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The right answer. Where cells have costs, it counts the steps of a cheapest path.
    pub answer: Answer,
    /// The length of the predicted path, if it is a legal one, whatever its cells cost.
    pub length: Option<Distance>,
    /// Why the prediction is not optimal.
    pub reason: Option<Reason>,
    /// The cost of a cheapest path, if there is one. Without costs, that is its length.
    pub least_cost: Option<Cost>,
    /// The cost of the predicted path, if it is a legal one.
    pub cost: Option<Cost>,
    /// The legal steps before the first fault. A mask has no order, so it has none unless it is valid.
    pub prefix: u32,
    /// The least cost from where those steps end, if there is a path and the scorer was
    /// [asked for it](super::Scorer::find_remaining).
    pub remaining: Option<Cost>,
    pub(super) exact: bool,
}

// No cost is NaN.
impl Eq for Verdict {}

impl Verdict {
    /// Whether it is a legal path from the source to a target, or rightly claims that there is none.
    pub fn is_valid(&self) -> bool {
        matches!(self.reason, None | Some(Reason::Longer))
    }

    /// Whether it is any shortest path, or rightly claims that there is none.
    pub fn is_optimal(&self) -> bool {
        self.reason.is_none()
    }

    /// Whether it is the path that the solver prefers, or rightly claims that there is none.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The same verdict, with its costs in the units of `frame` if there is one.
    #[inline]
    pub(crate) fn in_frame(self, frame: Option<&MapFrame>) -> Self {
        let Some(frame) = frame else { return self };
        let [least_cost, cost, remaining] =
            [self.least_cost, self.cost, self.remaining].map(|cost| cost.map(|cost| frame.scale(cost)));
        Self { least_cost, cost, remaining, ..self }
    }

    /// 1 if it is optimal, and 0 if it is not valid. A longer path gets half of the least cost over its own.
    pub fn reward(&self) -> f64 {
        match (self.reason, self.least_cost.zip(self.cost)) {
            (None, _) => 1.0,
            (Some(Reason::Longer), Some((least, cost))) => 0.5 * least.to_f64() / cost.to_f64(),
            _ => 0.0,
        }
    }
}

/// The first thing that is wrong with a prediction. It prints as its [kind](Self::kind), a colon and the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Nothing was predicted for this maze.
    Missing,
    /// The prediction cannot be read, for this cause.
    Malformed(&'static str),
    /// It claims that there is no path, but there is one.
    GaveUp,
    /// It does not start at the source.
    Start,
    /// It leaves the grid from this cell.
    Outside(Point),
    /// It enters this wall.
    Wall(Point),
    /// It crosses the wall between these two cells.
    WallBetween(Point, Point),
    /// The cell after this one is not its neighbour.
    Jump(Point),
    /// It leaves this cell by a diagonal that the move rule forbids.
    Diagonal(Point),
    /// It does not end at a target.
    End,
    /// The cells of a mask do not join up into one path.
    Broken,
    /// The cells of a mask touch in too many ways to tell whether they are one path. They are not a shortest one.
    Tangled,
    /// It is a legal path, but not a shortest one.
    Longer,
    /// The text has no one final answer, for this cause.
    Unparsed(&'static str),
    /// The policy leads back to this cell.
    Loop(Point),
    /// It states a distance, and that is wrong.
    Distance,
}

impl Reason {
    /// One word, to group failures by.
    pub const fn kind(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Malformed(_) => "malformed",
            Self::GaveUp => "empty",
            Self::Start => "start",
            Self::Outside(_) => "outside",
            Self::Wall(_) | Self::WallBetween(..) => "wall",
            Self::Jump(_) => "jump",
            Self::Diagonal(_) => "diagonal",
            Self::End => "end",
            Self::Broken => "broken",
            Self::Tangled => "tangled",
            Self::Longer => "longer",
            Self::Unparsed(_) => "unparsed",
            Self::Loop(_) => "loop",
            Self::Distance => "distance",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.kind())?;
        match self {
            Self::Missing => write!(f, "no prediction has this id"),
            Self::Malformed(cause) | Self::Unparsed(cause) => write!(f, "{cause}"),
            Self::GaveUp => write!(f, "there is a path"),
            Self::Start => write!(f, "does not start at the source"),
            Self::Outside(from) => write!(f, "leaves the grid from {from}"),
            Self::Wall(cell) => write!(f, "enters {cell}"),
            Self::WallBetween(from, to) => write!(f, "crosses the wall between {from} and {to}"),
            Self::Jump(from) => write!(f, "the cell after {from} is not beside it"),
            Self::Diagonal(from) => write!(f, "the move rule forbids the step from {from}"),
            Self::End => write!(f, "does not end at the target"),
            Self::Broken => write!(f, "the marked cells have a gap or a branch"),
            Self::Tangled => write!(f, "the marked cells touch too often to be read as one path"),
            Self::Longer => write!(f, "there is a shorter path"),
            Self::Loop(cell) => write!(f, "returns to {cell}"),
            Self::Distance => write!(f, "the stated distance is wrong"),
        }
    }
}
