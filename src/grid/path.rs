use std::fmt;

use super::{Answer, Cost, Direction, Lists, Point};

/// A shortest path. It prints as its letters, such as `DRR`.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Where the path starts.
    pub source: Point,
    /// Its steps, in order.
    pub steps: Vec<Direction>,
    /// Its length, or its cost where cells have costs.
    pub distance: Cost,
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Paths {
    answers: Vec<Answer<Cost>>,
    steps: Lists<Direction>,
}

impl Paths {
    /// The answer to each query.
    pub fn answers(&self) -> &[Answer<Cost>] {
        &self.answers
    }

    /// The steps of the query at `index`.
    ///
    /// # Panics
    /// If there is no such query.
    pub fn steps(&self, index: usize) -> &[Direction] {
        self.steps.get(index)
    }

    /// The steps of each path, with no copy.
    pub fn into_steps(self) -> Lists<Direction> {
        self.steps
    }

    /// Each query's answer and steps, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Answer<Cost>, &[Direction])> {
        self.answers.iter().enumerate().map(|(index, &answer)| (answer, self.steps(index)))
    }

    pub(crate) fn push(&mut self, answer: Answer<Cost>, steps: &[Direction]) {
        self.answers.push(answer);
        self.steps.items.extend_from_slice(steps);
        self.steps.close();
    }
}
