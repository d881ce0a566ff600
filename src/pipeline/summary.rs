use crate::error::{Cause, Problem};
use crate::grid::Answer;

/// What a run has done so far.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Rows with a path.
    pub found: u64,
    /// Rows with no path.
    pub unreachable: u64,
    /// Rows with an end on a wall.
    pub blocked: u64,
    /// Blocked rows of a grid of 0 and 1 with both ends on 0, which suggests that 0 was meant to be open.
    pub both_ends_on_zero: u64,
    /// Rows whose record was wrong.
    pub invalid: u64,
    /// Rows that were compared with a stated distance.
    pub checked: u64,
    /// Rows that differed from it.
    pub mismatched: u64,
    /// The first few invalid or mismatched records. A cause that repeats is here once.
    pub problems: Vec<Problem>,
    /// The bytes of input that were read.
    pub input_bytes: u64,
}

impl Summary {
    /// The most problems that are kept.
    pub const MAX_PROBLEMS: usize = 5;

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.found + self.unreachable + self.blocked + self.invalid
    }

    /// Whether every record was answered, and agreed with its stated distance if that was checked.
    pub fn is_clean(&self) -> bool {
        self.invalid + self.mismatched == 0
    }

    pub(super) fn count<D>(&mut self, answers: &[Option<Answer<D>>]) {
        let (mut found, mut unreachable, mut blocked) = (0, 0, 0);
        for answer in answers {
            found += u64::from(matches!(answer, Some(Answer::Found(_))));
            unreachable += u64::from(matches!(answer, Some(Answer::Unreachable)));
            blocked += u64::from(matches!(answer, Some(Answer::Blocked)));
        }
        self.add_counts(&Self {
            found,
            unreachable,
            blocked,
            invalid: answers.len() as u64 - found - unreachable - blocked,
            ..Self::default()
        });
    }

    pub(super) fn add_counts(&mut self, other: &Self) {
        self.found += other.found;
        self.unreachable += other.unreachable;
        self.blocked += other.blocked;
        self.both_ends_on_zero += other.both_ends_on_zero;
        self.invalid += other.invalid;
        self.checked += other.checked;
        self.mismatched += other.mismatched;
        self.input_bytes += other.input_bytes;
    }

    /// Keeps a problem if there is room and its cause is new. Only then is it located, since that counts lines.
    pub(super) fn report(&mut self, cause: &Cause, locate: impl FnOnce() -> Problem) {
        if self.problems.len() < Self::MAX_PROBLEMS && self.problems.iter().all(|known| known.cause != *cause) {
            self.problems.push(locate());
        }
    }
}
