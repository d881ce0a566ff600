use crate::grid::{Moves, Preference};
use crate::simd::InstructionSet;

/// The settings of a search: which steps are legal, which of several shortest paths is given, and on which vectors.
///
/// Wherever rules are wanted, plain [`Moves`] will do.
///
/// ```
/// use mazemill::{Moves, Rules};
///
/// let rules = Rules::new(Moves::Four).prefer("RD".parse()?);
/// assert_eq!(rules.preference.to_string(), "RDULQEZC");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Which steps are legal, and what they cost.
    pub moves: Moves,
    /// The order of directions that settles ties among shortest paths.
    pub preference: Preference,
    /// The vectors to search with. They never change an answer.
    pub instruction_set: InstructionSet,
}

impl Rules {
    /// These moves, with the default preference and the widest instruction set.
    pub fn new(moves: Moves) -> Self {
        Self { moves, ..Self::default() }
    }

    /// Settles ties among shortest paths by this order.
    #[must_use]
    pub fn prefer(self, preference: Preference) -> Self {
        Self { preference, ..self }
    }

    /// Uses this instruction set.
    #[must_use]
    pub fn using(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }
}

impl From<Moves> for Rules {
    fn from(moves: Moves) -> Self {
        Self::new(moves)
    }
}
