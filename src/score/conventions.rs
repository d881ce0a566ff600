//! What the numbers in a prediction mean.

use std::str::FromStr;

use crate::grid::{Direction, Moves, Preference};

/// How a model writes its predictions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conventions {
    /// The number of the first row and column, in a path or in text.
    pub base: u8,
    /// The move that each action stands for. By default, the moves of the rule in the order `UDLRQEZC`.
    pub order: Option<ActionOrder>,
    /// Whether text is asked for the distance, and not for a path.
    pub asks_distance: bool,
    /// Whether a path may count the nodes of a lattice, as in maze-dataset. Node `r,c` is the cell `2r+1,2c+1`.
    pub counts_nodes: bool,
    /// Whether a mask may leave out the target, as in Neural A\*.
    pub omits_target: bool,
}

/// The moves that the actions from 0 on stand for, such as `UDLR`. Any other action is no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionOrder {
    moves: [Direction; 8],
    count: usize,
}

impl ActionOrder {
    pub(super) fn of(moves: Moves) -> Self {
        Self { moves: Direction::ALL, count: moves.directions().len() }
    }

    /// The move that `action` stands for, if any.
    #[inline]
    pub(super) fn get(&self, action: f64) -> Option<Direction> {
        self.moves[..self.count].get(action as usize).copied().filter(|_| action as usize as f64 == action)
    }
}

impl FromStr for ActionOrder {
    type Err = String;

    fn from_str(letters: &str) -> Result<Self, String> {
        if letters.is_empty() {
            return Err("no move is named; give a letter for each action, such as UDLR".into());
        }
        Ok(Self { moves: letters.parse::<Preference>()?.order(), count: letters.len() })
    }
}
