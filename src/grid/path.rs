use std::fmt;

use super::{Answer, Direction, Distance, Point};

/// A shortest path. It prints as its letters, such as `DRR`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// Where the path starts.
    pub source: Point,
    /// Its steps, in order.
    pub steps: Vec<Direction>,
    /// Its length.
    pub distance: Distance,
}

impl Path {
    /// Every cell of the path, both ends included.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.source.follow(&self.steps)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| write!(f, "{}", char::from(step.letter())))
    }
}

/// The answers to a list of queries, each with the steps of its path. A query with no path has no steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paths {
    answers: Vec<Answer>,
    steps: Vec<Direction>,
    /// Where each path ends among the steps.
    ends: Vec<usize>,
}

impl Paths {
    /// The answer to each query.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// The steps of the query at `index`.
    ///
    /// # Panics
    /// If there is no such query.
    pub fn steps(&self, index: usize) -> &[Direction] {
        &self.steps[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// The steps of all the paths, one path after another.
    pub fn all_steps(&self) -> &[Direction] {
        &self.steps
    }

    /// As [`Self::all_steps`], with no copy.
    pub fn into_steps(self) -> Vec<Direction> {
        self.steps
    }

    /// Each query's answer and steps, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Answer, &[Direction])> {
        self.answers.iter().enumerate().map(|(index, &answer)| (answer, self.steps(index)))
    }

    pub(crate) fn push(&mut self, answer: Answer, steps: &[Direction]) {
        self.answers.push(answer);
        self.steps.extend_from_slice(steps);
        self.ends.push(self.steps.len());
    }
}
