//! What a prompt asks a language model for.

use std::fmt;
use std::str::FromStr;

use crate::grid::{MoveKind, Moves};
use crate::keyword::keywords;

keywords! {
    /// How an answer is written.
    #[derive(Default)]
    pub enum AnswerForm {
        /// A word for each step: down down right
        Words = "words" as default,
        /// A letter for each step: DDR
        Letters = "letters",
        /// Every cell of the path: (0,0) (1,0) (2,0) (2,1)
        Cells = "cells",
        /// Only the distance: 3
        Distance = "distance",
    }
}

impl AnswerForm {
    /// The answer, in every form, to a maze that has no path.
    pub const NO_PATH: &str = "infeasible";
}

/// What it takes, beside the maze, to judge the answer to a prompt. As text, it is the column `rules`.
///
/// ```
/// use mazemill::dataset::{AnswerForm, PromptRules};
/// use mazemill::{Corners, Moves};
///
/// let rules = PromptRules { moves: Moves::Eight(Corners::Avoid), answer: AnswerForm::Cells };
/// assert_eq!(rules.to_string(), "moves=8 corners=avoid answer=cells");
/// assert_eq!(rules.to_string().parse(), Ok(rules));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PromptRules {
    /// The legal steps.
    pub moves: Moves,
    /// The form that was asked for.
    pub answer: AnswerForm,
}

impl fmt::Display for PromptRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "moves={}", self.moves.kind())?;
        self.moves.corners().map_or(Ok(()), |corners| write!(f, " corners={corners}"))?;
        write!(f, " answer={}", self.answer)
    }
}

impl FromStr for PromptRules {
    type Err = String;

    /// What the text leaves out has its default.
    fn from_str(text: &str) -> Result<Self, String> {
        let (mut rules, mut corners) = (Self::default(), None);
        for rule in text.split_whitespace() {
            match rule.split_once('=') {
                Some(("moves", word)) => rules.moves = word.parse::<MoveKind>()?.with_default_corners(),
                Some(("corners", word)) => corners = Some(word.parse()?),
                Some(("answer", word)) => rules.answer = word.parse()?,
                _ => return Err(format!("{rule:?} is not a rule; give such as \"moves=8 corners=cut answer=words\"")),
            }
        }
        let moves = rules.moves.with_corners(corners).ok_or("corners needs moves=8 or moves=octile")?;
        Ok(Self { moves, ..rules })
    }
}
